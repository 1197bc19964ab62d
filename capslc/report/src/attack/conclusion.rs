//! The closing sentence of an attack: who believes what, and why that is wrong.

use cil::trace::{How, Recipe, Violation};
use cil::{Assertion, Located, Name, Term};
use rustc_hash::FxHashSet;

use super::cast::Cast;
use super::method::{Method, is_public};
use super::steps::Script;
use crate::prose::{count, distinct, list};

/// The checked run.
const VICTIM: usize = 0;

pub fn conclusion<'a>(cast: &Cast<'a>, script: &Script<'_, 'a>, goal: &Located, violation: &'a Violation) -> String {
    let victim = who(cast, VICTIM);
    let when = script.last_step(VICTIM).map_or("At the start".to_owned(), |step| format!("After {step}"));
    match violation {
        Violation::Disclosed { variable, recipe } => disclosure(cast, script, variable, recipe),
        Violation::NotAlive { principal } => {
            let peer = cast.show(principal);
            format!("{when}, {victim} believes that {peer} has taken part, but {peer} has done nothing at all.")
        }
        Violation::NoPartner { peer, wanted } => {
            format!("{when}, {victim} believes that {}, but {}.", belief(cast, peer, wanted), truth(cast, peer, wanted))
        }
        Violation::SharedPartner { peer, wanted, runs, partners } => format!(
            "In each of runs {}, {} believes that {}, but that happened in only {}.",
            numbers(cast, runs),
            cast.show(cast.player(VICTIM)),
            belief(cast, peer, wanted),
            count(partners.len(), "run"),
        ),
        Violation::Disagreement { other, variable } => {
            let value = |run| cast.value(run, variable).map_or("nothing".to_owned(), |value| cast.show(value));
            let (name, partner) = (cast.protocol.name(variable), who(cast, *other));
            format!(
                "{victim} and {partner} both finish and believe that they agree on {name}, but {victim} has {} and \
                 {partner} has {}.",
                value(VICTIM),
                value(*other),
            )
        }
        Violation::NotHeld { variable } => format!("{when}, {victim} does not hold {}.", cast.protocol.name(variable)),
        Violation::False => format!("{when}, {victim} {}.", falsehood(cast, goal)),
    }
}

fn falsehood(cast: &Cast, goal: &Located) -> String {
    let terms =
        if let Assertion::Statement(statement) = goal.assertion.core() { statement.terms() } else { Vec::new() };
    let variables = distinct(terms.into_iter().flat_map(Term::subterms).filter_map(Term::as_name));
    let values =
        variables.into_iter().filter_map(|variable| Some(equation(cast, variable, cast.value(VICTIM, variable)?)));
    let (values, claim) = (values.collect::<Vec<_>>(), cast.protocol.notation.assertion(goal.assertion.core()));
    let witness = if values.is_empty() { String::new() } else { format!(" of its {}", list(&values)) };
    format!("believes that {claim}, but that is false{witness}")
}

/// A run's principal, with the run's number if the name alone would not tell.
fn who(cast: &Cast, run: usize) -> String {
    let name = cast.show(cast.player(run));
    let runs = cast.order.iter().filter(|&&other| cast.player(other) == cast.player(run));
    if runs.count() == 1 { name } else { format!("{name} (run {})", cast.number(run)) }
}

fn numbers(cast: &Cast, runs: &[usize]) -> String {
    let mut numbers: Vec<usize> = runs.iter().map(|&run| cast.number(run)).collect();
    numbers.sort_unstable();
    list(&numbers.iter().map(usize::to_string).collect::<Vec<_>>())
}

/// `Na = FakeNa`, or just `Na` where the value has the name of the variable.
fn equation(cast: &Cast, variable: &Name, value: &Term) -> String {
    let (variable, value) = (cast.protocol.name(variable), cast.show(value));
    if variable == value { value } else { format!("{variable} = {value}") }
}

