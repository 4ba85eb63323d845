//! Building the small arrays that the inner loops work on.

/// An array with `$value` in each `$lane`, after starting from copies of `$blank`.
///
/// `std::array::from_fn` may be left out of line, where it is compiled without the instruction set
/// that was chosen at run time. A plain loop becomes vector instructions in place.
macro_rules! lanes {
    ($blank:expr, |$lane:ident| $value:expr) => {{
        let mut array = std::array::from_fn(|_| $blank);
        let mut $lane = 0;
        for slot in crate::lanes::slots(&mut array) {
            *slot = $value;
            $lane += 1;
        }
        array
    }};
}

pub(crate) use lanes;

/// Tells the compiler that the array's length is a constant, before it has inferred which.
#[inline(always)]
pub(crate) fn slots<T, const N: usize>(array: &mut [T; N]) -> &mut [T; N] {
    array
}
