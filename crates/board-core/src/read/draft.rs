//! A board as its file describes it, before flags, defaults and validation.

use super::fault::{Cause, Faults, ReadError, Span};
use super::{ReadOptions, vocabulary};
use crate::limits::MAX_SIZE;
use crate::{Board, BoardError, Jump, Kind, Settings, Square};

/// A jump, what the file calls it, and where it stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub jump: Jump,
    pub kind: Option<Kind>,
    pub span: Span,
}

pub(super) struct Draft<'a> {
    pub text: &'a str,
    pub name: Option<String>,
    pub iterations: Option<u64>,
    pub settings: Settings,
    /// Where each of the settings' keys was given.
    given_at: Vec<(&'static str, Span)>,
    pub entries: Vec<Entry>,
    pub faults: Faults,
}

impl<'a> Draft<'a> {
    pub fn new(text: &'a str) -> Result<Self, Cause> {
        if text.trim().is_empty() {
            return Err("it is empty; list a board's size and jumps in it".into());
        }
        if text.contains('\0') {
            return Err("it is not a text file; save it as CSV, JSON or plain text".into());
        }
        Ok(Draft {
            text,
            name: None,
            iterations: None,
            settings: Settings::default(),
            given_at: Vec::new(),
            entries: Vec::new(),
            faults: Faults::default(),
        })
    }

    /// The value of `result`, or a fault at `span`.
    pub fn accept<T>(&mut self, span: Span, result: Result<T, impl Into<Cause>>) -> Option<T> {
        result.map_err(|cause| self.faults.add(span, cause)).ok()
    }

    /// Notes where a key was given, which it may be only once.
    pub fn claim(&mut self, key: &'static str, span: Span) {
        if self.given_at.iter().any(|&(given, _)| given == key) {
            return self.faults.add(span, vocabulary::repeated_key(key));
        }
        self.given_at.push((key, span));
    }

    /// Sets a key from text that is written as on the command line.
    pub fn set(&mut self, key: &'static str, value: &str, span: Span) {
        self.claim(key, span);
        match key {
            "name" => self.name = Some(value.to_owned()),
            "iterations" => {
                let games = crate::whole_number(value).map_err(Cause::from).and_then(|games| {
                    (games > 0)
                        .then_some(games)
                        .ok_or("`iterations` is 0; ask for 1 or more".into())
                });
                self.iterations = self.accept(span, games);
            }
            _ => {
                let result = self.settings.set(key, value);
                self.accept(span, result);
            }
        }
    }

    pub fn add(&mut self, jump: Jump, kind: Option<Kind>, span: Span) {
        if self.entries.len() >= MAX_SIZE as usize {
            return self.faults.add(span, vocabulary::too_many_items());
        }
        self.entries.push(Entry { jump, kind, span });
    }

    pub fn finish(mut self, options: &ReadOptions) -> Result<Board, ReadError> {
        let mut settings = options.settings.clone().or(std::mem::take(&mut self.settings));
        if settings.size.is_none() {
            let ends = self.entries.iter().map(|entry| entry.jump.from.max(entry.jump.to));
            match ends.max().unwrap_or_default() {
                Square(91..=100) => settings.size = Some(100),
                // The size may be among what could not be read.
                _ if !self.faults.is_empty() => {}
                highest => self.faults.add(None, Cause::NoSize { highest }),
            }
        }

        if settings.size.is_none() {
            // Other faults can be found all the same.
            settings.size = Some(MAX_SIZE);
        }
        match Board::bare(settings) {
            Ok(mut board) => {
                (board.name, board.iterations) = (self.name.take(), self.iterations);
                lay(&mut board, &self.entries, options, &mut self.faults);
                if self.faults.is_empty() {
                    return Ok(board);
                }
            }
            Err(error) => self.faults.add(self.blame(&error, &options.settings), error),
        }
        Err(self.faults.into_error(self.text.as_bytes(), 0))
    }

    /// Where the file gave the setting at fault, unless a flag replaced it.
    fn blame(&self, error: &BoardError, flags: &Settings) -> Option<Span> {
        let key = match error {
            BoardError::Size(_) if flags.size.is_none() => "size",
            BoardError::Start { .. } if flags.start.is_none() => "start",
            BoardError::StreakLimit(_) if flags.streak.is_none() => "streak",
            BoardError::NoEntry if flags.enter.is_none() => "enter",
            BoardError::EnterOn { .. } if flags.enter_on.is_none() => "enter_on",
            _ => return None,
        };
        self.given_at.iter().find(|&&(given, _)| given == key).map(|&(_, span)| span)
    }
}

/// Lays a file's jumps on a board, with the caller's edits.
#[inline]
pub(super) fn lay(
    board: &mut Board,
    entries: &[Entry],
    options: &ReadOptions,
    faults: &mut Faults,
) {
    let listed = |entry: &Entry| (entry.jump, entry.kind);
    let blame = |entries: &[Entry], index: Option<usize>, error: &BoardError| {
        let entry = match error {
            BoardError::Cycle(squares) => entries.iter().find(|e| e.jump.from == squares[0]),
            _ => entries.get(index?),
        };
        entry.map(|entry| entry.span)
    };
    if options.remove.is_empty() && options.add.is_empty() {
        return board
            .lay(entries.iter().map(listed), |at, e| faults.add(blame(entries, at, &e), e));
    }

    for &square in &options.remove {
        if !entries.iter().any(|entry| entry.jump.from == square) {
            faults.add(None, BoardError::NothingToRemove(square));
        }
    }
    let mut kept = entries.to_vec();
    kept.retain(|entry| !options.remove.contains(&entry.jump.from));
    let jumps = kept.iter().map(listed).chain(options.add.iter().map(|&jump| (jump, None)));
    board.lay(jumps, |at, error| faults.add(blame(&kept, at, &error), error));
}
