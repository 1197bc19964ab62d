//! Finds the modules that `IMPORTS` and `INCLUDE` name, and puts each module after those that it imports.
//!
//! A name is looked for in the same file, in the other given files, as `Name.capsl` or `Name.cap` beside the file and
//! on each import path, and last in the prelude.

use std::path::{Path, PathBuf};

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use rustc_hash::FxHashMap;

use super::ast::{Ident, Module, Name};
use super::{Program, Unit, parse};
use crate::diagnostic::{Diagnostic, near_miss};
use crate::limits::{MAX_ERRORS, MAX_IMPORT_DEPTH};
use crate::sources::{FileId, Loader, SourceFile, Sources, Span};

/// Parses the given files and all that they need. The imports of the result have no cycle, even after an error.
pub fn load(
    given: Vec<SourceFile>,
    prelude: &'static [Module],
    loader: &dyn Loader,
    import_paths: &[PathBuf],
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Program {
    let mut linker = Linker {
        prelude,
        loader,
        import_paths,
        sources,
        diagnostics,
        units: Vec::new(),
        named: FxHashMap::default(),
        files: FxHashMap::default(),
        imports: DiGraph::new(),
    };
    for file in given {
        let identity = loader.identify(file.path());
        if !linker.files.contains_key(&identity) {
            linker.add_file(file, identity, true);
        }
    }
    // Following a unit's names may add more units.
    let mut unit = 0;
    while unit < linker.units.len() && linker.diagnostics.len() < MAX_ERRORS {
        linker.link(unit);
        unit += 1;
    }
    Program { prelude, units: linker.sorted() }
}

struct Linker<'a> {
    prelude: &'a [Module],
    loader: &'a dyn Loader,
    import_paths: &'a [PathBuf],
    sources: &'a mut Sources,
    diagnostics: &'a mut Vec<Diagnostic>,
    units: Vec<Unit>,
    named: FxHashMap<Name, Vec<usize>>,
    files: FxHashMap<PathBuf, FileId>,
    /// A node for each unit, and an edge for each import with the place of its name.
    imports: DiGraph<(), Span>,
}

enum Found {
    Unit(usize),
    /// An error has been reported.
    Reported,
    Nowhere,
}

