//! The variables of the attacker's laws whose sorts are not those that their types give.
//!
//! Types are judged on normal forms, so a run can come to apply a function to a value of another type than it is
//! declared for, such as a key that it has undone from a sum. No law speaks of the result, but it would not be safe to
//! count on that. So the search lets the attacker take such a term apart like any other. The interpreter does not, and
//! a trace that needs it gives `unknown`.

use cil::{Axiom, Name, prelude};

use super::Model;
use super::build::{Builder, UNPAIRED_KEY};
use super::laws::Oracle;
use crate::terms::{Sort, Term};

impl Model<'_> {
    /// Has the function a law, and might one of the arguments be of another type than it is declared for?
    pub(super) fn may_be_ill_typed(&self, function: &Name, args: &[Term]) -> bool {
        let mut types = args.iter().enumerate().filter_map(|(i, &arg)| Some((arg, self.argument_type(function, i)?)));
        let has_it = |axiom: &Axiom| axiom.law.names().any(|name| name == function);
        !self.untyped
            && types.any(|(arg, ty)| !self.store.sort(arg).within(self.sorts.of_type(ty)))
            && *function != prelude::XOR
            && (*function == prelude::PUB || self.axioms().any(has_it))
    }

    fn argument_type(&self, function: &Name, position: usize) -> Option<&str> {
        let is_key = position == 0 && [prelude::SE, prelude::SD].contains(&function.as_str());
        if is_key { Some(prelude::ATOM) } else { Some(self.theory.signature.get(function)?.args.get(position)?) }
    }
}

impl Builder<'_, '_> {
    /// Keeps the owner of a PRIVATE function that the step starts from to its type, even with `--untyped`. It is a
    /// role's own name.
    pub(super) fn declare_owner(&mut self, step: &Oracle) -> Option<Term> {
        let signature = &self.model.theory.signature;
        let (function, args) = step.applications().next()?;
        let [position] = signature.owners(signature.get(function)?)?[..] else { return None };
        let owner = signature.get(&args.get(position)?.head).filter(|owner| owner.is_variable())?;
        Some(self.declare(&owner.name, self.model.sorts.of_type(&owner.ty) - self.model.absent))
    }

    /// If a run may make an ill-typed term, lets each variable of the step take anything, unless it is a principal or its
    /// type is narrower than that of every place where it stands. Such a type says for which values the law holds.
    pub(super) fn declare_loosely(&mut self, step: &Oracle) {
        if !self.model.allows.loose_laws {
            return;
        }
        let (signature, anything) = (&self.model.theory.signature, self.model.sorts.everything - self.model.absent);
        let places = step.applications().flat_map(|(f, args)| args.iter().enumerate().map(move |(i, arg)| (f, i, arg)));
        let places: Vec<_> = places.collect();
        for name in places.iter().map(|place| &place.2.head) {
            let fills = |ty: &str| {
                let own = places.iter().filter(|place| place.2.head == *name);
                own.map(|&(f, i, _)| self.model.argument_type(f, i))
                    .any(|place| place.is_some_and(|p| signature.is_subtype(p, ty)))
            };
            let sort = match signature.get(name).filter(|symbol| symbol.is_variable()) {
                _ if self.lookup(name).is_some() => continue,
                Some(variable) if !signature.is_principal(name) && fills(&variable.ty) => anything,
                None if name == UNPAIRED_KEY => anything - Sort::PAIRED_KEY,
                _ => continue,
            };
            self.declare(name, sort);
        }
    }
}

impl Oracle {
    /// The function that it applies and those in its premises, outermost first, each with its arguments.
    fn applications(&self) -> impl Iterator<Item = (&Name, &[cil::Term])> {
        let inner = self.premises.iter().flat_map(cil::Term::subterms).map(|term| (&term.head, &term.args[..]));
        self.function.iter().map(|function| (function, &self.premises[..])).chain(inner)
    }
}
