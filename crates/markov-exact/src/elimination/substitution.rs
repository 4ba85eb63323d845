//! Solving with a factored segment, for the system and for its transpose.

use std::array::from_fn;
use std::ops::Range;

use multiversion::multiversion;

use super::kernel::{add_to, zeros};
use super::segment::Segment;
use crate::field::Field;

/// Passes the right-hand sides of a segment's eliminated states on to its shared hubs.
#[multiversion(targets("x86_64+avx512f+avx512vl+bmi2", "x86_64+avx2+bmi2"))]
pub(super) fn reduce<F: Field, const W: usize>(
    field: &F,
    segment: &Segment<F::Value>,
    vector: &mut [[F::Value; W]],
    local: &mut Vec<[F::Value; W]>,
) {
    if segment.hubs().is_empty() {
        return;
    }
    local.truncate(segment.swept());
    local.resize(segment.states.len(), zeros(field));
    segment.sweep(field, vector, local);
    let hubs = &segment.states[segment.hubs()];
    for (hub, &state) in segment.hubs().zip(hubs) {
        let own = &mut vector[state as usize];
        *own = segment.apply(field, hub, from_fn(|lane| field.widen(&own[lane])), local);
    }
    for (value, &state) in local[segment.hubs()].iter_mut().zip(hubs) {
        value.clone_from(&vector[state as usize]);
    }
    segment.front.forward(field, &mut local[segment.hubs()]);
    segment.write(segment.hubs(), local, vector);
}

/// Finds the eliminated states' values from those of the shared and outside states.
#[multiversion(targets("x86_64+avx512f+avx512vl+bmi2", "x86_64+avx2+bmi2"))]
pub(super) fn substitute<F: Field, const W: usize>(
    field: &F,
    segment: &Segment<F::Value>,
    vector: &mut [[F::Value; W]],
    local: &mut Vec<[F::Value; W]>,
) {
    let swept = segment.swept();
    local.resize(swept, zeros(field));
    let known = |&state: &u32| vector.get(state as usize).cloned().unwrap_or_else(|| zeros(field));
    local.extend(segment.states[swept..].iter().map(known));
    segment.front.backward(field, &mut local[swept..]);
    segment.sweep(field, vector, local);
    segment.write(0..swept + segment.front.pivots, local, vector);
}

impl<V: Clone + PartialEq> Segment<V> {
    /// Finds the swept states' values in `local` from the columns' values there.
    #[inline(always)]
    fn sweep<F: Field<Value = V>, const W: usize>(
        &self,
        field: &F,
        vector: &[[V; W]],
        local: &mut [[V; W]],
    ) {
        for (row, (inverse, &state)) in self.inverses.iter().zip(&self.states).enumerate() {
            let own = &vector[state as usize];
            local[row] =
                self.apply(field, row, from_fn(|lane| field.product(inverse, &own[lane])), local);
        }
    }

    /// Passes what arrives at each swept state on to the columns, leaving the arrivals in `local`.
    fn sweep_transposed<F: Field<Value = V>>(&self, field: &F, local: &mut [V]) {
        for row in (0..self.swept()).rev() {
            let arrivals = local[row].clone();
            self.row(row).for_each(|(to, weight)| add_to(field, &mut local[to], weight, &arrivals));
        }
    }

    fn read<T: Clone>(&self, vector: &[T], zero: T) -> Vec<T> {
        self.states
            .iter()
            .map(|&state| vector.get(state as usize).unwrap_or(&zero).clone())
            .collect()
    }

    fn write<T: Clone>(&self, numbers: Range<usize>, local: &[T], vector: &mut [T]) {
        for (&state, value) in self.states[numbers.clone()].iter().zip(&local[numbers]) {
            if let Some(entry) = vector.get_mut(state as usize) {
                entry.clone_from(value);
            }
        }
    }

    pub fn reduce_transposed<F: Field<Value = V>>(&self, field: &F, vector: &mut [V]) {
        let mut local = self.read(vector, field.zero());
        self.sweep_transposed(field, &mut local);
        self.front.forward_transposed(field, &mut local[self.swept()..]);
        self.write(self.swept()..local.len(), &local, vector);
    }

    pub fn substitute_transposed<F: Field<Value = V>>(&self, field: &F, vector: &mut [V]) {
        let mut local = self.read(vector, field.zero());
        self.front.backward_transposed(field, &mut local[self.hubs()]);
        self.write(self.swept()..self.swept() + self.front.pivots, &local, vector);
        for hub in self.hubs() {
            let value = local[hub].clone();
            for (to, weight) in self.row(hub).filter(|&(to, _)| to < self.swept()) {
                add_to(field, &mut local[to], weight, &value);
            }
        }
        self.sweep_transposed(field, &mut local);
        local.iter_mut().zip(&self.inverses).for_each(|(x, inverse)| *x = field.mul(inverse, x));
        self.write(0..self.swept(), &local, vector);
    }
}
