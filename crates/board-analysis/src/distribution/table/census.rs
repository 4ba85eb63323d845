//! Sorting a table's moves into those that a lone mover's matrix makes, and the others.

use board_core::{Board, Cancelled, LoneMove, TableGraph, Watch};

use super::cells::Cells;
use super::turn::Turn;
use crate::distribution::within_turn::Link;

/// Progress is reported once in so many states.
const STRIDE: usize = 1 << 16;

/// What the matrix leaves out of a step's flow, as each cell and its share.
#[derive(Default)]
pub(super) struct Rest {
    pub wins: Vec<(usize, f64)>,
    /// The moves after which nobody can win.
    pub trappings: Vec<(usize, f64)>,
    pub rolls: Vec<(usize, f64)>,
}

pub(super) struct Census {
    pub turn: Turn,
    pub rest: Rest,
    pub links: Vec<Link>,
}

impl Census {
    pub fn of(
        board: &Board,
        graph: &TableGraph,
        cells: &Cells,
        is_live: &[bool],
        watch: Watch,
    ) -> Result<Census, Cancelled> {
        let (weights, total) = (board.weights(), board.die().total_weight() as f64);
        let chances: Vec<f64> = weights.iter().map(|&weight| weight as f64 / total).collect();
        let turn = Turn::new(cells.shape, cells.lone(&chances), chances.clone());
        let mut census = Census { turn, rest: Rest::default(), links: Vec::new() };
        let mut is_cleared = vec![false; cells.count()];
        let mut is_by_matrix = vec![false; graph.space().moves().len()];

        let states = (0..graph.finish()).zip(is_by_matrix.chunks_exact_mut(weights.len()));
        for (state, is_by_matrix) in states.filter(|(state, _)| is_live[*state]) {
            if state % STRIDE == 0 {
                watch.report("finding meetings", state as u64, graph.finish() as u64)?;
            }
            let from = cells.of_state(state);
            let (lone_moves, zero) = cells.lone_moves(from);
            let moves = graph.moves(state).zip(graph.space().successors(state));
            for (face, (played, &to)) in moves.enumerate() {
                let lone = lone_moves.get(face);
                let alone =
                    lone.filter(|lone| goes_on(lone)).map(|lone| zero + lone.mover as usize);
                let to = is_live[to as usize].then(|| cells.of_state(to as usize));
                if face == 0 && played.is_roll && !lone.is_some_and(|lone| lone.played.is_roll) {
                    census.rest.rolls.push((from, 1.0));
                }
                match to {
                    _ if played.won && lone.is_some_and(|lone| lone.played.won) => {}
                    _ if played.won => census.rest.wins.push((from, chances[face])),
                    None => census.rest.trappings.push((from, chances[face])),
                    Some(to) if !played.ends_turn => {
                        census.links.push((from as u32, to as u32, weights[face]));
                    }
                    Some(to) if alone != Some(to) => census.turn.add_meeting(from, to, face),
                    Some(_) => is_by_matrix[face] = true,
                }
                if let Some(wrong) = alone.filter(|_| !is_by_matrix[face]) {
                    is_cleared[wrong] = true;
                }
            }
        }
        census.refill(graph, cells, &is_cleared, &is_by_matrix);
        Ok(census)
    }

    /// Clears the cells that the matrix fills wrongly, and lists its right moves to them.
    fn refill(&mut self, graph: &TableGraph, cells: &Cells, is_cleared: &[bool], right: &[bool]) {
        (0..cells.count()).filter(|&cell| is_cleared[cell]).for_each(|cell| self.turn.clear(cell));
        let (moves, faces) = (graph.space().moves(), graph.space().successors(0).len());
        for at in (0..moves.len()).filter(|&at| right[at]) {
            let to = cells.of_state(moves[at] as usize);
            if is_cleared[to] {
                self.turn.add_meeting(cells.of_state(at / faces), to, at % faces);
            }
        }
    }
}

/// Whether it is then the next player's turn.
fn goes_on(lone: &LoneMove) -> bool {
    lone.played.ends_turn && !lone.played.won
}
