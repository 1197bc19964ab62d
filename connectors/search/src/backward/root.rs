//! The patterns that a broken claim starts from, and the test of whether a pattern bears the claim out.

use cil::{Loss, Name};

use super::induction::Timing;
use super::order::Moment;
use super::pattern::{Constraint, Run};
use super::{Query, Search, Stop};
use crate::claim::{ClaimKind, Lemma};
use crate::model::Template;
use crate::terms::{Head, Kind, Sort, Term};

/// Where two different variables may not name one honest principal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distinct {
    Nowhere,
    InEachRun,
    Everywhere,
}

/// What the search needs to know about its claim, in the terms of templates.
pub struct Plan {
    /// The end of the trace.
    pub end: Moment,
    /// For each loss of a principal: its index, a first step from which it can apply, and the principal.
    pub lost: Vec<(usize, usize, Term)>,
    /// The claim itself, for induction.
    pub hypotheses: Vec<Lemma>,
    /// The first steps at which a run of the peer can be a partner, with its values there.
    pub signals: Vec<(usize, Vec<Term>)>,
    /// The values of run 0 that the claim is about.
    pub wanted: Vec<Term>,
    pub timing: Timing,
}

impl Plan {
    pub fn new(Query { model, claim, .. }: Query) -> Plan {
        let (role, template) = (&model.roles.roles[claim.role], &model.templates[claim.role]);
        let mut lost = Vec::new();
        for (index, loss) in claim.losses.iter().enumerate() {
            let (Loss::Exposed(name) | Loss::Later(name)) = loss else { continue };
            let principal = |step: usize| {
                let held = template.principals(step).find(|(held, _)| held == name).map(|&(_, term)| term);
                held.filter(|_| matches!(loss, Loss::Exposed(_)) || role.steps[step].is_final)
            };
            lost.extend(template.first_steps(principal).into_iter().map(|(step, term)| (index, step, term)));
        }
        let signals = match &claim.kind {
            ClaimKind::Partners { peer, variables, .. } | ClaimKind::Tied { peer, variables, .. } => {
                model.templates[*peer].signals(variables)
            }
            _ => Vec::new(),
        };
        let hypotheses = if claim.losses.is_empty() { claim.lemmas(model) } else { Vec::new() };
        Plan { end: Moment(0), lost, hypotheses, signals, wanted: Vec::new(), timing: Timing::default() }
    }
}

impl Template {
    /// The first step on each path for which `value` gives something.
    pub fn first_steps<T>(&self, value: impl Fn(usize) -> Option<T>) -> Vec<(usize, T)> {
        let (mut found, mut step) = (Vec::new(), 0);
        while step < self.steps.len() {
            let here = value(step);
            let next = if here.is_some() { self.steps[step].end } else { step + 1 };
            found.extend(here.map(|value| (step, value)));
            step = next;
        }
        found
    }

    /// The first steps at which a run has sent or received and holds the variables, with their values.
    pub fn signals(&self, variables: &[Name]) -> Vec<(usize, Vec<Term>)> {
        self.first_steps(|step| {
            let (own, was_active) = (&self.steps[step], self.steps[step].parent.is_some_and(|p| self.steps[p].active));
            let changes = !was_active || own.gained.iter().any(|(name, _)| variables.contains(name));
            (own.active && changes).then(|| variables.iter().map(|name| self.slot(step, name)).collect())?
        })
    }
}

