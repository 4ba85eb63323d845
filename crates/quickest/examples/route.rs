//! A snake that is part of the quickest way up.

use quickest::{Board, Watch, quickest};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = Board::builder(100).start(1).ladder(3, 54).ladder(37, 100).snake(56, 33).build()?;
    for step in quickest(&board, Watch::NONE)?.route {
        println!("roll {}, to square {}", step.roll, step.square);
    }
    Ok(())
}
