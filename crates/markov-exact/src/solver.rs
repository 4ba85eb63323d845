//! Exact answers about a chain.

use std::marker::PhantomData;
use std::sync::OnceLock;

use board_core::Watch;
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Zero};

use crate::classes::Classes;
use crate::elimination::{Budget, Factors, Halt};
use crate::field::Plain;
use crate::lifting::Lifting;

use crate::moments::Weighted;
use crate::{Chain, MAX_DENSE_STATES, MAX_EXACT_STATES, Quantity, Reward, SolveError};

/// Answers questions about one chain as exact fractions, sharing one factorisation among them.
///
/// A mean or variance is [`Quantity::Infinite`] if the walk may be caught in a loop in which it
/// goes on collecting the reward.
///
/// ```
/// use markov_exact::{Chain, Reward, Solver, Watch, ratio};
///
/// // A fair walk on 0 to 4 that stops at either end.
/// let walk = Chain::new((1..4).flat_map(|n| [(n, n - 1, ratio(1, 2)), (n, n + 1, ratio(1, 2))]))?;
/// let solver = Solver::new(&walk, Watch::NONE)?;
/// assert_eq!(solver.absorption(1, 4)?, ratio(1, 4));
/// assert_eq!(solver.mean(&Reward::steps(), 2)?, ratio(4, 1));
/// assert_eq!(solver.variance(&Reward::steps(), 2)?, ratio(8, 1));
/// assert_eq!(solver.visits(2)?[2], ratio(2, 1));
/// assert_eq!(solver.means(&Reward::steps())?, [0, 3, 4, 3, 0].map(|n| ratio(n, 1)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver<'a> {
    chain: &'a Chain,
    classes: Classes,
    lifting: Option<Lifting<'a>>,
    /// Made when first needed: for the reference method, or numbers too large for lifting.
    rational: OnceLock<Result<Rational<'a>, SolveError>>,
    watch: Watch<'a>,
}

struct Rational<'a> {
    system: Weighted<'a, BigRational>,
    factors: Factors<Plain<BigRational>>,
}

impl Rational<'_> {
    fn solve(&self, mut vector: Vec<BigRational>) -> Vec<BigRational> {
        self.factors.solve(vector.as_chunks_mut::<1>().0);
        vector
    }
}

impl<'a> Solver<'a> {
    /// Factors the chain modulo primes, for p-adic lifting.
    pub fn new(chain: &'a Chain, watch: Watch<'a>) -> Result<Self, SolveError> {
        let solver = Self::rational(chain, watch)?;
        Ok(Solver { lifting: Lifting::new(chain, &solver.classes.transient, watch)?, ..solver })
    }

    /// Eliminates over fractions: the slow, plain reference for [`new`](Self::new).
    pub fn rational(chain: &'a Chain, watch: Watch<'a>) -> Result<Self, SolveError> {
        let classes = Classes::of(chain);
        if classes.transient.len() > MAX_EXACT_STATES {
            return Err(SolveError::TooManyStates(classes.transient.len()));
        }
        Ok(Solver { chain, classes, lifting: None, rational: OnceLock::new(), watch })
    }

    /// The expected total reward from `state` until absorption.
    pub fn mean(&self, reward: &Reward, state: usize) -> Result<Quantity, SolveError> {
        self.one(state, |wanted| self.where_finite(reward, wanted, Self::exact_means))
    }

    /// [`mean`](Self::mean) for every state.
    pub fn means(&self, reward: &Reward) -> Result<Vec<Quantity>, SolveError> {
        self.where_finite(reward, &self.all(), Self::exact_means)
    }

    /// The variance of the total reward from `state`.
    pub fn variance(&self, reward: &Reward, state: usize) -> Result<Quantity, SolveError> {
        self.one(state, |wanted| self.where_finite(reward, wanted, Self::exact_variances))
    }

    /// [`variance`](Self::variance) for every state.
    pub fn variances(&self, reward: &Reward) -> Result<Vec<Quantity>, SolveError> {
        self.where_finite(reward, &self.all(), Self::exact_variances)
    }

    /// The probability that a walk from `state` ends in the absorbing state `target`.
    pub fn absorption(&self, state: usize, target: usize) -> Result<Quantity, SolveError> {
        self.one(state, |wanted| self.chances(wanted, target))
    }

    /// [`absorption`](Self::absorption) in `target` from every state.
    pub fn absorptions(&self, target: usize) -> Result<Vec<Quantity>, SolveError> {
        self.chances(&self.all(), target)
    }

    /// The expected number of steps that a walk from `start` makes from each state.
    pub fn visits(&self, start: usize) -> Result<Vec<Quantity>, SolveError> {
        self.check(start)?;
        let mut visits = vec![BigRational::zero(); self.chain.states()];
        if self.classes.transient.contains(&(start as u32)) {
            if let Some(lifting) = &self.lifting {
                visits = lifting.visits(start)?;
            } else {
                let Rational { system, factors } = self.fractions()?;
                visits[start] = BigRational::one();
                factors.solve_transposed(&mut visits);
                visits
                    .iter_mut()
                    .enumerate()
                    .for_each(|(state, visits)| *visits *= system.total(state));
            }
        }
        let mut visits: Vec<Quantity> = visits.into_iter().map(Quantity::Exact).collect();
        for state in self.classes.endless_from(self.chain, start) {
            visits[state] = Quantity::Infinite;
        }
        Ok(visits)
    }

