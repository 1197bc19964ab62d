//! The HTML report in a real browser, and the pictures of protocols.

use std::fs;
use std::path::Path;
use std::time::Duration;

use assert_cmd::Command;
use serde_json::Value;

const SPECS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../specs");
const HOSTILE: &str = "<script>alert(1)</script>\"&amp;\\input{x}%;#\u{1b}[2J";

/// Lays `report.html` out in a frame, which can be narrower than a window, and writes down what is amiss.
const PROBE: &str = r#"<iframe src="report.html" width="WIDTH" onload="probe(this.contentWindow)"></iframe><script>
function probe(view) {
  const page = view.document, faults = [];
  const meet = (a, b) => a.x + 1 < b.right && b.x + 1 < a.right && a.y + 2 < b.bottom && b.y + 2 < a.bottom;
  if (page.documentElement.scrollWidth > page.documentElement.clientWidth) faults.push("the page scrolls sideways");
  for (const chart of page.querySelectorAll("svg")) {
    const edge = chart.getBoundingClientRect(), seen = [];
    for (const text of chart.querySelectorAll("text")) {
      const box = text.getBoundingClientRect();
      if (box.x < edge.x || box.right > edge.right || box.bottom > edge.bottom) faults.push("cut: " + text.textContent);
      if (seen.some((other) => meet(box, other))) faults.push("overlaps: " + text.textContent);
      if (box.height < 9) faults.push("too small: " + text.textContent);
      seen.push(box);
    }
  }
  const paper = view.getComputedStyle(page.body).backgroundColor;
  const [charts, scripts] = ["svg", "script"].map((tag) => page.querySelectorAll(tag).length);
  document.body.textContent = JSON.stringify({ faults, paper, charts, scripts });
}</script>"#;

/// Its attack takes six runs, and has long messages.
const SIX_RUNS: &str = "
    PROTOCOL FFGG5;
    VARIABLES A, B: PKUser; N1, N2, N3, N4, N5, M: Nonce, CRYPTO; X2, X3, X4, X5: Nonce;
    ASSUMPTIONS HOLDS A: B;
    MESSAGES
      A -> B: A;
      B -> A: B, N1, N2, N3, N4, N5;
      A -> B: A, {N1, N2%X2, N3%X3, N4%X4, N5%X5, M}pk(B);
      B -> A: N1, X2%N2, {X2, X3, X4, X5, M, N1}pk(B)%{N2, N3, N4, N5, M, N1}pk(B);
    GOALS BELIEVES A: SECRET M;
    END;";

fn output(mut command: Command, stdin: &str) -> String {
    let output = command.write_stdin(stdin).timeout(Duration::from_secs(120)).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1 | 3)), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn run(program: &str, arguments: &str, stdin: &str) -> String {
    let mut command = Command::new(program);
    command.current_dir(SPECS).args(arguments.split(' '));
    output(command, stdin)
}

fn capslc(arguments: &str) -> String {
    run(env!("CARGO_BIN_EXE_capslc"), arguments, "")
}

fn chromium(folder: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new("chromium");
    command.current_dir(folder).args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    command.args(["--disable-background-networking", "--disable-component-update", "--disable-sync"]);
    command.arg(format!("--user-data-dir={}", folder.join("profile").display()));
    // Chromium's sandbox refuses to start as root.
    if run("id", "-u", "").trim() == "0" {
        command.arg("--no-sandbox");
    }
    command.args(arguments);
    output(command, "")
}

fn browse(html: &str, width: u32, dark: bool) -> Value {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("report.html"), html).unwrap();
    fs::write(folder.path().join("probe.html"), PROBE.replace("WIDTH", &width.to_string())).unwrap();
    let scheme = format!("--blink-settings=preferredColorScheme={}", u8::from(!dark));
    let dom = chromium(folder.path(), &["--allow-file-access-from-files", &scheme, "--dump-dom", "probe.html"]);
    let findings = dom.split_once("<body>").and_then(|(_, rest)| rest.split_once("</body>")).unwrap().0;
    serde_json::from_str(findings).unwrap_or_else(|_| panic!("the probe did not run: {dom}"))
}

