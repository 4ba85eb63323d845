//! What a few consecutive rolls add to a game's and a turn's counters.

use board_core::{Luck, Step};

use crate::statistics::GAME_COUNTERS;

/// A turn's climb, slide and rolls.
pub(crate) type Turn = [u64; 3];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Event {
    pub game: [u64; GAME_COUNTERS],
    /// What is added to the turn that was under way.
    pub head: Turn,
    /// If that turn ends, the turn that is under way afterwards.
    pub tail: Option<Turn>,
    /// The most of each counter in the turns that begin and end within the event.
    pub inner: Turn,
    pub won: bool,
}

impl Event {
    pub fn of(step: &Step) -> Event {
        let is = |luck| u64::from(step.luck == luck);
        Event {
            game: [1, step.climb, step.slide, is(Luck::Lucky), is(Luck::Unlucky)],
            head: [step.climb, step.slide, 1],
            tail: step.ends_turn.then_some([0; 3]),
            inner: [0; 3],
            won: step.won,
        }
    }

    /// This event followed by one more roll.
    pub fn then(mut self, roll: &Event) -> Event {
        self.game.iter_mut().zip(roll.game).for_each(|(own, more)| *own += more);
        let turn = self.tail.as_mut().unwrap_or(&mut self.head);
        turn.iter_mut().zip(roll.head).for_each(|(own, more)| *own += more);
        if roll.tail.is_some()
            && let Some(ended) = self.tail.replace([0; 3])
        {
            self.inner = std::array::from_fn(|n| self.inner[n].max(ended[n]));
        }
        self.won = roll.won;
        self
    }
}