fn disclosure<'a>(cast: &Cast<'a>, script: &Script<'_, 'a>, variable: &Name, recipe: &'a Recipe) -> String {
    let (victim, attacker) = (who(cast, VICTIM), &cast.attacker);
    let (name, value) = (cast.protocol.name(variable), cast.show(&recipe.value));
    let is_named_so = value.strip_prefix(&name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['#', '(']));
    let belief = if is_named_so {
        format!("believes that {value} is secret")
    } else {
        format!("takes {value} for {name} and believes that it is secret")
    };
    let truth = match Method::of(cast, script, std::slice::from_ref(recipe), &mut FxHashSet::default()) {
        Some(_) if recipe.how == How::Made => format!("{attacker} made it up"),
        Some(method) => format!("{attacker} {method}"),
        None if is_public(recipe) || cast.public_parameter(&recipe.value).is_some() => "it is public".to_owned(),
        None => format!("{attacker} has it from the start"),
    };
    format!("{victim} {belief}, but {truth}.")
}

/// What the checked run takes its peer to have done.
fn belief(cast: &Cast, peer: &Name, wanted: &[(Name, Term)]) -> String {
    let player = cast.value(VICTIM, peer).map_or("someone".to_owned(), |principal| cast.show(principal));
    let (principals, values): (Vec<_>, Vec<_>) = wanted
        .iter()
        .filter(|(variable, _)| variable != peer)
        .partition(|(it, _)| cast.protocol.signature.is_principal(it));
    let principals = principals.iter().map(|(role, who)| format!("{} as {}", cast.show(who), cast.protocol.name(role)));
    let principals: Vec<_> = principals.collect();
    let values: Vec<_> = values.iter().map(|(variable, value)| equation(cast, variable, value)).collect();
    let with = if principals.is_empty() { String::new() } else { format!(" with {}", list(&principals)) };
    let using = if values.is_empty() { String::new() } else { format!(", using {}", list(&values)) };
    format!("{player} has played {}{with}{using}", cast.protocol.name(peer))
}

/// What the peer did instead, in the run that comes nearest to the belief.
fn truth(cast: &Cast, peer: &Name, wanted: &[(Name, Term)]) -> String {
    let (protocol, role) = (cast.protocol, cast.protocol.name(peer));
    let Some(principal) = cast.value(VICTIM, peer) else { return format!("no run of {role} has these values") };
    let name = cast.show(principal);
    let own_runs = || cast.order.iter().copied().filter(|&run| cast.player(run) == principal);
    let held =
        |run: usize, variable: &Name| cast.execution.held[run].iter().find(|(it, _)| it == variable).map(|it| &it.1);
    let differences = |run: usize| wanted.iter().filter(move |(variable, value)| held(run, variable) != Some(value));
    let in_role = own_runs().filter(|&run| protocol.role_name(cast.role(run)) == role);
    let Some(nearest) = in_role.min_by_key(|&run| differences(run).count()) else {
        let roles = distinct(own_runs().map(|run| protocol.role_name(cast.role(run))));
        let deeds =
            if roles.is_empty() { "done nothing at all".into() } else { format!("only played {}", list(&roles)) };
        return format!("{name} has {deeds}");
    };
    let instead = |(variable, _): &(Name, Term)| match held(nearest, variable) {
        Some(value) if protocol.signature.is_principal(variable) => {
            format!("{} as {}", cast.show(value), protocol.name(variable))
        }
        Some(value) if cast.show(value) == protocol.name(variable) => format!("the genuine {}", cast.show(value)),
        Some(value) => equation(cast, variable, value),
        None => format!("no {} yet", protocol.name(variable)),
    };
    let instead: Vec<String> = differences(nearest).map(instead).collect();
    if instead.is_empty() {
        format!("{name} has not got that far")
    } else {
        format!("in run {} {name} has {}", cast.number(nearest), list(&instead))
    }
}
