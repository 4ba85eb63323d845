//! Numbers, squares and users' text as they appear in a sentence.

use crate::Square;

/// A number with commas between its thousands.
///
/// ```
/// assert_eq!(board_core::grouped(1_234_567_u32), "1,234,567");
/// ```
pub fn grouped(number: impl Into<u128>) -> String {
    let mut digits = number.into().to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// A count and its noun, in the singular or the plural.
///
/// ```
/// assert_eq!(board_core::counted(1, "roll"), "1 roll");
/// assert_eq!(board_core::counted(2000, "roll"), "2,000 rolls");
/// ```
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Names ascending squares briefly, joining runs and cutting a long list short.
///
/// ```
/// use board_core::{Square, name_squares};
/// assert_eq!(name_squares(&[1, 3, 4, 5].map(Square)), "squares 1, 3–5");
/// ```
pub fn name_squares(squares: &[Square]) -> String {
    const RUNS_SHOWN: usize = 12;
    let mut runs = squares.chunk_by(|a, b| a.0 + 1 == b.0);
    let names = runs.by_ref().take(RUNS_SHOWN).map(|run| match run {
        [first, _, .., last] => format!("{first}–{last}"),
        _ => run.iter().map(Square::to_string).collect::<Vec<_>>().join(", "),
    });
    let names = names.collect::<Vec<_>>().join(", ");
    let noun = if squares.len() == 1 { "square" } else { "squares" };
    match runs.map(|run| run.len() as u64).sum::<u64>() {
        0 => format!("{noun} {names}"),
        rest => format!("{noun} {names} and {} more", grouped(rest)),
    }
}

/// Users' text without the control characters that a terminal or an XML parser would act on.
///
/// ```
/// assert_eq!(board_core::printable("a\x1b[2J\nb"), "a�[2J b");
/// ```
pub fn printable(text: &str) -> String {
    let safe = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '�',
        c if c.is_control() => '�',
        c => c,
    };
    text.chars().map(safe).collect()
}

/// The beginning of users' text, short enough to quote in a message.
pub(crate) fn clipped(text: &str) -> String {
    match text.char_indices().nth(48) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}
