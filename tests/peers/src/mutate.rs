//! Small random changes to the text of a protocol, of the kinds that designers make by mistake.

use std::ops::Range;

use capslc_compiler::sources::FileId;
use capslc_compiler::syntax::ast::{BranchKind, DeclarationKind, Module, StepKind, Steps, Term, TermKind};
use capslc_compiler::syntax::parse;
use fastrand::Rng;

const TYPES: [&str; 7] = ["Nonce", "Nonce, CRYPTO", "Skey, FRESH", "Timestamp", "Atom", "Atom, FRESH, CRYPTO", "Field"];

/// New text for some places, which do not overlap.
type Edits = Vec<(Range<usize>, String)>;

/// Drops, swaps, replaces, retypes or unprotects a field, or changes a key. The result need not compile.
pub fn mutate(text: &str, rng: &mut Rng) -> Option<String> {
    let modules = parse(FileId::PRELUDE, text).modules;
    let mut mutator = Mutator { text, rng, messages: Vec::new(), terms: Vec::new() };
    modules.iter().for_each(|module| mutator.collect(&module.messages));
    let mut edits = match mutator.rng.u8(..10) {
        0..=4 => mutator.rearrange(),
        5 => mutator.retype(&modules),
        6 | 7 => mutator.unprotect(),
        _ => mutator.change_key(),
    }?;
    edits.sort_by_key(|(place, _)| std::cmp::Reverse(place.start));
    let mut mutant = text.to_owned();
    edits.into_iter().for_each(|(place, new)| mutant.replace_range(place, &new));
    (mutant != text).then_some(mutant)
}

struct Mutator<'a> {
    text: &'a str,
    rng: &'a mut Rng,
    /// The fields of each message.
    messages: Vec<&'a [Term]>,
    /// Every term in a message.
    terms: Vec<&'a Term>,
}

impl<'a> Mutator<'a> {
    fn collect(&mut self, steps: &'a Steps) {
        for step in &steps.steps {
            let StepKind::Message(message) = &step.kind else { continue };
            self.messages.push(&message.fields);
            let mut pending: Vec<_> = message.fields.iter().collect();
            while let Some(term) = pending.pop() {
                self.terms.push(term);
                match &term.kind {
                    TermKind::Name(_) | TermKind::Number(_) => {}
                    TermKind::Call { args, .. } => pending.extend(args),
                    TermKind::Group { items, key, .. } => {
                        pending.extend(items.iter().chain(key.iter().map(|k| &k.term)))
                    }
                    TermKind::Binary(a, _, b) | TermKind::Percent { sent: a, received: b } => pending.extend([&**a, b]),
                }
            }
        }
        if let Some(BranchKind::If { then, otherwise, .. }) = steps.branch.as_ref().map(|branch| &branch.kind) {
            [then].into_iter().chain(otherwise).for_each(|steps| self.collect(steps));
        }
    }

