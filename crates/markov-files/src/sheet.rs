//! A text as rows of cells, without its comments, titles, and empty rows and columns.

use markov_exact::parse_fraction;
use rustc_hash::FxHashSet;
use snl_base::{Cell, Cells, Span, clipped, counted};

use crate::Fault;
use crate::draft::number;
use crate::lines::lines;

pub(crate) struct Sheet<'a> {
    pub text: &'a str,
    /// All are as wide as the last. A header that left out its corner has been given one.
    pub rows: Vec<Vec<Cell>>,
    /// The rows that were passed over above them.
    titles: Vec<Vec<Cell>>,
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '%']) || line.starts_with("//")
}

fn has_content(line: &&str) -> bool {
    line.contains(char::is_alphanumeric)
}

/// The rows, and the last comment above them. A line that opens like a comment is a row if that is
/// the name of a state, such as `#1`, to which another row leads.
fn read_rows<'a>(text: &'a str, cells: &mut Option<Cells>) -> (Vec<Vec<Cell>>, Option<&'a str>) {
    let (mut all, mut read_to) = (Vec::new(), 0);
    for line in lines(text).filter(has_content) {
        let start = Span::of(untrimmed(text, line), text).start as usize;
        if start >= read_to {
            // An open quote in a comment must not swallow the lines below it.
            let end = if is_comment(line) { Span::of(line, text).end as usize } else { text.len() };
            let row;
            (row, read_to) = split(&text[..end], start, line, cells);
            all.push((line, row));
        }
    }
    let names: FxHashSet<String> = all
        .iter()
        .flat_map(|(_, row)| row.iter().skip(1))
        .filter(|cell| is_comment(&cell.0) && has_content(&&*cell.0))
        .map(|cell| cell.0.clone())
        .collect();
    let is_row = |(line, row): &(&str, Vec<Cell>)| !is_comment(line) || names.contains(&row[0].0);
    let above = all.iter().take_while(|line| !is_row(line)).last();
    let comment = above.map(|(line, _)| line.trim_start_matches(['#', '%', '/', ' ']));
    (all.into_iter().filter(is_row).map(|(_, row)| row).collect(), comment)
}

impl<'a> Sheet<'a> {
    pub fn new(text: &'a str) -> Result<Self, Fault> {
        let last = lines(text).filter(has_content).max_by_key(|line| !is_comment(line));
        let mut cells = last.and_then(|last| delimiter(untrimmed(text, last))).map(Cells::at);
        let (rows, comment) = read_rows(text, &mut cells);
        if rows.is_empty() {
            return Err(Fault::new("it holds no chain"));
        }
        let mut sheet = Sheet { text, rows, titles: Vec::new() };
        sheet.drop_titles();
        // NumPy writes its header as a comment.
        let header = comment
            .map(|line| split(text, Span::of(line, text).start as usize, line, &mut cells).0);
        if let Some(header) = header.filter(|header| sheet.lacks(header, cells.is_some())) {
            sheet.rows.insert(0, header);
        }
        sheet.square_off()?;
        Ok(sheet)
    }

    pub fn width(&self) -> usize {
        self.rows.last().map_or(0, Vec::len)
    }

    /// Whether `header` fits above rows that have none.
    fn lacks(&self, header: &[Cell], is_delimited: bool) -> bool {
        let has_number = self.rows[0].iter().any(|cell| number(&cell.0).is_some());
        let is_header = is_delimited && header.iter().all(|cell| !cell.0.contains(' '))
            || crate::edges::is_header(header);
        is_header
            && header.len() == self.width()
            && has_number
            && self.rows[0].iter().all(|cell| !cell.0.is_empty())
    }

    /// A title comes before the first number, and is no header: it has one cell, or the wrong
    /// number of them, or another row without numbers follows it.
    fn drop_titles(&mut self) {
        let (width, rows) = (self.width(), &self.rows);
        let is_wordy = |row: &[Cell]| row.iter().all(|cell| number(&cell.0).is_none());
        let is_title = |&nth: &usize| {
            let filled: Vec<&Cell> = rows[nth].iter().filter(|cell| !cell.0.is_empty()).collect();
            let begins_with_word = filled.first().is_some_and(|cell| number(&cell.0).is_none());
            let fits = (width.saturating_sub(1)..=width).contains(&rows[nth].len());
            begins_with_word
                && (filled.len() == 1 && width > 2 || !fits || is_wordy(&rows[nth + 1]))
        };
        let count = (0..rows.len() - 1).take_while(is_title).count();
        self.titles = self.rows.drain(..count).collect();
    }

