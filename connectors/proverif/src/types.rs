//! CIL's tree of types in ProVerif, which has no subtypes.
//!
//! A *sort* is a type that the file declares. A value has one sort, and a type converter takes it to the sort above.
//! Matching a converter is then the test for a subtype. To keep converters few, only the types that tell values apart
//! become sorts, and each argument of a function or tuple has the least sort that covers what stands there. The
//! attacker loses nothing by that: any other application equals no honest term, so a new name serves as well.

use cil::plain::Plain;
use cil::prelude::{ATOM, CAT, FIELD, OBJECT, PED, PK, PRINCIPAL, SD, SE, SK, TAPE};
use cil::{Name, Property, Term};
use rustc_hash::FxHashMap;

/// Types that become sorts only if a variable has them.
const STRUCTURAL: [&str; 3] = [ATOM, "List", TAPE];

pub struct Types<'a> {
    plain: &'a Plain<'a>,
    pub sorts: Vec<Name>,
    /// The sorts that have honest and exposed principals of their own.
    pub kinds: Vec<Name>,
    /// The least sort that covers all principals.
    pub principal: Name,
    /// Whether tuples are pairs nested to the right.
    nested: bool,
    /// Whether `ped`, and whether `se` and `sd`, may cancel, so that their values are any `Field`.
    raw: [bool; 2],
    /// The types that stand at each argument, by function or tuple length.
    seen: FxHashMap<(Name, usize), Vec<Name>>,
}

impl<'a> Types<'a> {
    pub fn new(plain: &'a Plain<'a>, nested: bool) -> Self {
        let subterms = || plain.terms().flat_map(Term::subterms);
        let raw = [
            subterms().any(|term| term.head == PED && plain.may_cancel(term)),
            subterms().any(|term| term.head == SD || term.head == SE && plain.may_cancel(term)),
        ];
        let (sorts, kinds, seen) = Default::default();
        let mut types = Types { plain, sorts, kinds, principal: PRINCIPAL.into(), nested, raw, seen };
        let mut pending: Vec<&Term> = plain.terms().collect();
        while let Some(term) = pending.pop() {
            let parts = types.parts(term);
            for (position, part) in parts.iter().enumerate() {
                let ty = types.type_of(part);
                add(types.seen.entry((former(&term.head, parts.len()), position)).or_default(), ty);
            }
            pending.extend(parts);
        }
        types.cover_built_in_laws();
        types.choose_sorts();
        types
    }

