//! Each goal as a predicate on states.
//!
//! A goal that is judged when a run arrives at a state can be judged whenever the run is in that state, because a
//! partner that it lacks then was lacking on arrival too.

use cil::goals::Comparison;
use cil::prelude::OBJECT;
use cil::roles::Role;
use cil::{Assertion, Located, Loss, Name};

use crate::model::Model;
use crate::module::{Conditions, Module};
use crate::syntax::{join, ordered_terms, set};

/// A goal that the export checks.
pub struct Goal<'a> {
    pub name: String,
    pub title: String,
    located: &'a Located,
    role: &'a Role,
}

/// The goals that apply in some state, and a warning for each of the others.
pub fn list<'a>(model: &Model<'a>) -> (Vec<Goal<'a>>, Vec<String>) {
    let (mut goals, mut warnings) = (Vec::new(), Vec::new());
    for (index, located) in model.spec.goals.iter().enumerate() {
        let Some(role) = model.roles.named(&located.role) else { continue };
        let title = located.title(role);
        if located.arrivals(role).is_empty() {
            warnings.push(format!("{title} is left out: only an undefined subprotocol could lead to it"));
        } else {
            let name = model.syntax.tokens.coined(&format!("goal {index}"), &located.words(role).join("-"));
            goals.push(Goal { name, title, located, role });
        }
    }
    (goals, warnings)
}

pub fn module(model: &Model, goals: &[Goal]) -> String {
    let mut module = Module::default();
    for role in &model.roles.roles {
        module.declare(format!("including {}", model.module_name(&role.name)));
    }
    module.variable("Known", "Set");
    module.variable("Others", "Facts");
    module.variable("Run", "Agent");
    for goal in goals {
        module.declare(format!("op {} : -> Goal", goal.name));
        module.comment(&goal.title);
        Writer { model, goal, module: &mut module }.write();
    }
    module.finish(&model.module_name("GOALS"))
}

impl Goal<'_> {
    /// The state that its search starts from.
    pub fn start(&self) -> String {
        if self.losses().is_empty() { "initial".into() } else { format!("allowing({}, initial)", self.name) }
    }

    /// A `LATER` loss comes after the checked run's last step, too late for a goal that is judged on arrival.
    fn losses(&self) -> Vec<&Loss> {
        self.located
            .losses
            .iter()
            .filter(|loss| self.located.assertion.is_judged_at_end() || !matches!(loss, Loss::Later(_)))
            .collect()
    }
}

struct Writer<'w> {
    model: &'w Model<'w>,
    goal: &'w Goal<'w>,
    module: &'w mut Module,
}

