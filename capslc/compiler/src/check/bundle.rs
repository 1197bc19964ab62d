//! Which modules are compiled together.
//!
//! Each protocol that no other includes is the root of one bundle. Names are given for each bundle apart, so two
//! protocols in a file never cause each other's symbols to be renamed.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::diagnostic::Diagnostic;
use crate::syntax::Program;
use crate::syntax::ast::ModuleKind;

/// Indices into [`Program::units`].
#[derive(Default)]
pub struct Bundle {
    /// The root, then all that it includes.
    pub protocols: Vec<usize>,
    /// The protocols with all that they import.
    pub core: BTreeSet<usize>,
    pub environments: Vec<usize>,
    /// The core, and the environments with all that they import.
    pub units: BTreeSet<usize>,
}

/// One bundle for each root, and a last one without protocols for the modules that are in no other.
pub fn bundles(program: &Program, diagnostics: &mut Vec<Diagnostic>) -> Vec<Bundle> {
    let all = 0..program.units.len();
    let kind = |unit: usize| program.units[unit].module.kind;
    let tested: Vec<(usize, BTreeSet<usize>)> = (all.clone().filter(|&unit| kind(unit) == ModuleKind::Environment))
        .map(|environment| (environment, tested_protocols(program, environment)))
        .collect();
    for (environment, _) in tested.iter().filter(|(_, protocols)| protocols.is_empty()) {
        let module = &program.units[*environment].module;
        if !module.agents.is_empty() {
            let message = format!("the environment `{}` imports no protocol", module.name.name);
            let note = "name the protocol that its agents run with `IMPORTS`";
            diagnostics.push(Diagnostic::error("E0128", module.name.span, message).note(note));
        }
    }

    let bundle = |root: usize| {
        let included = reach([root], |unit| includes(program, unit));
        let environments = tested.iter().filter(|(_, protocols)| !protocols.is_disjoint(&included));
        let environments: Vec<usize> = environments.map(|&(environment, _)| environment).collect();
        Bundle {
            protocols: std::iter::once(root).chain(included.iter().copied().filter(|&unit| unit != root)).collect(),
            units: imported(program, included.iter().chain(&environments).copied()),
            core: imported(program, included),
            environments,
        }
    };
    let mut bundles: Vec<Bundle> = roots(program).into_iter().map(bundle).collect();
    let covered: BTreeSet<usize> = bundles.iter().flat_map(|bundle| &bundle.units).copied().collect();
    let units = imported(program, all.filter(|unit| !covered.contains(unit)));
    if !units.is_empty() {
        bundles.push(Bundle { core: units.clone(), units, ..Bundle::default() });
    }
    bundles
}

/// These units with all that they import, directly or not.
pub fn imported(program: &Program, units: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
    reach(units, |unit| program.units[unit].imports.iter().copied())
}

fn includes(program: &Program, unit: usize) -> impl Iterator<Item = usize> {
    let units = program.units[unit].includes.iter().map(|&(_, included)| included);
    units.filter(|&included| program.units[included].module.kind == ModuleKind::Protocol)
}

/// The protocols that no other includes. Of a cycle that nothing else includes, the first is taken, so that the cycle
/// is found and reported.
fn roots(program: &Program) -> Vec<usize> {
    let protocols = (0..program.units.len()).filter(|&unit| program.units[unit].module.kind == ModuleKind::Protocol);
    let mut graph = DiGraph::<(), (), usize>::default();
    program.units.iter().for_each(|_| _ = graph.add_node(()));
    for unit in protocols.clone() {
        graph.extend_with_edges(includes(program, unit).map(|included| (unit, included)));
    }
    let mut leader = vec![0; program.units.len()];
    for component in kosaraju_scc(&graph) {
        let first = component.iter().map(|node| node.index()).min().unwrap_or_default();
        component.iter().for_each(|node| leader[node.index()] = first);
    }
    let edges = graph.raw_edges().iter().map(|edge| (leader[edge.source().index()], leader[edge.target().index()]));
    let included: BTreeSet<usize> = edges.filter(|(from, to)| from != to).map(|(_, to)| to).collect();
    protocols.filter(|&unit| leader[unit] == unit && !included.contains(&unit)).collect()
}

/// The protocols that an environment imports, itself or through other environments.
fn tested_protocols(program: &Program, environment: usize) -> BTreeSet<usize> {
    let kind = |unit: usize| program.units[unit].module.kind;
    let imports = |unit: usize| program.units[unit].imports.iter().copied();
    let mut units = reach([environment], |unit| imports(unit).filter(move |_| kind(unit) == ModuleKind::Environment));
    units.retain(|&unit| kind(unit) == ModuleKind::Protocol);
    units
}

fn reach<I: Iterator<Item = usize>>(
    start: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> I,
) -> BTreeSet<usize> {
    let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(start));
    while let Some(unit) = pending.pop() {
        if reached.insert(unit) {
            pending.extend(next(unit));
        }
    }
    reached
}
