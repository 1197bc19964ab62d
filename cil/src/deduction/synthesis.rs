//! Building a wanted value from known ones.

use std::sync::Arc;

use super::{Attacker, Wants};
use crate::algebra::Bindings;
use crate::prelude::{CAT, EXP, XOR};
use crate::trace::{How, Recipe};
use crate::{Name, Property, Status, Symbol, Term};

/// The most equations that are run backward, one to get an input of the other.
pub(super) const BACKWARD_STEPS: usize = 3;
/// The most inputs that one derivation tries for them.
const BACKWARD_TRIES: usize = 512;
/// The most ways to split one chain of a user's ASSOC function that are tried.
const MAX_SPLITS: usize = 4096;

impl Attacker<'_> {
    /// How the attacker gets this normal form, if it can. It takes a value that it has over one that it builds, and
    /// guesses last.
    pub fn derive(&self, value: &Term) -> Option<Recipe> {
        self.synthesize(value, BACKWARD_STEPS, &mut Wants::default())
    }

    pub(super) fn synthesize(&self, value: &Term, steps: usize, wants: &mut Wants) -> Option<Recipe> {
        if let Some(recipe) = self.known.get(value) {
            return Some(recipe.clone());
        } else if wants.values.contains(value) {
            return None;
        }
        let built = self.build(value, steps, wants).map(|how| Recipe { value: value.clone(), how });
        let recipe = built.or_else(|| self.rewrite_to(value, steps.checked_sub(1)?, wants));
        if recipe.is_none() {
            wants.values.insert(value.clone());
        }
        recipe
    }

    /// The result of applying a function, if the attacker may.
    pub(super) fn applied(&self, function: &Name, args: &[Recipe]) -> Option<Recipe> {
        let algebra = &self.setting.algebra;
        let values: Vec<_> = args.iter().map(|arg| arg.value.clone()).collect();
        self.permission(algebra.signature().get(function)?, &values)?;
        let how = How::Applied { function: function.clone(), args: args.into() };
        Some(Recipe { value: algebra.apply(function, values).ok()?, how })
    }

    /// Whether the attacker may apply the function to these values, and if it is not public, as which principal.
    ///
    /// A run may come to apply a function to values of other types, so the attacker may as well. No law takes such a
    /// result apart, except that a sum cancels whatever its operands are. So those must be atoms.
    fn permission<'t>(&self, function: &Symbol, args: &'t [Term]) -> Option<Option<&'t Term>> {
        let algebra = &self.setting.algebra;
        let is_idle = self.setting.openings.idle.contains(&function.name.as_str());
        if is_idle || args.len() != function.args.len() || function.name == XOR && !algebra.accepts(function, args) {
            return None;
        }
        match algebra.signature().owners(function) {
            None => Some(None),
            Some(owners) => owners.into_iter().map(|i| &args[i]).find(|owner| self.exposed.contains(owner)).map(Some),
        }
    }

    fn build(&self, value: &Term, steps: usize, wants: &mut Wants) -> Option<How> {
        let algebra = &self.setting.algebra;
        let Some(symbol) = algebra.signature().get(&value.head) else { return self.undeclared(value) };
        match value.head.as_str() {
            _ if symbol.status != Status::Op => None,
            _ if value.args.is_empty() => self.constant(symbol),
            CAT => {
                let items = value.items().into_iter().map(|item| self.synthesize(item, steps, wants));
                Some(How::Applied { function: CAT.into(), args: items.collect::<Option<_>>()? })
            }
            XOR => self.permission(symbol, &value.args).and_then(|_| self.sum(value, steps, wants)),
            EXP => self.power(value, steps, wants),
            _ => self.compose(symbol, &value.args, steps, wants).or_else(|| {
                algebra.splits(value)?.take(MAX_SPLITS).find_map(|args| self.compose(symbol, &args, steps, wants))
            }),
        }
    }

    fn constant(&self, symbol: &Symbol) -> Option<How> {
        match (symbol.has(Property::Crypto), symbol.has(Property::Exposed)) {
            (false, _) => Some(How::Public),
            (true, exposed) => exposed.then_some(How::Given),
        }
    }

    /// A numeral, a name of the trace or a long-term value.
    fn undeclared(&self, value: &Term) -> Option<How> {
        if let Some(name) = value.as_name() {
            return if value.is_numeral() { Some(How::Public) } else { self.setting.names.get(name).cloned() };
        }
        let family = self.setting.families.iter().find(|family| family.name == value.head)?;
        let holder = value.args.iter().find(|holder| self.exposed.contains(holder));
        holder.cloned().map(How::Exposed).or((!family.secret).then_some(How::Guessed))
    }

    fn compose(&self, function: &Symbol, args: &[Term], steps: usize, wants: &mut Wants) -> Option<How> {
        let owner = self.permission(function, args)?;
        let args: ecow::EcoVec<_> = args.iter().map(|arg| self.synthesize(arg, steps, wants)).collect::<Option<_>>()?;
        Some(match owner.filter(|_| args.iter().all(|arg| arg.how == How::Public)) {
            Some(owner) => How::Exposed(owner.clone()),
            None => How::Applied { function: function.name.clone(), args },
        })
    }

    /// A power is its base, or a known power of that base, raised to the exponents that are missing.
    fn power(&self, value: &Term, steps: usize, wants: &mut Wants) -> Option<How> {
        wants.anything = true;
        let (base, exponents) = value.power();
        self.known_with_head(EXP).iter().chain([base]).find_map(|start| {
            let (its_base, present) = start.power();
            let mut missing = (its_base == base).then(|| exponents.clone())?;
            for exponent in present {
                missing.remove(missing.iter().position(|&other| other == exponent)?);
            }
            let mut power = self.synthesize(start, steps, wants)?;
            for exponent in missing {
                power = self.applied(&value.head, &[power, self.synthesize(exponent, steps, wants)?])?;
            }
            (power.value == *value).then_some(power.how)
        })
    }

    /// Can the attacker get this instance of a power by raising another power that it has, once?
    pub(super) fn can_raise_to(&self, power: &Term, bindings: &Bindings) -> bool {
        let algebra = &self.setting.algebra;
        let Ok(power) = algebra.instantiate(power, bindings) else { return false };
        algebra.splits(&power).into_iter().flatten().any(|[lower, exponent]| {
            lower.head == EXP
                && self.known.contains_key(&lower)
                && self.synthesize(&exponent, 0, &mut Wants::default()).is_some()
        })
    }

    /// Gets a value as the output of a law.
    fn rewrite_to(&self, value: &Term, steps: usize, wants: &mut Wants) -> Option<Recipe> {
        // A value that fails with fewer steps left may yet be had with more.
        let mut inner = Wants { tries: wants.tries, ..Wants::default() };
        let attempts = self.setting.openings.yielding(&self.setting.algebra, value);
        let output = attempts.into_iter().find_map(|(opening, bindings)| {
            let left = BACKWARD_TRIES.checked_sub(inner.tries)?;
            let mut completions = self.completions(&opening, bindings, &mut inner);
            completions.truncate(left);
            inner.tries += completions.len() + 1;
            let mut outputs =
                completions.iter().filter_map(|bindings| self.open(&opening, bindings, steps, &mut inner));
            outputs.find(|output| output.value.items().contains(&value))
        });
        wants.tries = inner.tries;
        wants.anything |= inner.anything || !inner.values.is_empty();
        output.map(|output| match output.value == *value {
            true => output,
            false => Recipe { value: value.clone(), how: How::Opened { from: Arc::new(output), keys: [].into() } },
        })
    }
}
