//! Comparisons that bind no variable of the terms compared.

use rustc_hash::{FxHashMap, FxHashSet};

use super::store::Progress;
use super::{Block, Head, Kind, Sort, Store, Sym, Term, Terms};

/// Among fewer terms than this, a scan finds one sooner than a table does.
const FEW_TERMS: usize = 32;

/// The large terms and those with a law that one comparison has met, and whether they were equal.
pub(super) type Pairs = FxHashMap<(Term, Term), bool>;

fn recall(known: &mut Pairs, pair: (Term, Term), compare: impl FnOnce(&mut Pairs) -> bool) -> bool {
    known.get(&pair).copied().unwrap_or_else(|| {
        let is_equal = compare(known);
        known.insert(pair, is_equal);
        is_equal
    })
}

/// A digest of an application or fresh value. It tells most terms apart that have no equal instances, in any runs.
#[derive(Clone, Copy, Debug)]
pub struct Digest {
    pub sym: Sym,
    /// Of the way down to the first item of the last argument. It is 0 if that ends at a variable or a sum.
    way: u32,
}

impl Digest {
    pub fn may_equal(self, other: Digest) -> bool {
        self.sym == other.sym && (self.way == other.way || self.way == 0 || other.way == 0)
    }
}

impl Store {
    pub fn digest(&self, term: Term) -> Digest {
        let (mut term, mut way) = (self.follow(term), 1_u32);
        let (sym, mix) = (self.head(term).sym(), |way: u32, word: u32| way.wrapping_mul(31).wrapping_add(word));
        loop {
            let head = self.head(term);
            match head.kind() {
                Kind::Var | Kind::Xor => return Digest { sym, way: 0 },
                Kind::Cat => term = self.arg(term, 0),
                Kind::Free if head.arity() > 0 => {
                    (term, way) = (self.arg(term, head.arity() - 1), mix(way, head.sym()))
                }
                _ => return Digest { sym, way: mix(way, head.sym()) },
            }
        }
    }

    /// Are the terms the same value, whatever their variables become?
    #[inline]
    pub fn equal(&self, a: Term, b: Term) -> bool {
        self.may_be_equal(a, b) && self.equal_given(a, b, &mut Pairs::default())
    }

    /// Most terms that differ do so on the way down to the first item of the last argument.
    #[inline]
    pub(super) fn may_be_equal(&self, a: Term, b: Term) -> bool {
        let (mut x, mut y) = (self.follow(a), self.follow(b));
        while x != y {
            let (head, other) = (self.head(x), self.head(y));
            let next = match (head.kind(), other.kind()) {
                (Kind::Xor, _) | (_, Kind::Xor) => return self.may_be_equal_sums(x, y),
                (Kind::Var | Kind::Name, _) | (_, Kind::Var) => return false,
                _ if head.sym() != other.sym() => return false,
                (Kind::Cat, _) => 0,
                (Kind::Free, _) if head.arity() > 0 => head.arity() - 1,
                _ => break,
            };
            (x, y) = (self.arg(x, next), self.arg(y, next));
            if head == Head::CAT && (self.kind(x) == Kind::Cat || self.kind(y) == Kind::Cat) {
                break;
            }
        }
        true
    }

    pub(super) fn equal_given(&self, a: Term, b: Term, known: &mut Pairs) -> bool {
        let (a, b) = (self.follow(a), self.follow(b));
        let (head, other) = (self.head(a), self.head(b));
        match (head.kind(), other.kind()) {
            _ if a == b => true,
            (Kind::Xor, _) | (_, Kind::Xor) => recall(known, (a, b), |known| self.cancel([a, b], known).is_empty()),
            (Kind::Var | Kind::Name, _) | (_, Kind::Var) => false,
            _ if head.sym() != other.sym() => false,
            _ if !self.is_large(a) && !self.is_compared_twice(a) => self.equal_parts(a, b, known),
            _ => recall(known, (a, b), |known| self.equal_parts(a, b, known)),
        }
    }

    /// Are its arguments tried in several orders, and are they more than names?
    fn is_compared_twice(&self, term: Term) -> bool {
        matches!(self.kind(term), Kind::Set | Kind::Exp | Kind::Kas)
            && (0..self.head(term).arity()).any(|i| self.head(self.arg(term, i)).arity() > 0)
    }

    fn equal_parts(&self, a: Term, b: Term, known: &mut Pairs) -> bool {
        let mut equal = |a, b| self.equal_given(a, b, known);
        match self.kind(a) {
            Kind::Cat if self.kind(self.arg(a, 0)) == Kind::Cat || self.kind(self.arg(b, 0)) == Kind::Cat => {
                let (items, others) = (self.items(a), self.items(b));
                items.len() == others.len() && items.iter().zip(&others).all(|(&a, &b)| equal(a, b))
            }
            Kind::Set => {
                let (members, others) = (self.args(a), self.args(b));
                members.iter().all(|&a| others.iter().any(|&b| equal(a, b)))
                    && others.iter().all(|&b| members.iter().any(|&a| equal(a, b)))
            }
            Kind::Exp => {
                let ((base, exponents), (other_base, mut others)) = (self.power(a), self.power(b));
                let mut take = |&a| others.iter().position(|&b| equal(a, b)).map(|i| others.remove(i)).is_some();
                exponents.iter().all(&mut take) && others.is_empty() && equal(base, other_base)
            }
            kind => {
                (0..self.head(a).arity()).all(|i| equal(self.raw_arg(a, i), self.raw_arg(b, i)))
                    || kind == Kind::Kas
                        && self.secrets(a).zip(self.secrets(b)).is_some_and(|(a, b)| equal(a.0, b.1) && equal(a.1, b.0))
            }
        }
    }

