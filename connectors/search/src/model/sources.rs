//! Where the attacker can first get a term that it does not build: the table of all ways into all sent messages.

use std::sync::OnceLock;

use cil::{Loss, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::contents::Contents;
use super::flows::Flows;
use super::seen::{Seal, Seen, seal_of};
use super::{Access, Condition, Demands, Destructor, Mix, Model};
use crate::terms::{Block, Head, Kind, Term};

/// The most ways to one part of a message that are listed. Nested ciphers under unknown keys multiply them.
const MAX_WAYS: usize = 16;
/// With more sources for a symbol than this, those that suit each term of a template are remembered.
const MANY_SOURCES: usize = 16;

/// A part of a message that a step sends.
#[derive(Debug)]
pub struct Source {
    pub template: usize,
    pub step: usize,
    /// It is not sent, but lost by `DESPITE OLD` on this variable.
    pub leak: Option<Name>,
    /// The last opening on the way to it, as an index into [`Sources::openings`].
    pub opening: Option<usize>,
    pub term: Term,
    pub depth: Depth,
    /// The index of the term among the mixes, if it is one.
    pub mix: Option<usize>,
    pub contents: Contents,
    /// Those of its reading, if the term is a sum and they are all in sight.
    pub summands: Option<Vec<Term>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// What is sought is the term itself.
    Exact,
    /// It lies inside the term's value, on a way that only the search can tell.
    Inside,
}

/// One step on the way into a message.
#[derive(Debug)]
pub struct Opening {
    pub outer: Option<usize>,
    /// The term that is taken apart. `None` if the step only chooses a variant.
    pub whole: Option<Term>,
    pub demands: Demands,
    /// The product of the numbers of alternatives, here and at the outer openings.
    ways: usize,
}

#[derive(Debug, Default)]
pub struct Sources {
    all: Vec<Source>,
    pub openings: Vec<Opening>,
    pub mixes: Vec<Mix>,
    /// The sources of the terms with each symbol at the head.
    by_symbol: Vec<Vec<usize>>,
    /// For each term of a template whose symbol has many sources, those that suit it. They are listed on first use.
    shortlists: Vec<OnceLock<Box<[usize]>>>,
    /// The application that each [`super::Eval`] variable of a template or a rule stands for.
    pub(super) applications: FxHashMap<Term, Term>,
}

impl Sources {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn has(&self, head: Head) -> bool {
        !self.by_symbol[head.sym() as usize].is_empty()
    }

    pub(super) fn may_give_anything(&self) -> bool {
        self.all.iter().any(|source| source.contents.is_anything())
    }

    /// The openings on the way to a source, innermost first.
    pub fn way_to(&self, source: &Source) -> impl Iterator<Item = &Opening> {
        let opening = |index: Option<usize>| index.map(|index| &self.openings[index]);
        std::iter::successors(opening(source.opening), move |inner| opening(inner.outer))
    }
}

/// A step that sends or leaks.
#[derive(Clone)]
struct Origin<'o> {
    template: usize,
    step: usize,
    leak: Option<Name>,
    seen: &'o Seen,
}

