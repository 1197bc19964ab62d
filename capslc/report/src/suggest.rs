//! Goals to start from, for a protocol that states none.

use cil::roles::Role;
use cil::{Assertion, Name, Property};

use crate::prose::distinct;
use crate::protocol::Protocol;

/// Secrecy of each unguessable value, and for each role the strongest authentication of each partner that can be
/// stated. Every suggestion applies in some final state, so the compiler accepts it.
pub fn suggest_goals(protocol: &Protocol) -> Vec<String> {
    let ending = |role: &Role| role.steps.iter().position(|step| step.is_final);
    let finishing: Vec<(&Role, usize)> =
        protocol.roles.roles.iter().filter_map(|role| Some((role, ending(role)?))).collect();

    let held = distinct(finishing.iter().flat_map(|(role, end)| role.held(*end)));
    let secrets = held.into_iter().filter(|variable| protocol.signature.has(variable, Property::Crypto));
    let mut goals: Vec<Assertion> =
        secrets.map(|variable| Assertion::Secret { variable: variable.clone(), principals: Vec::new() }).collect();
    for &(role, end) in &finishing {
        goals.extend(finishing.iter().filter_map(|&peer| authentication(protocol, (role, end), peer)));
    }
    goals.iter().map(|goal| protocol.notation.assertion(goal)).collect()
}

fn authentication(
    protocol: &Protocol,
    (role, end): (&Role, usize),
    (peer, peer_end): (&Role, usize),
) -> Option<Assertion> {
    let held = role.held(end);
    let listens = role.path_to(end).into_iter().any(|step| role.steps[step].receive.is_some());
    if peer.name == role.name || !listens || !held.contains(&&peer.principal) {
        return None;
    }
    // Nobody can be sure that the peer got anything after its last send.
    let last_send = peer.path_to(peer_end).into_iter().rfind(|&step| !peer.steps[step].sends.is_empty())?;
    let peer_held = peer.held(last_send);
    let (peer, role) = (peer.principal.clone(), role.principal.clone());
    if !peer_held.contains(&&role) {
        return Some(Assertion::Alive { peer, role });
    }
    let is_agreed =
        |variable: &&Name| peer_held.contains(variable) && protocol.signature.has(variable, Property::Fresh);
    let variables = held.into_iter().filter(is_agreed).cloned().collect();
    Some(Assertion::Precedes { peer, role, variables, injective: false })
}
