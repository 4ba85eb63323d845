//! Prints a board as SVG: `cargo run --example poster > board.svg`.

use board_draw::{Board, Picture};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board: Board =
        "name: Thirty\nsize: 30\nLadders: 3-22, 5-8, 11-26\nSnakes: 17-4, 19-7, 27-1".parse()?;
    println!("{}", Picture::new(&board).to_svg());
    Ok(())
}
