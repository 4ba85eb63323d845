//! Answers about a chain in floating point, for chains too large for fractions and for long tables.

use std::marker::PhantomData;

use board_core::Watch;

use crate::classes::Classes;
use crate::elimination::{Budget, Factors, Halt};
use crate::field::Plain;
use crate::iteration::Iteration;
use crate::moments::Weighted;
use crate::{Chain, MAX_DENSE_STATES, Reward, SolveError};

/// A larger front takes longer to factor than iteration usually takes to settle.
const QUICK_FRONT: usize = 2_500;

/// Answers questions about one chain in `f64`, for every state at once.
///
/// An unbounded mean, variance or number of visits is `f64::INFINITY`.
///
/// ```
/// use markov_exact::{Chain, FloatSolver, Reward, Watch, ratio};
///
/// let six = Chain::new([(0, 0, ratio(5, 6)), (0, 1, ratio(1, 6))])?;
/// let solver = FloatSolver::new(&six, Watch::NONE)?;
/// assert_eq!(solver.means(&Reward::steps())?, [6.0, 0.0]);
/// assert_eq!(solver.variances(&Reward::steps())?, [30.0, 0.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct FloatSolver<'a> {
    system: Weighted<'a, f64>,
    classes: Classes,
    /// None if the chain is solved by iteration.
    factors: Option<Factors<Plain<f64>>>,
    watch: Watch<'a>,
}

impl<'a> FloatSolver<'a> {
    /// Factors the chain. One with thousands of long loops is solved by iteration instead, if that
    /// proves accurate for it.
    pub fn new(chain: &'a Chain, watch: Watch<'a>) -> Result<Self, SolveError> {
        let system = Weighted::new(chain);
        let mut solver = FloatSolver { system, classes: Classes::of(chain), factors: None, watch };
        match solver.factor(QUICK_FRONT) {
            Err(SolveError::TooEntangled(_)) => {}
            result => return result.map(|()| solver),
        }
        match solver.means(&Reward::steps()) {
            Err(SolveError::Unsettled) => match solver.factor(MAX_DENSE_STATES) {
                Err(SolveError::TooEntangled(_)) => return Err(SolveError::Unsettled),
                result => result?,
            },
            result => _ = result?,
        }
        Ok(solver)
    }

    fn factor(&mut self, max_front: usize) -> Result<(), SolveError> {
        let (Weighted { chain, weights }, transient) = (&self.system, &self.classes.transient);
        let budget = Budget { solves: 16.0, max_front };
        match Factors::new::<16>(Plain(PhantomData), chain, weights, transient, budget, self.watch)
        {
            Ok(factors) => self.factors = Some(factors),
            Err(Halt::ZeroPivot) => return Err(SolveError::BeyondFloats),
            Err(Halt::Failed(error)) => return Err(error),
        }
        Ok(())
    }

    /// The expected total reward from each state until absorption.
    pub fn means(&self, reward: &Reward) -> Result<Vec<f64>, SolveError> {
        Ok(self.with_infinities(reward, self.bounded_means(reward)?))
    }

    /// The variance of the total reward from each state.
    pub fn variances(&self, reward: &Reward) -> Result<Vec<f64>, SolveError> {
        let (means, transient) = (self.bounded_means(reward)?, &self.classes.transient);
        // Surprises are differences of means, which lose their digits when the means are huge.
        // Such a walk is nearly geometric, so its second moment less its squared mean is safe.
        let variances = if means.iter().all(|mean| mean.abs() < 1e12) {
            self.solve(self.system.for_variances(transient, reward, &means))?
        } else {
            let square = |amount: f64, _, to: usize| amount * (amount + 2.0 * means[to]);
            let squares = self.solve(self.system.right_side(transient, reward, square))?;
            squares
                .iter()
                .zip(&means)
                .map(|(square, mean)| (square - mean * mean).max(0.0))
                .collect()
        };
        Ok(self.with_infinities(reward, variances))
    }

    /// The probability of ending in the absorbing state `target`, from each state.
    pub fn absorptions(&self, target: usize) -> Result<Vec<f64>, SolveError> {
        let mut chances = self.bounded_means(&Reward::arrival(self.system.chain, target)?)?;
        chances[target] = 1.0;
        Ok(chances)
    }

