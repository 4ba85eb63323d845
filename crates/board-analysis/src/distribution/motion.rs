//! The chance of being in each state, and what moves it on by a step.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use markov_exact::SolveError;

use super::lanes::sum;
use super::powers::Powers;
use super::within_turn::WithinTurn;

/// Chances below this are dropped before they slow the arithmetic down as subnormals.
const NEGLIGIBLE: f64 = 1e-280;

/// The fixed cost of a step, in multiplications.
pub(super) const OVERHEAD: u64 = 1_000;

/// The chance of being in each state from which a win is still possible.
pub(crate) struct Mass {
    /// Zero outside `window`.
    pub chances: Vec<f64>,
    pub window: Range<usize>,
    /// Where a motion puts the next chances. It is zero outside `stale`.
    pub spare: Vec<f64>,
    stale: Range<usize>,
}

/// Where the mass went in one step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flow {
    pub won: f64,
    pub trapped: f64,
    pub going: f64,
    /// The rolls that it made on the way.
    pub rolls: f64,
}

/// A way for mass to move. Courses from different states share it.
pub(crate) trait Motion: Sync {
    /// Moves the mass on by a step. Returns where it went, and the multiplications that took.
    fn advance(&self, mass: &mut Mass) -> Result<(Flow, u64), SolveError>;

    /// What is known about the states before any step is taken.
    fn outlook(&self) -> &Outlook;
}

/// What is known about a motion's states beforehand.
pub(crate) struct Outlook {
    /// Whether each can be reached, with a win still possible.
    pub is_live: Vec<bool>,
    pub live: usize,
    /// The mean steps from each until a win or a trap, and their relative error. There are none if
    /// solving for them would cost more than they save.
    pub left: Vec<f64>,
    pub accuracy: f64,
    /// The greatest of those means among the live states.
    pub longest: f64,
    /// The steps after which the same player is to move again.
    pub cycle: usize,
    /// About the fewest steps after which the tail can be geometric; zero if that is not known.
    pub settling: f64,
    pub powers: OnceLock<Arc<Powers>>,
}

impl Flow {
    pub fn total(self) -> f64 {
        self.won + self.trapped + self.going
    }
}

impl std::iter::Sum for Flow {
    fn sum<I: Iterator<Item = Flow>>(flows: I) -> Flow {
        flows.fold(Flow::default(), |all, own| Flow {
            won: all.won + own.won,
            trapped: all.trapped + own.trapped,
            going: all.going + own.going,
            rolls: all.rolls + own.rolls,
        })
    }
}

/// The chance that leaves by some moves, given as their states and shares.
pub(super) fn through(moves: &[(usize, f64)], chances: &[f64]) -> f64 {
    moves.iter().fold(0.0, |all, &(from, share)| all + chances[from] * share)
}

impl Outlook {
    pub fn new(
        is_live: Vec<bool>,
        (left, accuracy): (Vec<f64>, f64),
        cycle: usize,
    ) -> Result<Outlook, SolveError> {
        /// Stands in for the longest mean where there are none.
        const LONG: f64 = 1e3;
        let of_live = || left.iter().zip(&is_live).filter(|pair| *pair.1).map(|pair| *pair.0);
        if of_live().any(f64::is_nan) {
            return Err(SolveError::BeyondFloats);
        }
        let live = is_live.iter().filter(|&&is_live| is_live).count();
        let longest = if left.is_empty() { LONG } else { of_live().fold(1.0, f64::max) };
        Ok(Outlook {
            is_live,
            live,
            left,
            accuracy,
            longest,
            cycle,
            settling: 0.0,
            powers: OnceLock::new(),
        })
    }
}

impl Mass {
    pub fn on(state: usize, states: usize) -> Mass {
        let mut chances = vec![0.0; states];
        chances[state] = 1.0;
        Mass { chances, window: state..state + 1, spare: vec![0.0; states], stale: 0..0 }
    }

    pub fn total(&self) -> f64 {
        sum(&self.chances[self.window.clone()])
    }

    /// Turns the chances into the rolls made from each state during one turn. Returns the
    /// multiplications that took.
    pub(super) fn play_out(&mut self, within_turn: &WithinTurn) -> Result<u64, SolveError> {
        within_turn.play_out(&mut self.chances)?;
        self.window = 0..self.chances.len();
        Ok(within_turn.cost())
    }

    /// Makes `spare` zero but for a part that is about to be overwritten.
    pub fn clear_spare_around(&mut self, part: &Range<usize>) {
        let Range { start, end } = self.stale;
        self.spare[start..part.start.clamp(start, end)].fill(0.0);
        self.spare[part.end.clamp(start, end)..end].fill(0.0);
    }

    /// Makes `spare`, which was filled within `reached`, the chances.
    pub fn turn_over(&mut self, reached: Range<usize>) {
        self.stale = std::mem::replace(&mut self.window, reached);
        std::mem::swap(&mut self.chances, &mut self.spare);
    }

    pub fn drop_negligible(&mut self) {
        let chances = &mut self.chances[self.window.clone()];
        chances
            .iter_mut()
            .for_each(|chance| *chance = if *chance < NEGLIGIBLE { 0.0 } else { *chance });
        let first = chances.iter().position(|&chance| chance > 0.0).unwrap_or(0);
        let end = chances.iter().rposition(|&chance| chance > 0.0).map_or(0, |last| last + 1);
        self.window = self.window.start + first..self.window.start + end;
    }
}
