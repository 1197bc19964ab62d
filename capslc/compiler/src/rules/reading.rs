//! How a role reads a message, or the left side of an assignment.
//!
//! First it takes out all that it can, in any order, until nothing more opens. Then it accounts for each part,
//! smallest first: the part is one that it can compute, or one that it has opened. What an opened part still hides,
//! such as the random coins of a cipher, the role cannot check, so the pattern has a variable of its own there.
//! `leeway` has the parts that no pattern describes.

use cil::prelude::{FIELD, KEYPAIR, PED, PUB, SK};
use cil::{Name, Statement, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::extraction::{Extraction, extract};
use super::generated::Generated;
use super::knowledge::{Knowledge, Solver};
use super::leeway;
use super::theory::{Opener, Theory};
use crate::desugar::extent::Extent;
use crate::desugar::terms::{apply, substitute};

#[derive(Default)]
pub struct Reading {
    /// One for each field, unless there is an obstacle.
    pub patterns: Vec<Term>,
    /// What must hold besides, for the role to read the fields in this way.
    pub tests: Vec<Statement>,
    /// The variables that the role learns, in the order in which they are written.
    pub learned: Vec<Name>,
    /// Those of them that it gets by undoing `xor` or `+ - * /`.
    pub undone: Vec<Name>,
    /// A new slot, with its value, for each part that its variables do not express.
    pub kept: Vec<(Name, Term)>,
    /// What the role holds or computes, and so compares.
    pub checked: Vec<Term>,
    /// What an opened part hides although the role might be expected to check it.
    pub unchecked: Vec<Term>,
    /// The definitions that it takes as plain variables, although they are signatures that it could check.
    pub unverified: Vec<Name>,
    pub obstacle: Option<Obstacle>,
}

pub enum Obstacle {
    /// The part opens, but only with this key.
    Locked { part: Term, key: Term },
    /// Nothing opens the part, and to compute it the role would need this.
    Opaque { part: Term, missing: Term },
    /// This item of a `cat` may be several atoms, and more follow it.
    Unbounded { item: Term },
}

/// Reads the fields, and adds what they give to the role's knowledge.
pub fn read<'m>(fields: &[Term], knowledge: &mut Knowledge<'m>, theory: &Theory<'m>, names: &mut Generated) -> Reading {
    let (mut learned, mut defined): (FxHashSet<Name>, Vec<(Name, &Term)>) = Default::default();
    let extraction = loop {
        let extraction = extract(fields, knowledge, theory);
        let solver = knowledge.solver(theory).with_extracted(&extraction.terms);
        let is_plain = |name: &&Name| knowledge.definition(name).is_some_and(|value| solver.compute(value).is_err());
        let plain: Vec<Name> = extraction.order.iter().filter_map(Term::as_name).filter(is_plain).cloned().collect();
        if plain.is_empty() {
            break extraction;
        }
        // The role cannot see through these after all, so it starts again with them as values of their own.
        defined.extend(plain.iter().filter_map(|name| Some((name.clone(), knowledge.definition(name)?))));
        knowledge.held.extend(plain.iter().cloned());
        learned.extend(plain);
    };
    for name in extraction.order.iter().filter_map(Term::as_name) {
        let is_own = theory.signature().is_variable(name) && knowledge.definition(name).is_none();
        if is_own && knowledge.held.insert(name.clone()) {
            learned.insert(name.clone());
        }
    }

    // By now the role may see more of a part that it once kept, so it reads that again and compares.
    let is_kept = |part: &&Term| knowledge.parts.get(part).is_some_and(|slot| slot.args.is_empty());
    let kept: Vec<&Term> = extraction.order.iter().filter(|part| !part.args.is_empty()).filter(is_kept).collect();
    let earlier: Vec<(Term, Term)> = kept.into_iter().filter_map(|part| knowledge.parts.remove_entry(part)).collect();

    let mut reader = Reader { knowledge, theory, names, reading: Reading::default() };
    reader.account_for(&extraction, &learned);
    let Reader { knowledge, mut reading, .. } = reader;
    if let Some(item) = extraction.unbounded {
        reading.obstacle = Some(Obstacle::Unbounded { item });
    }
    let solver = knowledge.solver(theory);
    let pattern = |field: &Term| write_out(solver.compute(field).unwrap_or_else(|_| field.clone()), &reading.kept);
    reading.patterns = fields.iter().map(pattern).collect();
    let is_signed =
        |term: &Term| term.head == PED && term.args[0].head == SK && solver.compute(&term.args[0].args[0]).is_ok();
    reading.unverified = defined.into_iter().filter(|(_, value)| is_signed(value)).map(|(name, _)| name).collect();
    let is_same = |(part, slot): (Term, Term)| Statement::Equal(pattern(&part), slot);
    let is_paired = |key: Term| Statement::Boolean(Term::apply(KEYPAIR, [key.clone(), Term::apply(PUB, [key])]));
    let openings = reading.tests.iter().map(|test| test.map_terms(&pattern));
    let tests = openings.chain(earlier.into_iter().map(is_same));
    reading.tests = tests.chain(extraction.foreign_keys.into_iter().map(is_paired)).collect();
    for (built, slot) in rebuilt(&reading.checked, knowledge, theory) {
        let test = Statement::Equal(write_out(built, &reading.kept), write_out(slot, &reading.kept));
        reading.tests.extend((!reading.tests.contains(&test)).then_some(test));
    }
    let matched = reading.patterns.iter().chain(reading.tests.iter().flat_map(Statement::terms));
    let written = matched.flat_map(Term::subterms).filter_map(Term::as_name);
    reading.learned = written.filter(|&name| learned.remove(name)).cloned().collect();
    reading.undone = reading.learned.iter().filter(|&name| !extraction.plain.contains(name)).cloned().collect();
    reading
}

