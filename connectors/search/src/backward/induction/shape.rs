//! Shapes: sets of terms, given by what their parts look like.
//!
//! No two parts of a shape are tied to each other, so comparing two shapes needs no unifier. A part that may be a
//! concatenation stands for one or more items.

use crate::terms::{Head, Sort};

/// Of a concatenation with more items, a shape says no more than that it is one.
const MAX_ITEMS: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub sort: Sort,
    /// `None` if it is any value with the sort and the marks.
    pub head: Option<Head>,
    /// The arguments, or all the items of a concatenation.
    pub parts: Vec<Shape>,
    pub marks: Marks,
}

/// What is known of a part beyond its sort.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// The attacker knows it by the deadline, and so all that it can take out of it at once.
    pub known: bool,
    /// The values of the claim's run that it equals, as a set of their numbers.
    pub own: u64,
    /// The attacker later gets a term of this shape for the first time, as one of its items or from inside one.
    pub cargo: Option<Box<Shape>>,
}

impl Marks {
    /// Are they true of these items, taken as one value?
    fn fit(&self, items: &[Shape]) -> bool {
        let mut cargoes = items.iter().filter_map(|item| item.marks.cargo.as_ref());
        (!self.known || items.iter().all(|item| item.marks.known))
            && (self.own == 0 || matches!(items, [only] if self.own & !only.marks.own == 0))
            && self.cargo.as_ref().is_none_or(|own| cargoes.any(|other| own.covers(other)))
    }
}

impl Shape {
    pub fn any(sort: Sort, marks: Marks) -> Shape {
        Shape { sort, head: None, parts: Vec::new(), marks }
    }

    /// The items one after another. There must be one.
    pub fn sequence(mut items: Vec<Shape>) -> Shape {
        match items.len() {
            1 => items.remove(0),
            count if count > MAX_ITEMS => Shape::any(Sort::CAT, Marks::default()),
            _ => Shape { sort: Sort::CAT, head: Some(Head::CAT), parts: items, marks: Marks::default() },
        }
    }

    pub fn items(&self) -> &[Shape] {
        if self.head == Some(Head::CAT) { &self.parts } else { std::slice::from_ref(self) }
    }

    pub fn size(&self) -> usize {
        1 + self.parts.iter().chain(self.marks.cargo.as_deref()).map(Shape::size).sum::<usize>()
    }

    pub fn has_cargo(&self) -> bool {
        self.marks.cargo.is_some() || self.parts.iter().any(Shape::has_cargo)
    }

    fn is_stretchy(&self) -> bool {
        self.head.is_none() && self.sort.meets(Sort::CAT)
    }

    /// Has every term of the other shape this one too?
    pub fn covers(&self, other: &Shape) -> bool {
        self.covers_with(other, &|_| false)
    }

    /// The same, if any stretch of the other that the attacker knows may be replaced by items that `is_spare`.
    pub fn covers_with(&self, other: &Shape, is_spare: &impl Fn(&Shape) -> bool) -> bool {
        let (own, others) = (self.items(), other.items());
        if let ([own], [other]) = (own, others) {
            return own.covers_item(other, is_spare) || other.is_chosen() && is_spare(own);
        }
        // Bit `j` of `ends[i]`: the first `i` items of this shape cover the first `j` of the other.
        let mut ends = [0_u32; MAX_ITEMS + 1];
        ends[0] = 1;
        for (i, item) in own.iter().enumerate() {
            let starts = ends[i];
            for (j, next) in others.iter().enumerate().filter(|(j, _)| starts >> j & 1 == 1) {
                ends[i + 1] |= u32::from(item.covers_item(next, is_spare)) << (j + 1);
                for end in j + 2..=if item.is_stretchy() { others.len() } else { 0 } {
                    ends[i + 1] |= u32::from(item.marks.fit(&others[j..end])) << end;
                }
                for last in (i..own.len()).take_while(|&last| next.is_chosen() && is_spare(&own[last])) {
                    ends[last + 1] |= 1 << (j + 1);
                }
            }
        }
        ends[own.len()] >> others.len() & 1 == 1
    }

    /// Is it any stretch that the attacker knows?
    fn is_chosen(&self) -> bool {
        self.is_stretchy() && self.marks.known && self.marks.own == 0
    }

    fn covers_item(&self, other: &Shape, is_spare: &impl Fn(&Shape) -> bool) -> bool {
        let mut parts = self.parts.iter().zip(&other.parts);
        match self.head {
            None => other.sort.within(self.sort) && self.marks.fit(std::slice::from_ref(other)),
            head => head == other.head && parts.all(|(own, other)| own.covers_with(other, is_spare)),
        }
    }
}
