//! What the attacker can derive from the ground values that it has seen.
//!
//! A value is derivable if it is public, was seen, is an allowed function of derivable values, or is the part that an
//! INVERT axiom gives for derivable values. As in Abadi and Cortier's procedure, the work is split in two:
//!
//! - *Analysis* closes the known values under every law that yields something that could not simply be built: it splits
//!   concatenations, applies the [`Opening`]s, and solves sums for their operands.
//! - *Synthesis* builds a wanted value from known ones, from the top down.
//!
//! This is complete for the built-in laws and for equations whose right side is a subterm of the left or has no
//! variables. Other laws can yield new values without end, so they are followed forward within a budget, backward from
//! the wanted value within another, and along hints. Every value comes with its recipe, so the procedure is sound
//! whatever the laws are.

mod opening;
mod sums;
mod synthesis;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use opening::Openings;

use self::opening::Opening;
use self::sums::Sums;
use crate::algebra::{Algebra, Bindings};
use crate::prelude::{CAT, XOR};
use crate::roles::Family;
use crate::trace::{How, Recipe};
use crate::{Name, Term};

/// How often one round of analysis may try for a value that is no part of anything known.
const NOVELTIES: usize = 256;
/// The most names in such a value.
const NOVELTY_SIZE: usize = 256;

/// What stays fixed for the attacker during one execution.
#[derive(Debug)]
pub struct Setting<'a> {
    pub algebra: Algebra<'a>,
    pub openings: &'a Openings,
    pub families: &'a [Family],
    /// The names without a symbol that the attacker has from the start.
    pub names: FxHashMap<Name, How>,
    pub principals: Vec<Term>,
}

/// The attacker's knowledge at one moment.
#[derive(Clone, Debug)]
pub struct Attacker<'a> {
    setting: &'a Setting<'a>,
    exposed: Vec<Term>,
    known: FxHashMap<Term, Recipe>,
    /// The known applications by their head, oldest first.
    by_head: FxHashMap<Name, Vec<Term>>,
    /// Those of them that have not been matched against the openings yet.
    unmatched: VecDeque<Term>,
    sums: Sums,
    /// `None` once nothing more can come of it.
    attempts: Vec<Option<Attempt>>,
    ready: VecDeque<usize>,
    /// The attempts that failed for want of a value.
    waiting: FxHashMap<Term, Vec<usize>>,
    /// The attempts that any new value might help.
    restless: Vec<usize>,
    /// Has a value been added since the sums were solved and the restless attempts were made?
    grown: bool,
    learned: Vec<Term>,
}

/// An opening, with the variables that a known value has bound.
type Attempt = (Arc<Opening>, Bindings);

/// Why derivations failed, and so what to wait for.
#[derive(Default)]
struct Wants {
    values: FxHashSet<Term>,
    anything: bool,
    /// The inputs that have been tried for equations that are run backward.
    tries: usize,
}

impl<'a> Attacker<'a> {
    /// An attacker that has seen nothing. Like every other change, this takes full effect at [`Attacker::analyze`].
    pub fn new(setting: &'a Setting<'a>, exposed: Vec<Term>) -> Self {
        let mut attacker = Attacker {
            setting,
            exposed,
            known: FxHashMap::default(),
            by_head: FxHashMap::default(),
            unmatched: VecDeque::new(),
            sums: Sums::default(),
            attempts: Vec::new(),
            ready: VecDeque::new(),
            waiting: FxHashMap::default(),
            restless: Vec::new(),
            grown: false,
            learned: Vec::new(),
        };
        setting.openings.standing().for_each(|attempt| attacker.plan(attempt));
        attacker
    }

    /// Gives the attacker a principal's secrets.
    pub fn expose(&mut self, principal: Term) {
        self.exposed.push(principal);
        self.ready.extend(0..self.attempts.len());
        self.grown = true;
    }

    /// Has the attacker try each application in this ground term and each law that yields it, now and whenever it learns
    /// more.
    pub fn suggest(&mut self, hint: &Term) {
        for application in hint.subterms().filter(|term| !term.args.is_empty()) {
            Opening::hints(application).for_each(|hint| self.plan((hint, Vec::new())));
            let attempts = self.setting.openings.yielding(&self.setting.algebra, application);
            attempts.into_iter().for_each(|attempt| self.plan(attempt));
        }
    }

