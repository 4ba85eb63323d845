//! Means and variances from the start, as fractions where that is quick.

use board_core::Watch;
use markov_exact::{FloatSolver, MAX_EXACT_STATES, Quantity, Reward, SolveError, Solver, ratio};

use crate::game::Game;

/// About a second's worth of word operations.
pub(crate) const ONE_SECOND: f64 = 1.5e9;

/// Whether means and variances are fractions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Arithmetic {
    /// Fractions, unless the board shows that they would take more than about a second.
    #[default]
    Auto,
    /// Fractions, however long they take.
    Exact,
    /// Floats.
    Float,
}

/// A solver of either kind, with the game that it solves.
pub(crate) struct Means<'a> {
    pub game: &'a Game<'a>,
    engine: Engine<'a>,
    pub always_ends: bool,
}

enum Engine<'a> {
    Exact(Box<Solver<'a>>),
    Float(&'a FloatSolver<'a>),
}

impl<'a> Means<'a> {
    /// Prepares for about `count` means, a variance counting as four. `floats` is the game on
    /// every square with its solver, or why floats cannot answer.
    pub fn new(
        reachable: &'a Game<'a>,
        floats: Result<(&'a Game<'a>, &'a FloatSolver<'a>), SolveError>,
        arithmetic: Arithmetic,
        count: u32,
        watch: Watch<'a>,
    ) -> Result<Self, SolveError> {
        let always_ends = reachable.can_win.iter().all(|&can_win| can_win);
        let moves = reachable.graph.moves().len();
        let solve = floats.as_ref().map_or(2 * moves, |(_, solver)| solver.solve_cost());
        let digits = reachable.chain.fraction_bits() / 30.0;
        let is_quick = f64::from(count) * digits * (solve + 2 * moves) as f64 <= ONE_SECOND;
        let fits = reachable.graph.finish() <= MAX_EXACT_STATES;
        Ok(
            if arithmetic == Arithmetic::Exact || arithmetic == Arithmetic::Auto && is_quick && fits
            {
                let solver = Solver::new(&reachable.chain, watch)?;
                Means { game: reachable, engine: Engine::Exact(Box::new(solver)), always_ends }
            } else {
                let (game, solver) = floats?;
                Means { game, engine: Engine::Float(solver), always_ends }
            },
        )
    }

    pub fn are_exact(&self) -> bool {
        matches!(self.engine, Engine::Exact(_))
    }

    pub fn mean(&self, reward: &Reward) -> Result<Quantity, SolveError> {
        let start = self.game.graph.start();
        match &self.engine {
            Engine::Exact(solver) => solver.mean(reward, start),
            Engine::Float(solver) => Ok(solver.means(reward)?[start].into()),
        }
    }

    /// The mean and variance of a game's length, which is infinite unless every game ends.
    pub fn of_length(&self, reward: &Reward) -> Result<[Quantity; 2], SolveError> {
        let start = self.game.graph.start();
        let variance = match &self.engine {
            _ if !self.always_ends => return Ok([Quantity::Infinite, Quantity::Infinite]),
            Engine::Exact(solver) => solver.variance(reward, start)?,
            Engine::Float(solver) => solver.variances(reward)?[start].into(),
        };
        Ok([self.mean(reward)?, variance])
    }

    pub fn win_probability(&self) -> Result<Quantity, SolveError> {
        let (start, finish) = (self.game.graph.start(), self.game.graph.finish());
        match &self.engine {
            Engine::Exact(_) if self.always_ends => Ok(Quantity::Exact(ratio(1, 1))),
            Engine::Float(_) if self.always_ends => Ok(Quantity::Float(1.0)),
            Engine::Exact(solver) => solver.absorption(start, finish),
            Engine::Float(solver) => Ok(solver.absorptions(finish)?[start].into()),
        }
    }
}
