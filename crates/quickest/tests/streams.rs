//! The search for streams of small boards against the general one.

use std::ops::ControlFlow;

use quickest::board_core::{ReadOptions, read};
use quickest::{SearchError, Watch, fewest_rolls_of_each, quickest};

/// Boards crowded enough to have chains, and often no way to win.
fn judge_file(boards: u32) -> String {
    let mut text = format!("{boards}\n");
    for n in 0..boards {
        let ladders: Vec<_> =
            (0..n % 12).map(|k| (2 + 4 * k + n % 3, 51 + (n * 7 + k * 13) % 50)).collect();
        let snakes: Vec<_> = (0..n % 9).map(|k| (55 + n % 37 + k, (n + k * 5) % 2)).collect();
        for list in [ladders, snakes] {
            text += &list.iter().fold(format!("{}\n", list.len()), |lines, (from, to)| {
                lines + &format!("{from} {to}\n")
            });
        }
    }
    text
}

fn streamed(text: &str, options: &ReadOptions) -> Result<Vec<Option<u32>>, SearchError> {
    let mut answers = Vec::new();
    fewest_rolls_of_each(read(text.as_bytes(), options.clone())?, Watch::NONE, |batch| {
        answers.extend_from_slice(batch);
        ControlFlow::Continue(())
    })?;
    Ok(answers)
}

#[test]
fn a_stream_gets_the_same_answers_as_its_boards_one_by_one() {
    let text = judge_file(12_000);
    let settings = [
        ("die", "d6"),
        ("die", "0,2,5"),
        ("overshoot", "bounce"),
        ("enter", "6"),
        ("size", "127"),
        ("size", "200"),
        ("streak", "2:cancel"),
    ];
    for (key, value) in settings {
        let mut options = ReadOptions::default();
        options.settings.set(key, value).unwrap();
        let boards = read(text.as_bytes(), options.clone()).unwrap();
        let alone: Vec<_> = boards
            .map(|board| quickest(&board.unwrap(), Watch::NONE).unwrap().fewest_rolls)
            .collect();
        assert!(alone.contains(&None) && alone.iter().any(Option::is_some));
        assert!(streamed(&text, &options) == Ok(alone), "{key} {value}");
    }
}

#[test]
fn the_first_fault_in_a_long_stream_is_the_one_reported() {
    let text = judge_file(12_000).replacen("12000\n0\n0\n", "12001\n1\n9 3\n0\n", 1);
    assert_eq!(
        streamed(&text, &ReadOptions::default()).unwrap_err().to_string().split(':').next(),
        Some("line 3")
    );
}
