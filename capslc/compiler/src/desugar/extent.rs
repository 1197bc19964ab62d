//! How large a term is once its abbreviations are written out, found without writing them out.

use cil::limits::{MAX_DEPTH, MAX_TERM_SIZE};
use cil::prelude::CAT;
use cil::{Name, Term};

use crate::diagnostic::Diagnostic;
use crate::sources::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// How many names it has.
    pub size: usize,
    pub depth: usize,
    /// How many items it adds to a `cat`, each of which pushes the next one a level down.
    items: usize,
}

impl Extent {
    const NAME: Extent = Extent { size: 1, depth: 1, items: 1 };
    pub const BOUNDLESS: Extent = Extent { size: MAX_TERM_SIZE + 1, ..Extent::NAME };
    const TOO_DEEP: Extent = Extent { depth: MAX_DEPTH + 1, ..Extent::NAME };

    /// `abbreviation` gives the extent of each name that stands for a term. Past a limit the answer is only some extent
    /// that is past it too, so the time is bounded even for a term that shares its parts.
    pub fn of(term: &Term, abbreviation: &impl Fn(&Name) -> Option<Extent>) -> Extent {
        Extent::within(term, abbreviation, MAX_DEPTH)
    }

    fn within(term: &Term, abbreviation: &impl Fn(&Name) -> Option<Extent>, levels: usize) -> Extent {
        if levels == 0 {
            return Extent::TOO_DEEP;
        } else if let Some(name) = term.as_name() {
            return abbreviation(name).unwrap_or(Extent::NAME);
        }
        let is_cat = term.head == CAT;
        let mut whole = Extent { items: usize::from(!is_cat), ..Extent::NAME };
        for arg in &term.args {
            let part = Extent::within(arg, abbreviation, levels - 1);
            whole.size += part.size;
            whole.depth = whole.depth.max(part.depth + whole.items.max(1));
            whole.items += if is_cat { part.items } else { 0 };
            if whole.is_excessive() {
                break;
            }
        }
        whole
    }

    fn is_excessive(self) -> bool {
        self.size > MAX_TERM_SIZE || self.depth > MAX_DEPTH
    }

    /// The error for a term at `span` that is past a limit.
    pub fn refusal(self, span: Span) -> Option<Diagnostic> {
        let problem = if self.size > MAX_TERM_SIZE {
            format!("has more than {MAX_TERM_SIZE} names")
        } else if self.depth > MAX_DEPTH {
            format!("is more than {MAX_DEPTH} levels deep")
        } else {
            return None;
        };
        let note = "definitions, assigned variables and axioms count as written out, and each item of a list is one \
                    level below the item before it";
        Some(Diagnostic::error("E0116", span, format!("this term {problem}")).note(note))
    }
}
