//! Whole simulations: repeatable, bounded and cancellable.

use std::ops::ControlFlow;

use montecarlo::board_core::{Jump, Square};
use montecarlo::{Board, Progress, Seed, Simulation, SimulationError, Watch, trace};

fn board() -> Board {
    Board::builder(100).ladder(4, 25).ladder(50, 69).snake(27, 5).snake(99, 41).build().unwrap()
}

/// Changing these figures changes what a seed means, which is a breaking change.
#[test]
fn one_seed_gives_one_result_on_any_number_of_threads() {
    let simulation = Simulation::new(100_000, Seed(7)).histogram(20);
    let alone = simulation.threads(1.try_into().unwrap()).run(&board(), Watch::NONE).unwrap();
    assert_eq!(
        (alone.rolls.avg, alone.slide.max, &alone.longest_turn[..]),
        (47.97477, 986, &[6, 6, 6, 6, 6, 6, 6, 6, 3][..])
    );
    assert_eq!(alone.histogram[9..13], [0, 0, 0, 0]);
    for threads in [2, 3, 7] {
        assert_eq!(
            simulation.threads(threads.try_into().unwrap()).run(&board(), Watch::NONE).as_ref(),
            Ok(&alone)
        );
    }
    assert_ne!(
        Simulation::new(100_000, Seed(8)).run(&board(), Watch::NONE).unwrap().rolls,
        alone.rolls
    );
}

#[test]
fn the_standard_error_is_that_of_a_geometric_game() {
    let rolls = Simulation::new(1_000_000, Seed(1))
        .run(&Board::builder(1).build().unwrap(), Watch::NONE)
        .unwrap()
        .rolls;
    assert!((rolls.stderr.unwrap() / (30f64 / 1e6).sqrt() - 1.0).abs() < 0.01);
    assert_eq!(Simulation::new(1, Seed(1)).run(&board(), Watch::NONE).unwrap().rolls.stderr, None);
}

#[test]
fn counters_do_not_wrap_in_long_games() {
    // Each roll but the last climbs 2,000,000 squares and slides as far, for 5,000 rolls on average.
    let jumps = [Jump::new(1, 2_000_000), Jump::new(2_000_000, 0), Jump::new(2, 2_000_001)];
    let board =
        Board::builder(2_000_001).die("1:4999,2:1".parse().unwrap()).jumps(jumps).build().unwrap();
    let statistics = Simulation::new(200, Seed(1)).run(&board, Watch::NONE).unwrap();
    assert_eq!(statistics.slide.max, 2_000_000 * (statistics.rolls.max - 1));
    assert!(statistics.slide.max > 1 << 32);
}

#[test]
fn a_cancelled_run_gives_the_batches_that_finished() {
    let stop = |p: Progress| {
        if p.done > 5_000 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let statistics = Simulation::new(u64::MAX, Seed(1)).run(&board(), Watch::new(&stop)).unwrap();
    assert!(statistics.partial && (5_000..1_000_000).contains(&statistics.games));
}

#[test]
fn endless_games_are_typed_errors() {
    let trapped = Board::builder(10).die("2:1".parse().unwrap()).start(7).build().unwrap();
    let trap = SimulationError::Trap(vec![Square(7), Square(9)]);
    assert_eq!(Simulation::new(1, Seed(1)).run(&trapped, Watch::NONE), Err(trap.clone()));
    assert_eq!(trace(&trapped, Seed(1)), Err(trap));

    let slow = Board::builder(1).die("0:1000000000000000,1:1".parse().unwrap()).build().unwrap();
    let budgeted = Simulation::new(10, Seed(1)).roll_budget(1_000_000);
    assert_eq!(budgeted.run(&slow, Watch::NONE), Err(SimulationError::RollBudget(1_000_000)));
    assert_eq!(trace(&slow, Seed(1)), Err(SimulationError::TooLongToTell));
}
