//! The commands that the docs and the help show are run, and must print what is shown.

#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

/// Runs a line in a shell that has `snl` on its path. Returns its success and all that it printed.
fn shell(folder: &Path, line: &str) -> (bool, String) {
    let programs = Path::new(env!("CARGO_BIN_EXE_snl")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.current_dir(folder).env("PATH", path).env_remove("COLUMNS").env_remove("CLICOLOR_FORCE");
    let output = shell.args(["-c", &format!("exec 2>&1; {line}")]).output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

/// In a `console` block, `[..]` stands for the rest of a line and `...` for any lines.
#[test]
fn the_console_blocks_in_the_docs_are_real() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in pages
        .filter(|path| path.extension().is_some_and(|kind| kind == "md"))
        .chain([root.join("README.md")])
    {
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(root.join("configs"), folder.path().join("configs")).unwrap();
        for block in fs::read_to_string(&page).unwrap().split("```console").skip(1) {
            for example in block.split("\n```").next().unwrap().split("\n$ ").skip(1) {
                let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
                let (succeeded, printed) = shell(folder.path(), line);
                assert_eq!(succeeded, !shown.starts_with("error"), "{line}: {printed}");
                snapbox::assert_data_eq!(printed.trim_end(), shown.trim_end());
                commands += 1;
            }
        }
    }
    assert!(commands > 15);
}

#[test]
fn every_commands_help_has_an_example_that_runs() {
    let folder = tempfile::tempdir().unwrap();
    let (_, help) = shell(folder.path(), "snl");
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .map_while(|line| line.split_whitespace().next());
    for command in listed.filter(|&command| command != "help") {
        let (_, help) = shell(folder.path(), &format!("snl {command} --help"));
        let example =
            help.split("Example:\n").nth(1).unwrap_or_else(|| panic!("{command} has no example"));
        assert!(shell(folder.path(), example).0, "{example}");
    }
}

#[test]
fn the_readmes_picture_is_the_tools_own() {
    let (_, picture) = shell(Path::new("."), "snl export chutes-and-ladders --to svg");
    assert!(picture == include_str!("../../../docs/board.svg"), "export docs/board.svg again");
}
