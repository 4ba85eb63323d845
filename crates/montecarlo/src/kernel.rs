//! The inner loop: several games played side by side, with no branch at a turn's or a game's end.
//!
//! A game's five counters and its turn's three make one vector. Each event of a walk adds its vector,
//! keeps the running maxima, and resets the counters of whatever ended. Every result is written to
//! the next free slot, and the slot is kept only if the game was won.

use std::array::from_fn;
use std::ops::{Add, Mul};

use multiversion::multiversion;
use seq_macro::seq;

use crate::event::{Event, Turn};
use crate::lookups::{Packed, Pieces, Recorder, Trail, Walker};
use crate::statistics::{GAME_COUNTERS, Totals};
use crate::table::Table;

/// Games in flight: enough to hide the latency of a lookup.
pub(crate) const LANES: usize = 8;

/// Lookups in each lane between checks of the counters.
pub(crate) const STEPS: usize = 256;

/// The most games that a burst can finish.
const RESULTS: usize = LANES * STEPS;

/// With no more wins than this in a burst, a branch for each costs less than writing every result.
const FEW_WINS: usize = 32;

pub(crate) const TURN_CLIMB: usize = 5;
pub(crate) const TURN_SLIDE: usize = 6;
pub(crate) const TURN_ROLLS: usize = 7;

/// One throw for each lane at each step.
pub(crate) type Throws = [[u16; LANES]; STEPS];

/// An integer that counters are kept in.
pub(crate) trait Counter:
    Copy + Ord + Default + From<i8> + Add<Output = Self> + Send + Sync
{
    /// Holds the sum of the squares of a burst's results.
    type Wide: Copy + Default + Add<Output = Self::Wide> + Mul<Output = Self::Wide> + Into<u128>;
    /// If counters begin a burst below this and gain less in it, nothing overflows.
    const HEADROOM: u64;

    fn narrow(value: u64) -> Self;
    fn widen(self) -> Self::Wide;
    fn get(self) -> u64 {
        self.widen().into() as u64
    }
}

impl Counter for i32 {
    type Wide = u64;
    const HEADROOM: u64 = 1 << 29;

    fn narrow(value: u64) -> i32 {
        value as i32
    }

    #[inline(always)]
    fn widen(self) -> u64 {
        (self as u32).into()
    }
}

impl Counter for i64 {
    type Wide = u128;
    const HEADROOM: u64 = 1 << 61;

    fn narrow(value: u64) -> i64 {
        value as i64
    }

    #[inline(always)]
    fn widen(self) -> u128 {
        (self as u64).into()
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Counters<C>(pub [C; 8]);

/// An event, laid out to fill one cache line.
#[repr(align(64))]
struct Update<C> {
    add: Counters<C>,
    /// Each counter's new value, or a negative number if it runs on.
    reset: Counters<C>,
}

/// A table with its events in one width of counter.
pub(crate) struct Kernel<'a, C> {
    pub table: &'a Table,
    packed: Packed,
    updates: Vec<Update<C>>,
    /// For each event, the maxima of the turns that lie wholly within it.
    inner: Vec<Counters<C>>,
    /// The most of each counter in any such turn.
    inner_bound: Turn,
}

/// The games in flight.
pub(crate) struct Lanes<C> {
    pub pieces: Pieces,
    pub counters: [Counters<C>; LANES],
    trail: Box<Trail>,
    /// The results of the last burst.
    results: Box<[Counters<C>; RESULTS]>,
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

/// The counters of a burst while its events are being added.
struct Count<'a, C> {
    updates: &'a [Update<C>],
    inner: &'a [Counters<C>],
    lanes: [Counters<C>; LANES],
    maxima: Counters<C>,
}

impl<'a, C: Counter> Count<'a, C> {
    #[inline(always)]
    fn new(kernel: &'a Kernel<C>, lanes: [Counters<C>; LANES]) -> Self {
        let (updates, inner) = (&kernel.updates[..], &kernel.inner[..kernel.updates.len()]);
        Count { updates, inner, lanes, maxima: Counters::default() }
    }

