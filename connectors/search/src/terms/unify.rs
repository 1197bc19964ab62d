//! Order-sorted unification, and the equations that it defers.

use rustc_hash::FxHashSet;

use super::{Approximation, Head, Kind, Sort, Store, Term};

/// The most alternatives that are tried to list the solutions of one system of equations.
const MAX_ALTERNATIVES: u32 = 4096;

/// A value with more applications in it than this counts as large.
const LARGE_VISITS: u32 = 256;

/// A constraint with several most general solutions.
#[derive(Clone, Copy, Debug)]
pub enum Equation {
    Equal(Term, Term),
    /// The first term is an argument of the second.
    Member(Term, Term),
    /// The sum is `0`.
    Zero(Term),
}

/// Where a variable stands in a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Occurrence {
    Nowhere,
    /// Only inside sums, where it may cancel.
    InSum,
    /// So that the term is neither its value nor a summand of that.
    Rigid,
}

/// A look for one variable.
#[derive(Default)]
struct Walk {
    /// Terms that do not have it. They are kept only once the term has turned out to be large.
    seen: FxHashSet<Term>,
    /// The applications met.
    visits: u32,
}

impl Store {
    /// Makes two terms equal, subject to the equations that it defers. After a failure the caller must undo.
    pub fn unify(&mut self, mut a: Term, mut b: Term) -> bool {
        loop {
            (a, b) = (self.follow(a), self.follow(b));
            if a == b {
                return true;
            }
            let (head, other) = (self.head(a), self.head(b));
            match (head.kind(), other.kind()) {
                (Kind::Var, Kind::Var) => return self.join(a.min(b), a.max(b)),
                (Kind::Xor, _) | (_, Kind::Xor) => return self.defer_sum(a, b),
                (Kind::Var, _) => return self.bind(a, b),
                (_, Kind::Var) => return self.bind(b, a),
                (Kind::Name, _) => return false,
                _ if head.sym() != other.sym() => return false,
                (Kind::Free, _) if head.arity() == 0 => return true,
                (Kind::Free, _) if self.is_large(a) => return self.unify_large(a, b),
                (Kind::Free, _) => {
                    let last = head.arity() - 1;
                    if !(0..last).all(|i| self.unify(self.raw_arg(a, i), self.raw_arg(b, i))) {
                        return false;
                    }
                    (a, b) = (self.raw_arg(a, last), self.raw_arg(b, last));
                }
                (Kind::Cat, _) => {
                    let ((first, rest), (other_first, other_rest)) = (self.split(a), self.split(b));
                    if first != other_first && (self.is_stretchy(first) || self.is_stretchy(other_first)) {
                        return self.unify_from_the_right(a, b);
                    } else if !self.unify(first, other_first) {
                        return false;
                    }
                    (a, b) = (rest, other_rest);
                }
                _ => return self.compatible(a, b) && self.defer(Equation::Equal(a, b)),
            }
        }
    }

    /// Links the two terms once they are equal, so that shared parts are unified only once.
    fn unify_large(&mut self, a: Term, b: Term) -> bool {
        let unified = (0..self.head(a).arity()).all(|i| self.unify(self.raw_arg(a, i), self.raw_arg(b, i)));
        if unified && !self.has_equations() && self.approximation().is_none() && self.is_rigid(a) {
            self.link(a.max(b), a.min(b));
        }
        unified
    }

    /// Is the term still itself, and free of sums, whose cancelling could hide that one term contains another?
    fn is_rigid(&self, term: Term) -> bool {
        self.follow(term) == term && self.classes[Head::XOR.sym() as usize].is_empty()
    }

    fn join(&mut self, older: Term, newer: Term) -> bool {
        let sort = self.sort(newer);
        self.link(newer, older);
        self.restrict(older, sort)
    }

