//! Which terms an execution may force to be equal.
//!
//! Two terms *meet* if they stand at the same place of two terms that may be equal: the sides of a test, or two
//! applications of one function. A variable that takes any atom is a *ticket*. It may carry what it meets in one place
//! to any other, so all that one ticket meets is compared too. Where a law may move the parts of a role's term, all
//! tickets and such terms count as one. The result errs on the side of too many.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Plain;
use crate::prelude::{ATOM, CAT, PED, PRINCIPAL, SE, ZERO};
use crate::roles::Step;
use crate::{Name, Statement, Term};

/// A variable or constant, and a term that it meets.
pub type Meeting<'t> = (&'t Term, &'t Term);

impl Plain<'_> {
    /// Is this an open variable that takes any atom?
    pub fn is_ticket(&self, term: &Term) -> bool {
        self.is_open(term) && self.signature().is_subtype(ATOM, self.type_of(term))
    }

    /// In order, and each both ways if both are names.
    pub fn meetings(&self) -> Vec<Meeting<'_>> {
        Meetings::find(self, &|a, b| self.may_meet(a, b))
    }

    /// Two terms that meet and have no value in common but `0`, which fits every atomic type but a principal.
    pub(super) fn meeting_in_zero(&self) -> Option<Meeting<'_>> {
        let may_be_zero = |term: &Term| {
            let is_below = |ty| self.signature().is_subtype(self.type_of(term), ty);
            let is_loose = self.is_open(term) || self.may_rewrite(term);
            term.head == ZERO || is_loose && is_below(ATOM) && !is_below(PRINCIPAL)
        };
        let meetings = Meetings::find(self, &|a, b| self.may_meet(a, b) || may_be_zero(a) && may_be_zero(b));
        meetings.into_iter().find(|(a, b)| !self.may_meet(a, b))
    }

    /// The term with each typed open variable named for its type, so that terms which match alike are compared once.
    fn shape(&self, term: &Term) -> Term {
        term.substitute(&|name| {
            let variable = Some(Term::name(name.clone())).filter(|it| self.is_open(it) && !self.is_ticket(it))?;
            Some(Term::name(format!("?{}", self.type_of(&variable))))
        })
    }
}

/// A ticket, or `None` for all of them.
type Ticket<'t> = Option<&'t Term>;

struct Meetings<'p, 'f> {
    plain: &'p Plain<'p>,
    may_meet: &'f dyn Fn(&Term, &Term) -> bool,
    found: Vec<Meeting<'p>>,
    /// Whether all tickets count as one.
    is_pooled: bool,
    /// Each ticket with what it meets, one term of each shape.
    carried: Vec<(Ticket<'p>, &'p Term)>,
    shapes: FxHashSet<(Ticket<'p>, Term)>,
}

impl<'p, 'f> Meetings<'p, 'f> {
    fn find(plain: &'p Plain<'p>, may_meet: &'f dyn Fn(&Term, &Term) -> bool) -> Vec<Meeting<'p>> {
        let (found, carried, shapes) = Default::default();
        let moves = |term: &Term| plain.may_rewrite(term) || plain.may_cancel(term) || plain.commutes(term);
        let is_pooled = plain.steps().flat_map(Step::terms).flat_map(Term::subterms).any(moves);
        let mut meetings = Meetings { plain, may_meet, found, is_pooled, carried, shapes };
        let (mut alike, mut seen) = (FxHashMap::<&Name, Vec<&Term>>::default(), FxHashSet::default());
        for term in plain.terms().flat_map(Term::subterms).filter(|term| !term.args.is_empty() && term.head != CAT) {
            if seen.insert(plain.shape(term)) {
                let others = alike.entry(&term.head).or_default();
                others.push(term);
                others.iter().for_each(|other| meetings.compare(protected(term), protected(other)));
            }
        }
        let judged = plain.judged.iter().map(|sides| sides.iter().collect());
        for sides in plain.statements().map(Statement::terms).chain(judged) {
            sides.iter().for_each(|a| sides.iter().for_each(|b| meetings.compare(a, b)));
        }
        let mut next = 0;
        while let Some(&(ticket, term)) = meetings.carried.get(next) {
            for earlier in 0..next {
                let (other_ticket, other) = meetings.carried[earlier];
                if ticket == other_ticket {
                    meetings.compare(term, other);
                }
            }
            next += 1;
        }
        meetings.found.sort();
        meetings.found
    }

    /// Records what meets in two terms, if they may be equal.
    fn compare(&mut self, a: &'p Term, b: &'p Term) {
        let plain = self.plain;
        let is_wild = |term: &Term| plain.is_ticket(term) || plain.may_rewrite(term) || plain.may_cancel(term);
        let (mut found, mut carried, mut pending) = (Vec::new(), Vec::new(), vec![(a, b)]);
        while let Some((a, b)) = pending.pop() {
            if !(self.may_meet)(a, b) {
                return;
            }
            let both_ways = [(a, b), (b, a)].into_iter();
            carried.extend(both_ways.clone().filter(|(one, _)| is_wild(one)));
            found.extend(both_ways.filter(|(one, _)| one.args.is_empty()));
            if plain.commutes(a) {
                carried.extend(a.args.iter().chain(&b.args).map(|arg| (a, arg)));
            } else if a.head == b.head && !is_wild(a) {
                pending.extend(a.args.iter().zip(&b.args));
            }
        }
        self.found.extend(found);
        for (wild, term) in carried {
            let ticket = (!self.is_pooled).then_some(wild);
            self.carried.extend(self.shapes.insert((ticket, plain.shape(term))).then_some((ticket, term)));
        }
    }
}

/// An attacker who can pass one key off as another knows both and can encrypt anew, so only plaintexts must agree.
fn protected(term: &Term) -> &Term {
    if term.head == SE || term.head == PED { &term.args[1] } else { term }
}
