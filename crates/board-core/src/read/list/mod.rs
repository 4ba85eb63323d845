//! Lists: pairs of squares as people type them, paste them from code, or export them.
//!
//! Each line is a setting, a label, a header, a title, or pairs. Once the pairs have begun, every
//! number must find a use; and above them, a line that might be a jump is never taken for a title.

mod comments;
mod header;
mod pairs;
mod prose;
mod settings;
mod token;

use super::draft::Draft;
use super::fault::Span;
use super::vocabulary::{End, too_many_items};
use crate::{Kind, counted, number};
use comments::{Line, lines};
use header::Header;
use pairs::Context;
use prose::{has_prose, is_title, stand_apart};
use token::{Class, MAX_TOKENS, Token, tokens, words};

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
    /// The number of the last numbered line.
    ordinal: u64,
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
        ordinal: 0,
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
            if header.might_be_title(line.code[0], text) {
                let cause = "this could be a header or a title; name the columns `from` and `to`, or make it a comment with #";
                self.draft.faults.add(span, cause);
            }
            self.begin_table(header, &found);
            return None;
        }
        if settings::read(self.draft, &found, self.in_body)
            || self.header.is_none() && settings::refuse_inline_rule(self.draft, &found)
        {
            return None;
        }
        settings::take_size(self.draft, &mut found);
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
        if let Some(header) = Header::of(comment, &found, text)
            .filter(|_| is_index_column || !(said.unknown || said.links))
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
    fn is_ordinal(&mut self, tokens: &[Token], at: usize) -> bool {
        let (text, span) = (self.draft.text, tokens[at].span);
        // A colon alone would make it a key, as in `4: 25`.
        let marks: &[char] =
            if words(&tokens[..at]).kind().is_some() { &['.', ')', ':'] } else { &['.', ')'] };
        let is_marked = text[span.end as usize..].starts_with(marks)
            && tokens[at + 1..].iter().any(Token::is_number);
        let next = number::whole_number(&text[span.range()])
            .ok()
            .filter(|&n| is_marked && (n == 1 || n == self.ordinal + 1));
        self.ordinal = next.unwrap_or(self.ordinal);
        next.is_some()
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
