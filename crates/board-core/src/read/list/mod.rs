//! Lists: pairs of squares as people type them, paste them from code, or export them.
//!
//! Each line is a setting, a label, a header, a title, or pairs. Once the pairs have begun, every
//! number must find a use; and above them, a line that might be a jump is never taken for a title.

mod comments;
mod header;
mod pairs;
mod token;

use super::draft::Draft;
use super::fault::Span;
use super::vocabulary::{End, key_among, nearest, too_many_items, unknown_key};
use crate::{Kind, counted, number};
use comments::{Line, lines};
use header::Header;
use pairs::Context;
use token::{Class, MAX_TOKENS, Token, tokens, words};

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

struct List<'a, 'b> {
    draft: &'b mut Draft<'a>,
    header: Option<Header>,
    label: Option<Kind>,
    /// Whether the label came from a comment, and so lapses at the next comment or empty line.
    label_is_comment: bool,
    /// A label's count, where it stands, and how many jumps came before it.
    section_count: Option<(u64, Span, usize)>,
    /// A lone number above the pairs.
    leading: Option<Span>,
    /// Lines that are titles if a header follows, and otherwise may be jumps.
    doubtful: Vec<Span>,
    /// One named end, as in YAML's `from: 4`, whose partner is due on the next line.
    half: Vec<Token>,
    in_body: bool,
}

pub(super) fn read(draft: &mut Draft) {
    let text = draft.text;
    let mut list = List {
        draft,
        header: None,
        label: None,
        label_is_comment: false,
        section_count: None,
        leading: None,
        doubtful: Vec::new(),
        half: Vec::new(),
        in_body: false,
    };
    let mut resume = 0;
    for line in lines(text) {
        if list.draft.faults.is_full() {
            break;
        }
        if Span::of(line.whole, text).range().start >= resume {
            resume = list.line(line).unwrap_or(0);
        }
    }
    list.finish();
}

impl List<'_, '_> {
    /// Reads one line. Returns where reading resumes, if a table's row ran past the line.
    fn line(&mut self, line: Line) -> Option<usize> {
        let text = self.draft.text;
        let mut found: Vec<Token> = line.code.iter().flat_map(|part| tokens(part, text)).collect();
        let span = Span::of(line.whole, text);
        if found.len() >= MAX_TOKENS {
            self.draft.faults.add(span, too_many_items());
            return None;
        }
        if !found.iter().any(|token| token.is_number() || token.word().is_some()) {
            self.remark(&line);
            return None;
        }
        if let Some(header) = Header::of(line.code[0], &found, text) {
            self.begin_table(header, &found);
            return None;
        }
        if self.setting(&found) {
            return None;
        }
        let is_rule = |pair: &&[Token]| {
            pair[0].word().is_some_and(|word| word.rule) && pair[1].class == Class::Colon
        };
        if let Some(rule) = found.windows(2).find(is_rule).filter(|_| self.header.is_none()) {
            let cause = "a list takes the die and each rule on a line of its own, as in `die: d8`; \
                 if this is JSON, remove what comes before its `{`";
            self.draft.faults.add(rule[0].span, cause);
            return None;
        }
        self.take_size(&mut found);
        let has_numbers = found.iter().any(Token::is_number);
        if let Some(header) = self.header.as_mut().filter(|h| has_numbers && h.has_row(line.whole))
        {
            self.in_body = true;
            return Some(header.read_row(self.draft, span.range().start, self.label));
        }
        self.half.append(&mut found);
        let found = std::mem::take(&mut self.half);
        self.loose(found, span);
        None
    }

    /// A line that is empty or all comment. Some programs write their header as a comment.
    fn remark(&mut self, line: &Line) {
        let text = self.draft.text;
        if std::mem::take(&mut self.label_is_comment) {
            self.begin_section(None);
        }
        let Some(comment) = line.comment else { return };
        let found = tokens(comment, text);
        let said = words(&found);
        if found.iter().any(Token::is_number) {
            return;
        }
        let is_index_column = comment.starts_with([',', ';', '\t']);
        if let Some(header) =
            Header::of(comment, &found, text).filter(|_| is_index_column || !said.unknown)
        {
            self.begin_table(header, &found);
        } else if said.kind().is_some() && !said.unknown {
            self.begin_section(said.kind());
        }
        self.label_is_comment = said.kind().is_some() && !said.unknown;
    }

