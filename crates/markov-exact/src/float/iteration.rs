//! Solving by iteration, for chains with too many long loops to eliminate.
//!
//! Such chains mix quickly, so BiCGSTAB, with one sweep as its preconditioner, settles in a few
//! hundred passes over the transitions. Its result is refined on the true residual, and accepted
//! only if every equation holds on its own scale, so a large value cannot hide a wrong small one.

use snl_base::{Sum, Watch, check_memory};

use crate::SolveError;
use crate::moments::Weighted;

const REFINEMENTS: usize = 12;
const STEPS_PER_REFINEMENT: usize = 500;

/// Each run of BiCGSTAB aims to leave this share of the residual.
const REDUCTION: f64 = 1e-8;

/// An equation holds if it is off by these shares of its right-hand side and of its own value.
const OF_RIGHT_SIDE: f64 = 1e-11;
const OF_VALUE: f64 = 1e-15;

/// Below this a float may have lost digits, so no share of it can be asked for.
const NEAR_UNDERFLOW: f64 = 1e-290;
/// Walks of more steps than this can turn a residual that is mere rounding into a larger error
/// than `ACCURACY`. Then the last refinement must also have moved no value by more than that.
const LONG_WALK: f64 = 1e6;
pub(super) const ACCURACY: f64 = 1e-9;

/// A transition between two places, with its share of the weight that leaves the first.
type Entry = (u32, u32, f64);

/// The system as `x - A x = b`, over the transient states in sweep order.
pub(super) struct Iteration {
    states: Vec<u32>,
    /// The weight that leaves each state, and the share of it that leaves the system.
    leaving: Vec<f64>,
    exits: Vec<f64>,
    /// The entries of A below the diagonal, in order of rows, and above it.
    lower: Vec<Entry>,
    upper: Vec<Entry>,
}

impl Iteration {
    pub fn new(system: &Weighted<f64>, transient: &[u32]) -> Result<Self, SolveError> {
        let transitions = system.chain.transitions();
        // The entries, and a dozen vectors.
        check_memory((size_of::<Entry>() * transitions + 130 * transient.len()) as f64)?;
        let mut places = vec![None; system.chain.states()];
        transient.iter().zip(0..).for_each(|(&state, place)| places[state as usize] = Some(place));
        let (mut leaving, mut exits) = (Vec::new(), vec![0.0; transient.len()]);
        let (mut lower, mut upper) = (Vec::with_capacity(transitions), Vec::new());
        for (&state, row) in transient.iter().zip(0u32..) {
            let ways_out = || system.row(state as usize).filter(|&(to, _)| to != state as usize);
            let total: f64 = ways_out().map(|(_, weight)| weight).sum();
            leaving.push(total);
            for (to, weight) in ways_out() {
                match places[to] {
                    Some(column) if column < row => lower.push((row, column, weight / total)),
                    Some(column) => upper.push((row, column, weight / total)),
                    None => exits[row as usize] += weight / total,
                }
            }
        }
        Ok(Iteration { states: transient.to_vec(), leaving, exits, lower, upper })
    }

    /// Turns a right-hand side, indexed by state, into its solution, or else leaves it as it was.
    pub fn solve(
        &self,
        vector: &mut [f64],
        transposed: bool,
        watch: Watch,
    ) -> Result<(), SolveError> {
        let scale =
            |place: usize, applies: bool| if applies { 1.0 / self.leaving[place] } else { 1.0 };
        let states = || self.states.iter().map(|&state| state as usize).enumerate();
        let target: Vec<f64> = states().map(|(at, s)| vector[s] * scale(at, !transposed)).collect();
        let solution = Run { system: self, transposed, watch }.refine(&target)?;
        states().for_each(|(at, state)| vector[state] = solution[at] * scale(at, transposed));
        Ok(())
    }
}

/// One solve, of the system or of its transpose.
struct Run<'a> {
    system: &'a Iteration,
    transposed: bool,
    watch: Watch<'a>,
}

