//! The HTML report in a real browser: no console messages, and switches that work.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::workspace::{build, output};

const BOARDS: [(&str, &str); 4] = [
    ("classic", include_str!("../../configs/chutes-and-ladders.json")),
    ("geocache", include_str!("../../configs/geocache.json")),
    (
        "unwinnable",
        r#"{"size": 16, "snakes": [[8, 2], [9, 2], [10, 2], [11, 2], [12, 2], [13, 2]]}"#,
    ),
    (
        "marked-up name",
        r#"{"size": 30, "name": "</title></svg><script>console.log(1)</script><img src=x>"}"#,
    ),
];

/// Holds the report in a frame of a phone's width, which a headless window cannot be.
const HARNESS: &str = concat!(
    "<!DOCTYPE html><link rel=icon href=data:,><iframe src=report.html width=360 height=800></iframe><script>",
    include_str!("browser.js"),
    "</script>"
);

pub fn run() -> Result<()> {
    let (snl, scratch) = (build("cli", "dev")?, tempfile::tempdir()?);
    let folder = scratch.path();
    fs::write(folder.join("harness.html"), HARNESS)?;
    for (name, board) in BOARDS {
        fs::write(folder.join("board.json"), board)?;
        output(Command::new(&snl).current_dir(folder).args([
            "report",
            "board.json",
            "-o",
            "report.html",
        ]))?;
        let browsed = chromium(folder)?
            .output()
            .context("cannot run Chromium; install it, or set CHROMIUM")?;
        let (page, log) =
            (String::from_utf8_lossy(&browsed.stdout), String::from_utf8_lossy(&browsed.stderr));
        let console: Vec<&str> = log.lines().filter(|line| line.contains("CONSOLE")).collect();
        ensure!(
            console.is_empty(),
            "the {name} report wrote to the console:\n{}",
            console.join("\n")
        );
        let verdict = page.split("<output>").nth(1).and_then(|rest| rest.split('<').next());
        let verdict = verdict
            .with_context(|| format!("the checks of the {name} report did not finish:\n{log}"))?;
        ensure!(verdict.starts_with("passed"), "the {name} report: {verdict}");
        println!("ok     {name} report: {verdict}");
    }
    Ok(())
}

fn chromium(folder: &Path) -> Result<Command> {
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--allow-file-access-from-files",
    ]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]);
    chromium.args(["--enable-logging=stderr", "--dump-dom"]);
    chromium.arg(format!("--user-data-dir={}", folder.join("profile").display()));
    // Chromium refuses to start as root with its sandbox on.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&folder.metadata()?) == 0 {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("file://{}", folder.join("harness.html").display()));
    Ok(chromium)
}