/// Each part of what the role compares that it has kept and by now can build, as it builds it and with its slot. The two
/// must match.
fn rebuilt<'m>(compared: &[Term], knowledge: &Knowledge<'m>, theory: &Theory<'m>) -> Vec<(Term, Term)> {
    let solver = knowledge.solver(theory).rebuilding(true);
    let pair = |part: &Term| {
        let slot = knowledge.parts.get(part).filter(|slot| slot.args.is_empty())?;
        Some((solver.compute_as_written(part).ok().filter(|built| built != slot)?, slot.clone()))
    };
    compared.iter().flat_map(Term::subterms).filter(|term| !term.args.is_empty()).filter_map(pair).collect()
}

/// Replaces the slots of parts that are only now being received by the patterns of those parts.
fn write_out(term: Term, kept: &[(Name, Term)]) -> Term {
    if kept.is_empty() { term } else { substitute(&term, &|name| cil::algebra::bound(kept, name).cloned()) }
}

struct Reader<'a, 'm> {
    knowledge: &'a mut Knowledge<'m>,
    theory: &'a Theory<'m>,
    names: &'a mut Generated,
    reading: Reading,
}

/// A position in the `whole` of an opener that the role has used.
type View<'a> = (&'a Opener, &'a Term);

impl Reader<'_, '_> {
    fn account_for(&mut self, extraction: &Extraction, learned: &FxHashSet<Name>) {
        let size = |term: &Term| Extent::of(term, &|name| self.knowledge.definitions.extent(name)).size;
        let mut parts: Vec<(usize, &Term)> = extraction.order.iter().enumerate().collect();
        parts.sort_by_cached_key(|&(_, part)| size(part));
        let (mut obstacles, mut checked) = (FxHashMap::default(), Vec::new());
        for (position, part) in parts {
            let solver = self.knowledge.solver(self.theory);
            if part.args.is_empty() || solver.compute_as_written(part).is_ok() {
                let has_news = part.subterms().any(|inner| learned.contains(&inner.head));
                let openings = || self.knowledge.solver(self.theory).with_extracted(&extraction.terms).openings(part);
                let is_shut = || !part.args.is_empty() && openings().iter().all(|it| it.missing.is_some());
                checked.extend((!has_news || is_shut()).then_some(position));
                continue;
            }
            let expressed = match solver.compute(part) {
                Ok(computed) => computed,
                Err(missing) => self.opened(part, missing, extraction).unwrap_or_else(|obstacle| {
                    obstacles.insert(position, obstacle);
                    part.clone()
                }),
            };
            self.knowledge.parts.insert(part.clone(), expressed);
        }
        checked.sort_unstable();
        self.reading.checked = checked.into_iter().map(|position| extraction.order[position].clone()).collect();
        // A key may be missing only because it lies in a later part that does not open.
        let is_shut_in = |key: &Term, own: usize| {
            let mut others = obstacles.keys().filter(|&&other| other != own).map(|&other| &extraction.order[other]);
            others.any(|part| part.args.iter().skip(1).flat_map(Term::subterms).any(|inner| inner == key))
        };
        let follows = |(&own, obstacle): (&usize, &Obstacle)| {
            (matches!(obstacle, Obstacle::Locked { key, .. } if is_shut_in(key, own)), own)
        };
        let first = obstacles.iter().map(follows).min();
        self.reading.obstacle = first.and_then(|(_, position)| obstacles.remove(&position));
    }

