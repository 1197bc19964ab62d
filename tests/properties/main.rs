//! Properties of the verifier on random protocols.
//!
//! `CAPSL_CASES` sets how many protocols each property draws, and `CAPSL_SEED` the seed of the first. `CAPSL_LAW`
//! names the one law to draw, such as `Xor`. A failure is shown with its seed and its protocol, shrunk.

mod answers;

use std::collections::{BTreeSet, HashMap};

use capsl_generator::{Law, Protocol, planted, shrink};
use cil::explore::explore;
use cil::roles::Roles;
use cil_search::{Options, Scenarios, Verdict};

use answers::{Answer, Case, Failure, same};

/// The values that one exploration may try.
const EFFORT: u64 = 20_000;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

/// Checks a property on each seed's protocol, every fourth one untyped.
fn check(prepare: fn(&mut Protocol), property: fn(&Case) -> Result<(), Failure>) {
    let (first, mut failures) = (setting("CAPSL_SEED", 0), Vec::new());
    let is_wanted = |law: &Law| std::env::var("CAPSL_LAW").ok().is_none_or(|name| name == format!("{law:?}"));
    let laws: Vec<Law> = Law::ALL.into_iter().filter(is_wanted).collect();
    assert!(!laws.is_empty(), "CAPSL_LAW must be one of {:?}", Law::ALL);
    for seed in first..first + setting("CAPSL_CASES", 24) {
        let mut protocol = Protocol::random(seed, &laws);
        prepare(&mut protocol);
        let untyped = seed % 4 == 3;
        let failure = |text: &str| Case::new(text, untyped).and_then(|case| case.survives(property).err());
        if let Some(Failure { kind, .. }) = failure(&protocol.to_string()) {
            let text = shrink(protocol.to_string(), |text| failure(text).is_some_and(|other| other.kind == kind));
            let detail = failure(&text).map(|failure| failure.detail).unwrap_or_default();
            eprintln!("=== seed {seed}{}: {kind}: {detail}\n{text}", if untyped { ", untyped" } else { "" });
            failures.push(seed);
        }
    }
    assert!(failures.is_empty(), "the property fails for the seeds {failures:?}");
}

#[test]
fn the_search_agrees_with_forward_exploration() {
    check(
        |_| (),
        |case| {
            let Some(environment) = case.spec.environments.first() else { return Ok(()) };
            let answers = case
                .answers(Options { scenarios: Scenarios::Environment(environment.name.clone()), ..case.options() })?;
            let roles = Roles::new(&case.spec).map_err(|error| Failure::new("the rules are no roles", error))?;
            let explored = explore(&case.spec, &roles, 0, case.untyped, setting("CAPSL_EFFORT", EFFORT) as usize);
            let explored = explored.map_err(|error| Failure::new("the exploration fails", error))?;
            for (goal, answer) in answers {
                let finding = &explored.findings[goal.index];
                let kind = match answer {
                    Answer::Proved | Answer::Unreachable | Answer::Bounded(_) if finding.attack.is_some() => {
                        "an attack is missed"
                    }
                    Answer::Unreachable if finding.reached => "an execution is missed",
                    Answer::Attack { .. } if explored.complete && finding.attack.is_none() => {
                        "the exploration misses an attack"
                    }
                    Answer::Proved if explored.complete && !finding.reached => "the exploration misses an execution",
                    _ => continue,
                };
                let events = finding.attack.as_ref().map(|attack| &attack.execution.trace.events);
                return Err(Failure::new(kind, format!("{goal} is {answer:?}, against {events:?}")));
            }
            Ok(())
        },
    );
}

#[test]
fn an_attack_in_an_environment_is_found_in_the_open_scenario() {
    check(
        |protocol| protocol.environment.iter_mut().for_each(|environment| environment.exposed.clear()),
        |case| {
            let answers = case.answers(case.options())?;
            for ((goal, open), (_, closed)) in answers.iter().zip(&answers[case.spec.goals.len()..]) {
                let kind = match (*open, *closed) {
                    (Answer::Proved | Answer::Unreachable, Answer::Attack { .. }) => "an attack is missed",
                    (Answer::Bounded(bound), Answer::Attack { runs, .. }) if runs <= bound => "an attack is missed",
                    (Answer::Unreachable, Answer::Proved) => "an execution is missed",
                    (Answer::Attack { runs: more, smallest: true }, Answer::Attack { runs, .. }) if runs < more => {
                        "a smaller attack is missed"
                    }
                    _ => continue,
                };
                return Err(Failure::new(kind, format!("{goal} is {open:?}, but {closed:?} in the environment")));
            }
            Ok(())
        },
    );
}

#[test]
fn the_optimizer_changes_no_verdict() {
    check(
        |_| (),
        |case| {
            let plain = case.unoptimized();
            same(&case.answers(case.options())?, &plain.answers(case.options())?)
        },
    );
}

