//! Values and their laws: normal forms, types and matching.
//!
//! Two ground terms are the same value exactly when their normal forms are identical. A term with variables is rewritten
//! only in ways that hold for all their values. These laws are built in, and each has a canonical arrangement:
//!
//! | law | normal form |
//! |---|---|
//! | ASSOC, as for `cat` | nested to the right |
//! | COMM | arguments sorted |
//! | `xor` is ASSOC and COMM, `xor(X,X) = 0`, `xor(X,0) = X` | distinct operands other than `0`, sorted |
//! | `exp(exp(G,X),Y) = exp(exp(G,Y),X)` | nested to the left, exponents sorted |
//! | `kas(kap(X),Y) = kas(kap(Y),X)` | the lesser secret inside |
//! | `ped` under `K` and `pub(K)`, or under a [`Law::Keypair`], cancel | cancelled |
//!
//! Every other law is an equation, applied innermost first and from left to right, modulo the arrangements above. Its
//! variables match only values of their types, unless the algebra is untyped.
//!
//! Some axioms cannot be decided by rewriting. Equal normal forms are still equal values then, but different ones may
//! not differ: [`Algebra::undecided`] says when.

mod matching;
mod normal;
#[cfg(test)]
mod tests;
mod types;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::smallvec;

pub use matching::argument_lists;
pub use normal::Evaluator;

use crate::{Axiom, Law, Name, Property, Signature, Symbol, Term, prelude};

/// The values of a pattern's variables.
pub type Bindings = Vec<(Name, Term)>;

/// The value that a list of bindings gives a variable.
pub fn bound<'b>(bindings: &'b [(Name, Term)], variable: &str) -> Option<&'b Term> {
    bindings.iter().find(|(name, _)| name == variable).map(|(_, value)| value)
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rewriting with the axioms for {function} does not come to an end")]
pub struct Diverges {
    pub function: Name,
}

/// A signature with its axioms. Clones share them.
#[derive(Clone, Debug)]
pub struct Algebra<'a> {
    laws: Arc<Laws<'a>>,
    untyped: bool,
    declared: FxHashMap<Name, Declared>,
}

/// What a name means, in place of any symbol.
#[derive(Clone, Debug)]
struct Declared {
    ty: Name,
    is_variable: bool,
}

#[derive(Debug)]
struct Laws<'a> {
    signature: Signature<'a>,
    /// By the head of the left side.
    rewrites: FxHashMap<&'a str, Vec<Rewrite<'a>>>,
    keypairs: Vec<[&'a Term; 2]>,
    /// Each axiom that rewriting does not decide, with the functions that it speaks of. None stands for all.
    undecided: Vec<(&'a Axiom, Vec<&'a Name>)>,
}

#[derive(Debug)]
struct Rewrite<'a> {
    left: &'a Term,
    right: &'a Term,
    /// It only permutes its variables, and so applies only where it makes a term sort earlier.
    ordered: bool,
}

impl<'a> Algebra<'a> {
    pub fn new(symbols: &'a [Symbol], axioms: impl IntoIterator<Item = &'a Axiom>) -> Self {
        Algebra::with_signature(Signature::new(symbols), axioms)
    }

    /// As [`Algebra::new`], for one who has indexed the symbols already.
    pub fn with_signature(signature: Signature<'a>, axioms: impl IntoIterator<Item = &'a Axiom>) -> Self {
        let mut laws = Laws { signature, rewrites: FxHashMap::default(), keypairs: Vec::new(), undecided: Vec::new() };
        axioms.into_iter().for_each(|axiom| laws.add(axiom));
        Algebra { laws: Arc::new(laws), untyped: false, declared: FxHashMap::default() }
    }

    /// The same laws, whose variables match any value if `untyped`.
    pub fn with_untyped(mut self, untyped: bool) -> Self {
        self.untyped = untyped;
        self
    }

    /// Makes a name stand for one value of its own, as a variable does in the role that makes its value. Applied to
    /// arguments, as a family of long-term values is, it takes them as a set.
    pub fn declare(&mut self, name: Name, ty: Name) {
        self.declared.insert(name, Declared { ty, is_variable: false });
    }

