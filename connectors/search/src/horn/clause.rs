//! Clauses, their simplification and subsumption. Each simplification keeps every instance that a real run uses.

use rustc_hash::FxHashMap;

use super::abstraction::Abstraction;
use super::is_idle;
use crate::model::Model;
use crate::terms::{Block, Head, Kind, Shift, Sort, Store, Term, Terms};

/// Premises beyond this many are dropped, which makes the clause more general.
const MAX_PREMISES: usize = 128;

/// A clause before it is simplified. Its terms may have bindings.
#[derive(Clone)]
pub struct Draft {
    pub conclusion: Term,
    pub premises: Vec<Term>,
    pub events: Vec<Term>,
    /// Pairs of terms that differ.
    pub differences: Vec<Term>,
}

pub struct Clause {
    pub block: Block,
    pub conclusion: Term,
    pub premises: Vec<Term>,
    pub events: Vec<Term>,
    pub differences: Vec<Term>,
    /// The premise to resolve on. `None` if the clause is solved.
    pub selected: Option<usize>,
}

impl Draft {
    pub fn replacing(mut self, premise: usize, by: &[Term]) -> Draft {
        self.premises.splice(premise..=premise, by.iter().copied());
        self
    }

    /// Builds in `scratch` one clause for each item of the conclusion that says something. The caller must undo.
    pub fn finish(self, model: &Model, store: &mut Store, scratch: &mut Store, clauses: &mut Vec<Clause>) {
        let mut premises = Vec::new();
        if !self.merge_fresh_values(model, store)
            || !self.premises.iter().all(|&p| simplify(model, store, p, &mut premises))
        {
            return;
        }
        let all = store.subterms_of(premises.iter().copied().chain([self.conclusion]));
        if self.differences.iter().any(|&pair| store.equal(store.arg(pair, 0), store.arg(pair, 1)))
            || all.into_iter().any(|term| store.head(term).arity() > 0 && model.is_reducible(store, term))
        {
            return;
        }
        let mut differences = self.differences.clone();
        differences.retain(|&pair| store.unifiable(store.arg(pair, 0), store.arg(pair, 1)));
        let (variables, premises): (Vec<Term>, Vec<Term>) =
            premises.into_iter().partition(|&p| store.kind(p) == Kind::Var);
        for conclusion in store.leaves(self.conclusion, Head::is_pair) {
            if model.always_known_in(store, conclusion)
                || variables.iter().chain(&premises).any(|&p| store.equal(p, conclusion))
            {
                continue;
            }
            // No clause takes a pair apart, so one about which nothing is known stands for its items too.
            let is_free = store.kind(conclusion) == Kind::Var
                && premises.iter().all(|&p| is_idle(store, p) || !store.subterms(p).contains(&conclusion));
            let may_be_pair = store.sort(conclusion).meets(Sort::CAT | store.classes[Head::CON.sym() as usize]);
            let conclusion = if is_free && may_be_pair { store.variable(model.sorts.everything) } else { conclusion };
            let start = scratch.top();
            let mut copier = Abstraction::new(model, store, scratch, false);
            let conclusion = copier.copy(conclusion);
            let mut kept: Vec<Term> = premises.iter().take(MAX_PREMISES).map(|&premise| copier.copy(premise)).collect();
            let selected = kept
                .iter()
                .enumerate()
                .filter(|&(_, &p)| !is_idle(copier.to, p))
                .max_by_key(|&(i, &p)| (weight(model, copier.to, p), std::cmp::Reverse(i)));
            let selected = selected.map(|(index, _)| index);
            // The attacker knows some value of every sort, and a condition on a variable that nothing binds says nothing.
            kept.extend(variables.iter().filter_map(|&variable| copier.copy_of(variable)));
            let mut linked = |terms: &[Term]| {
                let is_linked =
                    |&&term: &&Term| variables_of(model, store, term).iter().all(|&v| copier.copy_of(v).is_some());
                let terms: Vec<Term> = terms.iter().filter(is_linked).copied().collect();
                let mut copies: Vec<Term> = terms.into_iter().map(|term| copier.copy(term)).collect();
                copies.sort_unstable();
                copies.dedup();
                copies
            };
            let (events, differences) = (linked(&self.events), linked(&differences));
            let block = Block { start, end: scratch.top() };
            clauses.push(Clause { block, conclusion, premises: kept, events, differences, selected });
        }
    }

