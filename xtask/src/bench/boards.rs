//! Random inputs, from a seed.

use std::io::{self, Write};

use anyhow::Result;
use board_core::{Board, Jump, Penalty};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Jumps among `squares` that share no end: first `ladders` ladders, then snakes.
fn jumps(generator: &mut impl Rng, squares: &mut [u32], ladders: usize, count: usize) -> Vec<Jump> {
    let (ends, _) = squares.partial_shuffle(generator, 2 * count);
    let jump = |(nth, &[a, b]): (usize, &[u32; 2])| {
        if (a < b) == (nth < ladders) { Jump::new(a, b) } else { Jump::new(b, a) }
    };
    ends.as_chunks().0.iter().enumerate().map(jump).collect()
}

/// A board of half ladders and half snakes, on which three sixes may cancel a turn.
pub fn board(size: u32, count: u32, die: &str, cancel: bool, seed: u64) -> Result<Board> {
    let mut squares: Vec<u32> = (1..size).collect();
    let jumps = jumps(
        &mut Xoshiro256PlusPlus::seed_from_u64(seed),
        &mut squares,
        count as usize / 2,
        count as usize,
    );
    let mut board = Board::builder(size).jumps(jumps).die(die.parse()?);
    if die == "2d6" {
        // Two dice never show 1, so a piece on the last square but one could not finish.
        board = board.overshoot("win".parse()?);
    }
    Ok(if cancel { board.again(&[6]).streak(3, Penalty::Cancel) } else { board }.build()?)
}

/// Boards in the judge's format, each with 1 to 15 ladders and as many snakes.
pub fn write_judge(mut out: impl Write, boards: u32, seed: u64) -> io::Result<()> {
    let (mut generator, mut squares) =
        (Xoshiro256PlusPlus::seed_from_u64(seed), Vec::from_iter(2..100));
    writeln!(out, "{boards}")?;
    for _ in 0..boards {
        let [ladders, snakes] = [(); 2].map(|()| generator.random_range(1..=15));
        let jumps = jumps(&mut generator, &mut squares, ladders, ladders + snakes);
        for list in [&jumps[..ladders], &jumps[ladders..]] {
            writeln!(out, "{}", list.len())?;
            list.iter().try_for_each(|jump| writeln!(out, "{} {}", jump.from, jump.to))?;
        }
    }
    out.flush()
}