#[test]
fn the_page_is_legible_on_a_desk_and_on_a_phone() {
    let files =
        "- nspk.capsl features/despite_key_transport.capsl features/if_downgrade.capsl classic/kerberos_v5.capsl";
    let html = run(env!("CARGO_BIN_EXE_capslc"), &format!("verify {files} --format html"), SIX_RUNS);
    assert!(html.contains("run 6: "));
    for (width, dark, paper) in [(1200, false, "rgb(255, 255, 255)"), (360, true, "rgb(18, 22, 28)")] {
        let page = browse(&html, width, dark);
        assert_eq!(page["faults"], Value::Array(Vec::new()), "at {width} pixels");
        assert_eq!((&page["paper"], &page["scripts"]), (&paper.into(), &0.into()));
        assert!(page["charts"].as_u64().unwrap() >= 9, "{page}");
    }
    assert!(!html.contains(" src=") && !html.contains("url(") && !html.contains("<link"));
    for mark in ["forged, as if from Alice", "intercepted, meant for Alice", "replayed", "Mallory learns Nb"] {
        assert!(html.contains(mark), "{mark}");
    }
}

#[test]
fn pictures_of_a_protocol_with_branches() {
    for form in ["svg", "mermaid", "latex", "dot"] {
        insta::assert_snapshot!(form, capslc(&format!("features/if_downgrade.capsl --emit {form}")));
    }
}

#[test]
fn graphviz_draws_the_states() {
    let drawn = run("dot", "-Tsvg", &capslc("nspk.capsl --emit dot"));
    assert!(drawn.contains("Role B") && drawn.contains("receive {Nb}pk(B)"), "{drawn}");
}

/// NSPK with hostile text wherever CIL carries the user's own.
fn hostile_spec() -> cil::Spec {
    let mut spec = cil::read(&capslc("nspk.capsl")).unwrap().remove(0);
    let sources = spec.goals.iter_mut().filter_map(|goal| goal.source.as_mut());
    for source in sources.chain(spec.arrows.iter_mut().map(|arrow| &mut arrow.source)) {
        (source.file, source.text) = (HOSTILE.into(), HOSTILE.into());
    }
    spec.arrows[1].conditions.push(HOSTILE.into());
    let renamed = spec.symbols.iter_mut().filter(|symbol| symbol.name == "A" || symbol.name == "Na");
    renamed.for_each(|symbol| symbol.written = Some(HOSTILE.into()));
    spec
}

#[test]
fn hostile_text_stays_text() {
    let spec = hostile_spec();
    let outcome = cil_search::verify(&spec, &cil_search::Options::default()).unwrap();
    let report = capslc_report::Report::new(HOSTILE, &spec, &outcome, false).unwrap();
    let text = capslc_report::text(&report, capslc_report::Page::default());
    assert!(text.contains("<script>alert(1)") && !text.contains('\u{1b}'));

    let html = capslc_report::html(&[report]);
    for markup in [&html, &capslc_report::svg(&spec), &capslc_report::mermaid(&spec)] {
        assert!(markup.contains("alert(1)") && !markup.contains("<script") && !markup.contains('\u{1b}'), "{markup}");
    }
    assert_eq!(browse(&html, 1200, false)["scripts"], 0);
    let latex = capslc_report::latex(&spec);
    assert!(!latex.contains(r"\input") && !latex.contains('#') && latex.matches('%').count() == 1, "{latex}");
    let drawn = run("dot", "-Tsvg", &capslc_report::dot(&spec));
    assert!(drawn.contains("&lt;script&gt;alert(1)&lt;/script&gt;&quot;&amp;amp;\\input{x}"), "{drawn}");
}
