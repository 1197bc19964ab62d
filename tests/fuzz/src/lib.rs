//! What must hold for every input. Each check panics on a finding.

mod mutate;

use std::time::Duration;

use capslc_compiler::format::format;
use capslc_compiler::sources::{SourceFile, Sources};
use capslc_report::{Page, Report};
use cil::{Form, Spec};
pub use mutate::mutate;

/// Compiles a text. It gets errors that can be shown, or specs that are valid CIL.
pub fn check_compiler(text: &str) -> Vec<Spec> {
    let compiled = capslc_compiler::compile_text(text);
    assert_eq!(compiled.render_diagnostics().is_empty(), compiled.diagnostics.is_empty());
    for spec in &compiled.specs {
        cil::validate(spec).expect("the compiler writes valid CIL");
    }
    compiled.specs
}

/// Formatting loses no text, and formatting again changes nothing.
pub fn check_formatter(text: &str) {
    let file = Sources::default().add(SourceFile::new("input.capsl", ""));
    let Ok(formatted) = format(file, text) else { return };
    assert_eq!(content(&formatted), content(text));
    assert_eq!(format(file, &formatted).expect("formatted text parses"), formatted);
}

/// A text without what the formatter may change: white space, case, the spelling of arrows, and semicolons.
fn content(text: &str) -> String {
    let is_layout = |c: char| c.is_whitespace() || matches!(c, ';' | '\u{feff}');
    text.replace('→', "->").replace(is_layout, "").to_ascii_uppercase()
}

/// A file is refused, or gives specs that survive being written and that every connector can take.
pub fn check_reader(file: &str) {
    let Ok(specs) = cil::read(file) else { return };
    for form in [Form::Text, Form::Json, Form::Yaml] {
        assert_eq!(cil::read(&cil::write(&specs, form)).as_ref(), Ok(&specs), "as {form:?}");
    }
    specs.iter().for_each(|spec| check_connectors(spec, false));
}

/// Each connector answers or refuses, and the interpreter accepts each attack that the search finds.
pub fn check_connectors(spec: &Spec, untyped: bool) {
    for export in [cil_maude::export, cil_npa::export, cil_proverif::export, cil_pvs::export, cil_scyther::export] {
        assert!(export(spec).ok().is_none_or(|export| !export.text.is_empty()));
    }
    let options = cil_search::Options { untyped, timeout: Duration::from_millis(60), jobs: 1, ..Default::default() };
    let outcome = match cil_search::verify(spec, &options) {
        Err(cil_search::Error::Roles(_)) => return,
        outcome => outcome.expect("each attack replays"),
    };
    let reports = [Report::new("input", spec, &outcome, untyped).expect("a spec that was searched has roles")];
    let pages = [
        capslc_report::text(&reports[0], Page::default()),
        capslc_report::json(&reports),
        capslc_report::html(&reports),
        capslc_report::dot(spec),
        capslc_report::latex(spec),
        capslc_report::mermaid(spec),
    ];
    assert!(pages.iter().all(|page| !page.is_empty()));
}
