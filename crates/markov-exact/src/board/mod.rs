//! A Snakes and Ladders board as a source of chains. Nothing outside this folder knows of boards.

mod game;
mod new_jumps;
mod statistic;
mod turns;

use board_core::{Board, Watch};
use serde::Serialize;

use crate::{Arithmetic, Quantity, SolveError};
pub use game::{Fate, Game};
pub use new_jumps::{NewJump, NewJumps};
pub use statistic::Statistic;

/// How long a game is, and whether it ends.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Expectation {
    /// The mean number of rolls; infinite if the game may never end.
    pub expected_rolls: Quantity,
    /// The chance that the game ends.
    pub win_probability: Quantity,
}

/// The expected length of a game on `board`.
///
/// ```
/// use markov_exact::board_core::Die;
/// use markov_exact::{Board, Method, Watch, expected_rolls, ratio};
///
/// // With a coin numbered 1 and 2, from either square one face wins and the other does not.
/// let board = Board::builder(2).die(Die::fair(2)?).build()?;
/// assert_eq!(expected_rolls(&board, Method::Lifting, Watch::NONE)?.expected_rolls, ratio(2, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn expected_rolls(
    board: &Board,
    arithmetic: Arithmetic,
    watch: Watch,
) -> Result<Expectation, SolveError> {
    let game = Game::from_start(board)?;
    Ok(Expectation {
        expected_rolls: game.mean(Statistic::Rolls, arithmetic, watch)?,
        win_probability: game.win_probability(arithmetic, watch)?,
    })
}
