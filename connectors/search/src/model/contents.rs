//! What a source can give that the attacker did not know already.

use rustc_hash::FxHashSet;

use super::Model;
use super::flows::{Flows, Values};
use super::mixes::Mix;
use crate::terms::{Digest, Head, Kind, Sort, Store, Term};

const PAIRS: [Head; 2] = [Head::CAT, Head::CON];

#[derive(Debug, Default)]
pub struct Contents {
    /// What is sought must be an instance of one of these, which are sorted by symbol. `None` if it can be anything.
    terms: Option<Vec<(Digest, Term)>>,
    /// Can a sum lie there?
    pub has_sums: bool,
    /// Can a power lie there that is not what is left of the source's own when exponents come off?
    pub has_inner_powers: bool,
    /// The mixes whose values can lie there, as indices into `Sources::mixes`.
    pub mixes: Vec<usize>,
}

impl Contents {
    /// Nothing but instances of the terms, or with `None` anything but a sum.
    pub(super) fn exactly(store: &Store, terms: Option<Vec<Term>>) -> Contents {
        let mut terms: Option<Vec<_>> = terms.map(|terms| terms.into_iter().map(|t| (store.digest(t), t)).collect());
        terms.iter_mut().for_each(|terms| terms.sort_unstable_by_key(|(digest, _)| digest.sym));
        Contents { terms, ..Contents::default() }
    }

    pub(super) fn is_anything(&self) -> bool {
        self.terms.is_none()
    }

    /// `digest` is that of the sought term.
    pub fn admits(&self, store: &Store, sought: Term, digest: Digest) -> bool {
        let Some(terms) = &self.terms else { return true };
        let alike = terms[terms.partition_point(|(own, _)| own.sym < digest.sym)..].iter();
        let mut alike = alike.take_while(|(own, _)| own.sym == digest.sym);
        alike.any(|&(own, term)| own.may_equal(digest) && store.compatible(term, sought))
            || self.has_sums && PAIRS.iter().any(|pair| pair.sym() == digest.sym)
    }

    /// The symbols at the heads of what it admits. Pairs are sought only as summands, and any sum may have one.
    pub(super) fn symbols(&self, store: &Store) -> Option<Vec<usize>> {
        let heads = self.terms.as_ref()?.iter().map(|&(_, term)| store.head(term)).filter(|head| !head.is_pair());
        let mut symbols: Vec<_> =
            heads.chain(PAIRS.into_iter().filter(|_| self.has_sums)).map(|h| h.sym() as usize).collect();
        symbols.dedup();
        Some(symbols)
    }
}

/// How a term is come by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    /// It is the source itself, and only what is inside it counts.
    Whole,
    /// It is what is left of the source when exponents come off.
    Base,
    Inside,
    /// It is an item of a concatenation, and may be several, as sums are wide.
    Item,
    Summand,
}

struct Walk<'w> {
    model: &'w Model<'w>,
    flows: &'w Flows<'w>,
    mixes: &'w [Mix],
    pending: Vec<(Term, Place)>,
    terms: Vec<Term>,
    found: Contents,
}

impl Model<'_> {
    /// All that can be taken out of the value of a term.
    pub(super) fn contents(&self, flows: &Flows, mixes: &[Mix], term: Term) -> Contents {
        let is_solid = self.store.kind(term) == Kind::Var && !self.store.sort(term).meets(self.containers());
        let pending = if is_solid { Vec::new() } else { vec![(term, Place::Whole)] };
        let walk = Walk { model: self, flows, mixes, pending, terms: Vec::new(), found: Contents::default() };
        walk.finish().unwrap_or_else(|| Contents {
            terms: None,
            has_sums: self.theory.has(cil::prelude::XOR),
            has_inner_powers: true,
            mixes: (0..mixes.len()).collect(),
        })
    }

    /// The classes of the values that something can be taken out of.
    fn containers(&self) -> Sort {
        let wholes = self.destructors.iter().map(|destructor| self.store.head(destructor.whole));
        let classes =
            wholes.chain([Head::CAT, Head::CON, Head::XOR]).map(|head| self.store.classes[head.sym() as usize]);
        let powers = if self.may_lower(Head::EXP) { self.store.skey | self.store.nat } else { Sort::NONE };
        classes.fold(powers, |all, class| all | class)
    }
}

impl Walk<'_> {
    /// `None` if it could be anything.
    fn finish(mut self) -> Option<Contents> {
        let mut seen = FxHashSet::default();
        while let Some((term, place)) = self.pending.pop() {
            if seen.insert((term, place)) && !self.model.is_always_known(term) {
                self.visit(term, place)?;
            }
        }
        self.found.mixes.sort_unstable();
        self.found.mixes.dedup();
        Some(Contents { terms: Contents::exactly(&self.model.store, Some(self.terms)).terms, ..self.found })
    }

    fn visit(&mut self, term: Term, place: Place) -> Option<()> {
        let (model, store) = (self.model, &self.model.store);
        let head = store.head(term);
        if self.flows.is_mixed(term) {
            let index = self.flows.mix(term).filter(|_| place != Place::Item)?;
            self.found.has_sums = true;
            self.found.mixes.extend((place == Place::Inside).then_some(index));
            self.pending.extend(self.mixes[index].own.iter().map(|&own| (own, Place::Summand)));
            for given in &self.mixes[index].given {
                self.add_values(given.values.as_ref()?, Place::Summand);
            }
        } else if head.kind() == Kind::Var {
            self.add_values(&self.flows.values(term)?, place);
            let application = model.sources.applications.get(&term).filter(|_| place != Place::Whole);
            self.pending.extend(application.map(|&application| (application, place)));
        } else if head == Head::XOR {
            self.found.has_sums = true;
            self.pending.extend(store.summands(term).into_iter().map(|summand| (summand, Place::Summand)));
        } else {
            self.terms.extend((place != Place::Whole && !head.is_pair()).then_some(term));
            let args = store.args(term);
            let mut parts = if head.is_pair() { &args[..] } else { &[] }.to_vec();
            let is_inner = !matches!(place, Place::Whole | Place::Base);
            self.found.has_inner_powers |= head == Head::EXP && is_inner;
            if let Some(lowering) = model.lowerings.first().filter(|_| head == Head::EXP) {
                self.terms.push(lowering.power);
                self.pending.push((args[0], if is_inner { Place::Inside } else { Place::Base }));
            }
            for destructor in model.destructors.iter().filter(|destructor| destructor.may_open(store, term)) {
                match destructor.argument {
                    Some(position) => parts.push(args[position]),
                    None if store.args(destructor.whole).contains(&destructor.part) => parts.extend(&args),
                    None => return None,
                }
            }
            let inner = if head == Head::CAT && store.has_wide_sums() { Place::Item } else { Place::Inside };
            self.pending.extend(parts.into_iter().map(|part| (part, inner)));
        }
        Some(())
    }

    fn add_values(&mut self, values: &Values, place: Place) {
        let inside = if matches!(place, Place::Whole | Place::Base) { Place::Inside } else { place };
        let place = if values.several { inside } else { place };
        self.pending.extend(values.terms.iter().map(|&term| (term, place)));
        self.pending.extend(values.mixes.iter().map(|&mix| (self.mixes[mix].term, inside)));
    }
}
