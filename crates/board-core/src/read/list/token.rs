//! Splitting one line of a list into numbers, words and marks.

use heck::ToSnakeCase;

use super::super::fault::Span;
use super::super::vocabulary::{End, kind_named};
use crate::Kind;
use crate::limits::MAX_SIZE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    /// Digits that stand alone, with any sign or decimals attached to them.
    Number,
    Date,
    Word(Word),
    /// `->`, `=>`, `→` and the like.
    Arrow,
    /// `<-` or `←`.
    BackArrow,
    Open,
    Close,
    /// A comma, semicolon, tab or bar.
    Comma,
    /// A colon or an equals sign.
    Colon,
    Dash,
    /// Any other mark.
    Other,
}

/// What a word, or the parts of an identifier such as `snakeHeads`, say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Word {
    pub ladder: bool,
    pub snake: bool,
    pub end: Option<End>,
    pub size: bool,
    /// Whether it names the die or a rule.
    pub rule: bool,
    /// Whether it is one of the small words of a sentence.
    pub links: bool,
    /// Whether some part is outside the vocabulary.
    pub unknown: bool,
    pub has_digits: bool,
}

/// Words that may stand around a pair, or in a column's name, without changing it.
const NOUNS: [&str; 16] = [
    "cell", "field", "index", "jump", "jumps", "kind", "no", "num", "number", "point", "pos",
    "position", "space", "square", "tile", "type",
];

/// Words that may stand around a pair, and that mark a sentence rather than a header.
const LINKS: [&str; 13] = [
    "a", "at", "climb", "climbs", "down", "go", "goes", "lead", "leads", "on", "takes", "the", "up",
];

const RULES: [&str; 9] =
    ["die", "dice", "faces", "sides", "overshoot", "chain", "again", "streak", "enter"];

impl Word {
    pub fn of(text: &str) -> Word {
        let mut word = Word { has_digits: text.chars().any(char::is_numeric), ..Word::default() };
        for part in text.to_snake_case().split('_').filter(|part| !part.is_empty()) {
            // A lone S or L names a kind; the S of "Sam's" or `s_max` does not.
            let kind = kind_named(part).filter(|_| part.len() > 1 || text.len() == 1);
            match (kind, End::named(part)) {
                (Some(Kind::Ladder), _) => word.ladder = true,
                (Some(Kind::Snake), _) => word.snake = true,
                (_, Some(end)) => word.end = Some(end),
                _ if part == "size" || part == "squares" => word.size = true,
                _ if RULES.contains(&part) => (word.rule, word.unknown) = (true, true),
                _ if LINKS.contains(&part) => word.links = true,
                _ => word.unknown |= !NOUNS.contains(&part),
            }
        }
        word
    }

    /// The kind it names, unless it names both.
    pub fn kind(self) -> Option<Kind> {
        match (self.ladder, self.snake) {
            (true, false) => Some(Kind::Ladder),
            (false, true) => Some(Kind::Snake),
            _ => None,
        }
    }

