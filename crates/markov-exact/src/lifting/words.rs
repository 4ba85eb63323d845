//! The digits of means and variances, when weights and residuals fit machine words.

use std::array::from_fn;

use super::modulus::{BITS, LANES, Residues};
use super::{Digits, Prime, Series};
use crate::elimination::Room;
use crate::field::Field;
use crate::lanes::lanes;
use crate::{Chain, Reward};

/// What is added to a right-hand side has no more bits than this, so that residuals fit a word.
pub(super) const FEED_BITS: f64 = 89.0;

/// So many differences of two digits add up within 32 bits.
const MAX_RISES: usize = 1 << (31 - BITS);

pub(super) struct Words<'a> {
    pub prime: &'a Prime,
    pub chain: &'a Chain,
    pub weights: &'a [u64],
}

/// One right-hand side on its way through the digits.
struct Stream {
    /// The low words of what is still to be solved for.
    residual: Vec<[u64; LANES]>,
    /// The latest digits of every unknown.
    digits: Digits,
    upcoming: Digits,
    room: Room<Residues>,
}

/// An addition to one state's right-hand side, as low words and as residues.
type Feed = ([u64; LANES], Residues);

impl<'a> Words<'a> {
    pub fn means(self, reward: &'a Reward) -> Series<'a, 1> {
        let mut mean = self.means_stream(reward);
        Box::new(move |keep| {
            self.advance(&mut mean, None);
            keep([&mean.digits]);
        })
    }

    /// The means and the second moments.
    pub fn moments(self, reward: &'a Reward) -> Series<'a, 2> {
        let mut mean = self.means_stream(reward);
        self.advance(&mut mean, None);
        let mut square = self.stream(|state| self.of_square(reward, 1, &mean.digits, state));
        Box::new(move |keep| {
            // The means stay a digit ahead, as they feed the square's next right-hand side.
            let earlier = mean.digits.clone();
            self.advance(&mut mean, None);
            let mut feed = self.feed(|state| self.of_square(reward, 0, &mean.digits, state));
            self.advance(&mut square, Some(&mut feed));
            keep([&earlier, &square.digits]);
        })
    }

    /// `Σ weight · amount · (own · amount + 2 · mean)` over a state's transitions.
    fn of_square(&self, reward: &Reward, own: i128, means: &Digits, state: usize) -> [i128; LANES] {
        self.moves(state, reward).fold([0; LANES], |sums, (to, weight, amount)| {
            from_fn(|n| {
                sums[n] + weight * amount * (own * amount + 2 * i128::from(means[to][0].0[n]))
            })
        })
    }

    /// Each of a state's transitions as its target, weight and amount.
    fn moves(&self, state: usize, reward: &Reward) -> impl Iterator<Item = (usize, i128, i128)> {
        let (targets, weights) = self.chain.row(state, self.weights);
        let each =
            |(at, (&to, &weight))| (to as usize, i128::from(weight), reward.amount(at).into());
        self.chain.span(state).zip(targets.iter().zip(weights)).map(each)
    }

    /// Turns each state's amounts into its feed.
    fn feed(&self, amounts: impl Fn(usize) -> [i128; LANES]) -> impl FnMut(usize) -> Feed {
        // Neighbours are mostly alike, and finding residues is slow.
        let mut last = ([0; LANES], Feed::default());
        move |state| {
            let amounts = amounts(state);
            if amounts != last.0 {
                last = (
                    amounts,
                    (amounts.map(|amount| amount as u64), self.prime.field.residues(amounts)),
                );
            }
            last.1
        }
    }

    fn means_stream(&self, reward: &Reward) -> Stream {
        self.stream(|state| {
            [self.moves(state, reward).map(|(_, w, amount)| w * amount).sum(); LANES]
        })
    }

    fn stream(&self, right_side: impl Fn(usize) -> [i128; LANES]) -> Stream {
        let zeros = vec![[Residues::default()]; self.chain.states()];
        let mut stream = Stream {
            residual: vec![[0; LANES]; zeros.len()],
            digits: zeros.clone(),
            upcoming: zeros,
            room: Room::default(),
        };
        self.advance(&mut stream, Some(&mut self.feed(right_side)));
        stream
    }

    /// Finds the next digits of every unknown, and adds any `feed` to the right-hand side left.
    ///
    /// What is left is an exact quotient by the prime and fits a word, so it can be found from the
    /// low words alone, with wrapping arithmetic.
    fn advance(&self, stream: &mut Stream, mut feed: Option<&mut dyn FnMut(usize) -> Feed>) {
        let (field, Stream { residual, digits, upcoming, room }) = (self.prime.field, stream);
        let (chain, weights, residual) = (self.chain, self.weights, &mut residual[..]);
        std::mem::swap(digits, upcoming);
        self.prime.factors.solve_in_turn(
            digits,
            upcoming,
            room,
            #[inline(always)]
            move |state, digits| {
                let (targets, weights) = chain.row(state, weights);
                let left =
                    with_rises(residual[state], &digits[state][0], (targets, weights), digits);
                residual[state] = lanes!(0u64, |n| left[n].wrapping_mul(field.reciprocals[n]));
                let left = &mut residual[state];
                let due = field.residues_of_words(left);
                let Some((words, residues)) = feed.as_mut().map(|feed| feed(state)) else {
                    return due;
                };
                *left = lanes!(0u64, |n| left[n].wrapping_add(words[n]));
                field.add(&due, &residues)
            },
        );
    }
}

/// `left` plus the weighted rises from a state's `own` digit to those of its targets. Equal weights
/// share a multiplication.
#[inline(always)]
fn with_rises(
    mut left: [u64; LANES],
    Residues(own): &Residues,
    (targets, weights): (&[u32], &[u64]),
    digits: &[[Residues; 1]],
) -> [u64; LANES] {
    let (weights, mut at) = (&weights[..targets.len()], 0);
    while at < targets.len() {
        let (weight, end, mut rises) =
            (weights[at], targets.len().min(at + MAX_RISES), [0i32; LANES]);
        while at < end && weights[at] == weight {
            let [Residues(other)] = &digits[targets[at] as usize];
            rises = lanes!(0i32, |n| rises[n].wrapping_add(other[n].wrapping_sub(own[n]) as i32));
            at += 1;
        }
        left =
            lanes!(0u64, |n| left[n].wrapping_add(weight.wrapping_mul(i64::from(rises[n]) as u64)));
    }
    left
}
