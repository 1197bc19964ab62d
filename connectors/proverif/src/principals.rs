//! Honest and exposed principals, and what exposure gives the attacker.
//!
//! A principal is `honest(i)` or `exposed(i)`. For each PRIVATE or SHARED function, a destructor applies it for an
//! exposed owner. If honest principals may lose their secrets too, a token `secrets(a)` unlocks the functions of `a`.

use cil::prelude::SERVER;
use cil::{Symbol, Term};

use crate::checks::Checks;
use crate::comment;
use crate::model::{Lets, Model, applied};

pub fn declare(model: &Model) -> Vec<String> {
    let (id, i, test) = (model.word("id"), model.word("i"), model.word("is_honest"));
    let mut lines = vec![comment("There are any number of honest and of exposed principals."), format!("type {id}.")];
    let mut rules = Vec::new();
    for (status, is_honest) in [("honest", true), ("exposed", false)] {
        for kind in &model.types.kinds {
            lines.push(format!("fun {}({id}): {} [data].", model.principals(status, kind), model.sort_name(kind)));
        }
        let forms = forms(model, status, &model.types.principal, &i);
        rules.extend(forms.iter().map(|form| format!("forall {i}: {id}; {test}({form}) = {is_honest}")));
    }
    lines.push(format!("reduc {}.", rules.join(";\n      ")));
    lines
}

/// The honest or the exposed principals that have a sort, each as a term over the variable `id`.
fn forms(model: &Model, status: &str, sort: &str, id: &str) -> Vec<String> {
    let signature = model.plain.signature();
    let kinds = model.types.kinds.iter().filter(|kind| signature.is_subtype(kind, sort));
    let exists =
        |kind: &str| status == "honest" || !(signature.is_subtype(kind, SERVER) && model.plain.trusts_servers());
    let form = |kind: &str| model.convert(format!("{}({id})", model.principals(status, kind)), kind, sort);
    kinds.filter(|kind| exists(kind)).map(|kind| form(kind)).collect()
}

pub fn exposure(model: &Model, symbols: &[&Symbol], checks: &Checks) -> Vec<String> {
    let (secrets, top) = (model.word("secrets"), &model.types.principal);
    let mut lines = Vec::new();
    if checks.loses_later {
        let (id, i) = (model.word("id"), model.word("i"));
        lines.push(format!("fun {secrets}({}): bitstring [private].", model.sort_name(top)));
        for form in forms(model, "exposed", top, &i) {
            lines.push(format!("reduc forall {i}: {id}; {}({form}) = {secrets}({form}).", model.fresh("expose")));
        }
    }
    let extractable = model.plain.extractable();
    for &function in symbols {
        let Some(owners) = model.plain.owners(function) else { continue };
        lines.extend(owners.iter().flat_map(|&owner| leaks(model, function, owner, checks.loses_later)));
        if !checks.has_late_losses() && !extractable.contains(&function.name) && model.types.kinds.len() == 1 {
            lines.extend(secrecy_hint(model, function, &owners));
        }
    }
    if !lines.is_empty() {
        lines.insert(0, comment("The attacker has the secrets of exposed principals."));
    }
    lines
}

/// The destructors that apply a function for the owner at one position.
fn leaks(model: &Model, function: &Symbol, owner: usize, by_token: bool) -> Vec<String> {
    let (name, top) = (model.name(&function.name), &model.types.principal);
    let abbreviation = model.abbreviation(&function.name);
    let (sort, (args, mut binders)): (_, (Vec<_>, Vec<_>)) = match abbreviation {
        Some((left, _)) => {
            let variable = |x: &Term| (model.name(&x.head), model.binder(&x.head));
            (model.types.sort_of(&left.args[owner]), left.args.iter().map(variable).unzip())
        }
        None => (model.types.argument(&function.name, owner), model.arguments(&function.name, function.args.len())),
    };
    let with = |principal: &String| {
        let mut args = args.clone();
        args[owner].clone_from(principal);
        args
    };
    let rule = |binders: &[String], input: &String, principal: &String| {
        let value = match abbreviation {
            Some((left, right)) => model.term(right, &Lets::from_iter([(left.args[owner].clone(), principal.clone())])),
            None => applied(&name, with(principal)),
        };
        let leak = applied(&model.fresh(&format!("leak_{name}")), with(input));
        format!("reduc {}{leak} = {value}.", model.forall([], binders))
    };
    // A variable of an axiom may widen the owner's sort beyond that of all principals.
    let narrow = if model.plain.signature().is_subtype(&sort, top) { &sort } else { top };
    if by_token {
        binders[owner] = format!("{}: {}", args[owner], model.sort_name(narrow));
        let [whole, principal] = [top, &sort].map(|to| model.convert(args[owner].clone(), narrow, to));
        vec![rule(&binders, &format!("{}({whole})", model.word("secrets")), &principal)]
    } else {
        binders[owner] = format!("{}: {}", args[owner], model.word("id"));
        forms(model, "exposed", &sort, &args[owner]).iter().map(|form| rule(&binders, form, form)).collect()
    }
}

/// Tells ProVerif that a function of honest principals stays secret. It checks the hint, and prunes by it.
fn secrecy_hint(model: &Model, function: &Symbol, owners: &[usize]) -> Option<String> {
    let (mut args, mut binders) = model.arguments(&function.name, function.args.len());
    for &owner in owners {
        binders[owner] = format!("{}: {}", args[owner], model.word("id"));
        args[owner] = forms(model, "honest", &model.types.argument(&function.name, owner), &args[owner]).pop()?;
    }
    let hint = format!("not {}; attacker({}).", binders.join(", "), applied(&model.name(&function.name), args));
    model.abbreviation(&function.name).is_none().then_some(hint)
}
