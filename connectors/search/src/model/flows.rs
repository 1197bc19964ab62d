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

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Condition, Demands, Eval, Model, Rewrite};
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
    /// Can a pattern or a law take a `[ ]` list apart?
    splits_lists: bool,
}

/// The terms that a variable can stand for.
#[derive(Debug, Default)]
pub struct Values {
    /// Those that are no mixes.
    pub terms: Vec<Term>,
    /// Indices into [`Flows::mixed`].
    pub mixes: Vec<usize>,
    /// Can it also be a concatenation or list of several?
    pub several: bool,
}

impl<'m> Flows<'m> {
    pub fn new(model: &'m Model<'m>) -> Self {
        let (store, (into, under, built, computed, undone, mixed)) = (&model.store, Default::default());
        let has_list = |rule: &Rewrite| store.subterms(rule.left).iter().any(|&term| store.head(term) == Head::CON);
        let splits_lists = model.theory.has(cil::prelude::CON) || model.rewrites.iter().any(has_list);
        let mut flows = Flows { model, store, into, under, built, computed, undone, mixed, splits_lists };
        for rule in &model.rewrites {
            flows.store.args(rule.left).into_iter().for_each(|arg| flows.descend(arg, None, &mut Vec::new()));
            flows.built.push(rule.right);
            rule.evals.iter().for_each(|eval| flows.evaluated(eval));
        }
        for step in model.templates.iter().flat_map(|template| &template.steps) {
            let learned = step.bindings.iter().map(|&(_, term)| term);
            let learned = learned.filter(|&term| step.parent.is_some() && !flows.into.contains_key(&term)).collect();
            flows.account_for(&step.demands, learned);
            flows.built.extend(step.sends.iter().chain(step.gained.iter().map(|(_, term)| term)));
            // A run that undoes a sum builds the other summands, and they end up in the variable that it learns.
            let received = flows.store.subterms_of(step.demands.known.iter().copied());
            flows.built.extend(received.into_iter().filter(|&term| model.store.kind(term) == Kind::Xor));
            // A variable that is still without an account must not get one from a later step.
            for &(_, term) in &step.bindings {
                flows.into.entry(term).or_insert_with(|| vec![Flow::Anything]);
            }
        }
        for condition in model.agents.iter().flat_map(|agent| &agent.demands.conditions) {
            if let &Condition::Equal(_, value) = condition {
                flows.built.push(value);
            }
        }
        flows.line_up();
        flows
    }

