//! The arena that holds all terms, with a trail to undo bindings.
//!
//! A term is a header cell followed by one cell for each argument, or for a variable by its sort. Cells refer to each
//! other by distance, so a block of cells is renamed apart, with new variables and new fresh values, by copying it.

use std::sync::atomic::{AtomicBool, Ordering};

use smallvec::SmallVec;

use super::{Equation, Sort};

/// The address of a header cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub u32);

pub type Terms = SmallVec<[Term; 8]>;

/// The number of a function, a constant or a kind of fresh value.
pub type Sym = u32;

/// A range of cells that refers to nothing outside itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Block {
    pub start: u32,
    pub end: u32,
}

/// The distance from a block to its copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shift(pub u32);

impl std::ops::Add<Shift> for Term {
    type Output = Term;
    fn add(self, shift: Shift) -> Term {
        Term(self.0 + shift.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Var,
    /// A fresh value, which equals only itself.
    Name,
    /// A constant, or a function with no law of arrangement.
    Free,
    Cat,
    /// A COMM function, or a family of long-term values: its arguments are a set.
    Set,
    Kas,
    Exp,
    Xor,
}

/// The kind, symbol and arity of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Head(u32);

impl Head {
    pub const MAX_SYM: usize = 1 << 20;
    pub const MAX_ARITY: usize = 255;

    pub const fn new(kind: Kind, sym: Sym, arity: usize) -> Head {
        Head(kind as u32 | (arity as u32) << 3 | sym << 11)
    }

    pub fn kind(self) -> Kind {
        use Kind::*;
        [Var, Name, Free, Cat, Set, Kas, Exp, Xor][self.0 as usize & 7]
    }

    pub fn arity(self) -> usize {
        (self.0 >> 3) as usize & 255
    }

    pub fn sym(self) -> Sym {
        self.0 >> 11
    }

    pub const ZERO: Head = Head::new(Kind::Free, 0, 0);
    pub const CAT: Head = Head::new(Kind::Cat, 1, 2);
    pub const CON: Head = Head::new(Kind::Free, 2, 2);
    pub const XOR: Head = Head::new(Kind::Xor, 3, 2);
    pub const EXP: Head = Head::new(Kind::Exp, 4, 2);
    pub const KAP: Head = Head::new(Kind::Free, 5, 1);
    pub const KAS: Head = Head::new(Kind::Kas, 6, 2);

    /// Is it `{ }` or `[ ]`, which anyone can build and take apart?
    pub fn is_pair(self) -> bool {
        self == Head::CAT || self == Head::CON
    }
}

/// A law under which some constraint was dropped, so that a solution may not be real.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approximation {
    Concatenation,
    Exponents,
    Xor,
    WideSum,
    Rewriting,
    Inversion,
    Unconstrained,
    Typing,
    Arguments,
}

/// Marks a large term that is used more than once, so that walks remember having seen it.
const LARGE: u64 = 1 << 63;

#[derive(Clone, Debug, Default)]
pub struct Store {
    cells: Vec<u64>,
    trail: Vec<(u32, u64)>,
    /// The class of each symbol's values.
    pub classes: Vec<Sort>,
    /// What any part of a message can be, and what a sum can be.
    pub field: Sort,
    pub atom: Sort,
    /// What a `Nat` can be, and the class of any other power.
    pub nat: Sort,
    pub skey: Sort,
    pub(super) equations: Vec<Equation>,
    pub(super) progress: Progress,
    /// Sums and powers that were bound to variables, whose class may still change, with the sort that each must have.
    pub(super) fits: Vec<(Term, Sort)>,
    pub(super) overflow: Overflow,
}

/// Set for good once a term has had too many parts to list. No answer of the store can be trusted from then on.
#[derive(Debug, Default)]
pub(super) struct Overflow(pub AtomicBool);

impl Clone for Overflow {
    fn clone(&self) -> Self {
        Overflow(self.0.load(Ordering::Relaxed).into())
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    /// The number of equations that have been taken up.
    pub solved: u32,
    /// What it has cost to split repeated variables since no equation was left.
    pub splits: u8,
    /// How often a sum has had its variables changed.
    pub changes: u8,
    pub approximation: Option<Approximation>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    cells: u32,
    trail: u32,
    equations: u32,
    fits: u32,
    progress: Progress,
}

impl Store {
    /// The address of the next term.
    pub fn top(&self) -> u32 {
        self.cells.len() as u32
    }

    /// A store with the same symbols and no terms.
    pub fn emptied(&self) -> Store {
        let mut store = self.clone();
        store.clear();
        store
    }

    pub fn clear(&mut self) {
        self.undo(Mark::default());
    }

    /// After an overflow it is more than any limit.
    pub fn bytes(&self) -> usize {
        if self.has_overflowed() { usize::MAX } else { self.cells.len() * 8 + self.trail.len() * 16 }
    }

    pub fn has_overflowed(&self) -> bool {
        self.overflow.0.load(Ordering::Relaxed)
    }

    pub fn mark(&self) -> Mark {
        let (trail, equations, fits) = (self.trail.len() as u32, self.equations.len() as u32, self.fits.len() as u32);
        Mark { cells: self.top(), trail, equations, fits, progress: self.progress }
    }

