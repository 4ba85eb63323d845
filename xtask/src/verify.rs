//! The three founding problems, and the classic board, against their known answers.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::workspace::{build, output, root};

/// The exact means for configs/simulator-config.json.
const MEANS: [(&str, f64); 5] = [
    ("rolls", 54.983432),
    ("climb", 83.932689),
    ("slide", 162.915078),
    ("lucky_rolls", 18.828142),
    ("unlucky_rolls", 4.981599),
];

const CHECKSUMS: [&str; 6] =
    ["46,95,372", "39,29,345", "59,89,757", "89,54,698", "25,69,356", "78,74,307"];
const GEOCACHE: &str =
    "95.1716540984171 rolls, 556 digits over 554, at N 49° 11.674' W 122° 11.111'";

/// From Althoen, King and Schilling, Mathematical Gazette 77 (1993).
const CLASSIC: &str = "225837582538403273407117496273279920181931269186581786048583/\
                       5757472998140039232950575874628786131130999406013041613400";

pub fn run() -> Result<()> {
    check(&build("cli", "dev")?)
}

/// Prints a line for each check of this `snl`, and fails if any does.
pub fn check(snl: &Path) -> Result<()> {
    let snl = |args: &str| {
        let mut command = Command::new(snl);
        command.current_dir(root().join("configs")).args(args.split(' '));
        command
    };
    let json = |args: &str| -> Result<Value> {
        Ok(serde_json::from_str(&output(snl(args).arg("--json"))?)?)
    };
    let mut failures = 0;
    let mut report = |passed: bool, name: &str, found: &str| {
        println!("{} {name}: {found}", if passed { "ok    " } else { "FAILED" });
        failures += u32::from(!passed);
    };

    let expected = fs::read_to_string(root().join("configs/quickest-sample.out"))?;
    let piped =
        output(snl("quickest").stdin(File::open(root().join("configs/quickest-sample.txt"))?))?;
    for (name, found) in [
        ("quickest, from a file", output(&mut snl("quickest quickest-sample.txt"))?),
        ("quickest, piped", piped),
    ] {
        report(found.lines().eq(expected.lines()), name, &found.trim().replace('\n', " "));
    }

    let games = json("simulate simulator-config.json --games 1000000 --seed 1")?;
    for (name, exact) in MEANS {
        let figure =
            |prefix| games[format!("{prefix}_{name}")].as_f64().context("a statistic is missing");
        let (mean, stderr) = (figure("avg")?, figure("stderr")?);
        let found = format!("{mean:.4} ± {stderr:.4}, exactly {exact}");
        report(
            (mean - exact).abs() <= 5.0 * stderr && stderr < exact / 500.0,
            &format!("simulate, mean {name}"),
            &found,
        );
    }
    for (key, expected) in [("min_rolls", 7), ("biggest_turn_climb", 52)] {
        report(games[key] == expected, &format!("simulate, {key}"), &games[key].to_string());
    }

    for board in ["geocache.json", "geocache-jumps.txt --size 1000 --die 1,2,3,5,8"] {
        let found = geocache(&json(&format!(
            "exact {board} --checksum {}",
            CHECKSUMS.join(" --checksum ")
        ))?);
        let found = found.context("the answer lacks a figure")?;
        report(found == GEOCACHE, &format!("exact {board}"), &found);
    }
    let classic = &json("exact chutes-and-ladders.json")?["expected_rolls"];
    report(
        classic["exact"] == CLASSIC,
        "exact chutes-and-ladders.json",
        &classic["value"].to_string(),
    );

    ensure!(failures == 0, "{failures} checks failed");
    Ok(())
}

/// The answer in the words of `GEOCACHE`. The checksums are the coordinates' missing digits.
fn geocache(answer: &Value) -> Option<String> {
    let (above, below) = answer["expected_rolls"]["exact"].as_str()?.split_once('/')?;
    let digits: Vec<String> =
        answer["checksums"].as_array()?.iter().map(Value::to_string).collect();
    let (north, west) = digits.split_at_checked(3)?;
    Some(format!(
        "{:.13} rolls, {} digits over {}, at N 49° 11.{}' W 122° 11.{}'",
        answer["expected_rolls"]["value"].as_f64()?,
        above.len(),
        below.len(),
        north.concat(),
        west.concat()
    ))
}
