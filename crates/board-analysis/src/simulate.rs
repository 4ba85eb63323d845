//! Simulation that first works out whether it could ever finish.

use board_core::{Board, Watch};
use markov_exact::{Method, SolveError, expected_rolls};
use montecarlo::{MAX_ROLLS, Simulation, Statistics};

use crate::AnalysisError;

/// Runs a simulation, unless it is expected to need more than 10^15 rolls.
///
/// ```
/// use board_analysis::{Board, Seed, Simulation, Watch, simulate};
///
/// let board = Board::builder(30).build()?;
/// assert_eq!(simulate(&board, Simulation::new(1000, Seed(1)), Watch::NONE)?.games, 1000);
/// assert!(simulate(&board, Simulation::new(u64::MAX, Seed(1)), Watch::NONE).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn simulate(
    board: &Board,
    simulation: Simulation,
    watch: Watch,
) -> Result<Statistics, AnalysisError> {
    match expected_rolls(board, Method::Float, watch).map(|answer| answer.expected_rolls.to_f64()) {
        // An infinite mean is a trap, which the simulation names.
        Ok(mean) if mean.is_finite() && mean * simulation.games() as f64 > MAX_ROLLS as f64 => {
            Err(AnalysisError::TooManyRolls(mean * simulation.games() as f64))
        }
        Err(SolveError::BeyondFloats) => Err(AnalysisError::TooManyRolls(f64::INFINITY)),
        // With no mean to go by, the simulation's own budget still holds.
        Ok(_) | Err(SolveError::Unsettled) => Ok(simulation.run(board, watch)?),
        Err(error) => Err(error.into()),
    }
}
