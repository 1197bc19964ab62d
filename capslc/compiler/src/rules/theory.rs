//! The axioms as an honest role uses them: ways to take a term apart, and other ways to write it.

use cil::algebra::Algebra;
use cil::prelude::{ATOM, BITWISE, CAT, CIPHERS, EXP, FALSE, FIELD, KAP, KAS, KEYPAIR, PED, PUB, TRUE};
use cil::{Axiom, Law, Name, Property, Signature, Symbol, Term};
use rustc_hash::FxHashMap;

use super::leeway::Leeway;
use crate::model::Model;

/// From `whole` and `keys` a role obtains `part`. With no `part` it can only tell that `whole` has this form.
pub struct Opener {
    pub whole: Term,
    pub part: Option<Term>,
    pub keys: Vec<Term>,
    /// The left side of the equation that it comes from, whose function the role must be able to apply.
    pub destructor: Option<Term>,
    /// For the law of `pub`, the key that must not itself be `pk(..)`, `sk(..)` or `pub(..)`.
    pub made_key: Option<Term>,
    pub leeway: Option<Leeway>,
}

impl Opener {
    fn new(whole: &Term, part: &Term, keys: &[Term]) -> Opener {
        let (whole, part, keys) = (whole.clone(), Some(part.clone()), keys.to_vec());
        Opener { whole, part, keys, destructor: None, made_key: None, leeway: None }
    }
}

pub struct Equation<'m> {
    pub left: &'m Term,
    pub right: &'m Term,
    is_built_in: bool,
}

/// Two ways to write one value. They are `forward` if an equation rewrites the first to the second.
pub struct Equivalence {
    pub from: Term,
    pub to: Term,
    pub forward: bool,
}

pub struct Theory<'m> {
    pub algebra: Algebra<'m>,
    /// Do the user's own equations rewrite anything?
    pub has_user_equations: bool,
    openers: FxHashMap<Name, Vec<Opener>>,
    equivalences: FxHashMap<Name, Vec<Equivalence>>,
    /// The equations for each function, in any scenario.
    equations: FxHashMap<&'m str, Vec<Equation<'m>>>,
}

impl<'m> Theory<'m> {
    pub fn new(model: &'m Model, signature: Signature<'m>) -> Self {
        let mut theory = Theory {
            algebra: Algebra::with_signature(signature, &model.axioms),
            has_user_equations: false,
            openers: FxHashMap::default(),
            equivalences: FxHashMap::default(),
            equations: FxHashMap::default(),
        };
        for axiom in model.axioms.iter().chain(model.environments.iter().flat_map(|e| &e.scenario.axioms)) {
            if let Law::Equation { left, right } = &axiom.law {
                let equation = Equation { left, right, is_built_in: axiom.source.is_none() };
                theory.equations.entry(&left.head).or_default().push(equation);
            }
        }
        for axiom in &model.axioms {
            theory.add(axiom);
            theory.has_user_equations |= axiom.source.is_some() && matches!(axiom.law, Law::Equation { .. });
        }
        theory.add_built_in();
        theory
    }

