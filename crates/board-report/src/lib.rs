#![doc = include_str!("../README.md")]

mod chart;
mod findings;
mod page;
mod prose;

pub use board_analysis::AnalysisError;
pub use board_core::{self, Board, Progress, Seed, Watch};

/// One HTML page that answers the questions about `board` and needs no network. `seed` is for the
/// simulation that is laid over the computed distribution.
///
/// ```
/// use board_report::{Board, Seed, Watch, report};
///
/// let board = Board::builder(30).name("<Ours>").ladder(3, 22).build()?;
/// let page = report(&board, Seed(1), Watch::NONE)?;
/// assert!(page.contains("<h1>&lt;Ours&gt;</h1>"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn report(board: &Board, seed: Seed, watch: Watch) -> Result<String, AnalysisError> {
    Ok(page::page(&findings::Findings::gather(board, seed, watch)?).into_string())
}
