//! When ProVerif's Diffie-Hellman equation stands for the law of `^`.
//!
//! In CIL the exponents of any tower commute. ProVerif can only let two commute, over a fixed base. The two agree on a
//! protocol that uses `^` as a key exchange:
//!
//! - each exponent is a new secret of the run, and stands nowhere else;
//! - it raises a constant to give a half-key, and at most one received value to give a key;
//! - no key is sent where it could be extracted, and nothing but principals is tested for inequality.
//!
//! Then no value has three honest exponents. A taller tower only arises when the attacker raises a half-key, and
//! erasing its exponents again keeps every equality. That can hide a disagreement about a half-key, so goals that
//! compare one are left out.

use cil::export::ExportError;
use cil::plain::Plain;
use cil::prelude::{CAT, CIPHERS, CON, EXP, NAT, SKEY};
use cil::roles::{Role, Step};
use cil::{Law, Loss, Property, Statement, Term};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn vet(plain: &Plain) -> Result<(), ExportError> {
    if bases(plain).is_none() {
        return Ok(());
    }
    let refuse = |what: String| plain.unsupported(format!("^ outside a plain key exchange: {what}; try kap and kas"));
    if plain.laws.iter().flat_map(Law::terms).flat_map(Term::subterms).any(|term| term.head == EXP) {
        return Err(refuse("an axiom uses it".into()));
    }
    if plain.statements().any(|statement| tells_values_apart(plain, statement)) {
        return Err(refuse("a test needs two values to differ".into()));
    }
    plain.roles().iter().try_for_each(|role| vet_role(plain, role).map_err(refuse))
}

/// The constants that are raised to a power, or `None` if `^` is not in use.
pub fn bases<'p>(plain: &'p Plain) -> Option<Vec<&'p Term>> {
    let mut powers = plain.terms().flat_map(Term::subterms).filter(|term| term.head == EXP).peekable();
    powers.peek()?;
    let mut bases: Vec<_> = powers.map(|power| &power.args[0]).filter(|base| !plain.is_variable(base)).collect();
    bases.sort();
    bases.dedup();
    Some(bases)
}

/// Might this value show whether the attacker raised a half-key?
pub fn shows_half_key(plain: &Plain, value: &Term) -> bool {
    let mut pending = vec![value];
    while let Some(term) = pending.pop() {
        if plain.is_open(term) && plain.signature().is_subtype(SKEY, plain.type_of(term)) {
            return bases(plain).is_some();
        } else if term.head != EXP {
            pending.extend(&term.args);
        }
    }
    false
}

fn vet_role(plain: &Plain, role: &Role) -> Result<(), String> {
    let mut raised: FxHashMap<&Term, &Term> = FxHashMap::default();
    let (mut exponents, mut others) = (FxHashSet::default(), FxHashSet::default());
    let mut pending: Vec<_> = role.steps.iter().flat_map(Step::terms).map(|term| (term, false)).collect();
    pending.extend(role.steps.iter().flat_map(|step| &step.sends).flat_map(|sent| &sent.fields).map(|f| (f, true)));
    while let Some((term, is_sent)) = pending.pop() {
        let (EXP, [base, exponent]) = (term.head.as_str(), &*term.args) else {
            others.insert(term);
            let is_cipher = CIPHERS.contains(&term.head.as_str());
            let is_open = term.head == CAT || term.head == CON || in_a_law(plain, term);
            pending.extend(
                term.args.iter().enumerate().map(|(i, arg)| (arg, is_sent && (is_open || is_cipher && i == 1))),
            );
            continue;
        };
        let is_secret = plain.is_variable(exponent) && plain.signature().has(&exponent.head, Property::Crypto);
        if !is_secret || plain.is_open(exponent) || plain.signature().is_subtype(plain.type_of(exponent), NAT) {
            return Err(format!("the exponent {exponent} is no new secret"));
        } else if !base.args.is_empty() || plain.is_variable(base) && !plain.is_open(base) {
            return Err(format!("the base {base} is neither a constant nor received"));
        } else if plain.is_variable(base) && (is_sent || *raised.entry(exponent).or_insert(base) != base) {
            return Err(format!("{term} is sent, or is not the only key with its exponent"));
        }
        exponents.insert(exponent);
    }
    let lost = plain.spec.goals.iter().flat_map(|goal| &goal.losses);
    let is_lost = |exponent: &Term| lost.clone().any(|loss| *loss == Loss::Old(exponent.head.clone()));
    match exponents.into_iter().filter(|exponent| others.contains(exponent) || is_lost(exponent)).min() {
        Some(exponent) => Err(format!("{exponent} is not only an exponent")),
        None => Ok(()),
    }
}

fn in_a_law(plain: &Plain, term: &Term) -> bool {
    plain.laws.iter().flat_map(Law::terms).flat_map(Term::subterms).any(|part| part.head == term.head)
}

fn tells_values_apart(plain: &Plain, statement: &Statement) -> bool {
    match statement {
        Statement::Equal(..) | Statement::Boolean(_) => false,
        Statement::And(parts) => parts.iter().any(|part| tells_values_apart(plain, part)),
        other => other.terms().into_iter().any(|term| term.head == EXP || shows_half_key(plain, term)),
    }
}
