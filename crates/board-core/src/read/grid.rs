//! The zigzag grid: a square JSON matrix of −1 or a destination, numbered from the bottom left.

use super::draft::Draft;
use super::json_value::Value;
use crate::{Jump, Square, number};

pub(super) fn read(draft: &mut Draft) {
    let Some(root) = Value::root(draft) else { return };
    let Some(rows) = root.items(draft, "a grid: a list of rows") else { return };
    let side = rows.len();
    let Some(size) = draft.accept(root.span, number::within_board((side as u64).pow(2))) else {
        return;
    };
    draft.settings.size = Some(size);
    draft.settings.start = Some(Square(1));
    draft.settings.chain = Some(false);

    for (height, row) in rows.into_iter().rev().enumerate() {
        let Some(mut cells) = row.items(draft, "a row of the grid") else { continue };
        if cells.len() != side {
            let cells = cells.len();
            let remedy = "make the grid square, or use --format json for a list of jumps";
            draft.faults.add(row.span, format!("this row has {cells} cells, not {side}; {remedy}"));
            continue;
        }
        if height % 2 == 1 {
            cells.reverse();
        }
        for (from, cell) in ((height * side) as u32 + 1..).zip(cells) {
            let is_gap = cell.text().strip_prefix('-').map(number::whole_number) == Some(Ok(1));
            if !is_gap && let Some(to) = cell.square(draft) {
                draft.add(Jump { from: Square(from), to }, None, cell.span);
            }
        }
    }
}