    /// How the role's state expresses a part that it cannot compute, if it can open it.
    fn opened(&mut self, part: &Term, missing: Term, extraction: &Extraction) -> Result<Term, Obstacle> {
        let openings = self.knowledge.solver(self.theory).with_extracted(&extraction.terms).openings(part);
        let (used, locked): (Vec<_>, Vec<_>) = openings.into_iter().partition(|opening| opening.missing.is_none());
        if used.iter().all(|opening| opening.opener.part.is_none()) {
            let key = locked.into_iter().filter(|opening| opening.opener.part.is_some()).find_map(|o| o.missing);
            let part = part.clone();
            return Err(match key {
                Some(key) => Obstacle::Locked { part, key },
                None => Obstacle::Opaque { part, missing },
            });
        }
        let solver = self.knowledge.solver(self.theory);
        if !leeway::suit_a_pattern(&solver, &used) {
            let (value, tests) = leeway::as_tests(&solver, &used, self.names);
            // The tests of the parts inside this one need its result.
            self.reading.tests.splice(..0, tests);
            return Ok(self.keep(value));
        }
        let views: Vec<View> = used.iter().map(|opening| (opening.opener, &opening.opener.whole)).collect();
        let mut hidden = Vec::new();
        let pattern = visible(&solver, part, FIELD, &views, self.names, &mut hidden);
        if hidden.is_empty() {
            return Ok(pattern);
        }
        let is_coin =
            |term: &Term| self.theory.signature().is_variable(&term.head) && !self.knowledge.held.contains(&term.head);
        self.reading.unchecked.extend(hidden.into_iter().filter(|term| !is_coin(term)));
        Ok(self.keep(pattern))
    }

    /// A new slot for the part that has this pattern.
    fn keep(&mut self, pattern: Term) -> Term {
        let slot = self.names.variable("Part", FIELD, self.theory);
        self.reading.kept.push((slot.clone(), write_out(pattern, &self.reading.kept)));
        Term::name(slot)
    }
}

/// The pattern for a position of type `ty` in an opened part: the term as far as the views show it, and a new variable
/// for each piece that they leave `hidden`.
fn visible(
    solver: &Solver,
    term: &Term,
    ty: &str,
    views: &[View],
    names: &mut Generated,
    hidden: &mut Vec<Term>,
) -> Term {
    let theory = solver.theory;
    let is_shown = |&(opener, at): &View| {
        let is_in_key = || opener.keys.iter().flat_map(Term::subterms).any(|inner| inner == at);
        opener.part.as_ref() == Some(at) || is_in_key() || at.args.is_empty() && !theory.is_pattern_variable(&at.head)
    };
    let shown = || solver.compute(term).ok().or_else(|| solver.knowledge.express(term, theory));
    if let Some(pattern) = views.iter().any(is_shown).then(shown).flatten() {
        return pattern;
    }
    let has_view = |form: &Term| !form.args.is_empty() && views.iter().any(|(_, at)| at.head == form.head);
    let Some(form) = solver.unfoldings(term).find(has_view) else {
        hidden.push(term.clone());
        return Term::name(names.variable("Unread", ty, theory));
    };
    let types = theory.signature().get(&form.head).map_or(&[][..], |function| &function.args);
    let args = form.args.iter().zip(types).enumerate().map(|(position, (arg, ty))| {
        let inner =
            views.iter().filter(|(_, at)| at.head == form.head).map(|&(opener, at)| (opener, &at.args[position]));
        visible(solver, arg, ty, &inner.collect::<Vec<_>>(), names, hidden)
    });
    apply(&form.head, args.collect())
}
