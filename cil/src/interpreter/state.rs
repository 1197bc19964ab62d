//! The state of an execution, and how an event changes it.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::scope::{Scope, check_order};
use super::{Fault, Scene};
use crate::algebra::{Bindings, bound};
use crate::deduction::Attacker;
use crate::prelude::{ATOM, XOR};
use crate::roles::{Role, Step};
use crate::trace::{Effect, Event, How, Recipe, Run};
use crate::{Agent, Message, Name, Rule, Signature, Term};

#[derive(Clone, Debug)]
pub struct State<'a> {
    pub scene: &'a Scene<'a>,
    pub runs: Vec<RunState<'a>>,
    pub attacker: Attacker<'a>,
    /// The values that `<` compares, least first.
    pub order: Vec<Term>,
    /// Each `Expose` and `Leak` so far, with its time.
    pub losses: Vec<(usize, Event)>,
    /// The number of events so far.
    time: usize,
    /// Has the attacker been given the hints? It goes without them while it can, as its own recipes are plainer.
    hinted: bool,
}

#[derive(Clone, Debug)]
pub struct RunState<'a> {
    pub role: &'a Role,
    pub agent: Option<&'a Agent>,
    pub partners: Bindings,
    /// The last step taken, as an index into the role's steps.
    pub step: Option<usize>,
    /// By slot, with `UNK` for what is not held.
    pub slots: Vec<Term>,
    /// The time of its first send or receive.
    pub first_message: Option<usize>,
    /// The time when it first came to a final state, which some rule may leave.
    pub finished: Option<usize>,
    /// The time of its last step.
    pub moved: usize,
    /// The variables for which it has made a value.
    made: FxHashSet<Name>,
}

impl RunState<'_> {
    pub fn held(&self, variable: &str) -> Option<&Term> {
        self.slots.get(self.role.slot_of(variable)?).filter(|value| !value.is_unknown())
    }

    /// The value that a variable of the rule takes from the run's state.
    fn matched(&self, rule: &Rule, variable: &Name, signature: &Signature) -> Option<&Term> {
        let pattern = &rule.from.as_ref()?.terms;
        let is_there = |&slot: &usize| pattern.get(slot).is_some_and(|term| term.head == *variable);
        // A rule may call a slot what it likes, but mostly uses the slot's own variable.
        let elsewhere = || signature.is_variable(variable).then(|| (0..pattern.len()).find(is_there))?;
        self.slots.get(self.role.slot_of(variable).filter(is_there).or_else(elsewhere)?)
    }

    /// What it holds for the variable, or else the partner whose name it has yet to learn.
    pub fn value(&self, variable: &str) -> Option<&Term> {
        self.held(variable).or_else(|| bound(&self.partners, variable))
    }

    pub fn required(&self, variable: &Name) -> Result<&Term, Fault> {
        self.value(variable).ok_or_else(|| Fault::Unbound(variable.clone()))
    }

    pub fn holdings(&self) -> Bindings {
        let slots = self.role.slots.iter().zip(&self.slots).filter(|(_, value)| !value.is_unknown());
        slots.map(|(variable, value)| (variable.clone(), value.clone())).collect()
    }

    /// The steps that it may try next.
    pub fn next_steps(&self) -> &[usize] {
        self.step.map_or(&[0], |step| &self.role.steps[step].children)
    }
}

impl<'a> State<'a> {
    /// The state before any event.
    pub fn new(scene: &'a Scene<'a>, runs: &[Run], order: Vec<Term>) -> Result<Self, Fault> {
        check_order(&order)?;
        let mut attacker = Attacker::new(&scene.setting, scene.exposed.clone());
        for term in scene.environment.iter().flat_map(|environment| &environment.exposed) {
            attacker.learn(Recipe { value: scene.algebra().normalize(term)?, how: How::Given });
        }
        attacker.analyze();
        let mut state = State { scene, runs: Vec::new(), attacker, order, losses: Vec::new(), time: 0, hinted: false };
        for run in runs {
            let role = scene.roles.named(&run.role).ok_or_else(|| Fault::Missing(format!("role {}", run.role)))?;
            let (agent, partners) = (state.cast(run, role)?, run.partners.clone());
            let (slots, made) = Default::default();
            state.runs.push(RunState {
                role,
                agent,
                partners,
                step: None,
                slots,
                first_message: None,
                finished: None,
                moved: 0,
                made,
            });
        }
        Ok(state)
    }

