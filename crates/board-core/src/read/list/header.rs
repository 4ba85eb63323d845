//! Tables: a header that names the columns, and the rows below it.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::super::draft::Draft;
use super::super::fault::{Cause, Span};
use super::super::vocabulary::{End, join, kind_named};
use super::token::{Token, tokens, words};
use crate::rules::folded;
use crate::words::clipped;
use crate::{Kind, Square, ValueError};

/// Columns whose numbers say nothing that the two ends do not.
const REMARKS: [&str; 22] = [
    "",
    "#",
    "id",
    "no",
    "no.",
    "nr",
    "n",
    "num",
    "number",
    "index",
    "row",
    "unnamed:0",
    "name",
    "label",
    "note",
    "notes",
    "comment",
    "comments",
    "description",
    "length",
    "color",
    "colour",
];

enum Column {
    /// One end of a jump; side-by-side tables name the kind too, as in "Snake head".
    End(End, Option<Kind>),
    Kind,
    Remark,
    Unknown(String),
}

pub(super) struct Header {
    columns: Vec<Column>,
    /// The columns of each jump's two ends.
    pairs: Vec<[usize; 2]>,
    /// What separates the cells, and their splitter; none if spaces do.
    cells: Option<(char, Box<Reader>)>,
}

impl Header {
    /// The header that `line` is, if it names both ends of a jump and holds no number.
    pub fn of(line: &str, line_tokens: &[Token], text: &str) -> Option<Header> {
        if words(line_tokens).end.is_none() || line_tokens.len() > 1000 {
            return None;
        }
        let delimiter = ['\t', ';', ',', '|'].into_iter().find(|&c| line.trim().contains(c));
        let header = match delimiter {
            Some(delimiter) => Header::of_cells(line, delimiter, text),
            None => None,
        };
        header.or_else(|| Header::of_words(line_tokens))
    }

    fn of_cells(line: &str, delimiter: char, text: &str) -> Option<Header> {
        let mut splitter = Box::new(ReaderBuilder::new().delimiter(delimiter as u8).build());
        let start = Span::of(line, text).range();
        let (cells, _) = split(&mut splitter, &text[..start.end], start.start);
        let columns =
            cells.iter().map(|(name, span)| Column::named(name, &text[span.range()], text));
        let mut columns = columns.collect::<Option<Vec<_>>>()?;

        // With one end named, as in "square, destination", the one other column is the other end.
        let at =
            |is: fn(&Column) -> bool| (0..columns.len()).filter(|&at| is(&columns[at])).collect();
        let ends: Vec<usize> = at(|column| matches!(column, Column::End(..)));
        let others: Vec<usize> = at(|column| matches!(column, Column::Unknown(_)));
        if let (&[named], &[other]) = (&ends[..], &others[..])
            && let Column::End(end, kind) = columns[named]
        {
            columns[other] = Column::End(end.opposite(), kind);
        }
        Header::pairing(columns, Some((delimiter, splitter)))
    }

    fn of_words(tokens: &[Token]) -> Option<Header> {
        let said = words(tokens);
        if said.unknown || said.links || tokens.iter().any(Token::is_number) {
            return None;
        }
        let mut ends: Vec<End> = tokens.iter().filter_map(|token| token.word()?.end).collect();
        if ends.len() == 3 && ends[1] == End::To && said.kind().is_some() {
            // "Snakes, head to tail"
            ends.remove(1);
        }
        let columns = ends.into_iter().map(|end| Column::End(end, None)).collect();
        Header::pairing(columns, None).filter(|header| header.pairs.len() == 1)
    }

    fn pairing(columns: Vec<Column>, cells: Option<(char, Box<Reader>)>) -> Option<Header> {
        let (mut pairs, mut open) = (Vec::new(), Vec::<(usize, End)>::new());
        for (at, column) in columns.iter().enumerate() {
            let &Column::End(end, _) = column else { continue };
            match open.iter().position(|&(_, first)| first == end.opposite()) {
                Some(partner) => pairs.push([open.remove(partner).0, at]),
                None => open.push((at, end)),
            }
        }
        (open.is_empty() && !pairs.is_empty()).then_some(Header { columns, pairs, cells })
    }

    /// Whether the line might as well be a title, such as "To Sam, from Dad", which if taken for a
    /// header would change what the pairs mean.
    pub fn might_be_title(&self, line: &str, text: &str) -> bool {
        let is_phrase = |cell: &str| {
            let said = words(&tokens(cell, text));
            said.end.is_some() && (said.unknown || said.links) && cell.trim().contains(' ')
        };
        self.first_end() != End::From && line.split([',', ';', '\t', '|']).any(is_phrase)
    }

    /// Which end comes first in a pair.
    pub fn first_end(&self) -> End {
        self.end(self.pairs[0][0]).0
    }

    fn end(&self, column: usize) -> (End, Option<Kind>) {
        match self.columns[column] {
            Column::End(end, kind) => (end, kind),
            _ => unreachable!("only ends are paired"),
        }
    }

    /// Whether `line` is made of this table's cells. Below a header such as "Snakes (head, tail)",
    /// pairs may be written in any way.
    pub fn has_row(&self, line: &str) -> bool {
        let is_row = |&(delimiter, _): &(char, _)| {
            let in_brackets = line.trim_start().starts_with(['(', '[', '{']);
            line.contains(delimiter) && !(in_brackets && self.columns.len() == 2)
        };
        self.cells.as_ref().is_some_and(is_row)
    }