    /// Might instances of the terms, from any runs, be equal? It looks only a few levels deep, and errs towards yes.
    pub fn compatible(&self, a: Term, b: Term) -> bool {
        self.compatible_within(a, b, 4)
    }

    fn compatible_within(&self, mut a: Term, mut b: Term, depth: u8) -> bool {
        loop {
            (a, b) = (self.follow(a), self.follow(b));
            let (head, other) = (self.head(a), self.head(b));
            let arg = |i, j| self.compatible_within(self.raw_arg(a, i), self.raw_arg(b, j), depth - 1);
            return match (head.kind(), other.kind()) {
                (Kind::Var | Kind::Xor, _) | (_, Kind::Var | Kind::Xor) => self.sort(a).meets(self.sort(b)),
                _ if head.sym() != other.sym() => false,
                _ if depth == 0 => true,
                (Kind::Free, _) => (0..head.arity()).all(|i| arg(i, i)),
                (Kind::Set, _) => (0..head.arity()).all(|i| (0..other.arity()).any(|j| arg(i, j))),
                (Kind::Cat, _) => {
                    let is_item = |term| !self.sort(self.arg(term, 0)).meets(Sort::CAT);
                    if !is_item(a) || !is_item(b) {
                        true
                    } else if arg(0, 0) {
                        (a, b) = (self.raw_arg(a, 1), self.raw_arg(b, 1));
                        continue;
                    } else {
                        false
                    }
                }
                _ => true,
            };
        }
    }

    /// Is `term` an instance of `pattern`, which lies in `block`, under any rearrangement?
    pub fn is_instance(&mut self, block: Block, pattern: Term, term: Term) -> bool {
        self.trial(|store| {
            // Of two variables the newer is bound, so a solution that only instantiates the copy is a match.
            let mark = store.mark();
            let is_match = &mut |store: &mut Store| !store.has_changed_since(mark) && store.approximation().is_none();
            let shift = store.copy(block);
            store.progress = Progress { solved: store.equations.len() as u32, ..Progress::default() };
            store.unify(pattern + shift, term) && !store.has_changed_since(mark) && store.any_solution(is_match)
        })
    }

    /// Binds the variables of `pattern`, which lie in `block`, so that it equals `term`, which has none of them. It
    /// may miss a match that needs a rearrangement. The caller must undo after a failure.
    pub fn matches(&mut self, block: Block, pattern: Term, term: Term) -> bool {
        let (pattern, term) = (self.follow(pattern), self.value(term));
        let (head, other) = (self.head(pattern), self.head(term));
        let args = |store: &mut Store, a: Term, b: Term, order: &[usize]| {
            order.iter().enumerate().all(|(i, &j)| store.matches(block, store.raw_arg(a, i), store.raw_arg(b, j)))
        };
        match head.kind() {
            _ if !(block.start..block.end).contains(&pattern.0) => self.equal(pattern, term),
            Kind::Var => {
                let fits = self.sort(term).within(self.sort(pattern));
                if fits {
                    self.link(pattern, term);
                }
                fits
            }
            _ if head != other => false,
            Kind::Name => false,
            Kind::Cat => {
                let (first, rest) = self.split(term);
                self.matches(block, self.raw_arg(pattern, 0), first)
                    && self.matches(block, self.raw_arg(pattern, 1), rest)
            }
            Kind::Set if head.arity() == 2 => {
                let mark = self.mark();
                args(self, pattern, term, &[0, 1]) || {
                    self.undo(mark);
                    args(self, pattern, term, &[1, 0])
                }
            }
            _ => (0..head.arity()).all(|i| self.matches(block, self.raw_arg(pattern, i), self.raw_arg(term, i))),
        }
    }
}

impl Store {
    /// The term and all terms inside it, each once, parents first.
    pub fn subterms(&self, term: Term) -> Vec<Term> {
        self.subterms_of([term])
    }

    pub fn subterms_of(&self, terms: impl IntoIterator<Item = Term>) -> Vec<Term> {
        self.walk(terms, |term| self.args(term))
    }

    /// The terms, their `parts`, and so on, each once, parents first.
    pub(super) fn walk(
        &self,
        terms: impl IntoIterator<Item = Term>,
        mut parts: impl FnMut(Term) -> Terms,
    ) -> Vec<Term> {
        let (mut found, mut seen) = (Vec::with_capacity(FEW_TERMS), FxHashSet::default());
        let mut pending: Terms = terms.into_iter().collect();
        pending.reverse();
        while let Some(term) = pending.pop().map(|term| self.follow(term)) {
            if found.len() == FEW_TERMS && seen.is_empty() {
                seen.extend(found.iter().copied());
            }
            if if found.len() < FEW_TERMS { !found.contains(&term) } else { seen.insert(term) } {
                found.push(term);
                pending.extend(parts(term).into_iter().rev());
            }
        }
        found
    }
}