    pub(super) fn bind(&mut self, variable: Term, value: Term) -> bool {
        let value = self.follow(value);
        if !self.restrict(value, self.sort(variable)) {
            return false;
        }
        let mut walk = Walk::default();
        match self.occurrence_below(variable, value, value, &mut walk) {
            Occurrence::Nowhere => self.link(variable, value),
            Occurrence::InSum if self.is_bits_variable(variable) => _ = self.defer_sum(variable, value),
            Occurrence::InSum => _ = self.approximate(Approximation::Xor),
            Occurrence::Rigid => return false,
        }
        // A variable that stands in two places doubles its value, and a chain of runs would do so again and again.
        if walk.visits > LARGE_VISITS {
            self.set_large(value);
        }
        true
    }

    /// Requires a term to have the sort.
    pub fn restrict(&mut self, term: Term, sort: Sort) -> bool {
        let term = self.follow(term);
        let own = self.sort(term);
        if own.within(sort) {
            return true;
        } else if !own.meets(sort) {
            return false;
        }
        match self.kind(term) {
            Kind::Var => self.set_sort(term, own & sort),
            Kind::Xor if !sort.meets(Sort::BITS) => {
                let variable = self.variable(sort);
                self.defer_sum(term, variable);
            }
            _ => self.fits.push((term, sort)),
        }
        true
    }

    /// Can every sum and power still have the sort of the variable that it was bound to?
    pub fn is_well_sorted(&self) -> bool {
        self.fits.iter().all(|&(term, sort)| self.sort(self.value(term)).meets(sort))
    }

    /// Passes each sort that a sum must have on to the variable that the sum has shrunk to.
    pub fn settle_sorts(&mut self) -> bool {
        (0..self.fits.len()).all(|i| {
            let (term, sort) = self.fits[i];
            let value = self.value(term);
            self.kind(value) != Kind::Var || self.restrict(value, sort)
        })
    }

    /// How many sums and powers have yet to keep to a sort.
    pub fn unsettled_sorts(&self) -> usize {
        let is_open = |term| self.subterms(term).into_iter().any(|inner| self.kind(inner) == Kind::Var);
        self.fits.iter().filter(|&&(term, _)| is_open(term)).count()
    }

    pub fn occurrence(&self, variable: Term, term: Term) -> Occurrence {
        self.occurrence_below(variable, term, self.follow(term), &mut Walk::default())
    }

    /// Would the sum keep `whole` as a summand if the variable's value had it? Then `whole` would lie inside itself.
    fn keeps(&self, sum: Term, variable: Term, whole: Term) -> bool {
        let summands = self.summands(sum);
        let may_cancel =
            |&other: &Term| other != variable && (self.is_bits_variable(other) || self.compatible(other, whole));
        self.kind(whole) != Kind::Xor && summands.contains(&variable) && !summands.iter().any(may_cancel)
    }

    fn occurrence_below(&self, variable: Term, term: Term, whole: Term, walk: &mut Walk) -> Occurrence {
        let term = self.follow(term);
        let head = self.head(term);
        if head.arity() == 0 {
            return if term == variable { Occurrence::Rigid } else { Occurrence::Nowhere };
        } else if walk.visits > LARGE_VISITS && walk.seen.contains(&term) {
            return Occurrence::Nowhere;
        } else if head.kind() == Kind::Xor && self.keeps(term, variable, whole) {
            return Occurrence::Rigid;
        }
        walk.visits += 1;
        let mut found = Occurrence::Nowhere;
        for i in 0..head.arity() {
            found = found.max(self.occurrence_below(variable, self.raw_arg(term, i), whole, walk));
            if found == Occurrence::Rigid {
                return if head.kind() == Kind::Xor { Occurrence::InSum } else { found };
            }
        }
        if found == Occurrence::Nowhere && walk.visits > LARGE_VISITS {
            walk.seen.insert(term);
        }
        found
    }

    /// The sides of the equations that have not been taken up.
    pub(super) fn unsolved(&self) -> impl Iterator<Item = Term> {
        let equations = self.equations[self.progress.solved as usize..].iter();
        equations.flat_map(|&equation| match equation {
            Equation::Equal(a, b) | Equation::Member(a, b) => [a, b],
            Equation::Zero(sum) => [sum, sum],
        })
    }

