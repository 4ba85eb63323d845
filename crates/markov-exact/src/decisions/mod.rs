//! Markov decision processes: the choices that reach an end at the least expected cost.
//!
//! A policy is improved in floats until it settles, and then until fractions prove it best.

mod proof;
mod sure;

use std::ops::Range;
use std::sync::Arc;

use snl_base::Watch;

use crate::chain::{MAX_TOTAL_WEIGHT, Weights};
use crate::{Arithmetic, Chain, ChainError, FloatSolver, MAX_STATES, Quantity, Reward, SolveError};

/// In floats, a choice must save this share of the cost to replace another.
const WORTH_A_CHANGE: f64 = 1e-13;

/// Rounding could keep floats from settling, so they may improve a policy only so often.
const FLOAT_IMPROVEMENTS: usize = 100;

/// States in which one of several choices is made. A state that has none is an end.
///
/// ```
/// use markov_exact::{Arithmetic, Decisions, Watch, ratio};
///
/// // Wait for a six at 1 a roll, or pay 2 to toss a coin: on tails you choose again.
/// let mut decisions = Decisions::default();
/// decisions.choice(0, 1, [(0, 5), (1, 1)])?;
/// decisions.choice(0, 2, [(0, 1), (1, 1)])?;
/// let policy = decisions.best(0, Arithmetic::Exact, Watch::NONE)?;
/// assert_eq!((policy.choices[0], policy.cost), (Some(1), Quantity::Exact(ratio(4, 1))));
/// # use markov_exact::Quantity;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Decisions {
    /// Each state's choices.
    states: Vec<Vec<Choice>>,
    /// Where choices lead, with whole-number weights.
    outcomes: Vec<(u32, u64)>,
}

#[derive(Clone, Debug)]
struct Choice {
    cost: u32,
    outcomes: Range<usize>,
    total: u64,
}

/// The best way to choose, among the ways that are sure to reach an end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Policy {
    /// Which of its choices each state takes. It is none at an end, and where no way is sure.
    pub choices: Vec<Option<usize>>,
    /// The expected cost from each state, in floats; infinite where no way is sure.
    pub costs: Vec<f64>,
    /// The expected cost from the start.
    pub cost: Quantity,
}

impl Decisions {
    /// Gives `state` one more choice, which has a cost and leads to each of its `outcomes` in
    /// proportion to that one's weight.
    pub fn choice(
        &mut self,
        state: usize,
        cost: u32,
        outcomes: impl IntoIterator<Item = (usize, u64)>,
    ) -> Result<(), ChainError> {
        let (start, mut highest, mut total) = (self.outcomes.len(), state, 0u64);
        for (to, weight) in outcomes.into_iter().filter(|outcome| outcome.1 > 0) {
            self.outcomes.push((to as u32, weight));
            (highest, total) = (highest.max(to), total.saturating_add(weight));
        }
        if highest >= MAX_STATES {
            return Err(ChainError::TooManyStates(highest));
        }
        if !(1..=MAX_TOTAL_WEIGHT).contains(&total) {
            return Err(ChainError::ChoiceWeights(state));
        }
        self.states.resize_with(self.states.len().max(highest + 1), Vec::new);
        self.states[state].push(Choice { cost, outcomes: start..self.outcomes.len(), total });
        Ok(())
    }

    /// The best policy. Unless the arithmetic is floats, no other is better from any state, by
    /// however little.
    pub fn best(
        &self,
        start: usize,
        arithmetic: Arithmetic,
        watch: Watch,
    ) -> Result<Policy, SolveError> {
        if start >= self.states.len() {
            return Err(SolveError::NoSuchState(start));
        }
        let mut choices = sure::first_policy(self, watch)?;
        let costs = match self.improve_in_floats(&mut choices, watch) {
            Ok(costs) if arithmetic == Arithmetic::Float => {
                return Ok(Policy { cost: costs[start].into(), choices, costs });
            }
            Err(SolveError::BeyondFloats | SolveError::Unsettled)
                if arithmetic != Arithmetic::Float =>
            {
                None
            }
            costs => Some(costs?),
        };
        proof::improve_in_fractions(self, choices, costs, start, watch)
    }

    /// Howard's method: solve for the policy's costs, then let each state choose by them.
    fn improve_in_floats(
        &self,
        choices: &mut Vec<Option<usize>>,
        watch: Watch,
    ) -> Result<Vec<f64>, SolveError> {
        let mut costs = self.float_costs(choices, watch)?;
        for done in 0..FLOAT_IMPROVEMENTS {
            watch.report("choosing", done as u64, FLOAT_IMPROVEMENTS as u64)?;
            let improved = |(state, own): (usize, &Option<usize>)| {
                let (best, cost) = self.cheapest(state, &costs)?;
                if own.is_some() && cost < costs[state] * (1.0 - WORTH_A_CHANGE) {
                    Some(best)
                } else {
                    *own
                }
            };
            let next: Vec<Option<usize>> = choices.iter().enumerate().map(improved).collect();
            // Only rounding can suggest a loop of free choices that never ends.
            if next == *choices || !sure::always_ends(self, &next) {
                break;
            }
            (costs, *choices) = (self.float_costs(&next, watch)?, next);
        }
        Ok(costs)
    }

    fn float_costs(&self, choices: &[Option<usize>], watch: Watch) -> Result<Vec<f64>, SolveError> {
        let (chain, reward) = self.chain(choices);
        let mut costs = FloatSolver::new(&chain, watch)?.means(&reward)?;
        (0..costs.len())
            .filter(|&state| self.is_lost(state, choices))
            .for_each(|state| costs[state] = f64::INFINITY);
        Ok(costs)
    }

    fn is_lost(&self, state: usize, choices: &[Option<usize>]) -> bool {
        choices[state].is_none() && !self.states[state].is_empty()
    }

    /// The first of a state's choices that costs least, if it is repeated until the state is left.
    fn cheapest(&self, state: usize, costs: &[f64]) -> Option<(usize, f64)> {
        let cost = |choice: &Choice| {
            let onward = self.outcomes(choice).filter(|&(to, _)| to != state);
            let (sum, leaving) = onward.fold((0.0, 0), |(sum, leaving), (to, weight)| {
                (sum + weight as f64 * costs[to], leaving + weight)
            });
            if leaving == 0 {
                f64::INFINITY
            } else {
                (sum + f64::from(choice.cost) * choice.total as f64) / leaving as f64
            }
        };
        self.states[state].iter().map(cost).enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn outcomes(&self, choice: &Choice) -> impl Iterator<Item = (usize, u64)> + Clone + use<'_> {
        self.outcomes[choice.outcomes.clone()].iter().map(|&(to, weight)| (to as usize, weight))
    }

    /// The chain that a policy makes, and its costs.
    fn chain(&self, choices: &[Option<usize>]) -> (Chain, Reward) {
        let (mut first, mut targets, mut weights, mut costs) = (vec![0], vec![], vec![], vec![]);
        for (all, own) in self.states.iter().zip(choices) {
            if let Some(choice) = own.map(|nth| &all[nth]) {
                for (to, weight) in self.outcomes(choice) {
                    targets.push(to as u32);
                    weights.push(weight);
                    costs.push(choice.cost.into());
                }
            }
            first.push(targets.len() as u32);
        }
        (
            Chain::of_rows(first, targets, Weights::Each(Arc::new(weights))),
            Reward::whole(costs.into_iter()),
        )
    }
}
