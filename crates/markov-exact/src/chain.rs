//! A finite Markov chain, stored as rows of whole-number weights.

use std::ops::Range;

use board_core::limits::MAX_TOTAL_WEIGHT;
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::field::Real;
use crate::{ChainError, MAX_STATES};

/// A finite Markov chain whose states are numbered from 0.
///
/// A state is absorbing if it has no transition, or none but to itself.
#[derive(Clone, Debug)]
pub struct Chain {
    /// Where each state's transitions begin in `targets`, and where the last one's end.
    first: Vec<u32>,
    targets: Vec<u32>,
    weights: Weights,
}

/// A transition's probability is its weight over the total of its state's weights.
#[derive(Clone, Debug)]
enum Weights {
    /// The same for every state, as when one die is thrown.
    Shared(Vec<u64>),
    Each(Vec<u64>),
    /// Too fine for machine words.
    Fractions(Vec<BigRational>),
}

impl Chain {
    /// Builds a chain from `(from, to, probability)`. Repeated transitions add up.
    ///
    /// ```
    /// use markov_exact::{Chain, ChainError, ratio};
    ///
    /// let coin = Chain::new([(0, 0, ratio(1, 2)), (0, 1, ratio(1, 2))])?;
    /// assert!(coin.is_absorbing(1));
    /// let short = Chain::new([(0, 1, ratio(1, 3))]);
    /// assert_eq!(short.unwrap_err(), ChainError::RowSum { state: 0, sum: ratio(1, 3) });
    /// # Ok::<(), ChainError>(())
    /// ```
    pub fn new(
        transitions: impl IntoIterator<Item = (usize, usize, BigRational)>,
    ) -> Result<Chain, ChainError> {
        let mut transitions: Vec<_> = transitions.into_iter().collect();
        let highest = transitions.iter().map(|&(from, to, _)| from.max(to)).max();
        if let Some(state) = highest.filter(|&state| state >= MAX_STATES) {
            return Err(ChainError::TooManyStates(state));
        }
        if let Some((from, to, probability)) =
            transitions.iter().find(|t| t.2.is_negative()).cloned()
        {
            return Err(ChainError::NegativeProbability { from, to, probability });
        }
        transitions.sort_by_key(|&(from, ..)| from);

        let mut first = vec![0; highest.map_or(1, |state| state + 2)];
        let (mut targets, mut fractions, mut whole) = (Vec::new(), Vec::new(), Some(Vec::new()));
        for row in transitions.chunk_by(|a, b| a.0 == b.0) {
            let state = row[0].0;
            let sum: BigRational = row.iter().map(|t| &t.2).sum();
            if !sum.is_one() {
                return Err(ChainError::RowSum { state, sum });
            }
            if row.iter().all(|(_, to, probability)| *to == state || probability.is_zero()) {
                continue;
            }
            let total = row.iter().fold(BigInt::one(), |total, t| total.lcm(t.2.denom()));
            whole = whole.filter(|_| total <= MAX_TOTAL_WEIGHT.into());
            for (_, to, probability) in row.iter().filter(|t| !t.2.is_zero()) {
                first[state + 1] += 1;
                targets.push(*to as u32);
                fractions.push(probability.clone());
                if let Some(whole) = &mut whole {
                    whole.extend((&total / probability.denom() * probability.numer()).to_u64());
                }
            }
        }
        for state in 1..first.len() {
            first[state] += first[state - 1];
        }
        Ok(Chain {
            first,
            targets,
            weights: whole.map_or(Weights::Fractions(fractions), Weights::Each),
        })
    }

    /// A chain in which every state but the last has one transition for each of `weights`.
    pub(crate) fn with_shared_weights(targets: Vec<u32>, weights: Vec<u64>) -> Chain {
        let end = targets.len() as u32;
        let first = (0..=end).step_by(weights.len()).chain([end]).collect();
        Chain { first, targets, weights: Weights::Shared(weights) }
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.first.len() - 1
    }

    /// Whether a walk ends in `state`. In a game only the finish is absorbing: a piece that can
    /// no longer move goes on rolling.
    pub fn is_absorbing(&self, state: usize) -> bool {
        state < self.states() && self.span(state).is_empty()
    }

    /// An upper bound on the bits in the denominator of a mean: a guide to what fractions cost.
    pub fn fraction_bits(&self) -> f64 {
        let Some(weights) = self.whole_weights() else { return f64::INFINITY };
        self.determinant_bits(weights, 0..self.states() as u32)
    }

    /// A bound on the base-2 logarithm of the determinant, and of every cofactor, of the system
    /// over `states`. By the matrix-tree theorem each counts forests in which a state picks at
    /// most one way out, so the product of the diagonal bounds them all.
    pub(crate) fn determinant_bits(
        &self,
        weights: &[u64],
        states: impl Iterator<Item = u32>,
    ) -> f64 {
        let (mut bits, mut product) = (0.0, 1.0f64);
        for state in states {
            let (targets, weights) = self.row(state as usize, weights);
            let leaving = targets.iter().zip(weights).filter(|&(&to, _)| to != state);
            product *= leaving.map(|(_, weight)| weight).sum::<u64>().max(1) as f64;
            if product > 1e280 {
                (bits, product) = (bits + product.log2(), 1.0);
            }
        }
        // One more bit covers every rounding above many times over.
        bits + product.log2() + 1.0
    }

    pub(crate) fn transitions(&self) -> usize {
        self.targets.len()
    }

    #[inline]
    pub(crate) fn span(&self, state: usize) -> Range<usize> {
        self.first[state] as usize..self.first[state + 1] as usize
    }

    #[inline]
    pub(crate) fn targets(&self, state: usize) -> &[u32] {
        &self.targets[self.span(state)]
    }

    /// A state's targets, and its part of `weights`, which is laid out as this chain's weights are.
    #[inline]
    pub(crate) fn row<'a, T>(&'a self, state: usize, weights: &'a [T]) -> (&'a [u32], &'a [T]) {
        let span = self.span(state);
        let part =
            if matches!(self.weights, Weights::Shared(_)) { 0..span.len() } else { span.clone() };
        (&self.targets[span], &weights[part])
    }

    pub(crate) fn whole_weights(&self) -> Option<&[u64]> {
        match &self.weights {
            Weights::Shared(weights) | Weights::Each(weights) => Some(weights),
            Weights::Fractions(_) => None,
        }
    }

    pub(crate) fn real_weights<T: Real>(&self) -> Vec<T> {
        match &self.weights {
            Weights::Shared(all) | Weights::Each(all) => {
                all.iter().map(|&w| T::whole(w as i64)).collect()
            }
            Weights::Fractions(all) => all.iter().map(T::fraction).collect(),
        }
    }
}
