//! Turns a pattern with no goals left into a concrete trace.

use cil::roles::Origin as Start;
use cil::trace::{self, Event, Trace, Value, ValueKind};
use cil::{Loss, Name, prelude};
use rustc_hash::FxHashMap;

use super::Search;
use super::facts::Origin;
use super::pattern::{Constraint, Task};
use crate::model::{Access, Model, Symbol, Template};
use crate::terms::{Approximation, Kind, Sort, Store, Term};

/// Gives each fresh value and each unbound variable a name of its own.
struct Grounder<'g> {
    model: &'g Model<'g>,
    store: &'g Store,
    /// The address at which each run's terms start, and its number in the trace.
    runs: Vec<(u32, usize)>,
    done: FxHashMap<Term, cil::Term>,
    values: Vec<Value>,
    doubt: Option<Approximation>,
}

impl Search<'_, '_> {
    /// The terms that the trace has to give values for, with the variable that each is for.
    fn bindings(&self) -> impl Iterator<Item = (&Name, Term)> {
        self.pattern.runs.iter().flat_map(|run| {
            let template = &self.model.templates[run.template];
            let bindings = template.history(run.step).flat_map(|step| &template.steps[step].bindings);
            bindings.map(|(name, term)| (name, *term + run.shift))
        })
    }

    /// The exposed principals whose secrets the attacker uses. No run need hold them.
    fn owners(&self) -> impl Iterator<Item = Term> {
        let owner =
            |constraint: &Constraint| if let Constraint::Exposed(owner) = *constraint { Some(owner) } else { None };
        self.pattern.constraints.iter().filter_map(owner)
    }

    /// In an environment, an unbound variable that has to be one of the declared principals.
    pub(super) fn uncast_principal(&self) -> Option<Term> {
        self.model.environment?;
        let waits = self.pattern.waits().iter().map(|wait| wait.variable);
        let facts = self.pattern.facts.all().iter().map(|fact| fact.term);
        let bindings = self.bindings().map(|(_, term)| term);
        let terms = self.store.subterms_of(bindings.chain(waits).chain(facts).chain(self.owners()));
        let principals = self.model.sorts.principals();
        terms.into_iter().find(|&term| self.store.kind(term) == Kind::Var && self.store.sort(term).within(principals))
    }

    /// Has each guessable value made before a run receives it, where the order allows. The attacker then guesses less.
    pub(super) fn avoid_guesses(&mut self) {
        let model = self.model;
        let is_guessable = |symbol: &Symbol| symbol.maker.is_some() && symbol.access == Access::Public;
        if !model.symbols.iter().any(is_guessable) {
            return;
        }
        for index in 0..self.pattern.runs.len() {
            let run = self.pattern.runs[index];
            let template = &model.templates[run.template];
            for step in template.history(run.step) {
                let fields = template.steps[step].demands.known.iter().map(|&field| field + run.shift);
                let mut values = self.store.subterms_of(fields);
                values.retain(|&part| {
                    self.store.kind(part) == Kind::Name && is_guessable(&model.symbols[self.store.head(part)])
                });
                let made = values.into_iter().filter_map(|value| self.making_of(value)).collect();
                let received = self.moment(index, step);
                self.pattern.order.precede_where_possible(made, received);
            }
        }
    }

