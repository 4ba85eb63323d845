//! Hi Ho! Cherry-O for one child. The spinner's seven sections pick 1, 2, 3 or 4 cherries, put two
//! back (the dog and the bird), or spill the bucket. Ten cherries win.

use markov_exact::{Chain, Reward, Solver, Watch, ratio};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let spins = |cherries: usize| {
        let after =
            [1, 2, 3, 4, -2, -2, -10].map(|change| cherries.saturating_add_signed(change).min(10));
        after.map(|after| (cherries, after, ratio(1, 7)))
    };
    let chain = Chain::new((0..10).flat_map(spins))?;
    let solver = Solver::new(&chain, Watch::NONE)?;
    let put_back = Reward::new(&chain, |from, to| ratio(from.saturating_sub(to) as i64, 1))?;

    let mean = solver.mean(&Reward::steps(), 0)?;
    println!("Spins: {mean} = {}", mean.decimal(6));
    println!("Their variance: {}", solver.variance(&Reward::steps(), 0)?.decimal(6));
    println!("Cherries put back: {}", solver.mean(&put_back, 0)?.decimal(6));
    for (cherries, visits) in solver.visits(0)?.iter().enumerate().take(10) {
        println!("Spins made with {cherries} in the bucket: {}", visits.decimal(4));
    }
    Ok(())
}