    /// Makes a name that has no symbol stand for any value of the type.
    pub(crate) fn declare_variable(&mut self, name: Name, ty: Name) {
        self.declared.insert(name, Declared { ty, is_variable: true });
    }

    fn is_variable(&self, name: &str) -> bool {
        self.declared.get(name).map_or_else(|| self.signature().is_variable(name), |declared| declared.is_variable)
    }

    pub fn signature(&self) -> &Signature<'a> {
        &self.laws.signature
    }

    pub fn normalize(&self, term: &Term) -> Result<Term, Diverges> {
        self.instantiate(term, &[])
    }

    /// The normal form of a term whose variables have these values, which are in normal form.
    pub fn instantiate(&self, term: &Term, bindings: &[(Name, Term)]) -> Result<Term, Diverges> {
        self.evaluator().evaluate(term, &|name| bound(bindings, name).cloned())
    }

    /// The normal form of a function applied to normal forms.
    pub fn apply(&self, function: &str, args: impl IntoIterator<Item = Term>) -> Result<Term, Diverges> {
        self.evaluator().reduce(Term::apply(function, args))
    }

    /// Every way to extend `bindings` so that `pattern` is the normal form `value`, up to the built-in arrangements.
    /// No equation is run backward: `sd(K,X)` matches only a value whose head is `sd`.
    pub fn matches(&self, pattern: &Term, value: &Term, bindings: &[(Name, Term)]) -> Result<Vec<Bindings>, Diverges> {
        let mut found = Vec::new();
        self.evaluator().each_match(smallvec![(pattern, value.clone())], bindings.to_vec(), &mut |_, bindings| {
            if !found.contains(&bindings) {
                found.push(bindings);
            }
            Ok(None::<()>)
        })?;
        Ok(found)
    }

    /// The axioms that rewriting does not decide.
    pub fn undecided_axioms(&self) -> impl Iterator<Item = &'a Axiom> {
        self.laws.undecided.iter().map(|&(axiom, _)| axiom)
    }

    /// An axiom by which this normal form might equal another, or be ordered in a way that is not known here.
    pub fn undecided(&self, value: &Term) -> Option<&'a Axiom> {
        let touches = |heads: &[&Name]| heads.is_empty() || value.subterms().any(|term| heads.contains(&&term.head));
        self.laws.undecided.iter().find(|(_, heads)| touches(heads)).map(|&(axiom, _)| axiom)
    }
}

impl<'a> Laws<'a> {
    fn add(&mut self, axiom: &'a Axiom) {
        match &axiom.law {
            Law::Equation { left, right } => {
                let ordered = permutes(&self.signature, left, right);
                for (left, right) in [(left, right), (right, left)].into_iter().take(1 + usize::from(ordered)) {
                    self.rewrites.entry(&left.head).or_default().push(Rewrite { left, right, ordered });
                }
                // A left side is not looked for in part of a longer chain, nor is a sum solved for several unknowns.
                let chain = self.signature.has(&left.head, Property::Assoc) || left.head == prelude::CAT;
                if ordered || chain || left.subterms().any(|term| term.head == prelude::XOR) {
                    self.undecided.push((axiom, vec![&left.head]));
                }
            }
            Law::Keypair(one, other) => self.keypairs.extend([[one, other], [other, one]]),
            Law::Invertible { .. } => {}
            Law::Other(statement) => {
                let mut heads: Vec<_> = statement.terms().into_iter().map(|term| &term.head).collect();
                heads.retain(|&head| !self.signature.is_variable(head));
                heads.retain(|&head| head != prelude::TRUE && head != prelude::FALSE);
                self.undecided.push((axiom, heads));
            }
        }
    }
}

/// Is the right side the left with its variables in another order? Such an equation is no rewrite.
pub fn permutes(signature: &Signature, left: &Term, right: &Term) -> bool {
    let alike = |(a, b): (&Term, &Term)| {
        a.args.len() == b.args.len()
            && (a.head == b.head || signature.is_variable(&a.head) && signature.is_variable(&b.head))
    };
    let within = |a: &Term, b: &Term| a.subterms().all(|x| b.subterms().any(|y| x.head == y.head));
    left.head == right.head
        && left.subterms().zip(right.subterms()).all(alike)
        && within(left, right)
        && within(right, left)
}