    /// The arguments of a function, or the members of the tuple that stands for a `cat`.
    pub fn parts<'t>(&self, term: &'t Term) -> Vec<&'t Term> {
        if term.head == CAT && !self.nested { term.items() } else { term.args.iter().collect() }
    }

    /// May this cipher cancel somewhere in the protocol?
    pub fn is_raw(&self, cipher: &str) -> bool {
        cipher == PED && self.raw[0] || (cipher == SE || cipher == SD) && self.raw[1]
    }

    /// The nearest sort at or above a type.
    pub fn sort(&self, ty: &str) -> Name {
        let found = self.plain.signature().supertypes(ty).find(|ty| self.sorts.contains(ty));
        found.cloned().unwrap_or_else(|| OBJECT.into())
    }

    pub fn sort_of(&self, term: &Term) -> Name {
        self.sort(&self.type_of(term))
    }

    /// The sort of a function's argument.
    pub fn argument(&self, function: &str, position: usize) -> Name {
        self.sort(&self.argument_type(function, position))
    }

    /// The sort that a part of this term must be converted to. Tuples are overloaded, so a member only rises to the
    /// highest type above its own that stands at the same place in some tuple of that length.
    pub fn slot(&self, term: &Term, parts: &[&Term], position: usize) -> Name {
        if term.head != CAT {
            return self.argument(&term.head, position);
        }
        let own = self.type_of(parts[position]);
        let seen = self.seen.get(&(former(CAT, parts.len()), position)).map_or(&[][..], Vec::as_slice);
        let seen: Vec<_> = seen.iter().map(|ty| self.sort(ty)).collect();
        let above = self.plain.signature().supertypes(&own).filter(|ty| seen.contains(ty));
        self.sort(above.last().unwrap_or(&own))
    }

    /// The least sort that covers all of these.
    pub fn common(&self, sorts: &[Name]) -> Name {
        self.sort(&self.least_above(sorts))
    }

    /// The sorts from `from` up to `to`, both included.
    pub fn ladder(&self, from: &str, to: &str) -> Vec<&Name> {
        let signature = self.plain.signature();
        let rungs = signature.supertypes(from).take_while(|ty| signature.is_subtype(ty, to));
        rungs.filter(|ty| self.sorts.contains(ty) || *ty == OBJECT).collect()
    }

    fn type_of(&self, term: &Term) -> Name {
        if self.is_raw(&term.head) { FIELD.into() } else { self.plain.type_of(term).into() }
    }

    fn least_above(&self, types: &[Name]) -> Name {
        let signature = self.plain.signature();
        let mut above = types.first().into_iter().flat_map(|first| signature.supertypes(first));
        let found = above.find(|above| types.iter().all(|ty| signature.is_subtype(ty, above)));
        found.cloned().unwrap_or_else(|| OBJECT.into())
    }

    fn argument_type(&self, function: &str, position: usize) -> Name {
        match self.seen.get(&(former(function, 0), position)) {
            Some(types) => self.least_above(types),
            None => self.plain.symbol(function).map_or(FIELD.into(), |symbol| symbol.args[position].clone()),
        }
    }

    /// Widens the arguments that a law without an axiom moves about.
    fn cover_built_in_laws(&mut self) {
        let mut widen = |to: (&str, usize), from: (&str, usize)| {
            let types = self.seen.get(&(from.0.into(), from.1)).cloned().unwrap_or_default();
            types.into_iter().for_each(|ty| add(self.seen.entry((to.0.into(), to.1)).or_default(), ty));
        };
        let used = self.plain.used();
        let commutative = used.iter().filter(|symbol| symbol.has(Property::Comm)).map(|symbol| symbol.name.as_str());
        let swapped = commutative.map(|name| ((name, 0), (name, 1)));
        for (one, other) in swapped.chain([(("kap", 0), ("kas", 1))]) {
            widen(one, other);
            widen(other, one);
        }
        for cipher in [PED, SE].into_iter().filter(|cipher| self.is_raw(cipher)).collect::<Vec<_>>() {
            add(self.seen.entry((cipher.into(), 1)).or_default(), FIELD.into());
        }
        for (function, position, ty) in [(PED, 0, "Pkey"), ("pub", 0, "Pkey"), ("kas", 0, "Pval"), ("exp", 0, "Skey")] {
            if let Some(types) = self.seen.get_mut(&(function.into(), position)) {
                add(types, ty.into());
            }
        }
    }

    fn choose_sorts(&mut self) {
        let signature = self.plain.signature();
        let mut sorts = vec![Name::from(FIELD)];
        let mut kinds = Vec::new();
        for symbol in self.plain.used() {
            if symbol.is_variable() || !STRUCTURAL.contains(&symbol.ty.as_str()) {
                add(&mut sorts, symbol.ty.clone());
            }
            if signature.is_subtype(&symbol.ty, PRINCIPAL) {
                add(&mut kinds, symbol.ty.clone());
            }
        }
        let mut arguments: Vec<_> = self.seen.iter().filter(|((former, _), _)| !former.starts_with('(')).collect();
        arguments.sort();
        let arguments = arguments.into_iter().map(|(_, types)| self.least_above(types));
        let numerals = self.plain.terms().flat_map(Term::subterms).find(|term| term.is_numeral());
        let numerals = numerals.map(|numeral| self.type_of(numeral));
        for ty in arguments.chain(numerals).filter(|ty| !STRUCTURAL.contains(&ty.as_str())) {
            add(&mut sorts, ty);
        }
        self.principal = self.least_above(&kinds);
        add(&mut sorts, self.principal.clone());
        (self.sorts, self.kinds) = (sorts, kinds);
    }
}

/// The key under which arguments are pooled. The two halves of a key pair or cipher share theirs.
fn former(head: &str, parts: usize) -> Name {
    match head {
        CAT => format!("({parts})").into(),
        SD => SE.into(),
        SK => PK.into(),
        other => other.into(),
    }
}

fn add(types: &mut Vec<Name>, ty: Name) {
    if !types.contains(&ty) {
        types.push(ty);
    }
}
