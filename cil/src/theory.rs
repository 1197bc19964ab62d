//! The part of the signature and the axioms that bears on one protocol, which is all that an export has to declare.

use rustc_hash::FxHashSet;

use crate::prelude::{BITWISE, CAT, CIPHERS, CSK, DIV, KAP, KAS, MNS, PED, PK, PLS, SD, SE, SK, SSK, TMS, ZERO};
use crate::roles::Roles;
use crate::{Assertion, Axiom, Law, Name, Signature, Spec, Status, Symbol, Term};

/// Where the first function is in play, the attacker has a use for the second.
const COMPANIONS: [(&str, &str); 12] = [
    (PK, SK),
    (SK, PK),
    (PK, PED),
    (SD, SE),
    (KAS, KAP),
    (KAP, KAS),
    (PLS, MNS),
    (MNS, PLS),
    (TMS, DIV),
    (DIV, TMS),
    (SSK, CSK),
    (CSK, SSK),
];

#[derive(Clone, Debug)]
pub struct Theory<'a> {
    pub signature: Signature<'a>,
    symbols: &'a [Symbol],
    /// The functions, constants, numerals and variables that the protocol, its environments and its own axioms name.
    written: FxHashSet<Name>,
    /// The functions that go with those, and the principal constants.
    implied: FxHashSet<Name>,
    /// See [`has_honest_servers`].
    pub has_honest_servers: bool,
}

/// An axiom as a step of the attacker: from the `premises`, and the secrets of `owner`, it obtains `result`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deduction {
    pub premises: Vec<Term>,
    pub owner: Option<Term>,
    pub result: Term,
}

impl<'a> Theory<'a> {
    pub fn new(spec: &'a Spec, roles: &Roles) -> Theory<'a> {
        let steps = roles.roles.iter().flat_map(|role| &role.steps);
        let mut terms: Vec<&Term> = steps.flat_map(|step| step.terms()).collect();
        for goal in &spec.goals {
            if let Assertion::Statement(statement) = goal.assertion.core() {
                terms.extend(statement.terms());
            }
        }
        let axioms = spec.axioms.iter().chain(spec.environments.iter().flat_map(|environment| &environment.axioms));
        terms.extend(axioms.filter(|axiom| axiom.source.is_some()).flat_map(|axiom| axiom.law.terms()));
        for environment in &spec.environments {
            terms.extend(&environment.exposed);
            terms.extend(environment.agents.iter().flat_map(|agent| &agent.bindings).map(|(_, value)| value));
        }
        let mut written: FxHashSet<Name> =
            terms.into_iter().flat_map(Term::subterms).map(|term| term.head.clone()).collect();
        written.extend(spec.slots.iter().map(|slot| slot.variable.clone()));
        let mut theory = Theory {
            has_honest_servers: (written.contains(CSK) || written.contains(SSK)) && has_honest_servers(spec, roles),
            signature: Signature::new(&spec.symbols),
            symbols: &spec.symbols,
            written,
            implied: FxHashSet::default(),
        };
        theory.bring_in(CAT);
        for (function, companion) in COMPANIONS {
            if theory.has(function) {
                theory.bring_in(companion);
            }
        }
        for symbol in &spec.symbols {
            if symbol.status == Status::Op && symbol.args.is_empty() && theory.signature.is_principal(&symbol.name) {
                theory.bring_in(&symbol.name);
            }
        }
        theory
    }

    /// Puts one more function in play.
    pub fn bring_in(&mut self, function: &str) {
        self.implied.insert(function.into());
    }

    pub fn has(&self, name: &str) -> bool {
        self.written.contains(name) || self.implied.contains(name)
    }

    /// Is there a value that fits every atomic type but a principal?
    pub fn has_bits(&self) -> bool {
        BITWISE.iter().chain([&ZERO]).any(|operator| self.has(operator))
    }

    /// Does the protocol itself use the name?
    pub fn is_written(&self, name: &str) -> bool {
        self.written.contains(name)
    }

    /// The functions and constants in play, in the order of their declaration.
    pub fn functions(&self) -> impl Iterator<Item = &'a Symbol> {
        self.symbols.iter().filter(|symbol| symbol.status == Status::Op && self.has(&symbol.name))
    }

