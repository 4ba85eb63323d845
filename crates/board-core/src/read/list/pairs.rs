//! Pairs of squares within one line, with the words around them.

use super::super::draft::Draft;
use super::super::fault::{Cause, Span};
use super::super::vocabulary::{End, join};
use super::token::{Class, Token, words};
use crate::{Kind, Square, number};

/// What the lines above say about this one.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// The section's label.
    pub label: Option<Kind>,
    /// Which end comes first, by the header.
    pub first_end: End,
}

/// A square that is not in a cell of its own.
pub(super) fn square(text: &str) -> Result<Square, Cause> {
    match text.split_once('.') {
        Some((whole, decimals)) if whole.len() <= 3 && decimals.len() == 3 => {
            Err("this could be a decimal or thousands; write the square with digits only".into())
        }
        _ => Ok(Square(number::square(text)?)),
    }
}

/// Reads a line whose numbers, at `numbers` among its tokens, come in pairs. Returns the label
/// that the line leaves in force.
pub(super) fn read(
    draft: &mut Draft,
    tokens: &[Token],
    numbers: &[usize],
    context: Context,
) -> Option<Kind> {
    if let Err((span, cause)) = check_pairing(draft.text, tokens, numbers) {
        draft.faults.add(span, cause);
        return context.label;
    }
    let pairs = numbers.as_chunks::<2>().0;
    let names_kind = |token: &Token| token.word().is_some_and(|word| word.ladder || word.snake);
    let kinds_follow = !tokens[..numbers[0]].iter().any(names_kind)
        && tokens[numbers[numbers.len() - 1]..].iter().any(names_kind);

    let (mut label, mut kind) = (context.label, context.label);
    for (nth, &[first, second]) in pairs.iter().enumerate() {
        let before = &tokens[if nth == 0 { 0 } else { pairs[nth - 1][1] + 1 }..first];
        let after = &tokens[second + 1..pairs.get(nth + 1).map_or(tokens.len(), |pair| pair[0])];
        let naming = if kinds_follow { after } else { before };
        if let Some(at) = naming.iter().rposition(names_kind) {
            kind = words(naming).kind();
            // "Snakes:" heads a section, while a type column speaks for its own row.
            if naming[at..].iter().any(|token| token.class == Class::Colon) {
                label = kind;
            }
        } else if words(before).unknown && before.iter().any(|t| t.class == Class::Colon) {
            (label, kind) = (None, None);
        }
        let between = &tokens[first + 1..second];
        let kind = words(between).kind().or(kind);
        let span = tokens[first].span.through(tokens[second].span);
        let squares = [first, second].map(|at| {
            let span = tokens[at].span;
            draft.accept(span, square(&draft.text[span.range()]))
        });
        if let [Some(a), Some(b)] = squares
            && let Some([first, second]) = draft.accept(span, ends(before, between, context))
            && let Some((jump, kind)) = draft.accept(span, join([(first, a), (second, b)], kind))
        {
            draft.add(jump, kind, span);
        }
    }
    label
}

/// Which end each number of a pair is.
fn ends(before: &[Token], between: &[Token], context: Context) -> Result<[End; 2], Cause> {
    let has = |class| between.iter().any(|token| token.class == class);
    let first = match (words(before).end, words(between).end) {
        (Some(first), Some(second)) => return Ok([first, second]),
        (None, Some(second)) => second.opposite(),
        _ if has(Class::BackArrow) => End::To,
        _ if has(Class::Arrow) => End::From,
        (Some(End::From), None) if has(Class::Dash) => End::From,
        (Some(_), None) => {
            return Err("these look like the same end of two jumps; \
                        write each jump's two squares side by side"
                .into());
        }
        (None, None) => context.first_end,
    };
    Ok([first, first.opposite()])
}

/// Checks that taking the numbers two at a time is what the writer meant.
fn check_pairing(text: &str, tokens: &[Token], numbers: &[usize]) -> Result<(), (Span, Cause)> {
    let span = |a: usize, b: usize| tokens[a].span.through(tokens[b].span);
    let has = |gap: &[Token], class| gap.iter().any(|token| token.class == class);
    if numbers.len() % 2 == 1 {
        let cause = "this line has a number without a partner; \
                     give each jump two squares, written without separators for thousands";
        return Err((span(numbers[0], numbers[numbers.len() - 1]), cause.into()));
    }
    let written = |at: usize| &text[tokens[at].span.range()];
    let in_thousands = |&[a, b]: &[usize; 2]| {
        let gap = &text[tokens[a].span.end as usize..tokens[b].span.start as usize];
        matches!(gap, "," | "\u{a0}" | "\u{202f}") && written(a).len() <= 3 && written(b).len() == 3
    };
    let pairs = numbers.as_chunks::<2>().0;
    let zero_decimals = |&[a, b]: &[usize; 2]| b == a + 2 && written(b).bytes().all(|c| c == b'0');
    if let [first, second] = pairs
        && (pairs.iter().all(in_thousands) || pairs.iter().all(zero_decimals))
        && written(first[1] - 1) == ","
        && !tokens.iter().any(|token| token.class == Class::Open)
    {
        let cause = "this could be two jumps or one jump between numbers with commas in them; \
                     put each jump on its own line, with digits only";
        return Err((span(first[0], second[1]), cause.into()));
    }

    for (nth, next) in numbers.windows(2).enumerate() {
        let gap = &tokens[next[0] + 1..next[1]];
        let muddled = if nth % 2 == 0 {
            let padded = written(next[1]).len() == 3 && written(next[1]).starts_with('0');
            words(gap).unknown
                || has(gap, Class::Close) && has(gap, Class::Open)
                || padded && in_thousands(&[next[0], next[1]]) && written(next[0]).len() < 3
        } else {
            let joins =
                has(gap, Class::Arrow) || has(gap, Class::BackArrow) || has(gap, Class::Dash);
            let only_to = matches!(gap, [word] if words(&[*word]).end == Some(End::To));
            let separates = has(gap, Class::Comma) || has(gap, Class::Close);
            (joins || only_to) && !separates
        };
        if muddled {
            let cause =
                "it is unclear which numbers make a pair here; write each jump as `from to`";
            return Err((span(next[0], next[1]), cause.into()));
        }
    }
    Ok(())
}
