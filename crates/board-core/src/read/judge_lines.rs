//! The lines of a judge's file, as numbers.

use super::fault::{Cause, Span};
use crate::ValueError;
use crate::limits::MAX_SIZE;
use snl_base::clipped;

#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    pub value: u64,
    pub span: Span,
}

/// Why no further line can be read.
#[derive(Debug)]
pub(super) enum Stop {
    /// The text in hand ends here.
    Exhausted,
    Fault(Span, Box<Cause>),
}

impl Stop {
    #[cold]
    pub fn fault(span: Span, cause: impl Into<Cause>) -> Stop {
        Stop::Fault(span, Box::new(cause.into()))
    }
}

pub(super) struct Lines<'a> {
    text: &'a [u8],
    /// Where the next line begins.
    pub at: usize,
    /// Whether the text reaches the end of the file, so that its last line is whole.
    complete: bool,
    numbers: Vec<Number>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8], at: usize, complete: bool) -> Self {
        Lines { text, at, complete, numbers: Vec::new() }
    }

    /// The numbers on the next line that has any. Spreadsheets' separators and quotes, and
    /// comments, are passed over.
    pub fn next_line(&mut self) -> Result<&[Number], Stop> {
        self.numbers.clear();
        loop {
            let rest = &self.text[self.at..];
            let length = match rest.first() {
                None if self.complete && !self.numbers.is_empty() => return Ok(&self.numbers),
                None => return Err(Stop::Exhausted),
                Some(b'\n' | b'\r') if !self.numbers.is_empty() => {
                    self.at += if rest.starts_with(b"\r\n") { 2 } else { 1 };
                    return Ok(&self.numbers);
                }
                Some(b'#') => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                Some(_) => match separator_length(rest) {
                    0 => self.number(rest)?,
                    length => length,
                },
            };
            self.at += length;
        }
    }

    fn number(&mut self, rest: &[u8]) -> Result<usize, Stop> {
        let ends = |&at: &usize| rest[at] == b'#' || separator_length(&rest[at..]) > 0;
        let length = match (0..rest.len()).find(ends) {
            None if !self.complete => return Err(Stop::Exhausted),
            length => length.unwrap_or(rest.len()),
        };
        let span = Span::new(self.at..self.at + length);
        let word = String::from_utf8_lossy(&rest[..length]);
        if self.numbers.len() > 2 * MAX_SIZE as usize {
            return Err(Stop::fault(span, super::vocabulary::too_many_items()));
        }
        let value = crate::whole_number(&word).map_err(|error| match error {
            ValueError::Syntax { .. } => {
                let word = clipped(&word);
                let remedy = "the judge's format has nothing else (for pairs, use --format list)";
                Stop::fault(span, format!("`{word}` is not a whole number; {remedy}"))
            }
            _ => Stop::fault(span, error),
        })?;
        self.numbers.push(Number { value, span });
        Ok(length)
    }

    /// The line at `start`, and where the next begins, if it is exactly `N` (one or two) numbers of
    /// up to three digits, one space apart. That is nearly every line, and it is read from one word
    /// without a loop over its bytes.
    #[inline(always)]
    pub fn plain_line<const N: usize>(&self, start: usize) -> Option<([u32; N], Span, usize)> {
        const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

        let bytes = u64::from_le_bytes(*self.text.get(start..)?.first_chunk()?);
        // Digits have this bit set, and spaces and line ends do not.
        let mut gaps = !bytes & (0x10 * EACH_BYTE);
        let (mut digits, mut first, mut is_plain) = (0, 0, true);
        for nth in 0..N {
            let gap = gaps.trailing_zeros() & !7;
            let bits = gap.wrapping_sub(first);
            // Each number goes to the top of its half of a word, so that each digit has its place.
            let number = ((bytes ^ (0x30 * EACH_BYTE)).wrapping_shr(first) as u32)
                .wrapping_shl(bits.wrapping_neg());
            digits |= u64::from(number) << (32 * nth);
            is_plain = is_plain
                && (8..=24).contains(&bits)
                && (nth + 1 == N || bytes.wrapping_shr(gap) as u8 == b' ');
            (first, gaps) = (gap + 8, gaps & gaps.wrapping_sub(1));
        }
        is_plain =
            is_plain && (digits.wrapping_add(6 * EACH_BYTE) | digits) & (0xf0 * EACH_BYTE) == 0;
        let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
        let numbers = pairs.wrapping_mul(100 << 16 | 1) >> 16;
        let values = std::array::from_fn(|nth| u32::from((numbers >> (32 * nth)) as u16));
        let end = start + first as usize / 8 - 1;
        let next = match self.text.get(end..).filter(|_| is_plain)? {
            [b'\n', ..] => end + 1,
            [b'\r', b'\n', ..] => end + 2,
            _ => return None,
        };
        Some((values, Span::new(start..end), next))
    }
}

fn separator_length(text: &[u8]) -> usize {
    match text {
        [b' ' | b'\t' | b'\n' | b'\r' | b',' | b';' | b'"' | 0x1a, ..] => 1,
        // A no-break space, as left by copying from a web page.
        [0xc2, 0xa0, ..] => 2,
        _ => 0,
    }
}
