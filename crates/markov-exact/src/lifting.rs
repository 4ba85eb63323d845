//! Exact solutions by p-adic lifting (Dixon).
//!
//! The system is factored once modulo a prime. Each solve then yields one base-p digit of every
//! unknown, and leaves a residual that fits a machine word. Enough digits are taken to pin down
//! any fraction within the proven bounds on numerator and denominator, so no answer is a guess.

use board_core::Watch;
use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::Zero;

use crate::elimination::{Budget, Factors, Halt};
use crate::modulus::Modulus;
use crate::reconstruct::reconstruct;
use crate::{Chain, MAX_DENSE_STATES, Reward, SolveError};

pub(crate) struct Lifting<'a> {
    chain: &'a Chain,
    weights: &'a [u64],
    transient: Vec<u32>,
    factors: Factors<Modulus>,
    /// Bounds the determinant and every cofactor.
    determinant_bits: f64,
    watch: Watch<'a>,
}

/// One right-hand side on its way through the digits.
struct Stream {
    /// The low word of what is still to be solved for.
    residual: Vec<u64>,
    /// The latest digit of every unknown.
    digits: Vec<[u64; 1]>,
    upcoming: Vec<[u64; 1]>,
}

/// The digits that pin down a fraction.
struct Precision {
    numerator_bits: u64,
    digits: usize,
}

impl<'a> Lifting<'a> {
    /// Factors modulo the first of `primes` that divides no pivot; none if they all do, or if
    /// the weights do not fit machine words.
    pub fn new(
        chain: &'a Chain,
        transient: &[u32],
        primes: &[u64],
        watch: Watch<'a>,
    ) -> Result<Option<Self>, SolveError> {
        let Some(weights) = chain.whole_weights() else { return Ok(None) };
        let determinant_bits = chain.determinant_bits(weights, transient.iter().copied());
        let budget = Budget { solves: determinant_bits / 30.0, max_front: MAX_DENSE_STATES };
        for field in primes.iter().map(|&prime| Modulus::new(prime)) {
            let entries: Vec<u64> = weights.iter().map(|&weight| field.entry(weight)).collect();
            match Factors::new::<4>(field, chain, &entries, transient, budget, watch) {
                Ok(factors) => {
                    let transient = transient.to_vec();
                    return Ok(Some(Lifting {
                        chain,
                        weights,
                        transient,
                        factors,
                        determinant_bits,
                        watch,
                    }));
                }
                Err(Halt::ZeroPivot) => {}
                Err(Halt::Failed(error)) => return Err(error),
            }
        }
        Ok(None)
    }

    /// The mean of the reward's numerators from each of `wanted`.
    pub fn means(&self, reward: &Reward, wanted: &[usize]) -> Result<Vec<BigRational>, SolveError> {
        // By Cramer's rule a numerator is a sum of cofactors times right-hand sides.
        let precision = self.precision(1.0, self.total(reward, 1));
        let mut mean = self.stream(|state| self.sum_over(state, reward, |amount, _| amount));
        let [residues] = self.lift(&precision, wanted, |keep| {
            self.advance(&mut mean, |_| 0);
            keep([&mean.digits]);
        })?;
        Ok(self.fractions(&precision, residues))
    }

