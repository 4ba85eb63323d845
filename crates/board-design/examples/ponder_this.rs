//! IBM's Ponder This puzzle of February 2020: ten jumps that make the mean 66.978705 rolls.

use board_design::{Board, Brief, Watch, design};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut brief = Brief::new(Board::builder(100).build()?, "66.978705".parse()?);
    brief.jumps = Some(10);
    let found = design(&brief, Watch::NONE)?;
    found.board.jumps().iter().for_each(|jump| println!("{jump}"));
    println!("{} rolls: {}", found.mean.decimal(12), if found.hit { "a hit" } else { "a miss" });
    Ok(())
}
