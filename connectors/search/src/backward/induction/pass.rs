//! A pass that rests on conjectures. It is about the claim itself, or about one of them.
//!
//! A pass about a conjecture adds a goal to the claim's root: the attacker receives a term of that shape, and before it
//! none of any conjectured shape. That moment is the *horizon*. In the pass about the claim it is the deadline. Up to
//! the horizon, the attacker can only build a term that a conjecture covers.

use super::{Conjectures, Finding, Shape};
use crate::backward::facts::Origin;
use crate::backward::knowledge::Know;
use crate::backward::order::Moment;
use crate::backward::parts::Position;
use crate::backward::pattern::Task;
use crate::backward::{Query, Search, Stop};
use crate::budget::Budget;
use crate::claim::ClaimKind;
use crate::model::Access;
use crate::terms::{Kind, Term};

pub struct Induction<'j> {
    conjectures: &'j mut Conjectures,
    /// The conjecture that the pass is about.
    shape: Option<&'j Shape>,
    used: Vec<usize>,
    /// Set once a branch has lived.
    failure: Option<Finding>,
}

/// What fixes the deadline and the horizon of a root.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    /// The deadline, unless there is a `secret`.
    claimed: Moment,
    /// The claim's secret, if it is a fresh value. The deadline is the moment at which the attacker has it.
    secret: Option<Term>,
    /// The term that the attacker receives at the horizon, in a pass about a conjecture.
    first: Option<Term>,
}

pub(super) fn check(
    query: Query,
    shape: Option<&Shape>,
    conjectures: &mut Conjectures,
    budget: &mut Budget,
) -> Finding {
    let mut search = Search::new(query, Position::whole(), budget, &|_| Ok(()));
    search.induction = Some(Induction { conjectures, shape, used: Vec::new(), failure: None });
    let is_over = search.explore_all();
    match search.induction {
        Some(Induction { failure: Some(failure), .. }) => failure,
        _ if search.pass.cut || search.pass.cut_short => Finding::Fails(None),
        Some(Induction { used, .. }) if is_over => Finding::Rests(used),
        _ => Finding::Unfinished,
    }
}

impl Search<'_, '_> {
    /// Completes a root: sets its deadline, and asks for a term of the shape that the pass is about.
    pub(in crate::backward) fn start_induction(&mut self) -> bool {
        let Some(Induction { shape, .. }) = self.induction else { return true };
        let (secret, mut deadline) = match &self.query.claim.kind {
            ClaimKind::Secret(name) => {
                (self.slot_of(0, name).filter(|&term| self.is_fresh_secret(term)), self.plan.end)
            }
            _ => (None, self.last_moment(0)),
        };
        self.plan.timing = Timing { claimed: deadline, secret, first: None };
        let Some(shape) = shape else { return true };
        if let Some(secret) = secret {
            deadline = self.pattern.order.moment_before(deadline);
            self.add_fact(secret, deadline, Origin::Any);
        }
        let moment = self.pattern.order.moment_before(deadline);
        self.plan.timing.first = self.instance(shape, moment);
        self.plan.timing.first.is_some_and(|first| self.require_first(first, moment))
    }

    pub(super) fn is_fresh_secret(&self, term: Term) -> bool {
        self.store.kind(term) == Kind::Name && self.model.symbols[self.store.head(term)].access == Access::Secret
    }

    /// `None` until the secret has a moment.
    pub(super) fn deadline(&self) -> Option<Moment> {
        let Timing { claimed, secret, .. } = self.plan.timing;
        secret.map_or(Some(claimed), |secret| Some(self.fact_for(secret)?.moment))
    }

    fn horizon(&self) -> Option<Moment> {
        self.plan.timing.first.map_or_else(|| self.deadline(), |first| Some(self.fact_for(first)?.moment))
    }

    /// Is what the attacker knows by this moment of no concern to the conjecture that the pass is about?
    pub(in crate::backward) fn is_beside_the_point(&mut self, moment: Moment) -> bool {
        let horizon = self.plan.timing.first.and_then(|_| self.horizon());
        horizon.is_some_and(|horizon| !self.pattern.order.reaches(moment, horizon))
    }

