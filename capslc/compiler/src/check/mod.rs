//! Stage 2: resolves names and checks types, and so turns the modules of one bundle into a [`Model`].
//!
//! All declarations are entered first, which fixes the CIL name of every symbol. Bodies are checked after that.

mod axioms;
mod bundle;
mod convergence;
mod declare;
mod doubts;
mod environment;
mod properties;
mod protocol;
mod table;
mod terms;

use std::collections::BTreeMap;

use cil::algebra::Algebra;
use cil::notation::Notation;
use cil::{Axiom, Law, Name, Status, Symbol, Term};
use rustc_hash::{FxHashMap, FxHashSet};

pub use bundle::{Bundle, bundles};

use self::axioms::Stated;
use self::declare::Declarer;
use self::table::{Id, Kind, Scope, Space, Table};
use crate::desugar::definitions::Definitions;
use crate::desugar::extent::Extent;
use crate::diagnostic::Diagnostic;
use crate::index::Index;
use crate::model::{Definition, Environment, Model, Protocol, Written};
use crate::sources::{Sources, Span};
use crate::syntax::Program;
use crate::syntax::ast::{Ident, ModuleKind};

pub fn check<'p>(
    program: &'p Program,
    bundle: &Bundle,
    sources: &Sources,
    index: Option<&mut Index>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Model<'p> {
    let mut declarer = Declarer::new(diagnostics);
    program.prelude.iter().for_each(|module| declarer.prelude_module(module));
    let mut scopes: BTreeMap<usize, Scope> = BTreeMap::new();
    for &unit in bundle.core.iter().chain(bundle.units.difference(&bundle.core)) {
        let imports = program.units[unit].imports.iter().filter_map(|import| scopes.get(import));
        let scope = declarer.module(&program.units[unit].module, imports);
        scopes.insert(unit, scope);
    }
    let Declarer { table, uses, .. } = declarer;
    let symbols = table.symbols();

    let mut checker = Checker {
        program,
        sources,
        table: &table,
        symbols: &symbols,
        algebra: &Algebra::new(&symbols, []),
        scopes: &scopes,
        scope: &Scope::default(),
        positions: bundle.protocols.iter().copied().zip(0..).collect(),
        rewritten: FxHashSet::default(),
        uses,
        places: Vec::new(),
        percents: FxHashMap::default(),
        abbreviations: FxHashMap::default(),
        arrows: 0,
        has_powers: false,
        reciprocal: None,
        index,
        diagnostics,
    };
    let (mut axioms, laws) = checker.all_axioms(bundle);
    let (protocols, definitions) = checker.protocols(bundle);
    checker.adopt_inverse_exponents(&mut axioms);
    let environments = bundle.environments.iter().map(|&unit| checker.environment(bundle, unit, &axioms, &laws));
    let environments = environments.collect();
    checker.warn_of_laws(&Vec::from_iter(laws.values().flatten()));
    checker.warn_of_unused_variables(bundle);
    checker.fill_index();
    let arrows = checker.arrows;
    let model = Model { declared_at: table.places(), symbols, axioms, protocols, definitions, environments, arrows };
    let place = |axiom: &Axiom| {
        let stated = laws.values().flatten().find(|(law, _)| axiom.source.is_some() && *law == axiom.law);
        stated.map(|&(_, span)| span)
    };
    diagnostics.extend(convergence::check(&model, place));
    model
}

struct Checker<'p, 'a> {
    program: &'p Program,
    sources: &'a Sources,
    table: &'a Table<'p>,
    symbols: &'a [Symbol],
    /// The types and the built-in theories, without axioms.
    algebra: &'a Algebra<'a>,
    scopes: &'a BTreeMap<usize, Scope<'p>>,
    /// The scope of the module that is being checked.
    scope: &'a Scope<'p>,
    /// The index of each unit among the model's protocols.
    positions: FxHashMap<usize, usize>,
    /// The functions that head the left side of an equation.
    rewritten: FxHashSet<Name>,
    uses: Vec<(Span, Id)>,
    /// The terms of the entry that is being checked, each after its parts.
    places: Vec<(Term, Span)>,
    /// Each `X%Y` of the message that is being checked, with its `X`.
    percents: FxHashMap<Span, Term>,
    /// The definitions of the typespec or environment that is being checked, written out.
    abbreviations: FxHashMap<Name, Term>,
    arrows: usize,
    has_powers: bool,
    /// Where `1/E` is first written.
    reciprocal: Option<Span>,
    index: Option<&'a mut Index>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'p, 'a> Checker<'p, 'a> {
    /// Turns to a module. The definitions of a typespec or an environment have no roles, so they only abbreviate.
    fn enter(&mut self, unit: usize) {
        let module = &self.program.units[unit].module;
        self.scope = &self.scopes[&unit];
        self.abbreviations.clear();
        let definitions = if module.kind == ModuleKind::Protocol { Vec::new() } else { self.definitions(module) };
        if !definitions.is_empty() {
            match Definitions::new(&Vec::from_iter(&definitions), "", &Notation::new(self.symbols)) {
                Ok(definitions) => self.abbreviations = definitions.written_out(),
                Err(error) => self.diagnostics.push(*error),
            }
        }
    }