    /// What several words say together.
    pub fn and(self, next: Word) -> Word {
        Word {
            ladder: self.ladder || next.ladder,
            snake: self.snake || next.snake,
            end: next.end.or(self.end),
            size: self.size || next.size,
            rule: self.rule || next.rule,
            links: self.links || next.links,
            unknown: self.unknown || next.unknown,
            has_digits: self.has_digits || next.has_digits,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub class: Class,
    pub span: Span,
}

impl Token {
    pub fn word(&self) -> Option<Word> {
        if let Class::Word(word) = self.class { Some(word) } else { None }
    }

    pub fn is_number(&self) -> bool {
        self.class == Class::Number
    }
}

/// What all the words among some tokens say together.
pub(super) fn words(tokens: &[Token]) -> Word {
    tokens.iter().filter_map(Token::word).fold(Word::default(), Word::and)
}

/// More tokens than the longest valid line has; the rest of such a line is not split.
pub(super) const MAX_TOKENS: usize = 4 * MAX_SIZE as usize;

/// The tokens of `line`, which is part of `text`. Spaces and quotes make none.
pub(super) fn tokens(line: &str, text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let (mut rest, mut previous) = (line, ' ');
    while let Some(first) = rest.chars().next().filter(|_| tokens.len() < MAX_TOKENS) {
        let (class, length) = next_token(rest, first, previous);
        let (token, after) = rest.split_at(length);
        tokens.extend(class.map(|class| Token { class, span: Span::of(token, text) }));
        (rest, previous) = (after, token.chars().next_back().unwrap_or(first));
    }
    tokens
}

fn next_token(rest: &str, first: char, previous: char) -> (Option<Class>, usize) {
    let width = first.len_utf8();
    // `4-25` and `4--25` are pairs, `-4` and `.5` are numbers, though not squares.
    let signs_a_number = matches!(first, '-' | '−' | '.')
        && !(previous.is_alphanumeric() || "-−.)]\"'".contains(previous))
        && rest[width..].starts_with(|c: char| c.is_ascii_digit());
    if first.is_alphanumeric() || first == '_' || signs_a_number {
        let length = date_length(rest).unwrap_or(0);
        if length > 0 {
            return (Some(Class::Date), length);
        }
        let length = width + run_length(&rest[width..], first);
        let text = &rest[..length];
        let has_exponent = first.is_ascii_digit() && text.parse::<f64>().is_ok();
        let numeric = has_exponent || text.chars().all(|c| c.is_ascii_digit() || "-−.".contains(c));
        return (Some(if numeric { Class::Number } else { Class::Word(Word::of(text)) }), length);
    }
    let class = match first {
        '\t' | ',' | ';' | '|' => Class::Comma,
        '"' | '\'' | '“' | '”' | '‘' | '’' | '`' | '\u{feff}' => return (None, width),
        _ if first.is_whitespace() => return (None, width),
        '(' | '[' | '{' => Class::Open,
        ')' | ']' | '}' => Class::Close,
        ':' | '=' => Class::Colon,
        '-' | '–' | '—' | '−' => Class::Dash,
        '<' | '←' | '⇐' | '⟵' | '⬅' => {
            let shaft = rest[width..].bytes().take_while(|byte| b"-=".contains(byte)).count();
            return (Some(Class::BackArrow), width + shaft);
        }
        '>' | '→' | '⇒' | '⟶' | '➔' | '➜' | '➝' | '➡' | '↦' | '↑' | '↓' | '↗' | '↘' => {
            Class::Arrow
        }
        _ => Class::Other,
    };
    (Some(class), width)
}

/// How far a word or number goes on: through a decimal point, the sign of an exponent, or the apostrophe of "Sam's".
fn run_length(rest: &str, mut previous: char) -> usize {
    let mut chars = rest.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let next = chars.peek().map_or(' ', |&(_, next)| next);
        let joins = match c {
            '.' => previous.is_ascii_digit() && next.is_ascii_digit(),
            '+' => matches!(previous, 'e' | 'E') && next.is_ascii_digit(),
            '\'' | '’' => previous.is_alphanumeric() && next.is_alphanumeric(),
            _ => c.is_alphanumeric() || c == '_',
        };
        if !joins {
            return at;
        }
        previous = c;
    }
    rest.len()
}

/// The length of a date such as 2024-01-31 or 31/01/2024 at the start of `rest`.
fn date_length(rest: &str) -> Option<usize> {
    let in_date = |byte: &u8| byte.is_ascii_digit() || b"-/.".contains(byte);
    let date = &rest[..rest.bytes().take(11).take_while(in_date).count()];
    let mut parts = date.split(['-', '/', '.']).map(|part| part.parse::<u32>().ok());
    match [parts.next()??, parts.next()??, parts.next()??] {
        [1900..2200, 1..=12, 1..=31] | [1..=31, 1..=31, 1900..2200] if parts.next().is_none() => {
            Some(date.len())
        }
        _ => None,
    }
}
