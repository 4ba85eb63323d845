#![doc = include_str!("../README.md")]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod backend;
mod board;
mod chain;
mod classes;
mod digits;
mod elimination;
mod error;
mod field;
mod float;
mod iteration;
mod lanes;
mod lifting;
mod modulus;
mod moments;
mod quantity;
mod reconstruct;
mod reward;
mod solver;

pub use board::{Expectation, Method, expected_rolls};
pub use board_core::{self, Board, Progress, Watch};
pub use chain::Chain;
pub use error::{ChainError, SolveError};
pub use float::FloatSolver;
pub use num_bigint::BigInt;
pub use num_rational::BigRational;
pub use quantity::{Quantity, ratio};
pub use reward::Reward;
pub use solver::Solver;

/// The most transient states for which fractions are computed.
pub const MAX_EXACT_STATES: usize = 250_000;

/// The most states that elimination solves as one dense block. On a board these are the tails of
/// long snakes.
pub const MAX_DENSE_STATES: usize = 4_000;

/// The most states in a chain built from transitions.
pub const MAX_STATES: usize = 50_000_000;