    /// Deals with a pattern that is about to get another run. `None` if it has to get it.
    pub(in crate::backward) fn spare_a_run(&mut self) -> Option<Result<(), Stop>> {
        let goals = self.goals_before_horizon();
        if !goals.iter().all(|&(index, ..)| self.make_in_time(self.pattern.agenda()[index])) {
            Some(Ok(()))
        } else if let Some((index, know, before)) = self.conjecture_about(&goals) {
            Some(self.branch(|search| {
                search.pattern.take(index);
                search.pattern.add(Task::Know(know.without_sources()), before)
            }))
        } else if let Some(owner) = self.undecided_owner(&goals) {
            let mut sorts =
                [self.model.sorts.exposed, self.model.sorts.everything - self.model.sorts.exposed].into_iter();
            Some(sorts.try_for_each(|sort| self.branch(|search| search.store.restrict(owner, sort))))
        } else {
            (self.probe.is_none() && self.pattern.size() >= self.query.bound).then(|| self.fail_induction())
        }
    }

    /// Those that ask for a term which may be received, the newest first, each with its place on the agenda.
    fn goals_before_horizon(&mut self) -> Vec<(usize, Know, Moment)> {
        let Some(horizon) = self.horizon() else { return Vec::new() };
        let goals = self.pattern.agenda().iter().enumerate().rev().filter_map(|(index, goal)| match goal.task {
            // What is due at the end may come no sooner than the secret, and then rule 7 would not hold of it.
            Task::Know(know) if know.has_sources() && goal.before != self.plan.end => Some((index, know, goal.before)),
            _ => None,
        });
        let mut goals: Vec<_> = goals.collect();
        goals.retain(|&(.., before)| self.pattern.order.reaches(before, horizon));
        goals
    }

    /// One of the goals that a conjecture covers, if need be a new one. The pass then rests on that.
    fn conjecture_about(&mut self, goals: &[(usize, Know, Moment)]) -> Option<(usize, Know, Moment)> {
        let mut shapes: Vec<_> = goals.iter().map(|&goal| (goal, self.shape_of(goal.1.term, goal.2))).collect();
        shapes.retain(|(_, shape)| shape.head.is_some());
        shapes.sort_by_cached_key(|(goal, shape)| (self.is_easy(goal.1.term, goal.2), !shape.has_cargo()));
        let can_build = self.building_test();
        let Induction { conjectures, used, .. } = self.induction.as_mut()?;
        self.looks += (shapes.len() * conjectures.len()) as u64;
        let old = shapes.iter().find_map(|(goal, shape)| Some((*goal, conjectures.covering(shape)?)));
        let mut guess = |shape| conjectures.guess(shape, &can_build, self.query, self.budget);
        let (goal, conjecture) =
            old.or_else(|| shapes.iter().find_map(|(goal, shape)| Some((*goal, guess(shape)?))))?;
        used.extend((!used.contains(&conjecture)).then_some(conjecture));
        Some(goal)
    }

    /// A variable in the goals that owns a secret and may be exposed or not. Each half may allow a conjecture.
    fn undecided_owner(&self, goals: &[(usize, Know, Moment)]) -> Option<Term> {
        let (store, exposed) = (&self.store, self.model.sorts.exposed);
        let owners =
            |term| self.model.symbols.owners(store.head(term)).into_iter().flatten().map(move |i| store.arg(term, i));
        let mut owners = store.subterms_of(goals.iter().map(|goal| goal.1.term)).into_iter().flat_map(owners);
        owners.find(|&owner| store.sort(owner).meets(exposed) && !store.sort(owner).within(exposed))
    }

    /// Ends the pass at a branch that lives.
    pub(in crate::backward) fn fail_induction(&mut self) -> Result<(), Stop> {
        let example = self.plan.timing.first.zip(self.horizon()).map(|(first, horizon)| self.shape_of(first, horizon));
        if let Some(induction) = &mut self.induction {
            induction.failure = Some(Finding::Fails(example));
        }
        Err(Stop)
    }
}
