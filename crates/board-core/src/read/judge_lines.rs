//! The lines of a judge's file, as numbers.

use super::fault::{Cause, Span};
use crate::ValueError;
use crate::limits::MAX_SIZE;
use crate::words::clipped;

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

    /// Reads the usual short number and the byte after it, without the general reader's cost.
    /// Returns the number and the offset of that byte.
    #[inline(always)]
    fn short_number(bytes: u64) -> Option<(u32, u32)> {
        let digits = bytes as u32 ^ 0x3030_3030;
        let others = (digits.wrapping_add(0x0606_0606) | digits) & 0xf0f0_f0f0;
        let length = others.trailing_zeros() / 8;
        if !(1..=3).contains(&length) {
            return None;
        }
        // With the digits moved to the top of three bytes, one product sums them by their places.
        let aligned = u64::from(digits << (32 - 8 * length) >> 8);
        let spread = aligned & 0xff | (aligned & 0xff00) << 8 | (aligned & 0xff_0000) << 16;
        Some(((spread.wrapping_mul(100 << 32 | 10 << 16 | 1) >> 32 & 0xffff) as u32, length))
    }

    #[inline(always)]
    fn word(&self, at: usize) -> Option<u64> {
        Some(u64::from_le_bytes(*self.text.get(at..)?.first_chunk()?))
    }

    /// Moves past the line end at `at`, if there is one.
    #[inline(always)]
    fn end_line(&mut self, at: usize, byte: u8) -> Option<()> {
        match byte {
            b'\n' => self.at = at + 1,
            b'\r' if self.text.get(at + 1) == Some(&b'\n') => self.at = at + 2,
            _ => return None,
        }
        Some(())
    }

    /// Takes the next line if it is exactly one short number.
    #[inline(always)]
    pub fn plain_count(&mut self) -> Option<u32> {
        let bytes = self.word(self.at)?;
        let (count, length) = Self::short_number(bytes)?;
        self.end_line(self.at + length as usize, (bytes >> (8 * length)) as u8)?;
        Some(count)
    }

    /// Takes the next line if it is exactly two short numbers with a space between.
    #[inline(always)]
    pub fn plain_pair(&mut self) -> Option<(u32, u32, Span)> {
        let (start, bytes) = (self.at, self.word(self.at)?);
        let (from, first) = Self::short_number(bytes)?;
        let rest = bytes >> (8 * first);
        let (to, second) = Self::short_number(rest >> 8)?;
        if rest as u8 != b' ' {
            return None;
        }
        let end = start + (first + 1 + second) as usize;
        self.end_line(end, (rest >> 8 >> (8 * second)) as u8)?;
        Some((from, to, Span::new(start..end)))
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
