//! What the attacker plainly can or cannot do with a term, whatever else happens.

use super::{Access, Condition, Demands, Depth, Model, Source};
use crate::terms::{Kind, Shift, Store, Term};

impl Model<'_> {
    /// Can the attacker build every instance of a term of a template at any time?
    pub fn is_always_known(&self, term: Term) -> bool {
        self.always_known_in(&self.store, term)
    }

    pub fn always_known_in(&self, store: &Store, term: Term) -> bool {
        let term = store.follow(term);
        let head = store.head(term);
        match head.kind() {
            Kind::Var => store.sort(term).within(self.known),
            _ if self.symbols[head].maker.is_some() => self.symbols[head].access == Access::Public,
            _ => {
                !store.is_large(term)
                    && self.can_apply(store, term)
                    && (0..head.arity()).all(|i| self.always_known_in(store, store.raw_arg(term, i)))
            }
        }
    }

    /// Is the source the result of an equation that gives the attacker every instance of the term at any time?
    pub fn always_gives(&self, store: &mut Store, source: &Source, term: Term) -> bool {
        let template = &self.templates[source.template];
        let Demands { known, owned, evals, conditions } = &template.steps[0].demands;
        self.role(source.template).is_none()
            && source.depth == Depth::Exact
            && source.opening.is_none()
            && evals.is_empty()
            && conditions.is_empty()
            && store.trial(|store| {
                store.matches(template.block, source.term, term)
                    && known.iter().all(|&premise| self.always_known_in(store, premise))
                    && owned.iter().all(|&application| self.can_apply(store, application))
            })
    }

    /// Is the function public, or one of its owners exposed?
    pub fn can_apply(&self, store: &Store, term: Term) -> bool {
        let is_exposed = |position| store.sort(store.arg(term, position)).within(self.sorts.exposed);
        self.symbols.owners(store.head(term)).is_none_or(|mut owners| owners.any(is_exposed))
    }

    /// Does the attacker know the term exactly when it knows the arguments, as it can both build and open it?
    pub fn is_transparent(&self, store: &mut Store, term: Term) -> bool {
        let head = store.head(term);
        let mut hidden = (0..head.arity()).map(|i| store.arg(term, i)).filter(|&arg| !self.always_known_in(store, arg));
        let (Some(part), None) = (hidden.next(), hidden.next()) else { return false };
        let opens = |destructor: &super::Destructor, store: &mut Store| {
            store.matches(destructor.block, destructor.whole, term)
                && store.follow(destructor.part) == part
                && destructor.demands.owned.iter().all(|&application| self.can_apply(store, application))
                && destructor.demands.known.iter().all(|&key| self.always_known_in(store, key))
        };
        self.can_apply(store, term)
            && self.destructors.iter().any(|d| store.head(d.whole) == head && store.trial(|store| opens(d, store)))
    }

    /// A quick test of whether a source, in the run at `shift`, can give the term. The caller must undo.
    pub fn may_yield(
        &self,
        store: &mut Store,
        source: &Source,
        shift: Shift,
        given: &[Condition],
        term: Term,
        has_losses: bool,
    ) -> bool {
        let conditions =
            given.iter().chain(self.sources.way_to(source).flat_map(|opening| &opening.demands.conditions));
        let is_open = |store: &Store| {
            let mut keys = self.sources.way_to(source).flat_map(|opening| &opening.demands.known);
            !keys.any(|&key| self.cannot_know(store, key + shift, has_losses, 3))
        };
        (source.depth == Depth::Inside || store.unify(source.term + shift, term))
            && conditions.into_iter().all(|condition| match *condition {
                Condition::Equal(a, b) => store.unify(a + shift, b + shift),
                _ => true,
            })
            && store.may_solve(&is_open)
    }

    /// Is it plain that the attacker never has the term, because nobody sends what it needs?
    pub fn cannot_know(&self, store: &Store, term: Term, has_losses: bool, depth: u8) -> bool {
        let term = store.follow(term);
        let head = store.head(term);
        matches!(head.kind(), Kind::Name | Kind::Free | Kind::Set | Kind::Cat)
            && self.symbols[head].access != Access::Disclosed
            && (head.is_pair() || !self.sources.has(head))
            && self.cannot_build(store, term, has_losses, depth)
    }

    pub fn cannot_build(&self, store: &Store, term: Term, has_losses: bool, depth: u8) -> bool {
        let head = store.head(term);
        let may_own = |i| has_losses || store.sort(store.arg(term, i)).meets(self.sorts.exposed);
        let inner = depth.saturating_sub(u8::from(!head.is_pair()));
        self.symbols.owners(head).is_some_and(|mut owners| !owners.any(may_own))
            || depth > 0
                && (0..head.arity()).any(|i| self.cannot_know(store, store.raw_arg(term, i), has_losses, inner))
    }
}
