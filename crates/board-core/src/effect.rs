//! What a special square does, as data. `roll.rs` gives each its effect.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::limits::MAX_MISSED_TURNS;
use crate::{Square, Throw, ValueError, counted, number};

/// What a special square does. It parses from, and displays as, the words of a board file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// A ladder of this length, drawn as a note.
    Forward(u32),
    /// A snake of this length, drawn as a note.
    Back(u32),
    /// The piece moves the throw's count again, in its direction of travel.
    Repeat,
    /// Coming to rest here earns another roll.
    Again,
    /// Coming to rest here ends the turn, and so many more pass with no roll.
    Miss(u32),
    /// Coming to rest here ends the turn. A piece on it passes unless another is there too.
    Hold,
    /// Only these throws move a piece from here.
    Needs(Vec<Throw>),
}

impl Effect {
    /// What a board would have printed on the square.
    pub fn note(&self) -> String {
        match self {
            Effect::Forward(squares) => format!("Forward {squares}"),
            Effect::Back(squares) => format!("Back {squares}"),
            Effect::Repeat => "Move again".into(),
            Effect::Again => "Roll again".into(),
            Effect::Miss(1) => "Miss a turn".into(),
            Effect::Miss(turns) => format!("Miss {}", counted((*turns).into(), "turn")),
            Effect::Hold => "Wait for help".into(),
            Effect::Needs(throws) => format!("Needs {}", Throw::any_of(throws)),
        }
    }
}

impl FromStr for Effect {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        const EFFECTS: &str =
            "an effect: forward N, back N, repeat, again, miss, miss N, hold or needs 1,6";
        let shortened = shortened(text.trim());
        let (text, short) = (text.trim(), shortened.as_deref().unwrap_or(text.trim()));
        let (word, rest) =
            short.split_at(short.find(|c: char| !c.is_alphabetic()).unwrap_or(short.len()));
        let count = || match number::square(rest) {
            Ok(0) => Err(ValueError::syntax(text, EFFECTS)),
            count => count.map_err(|error| error.expecting(text, EFFECTS)),
        };
        Ok(match (word.to_lowercase().as_str(), rest.is_empty()) {
            ("forward", false) => Effect::Forward(count()?),
            ("back", false) => Effect::Back(count()?),
            ("repeat", true) => Effect::Repeat,
            ("again", true) => Effect::Again,
            ("miss", true) => Effect::Miss(1),
            ("miss", false) if count()? > MAX_MISSED_TURNS => {
                return Err(ValueError::TooManyMisses);
            }
            ("miss", false) => Effect::Miss(count()?),
            ("hold", true) => Effect::Hold,
            ("needs", false) => Effect::Needs(Throw::list(rest)?),
            _ => return Err(ValueError::syntax(text, EFFECTS)),
        })
    }
}

/// A board file's words for those that boards have printed on them.
fn shortened(phrase: &str) -> Option<String> {
    match phrase.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        ["miss" | "lose" | "skip", "a" | "one", "turn" | "go"] => Some("miss".into()),
        ["miss" | "lose" | "skip", count, "turn" | "turns"] => Some(format!("miss {count}")),
        ["roll" | "throw", "again"] => Some("again".into()),
        ["wait", "for", "help"] => Some("hold".into()),
        ["go" | "move", way @ ("forward" | "back"), count]
        | ["go" | "move", way @ ("forward" | "back"), count, "squares" | "spaces"] => {
            Some(format!("{way} {count}"))
        }
        _ => None,
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&match self {
            Effect::Forward(squares) => format!("forward {squares}"),
            Effect::Back(squares) => format!("back {squares}"),
            Effect::Repeat => "repeat".into(),
            Effect::Again => "again".into(),
            Effect::Miss(1) => "miss".into(),
            Effect::Miss(turns) => format!("miss {turns}"),
            Effect::Hold => "hold".into(),
            Effect::Needs(throws) => {
                format!(
                    "needs {}",
                    throws.iter().map(Throw::to_string).collect::<Vec<_>>().join(",")
                )
            }
        })
    }
}

impl Serialize for Effect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Some squares and their effect. It parses from `12:miss` or `5,9,14:repeat`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecialSquares(pub Vec<Square>, pub Effect);

impl SpecialSquares {
    /// Each square with the effect.
    pub fn each(&self) -> impl Iterator<Item = (Square, Effect)> {
        self.0.iter().map(|&square| (square, self.1.clone()))
    }
}

impl FromStr for SpecialSquares {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let syntax = || ValueError::syntax(text, "a square and its effect, such as 12:miss");
        let (squares, effect) = text.split_once([':', '=']).ok_or_else(syntax)?;
        let squares = squares.split(',').map(str::parse).collect::<Result<_, _>>()?;
        Ok(SpecialSquares(squares, effect.trim().trim_matches(['"', '\'']).parse()?))
    }
}
