//! The course that most commands take: open the boards, answer each, and print.

use std::io::{self, Write};
use std::path::Path;

use board_analysis::AnalysisError;
use board_core::{Board, Progress, Watch};
use serde::Serialize;

use crate::failure::Failure;
use crate::flags::{AnswerArgs, BoardArgs};
use crate::input::Input;
use crate::meter::Meter;
use crate::output::Output;
use crate::text;

impl BoardArgs {
    /// Opens the output, and the board that is named or else `fallback`.
    pub fn open(&self, fallback: Option<&Path>) -> Result<(Input, Output), Failure> {
        let to = self.to.output.as_deref();
        let output = Output::new(to)?;
        Ok((Input::open(self.board.as_deref().or(fallback), &self.flags, to)?, output))
    }
}

impl AnswerArgs {
    /// Answers each board, and prints the answer as JSON or under a heading.
    pub fn answer_each<T: Serialize, E: Into<AnalysisError>>(
        &self,
        (input, mut output): (Input, Output),
        mut answer: impl FnMut(&Board, Watch) -> Result<T, E>,
        mut describe: impl FnMut(&Board, &T, &mut Output) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let (meter, total) = (Meter::new(), input.count());
        for (board, done) in input.each().zip(0..) {
            let (name, board) = board?;
            let of_all = Progress { stage: "boards", done, total };
            let show = |progress| meter.show(if total > 1 { of_all } else { progress });
            let answer = match answer(&board, Watch::new(&show))
                .map_err(|error| Failure::about(&name, error))
            {
                Err(Failure::Interrupted) if done > 0 => {
                    return output.finish().and(Err(Failure::Interrupted));
                }
                answer => answer?,
            };
            meter.suspend(|| {
                if self.json {
                    return output.json(&answer);
                }
                if total > 1 {
                    writeln!(output, "{}Board {}", if done > 0 { "\n" } else { "" }, done + 1)?;
                }
                text::heading(&mut output, &board)?;
                describe(&board, &answer, &mut output)
            })?;
        }
        drop(meter);
        output.finish()
    }
}