    /// A function in play whose values are principals.
    pub fn naming_function(&self) -> Option<&'a Symbol> {
        self.functions().find(|function| !function.args.is_empty() && self.signature.is_principal(&function.name))
    }

    /// The numerals that are written, least first.
    pub fn numerals(&self) -> Vec<&Name> {
        let mut numerals: Vec<_> = self.written.iter().filter(|&name| Term::name(name.clone()).is_numeral()).collect();
        numerals.sort_by_key(|&numeral| (numeral.len(), numeral));
        numerals
    }

    /// The types of all that is in play, with their supertypes, in the order of their declaration.
    pub fn types(&self) -> Vec<&'a Symbol> {
        let used = self.symbols.iter().filter(|symbol| symbol.status != Status::Type && self.has(&symbol.name));
        let direct = used.flat_map(|symbol| symbol.args.iter().chain([&symbol.ty]));
        let needed: FxHashSet<&Name> = direct.flat_map(|ty| self.signature.supertypes(ty)).collect();
        self.symbols.iter().filter(|symbol| symbol.status == Status::Type && needed.contains(&symbol.name)).collect()
    }

    /// Is every function of the term in play?
    pub fn covers(&self, term: &Term) -> bool {
        let is_free = |term: &Term| term.is_numeral() || self.signature.is_variable(&term.head);
        term.subterms().all(|term| self.has(&term.head) || is_free(term))
    }

    /// The variables of the terms, each once, left to right.
    pub fn variables<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> Vec<&'t Name> {
        let names = terms.into_iter().flat_map(Term::subterms).filter_map(Term::as_name);
        let mut seen = FxHashSet::default();
        names.filter(|&name| self.signature.is_variable(name) && seen.insert(name)).collect()
    }

    /// The equations among these axioms that can apply, as their left and right sides.
    pub fn equations<'x>(&self, axioms: impl IntoIterator<Item = &'x Axiom>) -> Vec<(&'x Term, &'x Term)> {
        let sides = axioms.into_iter().filter_map(|axiom| match &axiom.law {
            Law::Equation { left, right } => Some((left, right)),
            _ => None,
        });
        sides.filter(|(left, _)| self.covers(left)).collect()
    }

    /// What these axioms let the attacker obtain, each step once. Taking a `cat` apart is not among them.
    pub fn deductions<'x>(&self, axioms: impl IntoIterator<Item = &'x Axiom>) -> Vec<Deduction> {
        let mut deductions: Vec<Deduction> = Vec::new();
        for deduction in axioms.into_iter().flat_map(|axiom| self.steps_of(&axiom.law)) {
            let Deduction { premises, owner, result } = &deduction;
            let is_useful = premises.iter().chain([result]).all(|term| self.covers(term))
                && !premises.iter().any(|premise| premise.items().contains(&result))
                && !premises.iter().any(|premise| premise.head == CAT && premise.args.contains(result));
            let same = |other: &Deduction| {
                (&other.result, &other.owner) == (result, owner) && other.premises.iter().all(|p| premises.contains(p))
            };
            if is_useful && !deductions.iter().any(same) {
                deductions.push(deduction);
            }
        }
        deductions
    }

    fn steps_of(&self, law: &Law) -> Vec<Deduction> {
        match law {
            Law::Invertible { term, part, keys } => {
                let premises = [term].into_iter().chain(keys).cloned().collect();
                vec![Deduction { premises, owner: None, result: part.clone() }]
            }
            Law::Equation { left, right } => {
                let step = |owner| Deduction { premises: left.args.to_vec(), owner, result: right.clone() };
                match self.signature.get(&left.head).and_then(|function| self.signature.owners(function)) {
                    _ if left.args.is_empty() && self.signature.has(&left.head, crate::Property::Crypto) => Vec::new(),
                    Some(owners) => owners.into_iter().map(|position| step(left.args.get(position).cloned())).collect(),
                    None => vec![step(None)],
                }
            }
            Law::Keypair(..) | Law::Other(_) => Vec::new(),
        }
    }

    /// The declared type of a term's head.
    pub fn type_of(&self, term: &Term) -> &'a str {
        self.signature.get(&term.head).map_or(crate::prelude::NAT, |symbol| &symbol.ty)
    }

    /// Might this `ped`, `se` or `sd` cancel against its body, for some values of the variables?
    pub fn may_cancel(&self, term: &Term) -> bool {
        let ([_, body], true) = (&*term.args, CIPHERS.contains(&term.head.as_str())) else { return false };
        let is_opaque = self.signature.is_subtype(crate::prelude::ATOM, self.type_of(body));
        match body.head.as_str() {
            PED => term.head == PED,
            SE => term.head == SD,
            SD => term.head == SE,
            _ => is_opaque && self.signature.is_variable(&body.head),
        }
    }
}

