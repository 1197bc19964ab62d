//! Makes a shape say less, one step at a time. What is seldom the point of a conjecture goes first.

use super::shape::{Marks, Shape};
use crate::terms::{Head, Sort};

#[derive(Clone, Copy)]
enum Loss {
    Known,
    Sort,
    Structure,
    Cargo,
}

/// Takes one of the steps that a loss allows.
struct Step {
    loss: Loss,
    /// The sort of any value.
    everything: Sort,
    is_backward: bool,
    /// The steps to pass over.
    skip: usize,
}

impl Shape {
    /// A widest shape with the same head that `is_allowed`. What is not allowed must stay so when it is widened.
    /// It depends on the end from which the parts are tried, and the simpler of the two is more often true.
    pub fn widened(&self, everything: Sort, mut is_allowed: impl FnMut(&Shape) -> bool) -> Shape {
        let [one, other] = [true, false].map(|end| self.clone().widened_from(end, everything, &mut is_allowed));
        std::cmp::min_by_key(one, other, Shape::size)
    }

    fn widened_from(
        mut self,
        is_backward: bool,
        everything: Sort,
        mut is_allowed: impl FnMut(&Shape) -> bool,
    ) -> Shape {
        for loss in [Loss::Known, Loss::Sort, Loss::Structure, Loss::Cargo] {
            let (mut skip, mut wider) = (0, self.clone());
            while (Step { loss, everything, is_backward, skip }).take_below(&mut wider) {
                if is_allowed(&wider) {
                    self = wider.clone();
                } else {
                    (skip, wider) = (skip + 1, self.clone());
                }
            }
        }
        self
    }
}

impl Step {
    /// False if there are too few steps.
    fn take_below(&mut self, shape: &mut Shape) -> bool {
        let mut parts = shape.parts.iter_mut();
        if self.is_backward || shape.head != Some(Head::CAT) {
            parts.rev().any(|part| self.take(part))
        } else {
            parts.any(|part| self.take(part))
        }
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
            (Loss::Sort, None) if sort != self.everything => Shape::any(self.everything, marks()),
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
