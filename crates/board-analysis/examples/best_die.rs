//! Which die makes a board quickest to play?

use board_analysis::{Board, Watch, compare, variants};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board =
        Board::builder(50).ladder(4, 25).ladder(13, 46).snake(43, 18).snake(27, 5).build()?;
    for variant in variants(&board, &["die=d4..d12".parse()?])? {
        let (label, board) = variant?;
        println!(
            "{label:8} {:.2} rolls",
            compare(&label, &board, Watch::NONE)?.expected_rolls.to_f64()
        );
    }
    Ok(())
}
