//! Each role's states and the rules between them, in the language of Graphviz.

use cil::notation::Notation;
use cil::{Message, Node, Rule, Spec, State};

use crate::prose::{distinct, printable};

/// One cluster for each role. A final state has a double border.
pub fn dot(spec: &Spec) -> String {
    let notation = Notation::new(&spec.symbols);
    let mut out = format!("digraph \"{}\" {{\n", escape(&spec.name));
    out += "  graph [fontname=\"Helvetica\"];\n";
    out += "  node [fontname=\"Helvetica\", shape=box, style=rounded];\n";
    out += "  edge [fontname=\"Courier\", fontsize=11];\n";
    for (index, role) in distinct(spec.rules.iter().map(|rule| &rule.to.role)).into_iter().enumerate() {
        let mut slots: Vec<_> = spec.slots.iter().filter(|slot| slot.role == *role).collect();
        slots.sort_by_key(|slot| slot.position);
        let title = notation.name(slots.first().map_or(role, |slot| &slot.variable));
        out += &format!("  subgraph cluster_{index} {{\n    label=\"Role {}\";\n", escape(title));

        let rules = || spec.rules.iter().filter(|rule| rule.to.role == *role);
        let mut drawn = rustc_hash::FxHashSet::default();
        for State { label, terms, .. } in rules().map(|rule| &rule.to).filter(|state| drawn.insert(state.label)) {
            let held = slots.iter().zip(terms).filter(|(_, term)| !term.is_unknown());
            let held: Vec<_> = held.map(|(slot, _)| notation.name(&slot.variable)).collect();
            let is_final = spec.finals.contains(&Node { role: role.clone(), label: *label });
            let border = if is_final { ", peripheries=2" } else { "" };
            out += &format!("    r{index}s{label} [label=\"{label}: {}\"{border}];\n", escape(&held.join(", ")));
        }
        for (from, rule) in rules().filter_map(|rule| Some((rule.from.as_ref()?.label, rule))) {
            let deeds: String = deeds(&notation, rule).iter().map(|deed| format!(" {}  \\l", escape(deed))).collect();
            out += &format!("    r{index}s{from} -> r{index}s{} [label=\"{deeds}\"];\n", rule.to.label);
        }
        out += "  }\n";
    }
    out + "}\n"
}

fn deeds(notation: &Notation, rule: &Rule) -> Vec<String> {
    let message = |verb: &str, message: &Message| format!("{verb} {}", notation.terms(&message.fields));
    let received = rule.receive.iter().map(|received| message("receive", received));
    let made = rule.fresh.iter().map(|variable| format!("new {}", notation.name(variable)));
    let tested = rule.tests.iter().map(|test| format!("if {}", notation.statement(test)));
    received.chain(made).chain(tested).chain(rule.sends.iter().map(|sent| message("send", sent))).collect()
}

/// Graphviz reads both backslash escapes and HTML entities in a quoted label.
fn escape(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
