//! Solving by iteration, for chains with too many long loops to eliminate.
//!
//! Such chains mix quickly, so BiCGSTAB, with one sweep as its preconditioner, settles in a few
//! hundred passes over the transitions. A result is accepted only on its true residual: as the
//! inverse of the system is nonnegative, a residual that is a small share of the right-hand side
//! puts the expected steps within that share of the truth.

use board_core::Watch;

use crate::SolveError;
use crate::moments::Weighted;

const ROUNDS: usize = 4;
const STEPS_PER_ROUND: usize = 500;

/// The share of the right-hand side that the residual may be, at best and at worst.
const AIM: f64 = 1e-12;
const TOLERANCE: f64 = 1e-8;

/// The system as `x - A x = b`, over the transient states in sweep order.
pub(crate) struct Iteration<'a> {
    states: Vec<u32>,
    /// The weight that leaves each state.
    leaving: Vec<f64>,
    /// `(row, column, entry)` of A below the diagonal, in order of rows, and above it.
    lower: Vec<(u32, u32, f64)>,
    upper: Vec<(u32, u32, f64)>,
    transposed: bool,
    watch: Watch<'a>,
}

impl<'a> Iteration<'a> {
    pub fn new(
        system: &Weighted<f64>,
        transient: &[u32],
        transposed: bool,
        watch: Watch<'a>,
    ) -> Self {
        let mut places = vec![None; system.chain.states()];
        transient.iter().zip(0..).for_each(|(&state, place)| places[state as usize] = Some(place));
        let (mut leaving, mut lower, mut upper) = (Vec::new(), Vec::new(), Vec::new());
        for (&state, row) in transient.iter().zip(0u32..) {
            let ways_out = || system.row(state as usize).filter(|&(to, _)| to != state as usize);
            let total: f64 = ways_out().map(|(_, weight)| weight).sum();
            leaving.push(total);
            for (column, weight) in
                ways_out().filter_map(|(to, weight)| Some((places[to]?, weight)))
            {
                let entry = if transposed {
                    (column, row, weight / total)
                } else {
                    (row, column, weight / total)
                };
                if column < row { lower.push(entry) } else { upper.push(entry) }
            }
        }
        if transposed {
            lower.reverse();
        }
        Iteration { states: transient.to_vec(), leaving, lower, upper, transposed, watch }
    }

    /// Turns a right-hand side, indexed by state, into its solution.
    pub fn solve(&self, vector: &mut [f64]) -> Result<(), SolveError> {
        let scale =
            |place: usize, applies: bool| if applies { 1.0 / self.leaving[place] } else { 1.0 };
        let states = || self.states.iter().map(|&state| state as usize).enumerate();
        let target: Vec<f64> =
            states().map(|(at, s)| vector[s] * scale(at, !self.transposed)).collect();

        let (mut solution, mut residual) = (vec![0.0; target.len()], target.clone());
        for round in 0..ROUNDS {
            let before = largest(&residual);
            if before <= AIM * largest(&target) {
                break;
            }
            add(&mut solution, 1.0, &self.improve(residual, round)?);
            residual = target.clone();
            add(&mut residual, -1.0, &solution);
            pass(&self.lower, &solution, &mut residual);
            pass(&self.upper, &solution, &mut residual);
            if largest(&residual) > before / 10.0 {
                break;
            }
        }
        if largest(&residual) > TOLERANCE * largest(&target) {
            return Err(SolveError::Unsettled);
        }
        states().for_each(|(at, state)| vector[state] = solution[at] * scale(at, self.transposed));
        Ok(())
    }

    /// Solves the triangular part of the system.
    fn sweep(&self, mut vector: Vec<f64>) -> Vec<f64> {
        for &(row, column, entry) in &self.lower {
            vector[row as usize] += entry * vector[column as usize];
        }
        vector
    }

    /// The system applied after a sweep, which leaves only the upper part to subtract.
    fn apply(&self, vector: &[f64]) -> Vec<f64> {
        let mut looped = vec![0.0; vector.len()];
        pass(&self.upper, &self.sweep(vector.to_vec()), &mut looped);
        looped.iter_mut().zip(vector).for_each(|(looped, own)| *looped = own - *looped);
        looped
    }

    /// One run of BiCGSTAB: a correction that removes nearly all of `residual`.
    fn improve(&self, mut residual: Vec<f64>, round: usize) -> Result<Vec<f64>, SolveError> {
        let goal = 1e-8 * largest(&residual);
        // Any fixed vector serves that is not orthogonal to the residuals, as a sparse one may be.
        let shadow: Vec<f64> =
            (0..residual.len()).map(|n| 1.0 + (n * 7919 % 1009) as f64).collect();
        let (mut correction, mut direction) = (vec![0.0; residual.len()], residual.clone());
        let mut rho = dot(&shadow, &residual);
        for step in 0..STEPS_PER_ROUND {
            let done = round * STEPS_PER_ROUND + step;
            self.watch.report("iterating", done as u64, (ROUNDS * STEPS_PER_ROUND) as u64)?;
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
            if largest(&residual) <= goal {
                break;
            }
            let previous = std::mem::replace(&mut rho, dot(&shadow, &residual));
            let beta = rho / previous * alpha / omega;
            for ((direction, residual), image) in direction.iter_mut().zip(&residual).zip(&image) {
                *direction = residual + beta * (*direction - omega * image);
            }
        }
        Ok(self.sweep(correction))
    }
}

fn pass(entries: &[(u32, u32, f64)], vector: &[f64], sums: &mut [f64]) {
    entries
        .iter()
        .for_each(|&(row, column, entry)| sums[row as usize] += entry * vector[column as usize]);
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
