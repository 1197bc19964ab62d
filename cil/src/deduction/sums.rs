//! `xor` by linear algebra over GF(2).
//!
//! Each known sum is an equation between the operands that the attacker lacks and values that it has. In reduced row
//! echelon form, a lacking operand is derivable exactly when it stands alone in a row, and a sum exactly when the rows
//! cancel all its lacking operands.

use std::collections::{BTreeMap, BTreeSet};

use super::synthesis::BACKWARD_STEPS;
use super::{Attacker, Wants};
use crate::Term;
use crate::prelude::XOR;
use crate::trace::{How, Recipe};

/// Rows, each with the operand that no other row has.
#[derive(Clone, Debug, Default)]
pub(super) struct Sums(Vec<(Term, Row)>);

/// The `lacking` values and the `had` ones have the same sum.
#[derive(Clone, Debug, Default)]
struct Row {
    lacking: BTreeSet<Term>,
    had: BTreeMap<Term, Recipe>,
}

impl Row {
    fn add(&mut self, other: &Row) {
        self.lacking = &self.lacking ^ &other.lacking;
        other.had.values().for_each(|recipe| self.toggle(recipe));
    }

    fn toggle(&mut self, recipe: &Recipe) {
        if self.had.remove(&recipe.value).is_none() {
            self.had.insert(recipe.value.clone(), recipe.clone());
        }
    }

    fn how(&self) -> How {
        How::Applied { function: XOR.into(), args: self.had.values().cloned().collect() }
    }
}

impl Attacker<'_> {
    /// Brings the known sums into echelon form, and learns each operand that they determine.
    pub(super) fn solve_sums(&mut self) {
        self.sums = Sums::default();
        for sum in self.known_with_head(XOR).to_vec() {
            let mut row = self.reduced(&sum, BACKWARD_STEPS, &mut Wants::default());
            row.toggle(&self.known[&sum]);
            let Some(pivot) = row.lacking.first().cloned() else { continue };
            let others = self.sums.0.iter_mut().filter(|(_, other)| other.lacking.contains(&pivot));
            others.for_each(|(_, other)| other.add(&row));
            self.sums.0.push((pivot, row));
        }
        let solved = self.sums.0.iter().filter(|(_, row)| row.lacking.len() == 1);
        let operands: Vec<_> = solved.map(|(pivot, row)| Recipe { value: pivot.clone(), how: row.how() }).collect();
        operands.into_iter().for_each(|operand| self.learn(operand));
    }

    pub(super) fn sum(&self, value: &Term, steps: usize, wants: &mut Wants) -> Option<How> {
        wants.anything = true;
        let row = self.reduced(value, steps, wants);
        row.lacking.is_empty().then(|| row.how())
    }

    /// A sum as values that the attacker has, plus lacking ones that no row can cancel.
    fn reduced(&self, sum: &Term, steps: usize, wants: &mut Wants) -> Row {
        let mut row = Row::default();
        for operand in sum.operands(XOR) {
            match self.synthesize(operand, steps, wants) {
                Some(recipe) => row.toggle(&recipe),
                None => _ = row.lacking.insert(operand.clone()),
            }
        }
        for (pivot, other) in &self.sums.0 {
            if row.lacking.contains(pivot) {
                row.add(other);
            }
        }
        row
    }
}
