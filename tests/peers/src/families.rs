//! Protocols of any size, to show how the work grows.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::Result;
use cil::Signature;
use cil::roles::{Origin, Roles};

use crate::library;

pub struct Family {
    pub name: &'static str,
    pub sizes: &'static [usize],
    /// Further sizes, for capslc alone. The second shows the growth, and one of them may take over a second.
    pub larger: &'static [usize],
    pub text: fn(usize) -> String,
    /// The runs that the attack, or an honest execution, needs.
    pub runs: fn(usize) -> usize,
}

pub const FAMILIES: [Family; 3] = [
    Family { name: "ffgg", sizes: &[3, 6, 10, 30, 50, 100], larger: &[160, 240], text: ffgg, runs: |n| n + 1 },
    Family { name: "nsl", sizes: &[2, 4, 6, 8, 10, 12], larger: &[24, 32, 40, 48], text: nsl, runs: |n| n },
    Family { name: "chain", sizes: &[4, 10, 30, 50, 100], larger: &[400, 800, 1600, 2400], text: chain, runs: |_| 2 },
];

/// The classic protocols that get environments, and the numbers of agents.
pub const SCENARIOS: ([&str; 3], &[usize]) = (["nsl", "yahalom", "otway_rees"], &[2, 3, 4, 6, 8, 10, 12]);

/// The name of each generated environment.
pub const ENVIRONMENT: &str = "Crowd";

pub fn write_all(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for family in &FAMILIES {
        for &size in family.sizes {
            fs::write(folder.join(format!("{}_{size}.capsl", family.name)), (family.text)(size))?;
        }
    }
    for protocol in SCENARIOS.0 {
        for &agents in SCENARIOS.1 {
            fs::write(folder.join(format!("{protocol}_with_{agents}_agents.capsl")), crowd(protocol, agents)?)?;
        }
    }
    Ok(())
}

fn list(range: RangeInclusive<usize>, item: impl Fn(usize) -> String) -> String {
    range.map(item).collect::<Vec<_>>().join(", ")
}

fn protocol(name: String, variables: &[String], holds: &str, messages: &[String], goals: &[String]) -> String {
    let section = |lines: &[String]| lines.iter().map(|line| format!("  {line};\n")).collect::<String>();
    let (variables, messages, goals) = (section(variables), section(messages), section(goals));
    format!(
        "PROTOCOL {name};\nVARIABLES\n{variables}ASSUMPTIONS\n  HOLDS {holds};\n\
         MESSAGES\n{messages}GOALS\n{goals}END;\n"
    )
}

/// Millen's ffgg with `n` nonces, whose attack needs `n` parallel runs of B.
pub fn ffgg(n: usize) -> String {
    let (nonces, tail) = (list(1..=n, |i| format!("N{i}")), list(2..=n, |i| format!("N{i}")));
    let unchecked = list(2..=n, |i| format!("X{i}"));
    let variables = ["A, B: PKUser".into(), format!("{nonces}, M: Nonce, CRYPTO"), format!("{unchecked}: Nonce")];
    let messages = [
        "A -> B: A".into(),
        format!("B -> A: B, {nonces}"),
        format!("A -> B: A, {{N1, {}, M}}pk(B)", list(2..=n, |i| format!("N{i}%X{i}"))),
        format!("B -> A: N1, X2%N2, {{{unchecked}, M, N1}}pk(B)%{{{tail}, M, N1}}pk(B)"),
    ];
    protocol(format!("FFGG{n}"), &variables, "A: B", &messages, &["SECRET M".into()])
}

/// Needham-Schroeder-Lowe for `n` parties, after Cremers and Mauw: the nonces go round a ring twice.
pub fn nsl(n: usize) -> String {
    let (next, nonces) = (|i: usize| i % n + 1, |range| list(range, |i| format!("N{i}")));
    let send = |i: usize, fields: String| format!("R{i} -> R{0}: {{{fields}}}pk(R{0})", next(i));
    let others = |i| (1..=n).filter(|&j| j != next(i)).map(|j| format!("R{j}")).collect::<Vec<_>>().join(", ");
    let first = (1..=n).map(|i| send(i, format!("{}, {}", nonces(1..=i), others(i))));
    let messages: Vec<_> = first.chain((1..n).map(|i| send(i, nonces(i + 1..=n)))).collect();
    let variables =
        [format!("{}: PKUser", list(1..=n, |i| format!("R{i}"))), format!("{}: Nonce, CRYPTO", nonces(1..=n))];
    let mut goals = vec!["SECRET N1".into(), format!("SECRET N{n}")];
    goals.extend((1..=n).map(|i| format!("PRECEDES R{i}: R{} | {}", next(i), nonces(1..=n))));
    protocol(format!("NSL{n}"), &variables, &format!("R1: {}", list(2..=n, |i| format!("R{i}"))), &messages, &goals)
}