    /// The trace, and a law under which it may fail to replay.
    pub(super) fn witness(&self) -> (Trace, Option<Approximation>) {
        let (model, runs) = (self.model, &self.pattern.runs);
        let played: Vec<usize> = (0..runs.len()).filter(|&run| model.role(runs[run].template).is_some()).collect();
        let starts = played.iter().map(|&run| model.templates[runs[run].template].block.start + runs[run].shift.0);
        let (done, values, doubt) = (FxHashMap::default(), Vec::new(), self.store.approximation());
        let mut grounder = Grounder { model, store: &self.store, runs: starts.zip(0..).collect(), done, values, doubt };
        if self.pattern.agenda().iter().any(|goal| matches!(goal.task, Task::Chain(_) | Task::Lowered(_))) {
            grounder.doubt.get_or_insert(Approximation::Unconstrained);
        }
        if runs.iter().any(|run| model.inverts_a_variant(run.template)) {
            grounder.doubt.get_or_insert(Approximation::Inversion);
        }
        if self.pattern.counts.has_lowered {
            grounder.doubt.get_or_insert(Approximation::Typing);
        }
        if self.store.has_wide_sums() {
            grounder.doubt.get_or_insert(Approximation::WideSum);
        }
        if model.allows.loose_laws {
            grounder.doubt.get_or_insert(Approximation::Arguments);
        }
        // A variable that is still free gets a value of its declared type if it can.
        for (name, term) in self.bindings() {
            let term = self.store.follow(term);
            if self.store.kind(term) == Kind::Var && !grounder.done.contains_key(&term) {
                let declared =
                    model.theory.signature.get(name).map_or(Sort::NONE, |symbol| model.sorts.of_type(&symbol.ty));
                let value = grounder.choose(self.store.sort(term), declared);
                grounder.done.insert(term, value);
            }
        }

        let mut trace = Trace { environment: model.environment, untyped: model.untyped, ..Trace::default() };
        let mut events: FxHashMap<u32, Vec<Event>> = FxHashMap::default();
        for (number, &index) in played.iter().enumerate() {
            let run = &runs[index];
            let (role, template) = (&model.roles.roles[run.template], &model.templates[run.template]);
            let mut ground = |bindings: &[(Name, Term)]| -> Vec<_> {
                bindings.iter().map(|(name, term)| (name.clone(), grounder.ground(*term + run.shift))).collect()
            };
            for step in template.history(run.step) {
                let bindings = ground(&template.steps[step].bindings);
                events.insert(
                    self.moment(index, step).0,
                    vec![Event::Fire { run: number, rule: role.steps[step].rule, bindings }],
                );
            }
            let mut partners = ground(&template.steps[0].bindings);
            partners
                .retain(|(name, _)| role.parameters.iter().any(|p| p.variable == *name && p.origin == Start::Partner));
            let agent = run.agent.map(|agent| model.agents[agent].name.clone());
            trace.runs.push(trace::Run { role: role.name.clone(), agent, partners });
        }
        for constraint in &self.pattern.constraints {
            let Some((moment, event)) = self.loss_event(constraint, &played, &mut grounder) else { continue };
            let list = moment.map_or(&mut trace.events, |moment| events.entry(moment).or_default());
            if !list.contains(&event) {
                list.push(event);
            }
        }
        let ends = played.iter().map(|&run| self.last_moment(run));
        let order = self.pattern.order.linear([self.last_moment(0), self.plan.end].into_iter().chain(ends));
        trace.events.extend(order.into_iter().filter_map(|moment| events.remove(&moment.0)).flatten());

        trace.order = self.value_order().unwrap_or_default().into_iter().map(|term| grounder.ground(term)).collect();
        let applications = runs.iter().filter(|run| model.role(run.template).is_none()).flat_map(|run| {
            let Template { application, steps, .. } = &model.templates[run.template];
            let results = if application.is_some() { application.as_slice() } else { &steps[0].sends };
            results.iter().map(|&term| term + run.shift)
        });
        let built = self.pattern.facts.all().iter().filter(|fact| fact.origin == Origin::Built);
        let hints = applications.chain(built.map(|fact| fact.term).filter(|_| self.pattern.counts.oracles > 0));
        trace.hints = hints.map(|term| grounder.ground(term)).collect();
        self.owners().for_each(|owner| _ = grounder.ground(owner));
        // The attacker makes no principals, so the trace must have one for each that a destructor takes as a key.
        let choices = model.destructors.iter().flat_map(|destructor| &destructor.choices).map(|&t| model.store.sort(t));
        for sort in choices.filter(|sort| model.environment.is_none() && sort.within(model.sorts.principals())) {
            grounder.choose(sort, Sort::NONE);
        }
        trace.values = grounder.values;
        (trace, grounder.doubt)
    }