impl<'m> Search<'m, '_> {
    pub(super) fn roots(&mut self) -> Result<(), Stop> {
        self.plan.end = self.pattern.order.moments(1);
        if self.query.is_intended {
            return self.intended_roots();
        }
        let claim = self.query.claim;
        self.each_run(claim.role, &claim.steps, true, &|search, _| search.refute())
    }

    /// Goes on from each way to add a run of the role that has got to one of the steps.
    fn each_run(
        &mut self,
        role: usize,
        steps: &[usize],
        is_trusted: bool,
        go_on: &dyn Fn(&mut Self, usize) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let run = self.pattern.runs.len();
        for agent in self.idle_agents(role) {
            for &step in steps {
                let add = |search: &mut Self| {
                    search.pattern.counts.generation = 0;
                    search.start_run(role, agent).is_some()
                        && search.advance(run, step)
                        && search.model.templates[role].history(step).all(|step| !is_trusted || search.trust(run, step))
                };
                self.attempt(add, |search| go_on(search, run))?;
            }
        }
        Ok(())
    }

    /// Takes the principals that a run gains at a step to be honest, as far as the claim does.
    pub(super) fn trust(&mut self, run: usize, step: usize) -> bool {
        let (model, claim, shift) = (self.model, self.query.claim, self.pattern.runs[run].shift);
        let principals = model.templates[claim.role].steps[step].principals.iter();
        claim.trusted(model, principals).all(|(principal, honest)| self.store.restrict(principal + shift, honest))
    }

    /// Lets a run take a step, if the claim allows.
    pub(super) fn go_onward(&mut self, run: usize, step: usize) -> bool {
        let claim = self.query.claim;
        match claim.kind {
            ClaimKind::Secret(_) if run == 0 => {
                claim.is_on_course(&self.model.templates[claim.role], step)
                    && self.trust(0, step)
                    && self.precede_later_losses(step)
            }
            // Each state in which the two runs can end is a root of its own.
            ClaimKind::Agree { .. } => run > 1 || !self.pattern.counts.is_rooted,
            _ => true,
        }
    }

    pub(super) fn slot_of(&self, run: usize, name: &Name) -> Option<Term> {
        let run = &self.pattern.runs[run];
        self.model.templates[run.template].slot(run.step, name).map(|term| term + run.shift)
    }

    /// Adds what breaks the claim to a pattern that has run 0, and explores it.
    fn refute(&mut self) -> Result<(), Stop> {
        let (run, end) = (self.pattern.runs[0], self.plan.end);
        let template = &self.model.templates[run.template];
        let value = |name: &Name| template.value(run.step, name).map(|term| term + run.shift);
        let values = |names: &[Name]| names.iter().filter_map(value).collect();
        match &self.query.claim.kind {
            ClaimKind::Never => self.root(Self::incur_losses),
            ClaimKind::Holds(names) => self.root(|search| names.iter().any(|name| search.slot_of(0, name).is_none())),
            ClaimKind::Secret(name) => self.root(|search| {
                search.happens_before(0, run.step, end)
                    && search.slot_of(0, name).is_some_and(|secret| search.require(secret, end))
            }),
            ClaimKind::Statement(goal) => {
                let refutations = &template.steps[run.step].refutations;
                let mut refutations = refutations.iter().filter(|(index, _)| index == goal);
                refutations.try_for_each(|(_, demands)| self.root(|search| search.meet(demands, run.shift, end)))
            }
            ClaimKind::Alive(peer) => {
                self.plan.wanted = values(std::slice::from_ref(peer));
                self.root(|_| true)
            }
            ClaimKind::Tied { variables, .. } => {
                self.plan.wanted = values(variables);
                self.root(|_| true)
            }
            ClaimKind::Partners { variables, count, .. } => {
                self.plan.wanted = values(variables);
                self.add_rivals(variables, count - 1)
            }
            ClaimKind::Unique(variables) => self.add_rivals(variables, 1),
            ClaimKind::Agree { others, roles, keys, variables } => others.iter().try_for_each(|&role| {
                let finals = self.model.roles.roles[role].at_or_after(|step| step.is_final);
                self.each_run(role, &finals, false, &|search, other| search.disagree(other, roles, keys, variables))
            }),
        }
    }

    /// Holds run 0 to the terms of the claim's losses, whether or not the attacker uses them.
    pub(super) fn incur_losses(&mut self) -> bool {
        (0..self.query.claim.losses.len()).all(|loss| self.pattern.constrain(Constraint::Lost(loss, self.plan.end)))
    }

    /// Adds runs that got to the claim before run 0, with the same values.
    fn add_rivals(&mut self, variables: &'m [Name], count: usize) -> Result<(), Stop> {
        if count == 0 {
            return self.root(|_| true);
        }
        let claim = self.query.claim;
        self.each_run(claim.role, &claim.steps, true, &|search, rival| {
            let precedes = |search: &mut Self| {
                let (earlier, later) = (search.last_moment(rival), search.last_moment(rival - 1));
                search.pattern.order.precede(earlier, later) && search.share(rival, variables)
            };
            search.attempt(precedes, |search| search.add_rivals(variables, count - 1))
        })
    }

    /// Makes a run hold the same as run 0 for those of the variables that both hold.
    fn share(&mut self, other: usize, variables: &[Name]) -> bool {
        variables.iter().all(|name| {
            self.slot_of(0, name).zip(self.slot_of(other, name)).is_none_or(|(a, b)| self.store.unify(a, b))
        })
    }

    fn disagree(&mut self, other: usize, roles: &[Name], keys: &[Name], variables: &[Name]) -> Result<(), Stop> {
        if keys.iter().any(|key| self.slot_of(0, key).is_none() || self.slot_of(other, key).is_none()) {
            return Ok(());
        }
        variables.iter().try_for_each(|name| {
            self.root(|search| {
                let values = search.slot_of(0, name).zip(search.slot_of(other, name));
                values.is_some_and(|(a, b)| search.pattern.constrain(Constraint::Differ(a, b)))
                    && search.share(other, roles)
                    && search.share(other, keys)
            })
        })
    }

    /// Explores a root, if `change` completes the pattern to one.
    fn root(&mut self, change: impl FnOnce(&mut Self) -> bool) -> Result<(), Stop> {
        self.branch(|search| {
            search.pattern.counts.is_rooted = true;
            change(search) && search.start_induction()
        })
    }

    /// Does every execution of the pattern have the runs that the claim asks for?
    pub(super) fn claim_holds(&self) -> bool {
        let templates = &self.model.templates;
        match &self.query.claim.kind {
            ClaimKind::Never => self.has_forerunner(&[]),
            ClaimKind::Alive(peer) => {
                self.pattern.runs.iter().any(|run| {
                    let is_peer = |&peer: &Term| self.store.equal(templates[run.template].player() + run.shift, peer);
                    templates[run.template].steps[run.step].active && self.plan.wanted.iter().any(is_peer)
                }) || self.has_forerunner(std::slice::from_ref(peer))
            }
            ClaimKind::Partners { peer, variables, count: 1 } => {
                self.partners(*peer).next().is_some() || self.has_forerunner(variables)
            }
            &ClaimKind::Partners { peer, count, .. } => self.partners(peer).count() >= count,
            ClaimKind::Tied { peer, slot, .. } => self.partners(*peer).any(|run| {
                let value = templates[*peer].slot(run.step, slot).map(|term| term + run.shift);
                value.and_then(|value| self.names_run(value)) == Some(true)
            }),
            _ => false,
        }
    }

    /// Has another run got to the claim with honest principals and the same values? It did so first, and so what breaks
    /// the claim of run 0 would be a shorter attack on that one.
    fn has_forerunner(&self, variables: &[Name]) -> bool {
        let (claim, own) = (self.query.claim, &self.pattern.runs[0]);
        let template = &self.model.templates[claim.role];
        let is_like = |run: &Run, step: usize| {
            let is_honest =
                |(term, honest): (Term, Sort)| self.store.sort(self.store.follow(term + run.shift)).within(honest);
            let is_same = |name: &Name| {
                let values = template.value(step, name).zip(template.value(own.step, name));
                values.is_some_and(|(theirs, ours)| self.store.equal(theirs + run.shift, ours + own.shift))
            };
            template.passes(run.step, step)
                && claim.trusted(self.model, template.principals(step)).all(is_honest)
                && variables.iter().all(is_same)
        };
        let mut others = self.pattern.runs[1..].iter().filter(|run| run.template == claim.role);
        claim.losses.is_empty() && others.any(|run| claim.steps.iter().any(|&step| is_like(run, step)))
    }

    fn partners(&self, peer: usize) -> impl Iterator<Item = &Run> {
        self.pattern.runs.iter().filter(move |run| {
            run.template == peer
                && self.plan.signals.iter().any(|(step, values)| {
                    self.model.templates[peer].passes(run.step, *step)
                        && values.len() == self.plan.wanted.len()
                        && values.iter().zip(&self.plan.wanted).all(|(&a, &b)| self.store.equal(a + run.shift, b))
                })
        })
    }

    /// Is the leftmost fresh value of the claim's role in the term one of run 0, in every instance? `None` if the term
    /// has no such value in any. A term names at most one run in this way.
    fn names_run(&self, term: Term) -> Option<bool> {
        let term = self.store.follow(term);
        let (head, run) = (self.store.head(term), &self.pattern.runs[0]);
        match (head.kind(), self.model.symbols[head].maker) {
            (Kind::Name, Some((role, _, value))) => (role == run.template).then_some(value + run.shift == term),
            (Kind::Var, _) => (!self.store.sort(term).within(self.model.known)).then_some(false),
            (Kind::Free | Kind::Cat, _) => self.store.args(term).into_iter().find_map(|arg| self.names_run(arg)),
            (Kind::Exp, _) if head == Head::EXP && self.store.power(term).1.len() == 1 => {
                self.store.args(term).into_iter().find_map(|arg| self.names_run(arg))
            }
            _ if self.store.args(term).into_iter().all(|arg| self.names_run(arg).is_none()) => None,
            _ => Some(false),
        }
    }

    pub(super) fn principals_are_distinct(&self) -> bool {
        self.query.distinct == Distinct::Nowhere || self.distinctness() >= self.query.distinct
    }

    pub(super) fn distinctness(&self) -> Distinct {
        let mut held: Vec<(Term, &Name, usize)> = Vec::new();
        let mut distinct = Distinct::Everywhere;
        for (index, run) in self.pattern.runs.iter().enumerate() {
            for (name, term) in self.model.templates[run.template].principals(run.step) {
                let term = self.store.follow(*term + run.shift);
                for &(_, _, other) in
                    held.iter().filter(|&&(other, called, _)| called != name && self.store.equal(term, other))
                {
                    distinct = distinct.min(if other == index { Distinct::Nowhere } else { Distinct::InEachRun });
                }
                if !self.store.sort(term).within(self.model.sorts.exposed) {
                    held.push((term, name, index));
                }
            }
        }
        distinct
    }
}