impl Writer<'_> {
    fn write(&mut self) {
        let Goal { located, role, .. } = *self.goal;
        for step in located.judged(role) {
            self.violation(step);
        }
        if let Some(correspondence) = located.correspondence(role) {
            let values = self.names(correspondence.variables.iter().copied());
            if let Some(peer) = self.model.roles.played_by(correspondence.peer) {
                for step in peer.witnesses(&correspondence.variables) {
                    let run = self.run("Run", peer, step, "");
                    self.module.define(&format!("witness({}, {run})", self.goal.name), &values);
                }
            }
            let arrivals = located.arrivals(role);
            for step in located.onward(role).into_iter().filter(|_| correspondence.injective) {
                let arrival = role.path_to(step).into_iter().find(|step| arrivals.contains(step)).unwrap_or(step);
                let run = self.run("Run", role, step, "");
                self.module.equation(&format!("claim({}, {run})", self.goal.name), &values, &self.honest(arrival));
            }
        }
        self.losses();
    }

    fn names<'n>(&self, variables: impl IntoIterator<Item = &'n Name>) -> String {
        join(variables.into_iter().map(|variable| self.model.syntax.name(variable)), ", ")
    }

    /// A pattern for a run, with a mark after the name of each variable.
    fn run(&mut self, agent: &str, role: &Role, step: usize, mark: &str) -> String {
        let name = |variable: &Name| self.model.syntax.name(variable) + mark;
        self.module.variable(agent, "Agent");
        self.model.state_variables(role, step).into_iter().for_each(|v| self.module.variable(&name(v), OBJECT));
        self.model.run(agent, role, step, name)
    }

    fn honest(&self, step: usize) -> Conditions {
        let trusted = self.goal.located.trusted(self.goal.role, step, &self.model.theory.signature);
        let mut conditions = Conditions::default();
        conditions.require(format!("honest({})", set(trusted.into_iter().map(|name| self.model.syntax.name(name)))));
        conditions
    }

    /// The conditions for a run after this step to be one that the goal speaks of.
    fn premises(&self, step: usize) -> Conditions {
        let mut conditions = self.honest(step);
        let principals = self.goal.role.principals(step, &self.model.theory.signature);
        for (number, loss) in self.goal.losses().into_iter().enumerate() {
            if let Loss::Exposed(lost) = loss {
                let named = |is_chosen: &dyn Fn(&Name) -> bool| {
                    set(principals.iter().filter(|name| is_chosen(name)).map(|name| self.model.syntax.name(name)))
                };
                let names = self.goal.role.names_of(lost, step);
                let (own, others) = (named(&|name| name == lost), named(&|name| !names.contains(&name)));
                conditions.require(format!("only-lost({number}, {own}, {others}, Others)"));
            }
        }
        conditions
    }

    fn violation(&mut self, step: usize) {
        let (syntax, Goal { name: goal, located, role, .. }) = (&self.model.syntax, self.goal);
        let run = self.run("Run", role, step, "");
        let mut conditions = self.premises(step);
        let mut beside = String::new();
        let held = self.model.state_variables(role, step);
        if let Some(correspondence) = located.correspondence(role) {
            let count =
                |what| format!("{what}({goal}, ({}), {run} Others)", self.names(correspondence.variables.clone()));
            let needed = if correspondence.injective { count("claims") } else { "1".into() };
            if correspondence.variables.iter().all(|variable| held.contains(variable)) {
                conditions.require(format!("{} < {needed}", count("witnesses")));
            }
        }
        match located.assertion.core() {
            Assertion::Secret { variable, .. } if !held.contains(&variable) => return,
            Assertion::Secret { variable, .. } => conditions.require(format!("Known |- {}", syntax.name(variable))),
            Assertion::Alive { peer, .. } if held.contains(&peer) => {
                conditions.require(format!("not alive({}, {run} Others)", syntax.name(peer)));
            }
            Assertion::Holds { .. } if located.is_met_by_state(role, step) => return,
            Assertion::Agree { .. } => return self.disagreement(step),
            Assertion::Statement(statement) => {
                if !ordered_terms(statement).is_empty() {
                    beside = conditions.order() + " ";
                }
                conditions.judge(syntax, statement, false);
            }
            _ => {}
        }
        self.breaks(&run, &beside, &conditions);
    }

    fn breaks(&mut self, run: &str, beside: &str, conditions: &Conditions) {
        let goal = &self.goal.name;
        let checked = if self.goal.losses().is_empty() { String::new() } else { format!("checked({goal}, Run) ") };
        self.module.equation(&format!("breaks({goal}, {run}, {checked}{beside}Others, Known)"), "true", conditions);
    }

    fn disagreement(&mut self, step: usize) {
        let (model, Goal { located, role, .. }) = (self.model, self.goal);
        let run = self.run("Run", role, step, "");
        let compare = |variable: &Name, relation| format!("{0} {relation} {0}'", model.syntax.name(variable));
        for Comparison { other, end, same, must_agree } in located.comparisons(model.roles, role, step) {
            let mut conditions = self.premises(step);
            same.into_iter().for_each(|variable| conditions.require(compare(variable, "==")));
            conditions.require(join(must_agree.into_iter().map(|variable| compare(variable, "=/=")), " or "));
            let peer = self.run("Peer", other, end, "'") + " ";
            self.breaks(&run, &peer, &conditions);
        }
    }

    /// The rule that picks the checked run, and one for each way to use a loss.
    fn losses(&mut self) {
        let (model, Goal { name: goal, role, .. }) = (self.model, self.goal);
        let losses = self.goal.losses();
        let checked = format!("checked({goal}, Run)");
        let any_state = format!("[Run : {} @ Label:Nat | Held:Tuple]", model.syntax.name(&role.name));
        let mut is_silent = Conditions::default();
        is_silent.require(format!("silent({}, Label:Nat)", model.syntax.name(&role.name)));
        if !losses.is_empty() {
            let state = |fact: &str| format!("{{{fact} {any_state} Others | Known}}");
            self.module.rule("check", &state(&format!("despite({goal})")), &state(&checked), &is_silent);
        }
        for (number, loss) in losses.into_iter().enumerate() {
            match loss {
                Loss::Exposed(_) => {
                    let mut conditions = Conditions::default();
                    conditions.require(format!("only-lost({number}, none, none, Others)"));
                    conditions.pick("Lost:Object", "principals");
                    conditions.require("honest(Lost:Object)".into());
                    let after = format!(
                        "{{{checked} lost({number}, Lost:Object) Others | learn(secrets(Lost:Object), Known)}}"
                    );
                    self.module.rule("expose", &format!("{{{checked} Others | Known}}"), &after, &conditions);
                }
                Loss::Later(principal) => {
                    for end in finals_with(model, role, principal) {
                        let facts = format!("{checked} {}", self.run("Run", role, end, ""));
                        let secrets = format!("secrets({})", model.syntax.name(principal));
                        self.leak("expose-later", &facts, &secrets, &Conditions::default());
                    }
                }
                Loss::Old(variable) => {
                    for old in &model.roles.roles {
                        for end in finals_with(model, old, variable) {
                            let facts = format!("{checked} {any_state} {}", self.run("Peer", old, end, ""));
                            self.leak("leak-old", &facts, &model.syntax.name(variable), &is_silent);
                        }
                    }
                }
            }
        }
    }

    fn leak(&mut self, label: &str, facts: &str, value: &str, conditions: &Conditions) {
        let after = format!("{{{facts} Others | learn({value}, Known)}}");
        self.module.rule(label, &format!("{{{facts} Others | Known}}"), &after, conditions);
    }
}

/// The steps that finish a run with this variable in its state.
fn finals_with(model: &Model, role: &Role, variable: &Name) -> Vec<usize> {
    let ends = (0..role.steps.len()).filter(|&end| role.steps[end].is_final);
    ends.filter(|&end| model.state_variables(role, end).contains(&variable)).collect()
}
