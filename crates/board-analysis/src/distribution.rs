//! The distribution of a game's length, with its median, mode and percentiles.

use std::collections::BTreeMap;
use std::fmt;

use board_core::{Watch, grouped};
use markov_exact::SolveError;
use serde::{Serialize, Serializer};

use crate::walk::Walk;

/// The percentiles that a [`Distribution`] gives.
pub const PERCENTILES: [u8; 6] = [5, 25, 50, 75, 95, 99];

/// The most lengths whose chances a [`Distribution`] lists.
pub const MAX_DISTRIBUTION: usize = 100_000;

/// The list ends once less than this is left.
const TAIL: f64 = 1e-12;

/// Multiplications after which a walk is given up: a few seconds' worth.
pub(crate) const WALK_BUDGET: u64 = 12_000_000_000;

/// Rounding must not break a true tie, as when exactly half of all games are over.
const TIE: f64 = 1e-14;

/// A whole number of rolls or turns, which may be astronomically large. Beyond 10^12 only its
/// first twelve digits are significant.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Count(pub f64);

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 < 9e15 {
            serializer.serialize_u64(self.0 as u64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&if self.0 < 1e12 { grouped(self.0 as u64) } else { format!("{:.5e}", self.0) })
    }
}

/// How a game's length is distributed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Distribution {
    /// The 50th percentile.
    pub median: Option<Count>,
    /// The least length of greatest probability.
    pub mode: Option<Count>,
    /// For each of [`PERCENTILES`], the least length by which that share of games is over.
    pub percentiles: BTreeMap<u8, Option<Count>>,
    /// The chance of each length from 0.
    #[serde(rename = "distribution")]
    pub chances: Vec<f64>,
    /// The chance of any greater length, or of a game that never ends.
    pub tail: f64,
    /// Why some of the figures above are missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    /// Whether the list stops well before most of the games that end have ended.
    #[serde(skip)]
    is_cut_short: bool,
}

impl Distribution {
    /// No figures at all.
    pub(crate) fn unknown(reason: &'static str) -> Self {
        let percentiles = PERCENTILES.into_iter().map(|percent| (percent, None)).collect();
        Distribution {
            median: None,
            mode: None,
            percentiles,
            chances: vec![0.0],
            tail: 1.0,
            reason: Some(reason),
            is_cut_short: true,
        }
    }

    pub(crate) fn of(mut walk: Walk, watch: Watch) -> Result<Self, SolveError> {
        let (mut chances, mut tail, mut unlisted) = (vec![0.0], 1.0, walk.alive);
        let (mut found, mut likeliest) = (Vec::new(), (0.0, None));
        let still_going =
            |nth: usize| PERCENTILES.get(nth).map(|&p| 1.0 - f64::from(p) / 100.0 + TIE);
        while walk.alive >= TAIL && walk.work < WALK_BUDGET {
            let listing = chances.len() < MAX_DISTRIBUTION;
            let decided = found.len() == PERCENTILES.len() && walk.alive < likeliest.0;
            if !listing && (walk.hazard.is_some() || decided) {
                break;
            }
            if walk.steps % 64 == 63 && walk.hazard.is_none() {
                watch.report("following games", walk.work, WALK_BUDGET)?;
            }
            let (chance, length) = (walk.step()?, Count(walk.steps as f64));
            if listing {
                chances.push(chance);
                (tail, unlisted) = (walk.unfinished(), walk.alive);
            }
            if chance > likeliest.0 * (1.0 + 1e-12) {
                likeliest = (chance, Some(length));
            }
            // If exactly this share is trapped, the percentile is neared for ever and never reached.
            let is_reached = |share| {
                walk.unfinished() <= share
                    && (walk.alive == 0.0 || walk.trapped < share - 4.0 * TIE)
            };
            while still_going(found.len()).is_some_and(is_reached) {
                found.push(length);
            }
        }
        let alive_at = |nth| {
            still_going(nth).map(|share| share - walk.trapped).filter(|&share| share > 2.0 * TIE)
        };
        while let Some((hazard, share)) = walk.hazard.zip(alive_at(found.len())) {
            found.push(Count(
                walk.steps as f64 + ((share / walk.alive).ln() / (-hazard).ln_1p()).ceil(),
            ));
        }

        let gave_up = walk.hazard.is_none() && walk.alive >= TAIL;
        let mode = likeliest.1.filter(|_| !gave_up || walk.alive < likeliest.0);
        let percentiles: BTreeMap<_, _> =
            (0..).zip(PERCENTILES).map(|(n, p)| (p, found.get(n).copied())).collect();
        let reason = (found.len() < PERCENTILES.len() || mode.is_none()).then_some(match gave_up {
            true => {
                "the games are too long to follow to the end, and their tail is not yet geometric"
            }
            false => "too few of the games ever end",
        });
        Ok(Distribution {
            median: percentiles[&50],
            mode,
            percentiles,
            chances,
            tail,
            reason,
            is_cut_short: unlisted > 0.05,
        })
    }

    /// The chances gathered into at most `bins` equal ranges of lengths, covering 99% of those
    /// listed. Each comes with its first and last length. There are none if the list stops too
    /// early to show the shape.
    pub fn histogram(&self, bins: usize) -> Vec<(usize, usize, f64)> {
        if self.is_cut_short {
            return Vec::new();
        }
        let listed = self.chances.len() - 1;
        let total: f64 = self.chances.iter().sum();
        let length_with = |share: f64| {
            let mut seen = 0.0;
            self.chances.iter().position(|chance| {
                seen += chance;
                seen > share * total
            })
        };
        let Some((first, last)) = length_with(1e-4).zip(length_with(0.99)) else {
            return Vec::new();
        };
        let least = (last + 1 - first).div_ceil(bins.max(1));
        let round = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
        let fits = |width: &usize| (last - 1) / width - (first - 1) / width < bins.max(2);
        let width = round.skip_while(|&width| width < least).find(fits).unwrap_or(least);
        let starts = ((first - 1) / width * width + 1..=last).step_by(width);
        let ranges = starts.map(|start| (start, listed.min(start + width - 1)));
        ranges.map(|(start, end)| (start, end, self.chances[start..=end].iter().sum())).collect()
    }
}