/// Do the roles use `csk` or `ssk`, or a function that rewrites to one? An exposed server would then give away every
/// client's key.
pub fn has_honest_servers(spec: &Spec, roles: &Roles) -> bool {
    let steps = roles.roles.iter().flat_map(|role| &role.steps);
    let (mut pending, mut seen) = (steps.flat_map(|step| step.terms()).collect::<Vec<_>>(), FxHashSet::default());
    while let Some(term) = pending.pop() {
        for head in term.subterms().map(|part| part.head.as_str()).filter(|&head| seen.insert(head)) {
            pending.extend(spec.axioms.iter().filter_map(|axiom| match &axiom.law {
                Law::Equation { left, right } if left.head == head => Some(right),
                _ => None,
            }));
        }
    }
    seen.contains(CSK) || seen.contains(SSK)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{prelude_axioms, prelude_symbols, term, terms};

    fn spec() -> Spec {
        Spec { symbols: prelude_symbols(), axioms: prelude_axioms(), ..Spec::default() }
    }

    fn theory<'a>(spec: &'a Spec, functions: &[&str]) -> Theory<'a> {
        let mut theory = Theory::new(spec, &Roles::new(spec).unwrap());
        functions.iter().for_each(|function| theory.bring_in(function));
        theory
    }

    #[test]
    fn a_destructor_serves_the_attacker_although_no_role_applies_it() {
        let spec = spec();
        let theory = theory(&spec, &["se"]);
        assert_eq!(theory.equations(&spec.axioms), []);
        let decrypt = Deduction { premises: terms("V, se(V,X)"), owner: None, result: term("X") };
        assert_eq!(theory.deductions(&spec.axioms), [decrypt]);
    }

    #[test]
    fn a_private_function_rewrites_for_its_owner_alone() {
        let spec = spec();
        let step = Deduction { premises: terms("Sv, Cl"), owner: Some(term("Sv")), result: term("csk(Cl)") };
        assert_eq!(theory(&spec, &["csk"]).deductions(&spec.axioms), [step]);
    }

    #[test]
    fn a_cipher_cancels_only_on_what_may_be_a_ciphertext() {
        let spec = spec();
        let theory = theory(&spec, &[]);
        let cancels = |text| theory.may_cancel(&term(text));
        assert!(cancels("ped(sk(U),X)") && cancels("ped(pk(U),ped(sk(U),U))") && cancels("sd(V,se(W,U))"));
        assert!(!cancels("ped(sk(U),U)") && !cancels("se(V,cat(V,X))") && !cancels("se(V,se(W,U))"));
    }
}
