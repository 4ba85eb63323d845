//! Choosing the segments and hubs of a round, from the graph alone.

use std::ops::Range;

use super::Budget;
use super::level::{EXIT, Level};
use crate::SolveError;

/// The narrowest front worth a segment of its own.
const NARROWEST: usize = 24;

/// A longer segment's working rows no longer fit the cache.
const LONGEST: usize = 1 << 13;

/// A loop is tight if it leads back by no more places than this.
const TIGHT: usize = 16;

/// An earlier state leads back to this one.
const LOOPED: u8 = 1;
/// Another segment leads to this one.
const SHARED: u8 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Swept,
    /// A hub that its own segment's front eliminates.
    Inner,
    /// A hub that is left for the next round.
    Shared,
}

pub(super) struct Plan {
    marks: Vec<u8>,
    cuts: Vec<Cut>,
    /// How many hubs were made by tight loops.
    tight_hubs: usize,
}

struct Cut {
    places: Range<usize>,
    transitions: usize,
    /// How many hubs and outside states its rows lead to.
    columns: usize,
}

/// Estimated multiplications.
struct Cost {
    now: f64,
    /// For what the round leaves, were that solved as a whole.
    later: f64,
    largest_front: usize,
}

impl Plan {
    /// One segment, unless cutting saves several times what it costs.
    pub fn best<V>(level: &Level<V>, budget: Budget) -> Result<Plan, SolveError> {
        let whole = Plan::cut(level, usize::MAX, usize::MAX);
        let Cost { now: uncut, largest_front: hubs, .. } = whole.cost(budget);
        // Tight loops through swept states mostly become loops from a hub to itself, which cost
        // nothing. So a round that only sweeps leaves far fewer hubs than any estimate would say.
        if hubs > 4 * NARROWEST && 2 * whole.tight_hubs > hubs && 5 * hubs < 3 * level.states.len()
        {
            let mut plan = Plan::cut(level, NARROWEST, LONGEST);
            plan.marks.iter_mut().filter(|mark| **mark != 0).for_each(|mark| *mark |= SHARED);
            if 4 * plan.marks.iter().filter(|&&mark| mark == 0).count() > level.states.len() {
                return Ok(plan);
            }
        }
        let long = level.states.len() > 4 * LONGEST && hubs > 0;
        let widths = std::iter::successors(Some(NARROWEST), |width| Some(width * 3));
        for width in
            widths.take_while(|&w| 4 * w < hubs.min(budget.max_front) || long && w == NARROWEST)
        {
            let plan = Plan::cut(level, width, LONGEST.max(16 * width));
            let cost = plan.cost(budget);
            let saved = uncut - cost.later;
            let shrinks = plan.marks.iter().any(|&mark| mark & SHARED == 0);
            let pays = saved > 0.2 * uncut && (saved > 1.5 * cost.now || long && hubs <= 4 * width);
            if pays && shrinks && cost.largest_front <= budget.max_front {
                return Ok(plan);
            }
        }
        if hubs > budget.max_front { Err(SolveError::TooEntangled(hubs)) } else { Ok(whole) }
    }

    /// Ends a segment once it has about `width` columns or `length` states.
    fn cut<V>(level: &Level<V>, width: usize, length: usize) -> Plan {
        let count = level.states.len();
        let (mut marks, mut cuts) = (vec![0; count], Vec::new());
        // For each place, one more than the last segment in which it was a column.
        let mut column_in = vec![0u32; count];
        let mut cut = Cut { places: 0..0, transitions: 0, columns: 0 };
        let (mut widest_row, mut tight_hubs) = (0, 0);
        for place in 0..count {
            let segment = cuts.len() as u32 + 1;
            if marks[place] == LOOPED && column_in[place] != segment {
                marks[place] |= SHARED;
            }
            let row = level.row(place);
            (cut.transitions, widest_row) =
                (cut.transitions + row.len(), widest_row.max(row.len()));
            for (to, _) in row {
                if (cut.places.start..=place).contains(&(to as usize)) || to == EXIT {
                    continue;
                }
                let to = to as usize;
                if column_in[to] != segment {
                    tight_hubs += usize::from(to.wrapping_sub(place) <= TIGHT);
                    marks[to] |= if to > place { LOOPED } else { 0 };
                    marks[to] |= if to < place || column_in[to] != 0 { SHARED } else { 0 };
                    (column_in[to], cut.columns) = (segment, cut.columns + 1);
                }
            }
            cut.places.end = place + 1;
            // Every cut makes about a row's worth of hubs, so wide rows need wide segments.
            let full = cut.columns >= width.saturating_add(2 * widest_row)
                || cut.places.len() >= length.saturating_add(16 * widest_row);
            if full || place + 1 == count {
                let next = Cut { places: place + 1..place + 1, transitions: 0, columns: 0 };
                cuts.push(std::mem::replace(&mut cut, next));
                widest_row = 0;
            }
        }
        Plan { marks, cuts, tight_hubs }
    }

    fn cost(&self, budget: Budget) -> Cost {
        let round = |transitions: f64, rows: f64, pivots: f64, columns: f64| {
            let front =
                pivots * (rows - pivots / 2.0) * (columns - pivots / 2.0) + pivots.powi(3) / 12.0;
            let solve = 2.0 * transitions + pivots * (rows + columns - pivots);
            transitions * columns + front + budget.solves * solve
        };
        let mut cost = Cost { now: 0.0, later: 0.0, largest_front: 0 };
        let (mut left_transitions, mut left_hubs) = (0, 0);
        for cut in &self.cuts {
            let mut counts = [0usize; 4];
            self.marks[cut.places.clone()]
                .iter()
                .for_each(|&mark| counts[usize::from(mark & 3)] += 1);
            let [_, inner, shared, shared_and_looped] = counts;
            let rows = inner + shared + shared_and_looped;
            cost.now +=
                round(cut.transitions as f64, rows as f64, inner as f64, cut.columns as f64);
            cost.largest_front = cost.largest_front.max(rows.max(cut.columns));
            left_transitions += (rows - inner) * (cut.columns - inner);
            left_hubs += shared_and_looped;
        }
        let hubs = left_hubs as f64;
        cost.later = round(left_transitions as f64, hubs, hubs, hubs);
        cost
    }

    pub fn segments(&self) -> impl Iterator<Item = Range<usize>> {
        self.cuts.iter().map(|cut| cut.places.clone())
    }

    #[inline]
    pub fn role(&self, place: usize) -> Role {
        match self.marks[place] {
            0 => Role::Swept,
            LOOPED => Role::Inner,
            _ => Role::Shared,
        }
    }
}
