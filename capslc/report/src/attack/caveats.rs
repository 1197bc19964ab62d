//! What an attack depends on that a designer may not have meant to allow, and how to rule it out.

use cil::trace::{How, ValueKind, Violation};
use cil::{Name, Term};

use super::cast::Cast;
use super::method::parts;
use crate::prose::{agree, distinct, list};

pub fn caveats(cast: &Cast, violation: &Violation) -> Vec<String> {
    let mut caveats = Vec::new();
    // An environment fixes who plays what, so there is nothing to rule out.
    let is_open = cast.execution.trace.environment.is_none();
    caveats.extend(double_roles(cast, is_open));
    caveats.extend(guesses(cast, violation));
    if cast.execution.effects.iter().any(|effect| effect.cancelled) {
        caveats.push(
            "The attack needs a cipher to cancel, as raw RSA or a raw block cipher does: one key undoes the other, \
             whichever is applied first. Hashing or tagging a value before it is signed or encrypted prevents that."
                .to_owned(),
        );
    }
    if is_open {
        caveats.extend(exposed_servers(cast));
    }
    caveats
}

fn double_roles(cast: &Cast, is_open: bool) -> Vec<String> {
    let is_role = |variable: &Name| cast.protocol.roles.played_by(variable).is_some();
    let parts = |run: usize| cast.principals(run).filter(|(role, who)| is_role(role) && !cast.is_exposed(who));
    let roles_in = |runs: &[usize], principal: &Term| {
        let parts = runs.iter().flat_map(|&run| parts(run)).filter(|(_, who)| who == principal);
        let mut roles = cast.protocol.names(distinct(parts.map(|(role, _)| role)));
        roles.sort();
        roles
    };
    let caveat = |principal: &Term| {
        let roles = Some(roles_in(&cast.order, principal)).filter(|roles| roles.len() > 1)?;
        let verb = if is_open { "needs" } else { "has" };
        let caveat =
            format!("The attack {verb} one principal in two roles: {} is {}.", cast.show(principal), list(&roles));
        let in_one_run = cast.order.iter().map(|&run| roles_in(&[run], principal)).find(|roles| roles.len() > 1);
        Some(match in_one_run {
            Some(roles) => format!("{caveat} If no run does that, assume NOT({} = {}).", roles[0], roles[1]),
            None => caveat,
        })
    };
    distinct(cast.order.iter().flat_map(|&run| parts(run)).map(|(_, who)| who)).into_iter().filter_map(caveat).collect()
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
