//! The laws by which the attacker takes an exponent off a power, such as `(X^Y)^(1/Y) = X` or `root(X^Y, Y) = X`.
//!
//! As an oracle, such a law would ask for ever higher powers. `backward::lowering` follows it forward from the messages
//! instead. It does so whatever type the law gives the base, so a trace that lowers a power may fail to replay.

use cil::prelude::{EXP, XOR};

use super::build::Builder;
use super::laws::Oracle;
use super::{Access, Condition, Demands, Model};
use crate::terms::{Block, Head, Term};

/// The attacker who meets the demands can take this exponent off any power.
#[derive(Debug)]
pub struct Lowering {
    pub block: Block,
    pub exponent: Term,
    pub demands: Demands,
    /// Stands for every power.
    pub power: Term,
}

impl Model<'_> {
    pub fn may_lower(&self, head: Head) -> bool {
        head == Head::EXP && !self.lowerings.is_empty()
    }

    /// False if the step is no such law, or is one beside `xor`, where a sum could come to a power.
    pub(super) fn add_lowering(&mut self, step: &Oracle) -> bool {
        let base = &step.results[0];
        let is_power = |premise: &cil::Term| premise.head == EXP && premise.args[0] == *base;
        let Some(position) = step.premises.iter().position(is_power) else { return false };
        let uses = step.premises.iter().flat_map(cil::Term::subterms).filter(|&term| term == base).count();
        let takes_powers = |ty: &str| self.sorts.skey.within(self.sorts.of_type(ty));
        let is_any_power =
            self.theory.signature.get(&base.head).is_some_and(|s| s.is_variable() && takes_powers(&s.ty));
        if !is_any_power || uses > 1 || self.theory.has(XOR) {
            return false;
        }

        let mut builder = Builder::new(self);
        let (mut known, root) = builder.premises(step);
        let (block, power) = (builder.block(), known.remove(position));
        let exponent = self.store.arg(power, 1);
        let mut defined = self.store.subterms_of(known.iter().copied().chain([exponent]));
        defined.retain(|&term| self.is_defined(term));
        // INVERT speaks of values, and so of whatever its terms are rewritten to.
        if step.function.is_none() && (self.is_defined(power) || !defined.is_empty()) {
            return false;
        } else if !self.lacks_values(known.iter().copied().chain([exponent])) {
            let owned = root.filter(|&term| self.symbols[self.store.head(term)].access != Access::Public);
            let conditions = defined.into_iter().map(Condition::Normal).collect();
            let demands = Demands { known, owned: Vec::from_iter(owned), conditions, evals: Vec::new() };
            self.lowerings.push(Lowering { block, exponent, demands, power });
        }
        true
    }
}
