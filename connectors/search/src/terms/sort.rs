//! Sorts: sets of classes of values, so that the meet of two types is an intersection of bits.
//!
//! Each value is in exactly one class. There is one for each type in use, two for a type of principals (honest and
//! exposed), and a few for values that the laws single out.

use std::ops::{BitAnd, BitOr, Sub};

use cil::{Name, Signature, prelude};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sort(pub u64);

impl Sort {
    pub const NONE: Sort = Sort(0);
    pub const CAT: Sort = Sort(1);
    /// The values of `xor` and `+ - * /`, and `0`.
    pub const BITS: Sort = Sort(2);
    /// The keys that the law of `pub` does not apply to.
    pub const PAIRED_KEY: Sort = Sort(4);
    const SPECIAL: usize = 3;

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn meets(self, other: Sort) -> bool {
        self.0 & other.0 != 0
    }

    pub fn within(self, other: Sort) -> bool {
        self.0 & !other.0 == 0
    }
}

impl BitAnd for Sort {
    type Output = Sort;
    fn bitand(self, other: Sort) -> Sort {
        Sort(self.0 & other.0)
    }
}

impl BitOr for Sort {
    type Output = Sort;
    fn bitor(self, other: Sort) -> Sort {
        Sort(self.0 | other.0)
    }
}

impl Sub for Sort {
    type Output = Sort;
    fn sub(self, other: Sort) -> Sort {
        Sort(self.0 & !other.0)
    }
}

/// The values whose least type is `ty`.
#[derive(Clone, Debug)]
pub struct Class {
    pub sort: Sort,
    pub ty: Name,
}

#[derive(Clone, Debug, Default)]
pub struct Sorts {
    /// Supertypes come before their subtypes.
    pub classes: Vec<Class>,
    /// Each type in use, with the classes of its values.
    types: Vec<(Name, Sort)>,
    pub honest: Sort,
    pub exposed: Sort,
    pub everything: Sort,
    pub nat: Sort,
    /// The class of `Skey` itself.
    pub skey: Sort,
}

impl Sorts {
    /// `types` must hold every type of a value or variable. `None` if there are too many for one word.
    pub fn new(signature: &Signature, types: &[&Name], bits_in_play: bool) -> Option<Sorts> {
        let mut chains: Vec<Vec<&Name>> = types.iter().map(|ty| signature.supertypes(ty).collect()).collect();
        chains.retain(|chain| !chain.is_empty());
        chains.sort_by_key(Vec::len);
        let types = chains.iter().map(|chain| (chain[0].clone(), Sort::NONE)).collect();
        let mut sorts = Sorts { types, ..Sorts::default() };
        let mut unused = (Sort::SPECIAL..64).map(|bit| Sort(1 << bit));
        for chain in &chains {
            let is = |ty: &str| chain.iter().any(|name| *name == ty);
            let mut sort = unused.next()?;
            sorts.classes.push(Class { sort, ty: chain[0].clone() });
            if is(prelude::PRINCIPAL) {
                let exposed = unused.next()?;
                sorts.classes.push(Class { sort: exposed, ty: chain[0].clone() });
                (sorts.honest, sorts.exposed) = (sorts.honest | sort, sorts.exposed | exposed);
                sort = sort | exposed;
            } else if is(prelude::ATOM) && bits_in_play {
                sort = sort | Sort::BITS;
            }
            if chain[0] == prelude::PKEY {
                sort = sort | Sort::PAIRED_KEY;
            } else if signature.get(prelude::CAT).is_some_and(|cat| cat.ty == *chain[0]) {
                sort = sort | Sort::CAT;
            }
            for (_, members) in sorts.types.iter_mut().filter(|(ty, _)| is(ty)) {
                *members = *members | sort;
            }
        }
        sorts.everything = sorts.types.iter().fold(Sort::NONE, |all, &(_, sort)| all | sort);
        sorts.nat = sorts.of_type(prelude::NAT);
        sorts.skey = sorts.class(prelude::SKEY, false);
        Some(sorts)
    }

    /// What a variable of the type can take.
    pub fn of_type(&self, ty: &str) -> Sort {
        self.types.iter().find(|(name, _)| name == ty).map_or(Sort::NONE, |&(_, sort)| sort)
    }

    /// The class of a value of exactly this type. Only a principal can be `exposed`.
    pub fn class(&self, ty: &str, exposed: bool) -> Sort {
        let mut classes = self.classes.iter().filter(|class| class.ty == ty).map(|class| class.sort);
        if exposed { classes.next_back() } else { classes.next() }.unwrap_or_default()
    }

    pub fn principals(&self) -> Sort {
        self.honest | self.exposed
    }
}