impl Run<'_> {
    fn refine(&self, target: &[f64]) -> Result<Vec<f64>, SolveError> {
        let (mut solution, mut has_settled) = (vec![0.0; target.len()], false);
        for refinement in 0..REFINEMENTS {
            let mut residual = self.residual(target, &solution);
            let holds = |at: usize, off: f64| {
                off.abs()
                    <= OF_RIGHT_SIDE * target[at].abs()
                        + OF_VALUE * solution[at].abs()
                        + NEAR_UNDERFLOW
            };
            let all_hold = residual.iter().enumerate().all(|(at, &off)| holds(at, off));
            if all_hold && (has_settled || largest(&solution) <= LONG_WALK * largest(target)) {
                return Ok(solution);
            }
            if !all_hold && refinement > 1 {
                // The rounding of the large values would drown what is left to do for the small.
                residual
                    .iter_mut()
                    .enumerate()
                    .filter(|(at, off)| holds(*at, 2.0 * **off))
                    .for_each(|(_, off)| *off = 0.0);
            }
            let correction = self.improve(residual, refinement)?;
            add(&mut solution, 1.0, &correction);
            let is_slight =
                |(step, value): (&f64, &f64)| step.abs() <= ACCURACY * value.abs() + NEAR_UNDERFLOW;
            has_settled = all_hold && correction.iter().zip(&solution).all(is_slight);
        }
        Err(SolveError::Unsettled)
    }

    /// What `solution` leaves of `target`. Each transition moves a difference, or one flow both in
    /// and out, so the rounding of the shares leaks nothing however long the walk is.
    fn residual(&self, target: &[f64], solution: &[f64]) -> Vec<f64> {
        let mut sums: Vec<Sum> = target.iter().map(|&amount| amount.into()).collect();
        for (at, exit) in self.system.exits.iter().enumerate() {
            sums[at] += -exit * solution[at];
        }
        for &(from, to, share) in self.system.lower.iter().chain(&self.system.upper) {
            let (from, to) = (from as usize, to as usize);
            if self.transposed {
                sums[to] += share * solution[from];
                sums[from] += -share * solution[from];
            } else {
                sums[from] += share * (solution[to] - solution[from]);
            }
        }
        sums.into_iter().map(Sum::value).collect()
    }

    /// Solves the triangular part of the system.
    fn sweep(&self, mut vector: Vec<f64>) -> Vec<f64> {
        let lower =
            self.system.lower.iter().map(|&(from, to, share)| (from as usize, to as usize, share));
        match self.transposed {
            true => lower.rev().for_each(|(from, to, share)| vector[to] += share * vector[from]),
            false => lower.for_each(|(from, to, share)| vector[from] += share * vector[to]),
        }
        vector
    }

    /// The system applied after a sweep, which leaves only the upper part to subtract.
    fn apply(&self, vector: &[f64]) -> Vec<f64> {
        let (swept, mut image) = (self.sweep(vector.to_vec()), vector.to_vec());
        for &(from, to, share) in &self.system.upper {
            let (row, column) = if self.transposed { (to, from) } else { (from, to) };
            image[row as usize] -= share * swept[column as usize];
        }
        image
    }

    /// One run of BiCGSTAB: a correction that removes nearly all of `residual`.
    fn improve(&self, mut residual: Vec<f64>, refinement: usize) -> Result<Vec<f64>, SolveError> {
        // Scaled to one, so that no product of two entries leaves the range of floats.
        let size = largest(&residual).max(f64::MIN_POSITIVE);
        residual.iter_mut().for_each(|entry| *entry /= size);
        // Any fixed vector serves that is not orthogonal to the residuals, as a sparse one may be.
        let shadow: Vec<f64> =
            (0..residual.len()).map(|n| 1.0 + (n * 7919 % 1009) as f64).collect();
        let (mut correction, mut direction) = (vec![0.0; residual.len()], residual.clone());
        let mut rho = dot(&shadow, &residual);
        for step in 0..STEPS_PER_REFINEMENT {
            let done = refinement * STEPS_PER_REFINEMENT + step;
            self.watch.report(
                "iterating",
                done as u64,
                (REFINEMENTS * STEPS_PER_REFINEMENT) as u64,
            )?;
            let image = self.apply(&direction);
            let alpha = rho / dot(&shadow, &image);
            if !alpha.is_finite() {
                break;
            }
            add(&mut correction, alpha, &direction);
            add(&mut residual, -alpha, &image);
            let turned = self.apply(&residual);
            let omega = dot(&turned, &residual) / dot(&turned, &turned);
            if !omega.is_normal() {
                break;
            }
            add(&mut correction, omega, &residual);
            add(&mut residual, -omega, &turned);
            if largest(&residual) <= REDUCTION {
                break;
            }
            let previous = std::mem::replace(&mut rho, dot(&shadow, &residual));
            let beta = rho / previous * alpha / omega;
            for ((direction, residual), image) in direction.iter_mut().zip(&residual).zip(&image) {
                *direction = residual + beta * (*direction - omega * image);
            }
        }
        // A run that gains less than a digit would be followed by others like it.
        if largest(&residual) > 0.1 {
            return Err(SolveError::Unsettled);
        }
        Ok(self.sweep(correction).into_iter().map(|entry| entry * size).collect())
    }
}

fn add(sum: &mut [f64], factor: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += factor * value);
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The largest magnitude; infinite if anything is not a number.
fn largest(vector: &[f64]) -> f64 {
    vector
        .iter()
        .fold(0.0, |most, value| if value.is_nan() { f64::INFINITY } else { most.max(value.abs()) })
}
