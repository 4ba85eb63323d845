//! Several games played side by side, a burst of lookups at a time.

use std::array::from_fn;

use crate::count::{LongGames, count_trail};
use crate::counter::{Counter, Counters};
use crate::event::{Event, Turn};
use crate::lookups::{Packed, Pieces, Recorder, Trail};
use crate::statistics::GAME_COUNTERS;
use crate::table::Table;

/// Games in flight: enough to hide the latency of a lookup.
pub(crate) const LANES: usize = 8;

/// Lookups in each lane between checks of the counters.
pub(crate) const STEPS: usize = 256;

/// The most games that a burst can finish.
pub(crate) const RESULTS: usize = LANES * STEPS;

/// With no more wins than this in a burst, a branch for each costs less than writing every result.
const FEW_WINS: usize = 32;

pub(crate) const TURN_CLIMB: usize = 5;
pub(crate) const TURN_SLIDE: usize = 6;
pub(crate) const TURN_ROLLS: usize = 7;

/// One throw for each lane at each step.
pub(crate) type Throws = [[u16; LANES]; STEPS];

/// An event, laid out to fill one cache line.
#[repr(align(64))]
pub(crate) struct Update<C> {
    pub add: Counters<C>,
    /// Each counter's new value, or a negative number if it runs on.
    pub reset: Counters<C>,
}

/// A table with its events in one width of counter.
pub(crate) struct Kernel<'a, C> {
    pub table: &'a Table,
    packed: Packed,
    pub updates: Vec<Update<C>>,
    /// For each event, the maxima of the turns that lie wholly within it.
    pub inner: Vec<Counters<C>>,
    /// The most of each counter in any such turn.
    inner_bound: Turn,
}

/// The games in flight.
pub(crate) struct Lanes<C> {
    pub pieces: Pieces,
    pub counters: [Counters<C>; LANES],
    pub trail: Box<Trail>,
    /// The results of the last burst.
    pub results: Box<[Counters<C>; RESULTS]>,
    last_finished: usize,
}

/// What happened in one burst of `STEPS` lookups in each lane.
pub(crate) struct Burst<C> {
    pub finished: usize,
    /// The greatest value of each counter.
    pub maxima: Counters<C>,
    /// How many of its throws each lane played before it ran out of games.
    pub played: [usize; LANES],
}

impl<'a, C: Counter> Kernel<'a, C> {
    /// None if a burst could overflow these counters.
    pub fn new(table: &'a Table) -> Option<Self> {
        if table
            .events
            .iter()
            .flat_map(|event| event.game)
            .any(|gain| gain >= C::HEADROOM / STEPS as u64)
        {
            return None;
        }
        let vector = |game: Option<[u64; GAME_COUNTERS]>, turn: Option<Turn>| {
            let counter = |n: usize| match n.checked_sub(GAME_COUNTERS) {
                None => game.map(|game| game[n]),
                Some(n) => turn.map(|turn| turn[n]),
            };
            Counters(from_fn(|n| counter(n).map_or(C::from(-1), C::narrow)))
        };
        let update = |event: &Event| Update {
            add: vector(Some(event.game), Some(event.head)),
            reset: vector(event.won.then_some([0; GAME_COUNTERS]), event.tail),
        };
        Some(Kernel {
            table,
            packed: Packed::of(table),
            updates: table.events.iter().map(update).collect(),
            inner: table.events.iter().map(|event| vector(None, Some(event.inner))).collect(),
            inner_bound: from_fn(|n| {
                table.events.iter().map(|event| event.inner[n]).max().unwrap_or(0)
            }),
        })
    }

    /// Lanes that will play exactly `games` games.
    pub fn lanes(&self, games: usize) -> Lanes<C> {
        Lanes {
            pieces: Pieces {
                states: from_fn(
                    |lane| if lane < games { self.table.start } else { self.table.idle },
                ),
                waiting: games.saturating_sub(LANES),
            },
            counters: [Counters::default(); LANES],
            trail: Box::new([[0; LANES]; STEPS]),
            results: Box::new([Counters::default(); RESULTS]),
            last_finished: 0,
        }
    }

    /// Plays a burst. A turn that is within `records` may go unnoticed.
    pub fn play(&self, lanes: &mut Lanes<C>, throws: &Throws, records: Turn) -> Burst<C> {
        // Records soon pass anything that fits within one throw, and then those need no watching.
        let is_inner = self.inner_bound.iter().zip(records).any(|(&bound, record)| bound > record);
        let Lanes { pieces, counters, trail, results, last_finished } = lanes;
        if !is_inner && *last_finished <= FEW_WINS {
            let long_games = LongGames { kernel: self, throws, counters, results };
            if let Some(burst) = self.packed.walk(self.table, pieces, long_games) {
                *last_finished = burst.finished;
                return burst;
            }
        }
        let played = self.packed.walk(self.table, pieces, Recorder { throws, trail });
        let (finished, maxima) = match is_inner {
            true => count_trail::<C, true>(self, lanes),
            false => count_trail::<C, false>(self, lanes),
        };
        lanes.last_finished = finished;
        Burst { finished, maxima, played }
    }
}

impl<C: Counter> Lanes<C> {
    pub fn has_headroom(&self) -> bool {
        self.counters.iter().flat_map(|counters| counters.0).all(|c| c.get() < C::HEADROOM)
    }

    pub fn results(&self, burst: &Burst<C>) -> &[Counters<C>] {
        &self.results[..burst.finished]
    }
}
