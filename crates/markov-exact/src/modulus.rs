//! The integers modulo a word-sized prime, by Montgomery's method.
//!
//! Matrix entries are kept multiplied by 2^64, and a product drops one such factor. So an entry
//! times a plain residue is a plain residue, and right-hand sides need no conversion.

use num_integer::Integer;

use crate::field::Field;

/// The largest primes below 2^60, where 256 products fit in 128 bits.
pub(crate) const PRIMES: [u64; 4] =
    [(1 << 60) - 93, (1 << 60) - 107, (1 << 60) - 173, (1 << 60) - 179];

#[derive(Clone, Copy)]
pub(crate) struct Modulus {
    pub prime: u64,
    /// The prime's inverse modulo 2^64: multiplying by it divides a multiple of the prime exactly.
    pub reciprocal: u64,
    /// 2^128 modulo the prime.
    shift_squared: u64,
}

impl Modulus {
    pub fn new(prime: u64) -> Modulus {
        // Each of Newton's steps doubles the correct low bits, of which an odd number starts with 3.
        let step = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(prime.wrapping_mul(x)));
        let shift = (1u128 << 64) % u128::from(prime);
        let shift_squared = (shift * shift % u128::from(prime)) as u64;
        Modulus { prime, reciprocal: (0..5).fold(prime, step), shift_squared }
    }

    /// A whole number as a matrix entry.
    pub fn entry(&self, number: u64) -> u64 {
        self.mul(&number, &self.shift_squared)
    }

    /// A whole number as a plain residue.
    #[inline(always)]
    pub fn residue(&self, number: i128) -> u64 {
        let lifted = number + (number >> 127 & i128::from(self.prime));
        match u64::try_from(lifted) {
            Ok(residue) if residue < self.prime => residue,
            _ => number.rem_euclid(self.prime.into()) as u64,
        }
    }
}

impl Field for Modulus {
    type Value = u64;
    type Sum = u128;

    const MAX_TERMS: usize = 224;

    #[inline(always)]
    fn zero(&self) -> u64 {
        0
    }

    fn one(&self) -> u64 {
        self.entry(1)
    }

    #[inline(always)]
    fn is_zero(&self, value: &u64) -> bool {
        *value == 0
    }

    #[inline(always)]
    fn add(&self, a: &u64, b: &u64) -> u64 {
        (a + b).min((a + b).wrapping_sub(self.prime))
    }

    fn inverse(&self, value: &u64) -> Option<u64> {
        let bezout = (self.mul(value, &1) as i64).extended_gcd(&(self.prime as i64));
        (bezout.gcd == 1).then(|| self.entry(self.residue(bezout.x.into())))
    }

    #[inline(always)]
    fn widen(&self, value: &u64) -> u128 {
        u128::from(*value) << 64
    }

    #[inline(always)]
    fn product(&self, a: &u64, b: &u64) -> u128 {
        u128::from(*a) * u128::from(*b)
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut u128, a: &u64, b: &u64) {
        *sum += self.product(a, b);
    }

    #[inline(always)]
    fn narrow(&self, sum: &u128) -> u64 {
        let mut high = (sum >> 64) as u64;
        // Only a long sum, or one that began from a value, gets this far.
        if high >= self.prime {
            std::hint::cold_path();
            high %= self.prime;
        }
        let multiple = (*sum as u64).wrapping_mul(self.reciprocal);
        let difference = high.wrapping_sub((self.product(&multiple, &self.prime) >> 64) as u64);
        difference.min(difference.wrapping_add(self.prime))
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;

    #[test]
    fn the_primes_pass_fermats_test() {
        for prime in PRIMES.map(BigUint::from) {
            for base in [2u8, 3, 5, 7, 11, 13].map(BigUint::from) {
                assert_eq!(base.modpow(&(&prime - 1u8), &prime), 1u8.into());
            }
        }
    }

    #[test]
    fn the_longest_sum_of_the_largest_values_does_not_overflow() {
        let field = Modulus::new(PRIMES[0]);
        let (largest, mut sum) = (field.prime - 1, field.widen(&(field.prime - 1)));
        (0..Modulus::MAX_TERMS).for_each(|_| field.add_product(&mut sum, &largest, &largest));
        let narrowed = u128::from(field.narrow(&sum));
        assert_eq!((narrowed << 64) % u128::from(field.prime), sum % u128::from(field.prime));
    }
}
