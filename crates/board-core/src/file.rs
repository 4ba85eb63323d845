//! The board file that this crate writes, and `Board` under serde.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::{Board, Kind, Rules};

/// A Snakes and Ladders board with its die and rules.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
struct BoardFile<'a> {
    /// Where an editor finds this schema. It is ignored.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    schema: Option<&'a str>,
    /// What the board is called.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    /// The last square. Reaching it wins.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = crate::limits::MAX_SIZE)))]
    size: u32,
    /// Where pieces begin; 0, the default, is off the board.
    start: Option<u32>,
    /// Each ladder's foot and top.
    ladders: Option<Vec<[u32; 2]>>,
    /// Each snake's head and tail.
    snakes: Option<Vec<[u32; 2]>>,
    /// The die; a d6 by default.
    die: Option<DieFile>,
    /// The house rules.
    rules: Option<&'a Rules>,
    /// How many games to simulate; 100,000 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(range(min = 1)))]
    iterations: Option<u64>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
enum DieFile {
    /// A fair die such as "d8", or the total of several such as "2d6".
    #[expect(dead_code, reason = "read and described, but always written as its faces")]
    Named(String),
    /// Equally likely faces, which may repeat.
    Faces(Vec<u32>),
    /// Each face with its weight.
    Weights(BTreeMap<u32, Weight>),
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
enum Weight {
    /// A number of 0 or more.
    Number(#[cfg_attr(feature = "schema", schemars(with = "f64"))] u64),
    /// A decimal or a fraction such as "1/3", read exactly.
    Text(String),
}

impl From<u64> for Weight {
    fn from(weight: u64) -> Self {
        // Programs that read JSON numbers as floats would round a larger one.
        let fits_a_float = weight < 1 << f64::MANTISSA_DIGITS;
        if fits_a_float { Weight::Number(weight) } else { Weight::Text(weight.to_string()) }
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let jumps = self.jumps();
        let pairs = |kind| {
            let of_kind = jumps.iter().filter(|jump| jump.kind() == kind);
            Some(of_kind.map(|jump| [jump.from.0, jump.to.0]).collect())
        };
        let weights = self.die().weights().iter();
        let die = match self.die().is_uniform() {
            true => DieFile::Faces(weights.map(|&(face, _)| face).collect()),
            false => DieFile::Weights(weights.map(|&(face, w)| (face, w.into())).collect()),
        };
        let file = BoardFile {
            schema: None,
            name: self.name(),
            size: self.size().0,
            start: Some(self.start().0),
            ladders: pairs(Kind::Ladder),
            snakes: pairs(Kind::Snake),
            die: Some(die),
            rules: Some(self.rules()),
            iterations: self.iterations(),
        };
        file.serialize(serializer)
    }
}

/// Reads a board within a larger document, through serde_json only: weights must keep their digits.
impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Box::<RawValue>::deserialize(deserializer)?.get().parse().map_err(serde::de::Error::custom)
    }
}

impl Board {
    /// The board as a board file on one line, with the die and every rule in force spelt out.
    ///
    /// ```
    /// use board_core::Board;
    ///
    /// let board = Board::builder(30).ladder(3, 22).build()?;
    /// assert_eq!(board.to_json().parse::<Board>()?, board);
    /// assert_eq!(serde_json::from_str::<Vec<Board>>(&format!("[{}]", board.to_json()))?, [board]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a board holds only numbers and strings")
    }
}

/// The JSON Schema of a board file, in the spelling that [`Board::to_json`] writes.
#[cfg(feature = "schema")]
pub fn schema() -> serde_json::Value {
    schemars::schema_for!(BoardFile).to_value()
}
