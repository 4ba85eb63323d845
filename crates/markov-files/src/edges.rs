//! Rows of `from,to,probability`. Under a header they may be in any order, among columns of rewards.

use rustc_hash::FxHashMap;
use snl_base::{Cell, clipped};

use crate::Fault;
use crate::draft::{Draft, number};
use crate::sheet::{Sheet, name, span};

/// What a header may call the three columns, without `state` and anything but letters.
const HEADINGS: [&[&str]; 3] = [
    &["from", "source", "src", "", "current", "start", "origin", "i", "row"],
    &["to", "target", "dst", "dest", "destination", "next", "end", "j", "col", "column"],
    &[
        "probability",
        "prob",
        "p",
        "pr",
        "chance",
        "weight",
        "count",
        "value",
        "x",
        "transitionprobability",
    ],
];

/// Where from, to and the probability stand under `header`, if it names them all.
fn columns(header: &[Cell]) -> Option<[usize; 3]> {
    let word = |cell: &Cell| {
        let letters: String = cell.0.to_lowercase().chars().filter(|c| c.is_alphabetic()).collect();
        (!letters.is_empty()).then(|| letters.replace("state", ""))
    };
    let words: Vec<Option<String>> = header.iter().take(100).map(word).collect();
    let find = |names: &[&str]| {
        names.iter().find_map(|&name| words.iter().position(|word| word.as_deref() == Some(name)))
    };
    Some([find(HEADINGS[0])?, find(HEADINGS[1])?, find(HEADINGS[2])?])
}

pub(crate) fn is_header(row: &[Cell]) -> bool {
    columns(row).is_some()
}

/// Whether the sheet is plainly an edge list. A matrix's states may have such names too.
pub(crate) fn has_header(sheet: &Sheet) -> bool {
    is_header(&sheet.rows[0]) && sheet.rows.len().abs_diff(sheet.width()) > 1
        || columns(&sheet.rows[0])
            .is_some_and(|[from, ..]| sheet.rows[0][from].0.eq_ignore_ascii_case("from"))
}

/// None if the sheet has not the shape of an edge list.
pub(crate) fn read<'a>(sheet: &'a Sheet) -> Option<Result<Draft<'a>, Fault>> {
    if let Some(columns) = columns(&sheet.rows[0]) {
        // A column with no heading holds the row numbers that R and pandas write, and one with no
        // number holds remarks.
        let is_reward = |(nth, cell): &(usize, &Cell)| {
            let has_number = sheet.rows[1..].iter().any(|row| number(&row[*nth].0).is_some());
            !columns.contains(nth) && !cell.0.is_empty() && has_number
        };
        let rewards = sheet.rows[0]
            .iter()
            .enumerate()
            .filter(is_reward)
            .map(|(nth, cell)| (nth, cell.0.as_str()));
        return Some(read_rows(sheet, &sheet.rows[1..], columns, &rewards.collect::<Vec<_>>()));
    }
    let is_state = |cell: &Cell| number(&cell.0).is_none_or(|number| number.reduced().is_integer());
    let fits = sheet.width() == 3 && sheet.rows.iter().all(|row| row[..2].iter().all(is_state));
    fits.then(|| match number(&sheet.rows[0][2].0) {
        None if sheet.rows.len() > 1 => Err(Fault::at(
            sheet.text,
            span(&sheet.rows[0]),
            "expected a transition, or the header `from,to,probability`",
        )),
        _ => read_rows(sheet, &sheet.rows, [0, 1, 2], &[]),
    })
}

fn read_rows<'a>(
    sheet: &'a Sheet,
    rows: &'a [Vec<Cell>],
    [from, to, probability]: [usize; 3],
    rewards: &[(usize, &str)],
) -> Result<Draft<'a>, Fault> {
    let mut draft = Draft::new(sheet.text);
    // Each state's first mention, and the row of each transition that has rewards.
    let (mut mentions, mut paid) = (Vec::<&Cell>::new(), FxHashMap::default());
    for row in rows {
        let mut state = |cell: &'a Cell| {
            if cell.0.is_empty() {
                return Err(Fault::at(sheet.text, span(row), "this row lacks a state"));
            }
            let state = draft.builder.state(&name(&cell.0));
            mentions.extend((state == mentions.len()).then_some(cell));
            Ok(state)
        };
        let (from, to) = (state(&row[from])?, state(&row[to])?);
        let chance = draft.chance(&row[probability].0, row[probability].1)?;
        draft.note_row(from, span(row));
        draft.builder.transition_with(from, to, chance);
        if !rewards.is_empty() && paid.insert((from, to), ()).is_some() {
            return Err(Fault::at(
                sheet.text,
                span(row),
                "with rewards, a transition can be given only once",
            ));
        }
        for &(column, reward) in rewards {
            let amount = draft.amount(&row[column].0, row[column].1)?;
            draft.builder.reward(reward, from, Some(to), amount);
        }
    }
    sheet.check_titles(|word| mentions.iter().any(|cell| cell.0 == word))?;
    check_spelling(&draft, &mentions).map(|()| draft)
}

/// A state that has no row absorbs, so a slip in its letter case, or a full stop, would silently make one.
fn check_spelling(draft: &Draft, mentions: &[&Cell]) -> Result<(), Fault> {
    let mut spellings = FxHashMap::default();
    for (state, cell) in mentions.iter().enumerate() {
        let Some(other) = spellings.insert(cell.0.trim_end_matches('.').to_lowercase(), state)
        else {
            continue;
        };
        if let Some(lone) = [state, other].into_iter().find(|&state| !draft.has_row(state)) {
            let [own, like] = [lone, state + other - lone].map(|state| clipped(&mentions[state].0));
            let cause = format!(
                "`{own}` differs from `{like}` only in letter case or a full stop; spell them alike, or add the row `{own},{own},1`"
            );
            return Err(Fault::at(draft.text, mentions[lone].1, cause));
        }
    }
    Ok(())
}