    /// A run makes each of its fresh values once, so two with the same run are equal in all their arguments.
    fn merge_fresh_values(&self, model: &Model, store: &mut Store) -> bool {
        let terms = self.premises.iter().chain(&self.events).copied().chain([self.conclusion]);
        let mut seen: FxHashMap<(Head, Term), Term> = FxHashMap::default();
        let values: Vec<Term> =
            store.subterms_of(terms).into_iter().filter(|&term| model.is_abstract(store, term)).collect();
        values.into_iter().all(|value| {
            let first = *seen.entry((store.head(value), store.arg(value, 0))).or_insert(value);
            store.unify(first, value)
        })
    }
}

/// The premise that is hardest to meet is resolved first.
fn weight(model: &Model, store: &Store, term: Term) -> usize {
    let is_guarded = |&term: &Term| store.kind(term) != Kind::Var && model.symbols.owners(store.head(term)).is_some();
    let subterms = store.subterms(term);
    100 * usize::from(is_guarded(&term)) + subterms.iter().filter(|term| is_guarded(term)).count()
}

/// The variables that the value of a term depends on. A fresh value is fixed by its run alone.
fn variables_of(model: &Model, store: &Store, term: Term) -> Terms {
    let leaves = store.leaves(term, |head| head.arity() > 0 && model.symbols[head].maker.is_none());
    let run_or_self = |leaf| if model.is_abstract(store, leaf) { store.arg(leaf, 0) } else { leaf };
    leaves.into_iter().map(run_or_self).filter(|&leaf| store.kind(leaf) == Kind::Var).collect()
}

/// Adds what knowing the term comes down to, where there is only one way. False if there is none.
pub fn simplify(model: &Model, store: &mut Store, term: Term, into: &mut Vec<Term>) -> bool {
    let term = store.follow(term);
    let head = store.head(term);
    if model.always_known_in(store, term) {
        return true;
    }
    let is_built = head.is_pair() || !matches!(head.kind(), Kind::Var | Kind::Kas) && !model.sources.has(head);
    let owners = model.symbols.owners(head).filter(|_| is_built).map(|owners| {
        owners
            .map(|i| store.arg(term, i))
            .filter(|&owner| store.sort(owner).meets(model.sorts.exposed))
            .collect::<Terms>()
    });
    let is_owned = match owners.as_deref() {
        None => is_built,
        Some([]) => return false,
        Some(&[owner]) => store.restrict(owner, model.sorts.exposed),
        Some(owners) => owners.iter().any(|&owner| store.sort(owner).within(model.sorts.exposed)),
    };
    if is_owned {
        return store.args(term).into_iter().all(|arg| simplify(model, store, arg, into));
    } else if !into.iter().any(|&other| store.equal(other, term)) {
        into.push(term);
    }
    true
}

impl Clause {
    pub fn draft(&self) -> Draft {
        let (premises, events, differences) = (self.premises.clone(), self.events.clone(), self.differences.clone());
        Draft { conclusion: self.conclusion, premises, events, differences }
    }

    pub fn moved(mut self, from: &Store, to: &mut Store) -> Clause {
        let block = to.import(from, self.block);
        let shift = Shift(block.start - self.block.start);
        let terms = [&mut self.premises, &mut self.events, &mut self.differences].into_iter().flatten();
        terms.chain([&mut self.conclusion]).for_each(|term| *term = *term + shift);
        Clause { block, ..self }
    }

    /// Has this clause an instance with the other's conclusion and no more than its premises and conditions?
    pub fn subsumes(&self, other: &Clause, store: &mut Store) -> bool {
        let head = store.head(self.conclusion);
        (head == store.head(other.conclusion) || head.kind() == Kind::Var)
            && self.premises.len() <= other.premises.len()
            && store.trial(|store| {
                store.matches(self.block, self.conclusion, other.conclusion)
                    && self.embeds(other, store, 0, &mut Vec::new(), &mut 2000)
            })
    }

    /// Matches this clause's conditions from `index` on with the other's, no two premises with the same one.
    fn embeds(&self, other: &Clause, store: &mut Store, index: usize, taken: &mut Vec<Term>, fuel: &mut u32) -> bool {
        let lists =
            [(&self.premises, &other.premises), (&self.events, &other.events), (&self.differences, &other.differences)];
        let mut pairs = lists.into_iter().flat_map(|(own, others)| own.iter().map(move |&term| (term, others)));
        let Some((pattern, candidates)) = pairs.nth(index) else { return true };
        candidates.iter().any(|&candidate| {
            *fuel = fuel.saturating_sub(1);
            if *fuel == 0 || index < self.premises.len() && taken.contains(&candidate) {
                return false;
            }
            taken.push(candidate);
            let embeds = store.trial(|store| {
                store.matches(self.block, pattern, candidate) && self.embeds(other, store, index + 1, taken, fuel)
            });
            taken.pop();
            embeds
        })
    }
}
