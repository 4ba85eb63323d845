#![doc = include_str!("../README.md")]

mod brief;
mod opening;
mod placement;
mod scoring;
mod search;
mod target;
mod tidiness;

pub use board_core::{self, Board, Progress, Seed, Watch};
use board_core::{Cancelled, grouped};
pub use brief::Brief;
pub use markov_exact::{BigRational, Quantity, SolveError};
pub use search::{Design, design};
pub use target::Target;
pub use tidiness::Blemishes;

/// The largest board that can be designed. The exact check of a larger one takes too long.
pub const MAX_DESIGN_SIZE: u32 = 20_000;

/// The most jumps on a designed board.
pub const MAX_DESIGN_JUMPS: u32 = 2_000;

/// Why no board could be offered. A board that misses its target is a result, not an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum DesignError {
    #[error(
        "`{0}` is not a decimal number of up to 40 digits, such as 39.25, or a range such as 25..30"
    )]
    Target(String),
    #[error(
        "the limit for a design is {} squares and {} jumps",
        grouped(MAX_DESIGN_SIZE),
        grouped(MAX_DESIGN_JUMPS)
    )]
    TooLarge,
    #[error("{ladders} ladders and {snakes} snakes, kept ones included, do not make {jumps} jumps")]
    Counts { ladders: u32, snakes: u32, jumps: u32 },
    #[error(
        "the board to keep already has {kept} {kind}s, more than the {wanted} wanted; the counts include kept jumps"
    )]
    KeptTooMany { kind: board_core::Kind, kept: u32, wanted: u32 },
    #[error(
        "{jumps} more jumps of {shortest} to {longest} squares, sharing no end, do not fit; ask for fewer, or allow other lengths"
    )]
    NoRoom { jumps: u32, shortest: u32, longest: u32 },
    #[error(
        "no board was found on which every game ends; check that the die and rules can reach the last square"
    )]
    NeverEnds,
    #[error(
        "every player may end up waiting on a `hold` square, so a game has no mean length; keep fewer such squares than players"
    )]
    AllHeld,
    #[error("there is no square {0} to keep clear")]
    NoSuchSquare(board_core::Square),
    #[error(transparent)]
    Table(board_analysis::AnalysisError),
    #[error(transparent)]
    Solve(#[from] SolveError),
}

impl From<Cancelled> for DesignError {
    fn from(cancelled: Cancelled) -> Self {
        DesignError::Solve(cancelled.into())
    }
}
