//! What a variable can hold that the attacker did not know already.
//!
//! Take a variable `X` that a run first meets inside an application `c` of a free function. When the value of `c`
//! first came to exist, either the attacker built it, and so knew `X`, or an honest run did, and then `c` is an
//! instance of a term in some template. Lining `c` up with each such term shows which parts `X` can stand for. These
//! may be variables again, whose values were fixed earlier, so by induction on time:
//!
//! > The value of `X` was known to the attacker before the run got it, or is the value that one of [`Flows::values`] has
//! > in a run that had got to that term by then.
//!
//! A variable that has no such account can hold anything. A sum in a pattern is accounted for as a whole, like a
//! variable, and a variable that the run learns by undoing it is a mix (`model::mixes`), where the account stops.

mod evals;
mod values;

use rustc_hash::{FxHashMap, FxHashSet};

pub use values::Values;

use super::{Condition, Demands, Eval, Model, Rewrite, Step, Template};
use crate::terms::{Head, Kind, Sort, Store, Term};

/// Where the value of a variable comes from.
#[derive(Clone, Copy)]
enum Flow {
    Whole(Term),
    /// Some of the items of the term, if it is a list or a concatenation.
    Part(Term),
    Anything,
}

pub struct Flows<'m> {
    model: &'m Model<'m>,
    store: &'m Store,
    /// A variable with an empty list is always known.
    into: FxHashMap<Term, Vec<Flow>>,
    /// The application by which each variable is accounted for.
    under: FxHashMap<Term, Term>,
    /// Terms that honest runs build, with all their subterms.
    built: Vec<Term>,
    /// The variables and sums whose values a run may compute, and not find in a message.
    computed: FxHashSet<Term>,
    /// Each variable that a run learns by undoing a sum, with that sum, in the order of learning.
    pub undone: Vec<(Term, Term)>,
    /// The mixes by address, each with the template and the first step that have it.
    pub mixed: Vec<(Term, usize, usize)>,
    /// Can a pattern or a law take apart what a sum comes to?
    splits_lists: bool,
}

impl<'m> Flows<'m> {
    pub fn new(model: &'m Model<'m>) -> Self {
        let (store, (into, under, built, computed, undone, mixed)) = (&model.store, Default::default());
        let has_list = |rule: &Rewrite| store.subterms(rule.left).iter().any(|&term| store.head(term) == Head::CON);
        let splits_lists =
            store.has_wide_sums() || model.theory.has(cil::prelude::CON) || model.rewrites.iter().any(has_list);
        let mut flows = Flows { model, store, into, under, built, computed, undone, mixed, splits_lists };
        for rule in &model.rewrites {
            flows.store.args(rule.left).into_iter().for_each(|arg| flows.descend(arg, None, &mut Vec::new()));
            // Any other variable among the arguments gets its values from the applications that the rule rewrites.
            let is_plain = matches!(store.kind(rule.left), Kind::Free | Kind::Set);
            for arg in store.args(rule.left).into_iter().filter(|_| is_plain) {
                flows
                    .places_among_items(arg)
                    .filter(|&item| store.kind(item) == Kind::Var)
                    .for_each(|item| _ = flows.into.entry(item).or_default());
            }
            flows.built.push(rule.right);
        }
        model.rewrites.iter().flat_map(|rule| &rule.evals).for_each(|eval| flows.evaluated(eval));
        for (index, template) in model.templates.iter().enumerate() {
            for eval in template.steps[0].demands.evals.iter().filter(|_| model.inverts_a_variant(index)) {
                flows.add(eval.value, Flow::Anything);
                flows.lose_track_of(eval);
            }
            template.steps.iter().for_each(|step| flows.take(template, step));
        }
        for condition in model.agents.iter().flat_map(|agent| &agent.demands.conditions) {
            if let &Condition::Equal(_, value) = condition {
                flows.built.push(value);
            }
        }
        flows.line_up();
        flows
    }

    fn take(&mut self, template: &Template, step: &Step) {
        let mut bound: Vec<Term> = step.bindings.iter().map(|&(_, term)| term).collect();
        if step.parent.is_none() {
            // A partner gets its account where it is learned, if that can only be in one place.
            let is_straight = template.steps.iter().all(|step| step.end == template.steps.len());
            let is_partner = |term: Term| {
                step.principals.iter().any(|principal| principal.1 == term && !step.gained.contains(principal))
            };
            bound.retain(|&term| !(step.demands.known.contains(&term) || is_straight && is_partner(term)));
            self.give_up_on(&std::mem::take(&mut bound));
        }
        bound.retain(|term| !self.into.contains_key(term));
        self.account_for(&step.demands, &bound);
        self.give_up_on(&bound);
        self.built.extend(step.sends.iter().chain(step.gained.iter().map(|(_, term)| term)));
        // A run that undoes a sum builds the other summands, and they end up in the variable that it learns.
        let received = self.store.subterms_of(step.demands.known.iter().copied());
        self.built.extend(received.into_iter().filter(|&term| self.store.kind(term) == Kind::Xor));
    }

