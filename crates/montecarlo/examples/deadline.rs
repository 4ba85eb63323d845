//! Plays as many games as fit in a second.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use montecarlo::{Board, Seed, Simulation, Watch};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = Board::builder(100).ladder(4, 25).snake(99, 41).build()?;
    let deadline = Instant::now() + Duration::from_secs(1);
    let in_time = |_| {
        if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let statistics = Simulation::new(u64::MAX, Seed(1)).run(&board, Watch::new(&in_time))?;
    println!("{} games, {:.3} rolls on average", statistics.games, statistics.rolls.avg);
    Ok(())
}