impl Model<'_> {
    /// The sources that may give a term with this head, which is a copy of `original` if that is given.
    pub fn sources_for(&self, head: Head, original: Option<Term>) -> impl Iterator<Item = &Source> {
        let Sources { all, by_symbol, shortlists, .. } = &self.sources;
        let mut indices = &by_symbol[head.sym() as usize][..];
        if let Some(original) = original.filter(|_| indices.len() > MANY_SOURCES) {
            let digest = self.store.digest(original);
            let suits = |&index: &usize| all[index].contents.admits(&self.store, original, digest);
            indices = shortlists[original.0 as usize].get_or_init(|| indices.iter().copied().filter(suits).collect());
        }
        indices.iter().map(|&index| &all[index])
    }

    pub(super) fn find_sources(&mut self, template: usize) {
        let losses = self.spec.goals.iter().flat_map(|goal| &goal.losses);
        let mut leaked: Vec<&Name> =
            losses.filter_map(|loss| if let Loss::Old(name) = loss { Some(name) } else { None }).collect();
        leaked.sort_unstable();
        leaked.dedup();
        let mut seen = Seen::default();
        for step in 0..self.templates[template].steps.len() {
            let (steps, store) = (&self.templates[template], &self.store);
            let own = &steps.steps[step];
            self.sources.applications.extend(own.demands.evals.iter().map(|eval| (eval.value, eval.application)));
            let items =
                |terms: &[Term]| -> Vec<Term> { terms.iter().flat_map(|&t| store.leaves(t, Head::is_pair)).collect() };
            let (received, sent) = (items(&own.demands.known), items(&own.sends));
            let leaks = leaked.iter().filter_map(|&name| Some((self.leak(template, step, name)?, name.clone())));
            let leaks: Vec<_> = leaks.collect();
            seen.go_to(steps, step);
            for term in received {
                seen.add_in_clear(term, step);
                seen.add_sealed(store, term, step);
            }
            for &term in &sent {
                let symbol = &mut self.symbols[self.store.head(term)];
                if symbol.access == Access::Secret && symbol.maker == Some((template, step, term)) {
                    symbol.access = Access::Disclosed;
                }
            }
            let new: Vec<Term> = sent.into_iter().filter(|&term| seen.add_in_clear(term, step)).collect();
            for &term in &new {
                let origin = Origin { template, step, leak: None, seen: &seen };
                self.enter(&origin, None, term, &|inner| inner != term && seen.has(None, inner));
            }
            for (term, name) in leaks {
                let origin = Origin { template, step, leak: Some(name), seen: &seen };
                self.enter(&origin, None, term, &|inner| seen.has(None, inner));
            }
            new.into_iter().for_each(|term| seen.add_sealed(&self.store, term, step));
        }
    }

    /// Lists the term, and all that can be taken out of it, as sources.
    fn enter(&mut self, origin: &Origin, opening: Option<usize>, term: Term, is_stale: &dyn Fn(Term) -> bool) {
        let mut leaves = self.store.leaves(term, Head::is_pair);
        let mut seen = FxHashSet::default();
        leaves.retain(|&mut leaf| !self.is_made_of(leaf, is_stale) && seen.insert(leaf));
        let ways = opening.map_or(1, |opening| self.sources.openings[opening].ways);
        for term in leaves {
            match (self.store.kind(term), self.sources.applications.get(&term).copied()) {
                (Kind::Var, Some(application)) => {
                    let reduct = self.only_reduct(application).filter(|_| 2 * ways <= MAX_WAYS);
                    let ways = if reduct.is_some() { 2 * ways } else { ways };
                    let stays = self.add_opening(opening, None, Condition::Equal(term, application).into(), ways);
                    self.enter(origin, stays, application, is_stale);
                    if let Some(reduct) = reduct {
                        let rewrites = self.add_opening(opening, None, Condition::Equal(term, reduct).into(), ways);
                        self.enter(origin, rewrites, reduct, is_stale);
                    } else {
                        let rewrites =
                            self.add_opening(opening, None, Condition::Differ(term, application).into(), ways);
                        self.add_variable(origin, rewrites, term);
                    }
                }
                (Kind::Var, None) => self.add_variable(origin, opening, term),
                (Kind::Xor, _) => self.add_source(origin, opening, term, Depth::Inside),
                _ => {
                    self.add_source(origin, opening, term, Depth::Exact);
                    let Some(parts) = self.open(term).filter(|parts| ways == 1 || ways * parts.len() <= MAX_WAYS)
                    else {
                        self.add_source(origin, opening, term, Depth::Inside);
                        continue;
                    };
                    let ways = ways * parts.len();
                    for (part, demands, seal) in parts {
                        let inner = self.add_opening(opening, Some(term), demands, ways);
                        self.enter(origin, inner, part, &|item| {
                            is_stale(item) || seal.is_some() && origin.seen.has(seal, item)
                        });
                    }
                }
            }
        }
    }

    /// The part of the application that it comes to by every rule that may rewrite it, if there is one.
    fn only_reduct(&self, application: Term) -> Option<Term> {
        let rules = self.rewrites.iter().filter(|rule| self.store.compatible(rule.left, application));
        let mut reducts = rules.map(|rule| {
            let (law, own) = rule.line_up(&self.store, application);
            (law == rule.right && rule.evals.is_empty()).then_some(own)
        });
        let first = reducts.next()?;
        first.filter(|_| reducts.all(|other| other == first))
    }

    /// Can the attacker build the term from stale ones?
    fn is_made_of(&self, term: Term, is_stale: &dyn Fn(Term) -> bool) -> bool {
        let (store, head) = (&self.store, self.store.head(term));
        let is_public = head.arity() > 0 && self.symbols[head].access == Access::Public && !store.is_large(term);
        is_stale(term)
            || if is_public {
                store.args(term).into_iter().all(|arg| self.is_made_of(arg, is_stale))
            } else {
                self.is_always_known(term)
            }
    }

    /// Each part that a destructor gives, with what it demands and the seal that all such terms are opened by. `None` if
    /// that depends on the values of variables.
    fn open(&mut self, term: Term) -> Option<Vec<(Term, Demands, Option<Seal>)>> {
        if self.may_lower(self.store.head(term)) {
            return None;
        }
        let store = &mut self.store;
        let mut parts = Vec::new();
        for destructor in &self.destructors {
            if store.head(destructor.whole) != store.head(term) || !store.unifiable(destructor.whole, term) {
                continue;
            }
            let swapped = destructor.takes_either_order(store, term).then(|| {
                let args = [store.arg(term, 1), store.arg(term, 0)];
                store.apply(store.head(term), &args)
            });
            for written in [term].into_iter().chain(swapped) {
                let shift = store.copy(destructor.block);
                let block = Block { start: destructor.block.start + shift.0, end: store.top() };
                let shifted = |terms: &[Term]| terms.iter().map(|&term| term + shift).collect();
                let Destructor { whole, part, demands, .. } = destructor;
                let mut demands =
                    Demands { known: shifted(&demands.known), owned: shifted(&demands.owned), ..Demands::default() };
                let (mark, seal) = (store.mark(), seal_of(store, term).filter(|_| destructor.opens_any_text));
                if (destructor.rigid || swapped.is_some()) && store.matches(block, *whole + shift, written) {
                    parts.push((store.follow(*part + shift), demands, seal));
                } else {
                    store.undo(mark);
                    demands.conditions.push(Condition::Equal(*whole + shift, term));
                    parts.push((store.arg(term, destructor.argument?), demands, seal));
                }
            }
        }
        Some(parts)
    }

    fn add_opening(
        &mut self,
        outer: Option<usize>,
        whole: Option<Term>,
        demands: Demands,
        ways: usize,
    ) -> Option<usize> {
        self.sources.openings.push(Opening { outer, whole, demands, ways });
        Some(self.sources.openings.len() - 1)
    }

    fn add_variable(&mut self, origin: &Origin, opening: Option<usize>, variable: Term) {
        [Depth::Exact, Depth::Inside].into_iter().for_each(|depth| self.add_source(origin, opening, variable, depth));
    }

    fn add_source(&mut self, origin: &Origin, opening: Option<usize>, term: Term, depth: Depth) {
        let Origin { template, step, leak, .. } = origin.clone();
        let contents = Contents::default();
        self.sources.all.push(Source {
            template,
            step,
            leak,
            opening,
            term,
            depth,
            mix: None,
            contents,
            summands: None,
        });
    }

    /// Works out what each source that is not a plain term can give, and lists the sources by symbol.
    pub(super) fn index_sources(&mut self) {
        let (mut store, mut all) = (std::mem::take(&mut self.store), std::mem::take(&mut self.sources.all));
        let oracles = all.split_off(all.partition_point(|source| self.role(source.template).is_some()));
        all.retain(|source| !oracles.iter().any(|oracle| self.always_gives(&mut store, oracle, source.term)));
        all.extend(oracles);
        (self.store, self.sources.all) = (store, all);

        let flows = Flows::new(self);
        let mut mixes = self.find_mixes(&flows);
        for index in 0..mixes.len() {
            mixes[index].contents = self.contents(&flows, &mixes, mixes[index].term);
        }
        let describe = |source: &Source| {
            let values = || flows.values(source.term).map(|values| values.terms);
            let contents = match source.depth {
                Depth::Inside => self.contents(&flows, &mixes, source.term),
                Depth::Exact if flows.is_mixed(source.term) => Contents::exactly(&self.store, Some(Vec::new())),
                Depth::Exact if self.store.kind(source.term) == Kind::Var => Contents::exactly(&self.store, values()),
                Depth::Exact => Contents::exactly(&self.store, Some(vec![source.term])),
            };
            (flows.mix(source.term), contents)
        };
        let described: Vec<_> = self.sources.all.iter().map(describe).collect();
        let (store, sources) = (&self.store, &mut self.sources);
        (sources.mixes, sources.by_symbol) = (mixes, vec![Vec::new(); self.symbols.len()]);
        for (index, (source, description)) in sources.all.iter_mut().zip(described).enumerate() {
            (source.mix, source.contents) = description;
            source.summands = match source.mix.map(|index| &sources.mixes[index]) {
                Some(mix) => mix.given.is_empty().then(|| mix.own.clone()),
                None => (store.kind(source.term) == Kind::Xor).then(|| store.summands(source.term).to_vec()),
            };
            let fits = |&sym: &usize| {
                source.depth == Depth::Inside || store.sort(source.term).meets(store.classes[sym] | store.nat)
            };
            let any = || (0..self.symbols.len()).filter(fits).collect();
            source
                .contents
                .symbols(store)
                .unwrap_or_else(any)
                .into_iter()
                .for_each(|s| sources.by_symbol[s].push(index));
        }
        if sources.by_symbol.iter().any(|indices| indices.len() > MANY_SOURCES) {
            sources.shortlists.resize_with(store.top() as usize, OnceLock::new);
        }
    }
}

impl From<Condition> for Demands {
    fn from(condition: Condition) -> Demands {
        Demands { conditions: vec![condition], ..Demands::default() }
    }
}