    pub(super) fn defer(&mut self, equation: Equation) -> bool {
        self.equations.push(equation);
        true
    }

    pub fn has_equations(&self) -> bool {
        (self.progress.solved as usize) < self.equations.len()
    }

    /// Takes up the next deferred equation. The caller tries [`Store::solve`] on each of its alternatives.
    pub fn next_equation(&mut self) -> Option<(Equation, usize)> {
        let Some(&equation) = self.equations.get(self.progress.solved as usize) else {
            self.progress.splits = 0;
            return None;
        };
        self.progress.solved += 1;
        let alternatives = match equation {
            Equation::Zero(sum) => return Some(self.take_up_sum(sum)),
            Equation::Member(_, set) => self.head(set).arity(),
            Equation::Equal(a, b) => match self.kind(self.follow(a)) {
                Kind::Cat => 3,
                Kind::Exp => self.power(self.follow(b)).1.len() + 1,
                _ => 2,
            },
        };
        Some((equation, alternatives))
    }

    /// Applies one alternative of an equation, which may defer further ones.
    pub fn solve(&mut self, equation: Equation, alternative: usize) -> bool {
        let (a, b) = match equation {
            Equation::Member(member, set) => return self.solve_member(member, set, alternative),
            Equation::Zero(sum) => return self.solve_sum(sum, alternative),
            Equation::Equal(a, b) => (self.follow(a), self.follow(b)),
        };
        match self.kind(a) {
            _ if self.equal(a, b) => alternative == 0,
            Kind::Cat => self.solve_cat(a, b, alternative),
            Kind::Exp => self.solve_power(a, b, alternative),
            Kind::Kas => self.solve_kas(a, b, alternative),
            _ => self.solve_set(a, b, alternative),
        }
    }

    /// Calls `found` on each solution of the deferred equations until it returns true. If there are too many
    /// alternatives, the last call is with the equations dropped. The caller must undo.
    pub fn any_solution(&mut self, found: &mut dyn FnMut(&mut Store) -> bool) -> bool {
        let mut fuel = MAX_ALTERNATIVES;
        self.any_solution_within(found, &mut fuel)
            || fuel == 0 && {
                self.progress.solved = self.equations.len() as u32;
                self.approximate(Approximation::Concatenation) && found(self)
            }
    }

    fn any_solution_within(&mut self, found: &mut dyn FnMut(&mut Store) -> bool, fuel: &mut u32) -> bool {
        let Some((equation, alternatives)) = self.next_equation() else {
            return self.is_well_sorted() && found(self);
        };
        (0..alternatives).any(|i| {
            *fuel = fuel.saturating_sub(1);
            *fuel > 0 && self.trial(|store| store.solve(equation, i) && store.any_solution_within(found, fuel))
        })
    }

    /// Might some solution of the deferred equations be `viable`? That must stay false once it is false. After a few
    /// alternatives the answer is yes. The caller must undo.
    pub fn may_solve(&mut self, viable: &dyn Fn(&Store) -> bool) -> bool {
        self.may_solve_within(viable, &mut 32)
    }

    fn may_solve_within(&mut self, viable: &dyn Fn(&Store) -> bool, fuel: &mut u8) -> bool {
        if *fuel == 0 || !viable(self) {
            return *fuel == 0;
        }
        *fuel -= 1;
        let Some((equation, alternatives)) = self.next_equation() else { return self.is_well_sorted() };
        (0..alternatives).any(|i| self.trial(|store| store.solve(equation, i) && store.may_solve_within(viable, fuel)))
    }

    /// Might the terms be unifiable?
    pub fn unifiable(&mut self, a: Term, b: Term) -> bool {
        self.trial(|store| store.unify(a, b) && store.may_solve(&|_| true))
    }
}
