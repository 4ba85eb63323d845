//! Telling numbers that belong to a sentence from numbers that are squares.

use super::token::{Class, Token, words};

/// Whether a line with one number, at `at`, is a title rather than a jump with a spoilt square, as
/// `n/a,25` is.
pub(super) fn is_title(text: &str, tokens: &[Token], at: usize) -> bool {
    let Some(before) = at.checked_sub(1).map(|before| tokens[before]) else { return false };
    let follows_a_space = text[..tokens[at].span.start as usize].ends_with(' ');
    let is_second_end =
        before.class == Class::Arrow || before.class == Class::Comma && !follows_a_space;
    has_prose(tokens) && !is_second_end
}

/// Whether a line has a word of plain prose, as a title has.
pub(super) fn has_prose(tokens: &[Token]) -> bool {
    tokens.iter().filter_map(Token::word).any(|word| word.unknown && !word.has_digits)
}

/// Whether brackets or cell separators set the numbers apart from the unknown words on their
/// line, as in `jumps.put(4, 25);` or `4,25,by the tree`, and unlike `for ages 3-7`.
pub(super) fn stand_apart(tokens: &[Token], numbers: &[usize]) -> bool {
    let is_unknown = |token: &Token| token.word().is_some_and(|word| word.unknown);
    let is_fence = |token: &Token| matches!(token.class, Class::Open | Class::Close | Class::Comma);
    let fenced = |mut outwards: &mut dyn Iterator<Item = &Token>| {
        (&mut outwards)
            .find(|t| is_unknown(t) || is_fence(t) || t.is_number())
            .is_none_or(|t| !is_unknown(t))
    };
    let dashed = tokens[..numbers[0]].iter().any(is_unknown)
        && numbers.len() == 2
        && tokens.get(numbers[0] + 1).is_some_and(|token| token.class == Class::Dash)
        && tokens.get(numbers[0] + 2).is_some_and(Token::is_number);
    let has_code = tokens.iter().any(|token| token.class == Class::Open);
    (has_code || !words(tokens).has_digits)
        && !dashed
        && numbers.iter().all(|&at| {
            fenced(&mut tokens[..at].iter().rev()) && fenced(&mut tokens[at + 1..].iter())
        })
}
