//! The dense block of a segment's hubs, and its partial LU factorisation.

use std::ops::Range;

use multiversion::multiversion;
use snl_base::{Watch, check_memory};

use super::Halt;
use super::kernel::{add_to, combine, zeros};
use crate::field::Field;
use crate::lanes::lanes;

/// A smaller front is factored in a moment, unless its entries are fractions.
const ROWS_WORTH_REPORTS: usize = 500;

/// A row for each hub; a column for each hub in the same order, then for each way out.
///
/// The first rows are the pivots. Once factored, a row's entries left of its diagonal, among the
/// pivots' columns, are L; a pivot's entries to the right are U, divided by the pivot; and what
/// is left is the system of the remaining hubs. The diagonal is never read.
pub(super) struct Front<V> {
    pub entries: Vec<V>,
    pub columns: usize,
    pub pivots: usize,
    height: usize,
    /// The length of the rows below the pivots, which is theirs alone once the rest is dropped.
    lower_width: usize,
    inverses: Vec<V>,
}

impl<V: Clone> Front<V> {
    pub fn new(rows: usize, columns: usize, pivots: usize, zero: V) -> Self {
        let entries = vec![zero; rows * columns];
        Front { entries, columns, pivots, height: rows, lower_width: columns, inverses: Vec::new() }
    }

    #[inline(always)]
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &[V]> + ExactSizeIterator {
        (0..self.height).map(|at| match at.checked_sub(self.pivots) {
            None => &self.entries[at * self.columns..][..self.columns],
            Some(below) => {
                &self.entries[self.pivots * self.columns + below * self.lower_width..]
                    [..self.lower_width]
            }
        })
    }

    /// Frees the system of the remaining hubs, once it has been passed on.
    pub fn drop_rest(&mut self) {
        let (upper, lower) = self.entries.split_at(self.pivots * self.columns);
        let mut kept = Vec::new();
        if !lower.is_empty() {
            kept.reserve_exact(upper.len() + (self.height - self.pivots) * self.pivots);
            kept.extend_from_slice(upper);
            lower
                .chunks_exact(self.columns)
                .for_each(|row| kept.extend_from_slice(&row[..self.pivots]));
            (self.entries, self.lower_width) = (kept, self.pivots);
        }
    }

    /// Applies L to the hubs' right-hand sides.
    #[inline(always)]
    pub fn forward<F: Field<Value = V>, const W: usize>(&self, field: &F, hubs: &mut [[V; W]]) {
        for (at, row) in self.rows().enumerate() {
            let sum = combine(field, &hubs[at], row[..at.min(self.pivots)].iter(), hubs);
            hubs[at] = match self.inverses.get(at) {
                Some(inverse) => lanes!(field.zero(), |lane| field.mul(inverse, &sum[lane])),
                None => sum,
            };
        }
    }

    /// Finds the pivots' values, given those of all later columns.
    #[inline(always)]
    pub fn backward<F: Field<Value = V>, const W: usize>(&self, field: &F, values: &mut [[V; W]]) {
        for (at, row) in self.rows().enumerate().take(self.pivots).rev() {
            values[at] = combine(field, &values[at], row[at + 1..].iter(), &values[at + 1..]);
        }
    }

    /// Passes what arrives at each pivot on to the later columns.
    pub fn forward_transposed<F: Field<Value = V>>(&self, field: &F, values: &mut [V]) {
        for (at, row) in self.rows().enumerate().take(self.pivots) {
            let (earlier, later) = values.split_at_mut(at + 1);
            for (value, weight) in later.iter_mut().zip(&row[at + 1..]) {
                add_to(field, value, weight, &earlier[at]);
            }
        }
    }

    /// Finds the pivots' values in the transposed system, given those of the remaining hubs.
    pub fn backward_transposed<F: Field<Value = V>>(&self, field: &F, hubs: &mut [V]) {
        for (at, row) in self.rows().enumerate().rev() {
            if let Some(inverse) = self.inverses.get(at) {
                hubs[at] = field.mul(inverse, &hubs[at]);
            }
            let (earlier, later) = hubs.split_at_mut(at);
            for (value, weight) in earlier.iter_mut().zip(row).take(self.pivots) {
                add_to(field, value, weight, &later[0]);
            }
        }
    }
}

/// A copy of U, column by column, which is how factoring reads it.
struct Upper<V> {
    entries: Vec<V>,
    pivots: usize,
}

impl<V: Clone> Upper<V> {
    fn new(columns: usize, pivots: usize, zero: V) -> Self {
        let mut upper = Upper { entries: Vec::new(), pivots };
        upper.entries.resize(upper.span(columns).start, zero);
        upper
    }

    #[inline(always)]
    fn span(&self, column: usize) -> Range<usize> {
        let height = column.min(self.pivots);
        let start = height * height.saturating_sub(1) / 2 + (column - height) * height;
        start..start + height
    }

    #[inline(always)]
    fn column(&self, column: usize) -> &[V] {
        &self.entries[self.span(column)]
    }

    #[inline(always)]
    fn column_mut(&mut self, column: usize) -> &mut [V] {
        let span = self.span(column);
        &mut self.entries[span]
    }
}

/// Eliminates the pivots, bringing `W` rows at a time up to date.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
pub(super) fn factor<F: Field, const W: usize>(
    field: &F,
    front: &mut Front<F::Value>,
    watch: Watch,
) -> Result<(), Halt> {
    let (columns, rows, pivots) = (front.columns, front.rows().len(), front.pivots);
    let mut panel = vec![zeros::<F, W>(field); columns];
    check_memory((pivots * (2 * columns - pivots) / 2 * size_of::<F::Value>()) as f64)?;
    let mut upper = Upper::new(columns, pivots, field.zero());
    for (first, block) in (0..rows).step_by(W).zip(front.entries.chunks_mut(W * columns)) {
        if rows > ROWS_WORTH_REPORTS || W == 1 {
            watch.report("eliminating hubs", (first as u64).pow(2), (rows as u64).pow(2))?;
        }
        for (lane, row) in block.chunks_exact(columns).enumerate() {
            panel.iter_mut().zip(row).for_each(|(lanes, entry)| lanes[lane] = entry.clone());
        }
        for column in 1..columns {
            let above = upper.column(column).iter().take(first);
            panel[column] = combine(field, &panel[column], above, &panel);
        }

        for (lane, pivot) in (first..pivots.min(first + W)).enumerate() {
            let (left, right) = panel.split_at_mut(pivot + 1);
            let leaving =
                right.iter().fold(field.zero(), |sum, lanes| field.add(&sum, &lanes[lane]));
            let inverse = field.inverse(&leaving).ok_or(Halt::ZeroPivot)?;
            let below: [_; W] = lanes!(field.zero(), |l| if l > lane {
                left[pivot][l].clone()
            } else {
                field.zero()
            });
            for lanes in right {
                let share = field.narrow(&field.product(&inverse, &lanes[lane]));
                *lanes =
                    combine(field, lanes, std::iter::once(&share), std::slice::from_ref(&below));
                lanes[lane] = share;
            }
            front.inverses.push(inverse);
        }
        for (column, lanes) in panel.iter().enumerate().skip(first) {
            let below = upper.column_mut(column).iter_mut().skip(first);
            below.zip(lanes).for_each(|(entry, own)| entry.clone_from(own));
        }
        for (lane, row) in block.chunks_exact_mut(columns).enumerate() {
            row.iter_mut().zip(&panel).for_each(|(entry, lanes)| *entry = lanes[lane].clone());
        }
    }
    Ok(())
}
