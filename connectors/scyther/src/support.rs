//! What Scyther's model cannot express.

use cil::export::ExportError;
use cil::plain::{Plain, Regrouping};
use cil::prelude::{CAT, EXP, KAS, PK, PKEY, PRINCIPAL, SD, SE, SK, TAPE};
use cil::{Law, Name, Property, Statement, Status, Symbol, Term};

pub fn vet(plain: &Plain) -> Result<(), ExportError> {
    let construct = in_roles(plain)
        .or_else(|| plain.used().into_iter().find_map(|symbol| in_symbol(plain, symbol)))
        .or_else(|| in_principals(plain))
        .or_else(|| plain.terms().flat_map(Term::subterms).find_map(|term| in_term(plain, term)));
    construct.map_or(Ok(()), |construct| Err(plain.unsupported(construct)))
}

fn in_roles(plain: &Plain) -> Option<String> {
    if let Some(term) = plain.laws.iter().flat_map(Law::terms).next() {
        Some(format!("the axiom about {term}"))
    } else if plain.steps().any(|step| step.children.len() > 1) {
        Some("branches".into())
    } else if plain.statements().any(|statement| equations(statement).is_none()) {
        Some("a test or assumption that is no equation".into())
    } else if let Regrouping::Inner(cat) = plain.regrouping() {
        Some(format!("the associativity of {cat}, where a Field that is not last may regroup"))
    } else {
        plain.trusts_servers().then(|| "csk and ssk, which need servers that are all honest".into())
    }
}

/// The equations of a statement that is a conjunction of them.
pub fn equations(statement: &Statement) -> Option<Vec<(&Term, &Term)>> {
    match statement {
        Statement::Equal(a, b) => Some(vec![(a, b)]),
        Statement::And(parts) => Some(parts.iter().map(equations).collect::<Option<Vec<_>>>()?.concat()),
        _ => None,
    }
}

fn in_symbol(plain: &Plain, symbol: &Symbol) -> Option<String> {
    let (signature, name) = (plain.signature(), symbol.name.as_str());
    let is_principal = |ty: &&Name| signature.is_subtype(ty, PRINCIPAL);
    let is_constant = symbol.status == Status::Op && symbol.args.is_empty();
    let is_own_key = || name != PK && name != SK && (!symbol.is_variable() || plain.is_made(&symbol.name));
    let owners = signature.owners(symbol);
    let what = if [EXP, KAS, SD].contains(&name) {
        "which needs an equation"
    } else if signature.is_subtype(&symbol.ty, PKEY) && is_own_key() {
        "a Pkey other than a principal's pk or sk"
    } else if symbol.ty == TAPE && name != CAT {
        "a value of type Tape"
    } else if is_constant && symbol.has(Property::Crypto) {
        "a secret constant, since it never runs a role for an exposed principal"
    } else if is_constant && symbol.has(Property::Exposed) && signature.is_principal(name) {
        "an exposed principal with a name of its own"
    } else if symbol.has(Property::Comm) && symbol.args.iter().filter(is_principal).count() != 2 {
        "a COMM function of anything but two principals"
    } else if owners.is_some_and(|o| !(1..=2).contains(&o.len()) || !is_principal(&&symbol.args[o[0]])) {
        "a secret function that neither one nor two principals own"
    } else if symbol.has(Property::Private) && name != SK && plain.extractable().contains(&Name::from(SK)) {
        "a PRIVATE function in a protocol that sends sk"
    } else {
        return None;
    };
    Some(format!("{name}, {what}"))
}

/// Scyther has one type of agent.
fn in_principals(plain: &Plain) -> Option<String> {
    let mut principals = plain.used().into_iter().filter(|symbol| plain.signature().is_principal(&symbol.name));
    let first = principals.next()?;
    let other = principals.find(|other| other.ty != first.ty)?;
    Some(format!("principals of different types, as {} and {} are", first.name, other.name))
}

fn in_term(plain: &Plain, term: &Term) -> Option<String> {
    let may_be_pkey = |key: &Term| plain.signature().is_subtype(plain.type_of(key), PKEY) || plain.is_ticket(key);
    if plain.may_cancel(term) {
        Some(format!("{term}, where the cipher may cancel"))
    } else {
        (term.head == SE && may_be_pkey(&term.args[0])).then(|| format!("{term}, whose symmetric key may be a Pkey"))
    }
}
