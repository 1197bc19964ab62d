//! The values of a state.
//!
//! A state lists all that its role holds, so the states of a long role have quadratically many values. Most states only
//! extend the one before. They can then be prefixes of one list, and a pass can skip what two of them share.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use crate::Term;

/// A list of terms. Its clones and prefixes share its memory.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Vec<Term>")]
pub struct Values {
    whole: Arc<[Term]>,
    len: usize,
}

impl Values {
    /// At most this many of the first values.
    pub fn prefix(&self, len: usize) -> Values {
        Values { whole: self.whole.clone(), len: len.min(self.len) }
    }

    /// How many values at the start the two have in common. That takes no time if they are prefixes of one list.
    pub fn common_len(&self, other: &Values) -> usize {
        if Arc::ptr_eq(&self.whole, &other.whole) {
            return self.len.min(other.len);
        }
        self.iter().zip(other).take_while(|(one, other)| one == other).count()
    }
}

impl Deref for Values {
    type Target = [Term];

    fn deref(&self) -> &[Term] {
        &self.whole[..self.len]
    }
}

impl<'v> IntoIterator for &'v Values {
    type Item = &'v Term;
    type IntoIter = std::slice::Iter<'v, Term>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl From<Vec<Term>> for Values {
    fn from(terms: Vec<Term>) -> Values {
        Values { len: terms.len(), whole: terms.into() }
    }
}

impl FromIterator<Term> for Values {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Values {
        Vec::from_iter(terms).into()
    }
}

impl PartialEq for Values {
    fn eq(&self, other: &Values) -> bool {
        self.len == other.len && self.common_len(other) == self.len
    }
}

impl Eq for Values {}

impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::terms;

    #[test]
    fn sharing_changes_no_answer() {
        let whole = Values::from(terms("A, B, N"));
        assert_eq!(whole.prefix(2), terms("A, B").into());
        assert_ne!(whole.prefix(2), whole);
        assert_eq!(whole.prefix(1).prefix(2).len(), 1);
        assert_eq!(whole.common_len(&whole.prefix(2)), 2);
        assert_eq!(whole.common_len(&terms("A, UNK, N").into()), 1);
    }
}