/// Two parties exchange `n` numbered messages, each of which returns the last nonce and brings a new one.
pub fn chain(n: usize) -> String {
    let parties = |i: usize| if i % 2 == 1 { ("A", "B") } else { ("B", "A") };
    let message = |i: usize| {
        let ((from, to), last) = (parties(i), if i > 1 { format!("N{}, ", i - 1) } else { String::new() });
        format!("{from} -> {to}: {{{i}, {from}, {last}N{i}}}pk({to})")
    };
    let variables = ["A, B: PKUser".into(), format!("{}: Nonce, CRYPTO", list(1..=n, |i| format!("N{i}")))];
    let precedes = |i: usize| format!("PRECEDES {}: {} | N1, N{i}", parties(i).0, parties(i).1);
    let goals = ["SECRET N1".into(), format!("SECRET N{n}"), precedes(n - 1), precedes(n)];
    protocol(format!("Chain{n}"), &variables, "A: B", &(1..=n).map(message).collect::<Vec<_>>(), &goals)
}

/// A classic protocol with an environment whose agents take the roles in turn. From one session to the next, Alice and
/// Bob change places or talk to Mallory; Sam plays any third role.
pub fn crowd(protocol: &str, agents: usize) -> Result<String> {
    const CASTS: [[&str; 2]; 4] = [["Alice", "Bob"], ["Alice", "Mallory"], ["Bob", "Alice"], ["Bob", "Mallory"]];
    let file = library::root().join(format!("specs/classic/{protocol}.capsl"));
    let spec = library::load(&file)?;
    let roles = Roles::new(&spec)?.roles;
    let ty = Signature::new(&spec.symbols).get(&roles[0].principal).map(|symbol| symbol.ty.clone()).unwrap_or_default();
    let mut text = fs::read_to_string(file)? + &format!("\nENVIRONMENT {ENVIRONMENT};\nIMPORTS {};\n", spec.name);
    let server = if roles.len() > 2 { ", Sam" } else { "" };
    text += &format!("CONSTANTS\n  Alice, Bob{server}: {ty};\n  Mallory: {ty}, EXPOSED;\n");
    for agent in 0..agents {
        let (role, session) = (&roles[agent % roles.len()], agent / roles.len());
        let player = |variable| {
            let part = roles.iter().position(|role| role.principal == variable).unwrap_or(2);
            // Mallory needs no agent, so its place goes to the honest player of the session before.
            let cast = CASTS[(if variable == role.principal { session & !1 } else { session }) % CASTS.len()];
            format!(" {variable} = {};", cast.get(part).unwrap_or(&"Sam"))
        };
        let principals = role.parameters.iter().filter(|parameter| parameter.origin == Origin::Principal);
        let bindings: String = principals.map(|parameter| player(parameter.variable.clone())).collect();
        text += &format!("AGENT {}{} HOLDS{bindings}\n", role.principal, session + 1);
    }
    Ok(text + "END;\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_small_members_have_the_rules_of_the_classic_protocols() {
        let shape = |spec: cil::Spec| {
            let fields =
                spec.rules.iter().flat_map(|rule| rule.receive.iter().chain(&rule.sends)).flat_map(|m| &m.fields);
            fields.map(|field| field.subterms().count()).collect::<Vec<_>>()
        };
        for (text, classic) in [(ffgg(3), "ffgg3"), (nsl(2), "nsl"), (nsl(3), "nsl_three_party")] {
            let file = library::root().join(format!("specs/classic/{classic}.capsl"));
            assert_eq!(shape(library::compile(&file, text).unwrap()), shape(library::load(&file).unwrap()));
        }
    }

    #[test]
    fn every_generated_file_compiles() {
        let folder = tempfile::tempdir().unwrap();
        write_all(folder.path()).unwrap();
        for entry in fs::read_dir(&folder).unwrap() {
            assert!(!library::load(&entry.unwrap().path()).unwrap().goals.is_empty());
        }
    }
}
