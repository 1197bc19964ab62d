//! The states of runs, and the rules that extend a trace.

use cil::notation::Notation;
use cil::roles::Step;
use cil::{Name, Term};

use super::writer::{Place, Writer, all, any, show};
use super::{LOSSES, REWRITE};
use crate::model::messages::agent;
use crate::model::{RUN, Transition};
use crate::names::Sort;

const IDLE: &str = "idle";

impl Transition {
    /// The variables that its rule quantifies over.
    pub fn variables(&self) -> Vec<Name> {
        [RUN.into()].into_iter().chain(self.state.args.iter().map(|variable| variable.head.clone())).collect()
    }

    /// The trace with the events of this transition in front, the latest first.
    pub fn extend(&self, past: &str, value: impl Fn(&Term) -> Term) -> String {
        let notes = Term::apply("Notes", [Term::name(RUN), self.state.clone()]);
        let says = |message: &Term| Term::apply("Says", [self.state.args[0].clone(), message.clone()]);
        let events: Vec<_> = [notes].into_iter().chain(self.sends.iter().rev().map(says)).collect();
        let opened: Vec<_> = events.iter().map(|event| format!("cons({},", show(&value(event)))).collect();
        format!("{} {past}{}", opened.join("\n      "), ")".repeat(events.len()))
    }
}

impl<'a> Writer<'a> {
    pub fn transitions(&self) -> impl Iterator<Item = (&'a Transition, &'a Step)> + use<'a> {
        self.model.runs.iter().flat_map(|run| run.transitions.iter().zip(&run.role.steps))
    }

    pub fn states(&mut self) {
        let idle = Term::name(IDLE);
        let states: Vec<_> = [&idle].into_iter().chain(self.transitions().map(|(rule, _)| &rule.state)).collect();
        let comment = "The state of a run, by role and label, with all that the run has bound.";
        self.datatype(comment, "run_state", &states, "held");
        self.declare("", "st: VAR run_state");
        let mut players = vec![(&idle, "Spy".to_owned())];
        players.extend(self.transitions().map(|(rule, _)| (&rule.state, show(&rule.state.args[0]))));
        self.cases("", "player(st): agent", "st", &players, None);

        let is = |rule: &Transition| format!("{}?(st)", rule.state.head);
        let runs = self.model.runs.iter();
        let active = runs.flat_map(|run| run.role.witnesses(&[]).into_iter().map(|step| is(&run.transitions[step])));
        let active = any(&active.collect::<Vec<_>>(), 4);
        self.declare("The run has sent or received.", &format!("active(st): bool = {active}"));
        let finals: Vec<_> = self.transitions().filter(|(_, step)| step.is_final).map(|(rule, _)| is(rule)).collect();
        self.declare("", &format!("finished(st): bool = {}", any(&finals, 4)));
    }

    pub fn rules(&mut self) {
        let (model, mut rules) = (self.model, vec!["Fake(past, evs)".to_owned()]);
        if model.laws.is_some() {
            self.fixed(REWRITE);
            rules.push("Rewrite(past, evs)".into());
        }
        let notation = Notation::new(&model.spec.symbols);
        for run in &model.runs {
            for (rule, step) in run.transitions.iter().zip(&run.role.steps) {
                let from = step.parent.map_or(IDLE.into(), |parent| show(&run.transitions[parent].state));
                let mut parts =
                    vec![format!("evs = {}", rule.extend("past", Term::clone)), format!("state(past, r) = {from}")];
                parts.extend(self.conditions(&rule.conditions, Place::Rule));
                let body = self.quantified("EXISTS", &rule.variables(), &format!("\n    {}", all(&parts, 4)));

                let received = step.receive.iter().map(|message| ("receives", message));
                let messages = received.chain(step.sends.iter().map(|message| ("sends", message)));
                let mut deeds: Vec<_> =
                    messages.map(|(verb, m)| format!("{verb} {}", notation.terms(&m.fields))).collect();
                deeds.extend(step.parent.is_none().then(|| "starts a run".into()));
                let comment = deeds.iter().map(|deed| cil::names::one_line(&format!("{} {deed}.", run.role.principal)));
                let comment = comment.collect::<Vec<_>>().join("\n");
                self.declare(&comment, &format!("{}(past, evs): bool = {body}", rule.name));
                rules.push(format!("{}(past, evs)", rule.name));
            }
        }
        self.declare("", &format!("step(past, evs): bool =\n    {}", any(&rules, 4)));
    }

    /// The rules that the goals with `LATER` and `OLD` add.
    pub fn losses(&mut self) {
        let goals = &self.model.goals;
        if goals.iter().any(|goal| !goal.later.is_empty() || !goal.old.is_empty()) {
            self.fixed(LOSSES);
        }
        let mut old: Vec<_> = goals.iter().flat_map(|goal| &goal.old).collect();
        old.sort();
        old.dedup();
        for variable in old {
            let holders = self.transitions().filter(|(rule, step)| step.is_final && rule.state.args.contains(variable));
            let states =
                holders.map(|(rule, _)| self.in_state("past", "r1", &rule.state, std::slice::from_ref(variable)));
            let states = format!("({})", any(&states.collect::<Vec<_>>(), 9));
            let is_agent = self.model.messages.sort(&variable.head) == Some(Sort::Agent);
            let lost = if is_agent { agent(variable) } else { variable.clone() };
            let parts = [format!("evs = cons(Says(Spy, {lost}), past)"), "older(past, r1, r)".into(), states];
            let comment = format!("The attacker gets the {variable} of a run that is older than run r.");
            let name = self.oops(variable);
            self.declare(
                &comment,
                &format!("{name}(r)(past, evs): bool = EXISTS r1, {variable}:\n    {}", all(&parts, 4)),
            );
        }
    }

    /// The name of the rule that loses an old value of the variable.
    pub fn oops(&mut self, variable: &Term) -> Name {
        self.names.coined(&format!("Oops_{variable}"))
    }

    /// Says that a run is in the state, with the `fixed` values, and with any values for its other variables.
    pub fn in_state(&mut self, trace: &str, run: &str, state: &Term, fixed: &[Term]) -> String {
        self.for_some(state, fixed, &format!("state({trace}, {run}) = {}", show(state)))
    }

    /// Binds the variables of the state in the formula, but for the `fixed` ones.
    pub fn for_some(&mut self, state: &Term, fixed: &[Term], formula: &str) -> String {
        let others: Vec<_> = state.args.iter().filter(|arg| !fixed.contains(arg)).map(|arg| arg.head.clone()).collect();
        format!("({})", self.quantified("EXISTS", &others, formula))
    }
}