    pub fn undo(&mut self, mark: Mark) {
        for (address, cell) in self.trail.drain(mark.trail as usize..).rev() {
            self.cells[address as usize] = cell;
        }
        self.cells.truncate(mark.cells as usize);
        self.equations.truncate(mark.equations as usize);
        self.fits.truncate(mark.fits as usize);
        self.progress = mark.progress;
    }

    /// The result of `attempt`, with all its effects undone.
    pub fn trial<T>(&mut self, attempt: impl FnOnce(&mut Store) -> T) -> T {
        let mark = self.mark();
        let result = attempt(self);
        self.undo(mark);
        result
    }

    /// Has a term that was there at the mark been bound or narrowed since?
    pub(super) fn has_changed_since(&self, mark: Mark) -> bool {
        self.fits.len() > mark.fits as usize
            || self.trail[mark.trail as usize..].iter().any(|&(address, _)| address < mark.cells)
    }

    /// Makes the bindings so far permanent.
    pub fn commit(&mut self) {
        self.trail.clear();
    }

    pub fn approximation(&self) -> Option<Approximation> {
        self.progress.approximation
    }

    /// Records that a constraint is dropped. It returns true, as a dropped constraint is met.
    pub fn approximate(&mut self, law: Approximation) -> bool {
        self.progress.approximation = Some(law);
        true
    }

    pub fn copy(&mut self, block: Block) -> Shift {
        let shift = Shift(self.top() - block.start);
        self.cells.extend_from_within(block.start as usize..block.end as usize);
        shift
    }

    /// Copies a block of another store.
    pub fn import(&mut self, from: &Store, block: Block) -> Block {
        let start = self.top();
        self.cells.extend_from_slice(&from.cells[block.start as usize..block.end as usize]);
        Block { start, end: self.top() }
    }

    pub fn variable(&mut self, sort: Sort) -> Term {
        let term = Term(self.top());
        self.cells.extend([u64::from(Head::new(Kind::Var, 0, 0).0) << 32, sort.0]);
        term
    }

    pub fn apply(&mut self, head: Head, args: &[Term]) -> Term {
        let term = Term(self.top());
        self.cells.push(u64::from(head.0) << 32);
        self.cells.extend(args.iter().map(|arg| u64::from(arg.0.wrapping_sub(term.0))));
        term
    }

    pub fn set_large(&mut self, term: Term) {
        self.write(term.0, self.cells[term.0 as usize] | LARGE);
    }

    pub fn is_large(&self, term: Term) -> bool {
        self.cells[term.0 as usize] & LARGE != 0
    }

    /// The head of the term itself, without following its binding.
    #[inline]
    pub fn head(&self, term: Term) -> Head {
        Head(((self.cells[term.0 as usize] & !LARGE) >> 32) as u32)
    }

    #[inline]
    pub fn kind(&self, term: Term) -> Kind {
        self.head(term).kind()
    }

    /// An argument, without following its binding.
    #[inline]
    pub fn raw_arg(&self, term: Term, index: usize) -> Term {
        Term(term.0.wrapping_add(self.cells[term.0 as usize + 1 + index] as u32))
    }

    #[inline]
    pub fn arg(&self, term: Term, index: usize) -> Term {
        self.follow(self.raw_arg(term, index))
    }

    pub fn args(&self, term: Term) -> Terms {
        (0..self.head(term).arity()).map(|index| self.arg(term, index)).collect()
    }

    /// The term at the end of the chain of bindings.
    #[inline]
    pub fn follow(&self, mut term: Term) -> Term {
        loop {
            match self.cells[term.0 as usize] as u32 {
                0 => return term,
                distance => term = Term(term.0.wrapping_add(distance)),
            }
        }
    }

    /// The classes that an unbound variable may take, or the one that another term has.
    pub fn sort(&self, term: Term) -> Sort {
        let head = self.head(term);
        match head.kind() {
            Kind::Var => Sort(self.cells[term.0 as usize + 1]),
            Kind::Exp => self.power_sort(term),
            Kind::Xor => self.atom,
            _ => self.classes[head.sym() as usize],
        }
    }

    /// Gives a value to a variable that only stands in for it.
    pub fn define(&mut self, variable: Term, value: Term) {
        self.link(variable, value);
    }

    /// Points an unbound variable, or a term known to be equal, at another term.
    pub(super) fn link(&mut self, from: Term, to: Term) {
        self.write(from.0, self.cells[from.0 as usize] | u64::from(to.0.wrapping_sub(from.0)));
    }

    pub(super) fn set_sort(&mut self, variable: Term, sort: Sort) {
        self.write(variable.0 + 1, sort.0);
    }

    fn write(&mut self, address: u32, cell: u64) {
        self.trail.push((address, std::mem::replace(&mut self.cells[address as usize], cell)));
    }
}

impl std::fmt::Display for Approximation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Approximation::Concatenation => "the associativity of { } on a variable that is repeated",
            Approximation::Exponents => "the law of ^ on a base with many unknown exponents",
            Approximation::Xor => "the laws of xor on a variable that is nested in its own sum",
            Approximation::WideSum => "xor on a value that is no atom",
            Approximation::Rewriting => "an axiom that can apply again and again",
            Approximation::Inversion => "INVERT on a term that an equation rewrites for some values",
            Approximation::Typing => "a rewrite that depends on what a sum or a power comes to",
            Approximation::Arguments => "the laws of a function on a value of another type than it is declared for",
            Approximation::Unconstrained => "a variable that a role uses although no message fixes its value",
        })
    }
}
