//! The layouts in which contests count their jumps, told apart by the beginning of the file.

use super::judge_lines::{Lines, Number};
use crate::{Kind, Square};

/// How many lists are enough to show that a file has the usual layout.
const SAMPLE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// A counted list of ladders, then one of snakes.
    Usual,
    /// The same, with both counts on one line.
    Older,
    SnakesFirst,
    /// One counted list of both kinds, whose highest square in the sample is this.
    Mixed(Square),
}

/// What one counted list holds.
#[derive(Default)]
struct List {
    ups: bool,
    downs: bool,
    highest: u64,
}

impl Layout {
    /// The layout of `boards` boards, which begin at `lines`. A file that fits no other is taken
    /// for the usual one, so that its faults are told in those terms.
    pub fn of(mut lines: Lines, boards: u64, is_whole_file: bool) -> Layout {
        let first = lines.at;
        if lines.next_line().is_ok_and(|line| line.len() == 2) {
            return Layout::Older;
        }
        lines.at = first;
        let mut lists: Vec<List> =
            std::iter::from_fn(|| next_list(&mut lines)).take(SAMPLE).collect();
        if alternate(&lists, Kind::Ladder) {
            return Layout::Usual;
        }
        lists.extend(std::iter::from_fn(|| next_list(&mut lines)));

        let mixed = lists.iter().filter(|list| list.ups && list.downs).count();
        let has_both = lists.iter().any(|list| list.ups) && lists.iter().any(|list| list.downs);
        let has_one_list_each = match is_whole_file {
            true => lists.len() as u64 == boards,
            false => mixed > lists.len() / 4,
        };
        if has_one_list_each {
            let highest = lists.iter().map(|list| list.highest).max().unwrap_or(0);
            Layout::Mixed(Square(highest.try_into().unwrap_or(u32::MAX)))
        } else if has_both && alternate(&lists, Kind::Snake) {
            Layout::SnakesFirst
        } else {
            Layout::Usual
        }
    }

    /// The kind of each of a board's lists.
    #[inline]
    pub fn lists(self) -> &'static [Option<Kind>] {
        match self {
            Layout::Usual | Layout::Older => &[Some(Kind::Ladder), Some(Kind::Snake)],
            Layout::SnakesFirst => &[Some(Kind::Snake), Some(Kind::Ladder)],
            Layout::Mixed(_) => &[None],
        }
    }
}

/// Whether the lists are of one kind each, by turns, beginning with `first`.
fn alternate(lists: &[List], first: Kind) -> bool {
    let is_of_ladders = |nth: usize| nth.is_multiple_of(2) == (first == Kind::Ladder);
    lists
        .iter()
        .enumerate()
        .all(|(nth, list)| if is_of_ladders(nth) { !list.downs } else { !list.ups })
}

fn next_list(lines: &mut Lines) -> Option<List> {
    let &[Number { value: mut left, .. }] = lines.next_line().ok()? else { return None };
    let mut list = List::default();
    while left > 0 {
        let (pairs, []) = lines.next_line().ok()?.as_chunks() else { return None };
        left = left.checked_sub(pairs.len() as u64)?;
        for [from, to] in pairs.iter().map(|pair| pair.map(|number| number.value)) {
            list.ups |= to > from;
            list.downs |= to < from;
            list.highest = list.highest.max(from).max(to);
        }
    }
    Some(list)
}
