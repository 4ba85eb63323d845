//! The number that makes a random process repeatable.

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use serde::{Deserialize, Serialize};

/// The seed of a simulation or a search. The same seed gives the same result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// An unpredictable seed, short enough to retype and to survive as a float in JSON.
    pub fn random() -> Seed {
        Seed(RandomState::new().hash_one(()) >> 32)
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