    /// The variance of the reward's numerators from each of `wanted`; none if the amounts are too
    /// large for the residuals.
    pub fn variances(
        &self,
        reward: &Reward,
        wanted: &[usize],
    ) -> Result<Option<Vec<BigRational>>, SolveError> {
        let heavy = |&state: &u32| self.sum_over(state as usize, reward, |r, _| r.abs()) > 1 << 59;
        if self.transient.iter().any(heavy) {
            return Ok(None);
        }
        // The second moment solves the same system with the means in its right-hand side, so its
        // denominator divides the determinant squared; and it is no less than the variance.
        let precision =
            self.precision(2.0, self.total(reward, 2) + 2.0 * self.total(reward, 1).powi(2));
        let mut mean = self.stream(|state| self.sum_over(state, reward, |amount, _| amount));
        let coupling = |state: usize, means: &[[u64; 1]]| {
            self.sum_over(state, reward, |amount, to| 2 * amount * i128::from(means[to][0]))
        };
        self.advance(&mut mean, |_| 0);
        let mut square = self.stream(|state| {
            self.sum_over(state, reward, |r, _| r * r) + coupling(state, &mean.digits)
        });
        let [means, squares] = self.lift(&precision, wanted, |keep| {
            // The means stay a digit ahead, as they feed the square's next right-hand side.
            let earlier = mean.digits.clone();
            self.advance(&mut mean, |_| 0);
            self.advance(&mut square, |state| coupling(state, &mean.digits));
            keep([&earlier, &square.digits]);
        })?;
        let modulus = self.modulus(&precision);
        let variance =
            |(mean, square): (BigUint, BigUint)| (square + (&modulus - &mean) * mean) % &modulus;
        Ok(Some(self.fractions(&precision, means.into_iter().zip(squares).map(variance).collect())))
    }

    /// The expected number of steps made from each state, by a walk from the transient `start`.
    pub fn visits(&self, start: usize) -> Result<Vec<BigRational>, SolveError> {
        let totals: Vec<u64> = (0..self.chain.states())
            .map(|s| self.chain.row(s, self.weights).1.iter().sum())
            .collect();
        let precision = self.precision(1.0, totals.iter().copied().max().unwrap_or(1) as f64);
        let (mut residual, mut digits) = (vec![0; totals.len()], vec![[0]; totals.len()]);
        residual[start] = 1;
        let all: Vec<usize> = (0..totals.len()).collect();
        let [residues] = self.lift(&precision, &all, |keep| {
            self.advance_transposed(&mut residual, &mut digits);
            keep([&digits]);
        })?;
        let modulus = self.modulus(&precision);
        let visits =
            residues.into_iter().zip(totals).map(|(residue, total)| residue * total % &modulus);
        Ok(self.fractions(&precision, visits.collect()))
    }

    /// `Σ weight · term(amount, target)` over a state's transitions.
    #[inline]
    fn sum_over(&self, state: usize, reward: &Reward, term: impl Fn(i128, usize) -> i128) -> i128 {
        let (targets, weights) = self.chain.row(state, self.weights);
        let each =
            |(at, (&to, &weight))| i128::from(weight) * term(reward.amount(at).into(), to as usize);
        self.chain.span(state).zip(targets.iter().zip(weights)).map(each).sum()
    }

    /// `Σ weight · |amount|^power` over the whole system.
    fn total(&self, reward: &Reward, power: u32) -> f64 {
        let row =
            |&state: &u32| self.sum_over(state as usize, reward, |r, _| r.abs().pow(power)) as f64;
        self.transient.iter().map(row).sum()
    }

    /// For denominators up to the determinant to `power`, and numerators up to `scale` times that.
    fn precision(&self, power: f64, scale: f64) -> Precision {
        let denominator_bits = (power * self.determinant_bits).ceil();
        let numerator_bits = denominator_bits + scale.max(1.0).log2().ceil() + 1.0;
        let digit_bits = (self.factors.field.prime as f64).log2();
        let digits = ((numerator_bits + denominator_bits + 2.0) / digit_bits).ceil() as usize;
        Precision { numerator_bits: numerator_bits as u64, digits }
    }

    fn modulus(&self, precision: &Precision) -> BigUint {
        BigUint::from(self.factors.field.prime).pow(precision.digits as u32)
    }

    fn stream(&self, right_side: impl Fn(usize) -> i128) -> Stream {
        let zeros = vec![[0]; self.chain.states()];
        let mut stream =
            Stream { residual: vec![0; zeros.len()], digits: zeros.clone(), upcoming: zeros };
        self.advance(&mut stream, right_side);
        stream
    }

