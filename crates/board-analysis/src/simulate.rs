//! Simulation that first works out whether it could ever finish.

use board_core::{Board, Watch};
use markov_exact::{Method, SolveError, expected_rolls};
use montecarlo::{MAX_ROLLS, Simulation, Statistics};

use crate::AnalysisError;

/// Refuses `games` games on `board` if they are expected to need more than 10^15 rolls.
///
/// ```
/// use board_analysis::{Board, Watch, check_playable};
///
/// let board = Board::builder(100).build()?;
/// assert!(check_playable(&board, 1_000_000, Watch::NONE).is_ok());
/// assert!(check_playable(&board, u64::MAX, Watch::NONE).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check_playable(board: &Board, games: u64, watch: Watch) -> Result<(), AnalysisError> {
    let rolls = match expected_rolls(board, Method::Float, watch) {
        Ok(expectation) => expectation.expected_rolls.to_f64() * games as f64,
        Err(SolveError::BeyondFloats) => return Err(AnalysisError::TooManyRolls(f64::INFINITY)),
        // With no mean to go by, the simulation's own budget still holds.
        Err(SolveError::TooEntangled(_) | SolveError::Unsettled) => return Ok(()),
        Err(error) => return Err(error.into()),
    };
    // An infinite mean is a trap, which the simulation names.
    if rolls.is_finite() && rolls > MAX_ROLLS as f64 {
        Err(AnalysisError::TooManyRolls(rolls))
    } else {
        Ok(())
    }
}

/// Runs a simulation that passes [`check_playable`].
///
/// ```
/// use board_analysis::{Board, Seed, Simulation, Watch, simulate};
///
/// let statistics = simulate(&Board::builder(30).build()?, Simulation::new(1000, Seed(1)), Watch::NONE)?;
/// assert!(statistics.rolls.min >= 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn simulate(
    board: &Board,
    simulation: Simulation,
    watch: Watch,
) -> Result<Statistics, AnalysisError> {
    check_playable(board, simulation.games(), watch)?;
    Ok(simulation.run(board, watch)?)
}