    fn quote(&self, term: &Term) -> &'a str {
        &self.text[term.span.range()]
    }

    fn pick<T>(&mut self, part: impl Fn(&'a Term) -> Option<T>) -> Option<T> {
        self.rng.choice(self.terms.iter().filter_map(|term| part(term)).collect::<Vec<_>>())
    }

    /// A ciphertext, with its items and its key.
    fn ciphertext(&mut self) -> Option<(&'a Term, &'a [Term], &'a Term)> {
        self.pick(|term| match &term.kind {
            TermKind::Group { items, key: Some(key), .. } => Some((term, &items[..], &key.term)),
            _ => None,
        })
    }

    /// Changes a part of a term. Mostly its copies change too, so that the protocol still runs.
    fn edit(&mut self, term: &Term, part: Range<usize>, new: &str) -> Edits {
        let (start, alone) = (term.span.range().start, self.rng.u8(..8) == 0);
        let is_copy =
            |other: &&&Term| if alone { other.span == term.span } else { self.quote(other) == self.quote(term) };
        let place =
            |copy: &Term| copy.span.range().start + (part.start - start)..copy.span.range().start + (part.end - start);
        self.terms.iter().filter(is_copy).map(|copy| (place(copy), new.to_owned())).collect()
    }

    /// Drops, swaps or replaces an item of a message or of a `{ }`.
    fn rearrange(&mut self) -> Option<Edits> {
        let (whole, items) = if self.rng.u8(..4) == 0 {
            (None, *self.rng.choice(&self.messages)?)
        } else {
            self.pick(|term| {
                if let TermKind::Group { items, .. } = &term.kind { Some((Some(term), &items[..])) } else { None }
            })?
        };
        let mut texts: Vec<_> = items.iter().map(|item| self.quote(item)).collect();
        let (one, other) = (self.rng.usize(..texts.len()), self.rng.usize(..texts.len()));
        match self.rng.u8(..5) {
            0 | 1 if texts.len() > 1 => drop(texts.remove(one)),
            2 | 3 if one != other => texts.swap(one, other),
            _ => {
                texts[one] =
                    self.pick(|term| if let TermKind::Name(name) = &term.kind { Some(&name.name) } else { None })?
            }
        }
        let (place, new) = (extent(items), texts.join(", "));
        Some(match whole {
            Some(term) => self.edit(term, place, &new),
            None => vec![(place, new)],
        })
    }

    /// Declares one variable anew, with another type.
    fn retype(&mut self, modules: &[Module]) -> Option<Edits> {
        let declarations = modules.iter().flat_map(|module| &module.declarations).filter_map(|it| match &it.kind {
            DeclarationKind::Variables { names, .. } => Some((it.span.range(), names)),
            _ => None,
        });
        let (place, names) = self.rng.choice(declarations.collect::<Vec<_>>())?;
        let rest = &self.text[names.last()?.span.range().end..place.end];
        let mut kept: Vec<_> = names.iter().map(|name| name.name.as_str()).collect();
        let retyped = format!("{}: {}", kept.remove(self.rng.usize(..kept.len())), self.rng.choice(TYPES)?);
        Some(vec![(place, if kept.is_empty() { retyped } else { format!("{}{rest}; {retyped}", kept.join(", ")) })])
    }

    /// Takes away an encryption, or sends one of its items in clear as well.
    fn unprotect(&mut self) -> Option<Edits> {
        let (term, items, _) = self.ciphertext()?;
        if self.rng.bool() {
            return Some(self.edit(term, term.span.range(), &format!("{{{}}}", &self.text[extent(items)])));
        }
        let end =
            self.messages.iter().map(|fields| extent(fields)).find(|it| it.contains(&term.span.range().start))?.end;
        let item = self.rng.choice(items)?;
        Some(vec![(end..end, format!(", {}", self.quote(item)))])
    }

    /// Uses another key of the protocol, the other half of a key pair, or a function's arguments reversed.
    fn change_key(&mut self) -> Option<Edits> {
        let (term, _, key) = self.ciphertext()?;
        let new = match &key.kind {
            TermKind::Call { function, args } if self.rng.bool() => {
                let halves = [("pk", "sk"), ("sk", "pk")];
                let function =
                    halves.iter().find(|half| half.0 == function.name).map_or(&*function.name, |half| half.1);
                format!("{function}({})", args.iter().rev().map(|arg| self.quote(arg)).collect::<Vec<_>>().join(", "))
            }
            _ => {
                let (_, _, other) = self.ciphertext()?;
                self.quote(other).to_owned()
            }
        };
        Some(self.edit(term, key.span.range(), &new))
    }
}

fn extent(items: &[Term]) -> Range<usize> {
    items[0].span.range().start..items[items.len() - 1].span.range().end
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const TEXT: &str = "PROTOCOL P; VARIABLES A, B: PKUser; M, N: Nonce; MESSAGES A -> B: {M, N}pk(B); END;";

    #[test]
    fn every_kind_of_change_is_made() {
        let mut rng = Rng::with_seed(1);
        let mutants: BTreeSet<_> = (0..2000).filter_map(|_| mutate(TEXT, &mut rng)).collect();
        for (old, new) in [
            ("{M, N}", "{N}"),
            ("{M, N}", "{N, M}"),
            ("{M, N}", "{M, B}"),
            ("M, N: Nonce", "M: Nonce; N: Atom"),
            ("}pk(B)", "}"),
            ("pk(B)", "pk(B), N"),
            ("pk(B)", "sk(B)"),
        ] {
            assert!(mutants.contains(&TEXT.replace(old, new)), "{old} never becomes {new}");
        }
    }

    #[test]
    fn a_seed_fixes_the_mutants() {
        let mutants = |seed| {
            let mut rng = Rng::with_seed(seed);
            (0..20).map(|_| mutate(TEXT, &mut rng)).collect::<Vec<_>>()
        };
        assert_eq!(mutants(7), mutants(7));
        assert_ne!(mutants(7), mutants(8));
    }
}
