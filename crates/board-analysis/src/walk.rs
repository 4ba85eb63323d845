//! Following the probability of every position forward, one roll or one turn at a time.
//!
//! After long enough the positions of the games still going keep their proportions, and the same
//! share of them ends at each step. From then on the tail is geometric and needs no more work.

use std::ops::Range;

use board_core::Watch;
use markov_exact::{Chain, FloatSolver, SolveError};

use crate::game::{Game, Unit};
use crate::spread::{Spread, sum};

/// Probabilities below this are dropped before they slow the arithmetic down as subnormals.
const NEGLIGIBLE: f64 = 1e-280;

/// What one step does. Walks from different squares share it.
pub(crate) struct Stepper<'a> {
    /// The moves that end a step with a win still possible.
    spread: Spread,
    /// Each move that wins, or that leads into a trap, as its state and chance.
    wins: Vec<(usize, f64)>,
    trappings: Vec<(usize, f64)>,
    /// When a step is a turn: finds the rolls made from each state during it.
    within_turn: Option<FloatSolver<'a>>,
    can_win: &'a [bool],
    /// The mean steps left from each state.
    pub left: Vec<f64>,
}

impl<'a> Stepper<'a> {
    /// Steps are turns if the chain of a turn is given, and otherwise rolls.
    pub fn new(
        game: &'a Game,
        solver: &FloatSolver,
        turn: Option<&'a Chain>,
    ) -> Result<Self, SolveError> {
        let (finish, can_win) = (game.graph.finish(), &game.can_win[..]);
        let (mut wins, mut trappings) = (Vec::new(), Vec::new());
        game.for_each_move(|from, to, chance, _| match (can_win[from], can_win[to]) {
            _ if to == finish => wins.push((from, chance)),
            (true, false) => trappings.push((from, chance)),
            _ => {}
        });
        let spread = Spread::new(finish + 1, |add| {
            game.for_each_move(|from, to, chance, step| {
                if to != finish && can_win[to] && (step.ends_turn || turn.is_none()) {
                    add(from, to, chance);
                }
            });
        });
        let mut left = solver.means(&game.length(Unit::Rolls))?;
        if turn.is_some() {
            // A turn that never ends adds nothing to the count, yet its game has no finite length.
            let turns = solver.means(&game.length(Unit::Turns))?;
            left.iter_mut()
                .zip(turns)
                .filter(|pair| pair.0.is_finite())
                .for_each(|(left, turns)| *left = turns);
        }
        let within_turn = turn.map(|chain| FloatSolver::new(chain, Watch::NONE)).transpose()?;
        Ok(Stepper { spread, wins, trappings, within_turn, can_win, left })
    }
}

/// One piece's fate, step by step.
pub(crate) struct Walk<'a> {
    stepper: &'a Stepper<'a>,
    /// In proportion to the chance of being in each state; zero outside `window`.
    mass: Vec<f64>,
    spare: Vec<f64>,
    window: Range<usize>,
    pub steps: u64,
    /// The chance of having neither won nor been trapped.
    pub alive: f64,
    pub trapped: f64,
    /// The share of the games still going that ends at each step, once it has settled.
    pub hazard: Option<f64>,
    /// The multiplications so far.
    pub work: u64,
    next_check: u64,
    checks_passed: u32,
}

impl<'a> Walk<'a> {
    pub fn from(stepper: &'a Stepper<'a>, state: usize) -> Self {
        let spare = vec![0.0; stepper.left.len()];
        let (mut mass, alive) = (spare.clone(), f64::from(u8::from(stepper.can_win[state])));
        mass[state] = alive;
        let (window, trapped) = (state..state + 1, 1.0 - alive);
        Walk {
            stepper,
            mass,
            spare,
            window,
            steps: 0,
            alive,
            trapped,
            hazard: None,
            work: 0,
            next_check: 0,
            checks_passed: 0,
        }
    }

    /// The chance of not having won.
    pub fn unfinished(&self) -> f64 {
        self.alive + self.trapped
    }

    /// Takes a step, and returns the chance of winning on it.
    pub fn step(&mut self) -> Result<f64, SolveError> {
        self.steps += 1;
        let [won, trapped, going] = match self.hazard {
            _ if self.alive == 0.0 => return Ok(0.0),
            Some(hazard) => [hazard, 0.0, 1.0 - hazard],
            None => self.spread()?,
        };
        // Working in shares keeps the rounding of the die's chances from adding up over the steps.
        let scale = self.alive / (won + trapped + going);
        if !scale.is_finite() {
            self.alive = 0.0;
            return Ok(0.0);
        }
        self.trapped += trapped * scale;
        self.alive = if going > won + trapped {
            self.alive - (won + trapped) * scale
        } else {
            going * scale
        };
        Ok(won * scale)
    }

    /// Moves the mass on, and returns how much of it won, was trapped and goes on.
    fn spread(&mut self) -> Result<[f64; 3], SolveError> {
        let stepper = self.stepper;
        let expected_hazard = (self.steps >= self.next_check).then(|| self.memoryless_hazard());
        if let Some(solver) = &stepper.within_turn {
            self.mass = solver.transient_visits(&self.mass)?;
            self.window = 0..self.mass.len();
            self.work += 16 * solver.solve_cost() as u64;
        }
        let flow = |moves: &[(usize, f64)]| {
            moves.iter().fold(0.0, |all, &(from, p)| all + self.mass[from] * p)
        };
        let (won, trapped) = (flow(&stepper.wins), flow(&stepper.trappings));
        self.work += stepper.spread.cost(&self.window)
            + 4 * (stepper.wins.len() + stepper.trappings.len()) as u64
            + 1_000;

        let reached = stepper.spread.apply(&self.mass, self.window.clone(), &mut self.spare);
        self.mass[std::mem::replace(&mut self.window, reached)].fill(0.0);
        std::mem::swap(&mut self.mass, &mut self.spare);
        if self.steps.is_multiple_of(16) {
            self.narrow_window();
        }
        let going = sum(&self.mass[self.window.clone()]);
        if let Some(expected) = expected_hazard {
            self.check_tail(won / (won + trapped + going), expected);
        }
        Ok([won, trapped, going])
    }

    fn narrow_window(&mut self) {
        let mass = &mut self.mass[self.window.clone()];
        mass.iter_mut().for_each(|mass| *mass = if *mass < NEGLIGIBLE { 0.0 } else { *mass });
        let first = mass.iter().position(|&mass| mass > 0.0).unwrap_or(0);
        let end = mass.iter().rposition(|&mass| mass > 0.0).map_or(0, |last| last + 1);
        self.window = self.window.start + first..self.window.start + end;
    }

    /// The hazard that would give the games still going their true mean length, were it constant.
    fn memoryless_hazard(&self) -> f64 {
        let occupied = self.window.clone().filter(|&state| self.mass[state] > 0.0);
        let left: Vec<f64> =
            occupied.map(|state| self.mass[state] * self.stepper.left[state]).collect();
        sum(&self.mass[self.window.clone()]) / sum(&left)
    }

    /// A steady hazard alone could hide a far slower part of the board. Agreeing with the solved
    /// mean, at several separate steps, rules that out.
    fn check_tail(&mut self, hazard: f64, expected: f64) {
        let rounding = 5e-13 + 2e-16 * expected.recip().min(self.mass.len() as f64);
        let agrees = expected > 0.0 && (hazard / expected - 1.0).abs() < rounding;
        self.checks_passed = if agrees { self.checks_passed + 1 } else { 0 };
        self.hazard = (self.checks_passed == 3).then_some(expected.min(1.0));
        self.next_check = self.steps + 7 + self.steps / 32;
    }
}
