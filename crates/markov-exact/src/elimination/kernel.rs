//! The inner loops: weighted sums of `W` values at a time.
//!
//! Every lane is summed in the same order on every CPU and no multiply-add is fused, so floats
//! come out the same whichever instruction set the callers are compiled for.

use std::array::from_fn;

use crate::field::Field;
use crate::lanes::lanes;

/// Adds `Σ weight · values` to `sums`.
#[inline(always)]
fn accumulate<'a, F: Field<Value: 'a>, const W: usize>(
    field: &F,
    mut sums: [F::Sum; W],
    mut terms: impl ExactSizeIterator<Item = (&'a F::Value, &'a [F::Value; W])>,
) -> [F::Sum; W] {
    #[inline(always)]
    fn add<F: Field, const W: usize>(
        field: &F,
        sums: &mut [F::Sum; W],
        (weight, values): (&F::Value, &[F::Value; W]),
    ) {
        for (sum, value) in sums.iter_mut().zip(values) {
            field.add_product(sum, weight, value);
        }
    }
    // Room is kept for one product before the terms and one after.
    while terms.len() > F::MAX_TERMS - 2 {
        std::hint::cold_path();
        for term in terms.by_ref().take(F::MAX_TERMS - 2) {
            add(field, &mut sums, term);
        }
        sums = lanes!(field.widen(&field.zero()), |lane| field.widen(&field.narrow(&sums[lane])));
    }
    for term in terms {
        add(field, &mut sums, term);
    }
    sums
}

#[inline(always)]
pub(super) fn narrow<F: Field, const W: usize>(field: &F, sums: [F::Sum; W]) -> [F::Value; W] {
    lanes!(field.zero(), |lane| field.narrow(&sums[lane]))
}

/// `start + Σ weights[n] · vectors[n]`.
#[inline(always)]
pub(super) fn combine<'a, F: Field<Value: 'a>, const W: usize>(
    field: &F,
    start: &[F::Value; W],
    weights: impl ExactSizeIterator<Item = &'a F::Value>,
    vectors: &'a [[F::Value; W]],
) -> [F::Value; W] {
    let start = lanes!(field.widen(&field.zero()), |lane| field.widen(&start[lane]));
    narrow(field, accumulate(field, start, weights.zip(vectors)))
}

/// `target += weight · value`.
#[inline(always)]
pub(super) fn add_to<F: Field>(
    field: &F,
    target: &mut F::Value,
    weight: &F::Value,
    value: &F::Value,
) {
    *target = field.add(target, &field.mul(weight, value));
}

#[inline(always)]
pub(super) fn zeros<F: Field, const W: usize>(field: &F) -> [F::Value; W] {
    from_fn(|_| field.zero())
}
