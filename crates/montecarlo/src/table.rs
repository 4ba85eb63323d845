//! The table that plays several rolls with one lookup, built from the rule function.
//!
//! A *throw* is `stride` rolls, numbered as the digits of a number whose base is the count of
//! faces. Rolls after a winning one are discarded, which favours no face.

use board_core::{Board, Graph};
use rustc_hash::FxHashMap;

use crate::event::Event;

/// More entries than this fall out of the second-level cache and cost more than they save.
const MAX_ENTRIES: usize = 1 << 16;

/// The most throws that the dice can draw quickly from 16 bits.
const MAX_THROWS: usize = 1_300;

/// What a throw does from a state.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// Where the next state's entries begin. After a win that is the start.
    pub row: u32,
    pub event: u32,
}

pub(crate) struct Table {
    /// An entry for each state and throw. The finish's row leads to itself and does nothing, for
    /// lanes that have no game left to play.
    entries: Vec<Entry>,
    events: Vec<Event>,
    /// The faces of every throw, end to end.
    rolls: Vec<u16>,
    pub stride: u32,
    pub throws: usize,
    pub start_row: u32,
    pub idle_row: u32,
}

/// Numbers the distinct events. They are few, so they stay in the cache.
#[derive(Default)]
struct Events {
    list: Vec<Event>,
    numbers: FxHashMap<Event, u32>,
}

impl Events {
    fn number(&mut self, event: Event) -> u32 {
        *self.numbers.entry(event).or_insert_with(|| {
            self.list.push(event);
            self.list.len() as u32 - 1
        })
    }
}

impl Table {
    /// The most rolls per throw that fit the cache and are worth tabulating for so many games.
    /// The result of a seed depends on it, so it must not depend on the machine.
    pub fn stride(board: &Board, graph: &Graph, games: u64) -> u32 {
        let (faces, states) = (board.faces().len(), graph.finish());
        let fits = |stride: &u32| {
            let throws = faces.saturating_pow(*stride);
            let total_fits = board.die().total_weight().checked_pow(*stride).is_some();
            throws <= MAX_THROWS
                && throws * states <= MAX_ENTRIES
                && throws as u64 * 32 <= games
                && total_fits
        };
        (2..=6).take_while(fits).last().unwrap_or(1)
    }

    pub fn new(board: &Board, graph: &Graph, stride: u32) -> Table {
        let faces = board.faces().len();
        let throws = faces.pow(stride);
        let row = |state: usize| (state * throws) as u32;
        let mut events = Events::default();
        let idle = Entry { row: row(graph.finish()), event: events.number(Event::default()) };

        let mut entries = Vec::with_capacity(graph.moves().len() + faces);
        // Nearly every roll is one of a few kinds, which are numbered without hashing.
        let mut plain = [None; 12];
        graph.steps(board).for_each(|step| {
            let kind =
                step.luck as usize * 4 + usize::from(step.ends_turn) * 2 + usize::from(step.won);
            let event = match step.climb | step.slide {
                0 => *plain[kind].get_or_insert_with(|| events.number(Event::of(&step))),
                _ => events.number(Event::of(&step)),
            };
            let next = if step.won { graph.start() } else { graph.moves()[entries.len()] as usize };
            entries.push(Entry { row: row(next), event });
        });

        let singles = if stride > 1 { entries.clone() } else { Vec::new() };
        let mut joined = FxHashMap::default();
        for _ in 1..stride {
            let mut longer = Vec::with_capacity((entries.len() + throws) * faces);
            for entry in entries {
                let so_far = events.list[entry.event as usize];
                longer.extend(singles[entry.row as usize / throws * faces..][..faces].iter().map(
                    |roll| {
                        if so_far.won {
                            return entry;
                        }
                        let join = || events.number(so_far.then(&events.list[roll.event as usize]));
                        Entry {
                            row: roll.row,
                            event: *joined.entry((entry.event, roll.event)).or_insert_with(join),
                        }
                    },
                ));
            }
            entries = longer;
        }
        entries.extend(std::iter::repeat_n(idle, throws));
        let digits =
            |throw: usize| (0..stride).rev().map(move |n| (throw / faces.pow(n) % faces) as u16);
        let rolls = (0..throws).flat_map(digits).collect();
        Table {
            entries,
            events: events.list,
            rolls,
            stride,
            throws,
            start_row: row(graph.start()),
            idle_row: idle.row,
        }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Which of the die's faces each roll of a throw shows.
    #[inline]
    pub fn rolls(&self, throw: u16) -> impl DoubleEndedIterator<Item = usize> {
        let stride = self.stride as usize;
        self.rolls[usize::from(throw) * stride..][..stride].iter().map(|&face| face.into())
    }
}