    fn account_for(&mut self, demands: &Demands, learned: Vec<Term>) {
        let mut is_new: FxHashSet<Term> = learned.into_iter().filter(|&t| self.store.kind(t) == Kind::Var).collect();
        let has_new =
            |store: &Store, is_new: &FxHashSet<Term>, term| store.subterms(term).iter().any(|t| is_new.contains(t));
        let mut matched = Vec::new();
        for eval in &demands.evals {
            if has_new(self.store, &is_new, eval.application) {
                is_new.insert(eval.value);
                matched.push(eval);
            } else {
                self.evaluated(eval);
            }
        }
        for &field in &demands.known {
            for leaf in self.variables_among_items(field) {
                self.into.entry(leaf).or_default();
            }
        }
        // A sum in clear tells more about a variable than a cipher around it does.
        self.undo_sums(demands, &is_new, &mut Vec::new());
        demands.known.iter().for_each(|&field| self.descend(field, None, &mut Vec::new()));
        self.undo_sums(demands, &is_new, &mut matched);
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
            for leaf in self.variables_among_items(pattern) {
                self.into
                    .entry(leaf)
                    .or_insert_with(|| vec![if leaf == pattern { Flow::Whole(value) } else { Flow::Part(value) }]);
            }
            self.descend(pattern, None, &mut Vec::new());
            self.undo_sums(demands, &is_new, &mut matched);
        }
        self.computed.extend(self.undone[received..].iter().map(|&(_, sum)| sum));
        // What is left was computed from what the step had learned, unless the step learns a variable by matching it.
        for eval in matched {
            is_new.retain(|term| !self.into.contains_key(term));
            if has_new(self.store, &is_new, eval.application) {
                self.lose_track_of(eval);
            } else {
                self.evaluated(eval);
            }
        }
        for term in is_new {
            self.into.entry(term).or_insert_with(|| vec![Flow::Anything]);
        }
    }

    /// Matches the applications, and undoes each sum with an account for the one new variable in it that has none.
    fn undo_sums(&mut self, demands: &Demands, is_new: &FxHashSet<Term>, evals: &mut Vec<&Eval>) {
        self.match_all(evals);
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
        while let Some((variable, sum)) = sums.iter().filter(|sum| self.into.contains_key(sum)).find_map(|&sum| {
            let mut summands = store.summands(sum);
            summands.retain(|term| store.is_bits_variable(*term) && !self.into.contains_key(term));
            matches!(summands[..], [only] if is_new.contains(&only)).then(|| (summands[0], sum))
        }) {
            self.into.insert(variable, Vec::new());
            self.undone.push((variable, sum));
            if self.model.sources.applications.contains_key(&variable) {
                // What the step finds inside this value is in no message.
                self.computed.extend(is_new.iter().chain(&sums));
            }
            self.match_all(evals);
        }
    }

    /// A run that solves an application for a variable builds whatever term makes a rule apply.
    fn lose_track_of(&mut self, eval: &Eval) {
        self.built.push(eval.application);
        for rule in self.rules_for(eval) {
            self.built.extend(self.store.args(rule.left));
            rule.variables.iter().for_each(|&(_, variable)| self.add(variable, Flow::Anything));
        }
    }

    /// The items that are variables or sums.
    fn variables_among_items(&self, term: Term) -> impl Iterator<Item = Term> + use<'m> {
        let store = self.store;
        store
            .leaves(term, Head::is_pair)
            .into_iter()
            .filter(move |&leaf| matches!(store.kind(leaf), Kind::Var | Kind::Xor))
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
            } else if matches!(head.kind(), Kind::Free | Kind::Cat | Kind::Set)
                && head != Head::KAP
                && (!self.store.is_large(term) || seen.insert(term))
            {
                let around = if head.is_pair() { around } else { Some(term) };
                pending.extend(self.store.args(term).into_iter().map(|arg| (arg, around)));
            }
        }
    }

    /// Accounts for the variables inside each application whose value has an account, outermost first.
    fn match_all(&mut self, evals: &mut Vec<&Eval>) {
        while let Some(index) = evals.iter().rposition(|eval| self.into.contains_key(&eval.value)) {
            let eval = evals.remove(index);
            self.built.push(eval.application);
            let mut found = Vec::new();
            self.descend(eval.application, None, &mut found);
            for rule in self.rules_for(eval) {
                self.matched_by(rule, eval, &found);
            }
        }
    }

    /// If the rule applies, the part of the application that lines up with its right side is the value matched.
    fn matched_by(&mut self, rule: &Rewrite, eval: &Eval, found: &[Term]) {
        let store = self.store;
        let (mut law, mut own) = (rule.left, eval.application);
        while law != rule.right && store.kind(law) == Kind::Free && store.head(law) == store.head(own) {
            let Some(i) = store.args(law).iter().position(|&arg| store.subterms(arg).contains(&rule.right)) else {
                break;
            };
            (law, own) = (store.arg(law, i), store.arg(own, i));
        }
        let mut accounted = Vec::new();
        if law == rule.right {
            // The application itself is rewritten away, so it accounts for nothing.
            let inside = store.subterms(own);
            accounted.extend(found.iter().filter(|&variable| inside.contains(&self.under[variable])));
            for leaf in self.variables_among_items(own).filter(|leaf| found.contains(leaf)) {
                accounted.push(leaf);
                self.add(leaf, Flow::Part(eval.value));
            }
        } else if found.contains(&own) && store.kind(rule.right) == Kind::Var {
            // The run itself builds the term of the rule around the value.
            accounted.push(own);
            self.add(own, Flow::Whole(law));
            self.built.push(law);
            for variable in store.subterms(law).into_iter().filter(|&term| store.kind(term) == Kind::Var) {
                self.add(variable, if variable == rule.right { Flow::Whole(eval.value) } else { Flow::Anything });
            }
        }
        for &variable in found.iter().filter(|variable| !accounted.contains(variable)) {
            self.add(variable, Flow::Anything);
            self.lose_track_of(eval);
        }
    }

    /// The value of an application that a run computes. The account leaves out the case that no rule applies.
    fn evaluated(&mut self, eval: &Eval) {
        self.built.push(eval.application);
        self.computed.insert(eval.value);
        self.into.entry(eval.value).or_default();
        for rule in self.rules_for(eval) {
            if self.store.args(rule.left).iter().any(|&arg| self.variables_among_items(arg).any(|v| v == rule.right)) {
                self.store.args(eval.application).into_iter().for_each(|arg| self.add(eval.value, Flow::Part(arg)));
            } else {
                self.add(eval.value, Flow::Whole(rule.right));
            }
        }
    }

    fn rules_for(&self, eval: &Eval) -> impl Iterator<Item = &'m Rewrite> + use<'m> {
        let (store, application) = (self.store, eval.application);
        self.model.rewrites.iter().filter(move |rule| store.compatible(rule.left, application))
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
        let mixed = built.iter().chain(self.undone.iter().map(|(variable, _)| variable)).filter(|&&t| self.is_mixed(t));
        self.mixed = mixed.filter_map(|&term| self.model.place_of(term).map(|(t, step)| (term, t, step))).collect();
        self.mixed.sort_unstable();
        self.mixed.dedup();
        built.retain(|&term| store.head(term).arity() > 0 && !store.head(term).is_pair());
        let built: Vec<_> = built.into_iter().map(|term| (store.digest(term), term)).collect();
        for pattern in patterns {
            let own = store.digest(pattern);
            let alike =
                built.iter().filter(|&&(digest, term)| own.may_equal(digest) && store.compatible(pattern, term));
            for &(_, term) in alike {
                for (i, part) in store.args(pattern).into_iter().enumerate() {
                    match store.kind(pattern) {
                        Kind::Free => self.align(pattern, part, store.arg(term, i)),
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
        for variable in self.variables_among_items(part) {
            if self.under.get(&variable) == Some(&pattern) {
                self.add(variable, if variable == part { Flow::Whole(other) } else { Flow::Part(other) });
            }
        }
    }

    /// Is it a sum with a variable among its summands, or a variable that is learned by undoing a sum?
    pub fn is_mixed(&self, term: Term) -> bool {
        match self.store.kind(term) {
            Kind::Xor => self.store.summands(term).iter().any(|&summand| self.store.is_bits_variable(summand)),
            Kind::Var => self.undone.iter().any(|&(variable, _)| variable == term),
            _ => false,
        }
    }

    /// The term's index in [`Flows::mixed`]. A mix that is part of a law has none.
    pub fn mix(&self, term: Term) -> Option<usize> {
        self.mixed.binary_search_by_key(&term, |&(mixed, ..)| mixed).ok()
    }

    pub fn is_computed(&self, variable: Term) -> bool {
        self.computed.contains(&variable)
    }

    /// What a variable or a received sum can stand for, or `None` if anything. For the value of an application that a
    /// run computes, the application itself is left out.
    pub fn values(&self, variable: Term) -> Option<Values> {
        let (store, applications) = (self.store, &self.model.sources.applications);
        let sort = store.sort(variable);
        let holds_lists = sort.meets(Sort::CAT | store.classes[Head::CON.sym() as usize]);
        let mut values = Values::default();
        let mut seen = FxHashSet::default();
        let (mut pending, mut is_first) = (vec![(variable, false)], true);
        while let Some((term, in_part)) = pending.pop() {
            // If the variable comes up again it is that of another run, whose application counts.
            let is_own = std::mem::take(&mut is_first);
            if !is_own && !seen.insert((term, in_part)) {
                continue;
            }
            let head = store.head(term);
            values.several |= in_part && holds_lists;
            if !is_own && self.is_mixed(term) {
                // Its value may be a list that the attacker has mixed in, and a part of that is not its value.
                values.mixes.push(self.mix(term).filter(|_| !(in_part && self.splits_lists))?);
                continue;
            } else if is_own || head.kind() == Kind::Var {
                if store.sort(term).within(self.model.known) || !in_part && !store.sort(term).meets(sort) {
                    continue;
                }
                pending.extend(applications.get(&term).filter(|_| !is_own).map(|&term| (term, in_part)));
                for flow in self.into.get(&term)? {
                    pending.push(match *flow {
                        Flow::Whole(term) => (term, in_part),
                        Flow::Part(term) => (term, true),
                        Flow::Anything => return None,
                    });
                }
                continue;
            }
            if head == Head::XOR || in_part && head.is_pair() {
                pending.extend(store.args(term).into_iter().map(|arg| (arg, in_part)));
            }
            if !(in_part && head.is_pair()) && (values.several || store.sort(term).meets(sort)) {
                values.terms.push(term);
            }
        }
        values.mixes.sort_unstable();
        values.mixes.dedup();
        Some(values)
    }
}
