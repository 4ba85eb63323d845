//! Prints a report: `cargo run --example handout > report.html`.

use board_report::{Board, Seed, Watch, report};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = Board::builder(30)
        .name("Our class board")
        .ladder(3, 22)
        .ladder(11, 26)
        .snake(27, 1)
        .build()?;
    println!("{}", report(&board, Seed(1), Watch::NONE)?);
    Ok(())
}
