//! What the attacker makes of a value that has some of its own in it.
//!
//! A run that gets `Y` in clear and sends `Y ⊕ K` tells the attacker `K`, whatever `Y` is. If `Y` is `N ⊕ K` the
//! message is `N`, which tells it no more. So let the attacker take, for each value that it finds in a message, a
//! *reading*, which differs from the value by a sum that it knew before:
//!
//! - `0`, if it knew the value;
//! - else, if an earlier step has a mix (`model::mixes`) with that value: the mix's own summands, and the readings, at
//!   that step, of the values that the mix was given;
//! - else the value itself.
//!
//! This ends, as the steps get earlier, and the attacker knows just what it knew without it. Only the mixes that
//! `model::flows` lists for a place are looked at, so every summand of a reading is one that `model::contents` lists.
//!
//! A reading depends on the execution alone, and never on which variables the search has bound so far. That is why
//! the three are cases of the search, and why it drops no variable from a reading. While the last case has a variable
//! among its summands it waits. Each case dies once the pattern shows one before it to apply.
//!
//! Where a run may apply `xor` to what is no atom, sums are *wide*. The search then lets the attacker do so too, and a
//! concatenation is a summand like a list. But a value of a mix that lies in a concatenation may be several items, and
//! where it ends depends on the pattern. So an item of a concatenation is its own reading. A source in which a mix can
//! be such an item may give anything.

use super::Search;
use super::choose::{Actor, Case, Urgency};
use super::order::Moment;
use super::pattern::{Constraint, Task};
use crate::model::{Given, Mix};
use crate::terms::{Head, Kind, Term};

/// The variable `reading` stands for the reading of a value that a mix was given.
#[derive(Clone, Copy, Debug)]
pub struct Read<'m> {
    given: &'m Given,
    value: Term,
    reading: Term,
}

impl<'m> Search<'m, '_> {
    /// The reading of a run's mix. It has a variable for each given value, and a goal to bind it.
    pub(super) fn read(&mut self, mix: &'m Mix, run: usize) -> Term {
        let (shift, moment) = (self.pattern.runs[run].shift, self.moment(run, mix.step));
        let mut summands: Vec<Term> = mix.own.iter().map(|&own| own + shift).collect();
        for given in &mix.given {
            let reading = self.store.variable(self.store.atom);
            self.pattern.add(Task::Read(Read { given, value: given.term + shift, reading }), moment);
            summands.push(reading);
        }
        let zero = self.store.apply(Head::ZERO, &[]);
        summands.into_iter().fold(zero, |sum, summand| self.store.apply(Head::XOR, &[sum, summand]))
    }

    pub(super) fn read_cases(&mut self, Read { given, value, .. }: Read<'m>, before: Moment) -> Urgency {
        self.cases.push(Case::Chosen(value));
        if !self.is_known_by(value, before) {
            self.cases.extend(given.may_be_plain().then_some(Case::AsItIs));
            self.mix_cases(value, given.mixes(), None);
        }
        Urgency::Now
    }

    pub(super) fn settle_reading(&mut self, read: Read<'m>, before: Moment, case: Case<'m>) -> bool {
        let reading = match case {
            Case::Mixed(mix, actor) => self.read_as(read.value, mix, actor, before),
            Case::AsItIs => self.read_as_it_is(read.value, read.given.mixes(), before).then_some(read.value),
            _ => self.require(read.value, before).then(|| self.store.apply(Head::ZERO, &[])),
        };
        reading.map(|reading| self.store.define(read.reading, reading)).is_some()
    }

    /// Lists each of the mixes that can have the value and give what is sought, with each run that can have it.
    pub(super) fn mix_cases(&mut self, value: Term, mixes: &[usize], sought: Option<Term>) {
        let model = self.model;
        for mix in mixes.iter().map(|&index| &model.sources.mixes[index]) {
            if sought.is_some_and(|sought| !mix.contents.admits(&self.store, sought, self.store.digest(sought))) {
                continue;
            }
            for index in (0..self.pattern.runs.len()).filter(|_| model.role(mix.template).is_some()) {
                let run = self.pattern.runs[index];
                if run.template == mix.template
                    && self.is_on_course(&run, mix.step)
                    && self.store.unifiable(mix.term + run.shift, value)
                {
                    self.cases.push(Case::Mixed(mix, Actor::Run(index)));
                }
            }
            if self.store.unifiable(mix.term, value) {
                self.cases.extend(self.idle_agents(mix.template).into_iter().map(|a| Case::Mixed(mix, Actor::New(a))));
            }
        }
    }

    /// The reading of a value that the actor's mix has before the moment.
    pub(super) fn read_as(&mut self, value: Term, mix: &'m Mix, actor: Actor, before: Moment) -> Option<Term> {
        let run = self.cast(actor, mix.template)?;
        let is_mixed = self.store.unify(mix.term + self.pattern.runs[run].shift, value)
            && self.pattern.constrain(Constraint::Unmixed(value, &[], before))
            && self.advance(run, mix.step)
            && self.happens_before(run, mix.step, before);
        is_mixed.then(|| self.read(mix, run))
    }

    pub(super) fn read_as_it_is(&mut self, value: Term, mixes: &'m [usize], moment: Moment) -> bool {
        self.pattern.constrain(Constraint::Unmixed(value, mixes, moment))
    }

    /// Can the value still be new to the attacker at the moment, and one that none of the mixes has had?
    pub(super) fn is_unmixed(&mut self, value: Term, mixes: &[usize], moment: Moment) -> bool {
        let model = self.model;
        !self.is_known_by(value, moment)
            && !mixes.iter().map(|&index| &model.sources.mixes[index]).any(|mix| {
                (0..self.pattern.runs.len()).any(|index| {
                    let run = self.pattern.runs[index];
                    run.template == mix.template
                        && model.templates[run.template].passes(run.step, mix.step)
                        && self.store.equal(mix.term + run.shift, value)
                        && self.moment(index, mix.step) != moment
                        && self.pattern.order.reaches(self.moment(index, mix.step), moment)
                })
            })
    }

    /// Has the attacker been asked to know this value by the moment, as a variable or as a sum?
    pub(super) fn is_known_by(&mut self, value: Term, moment: Moment) -> bool {
        let value = self.store.value(value);
        self.store.kind(value) == Kind::Var && self.pattern.is_chosen_by(&self.store, value, moment)
            || (0..self.pattern.sums.len()).any(|index| {
                let (sum, known) = self.pattern.sums[index];
                self.store.equal(sum, value) && self.pattern.order.reaches(known, moment)
            })
    }
}