    /// Performs an event whose terms are normal forms. After a fault, the state is of no more use. Whether the goal
    /// allows a loss can depend on later events, so that is left to [`State::check_losses`].
    pub fn apply(&mut self, event: &Event) -> Result<Effect, Fault> {
        let mut effect = Effect::default();
        match event {
            Event::Fire { run, rule, bindings } => effect = self.fire(*run, *rule, bindings)?,
            Event::Expose { principal } => self.attacker.expose(principal.clone()),
            Event::Leak { run, variable } => {
                let value = self.run(*run)?.held(variable).ok_or_else(|| Fault::Unbound(variable.clone()))?.clone();
                self.attacker.learn(Recipe { value, how: How::Leaked { event: self.time } });
            }
        }
        if !matches!(event, Event::Fire { .. }) {
            self.losses.push((self.time, event.clone()));
        }
        self.time += 1;
        Ok(effect)
    }

    /// Performs an event, and has the attacker take apart what it has seen at once, so that the effect tells what it
    /// has learned.
    pub fn observe(&mut self, event: &Event) -> Result<Effect, Fault> {
        let effect = self.apply(event)?;
        Ok(Effect { learned: self.attacker.analyze(), ..effect })
    }

    /// How the attacker gets the value. It takes apart what it has seen, and then follows the hints, only if it must.
    pub fn derive(&mut self, value: &Term) -> Result<Recipe, Fault> {
        let mut recipe = self.attacker.derive(value);
        if recipe.is_none() && self.attacker.has_news() {
            self.attacker.analyze();
            recipe = self.attacker.derive(value);
        }
        if recipe.is_none() && !std::mem::replace(&mut self.hinted, true) {
            self.scene.hints.iter().for_each(|hint| self.attacker.suggest(hint));
            self.attacker.analyze();
            recipe = self.attacker.derive(value);
        }
        recipe.ok_or_else(|| Fault::Underivable(value.clone()))
    }

    /// Can this role's variable take the value?
    pub fn admits(&self, role: &Role, variable: &Name, value: &Term) -> bool {
        let algebra = self.scene.algebra();
        let Some(symbol) = algebra.signature().get(variable) else { return false };
        if *variable == role.principal {
            return algebra.fits(value, &symbol.ty);
        }
        let any_atom = || self.scene.spec.takes_any_atom(&role.name, variable);
        algebra.admits(value, &symbol.ty) || any_atom() && algebra.fits(value, ATOM)
    }

