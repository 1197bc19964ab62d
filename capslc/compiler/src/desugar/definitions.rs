//! `DENOTES`: which definitions each role has, checked for repeats, cycles and size.
//!
//! A definition is written out only where a rule needs it, because whether a receiver sees through it depends on what
//! it holds by then.

use cil::notation::Notation;
use cil::{Name, Term};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use super::extent::Extent;
use super::terms::substitute;
use crate::diagnostic::Diagnostic;
use crate::model::Definition;

/// The definitions of one role, by the variable that each defines.
#[derive(Clone, Default)]
pub struct Definitions<'m> {
    by_variable: FxHashMap<&'m str, (&'m Definition, Extent)>,
    /// Each comes after those that it uses.
    order: Vec<&'m Definition>,
}

impl<'m> Definitions<'m> {
    /// Checks a role's definitions. They may use each other in any order.
    pub fn new(written: &[&'m Definition], role: &str, notation: &Notation) -> Result<Self, Box<Diagnostic>> {
        let mut index: FxHashMap<&str, usize> = FxHashMap::default();
        let mut graph = DiGraph::<(), (), usize>::default();
        for (position, definition) in written.iter().enumerate() {
            graph.add_node(());
            match index.insert(&definition.variable.name, position).map(|first| written[first]) {
                Some(first) if first.value.value != definition.value.value => {
                    return Err(Box::new(defined_twice(first, definition, role, notation)));
                }
                _ => {}
            }
        }
        for (position, definition) in written.iter().enumerate() {
            let used = definition.value.names().filter_map(|name| index.get(name.as_str()));
            graph.extend_with_edges(used.map(|&used| (position, used)));
        }

        let mut definitions = Definitions::default();
        for mut component in kosaraju_scc(&graph) {
            component.sort();
            if component.len() > 1 || graph.contains_edge(component[0], component[0]) {
                let members: Vec<_> = component.iter().map(|node| written[node.index()]).collect();
                return Err(Box::new(cycle(&members, notation)));
            }
            let definition = written[component[0].index()];
            let mut extent = Extent::of(&definition.value.value, &|name| definitions.extent(name));
            // Looking a definition up takes a level of recursion, even if it is only another name.
            extent.depth += usize::from(definition.value.value.args.is_empty());
            if let Some(error) = extent.refusal(definition.value.span) {
                return Err(Box::new(error));
            }
            definitions.by_variable.insert(&definition.variable.name, (definition, extent));
            definitions.order.push(definition);
        }
        Ok(definitions)
    }

    /// The value of each variable, with the definitions in it written out.
    pub fn written_out(&self) -> FxHashMap<Name, Term> {
        let mut values = FxHashMap::default();
        for definition in &self.order {
            let value = substitute(&definition.value.value, &|name| values.get(name).cloned());
            values.insert(definition.variable.name.clone(), value);
        }
        values
    }

    pub fn get(&self, variable: &str) -> Option<&'m Definition> {
        self.by_variable.get(variable).map(|&(definition, _)| definition)
    }

    pub fn extent(&self, variable: &Name) -> Option<Extent> {
        self.by_variable.get(variable.as_str()).map(|&(_, extent)| extent)
    }
}

fn defined_twice(first: &Definition, second: &Definition, role: &str, notation: &Notation) -> Diagnostic {
    let (variable, role) = (notation.name(&second.variable.name), notation.name(role));
    let whom = if first.roles.is_empty() && second.roles.is_empty() { String::new() } else { format!(" for {role}") };
    Diagnostic::error("E0113", second.variable.span, format!("`{variable}` has two definitions{whom}"))
        .label(first.variable.span, "the first")
        .note(format!("say which roles each is for, as in `{variable} = ...: A;`"))
}

fn cycle(members: &[&Definition], notation: &Notation) -> Diagnostic {
    const MOST_SHOWN: usize = 8;
    let name = notation.name(&members[0].variable.name);
    let error = Diagnostic::error("E0112", members[0].variable.span, format!("the definition of `{name}` is a cycle"))
        .caption("needs its own value")
        .note("definitions may use each other, but none may lead back to itself");
    let others = members[1..].iter().take(MOST_SHOWN);
    others.fold(error, |error, other| error.label(other.variable.span, "through this one"))
}
