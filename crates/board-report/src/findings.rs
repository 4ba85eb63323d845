//! Everything that a report shows, computed before any of it is worded.

use board_analysis::{
    Analysis, AnalysisError, Odds, Questions, Simulation, Statistics, analyze, odds, simulate,
};
use board_core::{Board, Seed, Watch};
use quickest::{Move, quickest};

/// The simulation is an illustration, so it gets about a second.
const SIMULATED_ROLLS: f64 = 5e8;
const SIMULATED_GAMES: f64 = 10_000.0;

pub(crate) struct Findings<'a> {
    pub board: &'a Board,
    pub analysis: Analysis,
    pub route: Vec<Move>,
    /// For 2 to 6 players; empty if the games are too long to follow.
    pub odds: Vec<Odds>,
    /// None if games may never end or are too long to play.
    pub simulation: Option<Statistics>,
}

impl<'a> Findings<'a> {
    pub fn gather(board: &'a Board, seed: Seed, watch: Watch) -> Result<Self, AnalysisError> {
        let analysis = analyze(board, Questions::default(), watch)?;
        let followed = analysis.turns.distribution.percentiles[&99].is_some()
            || analysis.turns.distribution.tail < 1.0 && !analysis.traps.is_empty();
        let players = if followed { 2..7 } else { 0..0 };
        let odds =
            match players.map(|count| odds(board, &vec![board.start(); count], watch)).collect() {
                Err(AnalysisError::TooLongToFollow) => Vec::new(),
                odds => odds?,
            };
        let games = (SIMULATED_ROLLS / analysis.rolls.mean.to_f64()).min(SIMULATED_GAMES) as u64;
        let longest = analysis.rolls.distribution.chances.len() as u32;
        let simulation = (games >= 1_000)
            .then(|| simulate(board, Simulation::new(games, seed).histogram(longest), watch));
        let route = quickest(board, watch)?.route;
        Ok(Findings { board, analysis, route, odds, simulation: simulation.transpose()? })
    }
}
