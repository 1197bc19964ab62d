//! Solving for an argument of a reversible function: `xor`, the four arithmetic operators and the ciphers.

use cil::prelude::{ATOM, DIV, MNS, PED, PLS, SD, SE, TMS, XOR};
use cil::roles::Role;
use cil::{Name, Term};

use crate::model::Model;

/// How to get one argument of a term back: apply `function` to the term's value and the `other` argument. For `ped`,
/// that is the opposite of the other argument.
pub struct Layer<'t> {
    pub function: &'static str,
    pub other: &'t Term,
    value_first: bool,
}

impl<'t> Layer<'t> {
    pub fn of(term: &'t Term, position: usize) -> Option<Layer<'t>> {
        let (function, value_first) = match (term.head.as_str(), term.args.len(), position) {
            (XOR, 2, _) => (XOR, true),
            (PLS, 2, _) => (MNS, true),
            (TMS, 2, _) => (DIV, true),
            (MNS, 2, 0) => (PLS, true),
            (DIV, 2, 0) => (TMS, true),
            (MNS, 2, 1) => (MNS, false),
            (DIV, 2, 1) => (DIV, false),
            (SE, 2, 1) => (SD, false),
            (SD, 2, 1) => (SE, false),
            (PED, 2, 1) => (PED, false),
            _ => return None,
        };
        Some(Layer { function, other: &term.args[1 - position], value_first })
    }

    /// The arguments of `function`.
    pub fn arrange<T>(&self, value: T, other: T) -> [T; 2] {
        if self.value_first { [value, other] } else { [other, value] }
    }
}

/// The reversible functions right above a variable in a pattern, outermost first, if there are any. Undoing a cipher gives
/// an atom, so it counts only above a variable that can take one, or inside a sum, which ciphers that cancel give back.
pub fn undo<'t>(model: &Model, role: &Role, pattern: &'t Term, variable: &Name) -> Option<Vec<Layer<'t>>> {
    let takes_atoms = model.theory.signature.is_subtype(ATOM, model.type_in(role, variable));
    pattern.subterms().filter(|term| !term.args.is_empty()).find_map(|term| descend(model, term, variable, takes_atoms))
}

fn descend<'t>(model: &Model, term: &'t Term, variable: &Name, with_ciphers: bool) -> Option<Vec<Layer<'t>>> {
    if term.as_name() == Some(variable) {
        return Some(Vec::new());
    } else if !with_ciphers && [SE, SD, PED].contains(&term.head.as_str()) {
        return None;
    }
    (0..term.args.len()).find_map(|position| {
        let layer = Layer::of(term, position).filter(|layer| model.theory.has(layer.function))?;
        let mut layers = descend(model, &term.args[position], variable, true)?;
        layers.insert(0, layer);
        Some(layers)
    })
}
