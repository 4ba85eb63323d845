//! Sorting states by their fate, from the graph alone, before any arithmetic.

use board_core::can_reach;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::{Chain, Reward};

pub(crate) struct Classes {
    /// States that are sure to be left for good: the unknowns of the linear system. They are
    /// ordered so that most transitions lead to an earlier one.
    pub transient: Vec<u32>,
    /// States in a loop that can never be left.
    pub recurrent: Vec<u32>,
}

impl Classes {
    pub fn of(chain: &Chain) -> Classes {
        let absorbing: Vec<bool> = (0..chain.states()).map(|s| chain.is_absorbing(s)).collect();
        let can_end = can_reach(absorbing.clone(), |state| chain.targets(state));
        let stuck: Vec<u32> =
            (0..chain.states() as u32).filter(|&s| !can_end[s as usize]).collect();
        let recurrent = closed_loops(chain, &stuck);

        let mut settled = absorbing;
        recurrent.iter().for_each(|&state| settled[state as usize] = true);
        let mut transient: Vec<u32> =
            (0..chain.states() as u32).filter(|&state| !settled[state as usize]).collect();
        let drift = |&state: &u32| -> i64 {
            chain.targets(state as usize).iter().map(|to| to.cmp(&state) as i64).sum()
        };
        // A sample tells which way the numbering runs, which only affects speed.
        if transient.iter().step_by(1 + transient.len() / 256).map(drift).sum::<i64>() >= 0 {
            transient.reverse();
        }
        Classes { transient, recurrent }
    }

    /// For each state, whether the walk may go on collecting `reward` for ever.
    pub fn unbounded(&self, chain: &Chain, reward: &Reward) -> Vec<bool> {
        let mut collects = vec![false; chain.states()];
        for &state in &self.recurrent {
            collects[state as usize] = chain.span(state as usize).any(|t| reward.amount(t) != 0);
        }
        if self.recurrent.is_empty() { collects } else { can_reach(collects, |s| chain.targets(s)) }
    }

    /// The recurrent states that a walk from `start` may reach, and so visit without end.
    pub fn endless_from(&self, chain: &Chain, start: usize) -> Vec<usize> {
        let mut reached = vec![false; chain.states()];
        let mut stack = if self.recurrent.is_empty() { Vec::new() } else { vec![start as u32] };
        while let Some(state) = stack.pop() {
            if !std::mem::replace(&mut reached[state as usize], true) {
                stack.extend(
                    chain.targets(state as usize).iter().filter(|&&to| !reached[to as usize]),
                );
            }
        }
        self.recurrent.iter().map(|&state| state as usize).filter(|&state| reached[state]).collect()
    }
}

/// The members of the strongly connected components of `stuck` that no transition leaves.
fn closed_loops(chain: &Chain, stuck: &[u32]) -> Vec<u32> {
    if stuck.is_empty() {
        return Vec::new();
    }
    let mut node = vec![0; chain.states()];
    stuck.iter().enumerate().for_each(|(at, &state)| node[state as usize] = at as u32);
    let node = &node;
    let edges = |&state: &u32| {
        chain
            .targets(state as usize)
            .iter()
            .map(move |&to| (node[state as usize], node[to as usize]))
    };
    let graph = DiGraph::<(), ()>::from_edges(stuck.iter().flat_map(edges));

    // Unlike petgraph's `tarjan_scc`, this does not recurse.
    let components = kosaraju_scc(&graph);
    let mut component_of = vec![0; stuck.len()];
    for (number, members) in components.iter().enumerate() {
        members.iter().for_each(|member| component_of[member.index()] = number);
    }
    let stays = |&member: &NodeIndex| {
        graph.neighbors(member).all(|to| component_of[to.index()] == component_of[member.index()])
    };
    let closed = components.iter().filter(|members| members.iter().all(stays));
    closed.flatten().map(|member| stuck[member.index()]).collect()
}
