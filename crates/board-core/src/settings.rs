//! What a file or a flag may say about a board besides its jumps.

use crate::rules::folded;
use crate::{Die, Overshoot, Rules, Square, Streak, ValueError, number};

/// Choices that are each either given or left open. Flags, then the file, then its format, then
/// the defaults fill them in. For a rule that can be off, `Some(None)` turns it off.
///
/// ```
/// use board_core::{Overshoot, Settings};
///
/// let mut settings = Settings::default();
/// settings.set("overshoot", "bounce")?;
/// assert_eq!(settings.overshoot, Some(Overshoot::Bounce));
/// # Ok::<(), board_core::ValueError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The last square.
    pub size: Option<u32>,
    /// Where pieces begin.
    pub start: Option<Square>,
    /// The die.
    pub die: Option<Die>,
    /// See [`Rules::overshoot`].
    pub overshoot: Option<Overshoot>,
    /// See [`Rules::chain`].
    pub chain: Option<bool>,
    /// See [`Rules::again`].
    pub again: Option<Vec<u32>>,
    /// See [`Rules::streak`].
    pub streak: Option<Option<Streak>>,
    /// See [`Rules::enter`].
    pub enter: Option<Option<Vec<u32>>>,
    /// See [`Rules::enter_on`].
    pub enter_on: Option<Option<Square>>,
}

impl Settings {
    /// The keys that [`set`](Self::set) takes.
    pub const KEYS: [&str; 9] =
        ["size", "start", "die", "overshoot", "chain", "again", "streak", "enter", "enter_on"];

    /// Sets one key from text, written as on the command line.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), ValueError> {
        let word = folded(text);
        let given = (word != "none").then_some(text);
        let faces = |text: &str| text.split(',').map(number::square).collect::<Result<_, _>>();
        match folded(key).as_str() {
            "size" => self.size = Some(number::square(text)?),
            "start" => self.start = Some(text.parse()?),
            "die" => self.die = Some(text.parse()?),
            "overshoot" => self.overshoot = Some(text.parse()?),
            "chain" => {
                self.chain = Some(match word.as_str() {
                    "true" | "yes" | "on" => true,
                    "false" | "no" | "off" => false,
                    _ => return Err(ValueError::syntax(text, "true or false")),
                })
            }
            "again" => self.again = Some(given.map(faces).transpose()?.unwrap_or_default()),
            "streak" => self.streak = Some(given.map(str::parse).transpose()?),
            "enter" => self.enter = Some(given.filter(|_| word != "any").map(faces).transpose()?),
            "enteron" => self.enter_on = Some(given.map(str::parse).transpose()?),
            _ => {
                let keys = "size, start, die, overshoot, chain, again, streak, enter or enter_on";
                return Err(ValueError::syntax(key, keys));
            }
        }
        Ok(())
    }

    /// These settings, with the open ones taken from `fallback`.
    pub(crate) fn or(self, fallback: Settings) -> Settings {
        Settings {
            size: self.size.or(fallback.size),
            start: self.start.or(fallback.start),
            die: self.die.or(fallback.die),
            overshoot: self.overshoot.or(fallback.overshoot),
            chain: self.chain.or(fallback.chain),
            again: self.again.or(fallback.again),
            streak: self.streak.or(fallback.streak),
            enter: self.enter.or(fallback.enter),
            enter_on: self.enter_on.or(fallback.enter_on),
        }
    }

    /// The rules in force with `die`, defaults filled in.
    pub(crate) fn rules(&self, die: &Die) -> Rules {
        let ascending = |mut faces: Vec<u32>| {
            faces.sort_unstable();
            faces.dedup();
            faces
        };
        let usual = || if *die == Die::default() { vec![6] } else { Vec::new() };
        let mut again = ascending(self.again.clone().unwrap_or_else(usual));
        again.retain(|&face| die.has(face));
        Rules {
            overshoot: self.overshoot.unwrap_or_default(),
            chain: self.chain.unwrap_or(true),
            again,
            streak: self.streak.flatten(),
            enter: self.enter.clone().flatten().map(ascending),
            enter_on: self.enter_on.flatten(),
        }
    }
}
