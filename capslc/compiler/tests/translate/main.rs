//! From CAPSL to CIL. Each snapshot shows the input, then the diagnostics, then the part of the CIL that it decides.

mod branches;
mod declarations;
mod editor;
mod goals;
mod limits;
mod messages;

use std::fmt::Write;

use capslc_compiler::sources::{NoFiles, SourceFile};
use capslc_compiler::{Compilation, Options, compile};
use cil::Spec;

fn compile_with(text: &str, options: &Options) -> Compilation {
    compile(vec![SourceFile::new("input.capsl", text.to_owned())], &NoFiles, options)
}

/// Compiles a text with and without the optimizer, and requires that connectors can read both results.
#[track_caller]
fn compile_valid(text: &str) -> Compilation {
    let [plain, optimized] =
        [false, true].map(|optimize| compile_with(text, &Options { optimize, ..Options::default() }));
    for spec in plain.specs.iter().chain(&optimized.specs) {
        cil::validate(spec).unwrap_or_else(|error| panic!("{error}\n{text}"));
        cil::roles::Roles::new(spec).unwrap_or_else(|error| panic!("{error}\n{text}"));
    }
    optimized
}

fn summary(spec: &Spec) -> String {
    let mut out = format!("{}\n", spec.name);
    let mut line = |text: String| writeln!(out, "  {text}").unwrap();
    for symbol in spec.symbols.iter().filter(|symbol| symbol.status != cil::Status::Var) {
        symbol.written.iter().for_each(|written| line(format!("{written} is renamed {}", symbol.name)));
    }
    spec.axioms.iter().filter(|axiom| axiom.source.is_some()).for_each(|axiom| line(axiom.law.to_string()));
    spec.rules.iter().for_each(|rule| line(rule.to_string()));
    spec.any_atom.iter().for_each(|any| line(format!("{} takes any atom in {}", any.variable, any.role)));
    line(spec.finals.iter().fold("final".into(), |text, node| format!("{text} {}:{}", node.role, node.label)));
    spec.assumptions.iter().for_each(|located| line(format!("assume {located}")));
    spec.goals.iter().for_each(|located| line(format!("goal {located}")));
    for environment in &spec.environments {
        line(format!("environment {} with {}", environment.name, environment.symbols.join(", ")));
        environment.axioms.iter().for_each(|axiom| line(format!("  {}", axiom.law)));
        environment.agents.iter().for_each(|agent| line(format!("  {} {:?}", agent.name, agent.bindings)));
        line(format!("  exposed {:?}", environment.exposed));
    }
    out
}

#[track_caller]
fn check(case: &str, text: &str) {
    let text: String = text.trim_start_matches('\n').lines().map(|line| format!("{}\n", line.trim_start())).collect();
    let compiled = compile_valid(&text);
    let specs: String = compiled.specs.iter().map(summary).collect();
    insta::assert_snapshot!(case, format!("{text}=== gives ===\n{}{specs}", compiled.render_diagnostics()), "");
}
