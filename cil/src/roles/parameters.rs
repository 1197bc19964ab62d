//! The open scenario's reading of what a run holds at the start.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Family, Origin, Parameter, Role};
use crate::{Name, Property, Signature};

/// Decides where each starting value comes from, and returns the families of long-term values.
///
/// The n-th variable of a type that one set of roles shares belongs to the n-th family of that type. Public and secret
/// variables never share a family.
pub fn assign(roles: &mut [Role], signature: &Signature) -> Vec<Family> {
    let mut holders: Vec<(Name, Vec<Name>)> = Vec::new();
    for role in roles.iter() {
        for variable in given(role) {
            match holders.iter_mut().find(|(name, _)| name == variable) {
                Some((_, principals)) => principals.push(role.principal.clone()),
                None => holders.push((variable.clone(), vec![role.principal.clone()])),
            }
        }
    }
    // The order of declaration, which the symbol table keeps, pairs up the variables of different sets of roles.
    holders.sort_by_key(|(name, _)| signature.get(name).map(std::ptr::from_ref));

    let mut families: Vec<Family> = Vec::new();
    let mut taken: FxHashSet<(usize, &[Name])> = FxHashSet::default();
    let mut origins: FxHashMap<&Name, Origin> = FxHashMap::default();
    for (variable, principals) in &holders {
        let Some(symbol) = signature.get(variable) else { continue };
        let secret = symbol.has(Property::Crypto);
        let origin = if signature.is_principal(variable) {
            Origin::Principal
        } else if principals.len() > 1 {
            let fits = |&i: &usize| families[i].ty == symbol.ty && families[i].secret == secret;
            let free = (0..families.len()).filter(fits).find(|&i| !taken.contains(&(i, principals)));
            let family = free.unwrap_or_else(|| {
                families.push(Family { name: format!("{variable}'").into(), ty: symbol.ty.clone(), secret });
                families.len() - 1
            });
            taken.insert((family, principals));
            Origin::LongTerm { family, holders: principals.clone() }
        } else if secret || symbol.has(Property::Fresh) {
            Origin::New
        } else {
            Origin::Public
        };
        origins.insert(variable, origin);
    }

    for role in roles {
        let held = &role.steps[0].gained;
        let parameter =
            |variable: &Name| Some(Parameter { variable: variable.clone(), origin: origins.get(variable)?.clone() });
        let mut parameters: Vec<Parameter> = given(role).filter_map(parameter).collect();
        let mut partners: Vec<Name> = Vec::new();
        for parameter in &parameters {
            if let Origin::LongTerm { holders, .. } = &parameter.origin {
                let new: Vec<_> =
                    holders.iter().filter(|h| !held.contains(h) && !partners.contains(h)).cloned().collect();
                partners.extend(new);
            }
        }
        parameters.extend(partners.into_iter().map(|variable| Parameter { variable, origin: Origin::Partner }));
        parameters.sort_by_key(|parameter| !matches!(parameter.origin, Origin::Principal | Origin::Partner));
        role.parameters = parameters;
    }
    families
}

/// The variables that a run holds at the start, and does not compute.
fn given(role: &Role) -> impl Iterator<Item = &Name> {
    let start = &role.steps[0];
    start.gained.iter().filter(|&name| start.assigned.iter().all(|(other, _)| other != name))
}
