//! The bindings with which a run might take a step.
//!
//! The variables get their values one by one. A partial choice is dropped as soon as it makes an item of the received
//! message that the attacker cannot derive. The interpreter judges all the rest.

use super::pool::{Offer, parts};
use super::{Explorer, Node};
use crate::algebra::{Algebra, Bindings, bound};
use crate::prelude::{DIV, MNS, PED, PK, PLS, PUB, SD, SE, SK, TMS, XOR};
use crate::roles::{Origin, Step};
use crate::trace::ValueKind;
use crate::{Name, Statement, Term};

impl Explorer<'_> {
    /// Each choice, with the number of inventions that is left after it.
    pub(super) fn choices(&self, node: &Node, offer: &Offer, index: usize, step: &Step) -> Vec<(Bindings, usize)> {
        let (state, run) = (&node.state, &node.state.runs[index]);
        let algebra = state.scene.algebra();
        if step.parent.is_none() && state.check_turn(index).is_err() {
            return Vec::new();
        }
        let parameters = run.role.parameters.iter().filter(|_| step.parent.is_none()).map(|held| &held.variable);
        let items: Vec<_> = step.receive.iter().flat_map(|message| &message.fields).flat_map(Term::items).collect();
        let held = run.holdings();
        let mut partial = vec![(held.clone(), node.inventions)];
        for variable in parameters.chain(&step.fresh).chain(&step.learned) {
            let mut extended = Vec::new();
            for (mut bindings, inventions) in partial {
                let (plain, invented) = self.candidates(node, offer, index, step, variable, &bindings);
                let invented = invented.into_iter().filter_map(|value| Some((value, inventions.checked_sub(1)?)));
                bindings.push((variable.clone(), Term::unknown()));
                let is_due = |item: &&Term| mentions(item, variable) && algebra.signature().is_bound(item, &bindings);
                let due: Vec<_> = items.iter().copied().filter(is_due).collect();
                for (value, inventions) in plain.into_iter().map(|value| (value, inventions)).chain(invented) {
                    if !state.admits(run.role, variable, &value) || !self.spend(1) {
                        continue;
                    }
                    bindings.pop();
                    bindings.push((variable.clone(), value));
                    let derive = |item| state.attacker.derive(&algebra.instantiate(item, &bindings).ok()?);
                    if due.iter().all(|item| derive(item).is_some()) {
                        extended.push((bindings.clone(), inventions));
                    }
                }
            }
            partial = extended;
        }
        partial.into_iter().map(|(mut bindings, inventions)| (bindings.split_off(held.len()), inventions)).collect()
    }

    /// The plain and the invented values to try for a variable.
    fn candidates(
        &self,
        node: &Node,
        offer: &Offer,
        index: usize,
        step: &Step,
        variable: &Name,
        bindings: &Bindings,
    ) -> (Vec<Term>, Vec<Term>) {
        let (state, algebra) = (&node.state, node.state.scene.algebra());
        let parameter = state.runs[index].role.parameters.iter().find(|held| held.variable == *variable);
        let parameter = parameter.filter(|_| step.parent.is_none());
        let lookup = |name: &Name| bound(bindings, name).cloned();
        if let Some(fixed) = parameter.and_then(|held| state.fixed_value(index, held, &lookup).ok()?) {
            return (vec![fixed], Vec::new());
        } else if step.fresh.contains(variable) || parameter.is_some_and(|held| held.origin == Origin::New) {
            let kind = ValueKind::Fresh { run: index, variable: variable.clone() };
            let made = self.cast.values.iter().filter(|value| value.kind == kind);
            return (made.map(|value| Term::name(value.name.clone())).collect(), Vec::new());
        }

        let mut plain = offer.plain.clone();
        for (pattern, known) in step.tests.iter().flat_map(Statement::equations) {
            if mentions(pattern, variable) && algebra.signature().is_bound(known, bindings) {
                let value = algebra.instantiate(known, bindings).into_iter();
                if pattern.args.is_empty() {
                    return (value.collect(), Vec::new());
                }
                for value in value {
                    plain.extend(parts(&value).into_iter().chain(solve(algebra, pattern, variable, value, bindings)));
                }
            }
        }
        for same in &offer.unused {
            let taken = same.iter().take_while(|&value| bindings.iter().any(|(_, other)| other == value)).count();
            plain.extend(same.iter().take(taken + 1).cloned());
        }
        let mut invented = offer.invented.clone();
        if node.inventions > 0 {
            let patterns = step.receive.iter().flat_map(|message| &message.fields).flat_map(Term::subterms);
            for pattern in patterns.filter(|pattern| !pattern.args.is_empty() && mentions(pattern, variable)) {
                invented.extend(
                    plain.iter().filter_map(|value| solve(algebra, pattern, variable, value.clone(), bindings)),
                );
            }
        }
        (plain, invented)
    }
}

fn mentions(term: &Term, variable: &Name) -> bool {
    term.subterms().any(|part| part.head == *variable)
}

/// The value of the variable for which the pattern is `target`, if only functions with inverses lie in between.
fn solve(algebra: &Algebra, pattern: &Term, variable: &Name, target: Term, bindings: &Bindings) -> Option<Term> {
    let [left, right] = &*pattern.args else { return (pattern.head == *variable).then_some(target) };
    let on_left = mentions(left, variable);
    let (inner, other) = if on_left { (left, right) } else { (right, left) };
    let other = algebra.signature().is_bound(other, bindings).then(|| algebra.instantiate(other, bindings).ok())??;
    let (inverse, args) = match (pattern.head.as_str(), on_left) {
        (XOR, _) => (XOR, [target, other]),
        (PLS, _) => (MNS, [target, other]),
        (TMS, _) => (DIV, [target, other]),
        (MNS, true) => (PLS, [target, other]),
        (DIV, true) => (TMS, [target, other]),
        (same @ (MNS | DIV), false) => (same, [other, target]),
        (SE, false) => (SD, [other, target]),
        (SD, false) => (SE, [other, target]),
        (PED, false) => match other.head.as_str() {
            PK => (PED, [Term { head: SK.into(), ..other }, target]),
            SK => (PED, [Term { head: PK.into(), ..other }, target]),
            PUB => (PED, [other.args.first()?.clone(), target]),
            _ => (PED, [Term::apply(PUB, [other]), target]),
        },
        _ => return None,
    };
    let is_typed = algebra.accepts(algebra.signature().get(inverse)?, &args);
    solve(algebra, inner, variable, algebra.apply(inverse, args).ok().filter(|_| is_typed)?, bindings)
}
