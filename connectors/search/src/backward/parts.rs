//! Shares a long pass among threads.
//!
//! The choice of a goal depends on the pattern alone, so the numbers of the branches taken lead to the same pattern
//! again. A [`Part`] of the tree is given by such numbers. A pass goes in rounds: each part is explored for some steps,
//! and what is left of them is split until there are enough for the next round. No part sees what another finds within
//! a round, so the result is the same on any number of threads.

use std::ops::Range;

use super::{Judge, Pass, Query, Search};
use crate::budget::Budget;
use crate::threads::Threads;

/// The steps for which a pass is not split.
const FIRST_STEPS: u64 = 10_000;
const STEPS_A_ROUND: u64 = 1_500;
/// Both of those under `Options::stress`.
const STRESSED_STEPS: u64 = 16;
const PARTS: usize = 8;

const ALL: Fork = Fork { branches: 0..u32::MAX, size: None };

/// The cells, moments and edges of a pattern.
type Size = (u32, (usize, usize));

/// The branches that are left of one pattern.
#[derive(Clone, Debug)]
struct Fork {
    branches: Range<u32>,
    /// It shows whether the way back has led to the same pattern.
    size: Option<Size>,
}

/// A fork for each depth. That of the next depth lies below the first branch.
#[derive(Clone, Debug, Default)]
pub struct Part(Vec<Fork>);

impl Part {
    /// The highest level that has more than one branch left.
    fn fork(&self) -> Option<usize> {
        self.0.iter().position(|fork| fork.branches.len() > 1)
    }

    /// Hands over the later branches of that level.
    fn split(&mut self) -> Option<Part> {
        let depth = self.fork()?;
        let mut later = self.0[..=depth].to_vec();
        later[depth].branches.start += 1;
        self.0[depth].branches.end = later[depth].branches.start;
        Some(Part(later))
    }
}

/// Where a search is in its part of the tree.
pub struct Position {
    /// The levels of the part that it has yet to go down to, the deepest first.
    ahead: Vec<Fork>,
    levels: Vec<Level>,
    /// The steps until it pauses.
    steps: u64,
}

struct Level {
    fork: Fork,
    next: u32,
}

impl Position {
    fn new(Part(mut ahead): Part, steps: u64) -> Self {
        // The way back to a deep part should not take most of a round.
        let steps = steps.max(4 * ahead.len() as u64);
        ahead.reverse();
        let levels = vec![Level { fork: ahead.pop().unwrap_or(ALL), next: 0 }];
        Position { ahead, levels, steps }
    }

    /// At the top of the whole tree, with no pause to come.
    pub fn whole() -> Self {
        Position::new(Part::default(), u64::MAX)
    }

    /// Goes down into the next branch, unless it belongs to another part.
    pub fn enter(&mut self) -> bool {
        let Some(level) = self.levels.last_mut() else { return false };
        level.next += 1;
        level.fork.branches.contains(&(level.next - 1)) && {
            self.levels.push(Level { fork: self.ahead.pop().unwrap_or(ALL), next: 0 });
            true
        }
    }

    pub fn leave(&mut self) {
        self.ahead.clear();
        self.levels.pop();
    }

    /// Notes that the current level has this many branches, and a pattern of this size.
    pub fn expect(&mut self, count: usize, size: Size) {
        if let Some(Level { fork, .. }) = self.levels.last_mut() {
            debug_assert!(fork.size.is_none_or(|earlier| earlier == size), "the way back led to another pattern");
            (fork.branches.end, fork.size) = (fork.branches.end.min(count as u32), Some(size));
        }
    }

    /// False if it is time to pause. The way back to where it last did takes no steps.
    pub fn spend(&mut self, steps: u64) -> bool {
        let may_go_on = self.steps > 0;
        self.steps = self.steps.saturating_sub(if self.ahead.is_empty() { steps } else { 0 });
        may_go_on
    }

