//! The Maude modules that are the same for every protocol. An export carries those that it needs.

use cil::prelude::{EXP, KAP, KAS, PED, PUB, XOR};

pub struct Module {
    pub name: &'static str,
    pub text: &'static str,
    /// The prelude's functions that it declares, with all their laws.
    pub functions: &'static [&'static str],
}

pub const RUNS: Module = Module { name: "RUNS", text: include_str!("library/dolev-yao.maude"), functions: &[] };
pub const LOSSES: Module = Module { name: "LOSSES", text: include_str!("library/losses.maude"), functions: &[] };
pub const ORDER: Module = Module { name: "VALUE-ORDER", text: include_str!("library/order.maude"), functions: &[] };
pub const EXCLUSIVE_OR: Module =
    Module { name: "EXCLUSIVE-OR", text: include_str!("library/xor.maude"), functions: &[XOR] };
pub const POWERS: Module = Module { name: "POWERS", text: include_str!("library/powers.maude"), functions: &[EXP] };
pub const KEY_AGREEMENT: Module =
    Module { name: "KEY-AGREEMENT", text: include_str!("library/key-agreement.maude"), functions: &[KAP, KAS] };
pub const KEY_PAIRS: Module =
    Module { name: "KEY-PAIRS", text: include_str!("library/key-pairs.maude"), functions: &[PED, PUB] };
pub const PREDICATES: Module =
    Module { name: "GOAL-PREDICATES", text: include_str!("library/checker.maude"), functions: &[] };

/// The prelude's types that the first module declares.
pub const TYPES: [&str; 10] = ["Object", "Field", "Tape", "Atom", "Uid", "Principal", "Nat", "Skey", "Pkey", "Pval"];

/// The sorts and operators that any of the modules declares.
pub fn declared_names() -> impl Iterator<Item = &'static str> {
    let modules = [RUNS, LOSSES, ORDER, EXCLUSIVE_OR, POWERS, KEY_AGREEMENT, KEY_PAIRS, PREDICATES];
    modules.into_iter().flat_map(|module| module.text.lines()).flat_map(|line| {
        let mut words = line.split_whitespace();
        let declares = words.next().is_some_and(|first| ["op", "ops", "sorts"].contains(&first));
        words.take_while(move |&word| declares && word != ":" && word != ".")
    })
}