    /// The expected number of steps that a walk from `start` makes from each state.
    pub fn visits(&self, start: usize) -> Result<Vec<f64>, SolveError> {
        let mut arrivals = vec![0.0; self.system.chain.states()];
        *arrivals.get_mut(start).ok_or(SolveError::NoSuchState(start))? = 1.0;
        let mut visits = self.transient_visits(&arrivals)?;
        for state in self.classes.endless_from(self.system.chain, start) {
            visits[state] = f64::INFINITY;
        }
        Ok(visits)
    }

    /// The expected steps made from each transient state when `arrivals[state]` walks begin in
    /// each state; zero for the other states.
    ///
    /// # Panics
    /// If `arrivals` does not have one entry for each state.
    pub fn transient_visits(&self, arrivals: &[f64]) -> Result<Vec<f64>, SolveError> {
        assert_eq!(arrivals.len(), self.system.chain.states(), "one entry for each state");
        let mut flows = arrivals.to_vec();
        match &self.factors {
            Some(factors) => factors.solve_transposed(&mut flows),
            None => self.iteration(true).solve(&mut flows)?,
        }
        let mut visits = vec![0.0; flows.len()];
        for state in self.transient() {
            visits[state] = flows[state] * self.system.total(state);
        }
        finite(&visits).map(|()| visits)
    }

    /// Turns `W` amounts that are collected on each step from each transient state into their
    /// expected totals, in about the time of one. Entries of other states become meaningless.
    ///
    /// # Panics
    /// If `amounts` does not have one entry for each state.
    pub fn totals<const W: usize>(&self, amounts: &mut [[f64; W]]) -> Result<(), SolveError> {
        assert_eq!(amounts.len(), self.system.chain.states(), "one entry for each state");
        for state in self.transient() {
            let total = self.system.total(state);
            amounts[state] = amounts[state].map(|amount| amount * total);
        }
        self.solve_in_place(amounts)
    }

    /// About how many multiplications one solve takes.
    pub fn solve_cost(&self) -> usize {
        let iterated = || 1_000 * self.system.chain.transitions();
        self.factors.as_ref().map_or_else(iterated, Factors::solve_cost)
    }

    fn transient(&self) -> impl Iterator<Item = usize> {
        self.classes.transient.iter().map(|&state| state as usize)
    }

    fn iteration(&self, transposed: bool) -> Iteration<'_> {
        Iteration::new(&self.system, &self.classes.transient, transposed, self.watch)
    }

    /// The means, counting nothing that is collected in a loop that cannot be left.
    fn bounded_means(&self, reward: &Reward) -> Result<Vec<f64>, SolveError> {
        reward.check(self.system.chain)?;
        self.solve(self.system.for_means(&self.classes.transient, reward))
    }

    fn with_infinities(&self, reward: &Reward, mut values: Vec<f64>) -> Vec<f64> {
        let unbounded = self.classes.unbounded(self.system.chain, reward);
        values
            .iter_mut()
            .zip(unbounded)
            .filter(|pair| pair.1)
            .for_each(|(v, _)| *v = f64::INFINITY);
        values
    }

    fn solve(&self, mut vector: Vec<f64>) -> Result<Vec<f64>, SolveError> {
        self.solve_in_place(vector.as_chunks_mut::<1>().0)?;
        finite(&vector).map(|()| vector)
    }

    fn solve_in_place<const W: usize>(&self, vectors: &mut [[f64; W]]) -> Result<(), SolveError> {
        if let Some(factors) = &self.factors {
            factors.solve(vectors);
            return Ok(());
        }
        let iteration = self.iteration(false);
        for lane in 0..W {
            let mut vector: Vec<f64> = vectors.iter().map(|lanes| lanes[lane]).collect();
            iteration.solve(&mut vector)?;
            vectors.iter_mut().zip(vector).for_each(|(lanes, value)| lanes[lane] = value);
        }
        Ok(())
    }
}

fn finite(values: &[f64]) -> Result<(), SolveError> {
    if values.iter().all(|value| value.is_finite()) {
        Ok(())
    } else {
        Err(SolveError::BeyondFloats)
    }
}
