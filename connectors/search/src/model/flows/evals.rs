//! The flows through an application that may rewrite, which a run either computes or matches against a value.

use rustc_hash::FxHashSet;

use super::{Flow, Flows};
use crate::model::{Eval, Rewrite};
use crate::terms::{Kind, Term, Terms};

impl<'m> Flows<'m> {
    /// Takes each application whose new variables all have an account as one that the run computes, innermost first.
    pub(super) fn evaluate_all(&mut self, is_new: &FxHashSet<Term>, evals: &mut Vec<&Eval>) {
        evals.retain(|eval| {
            let is_unread = |part: &Term| is_new.contains(part) && !self.into.contains_key(part);
            let has_unread = self.store.subterms(eval.application).iter().any(is_unread);
            if !has_unread {
                self.evaluated(eval);
            }
            has_unread
        });
    }

    /// Accounts for the variables inside each application whose value has an account, outermost first. A value that is
    /// lost need not have been in any message, so it comes last and tells nothing of them.
    pub(super) fn match_all(&mut self, is_new: &FxHashSet<Term>, evals: &mut Vec<&Eval>) {
        self.evaluate_all(is_new, evals);
        loop {
            let open = (0..evals.len()).filter(|&index| self.into.contains_key(&evals[index].value));
            let Some(index) = open.max_by_key(|&index| !self.is_lost(evals[index].value)) else { return };
            let eval = evals.remove(index);
            self.built.push(eval.application);
            let mut found = Vec::new();
            self.descend(eval.application, None, &mut found);
            if self.is_lost(eval.value) {
                self.lose(&found, eval);
            } else {
                self.rules_for(eval).for_each(|rule| self.matched_by(rule, eval, &found));
            }
            self.evaluate_all(is_new, evals);
        }
    }

    /// If the rule applies, the part of the application that lines up with its right side is the value matched.
    fn matched_by(&mut self, rule: &Rewrite, eval: &Eval, found: &[Term]) {
        let store = self.store;
        let (law, own) = rule.line_up(store, eval.application);
        let mut accounted = Vec::new();
        // If the right side may rewrite in turn, what the run finds depends on further rules.
        let is_last = rule.evals.is_empty();
        if is_last && law == rule.right {
            // The application itself is rewritten away, so it accounts for nothing.
            let inside = store.subterms(own);
            accounted.extend(found.iter().filter(|&variable| inside.contains(&self.under[variable])));
            for leaf in self.places_among_items(own).filter(|leaf| found.contains(leaf)) {
                accounted.push(leaf);
                self.add(leaf, Flow::Part(eval.value));
            }
        } else if is_last && found.contains(&own) && store.kind(rule.right) == Kind::Var {
            // The run itself builds the term of the rule around the value.
            accounted.push(own);
            self.add(own, Flow::Whole(law));
            self.built.push(law);
            for variable in store.subterms(law).into_iter().filter(|&term| store.kind(term) == Kind::Var) {
                if variable == rule.right {
                    self.add(variable, Flow::Whole(eval.value));
                } else if !self.pass_arguments(rule, variable, eval, Some(own)) {
                    self.add(variable, Flow::Anything);
                }
            }
        }
        self.lose(found.iter().filter(|variable| !accounted.contains(variable)), eval);
    }

    fn lose<'t>(&mut self, variables: impl IntoIterator<Item = &'t Term>, eval: &Eval) {
        for &variable in variables {
            self.add(variable, Flow::Anything);
            self.lose_track_of(eval);
        }
    }

    /// The value of an application that a run computes. The account leaves out the case that no rule applies.
    pub(super) fn evaluated(&mut self, eval: &Eval) {
        self.built.push(eval.application);
        self.computed.insert(eval.value);
        self.into.entry(eval.value).or_default();
        for rule in self.rules_for(eval) {
            if self.store.args(rule.left).iter().any(|&arg| self.places_among_items(arg).any(|v| v == rule.right)) {
                self.store.args(eval.application).into_iter().for_each(|arg| self.add(eval.value, Flow::Part(arg)));
            } else {
                self.add(eval.value, Flow::Whole(rule.right));
                for &(_, variable) in rule.variables.iter() {
                    if !self.under.contains_key(&variable) {
                        self.pass_arguments(rule, variable, eval, None);
                    }
                }
            }
        }
    }

    /// If a variable of the rule is an argument or an item of one, lets each argument of the application that may stand
    /// there flow into it. The argument that is `solved` for is no source of it.
    fn pass_arguments(&mut self, rule: &Rewrite, variable: Term, eval: &Eval, solved: Option<Term>) -> bool {
        let (store, args) = (self.store, self.store.args(rule.left));
        let is_solved = |arg| solved.is_some() && store.subterms(arg).contains(&rule.right);
        let has_it = |&arg: &Term| !is_solved(arg) && self.places_among_items(arg).any(|item| item == variable);
        let Some(i) = args.iter().position(has_it) else {
            return false;
        };
        let mut given = store.args(eval.application);
        match store.kind(rule.left) {
            Kind::Free => given = Terms::from_slice(&given[i..=i]),
            Kind::Set if given[0] != given[1] => given.retain(|&mut arg| Some(arg) != solved),
            Kind::Set => {}
            _ => return false,
        }
        let flow = if args[i] == variable { Flow::Whole } else { Flow::Part };
        given.into_iter().for_each(|arg| self.add(variable, flow(arg)));
        true
    }

    fn rules_for(&self, eval: &Eval) -> impl Iterator<Item = &'m Rewrite> + use<'m> {
        let (store, application) = (self.store, eval.application);
        self.model.rewrites.iter().filter(move |rule| store.compatible(rule.left, application))
    }

    /// A run that solves an application for a variable builds whatever term makes a rule apply.
    pub(super) fn lose_track_of(&mut self, eval: &Eval) {
        let (mut pending, mut seen) = (vec![*eval], Vec::new());
        while let Some(eval) = pending.pop() {
            self.built.push(eval.application);
            for rule in self.rules_for(&eval) {
                if !seen.contains(&rule.left) {
                    seen.push(rule.left);
                    self.built.extend(self.store.args(rule.left));
                    rule.variables.iter().for_each(|&(_, variable)| self.add(variable, Flow::Anything));
                    pending.extend(&rule.evals);
                }
            }
        }
    }
}
