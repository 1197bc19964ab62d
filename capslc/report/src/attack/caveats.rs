//! What an attack depends on that a designer may not have meant to allow, and how to rule it out.

use cil::algebra::Algebra;
use cil::trace::{Event, How, ValueKind, Violation};
use cil::{Assertion, Name, Rule, Statement, Term, prelude};

use super::cast::Cast;
use super::method::{is_cipher, parts};
use crate::prose::{agree, distinct, grouped, list};

/// The most assumptions that a note spells out.
const MAX_PAIRS: usize = 3;

pub fn caveats(cast: &Cast, violation: &Violation) -> Vec<String> {
    let notes = [double_roles(cast), guesses(cast, violation), cancellation(cast), type_confusion(cast)];
    notes.into_iter().flatten().chain(exposed_servers(cast)).collect()
}

fn double_roles(cast: &Cast) -> Option<String> {
    let is_role = |variable: &Name| cast.protocol.roles.played_by(variable).is_some();
    let parts = |run: usize| cast.principals(run).filter(|(role, who)| is_role(role) && !cast.is_exposed(who));
    // Each principal that has several roles in these runs, after those roles.
    let doubles_in = |runs: &[usize]| {
        let casting = distinct(runs.iter().flat_map(|&run| parts(run)).map(|(role, who)| (who, role)));
        let doubles = grouped(casting).into_iter().filter(|(_, roles)| roles.len() > 1);
        doubles.map(|(who, mut roles)| {
            roles.sort();
            (cast.protocol.names(roles), cast.show(who))
        })
    };
    let doubles = grouped(doubles_in(&cast.order)).into_iter();
    let doubles: Vec<String> = doubles
        .map(|(roles, who)| format!("{} {} {}", list(&who), agree(&who, "is", "are each"), list(&roles)))
        .collect();
    if doubles.is_empty() {
        return None;
    }
    let is_assumed = |one: &String, other: &String| {
        cast.protocol.spec.assumptions.iter().any(|assumed| {
            let Assertion::Statement(Statement::Equal(a, b)) = assumed.assertion.core() else { return false };
            let names = cast.protocol.names([&a.head, &b.head]);
            names.contains(one) && names.contains(other)
        })
    };
    let pairs = cast.order.iter().flat_map(|&run| doubles_in(&[run]).collect::<Vec<_>>()).flat_map(|(roles, _)| {
        let pairs = (0..roles.len()).flat_map(|i| (i + 1..roles.len()).map(move |j| (i, j)));
        let pairs = pairs.filter(|&(i, j)| !is_assumed(&roles[i], &roles[j])).take(MAX_PAIRS + 1);
        pairs.map(|(i, j)| format!("NOT({} = {})", roles[i], roles[j])).collect::<Vec<_>>()
    });
    let mut pairs = distinct(pairs);
    if pairs.len() > MAX_PAIRS {
        pairs.splice(MAX_PAIRS.., ["so on".to_owned()]);
    }
    let advice = match pairs.is_empty() {
        true => String::new(),
        false => format!(" If nobody runs the protocol with itself, assume {}.", list(&pairs)),
    };
    Some(format!("The attack needs one principal in two roles: {}.{advice}", doubles.join("; ")))
}

fn guesses(cast: &Cast, violation: &Violation) -> Option<String> {
    let received = cast.execution.effects.iter().flat_map(|effect| &effect.received).flat_map(|(_, recipes)| recipes);
    let disclosed = match violation {
        Violation::Disclosed { recipe, .. } => Some(recipe),
        _ => None,
    };
    let guessed = received.chain(disclosed).flat_map(parts).filter(|recipe| recipe.how == How::Guessed);
    let variables = distinct(guessed.map(|recipe| match cast.declared(&recipe.value).map(|value| &value.kind) {
        Some(ValueKind::Fresh { variable, .. }) => cast.protocol.name(variable),
        _ => cast.show(&recipe.value),
    }));
    let advice = agree(&variables, "If it is unpredictable, declare it", "If they are unpredictable, declare them");
    (!variables.is_empty()).then(|| format!("The attack needs to guess {}. {advice} CRYPTO.", list(&variables)))
}

/// A rule that decrypts, or checks a signature, by applying a key is meant to cancel.
fn cancellation(cast: &Cast) -> Option<String> {
    let is_meant = |rule: &Rule| {
        let mut tested = rule.tests.iter().flat_map(Statement::terms).flat_map(Term::subterms);
        let mut kept = rule.to.terms.iter().flat_map(Term::subterms);
        tested.any(is_cipher) || kept.any(|term| term.head == prelude::SD)
    };
    let mut events = cast.execution.trace.events.iter().zip(&cast.execution.effects);
    let run = events.find_map(|(event, effect)| match event {
        Event::Fire { run, rule, .. } if effect.cancelled && !is_meant(&cast.protocol.spec.rules[*rule]) => Some(*run),
        _ => None,
    })?;
    Some(format!(
        "The attack needs a cipher to cancel in run {}: as with raw RSA or a raw block cipher, applying a key undoes \
         its inverse, so signing can decrypt.",
        cast.number(run),
    ))
}

fn type_confusion(cast: &Cast) -> Option<String> {
    let (protocol, trace) = (cast.protocol, &cast.execution.trace);
    if !trace.untyped {
        return None;
    }
    let mut algebra = Algebra::new(&protocol.spec.symbols, []);
    trace.values.iter().for_each(|value| algebra.declare(value.name.clone(), value.ty.clone()));
    protocol.roles.families.iter().for_each(|family| algebra.declare(family.name.clone(), family.ty.clone()));
    let confusion = |run: usize, (variable, value): &(Name, Term)| {
        let ty = &protocol.signature.get(variable).filter(|symbol| !algebra.fits(value, &symbol.ty))?.ty;
        let (value, ty, variable) = (cast.show(value), protocol.name(ty), protocol.name(variable));
        Some(format!("run {} takes {value} for the {ty} {variable}", cast.number(run)))
    };
    let held = cast.order.iter().flat_map(|&run| cast.view(run).map(move |held| (run, held)));
    let confusions: Vec<String> = held.filter_map(|(run, held)| confusion(run, held)).collect();
    (!confusions.is_empty()).then(|| format!("The attack confuses types: {}.", list(&confusions)))
}

fn exposed_servers(cast: &Cast) -> Vec<String> {
    let exposed = cast.order.iter().flat_map(|&run| cast.principals(run)).filter(|(_, who)| cast.is_exposed(who));
    let servers = distinct(exposed.map(|(variable, _)| variable)).into_iter().filter(|it| cast.protocol.is_server(it));
    let caveat = |server: &Name| {
        let ty = cast.protocol.name(&cast.protocol.signature.get(server)?.ty);
        let server = cast.protocol.name(server);
        Some(format!(
            "The attack needs a run that trusts an exposed {server}. If everyone uses one honest server, declare \
             CONSTANTS Trusted: {ty}; and assume {server} = Trusted."
        ))
    };
    servers.filter_map(caveat).collect()
}
