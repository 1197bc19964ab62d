//! From a term of the pattern to its shape, and back.
//!
//! Every instance of a term has the term's shape, and every term of a shape is an instance of [`Search::instance`].

use super::{Marks, Shape};
use crate::backward::Search;
use crate::backward::chain::{Chain, Target};
use crate::backward::facts::Origin;
use crate::backward::order::Moment;
use crate::backward::pattern::Task;
use crate::model::{Access, Model};
use crate::terms::{Head, Kind, Term};

/// Below this many functions, and for a sum, a shape gives only the sort and the marks of a part.
const MAX_DEPTH: u8 = 4;

impl<'m> Search<'m, '_> {
    /// The values of run 0, each with the set that has only its number.
    fn own_values(&self) -> impl Iterator<Item = (u64, Term)> + use<'m> {
        let run = self.pattern.runs[0];
        let bindings = self.model.templates[run.template].steps.iter().flat_map(|step| &step.bindings);
        (0..u64::BITS).zip(bindings).map(move |(number, &(_, term))| (1 << number, term + run.shift))
    }

    /// The shape of a term that the attacker knows by the moment.
    pub(super) fn shape_of(&mut self, term: Term, moment: Moment) -> Shape {
        let steps = self.steps_by_deadline();
        // With `xor`, a chain may lead through the reading of a part, which tells nothing of the part itself.
        self.shape_at(term, Some(moment).filter(|_| !self.model.theory.has(cil::prelude::XOR)), &steps, 0)
    }

    /// Without a moment, no part is marked with a cargo.
    fn shape_at(&mut self, term: Term, moment: Option<Moment>, steps: &[Moment], depth: u8) -> Shape {
        let term = self.store.follow(term);
        let head = self.store.head(term);
        if head == Head::CAT {
            let items = self.store.items(term).into_iter();
            return Shape::sequence(items.map(|item| self.shape_at(item, moment, steps, depth)).collect());
        }
        let cargo = moment.filter(|_| depth > 0).and_then(|moment| self.cargo_of(term, moment));
        let marks = Marks {
            known: self.is_had_by(term, steps),
            own: self.own_values().filter(|&(_, value)| self.store.equal(value, term)).map(|(bit, _)| bit).sum(),
            cargo: cargo.map(|cargo| Box::new(self.shape_at(cargo, None, steps, depth))),
        };
        let mut shape = Shape::any(self.store.sort(term), marks);
        if !matches!(head.kind(), Kind::Var | Kind::Name | Kind::Xor) && depth < MAX_DEPTH && !self.store.is_large(term)
        {
            shape.head = Some(head);
            shape.parts =
                self.store.args(term).into_iter().map(|arg| self.shape_at(arg, moment, steps, depth + 1)).collect();
        }
        shape
    }

    /// What the attacker receives after the moment by way of this part: the target of a chain, or the part itself.
    fn cargo_of(&mut self, part: Term, moment: Moment) -> Option<Term> {
        let chain = self.pattern.agenda().iter().find_map(|goal| match goal.task {
            Task::Chain(Chain { from, since, target: Target::Term(cargo), .. }) => {
                (self.store.follow(from) == part).then_some((cargo, since))
            }
            _ => None,
        });
        let itself = || self.fact_for(part).filter(|fact| fact.origin != Origin::Built).map(|fact| (part, fact.moment));
        let (cargo, since) = chain.or_else(itself)?;
        self.pattern.order.reaches(moment, since).then_some(cargo)
    }

    /// The last step of each run that comes by the deadline. At a step the attacker has worked out all that it can. In
    /// between, it may have a list or a sum, and yet get the secret out of that only later.
    fn steps_by_deadline(&mut self) -> Vec<Moment> {
        let (model, Some(deadline)) = (self.model, self.deadline()) else { return Vec::new() };
        let runs = self.pattern.runs.len();
        let last = |index: usize| {
            let run = self.pattern.runs[index];
            let steps = model.templates[run.template].history(run.step).filter(|_| model.role(run.template).is_some());
            let moments: Vec<Moment> = steps.map(|step| self.moment(index, step)).collect();
            moments.into_iter().find(|&moment| self.pattern.order.reaches(moment, deadline))
        };
        (0..runs).filter_map(last).collect()
    }

    /// May a pass demand a part of some term by the deadline, if the attacker knows the term by then? Without `xor`, it
    /// may demand again what this one has.
    fn is_had_by(&mut self, part: Term, steps: &[Moment]) -> bool {
        let asked = self.pattern.agenda().iter().find_map(|goal| match goal.task {
            Task::Know(know) => self.store.equal(know.term, part).then_some(goal.before),
            _ => None,
        });
        let had = self.fact_for(part).map(|fact| fact.moment);
        let Some(deadline) = self.deadline() else { return false };
        let due = if self.model.theory.has(cil::prelude::XOR) { steps } else { &[deadline] };
        let order = &mut self.pattern.order;
        self.model.always_known_in(&self.store, part)
            || self.model.symbols[self.store.head(part)].access == Access::Disclosed && !self.model.allows.early_values
            || had.is_some_and(|had| steps.iter().any(|&step| order.reaches(had, step)))
            || asked.is_some_and(|asked| due.iter().any(|&due| order.reaches(asked, due)))
            || due.iter().any(|&due| self.pattern.is_chosen_by(&self.store, part, due))
    }

    /// The most general term of a shape, for the attacker to know by the moment.
    pub(super) fn instance(&mut self, shape: &Shape, moment: Moment) -> Option<Term> {
        let parts = shape.parts.iter().map(|part| self.instance(part, moment)).collect::<Option<Vec<_>>>()?;
        match shape.head {
            Some(Head::CAT) => (!parts.is_empty()).then(|| self.store.concatenate(&parts)),
            Some(head) => Some(self.store.apply(head, &parts)),
            None => {
                let (variable, deadline) = (self.store.variable(shape.sort), self.deadline()?);
                let Marks { known, own, cargo } = &shape.marks;
                let mut values = self.own_values().filter(|(bit, _)| own & bit != 0);
                let fits = values.all(|(_, value)| self.store.unify(variable, value))
                    && (!known || self.require(variable, deadline))
                    && cargo.as_ref().is_none_or(|cargo| self.carry(variable, cargo, moment).is_some());
                fits.then_some(variable)
            }
        }
    }

    /// Demands that the attacker receives a term of the cargo's shape by way of the part, after the moment.
    fn carry(&mut self, from: Term, cargo: &Shape, moment: Moment) -> Option<()> {
        let cargo = self.instance(cargo, moment).map(|cargo| self.store.follow(cargo))?;
        let received = match self.store.kind(cargo) {
            Kind::Var => self.pattern.order.moments(1),
            _ => self.learn(cargo, Origin::Any)?,
        };
        let (since, target) = (self.pattern.order.moment_before(received), Target::Term(cargo));
        // The part may be the base of a power, which the attacker never has by itself.
        let chain =
            Chain { from, since, origin: Origin::Any, strict: false, mixes: &[], is_read: true, is_base: true, target };
        (self.pattern.order.precede(moment, since) && self.pattern.add(Task::Chain(chain), received)).then_some(())
    }

    /// A rough test of whether the attacker can make some term of a shape by itself. It only steers the guesses.
    pub(super) fn building_test(&self) -> impl Fn(&Shape) -> bool + use<'m> {
        let secrets = self.own_values().filter(|&(_, value)| self.is_fresh_secret(value)).map(|(bit, _)| bit).sum();
        let model = self.model;
        move |shape| can_build(model, secrets, shape)
    }
}

fn can_build(model: &Model, secrets: u64, shape: &Shape) -> bool {
    let Some(head) = shape.head else { return shape.marks.cargo.is_none() && shape.marks.own & secrets == 0 };
    let may_own = |position: usize| shape.parts[position].sort.meets(model.sorts.exposed);
    model.symbols.owners(head).is_none_or(|mut owners| owners.any(may_own))
        && shape.parts.iter().all(|part| can_build(model, secrets, part))
}
