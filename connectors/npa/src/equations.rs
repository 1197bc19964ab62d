//! The module of equations, which Maude-NPA unifies modulo.

use std::collections::BTreeSet;

use cil::prelude::{ATOM, BITWISE, EXP, FIELD, KAP, KAS, PED, PUB, SKEY, XOR, ZERO};
use cil::{Law, Name, Term};

use crate::model::Model;

/// The pairs of keys, beside `pk(A)` and `sk(A)`, under which `ped` undoes itself. Each is given both ways round.
pub fn key_pairs(model: &Model) -> Vec<[String; 2]> {
    let print = |key: &Term| model.term(key, &|name| model.axiom_variable(name));
    let declared = model.spec.axioms.iter().filter_map(|axiom| match &axiom.law {
        Law::Keypair(one, other) => Some([print(one), print(other)]),
        _ => None,
    });
    let halves = model.theory.has(PUB).then(|| model.variable("Key", "Plain"));
    let pairs = declared.chain(halves.map(|key| [format!("{}({key})", model.operator(PUB)), key]));
    pairs.filter(|_| model.theory.has(PED)).flat_map(|[a, b]| [[a.clone(), b.clone()], [b, a]]).collect()
}

pub fn module(model: &Model) -> String {
    let print = |term: &Term| model.term(term, &|name| model.axiom_variable(name));
    let variable = |stem, ty| model.variable(stem, &model.variable_sort(ty));
    let is_bitwise = |term: &Term| BITWISE.contains(&term.head.as_str());
    let mut equations: Vec<String> = Vec::new();
    for &(left, right) in &model.equations {
        let operand = |name: &Name| model.variable(name, &model.sort(model.bits.unwrap_or(ATOM)));
        let side = |term| if is_bitwise(left) { model.term(term, &operand) } else { print(term) };
        equations.push(format!("{} = {}", side(left), side(right)));
    }
    if model.cancelling.contains(&PED) {
        let (ped, body) = (model.operator(PED), variable("Body", FIELD));
        equations.extend(key_pairs(model).iter().map(|[a, b]| format!("{ped}({a}, {ped}({b}, {body})) = {body}")));
    }
    if let Some(bits) = model.bits.filter(|_| model.theory.has(XOR)) {
        let (xor, zero) = (model.operator(XOR), model.operator(ZERO));
        let [x, y] = ["Bits1", "Bits2"].map(|stem| model.variable(stem, &model.sort(bits)));
        equations.push(format!("{xor}({x}, {x}) = {zero}"));
        equations.push(format!("{xor}({x}, {xor}({x}, {y})) = {y}"));
        equations.push(format!("{xor}({x}, {zero}) = {x}"));
    }
    if model.theory.has(EXP) {
        let (exp, base) = (model.operator(EXP), model.variable("Generator", "Base"));
        let [x, y] = ["Exponents1", "Exponents2"].map(|stem| model.variable(stem, "Exponents"));
        equations.push(format!("{exp}({exp}({base}, {x}), {y}) = {exp}({base}, {x} * {y})"));
    }
    if model.theory.has(KAS) {
        let [x, y] = ["Secret1", "Secret2"].map(|stem| variable(stem, SKEY));
        equations.push(format!("{}({}({x}), {y}) = agreed({x}, {y})", model.operator(KAS), model.operator(KAP)));
    }
    let mut seen = BTreeSet::new();
    let equations: String =
        equations.iter().filter(|&e| seen.insert(e)).map(|e| format!("  eq {e} [variant] .\n")).collect();
    let variables = model.take_variables();
    format!(
        "fmod PROTOCOL-EXAMPLE-ALGEBRAIC is\n  protecting PROTOCOL-EXAMPLE-SYMBOLS .\n{variables}{equations}endfm\n"
    )
}