    fn rest(&self) -> Part {
        let above = &self.levels[..self.levels.len() - 1];
        Part(above.iter().map(|Level { fork, next }| Fork { branches: next - 1..fork.branches.end, ..*fork }).collect())
    }
}

/// Explores a part until it pauses, and returns what is left of it. `cut` tells if another part has been cut.
fn explore(query: Query, position: Position, cut: bool, budget: &mut Budget, judge: Judge) -> (Pass, Option<Part>) {
    let mut search = Search::new(query, position, budget, judge);
    search.pass.cut = cut;
    let is_over = search.explore_all() || search.pass.found.as_ref().is_some_and(|found| found.runs <= query.enough);
    let rest = (!is_over && !search.budget.is_spent()).then(|| search.position.rest());
    (Pass { complete: is_over, ..search.pass }, rest)
}

pub fn search(query: Query, threads: &Threads, stress: bool, budget: &mut Budget, judge: Judge) -> Pass {
    let (first, later) = if stress { (STRESSED_STEPS, STRESSED_STEPS) } else { (FIRST_STEPS, STEPS_A_ROUND) };
    // A pass that lowers its bound as it goes stays whole.
    let steps = if query.enough < query.bound { u64::MAX } else { first };
    let (mut pass, rest) = explore(query, Position::new(Part::default(), steps), false, budget, judge);
    let mut parts = Vec::from_iter(rest);
    while !parts.is_empty() && pass.found.is_none() && !budget.is_spent() {
        while parts.len() < PARTS {
            let highest = parts.iter_mut().min_by_key(|part| part.fork().unwrap_or(usize::MAX));
            let Some(later) = highest.and_then(Part::split) else { break };
            parts.push(later);
        }
        let round = threads.map(std::mem::take(&mut parts), |part| {
            let mut own = budget.unlimited();
            (explore(query, Position::new(part, later), pass.cut, &mut own, judge), own)
        });
        for ((other, rest), own) in round {
            budget.charge(&own);
            parts.extend(rest);
            pass.found = pass.found.into_iter().chain(other.found).min_by_key(|found| found.runs);
            (pass.cut, pass.cut_short) = (pass.cut || other.cut, pass.cut_short || other.cut_short);
            pass.doubt = pass.doubt.or(other.doubt);
        }
        pass.complete = pass.found.is_some() || parts.is_empty() && budget.stop.is_none();
    }
    pass
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lists the leaves of a lopsided tree, in which a node's number says how many children it has.
    fn walk(position: &mut Position, path: &mut Vec<u32>, leaves: &mut Vec<Vec<u32>>) -> Option<()> {
        position.spend(1).then_some(())?;
        let children = if path.len() < 6 { (3 + path.iter().sum::<u32>()) % 5 } else { 0 };
        leaves.extend((children == 0).then(|| path.clone()));
        if path.len() % 2 == 1 {
            position.expect(children as usize, (children, (path.len(), 0)));
        }
        for child in 0..children {
            if position.enter() {
                path.push(child);
                walk(position, path, leaves)?;
                path.pop();
                position.leave();
            }
        }
        Some(())
    }

    fn leaves_in_turns_of(steps: u64) -> Vec<Vec<u32>> {
        let (mut parts, mut leaves) = (vec![Part::default()], Vec::new());
        while let Some(part) = parts.pop() {
            let mut position = Position::new(part, steps);
            if walk(&mut position, &mut Vec::new(), &mut leaves).is_none() {
                let mut rest = position.rest();
                parts.extend((0..3).map_while(|_| rest.split()));
                parts.push(rest);
            }
        }
        leaves.sort();
        leaves
    }

    #[test]
    fn parts_cover_each_leaf_once() {
        let all = leaves_in_turns_of(u64::MAX);
        assert!(all.len() > 50, "{}", all.len());
        for steps in [2, 3, 7, 30] {
            assert_eq!(leaves_in_turns_of(steps), all);
        }
    }
}
