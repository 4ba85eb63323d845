//! Each seat's chance of winning.
//!
//! Players do not affect each other, so a seat wins a round if it finishes on that turn, the seats
//! before it have not finished by the same turn, and those after it have not by the turn before.

use board_core::{Board, Position, Square, Watch};
use markov_exact::FloatSolver;
use serde::{Deserialize, Serialize};

use crate::AnalysisError;
use crate::distribution::WALK_BUDGET;
use crate::game::Game;
use crate::walk::{Stepper, Walk};

/// The most players.
pub const MAX_PLAYERS: usize = 64;

/// Rounds are added until the rest cannot change any figure by this much.
const REMAINDER: f64 = 1e-14;

/// Who wins, and how soon.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Odds {
    /// The square on which each seat begins.
    pub at: Vec<Square>,
    /// Each seat's chance, in the order of play.
    pub win: Vec<f64>,
    /// The chance that every player is trapped.
    pub nobody: f64,
    /// The mean number of rounds, the last included; none if the game may never end.
    pub expected_rounds: Option<f64>,
}

/// The odds for players who stand `at` these squares, the first being about to move.
///
/// ```
/// use board_analysis::{Board, Watch, odds};
///
/// // Each turn wins with chance 1/6, so going first is worth 6 to 5.
/// let board = Board::builder(2).again(&[]).build()?;
/// let odds = odds(&board, &[board.start(); 2], Watch::NONE)?;
/// assert!((odds.win[0] - 6.0 / 11.0).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn odds(board: &Board, at: &[Square], watch: Watch) -> Result<Odds, AnalysisError> {
    if !(1..=MAX_PLAYERS).contains(&at.len()) {
        return Err(AnalysisError::Players(at.len()));
    }
    if let Some(&square) = at.iter().find(|&&square| square >= board.size()) {
        return Err(AnalysisError::OffBoard { square, size: board.size() });
    }
    let game = Game::everywhere(board, Vec::new())?;
    Odds::of(&game, &FloatSolver::new(&game.chain, watch)?, at, 10 * WALK_BUDGET, watch)
}

impl Odds {
    pub(crate) fn of(
        game: &Game,
        solver: &FloatSolver,
        at: &[Square],
        budget: u64,
        watch: Watch,
    ) -> Result<Odds, AnalysisError> {
        let turn = game.turn_chain();
        let stepper = Stepper::new(game, solver, turn.as_ref())?;
        let state = |&square: &Square| {
            game.graph.state(Position::on(square)).expect("every square is there")
        };
        let seats: Vec<usize> = at.iter().map(state).collect();
        let sure_to_end = seats.iter().any(|&state| stepper.left[state].is_finite());
        let longest =
            stepper.left.iter().filter(|left| left.is_finite()).fold(1.0, |a: f64, &b| a.max(b));

        // Seats on the same square share a walk.
        let mut states = seats.clone();
        states.sort_unstable();
        states.dedup();
        let walk_of: Vec<usize> =
            seats.iter().map(|s| states.partition_point(|other| other < s)).collect();
        let mut walks: Vec<Walk> =
            states.iter().map(|&state| Walk::from(&stepper, state)).collect();

        let (mut win, mut rounds) = (vec![0.0; at.len()], 0.0);
        loop {
            let undecided: f64 = walk_of.iter().map(|&walk| walks[walk].unfinished()).product();
            let settled = |&walk: &usize| steady_hazard(&walks[walk]);
            if undecided * if sure_to_end { longest } else { 1.0 } < REMAINDER {
                break;
            }
            if let Some(hazards) = walk_of.iter().map(settled).collect::<Option<Vec<f64>>>() {
                // Every later round is like this one, so they add up as a geometric series.
                let ends = -hazards.iter().map(|hazard| (-hazard).ln_1p()).sum::<f64>().exp_m1();
                if ends > 0.0 {
                    rounds += undecided / ends;
                    play_round(&mut win, undecided / ends, hazards.into_iter());
                }
                break;
            }
            let work: u64 = walks.iter().map(|walk| walk.work + 2_000 * walk.steps).sum();
            if work > budget {
                return Err(AnalysisError::TooLongToFollow);
            }
            watch.report("following games", work, budget)?;

            let hazard = |walk: &mut Walk| Ok(walk.unfinished().recip() * walk.step()?);
            let hazards =
                walks.iter_mut().map(hazard).collect::<Result<Vec<f64>, AnalysisError>>()?;
            rounds += undecided;
            play_round(&mut win, undecided, walk_of.iter().map(|&walk| hazards[walk]));
        }

        let mut nobody = 0.0;
        if !sure_to_end {
            let wins = solver.absorptions(game.graph.finish())?;
            nobody = seats.iter().map(|&state| (1.0 - wins[state]).max(0.0)).product();
        }
        Ok(Odds { at: at.to_vec(), win, nobody, expected_rounds: sure_to_end.then_some(rounds) })
    }
}

/// The share of a player's unfinished games that ends on each later turn, if that is constant.
fn steady_hazard(walk: &Walk) -> Option<f64> {
    if walk.trapped == 0.0 {
        walk.hazard
    } else {
        (walk.alive < REMAINDER * walk.trapped).then_some(0.0)
    }
}

/// Gives each seat in turn its share of the games that are still undecided when it moves.
fn play_round(win: &mut [f64], mut undecided: f64, hazards: impl Iterator<Item = f64>) {
    for (win, hazard) in win.iter_mut().zip(hazards) {
        *win += undecided * hazard;
        undecided *= (1.0 - hazard).max(0.0);
    }
}