    pub fn signature(&self) -> &Signature<'m> {
        self.algebra.signature()
    }

    /// Is this a variable of an axiom, or one of the untyped `#1`, `#2`, `#3` of a built-in law?
    pub fn is_pattern_variable(&self, name: &str) -> bool {
        name.starts_with('#') || self.signature().is_variable(name)
    }

    pub fn openers(&self, function: &str) -> &[Opener] {
        self.openers.get(function).map_or(&[], Vec::as_slice)
    }

    pub fn equivalences(&self, function: &str) -> &[Equivalence] {
        self.equivalences.get(function).map_or(&[], Vec::as_slice)
    }

    pub fn equations(&self, function: &str) -> impl Iterator<Item = &Equation<'m>> {
        self.equations.get(function).into_iter().flatten()
    }

    /// Is it a public constant, or a public function of principals alone?
    pub fn is_public_key(&self, key: &Term) -> bool {
        let signature = self.signature();
        let is_public = |symbol: &Symbol| {
            !symbol.is_variable() && !symbol.has(Property::Crypto) && signature.owners(symbol).is_none()
        };
        signature.get(&key.head).is_some_and(is_public) && key.args.iter().all(|arg| signature.is_principal(&arg.head))
    }

    /// Is it a call of a user's function that no axiom can give this truth value?
    pub fn never_comes_to(&self, call: &Term, truth: &str) -> bool {
        let may_give =
            |Equation { right, .. }: &Equation| right.head == truth || ![TRUE, FALSE].contains(&right.head.as_str());
        !call.args.is_empty()
            && call.head != KEYPAIR
            && self.algebra.undecided_axioms().next().is_none()
            && !self.equations(&call.head).any(may_give)
    }

    fn add(&mut self, axiom: &Axiom) {
        let is_own = axiom.source.is_some();
        match &axiom.law {
            Law::Equation { left, right } => {
                self.equate(left, right, true);
                if !self.is_pattern_variable(&right.head) {
                    self.equate(right, left, false);
                }
                self.destructors(left, right, is_own);
            }
            Law::Invertible { term, part, keys } if has_part(term, part) => {
                self.add_opener(Opener::new(term, part, keys), is_own);
            }
            Law::Keypair(one, other) => self.keypair(one, other, None),
            Law::Invertible { .. } | Law::Other(_) => {}
        }
    }

    fn add_built_in(&mut self) {
        let [x, y, z] = ["#1", "#2", "#3"].map(Term::name);
        let call = |function: &str, args: &[&Term]| Term::apply(function, args.iter().copied().cloned());
        for operator in BITWISE {
            let whole = call(operator, &[&y, &z]);
            self.add_opener(Opener::new(&whole, &y, std::slice::from_ref(&z)), false);
            self.add_opener(Opener::new(&whole, &z, std::slice::from_ref(&y)), false);
        }
        self.keypair(&y, &call(PUB, &[&y]), Some(&y));
        let agreed = |inner, outer| call(KAS, &[&call(KAP, &[inner]), outer]);
        self.equate(&agreed(&y, &z), &agreed(&z, &y), false);
        let power = |inner, outer| call(EXP, &[&call(EXP, &[&x, inner]), outer]);
        self.equate(&power(&y, &z), &power(&z, &y), false);
    }

    fn equate(&mut self, from: &Term, to: &Term, forward: bool) {
        let equivalence = Equivalence { from: from.clone(), to: to.clone(), forward };
        self.equivalences.entry(from.head.clone()).or_default().push(equivalence);
    }

    fn keypair(&mut self, one: &Term, other: &Term, made_key: Option<&Term>) {
        let body = Term::name("#1");
        for (key, inverse) in [(other, one), (one, other)] {
            let whole = Term::apply(PED, [key.clone(), body.clone()]);
            let opener = Opener::new(&whole, &body, std::slice::from_ref(inverse));
            self.add_opener(Opener { made_key: made_key.cloned(), ..opener }, false);
        }
    }

    /// `is_own` says that it comes from an axiom of the user's. Those of the prelude have no leeway.
    fn add_opener(&mut self, mut opener: Opener, is_own: bool) {
        if is_own && opener.leeway.is_none() {
            opener.leeway = self.leeway_of_variables(&opener);
        }
        self.openers.entry(opener.whole.head.clone()).or_default().push(opener);
    }

    /// An equation opens an argument of its left side if it gives back a part of it, and checks it if it gives a
    /// constant. The other arguments are the keys. `cat` and the operators have openers of their own.
    fn destructors(&mut self, left: &Term, right: &Term, is_own: bool) {
        let is_constant = right.args.is_empty() && !self.is_pattern_variable(&right.head);
        for (position, whole) in left.args.iter().enumerate() {
            let is_built_in = whole.head == CAT || BITWISE.contains(&whole.head.as_str());
            if whole.args.is_empty() || is_built_in || !(is_constant || has_part(whole, right)) {
                continue;
            }
            let keys = [&left.args[..position], &left.args[position + 1..]].concat();
            let (part, destructor) = ((!is_constant).then(|| right.clone()), Some(left.clone()));
            let leeway = is_own.then(|| self.leeway_of_call(left, right, position)).flatten();
            self.add_opener(Opener { whole: whole.clone(), part, keys, destructor, made_key: None, leeway }, is_own);
        }
    }

    /// Is every value that the term can have a value of the type, however it cancels or is rewritten?
    /// `takes_any_atom` names the variables whose values go beyond their types.
    pub fn always_fits(&self, term: &Term, ty: &str, takes_any_atom: &dyn Fn(&Name) -> bool) -> bool {
        /// How many equations may lead to each other before the answer is no.
        const DEPTH: usize = 4;
        self.fits_within(term, ty, takes_any_atom, DEPTH)
    }

    fn fits_within(&self, term: &Term, ty: &str, takes_any_atom: &dyn Fn(&Name) -> bool, depth: usize) -> bool {
        let signature = self.signature();
        if signature.is_subtype(FIELD, ty) && self.algebra.fits(term, FIELD) {
            return true;
        } else if !self.algebra.fits(term, ty) {
            return false;
        } else if BITWISE.contains(&term.head.as_str()) || takes_any_atom(&term.head) {
            let is_atom = |operand| self.fits_within(operand, ATOM, takes_any_atom, depth);
            return signature.is_subtype(ATOM, ty) && term.args.iter().all(is_atom);
        }
        let is_cipher = CIPHERS.contains(&term.head.as_str());
        let may_cancel = is_cipher && term.args.last().is_some_and(|body| self.may_be_ciphertext(body, takes_any_atom));
        !may_cancel
            && self.equations(&term.head).all(|&Equation { right, is_built_in, .. }| {
                is_cipher && is_built_in || depth > 0 && self.fits_within(right, ty, &|_| false, depth - 1)
            })
    }

    /// Is the term a value that nothing rewrites, of another type?
    pub fn never_fits(&self, term: &Term, ty: &str) -> bool {
        // A name without a symbol is a numeral, or a variable that the compiler made up.
        let is_variable = self.signature().get(&term.head).map_or(!term.is_numeral(), Symbol::is_variable);
        !(self.algebra.fits(term, ty) || is_variable || self.equations.contains_key(term.head.as_str()))
    }

    fn may_be_ciphertext(&self, term: &Term, takes_any_atom: &dyn Fn(&Name) -> bool) -> bool {
        let head = term.head.as_str();
        if self.signature().is_variable(head) {
            takes_any_atom(&term.head) || self.signature().is_subtype(ATOM, self.algebra.type_of(term))
        } else {
            BITWISE.contains(&head) || self.equations.contains_key(head)
        }
    }
}

fn has_part(whole: &Term, part: &Term) -> bool {
    whole.subterms().skip(1).any(|inner| inner == part)
}
