//! The integers modulo eight primes at once, by Montgomery's method.
//!
//! Eight residues of 28 bits make one vector, so an operation yields 224 bits for the price of one.
//! Matrix entries are kept multiplied by 2^32, and a product drops one such factor. So an entry
//! times a plain residue is a plain residue, and right-hand sides need no conversion.

use std::array::from_fn;

use num_integer::Integer;

use crate::field::{Field, Number};
use crate::lanes::lanes;

pub(crate) const LANES: usize = 8;

/// Below 2^28, 256 products fit in 64 bits.
pub(crate) const BITS: u32 = 28;

/// A number below this is its own residue.
const SMALL: i64 = 1 << (BITS - 1);

/// How far below 2^28 the largest primes are, in sets to be tried in turn.
const PRIME_GAPS: [[u32; LANES]; 4] = [
    [57, 89, 95, 119, 125, 143, 165, 183],
    [213, 273, 285, 299, 309, 323, 327, 335],
    [347, 365, 389, 413, 417, 423, 437, 447],
    [449, 459, 477, 479, 495, 507, 515, 519],
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Residues(pub [u32; LANES]);

impl Number for Residues {}

#[derive(Clone, Copy)]
pub(crate) struct Modulus {
    pub primes: [u32; LANES],
    /// Each prime's inverse modulo 2^64: multiplying by it divides a multiple of the prime exactly.
    pub reciprocals: [u64; LANES],
    /// Their low halves.
    pub short_reciprocals: [u32; LANES],
    /// 2^32, which is one as a matrix entry, and 2^64.
    shift: Residues,
    shift_squared: Residues,
}

impl Modulus {
    pub fn all() -> impl Iterator<Item = Modulus> {
        PRIME_GAPS.into_iter().map(|gaps| Modulus::new(gaps.map(|gap| (1 << BITS) - gap)))
    }

    fn new(primes: [u32; LANES]) -> Modulus {
        // Each of Newton's steps doubles the correct low bits, of which an odd number starts with 3.
        let reciprocal = |prime: u64| {
            (0..5).fold(prime, |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(prime.wrapping_mul(x))))
        };
        let power =
            |bits: u32| Residues(primes.map(|prime| ((1u128 << bits) % u128::from(prime)) as u32));
        let reciprocals = primes.map(|prime| reciprocal(prime.into()));
        Modulus {
            primes,
            reciprocals,
            short_reciprocals: reciprocals.map(|word| word as u32),
            shift: power(32),
            shift_squared: power(64),
        }
    }

    /// A plain residue as a matrix entry.
    #[inline]
    pub fn entry(&self, plain: &Residues) -> Residues {
        self.mul(plain, &self.shift_squared)
    }

    /// A whole number for each prime, as plain residues.
    #[inline(never)]
    pub fn residues(&self, numbers: [i128; LANES]) -> Residues {
        Residues(from_fn(|n| match i64::try_from(numbers[n]) {
            Ok(word @ 0..SMALL) => word as u32,
            Ok(word) => word.rem_euclid(self.primes[n].into()) as u32,
            Err(_) => numbers[n].rem_euclid(self.primes[n].into()) as u32,
        }))
    }

    /// [`residues`](Self::residues) of signed words, which are nearly always small.
    #[inline(always)]
    pub fn residues_of_words(&self, words: &[u64; LANES]) -> Residues {
        let magnitudes = words.iter().fold(0, |all, word| all | word.wrapping_add(1 << (BITS - 1)));
        if magnitudes >> BITS != 0 {
            return self.residues_of_large_words(words);
        }
        self.residues_of_small(&lanes!(0, |n| words[n] as u32))
    }

    /// [`residues`](Self::residues) of signed numbers that are smaller than the primes.
    #[inline(always)]
    pub fn residues_of_small(&self, numbers: &[u32; LANES]) -> Residues {
        Residues(lanes!(0, |n| numbers[n].min(numbers[n].wrapping_add(self.primes[n]))))
    }

    #[cold]
    #[inline(never)]
    fn residues_of_large_words(&self, words: &[u64; LANES]) -> Residues {
        self.residues(words.map(|word| (word as i64).into()))
    }
}

impl Field for Modulus {
    type Value = Residues;
    type Sum = [u64; LANES];

    const MAX_TERMS: usize = 224;
    const MAX_LOOSE: u8 = 1 << (32 - BITS);

