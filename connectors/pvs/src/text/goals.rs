//! Regularity and the goals, each as a formula about all traces.

use cil::Term;

use super::invariant::Lemmas;
use super::script::Script;
use super::writer::{Place, Writer, all, any, implies, show};
use crate::model::{Case, Claim, Condition, Goal};
use crate::names::numbered;
use crate::proof::{Conclusion, Sequent, relevant};

const TRACES: &str = "traces(no_loss)(evs)";

/// Starts from a trace, and goes on knowing that it keeps the invariant.
fn about_traces(rest: Script) -> Script {
    Script::then(["(skeep)".into(), "(forward-chain \"traces_invariant\")".into(), rest])
}

fn known_is_safe(rest: Script) -> Script {
    Script::then(["(forward-chain \"invariant_knows\")".into(), rest])
}

impl Writer<'_> {
    pub fn regularity(&mut self, lemmas: Option<&Lemmas>) {
        for constructor in &self.model.messages.constructors {
            let (secret, Some(owners)) = (&constructor.pattern, &constructor.owners) else { continue };
            let sequent = Sequent::new(vec![Condition::Known(secret.clone())], Conclusion::Bad(owners.clone()));
            let script = lemmas.and_then(|lemmas| self.prove(&sequent, lemmas)).map(known_is_safe).map(about_traces);
            let bad: Vec<_> = owners.iter().map(|owner| format!("bad({owner})")).collect();
            let formula = implies(&[TRACES.into(), format!("knows(evs)({})", show(secret))], &any(&bad, 6), 4);
            let name = self.names.fresh(&format!("regularity_{}", secret.head));
            self.formula("", &name, "THEOREM", &formula, script);
        }
    }

    /// True if the goal has a proof.
    pub fn goal(&mut self, goal: &Goal, lemmas: Option<&Lemmas>) -> bool {
        let mut losses: Vec<_> = goal.old.iter().map(|variable| format!("{}(r)", self.oops(variable))).collect();
        losses.extend(goal.later.iter().map(|agent| format!("Later(r, {agent})")));
        let script = lemmas.filter(|_| goal.is_plain_secrecy()).and_then(|lemmas| {
            let cases = goal.cases.iter().map(|case| self.secrecy(goal, case, lemmas));
            Some(about_traces(Script::split(1, cases.collect::<Option<_>>()?)))
        });
        let union = losses.into_iter().reduce(|one, other| format!("union({one}, {other})"));
        let traces = union.map_or(TRACES.into(), |loss| format!("traces({loss})(evs)"));
        let cases: Vec<_> = goal.cases.iter().map(|case| format!("({})", self.case(goal, case))).collect();
        let formula = format!("{traces} IMPLIES\n      {}", cases.join("\n      AND "));
        let is_proved = script.is_some();
        self.formula(&goal.title, &goal.name, "THEOREM", &formula, script);
        is_proved
    }

    /// The script for one case of a secrecy goal: the secret is safe only if one of the trusted agents is bad.
    fn secrecy(&mut self, goal: &Goal, case: &Case, lemmas: &Lemmas) -> Option<Script> {
        let Claim::Secret(secret) = &case.claim else { return None };
        let history = relevant(std::slice::from_ref(secret), self.model.runs[goal.run].history(case.step));
        let mut sequent = Sequent::new(history, Conclusion::Bad(case.honest.clone()));
        sequent.assume([Condition::Known(secret.clone())]);
        let proof = self.prove(&sequent, lemmas)?;
        let start = ["(flatten)", "(forward-chain \"invariant_state\")", "(expand \"sound\")", "(flatten)"];
        Some(Script::then(start.map(Script::from).into_iter().chain([known_is_safe(proof)])))
    }

    /// Secrecy and agreement are judged when the trace ends, and any other goal when the run arrives at the state.
    fn case(&mut self, goal: &Goal, case: &Case) -> String {
        let state = show(&self.model.runs[goal.run].transitions[case.step].state);
        let mut premises = vec![match case.claim {
            Claim::Secret(_) | Claim::Agree(_) => format!("state(evs, r) = {state}"),
            _ => format!("arrives(evs, r, {state})"),
        }];
        premises.extend(trust(case));
        implies(&premises, &self.claim(goal, &case.claim), 8)
    }

    fn claim(&mut self, goal: &Goal, claim: &Claim) -> String {
        let runs = &self.model.runs;
        match claim {
            Claim::Secret(secret) => format!("NOT knows(evs)({})", show(secret)),
            Claim::Alive(agent) => format!("EXISTS r1: active(state(evs, r1)) AND player(state(evs, r1)) = {agent}"),
            Claim::Holds(conditions) => all(&self.conditions(conditions, Place::Rule), 10),
            Claim::Precedes { peer, steps, variables, injective } => {
                let states = steps.iter().map(|&step| &runs[*peer].transitions[step].state);
                let states: Vec<_> = states.map(|state| self.in_state("evs", "r1", state, variables)).collect();
                let backed = any(&states, 12);
                if !injective {
                    return format!("EXISTS r1: {backed}");
                }
                // Each run of the peer serves one run of the checked role at most.
                let rivals = goal.cases.iter().map(|case| {
                    let state = &runs[goal.run].transitions[case.step].state;
                    let arrived = [vec![format!("member(Notes(r2, {}), evs)", show(state))], trust(case)].concat();
                    self.for_some(state, variables, &all(&arrived, 14))
                });
                let served = format!("EXISTS r1: serves(r1) = r2 AND ({backed})");
                let rivals = any(&rivals.collect::<Vec<_>>(), 10);
                format!("EXISTS (serves: [nat -> nat]): FORALL r2:\n          {rivals}\n          IMPLIES {served}")
            }
            Claim::Agree(agreements) => {
                let agreements = agreements.iter().map(|agreement| {
                    let theirs = |variable: &Term| match agreement.keys.contains(variable) {
                        true => variable.clone(),
                        false => Term::name(numbered(&variable.head, 0)),
                    };
                    let state = Term::apply(agreement.state.head.clone(), agreement.state.args.iter().map(theirs));
                    let others = state.args.iter().filter(|arg| !agreement.keys.contains(arg));
                    let bound: Vec<_> = ["r1".into()].into_iter().chain(others.map(|arg| arg.head.clone())).collect();
                    let same = agreement.variables.iter().map(|ours| format!("{} = {ours}", self.bound(&theirs(ours))));
                    let same = all(&same.collect::<Vec<_>>(), 12);
                    let formula = implies(&[format!("state(evs, r1) = {}", show(&self.bound(&state)))], &same, 12);
                    format!("({})", self.quantified("FORALL", &bound, &formula))
                });
                all(&agreements.collect::<Vec<_>>(), 10)
            }
        }
    }
}

/// What the case asks of the run's principals.
fn trust(case: &Case) -> Vec<String> {
    let honest = case.honest.iter().map(|agent| format!("NOT bad({agent})"));
    let exposed = case.exposed.iter().map(|(agent, others)| {
        let apart: Vec<_> = others.iter().map(|other| format!("{agent} /= {other}")).collect();
        format!("(bad({agent}) IMPLIES {})", all(&apart, 10))
    });
    honest.chain(exposed).collect()
}