    fn begin_table(&mut self, header: Header, tokens: &[Token]) {
        let said = words(tokens);
        if said.ladder || said.snake {
            self.begin_section(said.kind());
        }
        if !self.in_body {
            self.doubtful.clear();
        }
        self.header = Some(header);
    }

    fn begin_section(&mut self, label: Option<Kind>) {
        if let Some((count, span, before)) = self.section_count.take() {
            let listed = (self.draft.entries.len() - before) as u64;
            if listed != count {
                let listed = counted(listed, "jump");
                let cause =
                    format!("this counts {count}, but the section lists {listed}; correct it");
                self.draft.faults.add(span, cause);
            }
        }
        (self.label, self.label_is_comment) = (label, false);
    }

    /// Reads a line such as `die: d8`, if it is one.
    fn setting(&mut self, tokens: &[Token]) -> bool {
        let text = self.draft.text;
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
            Some("start") if !one_number || self.in_body => return false,
            Some("name") if !assigned => return false,
            Some(_) if !assigned && values.len() > 1 && !first.is_number() => return false,
            Some(key) => self.draft.set(key, &text[span.range()], span),
            None => {
                let said = words(&[*name]);
                let is_slip = nearest(name_text, &KEYS[2..], 0.75).is_some();
                let is_ours = !said.unknown || said.size || said.ladder || said.snake;
                if is_ours || !(assigned && (one_number || is_slip) || one_number && is_slip) {
                    return false;
                }
                self.draft.faults.add(name.span, unknown_key(name_text, &KEYS));
            }
        }
        true
    }

    /// Takes `size: 48` or `48 squares` out of a line.
    fn take_size(&mut self, tokens: &mut Vec<Token>) {
        let Some(at) = tokens.iter().position(|t| t.word().is_some_and(|word| word.size)) else {
            return;
        };
        let text = self.draft.text;
        let has_digits = |t: &Token| t.is_number() || t.word().is_some_and(|word| word.has_digits);
        let follows =
            (at + 1..tokens.len()).find(|&n| has_digits(&tokens[n]) || tokens[n].word().is_some());
        let precedes = at.checked_sub(1).filter(|&n| tokens[n].is_number());
        let precedes =
            precedes.filter(|_| text[tokens[at].span.range()].eq_ignore_ascii_case("squares"));
        let Some(value) = precedes.or(follows.filter(|&n| has_digits(&tokens[n]))) else { return };
        let span = tokens[value].span;
        if let Some(size) = self.draft.accept(span, pairs::square(&text[span.range()])) {
            self.draft.set("size", &size.to_string(), span);
        }
        tokens.drain(at.min(value)..=at.max(value));
        let mut rest = tokens.iter().filter(|token| token.is_number());
        if let (Some(stray), None) = (rest.next(), rest.next()) {
            let cause = "the size is one number, the last square; write it with digits only";
            self.draft.faults.add(span.through(stray.span), cause);
            tokens.clear();
        }
    }

    /// Reads a line that is not part of a table.
    fn loose(&mut self, tokens: Vec<Token>, line: Span) {
        let said = words(&tokens);
        let mut numbers: Vec<usize> =
            (0..tokens.len()).filter(|&at| tokens[at].is_number()).collect();
        let has = |class| tokens.iter().any(|token| token.class == class);
        let is_code = has(Class::Open) || has(Class::Close) || has(Class::Colon);
        let is_label = said.kind().is_some() && (!said.unknown || is_code);
        if has(Class::Date) && !self.in_body {
            return;
        }
        match numbers[..] {
            _ if has(Class::Date) => {}
            [] if said.has_digits && !is_code && (self.in_body || !has_prose(&tokens)) => {}
            [] if tokens.iter().any(|token| token.word().is_some()) => {
                return self.begin_section(said.kind().filter(|_| is_label));
            }
            [] => return,
            [_] if said.end.is_some() && !said.unknown => {
                self.half = tokens;
                return;
            }
            [at] if !said.unknown => return self.lone_number(tokens[at].span, said.kind()),
            [at] if !self.in_body && is_title(self.draft.text, &tokens, at) => return,
            _ if !said.unknown || stand_apart(&tokens, &numbers) => {
                if numbers.len() % 2 == 1 && self.is_ordinal(&tokens, numbers[0]) {
                    numbers.remove(0);
                }
                if words(&tokens[..numbers[0]]).kind().is_some_and(|kind| Some(kind) != self.label)
                {
                    // A jump of the other kind ends what the section's count covers.
                    self.begin_section(self.label);
                }
                let first_end = self.header.as_ref().map_or(End::From, Header::first_end);
                let context = Context { label: self.label, first_end };
                self.label = pairs::read(self.draft, &tokens, &numbers, context);
                self.in_body = true;
                return;
            }
            _ => {}
        }
        self.doubtful.extend((self.doubtful.len() < 100).then_some(line));
    }

    /// Whether a line's first number only numbers the line, as in `2. 13 to 46`.
    fn is_ordinal(&self, tokens: &[Token], at: usize) -> bool {
        let text = self.draft.text;
        let marked = text[tokens[at].span.end as usize..].starts_with(['.', ')', ':']);
        let next = self.draft.entries.len() as u64 + 1;
        let counts = number::whole_number(&text[tokens[at].span.range()]);
        marked && tokens[at + 1..].iter().any(Token::is_number) && counts.is_ok_and(|n| n <= next)
    }

    /// A number alone on its line, or beside a label.
    fn lone_number(&mut self, span: Span, label: Option<Kind>) {
        let opens_section = self.label.is_some() && self.section_count.is_none() && !self.in_body;
        if label.is_some() || opens_section {
            self.begin_section(label.or(self.label));
            let count = number::whole_number(&self.draft.text[span.range()]);
            let count = self.draft.accept(span, count);
            self.section_count = count.map(|count| (count, span, self.draft.entries.len()));
        } else if !self.in_body && self.leading.is_none() {
            self.leading = Some(span);
        } else {
            let cause = "this number has no partner; give each jump two squares on one line \
                         (for counted lists of ladders and snakes, see --format judge)";
            self.draft.faults.add(span, cause);
        }
    }

    fn finish(mut self) {
        self.begin_section(None);
        if let Some(end) = self.half.iter().find(|token| token.is_number()) {
            self.draft.faults.add(end.span, "this jump has only one end; give the other");
        }
        for &span in &self.doubtful {
            let cause = "this line has numbers but is not a jump; \
                         write it as two squares, or make it a comment with #";
            self.draft.faults.add(span, cause);
        }
        let Some(span) = self.leading else {
            if self.draft.entries.is_empty()
                && self.draft.settings.size.is_none()
                && self.draft.faults.is_empty()
            {
                self.draft.faults.add(
                    None,
                    "it lists no jumps and no size; write a pair such as `4 25` on each line",
                );
            }
            return;
        };
        let leading = &self.draft.text[span.range()];
        let number = number::whole_number(leading).ok();
        let is_count = number == Some(self.draft.entries.len() as u64);
        if !is_count && number != self.draft.settings.size.map(u64::from).or(Some(u64::MAX)) {
            self.draft.set("size", leading, span);
        }
    }
}

/// Whether a line with one number, at `at`, is a title rather than a jump with a spoilt square, as
/// `n/a,25` is.
fn is_title(text: &str, tokens: &[Token], at: usize) -> bool {
    let Some(before) = at.checked_sub(1).map(|before| tokens[before]) else { return false };
    let follows_a_space = text[..tokens[at].span.start as usize].ends_with(' ');
    let is_second_end =
        before.class == Class::Arrow || before.class == Class::Comma && !follows_a_space;
    has_prose(tokens) && !is_second_end
}

/// Whether a line has a word of plain prose, as a title has.
fn has_prose(tokens: &[Token]) -> bool {
    tokens.iter().filter_map(Token::word).any(|word| word.unknown && !word.has_digits)
}

/// Whether brackets or cell separators set the numbers apart from the unknown words on their
/// line, as in `jumps.put(4, 25);` or `4,25,by the tree`, and unlike `for ages 3-7`.
fn stand_apart(tokens: &[Token], numbers: &[usize]) -> bool {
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