    #[inline(always)]
    fn zero(&self) -> Residues {
        Residues::default()
    }

    fn one(&self) -> Residues {
        self.shift
    }

    #[inline(always)]
    fn is_zero(&self, value: &Residues) -> bool {
        *value == self.zero()
    }

    #[inline(always)]
    fn add(&self, Residues(a): &Residues, Residues(b): &Residues) -> Residues {
        Residues(lanes!(0, |n| (a[n] + b[n]).min((a[n] + b[n]).wrapping_sub(self.primes[n]))))
    }

    #[inline(always)]
    fn add_loosely(&self, Residues(a): &Residues, Residues(b): &Residues) -> Residues {
        Residues(lanes!(0, |n| a[n] + b[n]))
    }

    #[inline(never)]
    fn inverse(&self, value: &Residues) -> Option<Residues> {
        let Residues(plain) = self.mul(value, &Residues([1; LANES]));
        let bezout: [_; LANES] =
            from_fn(|n| (plain[n] as i32).extended_gcd(&(self.primes[n] as i32)));
        let inverse = self.residues(bezout.map(|bezout| bezout.x.into()));
        bezout.iter().all(|bezout| bezout.gcd == 1).then(|| self.mul(&inverse, &self.shift_squared))
    }

    /// One inverse serves them all, as that of their product gives each by multiplications.
    #[inline(always)]
    fn invert_all(&self, values: &mut [Residues]) -> Option<()> {
        invert_together(self, values)
    }

    #[inline(always)]
    fn widen(&self, Residues(value): &Residues) -> Self::Sum {
        lanes!(0, |n| u64::from(value[n]) << 32)
    }

    #[inline(always)]
    fn product(&self, Residues(a): &Residues, Residues(b): &Residues) -> Self::Sum {
        lanes!(0, |n| u64::from(a[n]) * u64::from(b[n]))
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut Self::Sum, a: &Residues, b: &Residues) {
        let product = self.product(a, b);
        *sum = lanes!(0, |n| sum[n] + product[n]);
    }

    #[inline(always)]
    fn narrow(&self, sum: &Self::Sum) -> Residues {
        Residues(lanes!(0, |n| {
            let (prime, high) = (self.primes[n], (sum[n] >> 32) as u32);
            // The prime is so near 2^28 that the top bits all but give the quotient.
            let high = high - (high >> BITS) * prime;
            let multiple = (sum[n] as u32).wrapping_mul(self.short_reciprocals[n]);
            let surplus = ((u64::from(multiple) * u64::from(prime)) >> 32) as u32;
            let difference = high.min(high.wrapping_sub(prime)).wrapping_sub(surplus);
            difference.min(difference.wrapping_add(prime))
        }))
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn invert_together(field: &Modulus, values: &mut [Residues]) -> Option<()> {
    let (mut product, mut before) = (field.one(), Vec::new());
    for run in values.chunk_by(Number::is) {
        before.push(product);
        product = field.mul(&product, &run[0]);
    }
    let mut inverse = if values.is_empty() { product } else { field.inverse(&product)? };
    for (run, before) in values.chunk_by_mut(Number::is).rev().zip(before.iter().rev()) {
        let own = field.mul(&inverse, before);
        inverse = field.mul(&inverse, &run[0]);
        run.fill(own);
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_primes_are_distinct_primes() {
        let primes: Vec<u32> = Modulus::all().flat_map(|modulus| modulus.primes).collect();
        assert!(primes.is_sorted_by(|a, b| a > b));
        assert!(
            primes
                .iter()
                .all(|&prime| (2..=prime.isqrt()).all(|divisor| !prime.is_multiple_of(divisor)))
        );
    }

    #[test]
    fn sums_of_the_largest_values_narrow_correctly_up_to_the_longest() {
        for field in Modulus::all() {
            let largest = Residues(field.primes.map(|prime| prime - 1));
            let mut sum = field.widen(&largest);
            for _ in 0..Modulus::MAX_TERMS {
                field.add_product(&mut sum, &largest, &largest);
                for (n, prime) in field.primes.map(u64::from).into_iter().enumerate() {
                    let narrowed = u64::from(field.narrow(&sum).0[n]);
                    assert!(narrowed < prime && (narrowed << 32) % prime == sum[n] % prime);
                }
            }
        }
    }
}