    /// Adds a normal form to what is known.
    pub fn learn(&mut self, recipe: Recipe) {
        let value = recipe.value.clone();
        let is_seen = |recipe: &Recipe| matches!(recipe.how, How::Seen { .. });
        if let Some(earlier) = self.known.get_mut(&value) {
            if is_seen(&recipe) && !is_seen(earlier) {
                *earlier = recipe;
            }
            return;
        }
        if value.head == CAT {
            let from = Arc::new(recipe.clone());
            self.known.insert(value.clone(), recipe);
            for item in value.items() {
                self.learn(Recipe { value: item.clone(), how: How::Opened { from: from.clone(), keys: [].into() } });
            }
            return;
        }
        // An application that was seen is always kept and is never news, so whether it could be built does not matter.
        if value.args.is_empty() || !is_seen(&recipe) {
            match self.synthesize(&value, 0, &mut Wants::default()).map(|built| built.how) {
                Some(How::Public | How::Made | How::Given | How::Exposed(_)) if value.args.is_empty() => return,
                Some(_) => {}
                None => self.learned.push(value.clone()),
            }
        }
        self.grown = true;
        self.ready.extend(self.waiting.remove(&value).into_iter().flatten());
        self.known.insert(value.clone(), recipe);
        if !value.args.is_empty() {
            self.unmatched.push_back(value.clone());
            self.by_head.entry(value.head.clone()).or_default().push(value);
        }
    }

    /// Has it got anything since the last analysis?
    pub fn has_news(&self) -> bool {
        self.grown
    }

    /// Takes apart all that is known. Returns the names and parts that could not be built before the last call.
    pub fn analyze(&mut self) -> Vec<Term> {
        let mut novelties = NOVELTIES;
        loop {
            while let Some(attempt) = self.next_attempt() {
                self.attempt(attempt, &mut novelties);
            }
            if !std::mem::take(&mut self.grown) {
                return std::mem::take(&mut self.learned);
            }
            if self.by_head.contains_key(XOR) {
                self.solve_sums();
            }
            self.ready.extend(self.restless.drain(..));
        }
    }

    fn known_with_head(&self, head: &str) -> &[Term] {
        self.by_head.get(head).map_or(&[], Vec::as_slice)
    }

    fn next_attempt(&mut self) -> Option<usize> {
        while let Some(value) = self.unmatched.pop_front() {
            let attempts = self.setting.openings.triggered_by(&self.setting.algebra, &value);
            attempts.into_iter().for_each(|attempt| self.plan(attempt));
        }
        self.ready.pop_front()
    }

    fn plan(&mut self, attempt: Attempt) {
        self.ready.push_back(self.attempts.len());
        self.attempts.push(Some(attempt));
    }

    /// Is the value one that the attacker cannot simply build, and smaller than some that it has?
    fn may_be_new_part(&self, value: &Term) -> bool {
        let size = value.subterms().count();
        self.synthesize(value, 0, &mut Wants::default()).is_none()
            && self.known.keys().any(|known| known.subterms().nth(size).is_some())
    }

    fn attempt(&mut self, index: usize, novelties: &mut usize) {
        let Some((opening, bindings)) = self.attempts[index].take() else { return };
        if opening.lowered_power().is_some_and(|power| self.can_raise_to(power, &bindings)) {
            // Lowering the smaller power gives as much, and there may be a power for each set of exponents.
            return;
        }
        let mut wants = Wants::default();
        let mut failed = false;
        let mut completions = Vec::new();
        if opening.finite || *novelties > 0 {
            completions = self.completions(&opening, bindings.clone(), &mut wants);
        }
        if !opening.finite {
            wants.anything |= completions.len() >= *novelties;
            completions.truncate(*novelties);
            *novelties -= completions.len();
        }
        for bindings in completions {
            match self.open(&opening, &bindings, synthesis::BACKWARD_STEPS, &mut wants) {
                None => failed = true,
                // The attacker may have built the input around this part, and could build ever larger ones.
                Some(recipe) if opening.yields_an_application && !self.may_be_new_part(&recipe.value) => {}
                Some(recipe) if opening.finite => self.learn(recipe),
                Some(recipe) => {
                    let small = recipe.value.subterms().nth(NOVELTY_SIZE).is_none();
                    if small && self.synthesize(&recipe.value, 0, &mut Wants::default()).is_none() {
                        self.learn(recipe);
                    }
                }
            }
        }
        if failed || wants.anything {
            self.attempts[index] = Some((opening, bindings));
            if wants.anything && !self.restless.contains(&index) {
                self.restless.push(index);
            }
            for value in wants.values {
                if self.known.contains_key(&value) {
                    self.ready.push_back(index);
                } else {
                    self.waiting.entry(value).or_default().push(index);
                }
            }
        }
    }
}
