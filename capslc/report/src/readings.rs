//! The readings that a verdict rests on: what the spec left open, and how it was taken.

use cil::roles::{Origin, Role, Step};
use cil::{Assertion, Axiom, Law, Name, Property, Term, prelude};

use crate::prose::{agree, distinct, grouped, list};
use crate::protocol::Protocol;

pub fn readings(protocol: &Protocol, untyped: bool) -> Vec<String> {
    let mut readings = vec![
        "The attacker controls the network and plays every exposed principal. A goal speaks only of runs whose \
         principals are honest. One principal may play several roles, also with itself."
            .to_owned(),
    ];
    if untyped {
        readings.push("Types are not checked on receipt: any variable but a role's own name takes any value.".into());
    }
    let roles = &protocol.roles.roles;
    readings.extend(roles.iter().flat_map(|role| own_values(protocol, role)));
    readings.extend(long_term_values(protocol));
    readings.extend(roles.iter().flat_map(|role| partners(protocol, role)));
    readings.extend(guessable_values(protocol));
    readings.extend(timestamps(protocol));
    let functions = functions(protocol);
    readings.extend(honest_servers(protocol));
    readings.extend(arithmetic(&functions));
    readings.extend(inverse_exponents(protocol, &functions));
    readings.extend(computed_principals(protocol, &functions));
    readings.extend(unused_assumptions(protocol));
    readings
}

fn starting_with(protocol: &Protocol, role: &Role, origin: &Origin) -> Vec<String> {
    protocol.names(role.parameters.iter().filter(|it| it.origin == *origin).map(|parameter| &parameter.variable))
}

fn own_values(protocol: &Protocol, role: &Role) -> Vec<String> {
    let reading = |(origin, value): (Origin, &str)| {
        let variables = starting_with(protocol, role, &origin);
        let (role, each) = (protocol.name(&role.principal), agree(&variables, "it", "each"));
        (!variables.is_empty()).then(|| format!("Only {role} starts with {}, so {each} is {value}.", list(&variables)))
    };
    let origins = [(Origin::New, "a new value in each run"), (Origin::Public, "any value that the attacker knows")];
    origins.into_iter().filter_map(reading).collect()
}

fn long_term_values(protocol: &Protocol) -> Vec<String> {
    let parameters = protocol.roles.roles.iter().flat_map(|role| &role.parameters);
    let members = distinct(parameters.filter_map(|parameter| match &parameter.origin {
        Origin::LongTerm { family, holders } => Some((*family, (&parameter.variable, holders))),
        _ => None,
    }));
    // Families that have one variable each are told together if the same roles hold them.
    let (mut alone, mut readings) = (Vec::new(), Vec::new());
    for (family, members) in grouped(members) {
        let secrecy = if protocol.roles.families[family].secret {
            "It is secret unless one of them is exposed."
        } else {
            "It is not CRYPTO, so it is public."
        };
        if let [(variable, holders)] = members[..] {
            alone.push(((holders, secrecy), variable));
        } else {
            let variables = list(&protocol.names(members.iter().map(|(variable, _)| *variable)));
            readings.push(format!(
                "{variables} are one family of long-term values: a set of principals shares the same one, whatever \
                 roles they play. {secrecy}"
            ));
        }
    }
    readings.extend(grouped(alone).into_iter().map(|((holders, secrecy), variables)| {
        let (holders, variables) = (list(&protocol.names(holders)), list(&protocol.names(variables)));
        format!(
            "Each set of principals who play {holders} has one long-term value for {variables}, whoever takes which \
             role. {secrecy}"
        )
    }));
    readings
}

fn partners(protocol: &Protocol, role: &Role) -> Vec<String> {
    let partners = role.parameters.iter().filter(|parameter| parameter.origin == Origin::Partner);
    let (late, never): (Vec<&Name>, Vec<&Name>) =
        partners.map(|parameter| &parameter.variable).partition(|partner| role.slots.contains(partner));
    let own = protocol.name(&role.principal);
    let reading = |partners: Vec<&Name>, learns: &str, so: &str| {
        let (who, is) = (list(&protocol.names(partners.iter().copied())), agree(&partners, "is", "are"));
        (!partners.is_empty()).then(|| format!("{own} {learns} who {who} {is}, {so}."))
    };
    let late = reading(late, "learns from a message", "and uses the long-term value that goes with the name");
    let never = reading(never, "never learns", "so its long-term value may be shared with any honest principal");
    late.into_iter().chain(never).collect()
}