    /// Runs `step` for each digit, and assembles the wanted states' digits of the streams
    /// that it hands to its callback.
    fn lift<const N: usize>(
        &self,
        precision: &Precision,
        wanted: &[usize],
        mut step: impl FnMut(&mut dyn FnMut([&[[u64; 1]]; N])),
    ) -> Result<[Vec<BigUint>; N], SolveError> {
        let mut kept = [(); N].map(|()| Vec::with_capacity(precision.digits * wanted.len()));
        for place in 0..precision.digits {
            self.watch.report("lifting", place as u64, precision.digits as u64)?;
            step(&mut |streams| {
                for (kept, stream) in kept.iter_mut().zip(streams) {
                    kept.extend(wanted.iter().map(|&state| stream[state][0]));
                }
            });
        }
        let prime = self.factors.field.prime;
        let number = |digits: &[u64], nth: usize| {
            let highest_first = digits[nth..].iter().step_by(wanted.len()).rev();
            highest_first.fold(BigUint::zero(), |number, &digit| number * prime + digit)
        };
        Ok(kept.map(|digits| (0..wanted.len()).map(|nth| number(&digits, nth)).collect()))
    }

    fn fractions(&self, precision: &Precision, residues: Vec<BigUint>) -> Vec<BigRational> {
        let modulus = self.modulus(precision);
        residues.into_iter().map(|r| reconstruct(r, &modulus, precision.numerator_bits)).collect()
    }

    /// Finds the next digit of every unknown, and adds `feed` to the right-hand side that is left.
    ///
    /// What is left fits a word, as a feed is below 2^122, and it is an exact quotient by the
    /// prime. So it can be found from the low words alone, with wrapping arithmetic.
    fn advance(&self, stream: &mut Stream, feed: impl Fn(usize) -> i128) {
        let (field, Stream { residual, digits, upcoming }) = (self.factors.field, stream);
        let (chain, weights, residual) = (self.chain, self.weights, &mut residual[..]);
        std::mem::swap(digits, upcoming);
        self.factors.solve_in_turn(
            digits,
            upcoming,
            #[inline(always)]
            move |state, digits| {
                let ((targets, weights), [own]) = (chain.row(state, weights), digits[state]);
                let mut left = residual[state];
                for (&to, weight) in targets.iter().zip(weights) {
                    left = left.wrapping_add(
                        weight.wrapping_mul(digits[to as usize][0].wrapping_sub(own)),
                    );
                }
                let due = i128::from(left.wrapping_mul(field.reciprocal) as i64) + feed(state);
                residual[state] = due as u64;
                field.residue(due)
            },
        );
    }

    /// As [`advance`](Self::advance), for the transposed system. Many heavy rows may lead to one
    /// state, so these residuals need two words.
    fn advance_transposed(&self, residual: &mut [i128], digits: &mut [[u64; 1]]) {
        let (field, digits) = (self.factors.field, digits.as_flattened_mut());
        let transient = || self.transient.iter().map(|&state| state as usize);
        transient().for_each(|state| digits[state] = field.residue(residual[state]));
        self.factors.solve_transposed(digits);
        // Sums are kept as a multiple of the prime and a remainder, so that they cannot overflow.
        let prime = i128::from(field.prime);
        let mut multiples = vec![0; residual.len()];
        for state in transient() {
            let (targets, weights) = self.chain.row(state, self.weights);
            for (&to, &weight) in targets.iter().zip(weights) {
                let flow = i128::from(weight) * i128::from(digits[state]);
                for (end, sign) in [(to as usize, 1), (state, -1)] {
                    multiples[end] += sign * (flow / prime);
                    residual[end] += sign * (flow % prime);
                }
            }
        }
        residual.iter_mut().zip(multiples).for_each(|(r, multiple)| *r = *r / prime + multiple);
    }
}
