#![doc = include_str!("../README.md")]

mod board;
mod builder;
mod die;
mod error;
mod file;
mod graph;
mod jump;
mod layout;
pub mod limits;
mod number;
mod progress;
mod reach;
mod read;
mod roll;
mod rules;
mod seed;
mod settings;
mod words;

pub use board::Board;
pub use builder::BoardBuilder;
pub use die::Die;
pub use error::{BoardError, ValueError};
#[cfg(feature = "schema")]
pub use file::schema;
pub use graph::{Graph, TooManyMoves};
pub use jump::{Jump, Kind, Square};
pub use number::whole_number;
pub use progress::{Cancelled, Progress, Watch};
pub use reach::can_reach;
pub use read::{Batch, Boards, Cause, Fault, Format, Place, ReadError, ReadOptions, read};
pub use roll::{Face, Luck, Position, Step};
pub use rules::{Overshoot, Penalty, Rules, Streak};
pub use seed::Seed;
pub use settings::Settings;
pub use words::{counted, grouped, name_squares, printable};
