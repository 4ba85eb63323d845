//! Squares, and the snakes and ladders that join them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{ValueError, number};

/// A square's number. Square 0 is off the board.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Square(pub u32);

impl Square {
    /// The number, for indexing a table with one entry per square.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Square {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        number::square(text).map(Square)
    }
}

/// The direction of a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It goes up.
    Ladder,
    /// It goes down.
    Snake,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Kind::Ladder => "ladder",
            Kind::Snake => "snake",
        })
    }
}

/// A snake or a ladder. It parses from `FROM:TO`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Jump {
    /// A ladder's foot or a snake's head.
    pub from: Square,
    /// A ladder's top or a snake's tail.
    pub to: Square,
}

impl Jump {
    /// The jump between two squares.
    #[inline]
    pub fn new(from: u32, to: u32) -> Self {
        Jump { from: Square(from), to: Square(to) }
    }

    /// Whether it goes up or down.
    #[inline]
    pub fn kind(self) -> Kind {
        if self.to > self.from { Kind::Ladder } else { Kind::Snake }
    }

    /// How many squares it moves a piece.
    #[inline]
    pub fn length(self) -> u32 {
        self.from.0.abs_diff(self.to.0)
    }
}

impl fmt::Display for Jump {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{} {}→{}", self.kind(), self.from, self.to))
    }
}

impl FromStr for Jump {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let (from, to) =
            text.split_once(':').ok_or_else(|| ValueError::syntax(text, "a jump such as 5:20"))?;
        Ok(Jump { from: from.parse()?, to: to.parse()? })
    }
}