    /// A variable that is still without an account must not get one from a later test or step.
    fn give_up_on<'t>(&mut self, variables: impl IntoIterator<Item = &'t Term>) {
        for &variable in variables {
            self.into.entry(variable).or_insert_with(|| vec![Flow::Anything]);
        }
    }

    fn account_for(&mut self, demands: &Demands, learned: &[Term]) {
        let mut is_new: FxHashSet<Term> =
            learned.iter().copied().filter(|&t| self.store.kind(t) == Kind::Var).collect();
        let has_new =
            |store: &Store, is_new: &FxHashSet<Term>, term| store.subterms(term).iter().any(|t| is_new.contains(t));
        is_new.extend(demands.evals.iter().map(|eval| eval.value));
        let mut matched = demands.evals.iter().collect();
        self.evaluate_all(&is_new, &mut matched);
        let unknowns: FxHashSet<Term> = is_new.iter().copied().filter(|term| !self.into.contains_key(term)).collect();
        for &field in &demands.known {
            for leaf in self.places_among_items(field) {
                self.into.entry(leaf).or_default();
            }
        }
        // A sum in clear tells more about a variable than a cipher around it does.
        self.undo_sums(demands, &is_new, &mut matched, Self::evaluate_all);
        demands.known.iter().for_each(|&field| self.descend(field, None, &mut Vec::new()));
        self.undo_sums(demands, &is_new, &mut matched, Self::match_all);
        let received = self.undone.len();
        let unread: Vec<Term> = is_new.iter().copied().filter(|term| !self.into.contains_key(term)).collect();
        self.computed.extend(unread);
        for condition in &demands.conditions {
            let &Condition::Equal(a, b) = condition else { continue };
            self.built.extend([a, b]);
            is_new.retain(|term| !self.into.contains_key(term));
            let Some((pattern, value)) = [(a, b), (b, a)].into_iter().find(|&(_, v)| !has_new(self.store, &is_new, v))
            else {
                continue;
            };
            for leaf in self.places_among_items(pattern) {
                self.into
                    .entry(leaf)
                    .or_insert_with(|| vec![if leaf == pattern { Flow::Whole(value) } else { Flow::Part(value) }]);
            }
            self.descend(pattern, None, &mut Vec::new());
            self.undo_sums(demands, &is_new, &mut matched, Self::match_all);
        }
        self.computed.extend(self.undone[received..].iter().map(|&(_, sum)| sum));
        self.give_up_on(&is_new);
        // A value without an account need not have been there before. The run may have built it to suit any of these.
        let sums = self.undone.iter().filter(|(variable, _)| unknowns.contains(variable)).map(|(_, sum)| sum);
        if unknowns.iter().chain(sums).any(|&term| self.is_lost(term)) {
            let open = demands.evals.iter().filter(|eval| has_new(self.store, &unknowns, eval.application));
            open.collect::<Vec<_>>().into_iter().for_each(|eval| self.lose_track_of(eval));
        }
    }

    /// Is the account of this variable or sum that it can hold anything?
    fn is_lost(&self, term: Term) -> bool {
        self.into[&term].iter().any(|flow| matches!(flow, Flow::Anything))
    }

    /// Lets `settle` at the applications, and undoes each sum with an account for the one new variable in it that has none.
    fn undo_sums(
        &mut self,
        demands: &Demands,
        is_new: &FxHashSet<Term>,
        evals: &mut Vec<&Eval>,
        settle: fn(&mut Self, &FxHashSet<Term>, &mut Vec<&Eval>),
    ) {
        settle(self, is_new, evals);
        if !self.model.theory.has(cil::prelude::XOR) {
            return;
        }
        let (store, applications) = (self.store, demands.evals.iter().map(|eval| eval.application));
        let sides = demands.conditions.iter().flat_map(|condition| match *condition {
            Condition::Equal(a, b) => vec![a, b],
            _ => Vec::new(),
        });
        let mut sums = store.subterms_of(demands.known.iter().copied().chain(applications).chain(sides));
        sums.retain(|&sum| store.kind(sum) == Kind::Xor);
        loop {
            let open = sums.iter().filter(|sum| self.into.contains_key(sum)).filter_map(|&sum| {
                let mut summands = store.summands(sum);
                summands.retain(|term| store.is_bits_variable(*term) && !self.into.contains_key(term));
                matches!(summands[..], [only] if is_new.contains(&only)).then(|| (summands[0], sum))
            });
            let Some((variable, sum)) = open.min_by_key(|&(_, sum)| self.is_lost(sum)) else { return };
            self.into.insert(variable, Vec::from_iter(self.is_lost(sum).then_some(Flow::Anything)));
            self.undone.push((variable, sum));
            if self.model.sources.applications.contains_key(&variable) {
                // What the step finds inside this value is in no message.
                self.computed.extend(is_new.iter().chain(&sums));
            }
            settle(self, is_new, evals);
        }
    }

    /// The items that get an account: variables and sums.
    fn places_among_items(&self, term: Term) -> impl Iterator<Item = Term> + use<'m> {
        let store = self.store;
        store
            .leaves(term, Head::is_pair)
            .into_iter()
            .filter(move |&leaf| matches!(store.kind(leaf), Kind::Var | Kind::Xor))
    }

    /// A run holds such a value before it knows its partner, so the value tells nothing about the partner's name.
    fn is_long_term(&self, head: Head) -> bool {
        let mut families = self.model.roles.families.iter();
        head.kind() == Kind::Set && families.any(|family| family.name == self.model.symbols[head].name)
    }

    /// Accounts for each new variable of a pattern by the innermost application around it, and lists them in `found`.
    fn descend(&mut self, term: Term, around: Option<Term>, found: &mut Vec<Term>) {
        let mut seen = FxHashSet::default();
        let mut pending = vec![(term, around)];
        while let Some((term, around)) = pending.pop() {
            let head = self.store.head(term);
            if matches!(head.kind(), Kind::Var | Kind::Xor) {
                if let Some(around) = around.filter(|_| !self.into.contains_key(&term)) {
                    self.into.insert(term, Vec::new());
                    self.under.insert(term, around);
                    found.push(term);
                }
            } else if head == Head::EXP {
                // The base may be another power, for which this one stands unless only that can be a number.
                let (base, number) = (self.store.arg(term, 0), self.store.nat - Sort::BITS);
                let is_like = !self.store.sort(base).meets(number) || self.store.sort(term).meets(number);
                pending.extend(is_like.then_some((base, Some(term))));
            } else if matches!(head.kind(), Kind::Free | Kind::Cat | Kind::Set)
                && head != Head::KAP
                && !self.is_long_term(head)
                && (!self.store.is_large(term) || seen.insert(term))
            {
                let around = if head.is_pair() { around } else { Some(term) };
                pending.extend(self.store.args(term).into_iter().map(|arg| (arg, around)));
            }
        }
    }

    fn add(&mut self, variable: Term, flow: Flow) {
        self.into.entry(variable).or_insert_with(|| vec![Flow::Anything]).push(flow);
    }

    /// Lines up each application that accounts for a variable with each term that an honest run builds.
    fn line_up(&mut self) {
        let mut patterns: Vec<Term> = self.under.values().copied().collect();
        patterns.sort_unstable();
        patterns.dedup();
        let store = self.store;
        let mut built = store.subterms_of(self.built.iter().copied());
        // A partner's variable is older than the step that learns it, but the sum that it is learned from is not.
        let sums = built.iter().filter(|&&term| store.kind(term) == Kind::Xor && self.is_mixed(term));
        let mixed = sums.map(|&sum| (sum, sum)).chain(self.undone.iter().copied());
        self.mixed = mixed.filter_map(|(term, at)| self.model.place_of(at).map(|(t, step)| (term, t, step))).collect();
        self.mixed.sort_unstable();
        self.mixed.dedup();
        built.retain(|&term| store.head(term).arity() > 0 && !store.head(term).is_pair());
        let built: Vec<_> = built.into_iter().map(|term| (store.digest(term), term)).collect();
        for pattern in patterns {
            if store.kind(pattern) == Kind::Exp {
                // Exponents commute, so the base may be a power that nobody has built.
                self.align(pattern, store.arg(pattern, 0), pattern);
            }
            let own = store.digest(pattern);
            let alike =
                built.iter().filter(|&&(digest, term)| own.may_equal(digest) && store.compatible(pattern, term));
            for &(_, term) in alike {
                for (i, part) in store.args(pattern).into_iter().enumerate() {
                    match store.kind(pattern) {
                        Kind::Free => self.align(pattern, part, store.arg(term, i)),
                        Kind::Exp if i == 0 => {
                            // If the attacker can lower what it has raised, any power gives it the base of this one.
                            let whole = self.model.may_lower(Head::EXP).then_some(term);
                            [store.arg(term, 0)].into_iter().chain(whole).for_each(|it| self.align(pattern, part, it));
                        }
                        Kind::Exp => {}
                        _ => store.args(term).into_iter().for_each(|other| self.align(pattern, part, other)),
                    }
                }
            }
        }
    }

    fn align(&mut self, pattern: Term, part: Term, other: Term) {
        let store = self.store;
        let head = store.head(part);
        let is_item = |term| head == Head::CON || !store.is_stretchy(store.arg(term, 0));
        if head.is_pair() && head == store.head(other) && is_item(part) && is_item(other) {
            return (0..2).for_each(|i| self.align(pattern, store.arg(part, i), store.arg(other, i)));
        }
        for variable in self.places_among_items(part) {
            if self.under.get(&variable) == Some(&pattern) {
                self.add(variable, if variable == part { Flow::Whole(other) } else { Flow::Part(other) });
            }
        }
    }
}
