//! The fewest rolls for every board in a file, while the file is still being read.

use std::ops::ControlFlow;
use std::sync::mpsc::sync_channel;

use board_core::{Batch, Board, Boards, Cancelled, Watch};

use crate::small::SmallSearch;
use crate::{SearchError, quickest};

/// Hands `answer` the fewest rolls for a batch of boards at a time, in order; none for a board
/// that cannot be won. It stops early if `answer` breaks. Memory does not grow with the file.
///
/// ```
/// use std::ops::ControlFlow;
/// use quickest::board_core::{ReadOptions, read};
/// use quickest::{Watch, fewest_rolls_of_each};
///
/// let boards = read("2\n1\n2 100\n0\n0\n0\n".as_bytes(), ReadOptions::default())?;
/// let mut all = Vec::new();
/// fewest_rolls_of_each(boards, Watch::NONE, |batch| {
///     all.extend_from_slice(batch);
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(all, [Some(1), Some(17)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn fewest_rolls_of_each(
    mut boards: Boards,
    watch: Watch,
    mut answer: impl FnMut(&[Option<u32>]) -> ControlFlow<()>,
) -> Result<(), SearchError> {
    let (total, mut done) = (boards.announced(), 0);
    let mut small: Option<SmallSearch> = None;
    let mut search = |board: &Board| match &small {
        Some(small) if small.fits(board) => Ok(small.fewest_rolls(board)),
        _ => {
            small = SmallSearch::new(board);
            quickest(board, watch).map(|answer| answer.fewest_rolls)
        }
    };
    let mut search_batch = |batch: Batch| {
        let (mut answers, mut outcome) = (Vec::new(), Ok(()));
        batch.visit(|board| {
            if outcome.is_ok() {
                outcome = search(board).map(|rolls| answers.push(rolls));
            }
        })?;
        outcome?;
        done += answers.len() as u64;
        watch.report("searching", done, total)?;
        if answer(&answers).is_break() { Err(Cancelled.into()) } else { Ok(()) }
    };

    let mut batches = std::iter::from_fn(|| boards.next_batch());
    // Few boards are done before a thread would have started.
    if total < 5_000 {
        return batches.try_for_each(|batch| search_batch(batch?));
    }
    std::thread::scope(|scope| {
        let (sender, receiver) = sync_channel(4);
        scope.spawn(move || batches.try_for_each(|batch| sender.send(batch).ok()));
        receiver.into_iter().try_for_each(|batch| search_batch(batch?))
    })
}
