//! The flags that several commands share.

use std::num::NonZeroU64;
use std::path::PathBuf;

use board_core::{Format, Jump, ReadOptions, Settings, Square, ValueError, whole_number};
use clap::Args;

use crate::failure::Failure;

#[derive(Args)]
pub struct OutputFlag {
    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct BoardArgs {
    /// A file, - for standard input, or a built-in board
    pub board: Option<PathBuf>,
    #[command(flatten)]
    pub to: OutputFlag,
    #[command(flatten)]
    pub flags: BoardFlags,
}

#[derive(Args)]
pub struct AnswerArgs {
    /// Print one JSON object for each board
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub board: BoardArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Board and rules")]
pub struct BoardFlags {
    /// The last square
    #[arg(long, value_name = "N", value_parser = setting("size"))]
    pub size: Option<String>,
    /// Where pieces begin; 0 is off the board
    #[arg(long, value_name = "SQUARE", value_parser = setting("start"))]
    start: Option<String>,
    /// d8, 2d6, faces (1,2,3,5,8) or weights (1:0.32,2:1/3,3:2)
    #[arg(long, value_parser = setting("die"))]
    die: Option<String>,
    /// What a roll past the last square does: stay, bounce or win
    #[arg(long, value_name = "RULE", value_parser = setting("overshoot"))]
    overshoot: Option<String>,
    /// Whether a jump that ends where another begins is followed on
    #[arg(long, value_name = "true|false", num_args = 0..=1, default_missing_value = "true", value_parser = setting("chain"))]
    chain: Option<String>,
    /// The faces that roll again, or none
    #[arg(long, value_name = "FACES", value_parser = setting("again"))]
    again: Option<String>,
    /// A limit on those faces in a turn: 3:end_turn, 3:cancel, 3:restart or none
    #[arg(long, value_name = "N:THEN", value_parser = setting("streak"))]
    streak: Option<String>,
    /// The only faces that move a piece off the start, or any
    #[arg(long, value_name = "FACES", value_parser = setting("enter"))]
    enter: Option<String>,
    /// Where a piece lands when it leaves the start, or none
    #[arg(long, value_name = "SQUARE", value_parser = setting("enter_on"))]
    enter_on: Option<String>,
    /// Leave out the jumps that start on these squares
    #[arg(long, value_name = "SQUARE", value_delimiter = ',')]
    remove: Vec<Square>,
    /// Add these jumps
    #[arg(long, value_name = "FROM:TO", value_delimiter = ',')]
    add: Vec<Jump>,
    /// How to read the file: grid, json, judge or list [default: by its content]
    #[arg(long)]
    format: Option<Format>,
    /// Use only the Nth board of a judge's file
    #[arg(long, value_name = "N")]
    pub nth: Option<NonZeroU64>,
}

/// Refuses a value that does not parse. One that is past a limit makes a bad board instead.
fn setting(key: &'static str) -> impl Fn(&str) -> Result<String, ValueError> + Clone {
    move |text| match Settings::default().set(key, text) {
        Err(error @ ValueError::Syntax { .. }) => Err(error),
        _ => Ok(text.to_owned()),
    }
}

/// A count of 1 or more, which may be written as `1e6`.
pub fn positive(text: &str) -> Result<u64, String> {
    match whole_number(text) {
        Ok(0) => Err("it must be 1 or more".into()),
        count => count.map_err(|error| error.to_string()),
    }
}

impl BoardFlags {
    pub fn options(&self) -> Result<ReadOptions, Failure> {
        let Self { size, start, die, overshoot, chain, again, streak, enter, enter_on, .. } = self;
        let values = [size, start, die, overshoot, chain, again, streak, enter, enter_on];
        let mut settings = Settings::default();
        for (key, value) in Settings::KEYS.into_iter().zip(values) {
            if let Some(Err(error)) = value.as_ref().map(|value| settings.set(key, value)) {
                return Err(Failure::Refused(format!("--{}: {error}", key.replace('_', "-"))));
            }
        }
        Ok(ReadOptions {
            format: self.format,
            settings,
            remove: self.remove.clone(),
            add: self.add.clone(),
        })
    }
}
