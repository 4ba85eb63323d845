//! Installing `snl` as a user would, from outside the checkout.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::verify;
use crate::workspace::{cargo, output, root};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn run() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let scratch = scratch.path();
    let install = |name: &str| {
        let mut install = cargo();
        install.current_dir(scratch).args([
            "install",
            "--quiet",
            "--root",
            name,
            "--target-dir",
            "build",
        ]);
        install
    };

    println!("Installing the last commit from git");
    output(install("from-git").args([
        "--locked",
        "--git",
        &format!("file://{}", root().display()),
        "cli",
    ]))?;
    try_out(scratch, "from-git")?;

    println!("Installing from the packaged crates");
    let packaging =
        ["package", "--quiet", "--workspace", "--exclude", "xtask", "--no-verify", "--allow-dirty"];
    output(cargo().args(packaging).arg("--target-dir").arg(scratch.join("packed")))?;
    // The public registry has strangers' crates under some of these names, so each is patched.
    let mut patches = String::from("[patch.crates-io]\n");
    for entry in fs::read_dir(root().join("crates"))? {
        let name = entry?.file_name().into_string().ok().context("a crate's name is not text")?;
        output(
            Command::new("tar")
                .current_dir(scratch)
                .args(["-xzf", &format!("packed/package/{name}-{VERSION}.crate")]),
        )?;
        if name != "cli" {
            patches += &format!(
                "{name} = {{ path = '{}' }}\n",
                scratch.join(format!("{name}-{VERSION}")).display()
            );
        }
    }
    fs::write(scratch.join("patches.toml"), patches)?;
    output(install("from-package").args([
        "--config",
        "patches.toml",
        "--path",
        &format!("cli-{VERSION}"),
    ]))?;
    try_out(scratch, "from-package")
}

fn try_out(scratch: &Path, name: &str) -> Result<()> {
    let snl = scratch.join(name).join("bin/snl");
    let built_in = output(Command::new(&snl).current_dir(scratch).args(["exact", "geocache"]))?;
    ensure!(built_in.contains("95.1716540984171"), "the built-in geocache board gave:\n{built_in}");
    verify::check(&snl)
}
