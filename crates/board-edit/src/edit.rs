//! The changes that the page can ask for, and a board as the page shows it.

use std::error::Error;

use board_core::{Board, EnterOn, Jump, Settings, Square, Throw, grouped};
use board_draw::{MAX_DRAWN, Picture};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::MAX_EDITED;

#[derive(Default, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Edit {
    #[default]
    Nothing,
    /// A new jump, in place of whatever is on the square `instead`.
    Jump {
        from: u32,
        to: u32,
        instead: Option<u32>,
    },
    Clear {
        square: u32,
    },
    /// An effect in place of whatever is on the square.
    Effect {
        square: u32,
        effect: String,
    },
    /// The name, or a setting as its flag is written.
    Set {
        key: String,
        value: String,
    },
}

impl Edit {
    pub fn applied_to(&self, board: &Board) -> Result<Board, Box<dyn Error>> {
        let parts = board.edit();
        let parts = match self {
            Edit::Nothing => return within_limit(board.clone()),
            Edit::Jump { from, to, .. } if from == to => {
                return Err("a jump must lead to another square".into());
            }
            &Edit::Jump { from, to, instead } => instead
                .into_iter()
                .fold(parts, |parts, old| parts.remove(Square(old)))
                .jumps([Jump::new(from, to)]),
            &Edit::Clear { square } => parts.remove(Square(square)),
            Edit::Effect { square, effect } => {
                parts.remove(Square(*square)).square(*square, effect.parse()?)
            }
            Edit::Set { key, value } if key == "name" && value.trim().is_empty() => {
                board.unnamed().edit()
            }
            Edit::Set { key, value } if key == "name" => parts.name(value.trim()),
            Edit::Set { key, value } => parts.settings(setting(board, key, value)?),
        };
        within_limit(parts.build()?)
    }
}

fn setting(board: &Board, key: &str, value: &str) -> Result<Settings, Box<dyn Error>> {
    let mut settings = Settings::default();
    match value.trim() {
        "" => settings.set(key, "none").map_err(|_| format!("the {key} cannot be left empty"))?,
        value => settings.set(key, value)?,
    }
    settings.size.map_or(Ok(()), check_size)?;
    settings.check_faces(settings.die.as_ref().unwrap_or(board.die()))?;
    Ok(settings)
}

fn check_size(size: u32) -> Result<(), String> {
    if size <= MAX_EDITED {
        Ok(())
    } else {
        Err(format!("the editor's limit is {} squares", grouped(MAX_EDITED)))
    }
}

pub(crate) fn within_limit(board: Board) -> Result<Board, Box<dyn Error>> {
    check_size(board.size().0)?;
    Ok(board)
}

/// The picture, in which every square can be pointed at.
pub(crate) fn picture(board: &Board) -> Picture<'_> {
    let squares = (0..=board.size().0.min(MAX_DRAWN)).map(|square| (Square(square), String::new()));
    Picture::new(board).untitled().notes(squares)
}

/// All that the page shows of a board but its figures.
pub(crate) fn view(board: &Board, traps: &[Square]) -> Value {
    let jumps = board.snakes_and_ladders();
    json!({
        "board": board.to_json(),
        "picture": picture(board).traps(traps).to_svg(),
        "jumps": jumps.iter().map(|jump| json!({"from": jump.from, "to": jump.to, "name": jump.to_string()})).collect::<Value>(),
        "effects": board.specials().iter().map(|(square, effect)| (square.to_string(), effect.to_string())).collect::<Value>(),
        "form": form(board),
        "rules": board.how_to_play(),
    })
}

/// The name and each setting, as [`Edit::Set`] takes them.
fn form(board: &Board) -> Value {
    let rules = board.rules();
    let listed =
        |throws: &[Throw]| throws.iter().map(Throw::to_string).collect::<Vec<_>>().join(",");
    let entrances = rules.enter_on.as_ref().map(|enter_on| match enter_on {
        EnterOn::Square(square) => square.to_string(),
        EnterOn::ByThrow(all) => {
            all.iter().map(|(throw, to)| format!("{throw}:{to}")).collect::<Vec<_>>().join(",")
        }
    });
    json!({
        "name": board.name().unwrap_or_default(),
        "size": board.size(),
        "start": board.start(),
        "die": board.die().to_string(),
        "overshoot": rules.overshoot,
        "chain": rules.chain,
        "again": listed(&rules.again),
        "streak_limit": rules.streak.map_or(3, |streak| streak.limit),
        "streak": rules.streak.map_or(json!("none"), |streak| json!(streak.then)),
        "enter": listed(rules.enter.as_deref().unwrap_or_default()),
        "enter_on": entrances.unwrap_or_default(),
        "meet": rules.meet,
    })
}