    /// Reads the row that begins at `start`, and returns where it ends: a quoted cell may hold
    /// line breaks.
    pub fn read_row(&mut self, draft: &mut Draft, start: usize, label: Option<Kind>) -> usize {
        let (_, splitter) = self.cells.as_mut().expect("only a delimited table has rows");
        let (cells, end) = split(splitter, draft.text, start);
        let row = Span::new(start..end);
        if draft.text[row.range()].matches('"').count() % 2 == 1
            && cells.iter().any(|c| c.0.contains('\n'))
        {
            draft.faults.add(row, "a quote in this row is never closed; close it or remove it");
        }
        let mut row_kind = None;
        for (at, (cell, span)) in cells.iter().enumerate().filter(|(_, cell)| !cell.0.is_empty()) {
            let has_digits = cell.chars().any(char::is_numeric);
            match self.columns.get(at) {
                Some(Column::Kind) => {
                    let kind = kind_named(&folded(cell));
                    row_kind = draft
                        .accept(*span, kind.ok_or(ValueError::syntax(cell, "snake or ladder")));
                }
                Some(Column::Remark | Column::Unknown(_)) | None if !has_digits => {
                    row_kind = row_kind.or(kind_named(&folded(cell)));
                }
                Some(Column::Unknown(name)) if square(cell).is_ok() => {
                    let remedy = "remove the column, or name it `note`";
                    draft.faults.add(*span, format!("column `{name}` holds a number; {remedy}"));
                }
                None if !cell.starts_with('#') => {
                    draft.faults.add(*span, "this cell is past the header's columns; remove it");
                }
                _ => {}
            }
        }
        for &pair in &self.pairs {
            self.read_pair(draft, &cells, pair, row, row_kind.or(label));
        }
        end
    }

    fn read_pair(
        &self,
        draft: &mut Draft,
        cells: &[(String, Span)],
        pair: [usize; 2],
        row: Span,
        kind: Option<Kind>,
    ) -> Option<()> {
        let filled = |at: usize| cells.get(at).filter(|(cell, _)| !cell.is_empty());
        let (first, second) = match pair.map(filled) {
            [Some(first), Some(second)] => (first, second),
            [None, None] if self.pairs.len() > 1 => return None,
            _ => return draft.accept(row, Err("this row lacks an end of its jump; fill in both")),
        };
        let [(first_end, first_kind), (second_end, second_kind)] = pair.map(|at| self.end(at));
        let ends = [
            (first_end, draft.accept(first.1, square(&first.0))?),
            (second_end, draft.accept(second.1, square(&second.0))?),
        ];
        let span = first.1.through(second.1);
        let (jump, kind) = draft.accept(span, join(ends, first_kind.or(second_kind).or(kind)))?;
        draft.add(jump, kind, span);
        Some(())
    }
}

impl Column {
    /// The column with this name; none if the cell holds data rather than a name.
    fn named(name: &str, raw: &str, text: &str) -> Option<Column> {
        let plain = folded(name);
        if REMARKS.contains(&plain.as_str()) {
            return Some(Column::Remark);
        }
        let tokens = tokens(raw, text);
        if tokens.iter().any(Token::is_number) {
            return None;
        }
        let said = words(&tokens);
        let names_kind = plain.ends_with("type") || plain == "kind" || said.ladder && said.snake;
        Some(match said.end {
            Some(end) if tokens.len() <= 4 => Column::End(end, said.kind()),
            _ if names_kind => Column::Kind,
            _ => Column::Unknown(clipped(name)),
        })
    }
}

/// The trimmed cells of the record that begins at `start`, and where it ends.
fn split(splitter: &mut Reader, text: &str, start: usize) -> (Vec<(String, Span)>, usize) {
    splitter.reset();
    let (mut cells, mut cell) = (Vec::new(), Vec::new());
    let (mut cell_start, mut at) = (start, start);
    loop {
        let mut buffer = [0; 64];
        let (result, read, written) = splitter.read_field(&text.as_bytes()[at..], &mut buffer);
        cell.extend_from_slice(&buffer[..written]);
        at += read;
        let record_end = match result {
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::End => return (cells, at),
        };
        let span = Span::new(cell_start..at - usize::from(read > 0));
        cells.push((String::from_utf8_lossy(&cell).trim().to_owned(), span));
        // No table of jumps is this wide, and the last cell is reported as past the header.
        if record_end || cells.len() > 2000 {
            return (cells, at);
        }
        cell.clear();
        cell_start = at;
    }
}

/// A square in a cell of its own, where a spreadsheet may have grouped its digits or given it
/// decimals.
fn square(cell: &str) -> Result<Square, Cause> {
    let cell = cell.split('#').next().unwrap_or(cell).trim().trim_matches(['"', '\'']);
    let groups: Vec<&str> = cell.split([',', ' ', '\'', '’', '\u{a0}', '\u{202f}']).collect();
    let in_threes = |groups: &[&str]| groups[1..].iter().all(|group| group.len() == 3);
    let plain = match groups[..] {
        [first, _, ..] if first.len() <= 3 && in_threes(&groups) => groups.concat(),
        [_, _] => cell.replace(',', "."),
        _ => cell.to_owned(),
    };
    super::pairs::square(&plain)
}
