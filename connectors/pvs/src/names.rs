//! PVS identifiers. Keywords ignore case and other names do not, so `k` and `K` both keep their spelling.

use cil::names::Namer;
use cil::{Name, Term};

const KEYWORDS: &str = "ALL AND ANDTHEN ARRAY AS ASSUMING ASSUMPTION AUTO_EXTEND AUTO_REWRITE AXIOM BEGIN BUT BY CASES \
    CHALLENGE CLAIM CLOSURE CODATATYPE COINDUCTIVE COND CONJECTURE CONTAINING CONVERSION CORECURSIVE COROLLARY \
    DATATYPE ELSE ELSIF END ENDASSUMING ENDCASES ENDCOND ENDIF ENDTABLE EXISTS EXPORTING EXPRESSION FACT FALSE FORALL \
    FORMULA FROM FUNCTION GHOST HAS_TYPE IF IFF IMPLIES IMPORTING IN INDUCTIVE JUDGEMENT LAMBDA LAW LEMMA LET LIBRARY \
    MACRO MEASURE NONEMPTY_TYPE NOT O OBLIGATION OF OR ORELSE POSTULATE PROPOSITION RECURSIVE SUBLEMMA SUBTYPES \
    SUBTYPE_OF TABLE THEN THEOREM THEORY TRUE TYPE VAR WHEN WHERE WITH XOR";

/// What PVS declares by itself for a datatype or an inductive set. Its prover would rename a variable with such a name.
const GENERATED: [&str; 6] = ["ord", "subterm", "reduce_nat", "reduce_ordinal", "REDUCE_nat", "REDUCE_ordinal"];
const GENERATED_ENDINGS: [&str; 7] =
    ["_defaxiom", "_eta", "_extensionality", "_inclusive", "_induction", "_ord", "_well_founded"];

/// The PVS type of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Agent,
    Message,
    Number,
}

impl Sort {
    pub fn name(self) -> &'static str {
        match self {
            Sort::Agent => "agent",
            Sort::Message => "msg",
            Sort::Number => "nat",
        }
    }
}

pub struct Names(Namer);

impl Names {
    pub fn new<'a>(reserved: impl IntoIterator<Item = &'a str>) -> Names {
        Names(Namer::new(reserved, false))
    }

    /// The spelling of a CIL symbol.
    pub fn symbol(&mut self, name: &str) -> Name {
        self.0.name(name, spell).into()
    }

    /// The spelling of a name that the export makes up, the same on every call. It is no symbol's.
    pub fn coined(&mut self, stem: &str) -> Name {
        self.0.name(&format!(" {stem}"), |_| spell(stem)).into()
    }

    /// The spelling of a numbered copy of a variable, where a formula binds it.
    pub fn copy(&mut self, variable: &str) -> Name {
        self.0.name(variable, |_| variable.replace('!', "__")).into()
    }

    /// A spelling that nothing else has.
    pub fn fresh(&mut self, stem: &str) -> Name {
        self.0.fresh(&spell(stem)).into()
    }
}

fn spell(name: &str) -> String {
    let legal = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    // ProofLite ends a script at any word that starts with QED.
    if !legal.starts_with(|c: char| c.is_ascii_alphabetic()) || legal.to_ascii_uppercase().starts_with("QED") {
        format!("x{legal}")
    } else if KEYWORDS.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(&legal))
        || GENERATED.contains(&legal.as_str())
        || GENERATED_ENDINGS.iter().any(|ending| legal.ends_with(ending))
    {
        legal + "_"
    } else {
        legal
    }
}

/// A numbered copy of a variable, spelt as the prover spells its Skolem constants.
pub fn numbered(variable: &str, number: usize) -> Name {
    format!("{}!{number}", stem(variable)).into()
}

/// The variable that this one is a numbered copy of, or else itself.
pub fn stem(variable: &str) -> &str {
    variable.split_once('!').map_or(variable, |(stem, _)| stem)
}

/// A name applied to variables.
pub fn applied<'n>(head: &Name, variables: impl IntoIterator<Item = &'n Name>) -> Term {
    Term::apply(head.clone(), variables.into_iter().cloned().map(Term::name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_that_pvs_would_misread_change() {
        let mut names = Names::new(["parts"]);
        let spelt = ["k", "K", "Fact", "Fact_", "o", "parts", "3des", "_x", "QedKey"].map(|name| names.symbol(name));
        assert_eq!(spelt, ["k", "K", "Fact_", "Fact_1", "o_", "parts1", "x3des", "x_x", "xQedKey"]);
        assert_eq!(["ord", "msg_induction"].map(|name| names.symbol(name)), ["ord_", "msg_induction_"]);
    }

    #[test]
    fn a_coined_name_is_stable_and_differs_from_a_symbol() {
        let mut names = Names::new([]);
        assert_eq!([names.symbol("key"), names.coined("key"), names.coined("key")], ["key", "key1", "key1"]);
    }
}