fn guessable_values(protocol: &Protocol) -> Option<String> {
    let steps = protocol.roles.roles.iter().flat_map(|role| &role.steps);
    let new = protocol.roles.roles.iter().flat_map(|role| &role.parameters).filter(|it| it.origin == Origin::New);
    let made = steps.flat_map(|step| &step.fresh).chain(new.map(|parameter| &parameter.variable));
    let public = protocol.names(distinct(made.filter(|name| !protocol.signature.has(name, Property::Crypto))));
    let (is, it) = (agree(&public, "is", "are"), agree(&public, "it", "them"));
    (!public.is_empty()).then(|| format!("{} {is} not CRYPTO, so the attacker can guess {it}.", list(&public)))
}

fn timestamps(protocol: &Protocol) -> Option<String> {
    let is_timestamp = |name: &&Name| {
        protocol.signature.get(name).is_some_and(|symbol| protocol.signature.is_subtype(&symbol.ty, "Timestamp"))
    };
    let stamps = protocol.names(protocol.variables().into_iter().filter(is_timestamp));
    (!stamps.is_empty()).then(|| format!("Nobody checks the age of {}: a timestamp is only a nonce.", list(&stamps)))
}

/// The functions that the roles apply.
fn functions<'p>(protocol: &'p Protocol) -> Vec<&'p Name> {
    let terms = protocol.roles.roles.iter().flat_map(|role| &role.steps).flat_map(Step::terms).flat_map(Term::subterms);
    distinct(terms.filter(|term| !term.args.is_empty()).map(|term| &term.head))
}

fn honest_servers(protocol: &Protocol) -> Option<String> {
    let reading = "ssk gives every server every client's key, so all servers are taken to be honest.";
    cil::theory::has_honest_servers(protocol.spec, &protocol.roles).then(|| reading.to_owned())
}

fn arithmetic(functions: &[&Name]) -> Option<String> {
    let reading = "Arithmetic has only these laws: + and * commute, and - and / undo them. Nothing is associative.";
    let is_arithmetic = |name: &str| name != prelude::XOR && prelude::BITWISE.contains(&name);
    functions.iter().any(|name| is_arithmetic(name)).then(|| reading.to_owned())
}

fn inverse_exponents(protocol: &Protocol, functions: &[&Name]) -> Option<String> {
    let undoes = |axiom: &Axiom| {
        let Law::Equation { left, .. } = &axiom.law else { return false };
        left.head == prelude::EXP && left.args[1].is_reciprocal()
    };
    let opens = |axiom: &Axiom| match &axiom.law {
        Law::Equation { left: term, .. } | Law::Invertible { term, .. } => {
            term.subterms().any(|it| it.head == prelude::EXP)
        }
        _ => false,
    };
    let mut axioms = protocol.spec.axioms.iter();
    if axioms.clone().any(undoes) {
        return Some("Raising to 1/E undoes raising to E.".to_owned());
    }
    let reading =
        "Nobody can take an exponent off a power, even one that it knows. In a group of known order anybody can.";
    (functions.iter().any(|&name| name == prelude::EXP) && !axioms.any(opens)).then(|| reading.to_owned())
}

fn computed_principals(protocol: &Protocol, functions: &[&Name]) -> Option<String> {
    let naming = protocol.names(functions.iter().copied().filter(|name| protocol.signature.is_principal(name)));
    let gives = agree(&naming, "gives", "give");
    (!naming.is_empty()).then(|| format!("The principals that {} {gives} are never exposed.", list(&naming)))
}

fn unused_assumptions(protocol: &Protocol) -> Vec<String> {
    // A plain HOLDS has had its effect on the rules.
    let is_used =
        |it: &Assertion| matches!(it, Assertion::Holds { .. }) || matches!(it.core(), Assertion::Statement(_));
    let unused = protocol.spec.assumptions.iter().filter(|located| !is_used(&located.assertion));
    distinct(
        unused.map(|located| format!("The assumption {} does not restrict the search.", protocol.text_of(located))),
    )
}
