//! What the attacker has without being sent it.
//!
//! Scyther tries each field of each send as a source of each term, and carries each received field as a goal. So a
//! field that the attacker is sure to have is left out of its message.
//!
//! Its attacker starts with just four shared keys: `k(Eve,Alice)`, and `k(X,Eve)` for Alice, Bob and Charlie. A helper
//! protocol hands out the others.

use cil::plain::Plain;
use cil::roles::Origin;
use cil::{Symbol, Term};
use rustc_hash::FxHashSet;

use crate::claims::Claims;
use crate::model::Model;

/// Drops the principals, constants and guessable values that travel in clear, and what a run has had in clear before.
/// A message keeps one field at least.
pub fn drop_known_fields(plain: &mut Plain) {
    let mut roles = std::mem::take(&mut plain.all.roles);
    let signature = plain.signature();
    let is_public = |name: &str| !signature.is_variable(name) || signature.is_principal(name);
    for role in &mut roles {
        let public = role.starting(Origin::Public).chain(plain.guessable(role));
        let mut known: FxHashSet<_> = public.cloned().map(Term::name).collect();
        for step in &mut role.steps {
            for message in step.receive.iter_mut().chain(&mut step.sends) {
                let first = message.fields.first().cloned();
                message.fields.retain(|field| {
                    !field.as_name().is_some_and(|name| is_public(name)) && known.insert(field.clone())
                });
                message.fields.extend(first.filter(|_| message.fields.is_empty()));
            }
        }
    }
    plain.all.roles = roles;
}

/// The helper protocol, if some function is shared by two principals.
///
/// An attack survives the merging of honest principals, but for constants and those that the claim compares. If these
/// are just its own and its partner, three names are enough, and Scyther has those for `k(X,Eve)`.
pub fn exposure(model: &Model, claims: &Claims) -> Vec<String> {
    let plain = model.plain;
    if !plain.used().iter().any(|symbol| plain.owners(symbol).is_some_and(|owners| owners.len() == 2)) {
        return Vec::new();
    }
    let is_constant = |symbol: &&Symbol| !symbol.is_variable() && plain.signature().is_principal(&symbol.name);
    let is_crowded = claims.compares_principals || plain.used().iter().any(is_constant);
    let [giver, anyone] = ["Giver", "Anyone"].map(|stem| model.fresh(stem));
    let mirrored = if is_crowded { format!(", k({anyone},Eve)") } else { String::new() };
    vec![
        "// The attacker has every key that Eve shares, and not just the four that Scyther gives it.".into(),
        "const Eve: Agent;".into(),
        format!("protocol @exposure({giver})"),
        "{".into(),
        format!("  role {giver}"),
        "  {".into(),
        format!("    var {anyone}: Agent;"),
        format!("    recv_!1({giver},{giver}, {anyone});"),
        format!("    send_!2({giver},{giver}, k(Eve,{anyone}){mirrored});"),
        "  }".into(),
        "}".into(),
    ]
}
