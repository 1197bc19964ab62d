//! Proofs by induction on time, for a search that regresses through ever longer terms.
//!
//! A *conjecture* says that the attacker receives no term of some [`Shape`] before a deadline, which is the moment at
//! which the claim is broken. To *receive* a term is to have it first in some other way than by building it. Fix an
//! attack and any set of conjectures. Either all of them are true of the attack, or there is a first term that breaks
//! one. That gives a pass of the search for the claim, and one for each conjecture, in which all conjectures hold up to
//! its term. If every branch of every pass dies, there is no attack. The languages of Meadows's NRL Protocol Analyzer
//! rest on the same argument.
//!
//! It holds for any set, so a bad guess can only cost a proof. Where a pass would add a run, it guesses the widest
//! shape around one of its goals that covers no *example*. A conjecture whose pass has a live branch is refuted and
//! leaves an example, and the passes that rested on it are done again.

mod pass;
mod shape;
mod terms;
mod widen;

use std::collections::VecDeque;

pub use pass::{Induction, Timing};

use super::Query;
use crate::budget::Budget;
use crate::model::Model;
use shape::{Marks, Shape};

/// A new conjecture is tried at once for this many steps, as most false ones fail sooner.
const GLANCE_STEPS: u64 = 100;
/// How many of those tries may be under way, one inside another.
const MAX_GLANCES: u8 = 2;
/// Trying a shape costs a step for this many of its parts, or of the examples.
const LOOKS_A_STEP: u64 = 16;
/// No conjecture is guessed about a shape with more parts.
const MAX_SIZE: usize = 64;

/// How a pass ended.
enum Finding {
    /// Every branch died, given these conjectures.
    Rests(Vec<usize>),
    /// A branch lived. In it, the term that the pass asked for has this shape.
    Fails(Option<Shape>),
    Unfinished,
}

enum State {
    Open,
    Rests(Vec<usize>),
    Refuted,
}

#[derive(Default)]
pub struct Conjectures {
    /// What the claim rests on.
    claim: Option<Vec<usize>>,
    all: Vec<(Shape, State)>,
    /// Shapes of terms that the attacker may receive.
    examples: Vec<Shape>,
    /// The tries that are under way.
    glances: u8,
}

impl Conjectures {
    /// Can there be a proof of this kind? An environment needs no induction.
    pub fn suit(model: &Model) -> bool {
        model.environment.is_none() && model.uncovered.is_none()
    }

    fn len(&self) -> usize {
        self.all.len()
    }

    /// Goes on with the proof of the query's claim. True if it is complete.
    pub fn work(&mut self, query: Query, budget: &mut Budget) -> bool {
        while !budget.is_spent() {
            match self.claim.as_deref().map(|needed| self.next_open(needed)) {
                Some(None) => return true,
                Some(Some(index)) => self.check(index, query, budget),
                None => match self.pass(None, query, budget) {
                    Finding::Rests(on) => self.claim = self.all_stand(&on).then_some(on),
                    _ => break,
                },
            }
        }
        false
    }

    fn pass(&mut self, index: Option<usize>, query: Query, budget: &mut Budget) -> Finding {
        let shape = index.map(|index| self.all[index].0.clone());
        pass::check(query, shape.as_ref(), self, budget)
    }

    fn check(&mut self, index: usize, query: Query, budget: &mut Budget) {
        match self.pass(Some(index), query, budget) {
            Finding::Rests(on) if self.stands(index) && self.all_stand(&on) => self.all[index].1 = State::Rests(on),
            Finding::Fails(example) => self.refute(index, example),
            _ => {}
        }
    }

    fn stands(&self, index: usize) -> bool {
        !matches!(self.all[index].1, State::Refuted)
    }

    fn all_stand(&self, indices: &[usize]) -> bool {
        indices.iter().all(|&index| self.stands(index))
    }

    /// A conjecture that covers the shape.
    fn covering(&self, shape: &Shape) -> Option<usize> {
        (0..self.all.len()).find(|&index| self.stands(index) && self.all[index].0.covers(shape))
    }

    /// A new conjecture that covers the shape, unless the examples speak against it.
    fn guess(
        &mut self,
        shape: &Shape,
        can_build: &impl Fn(&Shape) -> bool,
        query: Query,
        budget: &mut Budget,
    ) -> Option<usize> {
        while shape.size() <= MAX_SIZE && !budget.is_spent() {
            let mut is_allowed = |shape: &Shape| {
                budget.spend_many(((shape.size() + self.examples.len()) as u64).div_ceil(LOOKS_A_STEP), 0)
                    && !self.examples.iter().rev().any(|example| shape.covers_with(example, can_build))
            };
            let wide = is_allowed(shape).then(|| shape.widened(query.model, is_allowed))?;
            let wide = if wide.covers(shape) { wide } else { shape.clone() };
            let index = self.all.len();
            self.all.push((wide, State::Open));
            if self.glances < MAX_GLANCES {
                self.glances += 1;
                budget.share(GLANCE_STEPS, |budget| self.check(index, query, budget));
                self.glances -= 1;
            }
            if self.stands(index) {
                return Some(index);
            }
        }
        None
    }

    /// A conjecture that the claim rests on and that has not been checked.
    fn next_open(&self, needed: &[usize]) -> Option<usize> {
        let (mut pending, mut seen) = (VecDeque::from_iter(needed.iter().copied()), vec![false; self.all.len()]);
        while let Some(index) = pending.pop_front() {
            match &self.all[index].1 {
                _ if std::mem::replace(&mut seen[index], true) => {}
                State::Rests(on) => pending.extend(on),
                _ => return Some(index),
            }
        }
        None
    }

    /// Gives up a conjecture, and all others that cover its example.
    fn refute(&mut self, index: usize, example: Option<Shape>) {
        let own = &self.all[index].0;
        let example = example.filter(|example| own.covers(example)).unwrap_or_else(|| own.clone());
        self.all.iter_mut().filter(|(shape, _)| shape.covers(&example)).for_each(|(_, state)| *state = State::Refuted);
        self.examples.push(example);
        for index in 0..self.all.len() {
            if matches!(&self.all[index].1, State::Rests(on) if !self.all_stand(on)) {
                self.all[index].1 = State::Open;
            }
        }
        self.claim = self.claim.take().filter(|on| self.all_stand(on));
    }
}
