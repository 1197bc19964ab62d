//! CIL as one term for each spec: SRI's seven parts, and `notes` for all else that the model carries.

mod cursor;
mod expression;
mod notes;
mod read;
mod tree;
mod write;

use std::fmt::{self, Display};

pub(super) use expression::Expression;
pub(super) use read::read;

/// Displays `head(item,item,..)`.
struct List<I>(&'static str, I);

impl<I: IntoIterator<Item: Display> + Clone> Display for List<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)?;
        f.write_str("(")?;
        for (i, item) in self.1.clone().into_iter().enumerate() {
            if i > 0 {
                f.write_str(",")?;
            }
            item.fmt(f)?;
        }
        f.write_str(")")
    }
}
