//! Lowe's attack, and the ways to spoil it. The replays that need a compiler are in the end-to-end tests.

use super::*;
use crate::fixtures::term;
use crate::trace::{Run, Value, ValueKind, Violation};

fn fire(run: usize, rule: usize, bindings: &str) -> Event {
    let binding = |text: &str| text.split_once('=').map(|(variable, value)| (variable.into(), term(value))).unwrap();
    Event::Fire { run, rule, bindings: bindings.split_whitespace().map(binding).collect() }
}

fn nspk() -> Spec {
    crate::read(include_str!("../../tests/fixtures/seven-parts.cil")).unwrap().remove(0)
}

fn lowe() -> Trace {
    let fresh = |name: &str, run, variable: &str| Value {
        name: name.into(),
        ty: "Nonce".into(),
        kind: ValueKind::Fresh { run, variable: variable.into() },
    };
    let run = |role: &str, agent: &str| Run { role: role.into(), agent: Some(agent.into()), partners: Vec::new() };
    Trace {
        environment: Some(0),
        values: vec![fresh("na", 1, "Na"), fresh("nb", 0, "Nb")],
        runs: vec![run("roleB", "B1"), run("roleA", "A1")],
        events: vec![
            fire(1, 0, "A=Alice B=Mallory"),
            fire(1, 2, "Na=na"),
            fire(0, 1, "B=Bob"),
            fire(0, 3, "A=Alice Na=na Nb=nb"),
            fire(1, 4, "Nb=nb"),
            fire(0, 5, ""),
        ],
        ..Trace::default()
    }
}

fn replay(change: impl FnOnce(&mut Trace)) -> Result<Violation, ReplayError> {
    let spec = nspk();
    let roles = Roles::new(&spec).unwrap();
    let mut trace = lowe();
    change(&mut trace);
    let goal = spec.goals.iter().find(|goal| goal.role == "roleB").unwrap();
    Interpreter::new(&spec, &roles).attack(trace, goal).map(|attack| attack.violation)
}

#[track_caller]
fn check_refused(change: impl FnOnce(&mut Trace), message: &str) {
    assert_eq!(replay(change).unwrap_err().to_string(), message);
}

#[test]
fn lowes_attack_discloses_the_responders_nonce() {
    assert!(matches!(replay(|_| ()), Ok(Violation::Disclosed { recipe, .. }) if recipe.value == term("nb")));
}

#[test]
fn a_rule_may_call_its_slots_by_each_others_names() {
    let mut spec = nspk();
    let swap = |term: &crate::Term| {
        let pairs = [("Na", "Nb"), ("Nb", "Na")];
        term.substitute(&|name| pairs.iter().find(|(one, _)| name == one).map(|&(_, other)| crate::Term::name(other)))
    };
    let last = &mut spec.rules[5];
    for state in last.from.iter_mut().chain([&mut last.to]) {
        state.terms = state.terms.iter().map(swap).collect();
    }
    last.receive.iter_mut().flat_map(|message| &mut message.fields).for_each(|field| *field = swap(field));
    let roles = Roles::new(&spec).unwrap();
    let received = roles.played_by("B").unwrap().steps[2].receive.as_ref().unwrap();
    assert_eq!(received.fields, [term("ped(pk(B),Nb)")]);
    let goal = spec.goals.iter().find(|goal| goal.role == "roleB").unwrap();
    let attack = Interpreter::new(&spec, &roles).attack(lowe(), goal).unwrap();
    assert_eq!(attack.execution.effects[5].received.as_ref().unwrap().0.fields, [term("ped(pk(Bob),nb)")]);
}

#[test]
fn a_message_must_be_derivable_when_it_is_received() {
    check_refused(|trace| trace.events.swap(4, 5), "at event 4, the attacker cannot derive ped(pk(Bob),nb)");
}

#[test]
fn a_run_takes_each_rule_once_and_in_turn() {
    check_refused(|trace| trace.events.swap(0, 1), "at event 0, run 1 cannot take rule 2 from its state");
    check_refused(|trace| trace.events.push(fire(0, 5, "")), "at event 6, run 0 cannot take rule 5 from its state");
    check_refused(|trace| trace.events.push(fire(2, 0, "")), "at event 6, there is no run 2");
}

#[test]
fn bindings_are_complete_ground_and_typed() {
    let responder = |bindings| move |trace: &mut Trace| trace.events[3] = fire(0, 3, bindings);
    check_refused(responder("A=Alice Nb=nb"), "at event 3, Na has no value");
    check_refused(responder("A=Alice Na=Na Nb=nb"), "Na is not a value of this scenario");
    check_refused(responder("A=Alice Na=Bob Nb=nb"), "at event 3, Na cannot take Bob, which is not of its type");
    check_refused(responder("A=Alice Na=na Nb=na"), "at event 3, na is not a new value of this run's Nb");
}

#[test]
fn an_environment_fixes_its_agents_and_principals() {
    check_refused(|trace| trace.events[0] = fire(1, 0, "A=Alice B=Bob"), "at event 0, B must be Mallory, not Bob");
    check_refused(|trace| trace.runs.push(trace.runs[0].clone()), "there is no agent left to be run 2 of roleB");
    check_refused(|trace| trace.environment = None, "there is no agent left to be run 0 of roleB");
    let eve = Value { name: "Eve".into(), ty: "PKUser".into(), kind: ValueKind::Principal { exposed: true } };
    let message = "Eve cannot be declared so: an environment has only the principals that it declares";
    check_refused(|trace| trace.values.push(eve), message);
}

#[test]
fn a_name_has_one_meaning() {
    let own = |name: &str| Value { name: name.into(), ty: "Nonce".into(), kind: ValueKind::Attacker };
    check_refused(|trace| trace.values.push(own("nb")), "nb cannot be declared so: the name is taken");
    check_refused(|trace| trace.values.push(own("Bob")), "Bob cannot be declared so: the name is taken");
    check_refused(|trace| trace.values[1] = own("nb"), "at event 3, nb is not a new value of this run's Nb");
}

#[test]
fn the_checked_run_must_arrive_with_honest_principals() {
    let message = "the checked run does not get to the goal with honest principals";
    check_refused(|trace| trace.events.truncate(5), message);
    let with_mallory = [fire(0, 1, "B=Bob"), fire(0, 3, "A=Mallory Na=0 Nb=nb"), fire(0, 5, "")];
    check_refused(|trace| trace.events = with_mallory.into(), message);
}

#[test]
fn a_plain_goal_allows_no_loss() {
    let message = "at event 6, the goal does not allow this loss at this moment";
    check_refused(|trace| trace.events.push(Event::Expose { principal: term("Bob") }), message);
    check_refused(|trace| trace.events.push(Event::Leak { run: 1, variable: "Nb".into() }), message);
}

#[test]
fn exploration_finds_lowes_attack_and_none_on_the_initiator() {
    let spec = nspk();
    let exploration = crate::explore::explore(&spec, &Roles::new(&spec).unwrap(), 0, false, 1_000_000).unwrap();
    assert!(exploration.complete);
    for (goal, finding) in spec.goals.iter().zip(exploration.findings) {
        assert_eq!((finding.reached, finding.attack.is_some()), (goal.role == "roleB", goal.role == "roleB"));
    }
}