#[test]
fn more_knowledge_removes_no_attack() {
    check(
        |protocol| protocol.environment.iter_mut().for_each(|found| found.exposed.push(found.secret.clone())),
        |case| {
            let mut less = case.clone();
            less.spec.environments.iter_mut().for_each(|environment| environment.exposed.clear());
            less.spec.goals.iter_mut().for_each(|goal| _ = goal.losses.pop());
            for ((goal, more), (_, less)) in
                case.answers(case.options())?.into_iter().zip(less.answers(case.options())?)
            {
                if let (Answer::Attack { .. }, Answer::Proved | Answer::Unreachable)
                | (Answer::Proved, Answer::Unreachable) = (less, more)
                {
                    return Err(Failure::new(
                        "knowledge hinders",
                        format!("{goal} is {more:?}, but {less:?} with less"),
                    ));
                }
            }
            Ok(())
        },
    );
}

#[test]
fn names_and_goal_order_change_no_verdict() {
    check(
        |_| (),
        |case| {
            let renamed = Case::new(&rename(&case.text), case.untyped);
            let mut renamed = renamed.ok_or_else(|| Failure::new("the renamed protocol does not compile", ""))?;
            renamed.spec.goals.reverse();
            let mut answers = renamed.answers(case.options())?;
            answers.chunks_mut(case.spec.goals.len().max(1)).for_each(<[_]>::reverse);
            same(&case.answers(case.options())?, &answers)
        },
    );
}

/// Gives the variables and principals new names, which sort the other way round.
fn rename(text: &str) -> String {
    let is_name = |word: &&str| {
        let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
        stem.len() == 1 && stem != "k"
            || ["Kab", "Kas", "Kbs", "Gx", "Gy", "Alice", "Bob", "Sam", "Mallory"].contains(word)
    };
    let words = || text.split_inclusive(|c: char| !c.is_alphanumeric()).map(|word| word.split_at(word.len() - 1));
    let names: BTreeSet<_> = words().map(|(word, _)| word).filter(is_name).collect();
    let new: HashMap<_, _> =
        names.into_iter().rev().zip(100..).map(|(name, number)| (name, format!("v{number}"))).collect();
    words().flat_map(|(word, end)| [new.get(word).map_or(word, String::as_str), end]).collect()
}

#[test]
fn no_way_of_proving_proves_what_has_an_attack() {
    check(
        |_| (),
        |case| same(&case.answers(case.options())?, &case.answers(Options { stress: true, ..case.options() })?),
    );
}

#[test]
fn the_number_of_threads_changes_nothing() {
    check(
        |_| (),
        |case| {
            let [one, four] = [1, 4].map(|jobs| case.verify(Options { jobs, ..case.options() }));
            for (one, four) in one?.results.iter().zip(four?.results) {
                if let (
                    Verdict::Attack { attack: one, smallest: true },
                    Verdict::Attack { attack: four, smallest: true },
                ) = (&one.verdict, &four.verdict)
                    && one != four
                {
                    return Err(Failure::new(
                        "the attacks differ",
                        format!("{:?}\n{:?}", one.execution.trace, four.execution.trace),
                    ));
                }
            }
            same(&case.answers(case.options())?, &case.answers(Options { jobs: 4, ..case.options() })?)
        },
    );
}

#[test]
fn the_generator_draws_every_law_goal_and_loss_in_protocols_that_compile() {
    let protocols: Vec<_> = (0..120).map(|seed| Protocol::random(seed, &Law::ALL)).collect();
    let compiled: Vec<_> =
        protocols.iter().filter_map(|protocol| Some((protocol, Case::new(&protocol.to_string(), false)?))).collect();
    assert!(compiled.len() >= 110, "only {} of 120 protocols compile", compiled.len());
    for law in Law::ALL {
        assert!(compiled.iter().any(|(protocol, _)| protocol.laws.contains(&law)), "no protocol uses {law:?}");
    }
    for word in [
        "SECRET",
        "ALIVE",
        "INJECTIVE",
        "AGREE",
        ": HOLDS",
        "DESPITE EXPOSED",
        "LATER",
        "OLD",
        "ELSE",
        "PROVE",
        "ASSUME ",
        "%",
        "ORDER",
        "<",
    ] {
        assert!(compiled.iter().any(|(_, case)| case.text.contains(word)), "no protocol has {word}");
    }
}

#[test]
fn a_planted_attack_is_never_ruled_out() {
    let (first, count) = (setting("CAPSL_SEED", 0), 10 * setting("CAPSL_CASES", 24));
    let mut found = 0;
    for seed in first..first + count {
        let text = planted(seed);
        let Some(case) = Case::new(&text, seed % 4 == 3) else { continue };
        let answers = case.answers(Options { runs: Some(2), stress: seed % 5 == 4, ..case.options() });
        match answers.unwrap_or_else(|failure| panic!("seed {seed}: {}\n{text}", failure.detail))[0].1 {
            Answer::Attack { .. } => found += 1,
            Answer::Unknown | Answer::Bounded(..2) => {}
            wrong => panic!("seed {seed}: {wrong:?}\n{text}"),
        }
    }
    assert!(2 * found > count, "only {found} of {count} attacks were found");
}