    /// Adds an event, and gives the lane's counters before any is reset.
    #[inline(always)]
    fn add<const INNER: bool>(&mut self, lane: usize, event: u32) -> Counters<C> {
        let event = event as usize / 2;
        let Update { add: Counters(add), reset: Counters(reset) } = self.updates[event];
        let sums: [C; 8] = from_fn(|n| self.lanes[lane].0[n] + add[n]);
        let peaks = if INNER { from_fn(|n| sums[n].max(self.inner[event].0[n])) } else { sums };
        self.maxima.0 = from_fn(|n| self.maxima.0[n].max(peaks[n]));
        self.lanes[lane].0 = from_fn(|n| if reset[n] < C::default() { sums[n] } else { reset[n] });
        Counters(sums)
    }
}

/// Counts the events of the last walk. Gives the games finished, and each counter's greatest value.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn count_trail<C: Counter, const INNER: bool>(
    kernel: &Kernel<C>,
    lanes: &mut Lanes<C>,
) -> (usize, Counters<C>) {
    let (mut count, mut finished) = (Count::new(kernel, lanes.counters), 0);
    let results = &mut *lanes.results;
    for events in lanes.trail.iter() {
        // Unrolled, so that every lane's counters stay in registers.
        seq!(LANE in 0..8 {
            results[finished % RESULTS] = count.add::<INNER>(LANE, events[LANE]);
            finished += events[LANE] as usize % 2;
        });
    }
    lanes.counters = count.lanes;
    (finished, count.maxima)
}

/// Counts while it walks, which fills the wait for each lookup, and takes a branch at each win. It
/// gives no burst, and changes nothing, if the games ran out.
struct LongGames<'a, C> {
    kernel: &'a Kernel<'a, C>,
    throws: &'a Throws,
    counters: &'a mut [Counters<C>; LANES],
    results: &'a mut [Counters<C>; RESULTS],
}

impl<C: Counter> Walker for LongGames<'_, C> {
    type Output = Option<Burst<C>>;

    fn walk(
        self,
        pieces: &mut Pieces,
        idle: u32,
        look_up: impl Fn(u32, usize) -> (u32, u32),
    ) -> Self::Output {
        walk_and_count(self, pieces, idle, look_up)
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn walk_and_count<C: Counter>(
    games: LongGames<C>,
    pieces: &mut Pieces,
    idle: u32,
    look_up: impl Fn(u32, usize) -> (u32, u32),
) -> Option<Burst<C>> {
    let (mut states, mut finished) = (pieces.states, 0);
    let mut count = Count::new(games.kernel, *games.counters);
    for throws in games.throws {
        seq!(LANE in 0..8 {
            let event;
            (states[LANE], event) = look_up(states[LANE], throws[LANE].into());
            let sums = count.add::<false>(LANE, event);
            if event % 2 == 1 {
                std::hint::cold_path();
                (games.results[finished % RESULTS], finished) = (sums, finished + 1);
            }
        });
    }
    let (played, waiting) = (pieces.steps(idle), pieces.waiting.checked_sub(finished)?);
    (*pieces, *games.counters) = (Pieces { states, waiting }, count.lanes);
    Some(Burst { finished, maxima: count.maxima, played })
}

/// The totals of a burst's results.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(crate) fn totals<C: Counter>(
    results: &[Counters<C>],
    maxima: Counters<C>,
) -> [Totals; GAME_COUNTERS] {
    let Some(mut least) = results.first().map(|first| first.0) else { return Default::default() };
    let (mut sums, mut squares) = ([C::Wide::default(); 8], [C::Wide::default(); 8]);
    for Counters(result) in results {
        least = from_fn(|n| least[n].min(result[n]));
        sums = from_fn(|n| sums[n] + result[n].widen());
        squares = from_fn(|n| squares[n] + result[n].widen() * result[n].widen());
    }
    // An unfinished game's counter may be the maximum, but that game will finish with no less.
    from_fn(|n| Totals {
        min: least[n].get(),
        max: maxima.0[n].get(),
        sum: sums[n].into(),
        squares: squares[n].into(),
    })
}
