//! Goals that a term lies inside another whose shape was not known ahead of the search.
//!
//! The chain waits while it stands on a variable. If that stays unbound, the attacker chose its value, and learns
//! nothing from getting it back.

use super::Search;
use super::choose::{Case, Urgency};
use super::facts::Origin;
use super::order::Moment;
use super::pattern::Task;
use super::sums::Sum;
use crate::terms::{Head, Kind, Term, Terms};

#[derive(Clone, Copy, Debug)]
pub struct Chain<'m> {
    pub from: Term,
    /// The moment at which the attacker gets `from` this way.
    pub since: Moment,
    pub origin: Origin,
    /// Must it take at least one more step?
    pub strict: bool,
    /// The mixes whose values can lie on the way.
    pub mixes: &'m [usize],
    /// Is `from` a reading, or a summand of one? If not, it has yet to be read.
    pub is_read: bool,
    /// Is `from` the base of a power? If it is a power in turn, the attacker need not have it on the way.
    pub is_base: bool,
    pub target: Target,
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    Term(Term),
    /// A sum that cancels this summand of another.
    Summand(Term, Sum),
}

impl<'m> Search<'m, '_> {
    pub(super) fn chain_cases(&mut self, chain: Chain<'m>) -> Urgency {
        let from = self.store.follow(chain.from);
        let head = self.store.head(from);
        let (Target::Term(sought) | Target::Summand(sought, _)) = chain.target;
        let may_be_stale = !chain.is_read || head.kind() == Kind::Var;
        if self.model.always_known_in(&self.store, from) || may_be_stale && self.is_known_by(from, chain.since) {
            return Urgency::Now;
        } else if !chain.is_read && !chain.mixes.is_empty() {
            self.cases.push(Case::AsItIs);
            self.mix_cases(from, chain.mixes, Some(sought));
            return Urgency::Now;
        }
        let ends = !chain.strict && !head.is_pair() && head != Head::XOR && matches!(chain.target, Target::Term(_));
        match head.kind() {
            Kind::Var if chain.strict => return Urgency::Blocked,
            Kind::Var => self.cases.push(Case::Pick(0)),
            Kind::Xor => {
                let summands = self.hidden_summands(from);
                if summands.iter().any(|&summand| self.store.is_bits_variable(summand)) {
                    return Urgency::Blocked;
                }
                let is_of_use = match chain.target {
                    Target::Term(_) => true,
                    Target::Summand(_, sum) => summands.len() > 1 && !self.is_used(from, sum),
                };
                for (index, &summand) in summands.iter().enumerate() {
                    self.cases.extend(self.may_have_parts(summand).then_some(Case::Pick(index)));
                    self.cases
                        .extend((is_of_use && self.store.unifiable(summand, sought)).then_some(Case::Cancel(index)));
                }
            }
            _ if self.model.may_lower(head) => self.descent_cases(chain),
            _ if head.is_pair() => {
                for (index, item) in self.items(chain).into_iter().enumerate() {
                    let may_give = !chain.mixes.is_empty() || self.may_hold(item, sought);
                    self.cases.extend(may_give.then_some(Case::Pick(index)));
                }
            }
            _ => {
                for (index, destructor) in self.model.destructors.iter().enumerate() {
                    if self.store.head(destructor.whole) == head && self.store.unifiable(destructor.whole, from) {
                        self.cases.push(Case::Open(index));
                    }
                }
            }
        }
        if ends && self.store.unifiable(from, sought) {
            self.cases.push(Case::Plain);
        }
        Urgency::Now
    }

    /// The items of the pair that the chain stands on. A list among them stays whole if it may have to be read.
    fn items(&self, chain: Chain) -> Terms {
        let from = self.store.follow(chain.from);
        match chain.mixes.is_empty() {
            true => self.store.leaves(from, Head::is_pair),
            false if self.store.head(from) == Head::CON => self.store.args(from),
            false => self.store.items(from),
        }
    }

    /// The moment from which the attacker has the items of a summand. A list is derived once too, or an item's reading
    /// could give the list again without end.
    fn after_list(&mut self, summand: Term, since: Moment, before: Moment) -> Option<Moment> {
        if !self.store.head(summand).is_pair() {
            return Some(since);
        }
        let whole = self.learn(summand, Origin::Any)?;
        (self.pattern.order.precede(since, whole) && self.pattern.order.precede(whole, before)).then_some(whole)
    }

    /// Might the sought term be this one, or lie inside it?
    pub(super) fn may_hold(&mut self, term: Term, sought: Term) -> bool {
        !self.model.always_known_in(&self.store, term)
            && (self.may_have_parts(term) || self.store.unifiable(term, sought))
    }

    fn may_have_parts(&self, term: Term) -> bool {
        matches!(self.store.kind(term), Kind::Var | Kind::Xor)
            || self.store.head(term).is_pair()
            || self.model.may_lower(self.store.head(term))
            || self.model.destructors.iter().any(|destructor| destructor.may_open(&self.store, term))
    }

    pub(super) fn follow_chain(&mut self, chain: Chain<'m>, before: Moment, case: Case<'m>) -> bool {
        let from = self.store.follow(chain.from);
        let (Target::Term(sought) | Target::Summand(sought, _)) = chain.target;
        let next = match (self.store.kind(from), case, chain.target) {
            (_, Case::Plain, _) => return self.store.unify(from, sought),
            (_, Case::Lower(chosen), _) => return self.descend(chain, chosen, before),
            (_, Case::AsItIs, _) => {
                self.read_as_it_is(from, chain.mixes, chain.since);
                Chain { is_read: true, ..chain }
            }
            (_, Case::Mixed(mix, actor), _) => {
                let Some(from) = self.read_as(from, mix, actor, chain.since) else { return false };
                Chain { from, mixes: &mix.contents.mixes, is_read: true, ..chain }
            }
            (Kind::Var, ..) => Chain { strict: true, ..chain },
            (Kind::Xor, Case::Cancel(index), target) => {
                let sum = if let Target::Summand(_, sum) = target { sum } else { Sum::of(sought) };
                let (summand, rest) = (self.hidden_summands(from)[index], self.with(sum, from));
                return self.store.unify(summand, sought) && self.require_sum(rest, before);
            }
            (Kind::Xor, Case::Pick(index), _) => {
                let summand = self.hidden_summands(from)[index];
                let (rest, since) = (self.with(Sum::of(summand), from), self.pattern.order.moment_before(before));
                if !(self.pattern.order.precede(chain.since, since) && self.require_sum(rest, since)) {
                    return false;
                }
                let Some(since) = self.after_list(summand, since, before) else { return false };
                Chain { from: summand, since, origin: Origin::Any, strict: true, ..chain }
            }
            (_, Case::Pick(index), _) => {
                let is_read = self.store.head(from) == Head::CAT && self.store.has_wide_sums();
                Chain { from: self.items(chain)[index], strict: false, is_read, is_base: false, ..chain }
            }
            (_, Case::Open(index), _) => {
                let destructor = &self.model.destructors[index];
                let (shift, since) = (self.store.copy(destructor.block), self.pattern.order.moment_before(before));
                let opened = self.learn(from, chain.origin).is_some_and(|whole| {
                    self.pattern.order.precede(chain.since, whole) && self.pattern.order.precede(whole, since)
                });
                if !(opened
                    && self.store.unify(destructor.whole + shift, from)
                    && self.meet(&destructor.demands, shift, since))
                {
                    return false;
                }
                Chain { from: destructor.part + shift, since, strict: false, is_read: false, is_base: false, ..chain }
            }
            _ => return false,
        };
        self.pattern.add(Task::Chain(next), before)
    }
}