    fn square_off(&mut self) -> Result<(), Fault> {
        let width = self.width();
        if self.rows.len() > 1 && self.rows[0].len() + 1 == width && self.rows[1].len() == width {
            let corner = (String::new(), self.rows[0][0].1);
            self.rows[0].insert(0, corner);
        }
        let is_spare = |column: &usize| {
            self.rows.iter().all(|row| row.get(*column).is_none_or(|cell| cell.0.is_empty()))
        };
        let widest = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        // In a square of numbers an empty column is zeros, and no margin.
        let is_square = widest == self.rows.len()
            && self.rows.iter().flatten().all(|c| c.0.is_empty() || number(&c.0).is_some());
        let (left, right) = match is_square {
            true => (0, 0),
            false => (
                (0..widest).take_while(is_spare).count(),
                (0..widest).rev().take_while(is_spare).count(),
            ),
        };
        let end = widest - right;
        if let Some(row) = self.rows.iter().find(|row| row.len() < end) {
            let cause = format!(
                "this row has {}, and another has {end}",
                counted(row.len() as u64, "cell")
            );
            return Err(Fault::at(self.text, span(row), cause));
        }
        for row in &mut self.rows {
            row.truncate(end);
            row.drain(..left.min(end));
        }
        if self.width() == 0 { Err(Fault::new("it holds no chain")) } else { Ok(()) }
    }

    /// Refuses a title that is really a broken row, as it begins with a state.
    pub fn check_titles(&self, is_state: impl Fn(&str) -> bool) -> Result<(), Fault> {
        let is_row = |title: &&Vec<Cell>| title.len() > 1 && is_state(&title[0].0);
        self.titles.iter().find(is_row).map_or(Ok(()), |row| {
            let cause =
                format!("this row for state {} is not like those below it", clipped(&row[0].0));
            Err(Fault::at(self.text, span(row), cause))
        })
    }

    pub fn shapeless(&self) -> Fault {
        Fault::new(format!(
            "{} of {} make neither a square matrix nor rows of `from,to,probability`",
            counted(self.rows.len() as u64, "row"),
            counted(self.width() as u64, "cell")
        ))
    }
}

pub(crate) fn span(row: &[Cell]) -> Span {
    row[0].1.through(row[row.len() - 1].1)
}

/// A state's name. Programs write the number 3 as `3.0` or `3.000e+00` too.
pub(crate) fn name(cell: &str) -> String {
    let whole = parse_fraction(cell).filter(|_| cell.contains('.')).map(|number| number.reduced());
    whole
        .filter(|number| number.is_integer())
        .map_or_else(|| cell.to_owned(), |number| number.to_string())
}

/// A trimmed `line` with the tabs around it, which stand for empty cells.
fn untrimmed<'a>(text: &'a str, line: &str) -> &'a str {
    let range = Span::of(line, text).range();
    let start = text[..range.start].trim_end_matches([' ', '\t']).len();
    &text[start..text.len() - text[range.end..].trim_start_matches([' ', '\t']).len()]
}

/// The delimiter outside quotes; none if there are only spaces.
fn delimiter(line: &str) -> Option<char> {
    let outside: String = line.split('"').step_by(2).collect();
    let is_used = |&c: &char| {
        if c == '\t' {
            outside.trim().contains(c) || outside.contains("\t\t")
        } else {
            outside.contains(c)
        }
    };
    [';', '|', '\t', ','].into_iter().find(is_used)
}

fn split(text: &str, start: usize, line: &str, cells: &mut Option<Cells>) -> (Vec<Cell>, usize) {
    if let Some(cells) = cells {
        return cells.split(text, start);
    }
    let (mut row, mut rest) = (Vec::new(), line);
    while !rest.is_empty() {
        let quoted = rest.strip_prefix('"').and_then(|inside| inside.split_once('"'));
        let (word, after) =
            quoted.or_else(|| rest.split_once(char::is_whitespace)).unwrap_or((rest, ""));
        row.push((word.to_owned(), Span::of(word, text)));
        rest = after.trim_start();
    }
    (row, start)
}
