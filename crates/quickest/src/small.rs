//! Breadth-first search with the squares as the bits of one number, for streams of small boards.
//!
//! Where rolls land does not depend on the jumps, so it is tabulated once from the rule function,
//! for eight squares at a time. One roll from a whole frontier is then a few table lookups.

use board_core::{Board, Position, Square};
use multiversion::multiversion;

type Squares = u128;

const BITS: [Squares; 128] = {
    let (mut bits, mut square) = ([0; 128], 0);
    while square < 128 {
        bits[square] = 1 << square;
        square += 1;
    }
    bits
};

pub(crate) struct SmallSearch {
    /// For each byte of a frontier and each value of it, the squares on which a roll can land.
    landings: Box<[[Squares; 256]; 16]>,
    /// The board whose rules the table holds.
    model: Board,
}

impl SmallSearch {
    /// A search for boards that differ from `model` only in their jumps; none if a position on
    /// such a board is more than one of 128 squares.
    pub fn new(model: &Board) -> Option<SmallSearch> {
        if model.size().index() >= BITS.len() || model.rules().streak.is_some() {
            return None;
        }
        let landings_from = |square: u32| {
            let steps = model.faces().iter().map(|&f| model.roll(Position::on(Square(square)), f));
            let landed = steps.filter_map(|step| step.landed.or(step.won.then_some(model.size())));
            landed.fold(0, |all, square| all | BITS[square.index()])
        };
        let mut landings = Box::new([[0; 256]; 16]);
        for square in 0..model.size().0 {
            let (table, bit) = (&mut landings[square as usize / 8], 1 << (square % 8));
            let own = landings_from(square);
            (0..bit).for_each(|lower| table[bit | lower] = table[lower] | own);
        }
        Some(SmallSearch { landings, model: model.clone() })
    }

    pub fn fits(&self, board: &Board) -> bool {
        self.model.lands_like(board)
    }

    pub fn fewest_rolls(&self, board: &Board) -> Option<u32> {
        search(&self.landings, board)
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn search(landings: &[[Squares; 256]; 16], board: &Board) -> Option<u32> {
    let (mut diverted, mut rests) = (0, [0u8; 128]);
    for (from, rest) in board.diversions() {
        diverted |= BITS[from.index() % 128];
        rests[from.index() % 128] = rest.0 as u8;
    }
    let finish = BITS[board.size().index()];
    let (mut frontier, mut landed_before) = (BITS[board.start().index()], 0);
    for rolls in 1.. {
        let bytes = frontier.to_le_bytes().into_iter().zip(landings);
        let landed =
            bytes.fold(0, |all, (byte, table)| all | table[usize::from(byte)]) & !landed_before;
        landed_before |= landed;
        frontier = landed & !diverted;
        let mut jumps = landed & diverted;
        while jumps != 0 {
            frontier |= BITS[usize::from(rests[jumps.trailing_zeros() as usize]) % 128];
            jumps &= jumps - 1;
        }
        if frontier & finish != 0 {
            return Some(rolls);
        }
        if frontier == 0 {
            break;
        }
    }
    None
}
