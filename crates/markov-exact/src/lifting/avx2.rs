//! [`Modulus`] with its sums in AVX2 instructions, which the compiler does not find by itself.
//!
//! The even and the odd lanes are multiplied and summed apart, so nothing moves across a vector.

#![expect(unsafe_code, reason = "intrinsics can be inlined into generic code in no other way")]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::modulus::{BITS, Modulus, Residues};
use crate::field::Field;

/// A modulus on a CPU that has AVX2.
pub(crate) struct Avx2(Modulus);

impl Avx2 {
    pub fn new(modulus: Modulus) -> Option<Avx2> {
        is_x86_feature_detected!("avx2").then_some(Avx2(modulus))
    }

    /// Brings the odd lanes to where a multiplication reads the even ones.
    #[inline(always)]
    fn odd(&self, lanes: __m256i) -> __m256i {
        // SAFETY: an `Avx2` exists only if the CPU has AVX2.
        unsafe { cast(_mm256_movehdup_ps(cast(lanes))) }
    }

    /// The high halves of the even and the odd sums, back in their lanes.
    #[inline(always)]
    fn high_halves(&self, [even, odd]: [__m256i; 2]) -> __m256i {
        // SAFETY: an `Avx2` exists only if the CPU has AVX2.
        unsafe { _mm256_blend_epi32::<0b1010_1010>(self.odd(even), odd) }
    }
}

impl Field for Avx2 {
    type Value = Residues;
    type Sum = [__m256i; 2];

    const MAX_TERMS: usize = Modulus::MAX_TERMS;
    const MAX_LOOSE: u8 = Modulus::MAX_LOOSE;

    #[inline(always)]
    fn zero(&self) -> Residues {
        self.0.zero()
    }

    fn one(&self) -> Residues {
        self.0.one()
    }

    #[inline(always)]
    fn is_zero(&self, value: &Residues) -> bool {
        self.0.is_zero(value)
    }

    #[inline(always)]
    fn add(&self, a: &Residues, b: &Residues) -> Residues {
        self.0.add(a, b)
    }

    #[inline(always)]
    fn add_loosely(&self, a: &Residues, b: &Residues) -> Residues {
        // SAFETY: an `Avx2` exists only if the CPU has AVX2.
        Residues(cast(unsafe { _mm256_add_epi32(cast(a.0), cast(b.0)) }))
    }

    fn inverse(&self, value: &Residues) -> Option<Residues> {
        self.0.inverse(value)
    }

    fn invert_all(&self, values: &mut [Residues]) -> Option<()> {
        self.0.invert_all(values)
    }

    /// Single products are also made where AVX2 is not enabled, and each intrinsic would be a call.
    #[inline(always)]
    fn mul(&self, a: &Residues, b: &Residues) -> Residues {
        self.0.mul(a, b)
    }

    #[inline(always)]
    fn widen(&self, value: &Residues) -> Self::Sum {
        let lanes = cast(value.0);
        // SAFETY: an `Avx2` exists only if the CPU has AVX2.
        unsafe {
            [
                _mm256_slli_epi64::<32>(lanes),
                _mm256_blend_epi32::<0b0101_0101>(lanes, _mm256_setzero_si256()),
            ]
        }
    }

    #[inline(always)]
    fn product(&self, a: &Residues, b: &Residues) -> Self::Sum {
        let (a, b) = (cast(a.0), cast(b.0));
        // SAFETY: an `Avx2` exists only if the CPU has AVX2.
        unsafe { [_mm256_mul_epu32(a, b), _mm256_mul_epu32(self.odd(a), self.odd(b))] }
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut Self::Sum, a: &Residues, b: &Residues) {
        let [even, odd] = self.product(a, b);
        // SAFETY: an `Avx2` exists only if the CPU has AVX2.
        *sum = unsafe { [_mm256_add_epi64(sum[0], even), _mm256_add_epi64(sum[1], odd)] };
    }

    /// Step for step as [`Modulus::narrow`].
    #[inline(always)]
    fn narrow(&self, &[even, odd]: &Self::Sum) -> Residues {
        let (primes, reciprocals) = (cast(self.0.primes), cast(self.0.short_reciprocals));
        let high = self.high_halves([even, odd]);
        // SAFETY: an `Avx2` exists only if the CPU has AVX2.
        unsafe {
            let surplus = self.high_halves([
                _mm256_mul_epu32(_mm256_mul_epu32(even, reciprocals), primes),
                _mm256_mul_epu32(_mm256_mul_epu32(odd, self.odd(reciprocals)), self.odd(primes)),
            ]);
            let quotient = _mm256_srli_epi32::<{ BITS as i32 }>(high);
            let high = _mm256_sub_epi32(high, _mm256_mullo_epi32(quotient, primes));
            let high = _mm256_min_epu32(high, _mm256_sub_epi32(high, primes));
            let difference = _mm256_sub_epi32(high, surplus);
            Residues(cast(_mm256_min_epu32(difference, _mm256_add_epi32(difference, primes))))
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn sum_of_products<F: Field>(field: &F, values: &[F::Value]) -> F::Value {
        let mut sum = field.widen(&values[0]);
        values.windows(2).for_each(|pair| field.add_product(&mut sum, &pair[0], &pair[1]));
        field.narrow(&sum)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        /// Small negative numbers are the largest residues.
        #[test]
        fn sums_match_the_plain_version(
            numbers in prop_oneof![vec(any::<[i64; 8]>(), 1..=Modulus::MAX_TERMS), vec(proptest::array::uniform8(-2..0i64), 1..=Modulus::MAX_TERMS)],
        ) {
            for (plain, fast) in Modulus::all().filter_map(|plain| Some((plain, Avx2::new(plain)?))) {
                let values: Vec<Residues> = numbers.iter().map(|lanes| plain.residues(lanes.map(i128::from))).collect();
                prop_assert_eq!(sum_of_products(&fast, &values), sum_of_products(&plain, &values));
            }
        }
    }
}
