//! Makes a shape say less, one step at a time. What is seldom the point of a conjecture goes first.

use super::shape::{Marks, Shape};
use crate::model::Model;
use crate::terms::{Head, Sort};

#[derive(Clone, Copy)]
enum Loss {
    Known,
    Sort,
    Structure,
    Cargo,
}

/// Takes one of the steps that a loss allows.
#[derive(Clone, Copy)]
struct Step {
    loss: Loss,
    /// The sort of any value.
    everything: Sort,
    /// A part of this sort keeps it.
    kept: Sort,
    /// Are the items of a concatenation tried from the right?
    is_backward: bool,
    /// The steps to pass over.
    skip: usize,
}

impl Shape {
    /// A widest shape with the same head that `is_allowed`. What is not allowed must stay so when it is widened.
    ///
    /// It depends on the end from which items are tried, and the simpler of the two results is more often true.
    pub fn widened(&self, model: &Model, mut is_allowed: impl FnMut(&Shape) -> bool) -> Shape {
        let [one, other] = [true, false].map(|is_backward| {
            let (mut shape, everything) = (self.clone(), model.sorts.everything - model.absent);
            for loss in [Loss::Known, Loss::Sort, Loss::Structure, Loss::Cargo] {
                let mut step = Step { loss, everything, kept: Sort::NONE, is_backward, skip: 0 };
                while let Some(wider) = step.applied_to(&shape, model.sorts.honest) {
                    if is_allowed(&wider) { shape = wider } else { step.skip += 1 }
                }
            }
            shape
        });
        std::cmp::min_by_key(one, other, Shape::size)
    }
}

impl Step {
    /// `None` if there are too few steps. The arguments before the last are mostly keys, without which little is true.
    /// So they keep their heads, and the honest principals in them stay honest.
    fn applied_to(mut self, application: &Shape, honest: Sort) -> Option<Shape> {
        let mut wider = application.clone();
        let (text, keys) = wider.parts.split_last_mut()?;
        let is_taken = self.take(text) || {
            self.kept = honest;
            keys.iter_mut().any(|key| if key.head.is_some() { self.take_below(key) } else { self.take(key) })
        };
        is_taken.then_some(wider)
    }

    fn take_below(&mut self, shape: &mut Shape) -> bool {
        let is_backward = self.is_backward || shape.head != Some(Head::CAT);
        let (mut parts, take) = (shape.parts.iter_mut(), |part: &mut Shape| self.take(part));
        if is_backward { parts.rev().any(take) } else { parts.any(take) }
    }

    fn take(&mut self, shape: &mut Shape) -> bool {
        let (mut wider, skip) = (self.joined(shape), self.skip);
        wider.extend(self.blurred(shape));
        if skip < wider.len() {
            *shape = wider.swap_remove(skip);
            return true;
        }
        self.skip -= wider.len();
        match (shape.head, &mut shape.marks.cargo) {
            (None, Some(cargo)) => self.take_below(cargo),
            _ => self.take_below(shape),
        }
    }

    /// The shape after the loss, if that is about the shape as a whole.
    fn blurred(&self, shape: &Shape) -> Option<Shape> {
        let (sort, own, marks) = (shape.sort, shape.marks.own, || shape.marks.clone());
        Some(match (self.loss, shape.head) {
            (Loss::Known, None) if shape.marks.known => Shape::any(sort, Marks { known: false, ..marks() }),
            (Loss::Sort, None) if own != 0 => Shape::any(sort, Marks { own: own & (own - 1), ..marks() }),
            (Loss::Sort, None) if sort != self.everything && !sort.within(self.kept) => {
                Shape::any(self.everything, marks())
            }
            (Loss::Structure, Some(head)) if head != Head::CAT && !shape.parts.iter().any(Shape::has_cargo) => {
                Shape::any(self.everything, Marks { cargo: marks().cargo, ..Marks::default() })
            }
            (Loss::Cargo, None) if shape.has_cargo() => Shape::any(sort, Marks { cargo: None, ..marks() }),
            _ => return None,
        })
    }

    /// Each way to take two neighbours that can be anything as one.
    fn joined(&self, shape: &Shape) -> Vec<Shape> {
        let is_free = |item: &Shape| item.head.is_none() && item.marks.own == 0 && item.sort == self.everything;
        let pairs = shape.items().windows(2).enumerate().rev().filter(|(_, pair)| pair.iter().all(is_free));
        let join = |(index, pair): (usize, &[Shape])| {
            let (left, right) = (&pair[0].marks, &pair[1].marks);
            let cargo = left.cargo.as_ref().or(right.cargo.as_ref()).cloned();
            let both = Shape::any(self.everything, Marks { known: left.known && right.known, own: 0, cargo });
            let mut items = shape.items().to_vec();
            items.splice(index..index + 2, [both]);
            Shape::sequence(items)
        };
        pairs.map(join).collect()
    }
}
