//! A gambler bets one coin at a time on red, until broke or holding the goal.

use markov_exact::{Chain, Reward, Solver, Watch, ratio};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (purse, goal) = (10, 20);
    let (win, lose) = (ratio(18, 37), ratio(19, 37));
    let bets = (1..goal)
        .flat_map(|coins| [(coins, coins + 1, win.clone()), (coins, coins - 1, lose.clone())]);
    let chain = Chain::new(bets)?;
    let solver = Solver::new(&chain, Watch::NONE)?;
    let (success, length) =
        (solver.absorption(purse, goal)?, solver.mean(&Reward::steps(), purse)?);
    println!("Reaches the goal: {success} = {}", success.decimal(6));
    println!("Bets on average:  {length} = {}", length.decimal(6));

    let short_of_one = |coins: usize| ratio(1, 1) - (&lose / &win).pow(coins as i32);
    let closed_form = short_of_one(purse) / short_of_one(goal);
    assert_eq!(success, closed_form);
    assert_eq!(
        length,
        (ratio(purse as i64, 1) - ratio(goal as i64, 1) * closed_form) / (lose - win)
    );
    println!("Both match their closed forms.");
    Ok(())
}