    fn all(&self) -> Vec<usize> {
        (0..self.chain.states()).collect()
    }

    fn check(&self, state: usize) -> Result<(), SolveError> {
        if state < self.chain.states() { Ok(()) } else { Err(SolveError::NoSuchState(state)) }
    }

    fn one(
        &self,
        state: usize,
        ask: impl FnOnce(&[usize]) -> Result<Vec<Quantity>, SolveError>,
    ) -> Result<Quantity, SolveError> {
        self.check(state)?;
        Ok(ask(&[state])?.remove(0))
    }

    fn chances(&self, wanted: &[usize], target: usize) -> Result<Vec<Quantity>, SolveError> {
        let mut chances = self.exact_means(&Reward::arrival(self.chain, target)?, wanted)?;
        if let Some(at) = wanted.iter().position(|&state| state == target) {
            chances[at] = BigRational::one();
        }
        Ok(chances.into_iter().map(Quantity::Exact).collect())
    }

    /// Solves for those of `wanted` from which the reward is bounded.
    fn where_finite(
        &self,
        reward: &Reward,
        wanted: &[usize],
        solve: impl FnOnce(&Self, &Reward, &[usize]) -> Result<Vec<BigRational>, SolveError>,
    ) -> Result<Vec<Quantity>, SolveError> {
        reward.check(self.chain)?;
        let unbounded = self.classes.unbounded(self.chain, reward);
        let finite: Vec<usize> =
            wanted.iter().copied().filter(|&state| !unbounded[state]).collect();
        let values = if finite.is_empty() { Vec::new() } else { solve(self, reward, &finite)? };
        let mut values = values.into_iter();
        let answer = |&state: &usize| if unbounded[state] { None } else { values.next() };
        Ok(wanted
            .iter()
            .map(answer)
            .map(|v| v.map_or(Quantity::Infinite, Quantity::Exact))
            .collect())
    }

    fn exact_means(
        &self,
        reward: &Reward,
        wanted: &[usize],
    ) -> Result<Vec<BigRational>, SolveError> {
        if let Some(lifting) = &self.lifting
            && let Some(means) = lifting.means(reward, wanted)?
        {
            return Ok(divided(means, &reward.denominator));
        }
        let rational = self.fractions()?;
        let means = rational.solve(rational.system.for_means(&self.classes.transient, reward));
        Ok(wanted.iter().map(|&state| means[state].clone()).collect())
    }

    fn exact_variances(
        &self,
        reward: &Reward,
        wanted: &[usize],
    ) -> Result<Vec<BigRational>, SolveError> {
        if let Some(lifting) = &self.lifting
            && let Some(variances) = lifting.variances(reward, wanted)?
        {
            return Ok(divided(variances, &reward.denominator.pow(2)));
        }
        let (rational, transient) = (self.fractions()?, &self.classes.transient);
        let means = rational.solve(rational.system.for_means(transient, reward));
        let variances = rational.solve(rational.system.for_variances(transient, reward, &means));
        Ok(wanted.iter().map(|&state| variances[state].clone()).collect())
    }

    fn fractions(&self) -> Result<&Rational<'a>, SolveError> {
        let factor = || {
            let system = Weighted::new(self.chain);
            let budget = Budget { solves: 1.0, max_front: MAX_DENSE_STATES };
            let (field, transient) = (Plain(PhantomData), &self.classes.transient);
            match Factors::new::<1>(
                field,
                self.chain,
                &system.weights,
                transient,
                budget,
                self.watch,
            ) {
                Ok(factors) => Ok(Rational { system, factors }),
                Err(Halt::Failed(error)) => Err(error),
                Err(Halt::ZeroPivot) => unreachable!("some weight leaves every transient state"),
            }
        };
        self.rational.get_or_init(factor).as_ref().map_err(Clone::clone)
    }
}

/// Divides fractions in lowest terms by a small number, without the slow gcd of two large ones.
fn divided(fractions: Vec<BigRational>, divisor: &BigInt) -> Vec<BigRational> {
    let divide = |fraction: BigRational| {
        let (numerator, denominator) = fraction.into_raw();
        let common = (&numerator % divisor).gcd(divisor);
        BigRational::new_raw(numerator / &common, denominator * (divisor / &common))
    };
    fractions.into_iter().map(divide).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modulus::Modulus;
    use crate::ratio;

    #[test]
    fn primes_that_divide_a_pivot_give_way_to_the_next_set_and_at_last_to_fractions() {
        let primes: Vec<i64> = Modulus::all().map(|modulus| modulus.primes[3].into()).collect();
        for spoilt in 1..=primes.len() {
            // Each state is left with chance p/(p + 1), so it is its own pivot's prime.
            let rows = primes[..spoilt].iter().enumerate();
            let rows =
                rows.flat_map(|(n, &p)| [(n, n, ratio(1, p + 1)), (n, n + 1, ratio(p, p + 1))]);
            let chain = Chain::new(rows).unwrap();
            let solver = Solver::new(&chain, Watch::NONE).unwrap();
            assert_eq!(solver.lifting.is_some(), spoilt < primes.len());
            let mean: BigRational = primes[..spoilt].iter().map(|&p| ratio(p + 1, p)).sum();
            assert_eq!(solver.mean(&Reward::steps(), 0).unwrap(), mean);
        }
    }
}
