//! The attacker's strands: one for each function that it can apply, and one for each axiom that gives it something.

use cil::prelude::{ATOM, BITWISE, CAT, EXP, FIELD, KAP, PED, PK, PRINCIPAL, SK, SKEY};
use cil::roles::Origin;
use cil::theory::Deduction;
use cil::{Axiom, Law, Name, Property, Symbol, Term};

use crate::equations::key_pairs;
use crate::model::Model;

/// The types of which the attacker makes values, each with the function that makes them.
pub fn own_values<'m>(model: &Model<'m>) -> Vec<(&'m str, String)> {
    let steps = model.roles.roles.iter().flat_map(|role| &role.steps);
    let public = model.roles.roles.iter().flat_map(|role| role.starting(Origin::Public));
    let variables = steps.flat_map(|step| &step.learned).chain(public);
    let mut types: Vec<&str> =
        variables.map(|variable| model.type_of(variable)).chain(model.exponent_types()).collect();
    types.extend(model.theory.has(KAP).then_some(SKEY));
    types.retain(|ty| !model.theory.signature.is_subtype(ty, PRINCIPAL));
    types.sort_unstable();
    types.dedup();
    types.into_iter().map(|ty| (ty, model.tokens.coined("own", &format!("fake-{}", model.sort(ty))))).collect()
}

fn strand(fresh: &str, premises: &[String], result: &str) -> String {
    let premises: String = premises.iter().map(|premise| format!("-({premise}), ")).collect();
    format!(":: {fresh} :: [ nil | {premises}+({result}), nil ]")
}

pub fn strands(model: &Model) -> Vec<String> {
    let mut strands = concatenations(model);
    functions(model, &mut strands);
    deductions(model, &mut strands);
    let anyone = model.variable("Anyone", &model.sort(PRINCIPAL));
    for family in model.roles.families.iter().filter(|family| family.secret) {
        let exposed = model.exposed_sort(PRINCIPAL).map(|sort| model.variable("Mallory", &sort));
        let value = |exposed| format!("{}({exposed}, {anyone})", model.tokens.family(&family.name));
        strands.extend(exposed.map(|exposed| strand("nil", &[], &value(exposed))));
    }
    for (_, maker) in own_values(model) {
        let fresh = model.variable("r", "Fresh");
        strands.push(strand(&fresh, &[], &format!("{maker}({fresh})")));
    }
    strands.push(strand("nil", &[], &anyone));
    strands
}

fn body(model: &Model) -> String {
    model.variable("Body", &model.sort(FIELD))
}

/// Joining and splitting, unless nothing looks at a concatenation.
fn concatenations(model: &Model) -> Vec<String> {
    let mut terms = model.terms.iter().chain(model.equations.iter().flat_map(|(left, _)| left.subterms()));
    if terms.all(|term| term.head != CAT) {
        return Vec::new();
    }
    let (head, body) = (model.variable("Head", &model.sort(if model.regroups() { FIELD } else { ATOM })), body(model));
    let pair = [format!("{head} ; {body}")];
    let (first, rest) = (strand("nil", &pair, &head), strand("nil", &pair, &body));
    vec![strand("nil", &[head, body], &pair[0]), first, rest]
}

fn functions(model: &Model, strands: &mut Vec<String>) {
    // Where the principals' keys serve only as keys, encrypting under them is all that the attacker needs of them.
    let has_plain_keys = keys(model).all(is_principals_key)
        && [PK, SK].iter().all(|key| is_only_a_key(model, &Name::from(*key)))
        && model.spec.axioms.iter().all(|axiom| !matches!(axiom.law, Law::Keypair(..)));
    for function in model.theory.functions().filter(|symbol| !symbol.args.is_empty() && symbol.name != CAT) {
        match (function.name.as_str(), &function.args[..]) {
            (PED, _) if has_plain_keys => {}
            (PK | SK, [ty]) if has_plain_keys => {
                let is_used = keys(model).any(|key| key.head == function.name) || model.cancelling.contains(&PED);
                let sort = if function.name == SK { model.exposed_sort(ty) } else { Some(model.sort(ty)) };
                let owner = sort.filter(|_| is_used).map(|sort| model.variable(&format!("{sort}1"), &sort));
                let (ped, key, body) = (model.operator(PED), model.operator(&function.name), [body(model)]);
                strands.extend(owner.map(|owner| strand("nil", &body, &format!("{ped}({key}({owner}), {})", body[0]))));
            }
            _ => applications(model, function, strands),
        }
    }
}

