//! The size, the die and the rules, as a list gives them.

use super::super::draft::Draft;
use super::super::vocabulary::{key_among, nearest, unknown_key};
use super::pairs;
use super::token::{Class, Token, words};

const KEYS: [&str; 11] = [
    "name",
    "iterations",
    "size",
    "start",
    "die",
    "overshoot",
    "chain",
    "again",
    "streak",
    "enter",
    "enter_on",
];

/// Reads a line such as `die: d8`, if it is one.
pub(super) fn read(draft: &mut Draft, tokens: &[Token], in_body: bool) -> bool {
    let text = draft.text;
    let [name, rest @ ..] = tokens else { return false };
    let name_text = &text[name.span.range()];
    let assigned = rest.first().is_some_and(|token| token.class == Class::Colon);
    let is_value = |token: &&Token| token.is_number() || token.word().is_some();
    let values: Vec<&Token> = rest.iter().filter(is_value).take(5000).collect();
    let (Some(first), Some(last)) = (values.first(), values.last()) else { return false };
    let span = first.span.through(last.span);
    let one_number = values.len() == 1 && first.is_number();
    match key_among(name_text, &KEYS) {
        _ if name.word().is_none() => return false,
        // `take_size` finds the size anywhere in a line, and `start` may name a jump's end.
        Some("size") => return false,
        Some("start") if !one_number || in_body => return false,
        Some("name") if !assigned => return false,
        Some(_) if !assigned && values.len() > 1 && !first.is_number() => return false,
        Some(key) => draft.set(key, &text[span.range()], span),
        None => {
            let said = words(&[*name]);
            let is_slip = nearest(name_text, &KEYS[2..], 0.75).is_some();
            let is_ours = !said.unknown || said.size || said.ladder || said.snake;
            if is_ours || !(assigned && (one_number || is_slip) || one_number && is_slip) {
                return false;
            }
            draft.faults.add(name.span, unknown_key(name_text, &KEYS));
        }
    }
    true
}

/// Takes `size: 48` or `48 squares` out of a line.
pub(super) fn take_size(draft: &mut Draft, tokens: &mut Vec<Token>) {
    let Some(at) = tokens.iter().position(|t| t.word().is_some_and(|word| word.size)) else {
        return;
    };
    let text = draft.text;
    let has_digits = |t: &Token| t.is_number() || t.word().is_some_and(|word| word.has_digits);
    let follows =
        (at + 1..tokens.len()).find(|&n| has_digits(&tokens[n]) || tokens[n].word().is_some());
    let precedes = at.checked_sub(1).filter(|&n| tokens[n].is_number());
    let precedes =
        precedes.filter(|_| text[tokens[at].span.range()].eq_ignore_ascii_case("squares"));
    let Some(value) = precedes.or(follows.filter(|&n| has_digits(&tokens[n]))) else { return };
    let span = tokens[value].span;
    if let Some(size) = draft.accept(span, pairs::square(&text[span.range()])) {
        draft.set("size", &size.to_string(), span);
    }
    tokens.drain(at.min(value)..=at.max(value));
    let mut rest = tokens.iter().filter(|token| token.is_number());
    if let (Some(stray), None) = (rest.next(), rest.next()) {
        let cause = "the size is one number, the last square; write it with digits only";
        draft.faults.add(span.through(stray.span), cause);
        tokens.clear();
    }
}

/// Refuses a line that sets the die or a rule among other things, if this is one. Passing it over
/// would drop the rule, or read its faces as jumps.
pub(super) fn refuse_inline_rule(draft: &mut Draft, tokens: &[Token]) -> bool {
    let is_rule = |pair: &&[Token]| {
        pair[0].word().is_some_and(|word| word.rule) && pair[1].class == Class::Colon
    };
    let Some(rule) = tokens.windows(2).find(is_rule) else { return false };
    let cause = "a list takes the die and each rule on a line of its own, as in `die: d8`; \
                 if this is JSON, remove what comes before its `{`";
    draft.faults.add(rule[0].span, cause);
    true
}