    /// The axioms that hold in every scenario, and the laws that each unit states.
    fn all_axioms(&mut self, bundle: &Bundle) -> (Vec<Axiom>, BTreeMap<usize, Vec<Stated>>) {
        let built_in = self.symbols.iter().zip(&self.table.entries).filter(|(_, entry)| entry.is_builtin());
        let renamed: Vec<_> =
            built_in.filter_map(|(symbol, _)| Some((symbol.written.as_ref()?, &symbol.name))).collect();
        let mut axioms: Vec<Axiom> = crate::prelude::laws(&renamed).map(|law| Axiom { law, source: None }).collect();
        let mut laws = BTreeMap::new();
        for &unit in &bundle.units {
            self.enter(unit);
            laws.insert(unit, self.axioms(&self.program.units[unit].module));
        }
        for law in axioms.iter().map(|axiom| &axiom.law).chain(laws.values().flatten().map(|(law, _)| law)) {
            if let Law::Equation { left, .. } = law {
                self.rewritten.insert(left.head.clone());
            }
        }
        self.adopt(bundle.core.iter().flat_map(|unit| &laws[unit]), &mut axioms);
        (axioms, laws)
    }

    fn protocols(&mut self, bundle: &Bundle) -> (Vec<Protocol<'p>>, Vec<Definition>) {
        let (mut definitions, mut defined_in) = (Vec::new(), FxHashMap::default());
        for &unit in bundle.core.iter().filter(|&&unit| self.program.units[unit].module.kind == ModuleKind::Protocol) {
            self.enter(unit);
            let start = definitions.len();
            definitions.append(&mut self.definitions(&self.program.units[unit].module));
            defined_in.insert(unit, start..definitions.len());
        }
        let protocols = bundle.protocols.iter().map(|&unit| {
            self.enter(unit);
            let visible = bundle::imported(self.program, [unit]).into_iter();
            self.protocol(unit, visible.filter_map(|unit| defined_in.get(&unit).cloned()).flatten().collect())
        });
        (protocols.collect(), definitions)
    }

    fn environment(
        &mut self,
        bundle: &Bundle,
        unit: usize,
        common: &[Axiom],
        laws: &BTreeMap<usize, Vec<Stated>>,
    ) -> Environment {
        let own: Vec<usize> = bundle::imported(self.program, [unit]).difference(&bundle.core).copied().collect();
        let mut axioms = common.to_vec();
        self.adopt(own.iter().flat_map(|unit| &laws[unit]), &mut axioms);
        let mut listed: FxHashSet<Id> = bundle.core.iter().flat_map(|unit| &self.scopes[unit].own).copied().collect();
        let symbols = (own.iter().flat_map(|unit| &self.scopes[unit].own))
            .filter(|&&id| self.symbols[id].status == Status::Op && !self.table.entries[id].is_builtin())
            .filter(|&&id| listed.insert(id));
        let scenario = cil::Environment {
            name: self.program.units[unit].module.name.name.clone(),
            symbols: symbols.map(|&id| self.symbols[id].name.clone()).collect(),
            axioms: axioms.split_off(common.len()),
            ..cil::Environment::default()
        };
        let (mut environment, mut agents) = (Environment { scenario, bound_at: Vec::new() }, Default::default());
        for unit in own {
            self.enter(unit);
            self.scenario(&self.program.units[unit].module, &mut agents, &mut environment);
        }
        environment
    }

    fn warn_of_unused_variables(&mut self, bundle: &Bundle) {
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            return;
        }
        let mut used = vec![false; self.symbols.len()];
        self.uses.iter().for_each(|&(_, id)| used[id] = true);
        for &id in bundle.protocols.iter().flat_map(|unit| &self.scopes[unit].own) {
            let Ident { name, span } = self.table.entries[id].name;
            if self.table.entries[id].kind == Kind::Variable && !used[id] {
                self.diagnostics.push(Diagnostic::warning(
                    "W0101",
                    *span,
                    format!("the variable `{name}` is never used"),
                ));
            }
        }
    }

    fn fill_index(&mut self) {
        if let Some(index) = self.index.as_deref_mut() {
            let declared: Vec<usize> =
                (0..self.symbols.len()).map(|id| index.declare(self.table.declaration(id))).collect();
            self.uses.iter().for_each(|&(span, id)| index.refer(span, declared[id]));
        }
    }

    /// The meanings of a name. There are none if it has an error, which has then been reported.
    fn resolve(&mut self, space: Space, name: &'p Ident) -> &'a [Id] {
        self.table.resolve(self.scope, space, name).map_err(|error| self.diagnostics.push(*error)).unwrap_or_default()
    }

    fn value(&mut self, name: &'p Ident) -> Option<&'a Symbol> {
        let &id = self.resolve(Space::Values, name).first()?;
        self.uses.push((name.span, id));
        Some(&self.symbols[id])
    }

    /// Checks one entry, and keeps the places of its terms.
    fn record<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Option<T>) -> Option<Written<T>> {
        let value = check(self).filter(|_| self.within_limits(span));
        let places = std::mem::take(&mut self.places);
        Some(Written { value: value?, span, places })
    }

    /// Are the terms of the entry that was just checked small enough for CIL?
    fn within_limits(&mut self, span: Span) -> bool {
        let mut covered = span.after();
        let mut outermost = self.places.iter().rev().filter(|(_, place)| {
            let is_new = !covered.contains(*place);
            covered = if is_new { *place } else { covered };
            is_new
        });
        let error = outermost.find_map(|(term, place)| Extent::of(term, &|_| None).refusal(*place));
        error.map(|error| self.diagnostics.push(error)).is_none()
    }

    /// A symbol's name in the source.
    fn written<'n>(&self, name: &'n str) -> &'n str
    where
        'a: 'n,
    {
        self.algebra.signature().get(name).and_then(|symbol| symbol.written.as_deref()).unwrap_or(name)
    }

    fn fail<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.diagnostics.push(diagnostic);
        None
    }
}