/// What the axioms give. An equation that the export keeps needs no strand: applying its function is enough.
fn deductions(model: &Model, strands: &mut Vec<String>) {
    let is_kept = |axiom: &&Axiom| match &axiom.law {
        Law::Equation { left, .. } => model.equations.iter().any(|(kept, _)| *kept == left),
        Law::Invertible { term, .. } => axiom.source.is_none() && model.cancelling.contains(&term.head.as_str()),
        _ => false,
    };
    for deduction in model.theory.deductions(model.spec.axioms.iter().filter(|axiom| !is_kept(axiom))) {
        if deduction.premises.iter().all(|premise| premise.head != PED || runs_may_make(model, premise)) {
            strands.extend(deduce(model, &deduction));
        }
    }
    if !model.cancelling.contains(&PED) {
        for [key, opposite] in key_pairs(model) {
            let body = body(model);
            strands.push(strand("nil", &[format!("{}({key}, {body})", model.operator(PED)), opposite], &body));
        }
    }
}

fn applications(model: &Model, function: &Symbol, strands: &mut Vec<String>) {
    let owners = model.theory.signature.owners(function);
    let owners = owners.map_or(vec![None], |owners| owners.into_iter().map(Some).collect());
    let exponents = model.exponent_types();
    let variants = if function.name == EXP { exponents.len() } else { 1 };
    for (owner, variant) in owners.into_iter().flat_map(|owner| (0..variants).map(move |variant| (owner, variant))) {
        let (mut args, mut premises) = (Vec::new(), Vec::new());
        for (position, ty) in function.args.iter().enumerate() {
            let ty = if function.name == EXP && position == 1 { exponents[variant] } else { ty };
            let sort = match model.bits {
                _ if owner == Some(position) => model.exposed_sort(ty),
                Some(bits) if BITWISE.contains(&function.name.as_str()) => Some(model.sort(bits)),
                _ if function.name == EXP => Some(model.variable_sort(ty)),
                _ => Some(model.argument_sort(ty)),
            };
            args.push(sort.map(|sort| model.variable(&format!("{sort}{}", position + 1), &sort)));
            if !model.theory.signature.is_subtype(ty, PRINCIPAL) {
                premises.extend(args[position].clone());
            }
        }
        if let Some(args) = args.into_iter().collect::<Option<Vec<_>>>() {
            strands.push(strand("nil", &premises, &format!("{}({})", model.operator(&function.name), args.join(", "))));
        }
    }
}

/// The strand of a deduction, unless it needs an exposed principal of a type that has none.
fn deduce(model: &Model, deduction: &Deduction) -> Option<String> {
    let signature = &model.theory.signature;
    let mut exposed: Vec<&Name> = deduction.owner.iter().map(|owner| &owner.head).collect();
    if exposed.iter().any(|&owner| !signature.is_variable(owner) && !signature.has(owner, Property::Exposed)) {
        return None;
    }
    // A premise that the attacker has from the start or never is decided here, which saves the search a step.
    let mut premises: Vec<&Term> = Vec::new();
    for premise in &deduction.premises {
        let owners = signature.get(&premise.head).and_then(|function| signature.owners(function));
        match (&*premise.args, owners) {
            ([], _) if signature.is_principal(&premise.head) => {}
            ([name], None) if name.args.is_empty() && signature.is_principal(&name.head) => {}
            ([name], Some(_)) if signature.is_variable(&name.head) && is_only_a_key(model, &premise.head) => {
                exposed.push(&name.head);
            }
            _ => premises.push(premise),
        }
    }
    let sorts: Vec<String> =
        exposed.iter().map(|name| model.exposed_sort(model.type_of(name))).collect::<Option<_>>()?;
    let variable = |name: &Name| match exposed.iter().position(|&other| other == name) {
        Some(position) => model.variable(&format!("{}{}", sorts[position], position + 1), &sorts[position]),
        None => model.axiom_variable(name),
    };
    let premises: Vec<String> = premises.into_iter().map(|premise| model.term(premise, &variable)).collect();
    Some(strand("nil", &premises, &model.term(&deduction.result, &variable)))
}

/// Might a run or an axiom encrypt under this ciphertext's kind of key? If not, only the attacker's own are to be opened.
fn runs_may_make(model: &Model, ciphertext: &Term) -> bool {
    let own = &ciphertext.args[0];
    keys(model).any(|key| key.head == own.head || !is_principals_key(key) || !is_principals_key(own))
}

/// The key of each `ped` in the protocol.
fn keys<'m>(model: &'m Model) -> impl Iterator<Item = &'m Term> {
    model.terms.iter().filter(|term| term.head == PED).map(|term| &term.args[0])
}

fn is_principals_key(key: &Term) -> bool {
    key.head == PK || key.head == SK
}

/// Does the protocol use this function for nothing but the key of `ped`?
fn is_only_a_key(model: &Model, function: &Name) -> bool {
    let is_applied = |term: &&Term| term.head == *function;
    keys(model).filter(is_applied).count() == model.terms.iter().filter(is_applied).count()
}