    pub(super) fn run(&self, run: usize) -> Result<&RunState<'a>, Fault> {
        self.runs.get(run).ok_or_else(|| Fault::Missing(format!("run {run}")))
    }

    pub(super) fn check_type(&self, role: &Role, variable: &Name, value: &Term) -> Result<(), Fault> {
        let ill_typed = || Fault::IllTyped { variable: variable.clone(), value: value.clone() };
        self.admits(role, variable, value).then_some(()).ok_or_else(ill_typed)
    }

    /// Has the run make this value, which it can do once.
    pub(super) fn make(&mut self, run: usize, variable: &Name, value: &Term) -> Result<(), Fault> {
        if !self.scene.is_made_by(value, run, variable) || !self.runs[run].made.insert(variable.clone()) {
            return Err(Fault::NotFresh { variable: variable.clone(), value: value.clone() });
        }
        Ok(())
    }

    fn fire(&mut self, index: usize, rule: usize, bindings: &Bindings) -> Result<Effect, Fault> {
        let run = self.run(index)?;
        let role = run.role;
        let next = run.next_steps().iter().copied().find(|&next| role.steps[next].rule == rule);
        let next = next.ok_or(Fault::NotEnabled { run: index, rule })?;
        let (step, rule) = (&role.steps[next], &self.scene.spec.rules[rule]);

        let chosen = self.bind(index, step, bindings)?;
        let (run, signature) = (&self.runs[index], self.scene.algebra().signature());
        let lookup = |name: &Name| chosen.get(name).copied().or_else(|| run.matched(rule, name, signature)).cloned();
        let scope = Scope::new(self.scene, &self.order, &lookup);
        scope.require(&rule.tests)?;
        let sums = if self.scene.setting.openings.idle.contains(&XOR) { Vec::new() } else { step.undone_sums() };
        for (variable, sum) in sums {
            if !self.scene.algebra().admits(&scope.value(sum)?, ATOM) {
                return Err(Fault::IllTyped { variable: variable.clone(), value: chosen[variable].clone() });
            }
        }
        let received = rule.receive.as_ref().map(|message| scope.message(message)).transpose()?;
        let sent = rule.sends.iter().map(|message| scope.message(message)).collect::<Result<Vec<_>, _>>()?;
        let kept = rule.from.as_ref().map_or(0, |from| from.terms.common_len(&rule.to.terms)).min(run.slots.len());
        let (others, cancelled) = (scope.values(&rule.to.terms[kept..])?, scope.cancelled());
        let derive = |message: Message| {
            let recipes = message.fields.iter().map(|field| self.derive(field)).collect::<Result<_, _>>();
            recipes.map(|recipes| (message, recipes))
        };
        let received = received.map(derive).transpose()?;

        let run = &mut self.runs[index];
        run.slots.truncate(kept);
        run.slots.extend(others);
        (run.step, run.moved) = (Some(next), self.time);
        run.first_message = run.first_message.or(step.communicates().then_some(self.time));
        run.finished = run.finished.or(step.is_final.then_some(self.time));
        if rule.from.is_none() {
            self.check_start(index)?;
        }
        self.check_arrival(&self.runs[index], step)?;
        for field in sent.iter().flat_map(|message| &message.fields) {
            self.attacker.learn(Recipe { value: field.clone(), how: How::Seen { event: self.time } });
        }
        Ok(Effect { received, sent, learned: Vec::new(), cancelled })
    }

    /// The values of those variables of a rule that the trace may choose.
    fn bind<'b>(
        &mut self,
        index: usize,
        step: &'a Step,
        bindings: &'b Bindings,
    ) -> Result<FxHashMap<&'a Name, &'b Term>, Fault> {
        let (role, from) = (self.runs[index].role, &self.scene.spec.rules[step.rule].from);
        let mut values = FxHashMap::with_capacity_and_hasher(bindings.len(), FxBuildHasher);
        let chosen: FxHashMap<_, _> = bindings.iter().map(|(variable, value)| (variable, value)).collect();
        let parameters = role.parameters.iter().map(|parameter| &parameter.variable);
        let starting = parameters.filter(|variable| from.is_none() && step.gained.contains(variable));
        for variable in starting.chain(&step.learned).chain(&step.fresh) {
            let value = *chosen.get(variable).ok_or_else(|| Fault::Unbound(variable.clone()))?;
            self.check_type(role, variable, value)?;
            values.insert(variable, value);
        }
        step.fresh.iter().try_for_each(|variable| self.make(index, variable, chosen[variable]))?;
        Ok(values)
    }

    fn check_arrival(&self, run: &RunState, step: &Step) -> Result<(), Fault> {
        for (variable, partner) in &run.partners {
            super::start::expect(variable, run.required(variable)?, partner)?;
        }
        Scope::new(self.scene, &self.order, &|name| run.value(name).cloned()).require(&step.assumed)
    }
}
