//! Running Maude, and reading what it prints.

use std::time::Duration;

use assert_cmd::Command;

#[track_caller]
pub fn compile(capsl: &str) -> cil::Spec {
    let mut compilation = capslc_compiler::compile_text(capsl);
    assert!(!compilation.has_errors(), "{}", compilation.render_diagnostics());
    compilation.specs.remove(0)
}

/// What Maude prints on loading the text. It drops what it cannot parse with only a warning, so there must be none.
#[track_caller]
pub fn maude(text: &str) -> String {
    let mut command = Command::new("maude");
    command.args(["-no-banner", "-no-wrap", "-no-ansi-color", "-batch"]);
    let output = command.write_stdin(text).timeout(Duration::from_secs(300)).output().expect("Maude is not installed");
    let title = text.lines().next().unwrap_or_default();
    assert!(output.status.success(), "Maude did not finish {title}");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{title}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Whether each search found a solution.
pub fn searches(output: &str) -> Vec<bool> {
    let result =
        |line: &str| (line == "No solution." || line.starts_with("Solution 1 ")).then(|| line != "No solution.");
    output.lines().filter_map(result).collect()
}