impl Linker<'_> {
    fn add_file(&mut self, file: SourceFile, identity: PathBuf, given: bool) -> FileId {
        let id = self.sources.add(file);
        self.files.insert(identity, id);
        let parsed = parse(id, self.sources[id].text());
        self.diagnostics.extend(parsed.diagnostics);
        for module in parsed.modules {
            let Ident { name, span } = &module.name;
            if let Some(earlier) = self.in_file(name, id).filter(|_| !name.is_empty()) {
                let error = Diagnostic::error("E0011", *span, format!("this file has two modules named `{name}`"));
                self.diagnostics.push(error.label(self.units[earlier].module.name.span, "the first is here"));
                continue;
            }
            self.named.entry(name.clone()).or_default().push(self.units.len());
            self.units.push(Unit { module, given, imports: Vec::new(), includes: Vec::new() });
            self.imports.add_node(());
        }
        id
    }

    fn units_named(&self, name: &str) -> impl Iterator<Item = usize> {
        self.named.get(name).into_iter().flatten().copied()
    }

    fn in_file(&self, name: &str, file: FileId) -> Option<usize> {
        self.units_named(name).find(|&unit| self.units[unit].module.span.file == file)
    }

    fn is_in_prelude(&self, name: &str) -> bool {
        self.prelude.iter().any(|module| module.name.name == name)
    }

    fn link(&mut self, unit: usize) {
        let module = &self.units[unit].module;
        let imported: Vec<Ident> = module.imports().cloned().collect();
        let included: Vec<Ident> = module.messages.includes().cloned().collect();
        for name in imported {
            if self.diagnostics.len() >= MAX_ERRORS {
                return;
            }
            match self.find(&name) {
                Found::Unit(target) => {
                    self.imports.add_edge(NodeIndex::new(unit), NodeIndex::new(target), name.span);
                }
                Found::Nowhere if !self.is_in_prelude(&name.name) => self.not_found(&name),
                Found::Nowhere | Found::Reported => {}
            }
        }
        for name in included {
            if let Found::Unit(target) = self.find(&name) {
                self.units[unit].includes.push((name.name, target));
            }
        }
    }

    fn find(&mut self, name: &Ident) -> Found {
        if let Some(unit) = self.in_file(&name.name, name.span.file) {
            return Found::Unit(unit);
        }
        match self.units_named(&name.name).filter(|&unit| self.units[unit].given).collect::<Vec<_>>()[..] {
            [] => self.find_on_disk(name),
            [unit] => Found::Unit(unit),
            [first, second, ..] => {
                let message = format!("more than one of the given files has a module `{}`", name.name);
                let error = Diagnostic::error("E0011", name.span, message)
                    .label(self.units[first].module.name.span, "one is here")
                    .label(self.units[second].module.name.span, "and one is here");
                self.diagnostics.push(error.note("rename one, or give the files in separate calls"));
                Found::Reported
            }
        }
    }

    fn find_on_disk(&mut self, Ident { name, span }: &Ident) -> Found {
        let beside = self.sources[span.file].path().parent().unwrap_or(Path::new("")).to_owned();
        let folders = std::iter::once(&beside).chain(self.import_paths);
        for path in folders.flat_map(|folder| ["capsl", "cap"].map(|suffix| folder.join(format!("{name}.{suffix}")))) {
            let (identity, errors) = (self.loader.identify(&path), self.diagnostics.len());
            let file = match self.files.get(&identity) {
                Some(&file) => file,
                None => match self.loader.load(&path) {
                    Ok(Some(text)) => self.add_file(SourceFile::new(&path, text), identity, false),
                    Ok(None) => continue,
                    Err(cause) => {
                        let message = format!("cannot read {}: {cause}", path.display());
                        self.diagnostics.push(Diagnostic::error("E0009", *span, message));
                        return Found::Reported;
                    }
                },
            };
            if let Some(unit) = self.in_file(name, file) {
                return Found::Unit(unit);
            } else if self.is_in_prelude(name) {
                continue;
            } else if self.diagnostics.len() == errors {
                let message = format!("{} has no module named `{name}`", path.display());
                self.diagnostics.push(Diagnostic::error("E0009", *span, message));
            }
            return Found::Reported;
        }
        Found::Nowhere
    }

    fn not_found(&mut self, Ident { name, span }: &Ident) {
        let is_nameless = |unit: &Unit| unit.module.name.name.is_empty();
        if self.units.iter().any(is_nameless) {
            return; // It may be the module whose first line is broken.
        }
        let modules = self.units.iter().map(|unit| &unit.module).chain(self.prelude.iter());
        let error = Diagnostic::error("E0009", *span, format!("cannot find a module named `{name}`"))
            .suggest(*span, near_miss(name, modules.map(|module| module.name.name.as_str())))
            .note(format!(
                "give its file too, or put it in `{name}.capsl` beside this file or in a folder given with -I"
            ));
        self.diagnostics.push(error);
    }

    /// The units in depth-first order, without the imports that close a cycle or make a chain too long.
    fn sorted(mut self) -> Vec<Unit> {
        let mut order = Vec::with_capacity(self.units.len());
        let mut walk = DfsPostOrder::empty(&self.imports);
        for root in self.imports.node_indices() {
            walk.stack.push(root);
            order.extend(std::iter::from_fn(|| walk.next(&self.imports)).map(NodeIndex::index));
        }
        let mut position = vec![0; order.len()];
        order.iter().enumerate().for_each(|(at, &unit)| position[unit] = at);
        let mut edges: Vec<_> = self.imports.raw_edges().iter().collect();
        edges.sort_by_key(|edge| position[edge.source().index()]);
        let (mut depth, mut last_importer) = (vec![0; order.len()], vec![None; order.len()]);
        for edge in edges {
            let (unit, target) = (edge.source().index(), edge.target().index());
            if position[target] >= position[unit] {
                self.diagnostics.push(cycle(&self.units[unit].module, &self.units[target].module, edge.weight));
            } else if depth[target] == MAX_IMPORT_DEPTH {
                let message = format!("this chain of imports is longer than the limit of {MAX_IMPORT_DEPTH}");
                self.diagnostics.push(Diagnostic::error("E0007", edge.weight, message));
            } else if last_importer[target].replace(unit) != Some(unit) {
                depth[unit] = depth[unit].max(depth[target] + 1);
                self.units[unit].imports.push(position[target]);
            }
        }
        let mut units: Vec<_> = position.iter().copied().zip(self.units).collect();
        units.sort_by_key(|(at, _)| *at);
        for (_, target) in units.iter_mut().flat_map(|(_, unit)| &mut unit.includes) {
            *target = position[*target];
        }
        units.into_iter().map(|(_, unit)| unit).collect()
    }
}

fn cycle(importer: &Module, imported: &Module, span: Span) -> Diagnostic {
    let (name, other) = (&importer.name.name, &imported.name);
    let error = Diagnostic::error("E0010", span, format!("`{name}` imports itself, through a cycle of imports"));
    if importer.span == imported.span {
        return error.note("remove this import");
    }
    error
        .label(other.span, format!("`{}` already needs `{name}`", other.name))
        .note("move what both need to a TYPESPEC of its own")
}