    /// The event for a loss that the attacker uses, and the moment that it follows, if it is not there from the start.
    fn loss_event(
        &self,
        constraint: &Constraint,
        played: &[usize],
        grounder: &mut Grounder,
    ) -> Option<(Option<u32>, Event)> {
        match *constraint {
            Constraint::Leaked(run, variable, finished) => {
                let event = Event::Leak { run: played.binary_search(&run).ok()?, variable: variable.clone() };
                Some((Some(finished.0), event))
            }
            Constraint::Lost(loss, _) => {
                let run = &self.pattern.runs[0];
                let passed = |step| self.model.templates[run.template].passes(run.step, step);
                let &(_, _, principal) =
                    self.plan.lost.iter().find(|&&(index, step, _)| index == loss && passed(step))?;
                let moment = matches!(self.query.claim.losses[loss], Loss::Later(_)).then(|| self.last_moment(0).0);
                Some((moment, Event::Expose { principal: grounder.ground(principal + run.shift) }))
            }
            _ => None,
        }
    }
}

/// The search shares the parts of a term, but the interpreter and the reports write each out in full.
pub(super) fn is_too_large(trace: &Trace) -> bool {
    trace.terms().any(|value| value.subterms().nth(cil::limits::MAX_TERM_SIZE).is_some())
}

impl Grounder<'_> {
    fn ground(&mut self, term: Term) -> cil::Term {
        let term = self.store.follow(term);
        if let Some(done) = self.done.get(&term) {
            return done.clone();
        }
        let (model, head) = (self.model, self.store.head(term));
        let name = &model.symbols[head].name;
        let value = match head.kind() {
            Kind::Var => self.choose(self.store.sort(term), Sort::NONE),
            Kind::Name => {
                let run = self.runs[self.runs.partition_point(|&(start, _)| start <= term.0) - 1].1;
                let ty = model.theory.signature.get(name).map(|symbol| symbol.ty.clone()).unwrap_or_default();
                self.value(name, ty, ValueKind::Fresh { run, variable: name.clone() })
            }
            kind => {
                if kind == Kind::Exp && self.store.sort(term).meets(self.store.nat) {
                    self.doubt.get_or_insert(Approximation::Exponents);
                }
                cil::Term::apply(
                    name.clone(),
                    self.store.args(term).into_iter().map(|arg| self.ground(arg)).collect::<Vec<_>>(),
                )
            }
        };
        self.done.insert(term, value.clone());
        value
    }

    /// A new value of the sort: an honest principal or an atom of the attacker's, of the `preferred` sort if possible.
    fn choose(&mut self, sort: Sort, preferred: Sort) -> cil::Term {
        let (model, sorts) = (self.model, &self.model.sorts);
        let sort = if model.environment.is_some() { sort - sorts.principals() } else { sort };
        let atoms = sorts.of_type(prelude::ATOM);
        let choices = [preferred & atoms, atoms - sorts.principals(), preferred, sorts.everything];
        let class =
            choices.into_iter().find_map(|choice| sorts.classes.iter().find(|class| class.sort.meets(sort & choice)));
        if let Some(class) = class {
            let kind = match class.sort.meets(sorts.principals()) {
                true => ValueKind::Principal { exposed: class.sort.meets(sorts.exposed) },
                false => ValueKind::Attacker,
            };
            return self.value(&class.ty, class.ty.clone(), kind);
        }
        if sort.meets(Sort::PAIRED_KEY) {
            let key = self.value(prelude::PKEY, prelude::PKEY.into(), ValueKind::Attacker);
            return cil::Term::apply(prelude::PUB, [key]);
        }
        // Only bits are of two unrelated types.
        match prelude::BITWISE.into_iter().find(|operator| model.theory.has(operator)) {
            Some(operator) => cil::Term::apply(operator, [(); 2].map(|()| self.choose(atoms, Sort::NONE))),
            None => {
                self.doubt.get_or_insert(Approximation::Unconstrained);
                cil::Term::name(prelude::ZERO)
            }
        }
    }

    fn value(&mut self, stem: &str, ty: Name, kind: ValueKind) -> cil::Term {
        let name: Name = format!("{stem}#{}", self.values.len()).into();
        self.values.push(Value { name: name.clone(), ty, kind });
        cil::Term::name(name)
    }
}
