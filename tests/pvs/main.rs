//! The PVS export. The tests in `tool` run PVS itself.

mod tool;

use capsl_peers::library::{Expect, compile, folder, load, manifest, root, shelf, stem};
use cil::export::{Export, ExportError};

/// The theory of the protocol in this file of the repository.
fn theory(file: &str) -> String {
    cil_pvs::export(&load(&root().join(file)).unwrap()).unwrap().text
}

/// Exports a protocol in which `A` holds `B`.
fn export(declarations: &str, messages: &str) -> Result<Export, ExportError> {
    let text = format!(
        "PROTOCOL P; VARIABLES A, B: PKUser; N, M: Nonce, CRYPTO; {declarations}
         MESSAGES {messages} GOALS SECRET N; END;"
    );
    cil_pvs::export(&compile(&root().join("p.capsl"), text).unwrap())
}

/// The names of the formulas that are declared with this keyword.
fn formulas<'t>(theory: &'t str, keyword: &str) -> Vec<&'t str> {
    let declarations = theory.lines().filter_map(|line| line.strip_prefix("  ")?.split_once(": "));
    declarations.filter(|(_, rest)| rest.split(' ').next() == Some(keyword)).map(|(name, _)| name).collect()
}

/// The theory of each protocol on a shelf that PVS can express, by the stem of its file.
fn theories(name: &str) -> impl Iterator<Item = (String, String)> {
    shelf(name).unwrap().into_iter().filter_map(|file| match cil_pvs::export(&load(&file).unwrap()) {
        Ok(export) => Some((stem(&file), export.text)),
        Err(ExportError::Unsupported { .. }) => None,
        Err(error) => panic!("{}: {error}", file.display()),
    })
}

/// Of the secrecy goals on a shelf that hold and are exported, those with a script and those without. Fails if a goal
/// with an attack has a script.
fn secrecy_proofs(name: &str) -> (Vec<String>, Vec<String>) {
    let expected = manifest(&folder(name)).unwrap();
    let (mut proved, mut open) = (Vec::new(), Vec::new());
    for (file, theory) in theories(name) {
        assert_eq!(formulas(&theory, "AXIOM"), [""; 0]);
        let rows = expected[&format!("{file}.capsl")].iter();
        for row in rows.filter(|row| row.is_open_and_typed() && row.goal.contains("SECRET")) {
            let label = format!("{file}: {} for {}", row.goal, row.role);
            let (_, rest) = theory.split_once(&format!(": {}, for {}\n", row.goal, row.role)).expect(&label);
            let has_script = rest.lines().next().unwrap().contains(": THEOREM");
            match (row.expect, has_script) {
                (Expect::Attack, _) => assert!(!has_script, "{label} has an attack"),
                (_, true) => proved.push(label),
                (_, false) => open.push(label),
            }
        }
    }
    (proved, open)
}

#[test]
fn the_secrecy_goals_of_the_classics_have_scripts_exactly_if_they_hold() {
    let (proved, open) = secrecy_proofs("classic");
    println!("{} secrecy goals have scripts", proved.len());
    assert!(proved.len() >= 138);
    assert_eq!(open, [""; 0]);
}

#[test]
fn no_goal_with_an_attack_has_a_script() {
    for shelf in ["features", "lecture", "pitfalls"] {
        assert!(!secrecy_proofs(shelf).0.is_empty());
    }
}

#[test]
fn a_whole_theory() {
    insta::assert_snapshot!(theory("specs/classic/nsl.capsl"));
}

#[test]
fn every_kind_of_goal_and_loss() {
    let theory = theory("tests/pvs/cases/every_goal.capsl");
    let section = |title: &str| theory.split("  %%% ").find(|section| section.starts_with(title)).unwrap();
    let losses = &section("The protocol")[section("The protocol").find("  % Once run r").unwrap()..];
    insta::assert_snapshot!(format!("{losses}{}", section("The goals")));
}

#[test]
fn the_users_own_laws_open_what_they_should() {
    let theory = theory("tests/pvs/cases/own_laws.capsl");
    assert_eq!(formulas(&theory, "CONJECTURE"), ["secret_Open_for_A"]);
    assert!(formulas(&theory, "THEOREM").contains(&"regularity_Master"));
}

#[test]
fn a_role_that_cannot_finish_has_no_possibility_proof() {
    let theory = theory("specs/features/unreachable_tag_mismatch.capsl");
    assert!(formulas(&theory, "CONJECTURE").iter().any(|name| name.starts_with("possibility_for_")));
}

#[test]
fn an_environment_is_left_out_with_a_warning() {
    let export = cil_pvs::export(&load(&root().join("specs/lecture/nspk_test.capsl")).unwrap()).unwrap();
    assert_eq!(export.warnings, ["environment Test is left out: the PVS theory is about the open scenario"]);
}

#[test]
fn what_a_free_algebra_would_get_wrong_is_refused_by_name() {
    let cases = [
        ("ASSUMPTIONS HOLDS A: B;", "A -> B: {N}pk(B), xor(N, M);", "xor has laws"),
        ("ASSUMPTIONS HOLDS A: B;", "A -> B: A, {{N}sk(A)}pk(B);", "the cipher may cancel"),
        ("X: Field; ASSUMPTIONS HOLDS A: B, X;", "A -> B: X, {X, N}pk(B);", "X may be a concatenation"),
        ("X: Nat; ASSUMPTIONS HOLDS A: B, X;", "A -> B: {N, X}pk(B); X < 3;", "the comparison X < 3"),
        ("FUNCTIONS f(Nonce, Nonce): Atom, COMM; ASSUMPTIONS HOLDS A: B;", "A -> B: N, M, f(N, M);", "f has laws"),
        ("FUNCTIONS f(Nonce): PKUser; ASSUMPTIONS HOLDS A: B;", "A -> B: N, f(N);", "a principal that is computed"),
    ];
    for (declarations, messages, reason) in cases {
        let error = export(declarations, messages).unwrap_err().to_string();
        assert!(error.starts_with("PVS cannot express") && error.contains(reason), "{error}");
    }
}

#[test]
fn values_that_double_with_each_message_are_not_written_out() {
    let variables: String = (1..=60).map(|n| format!(", V{n}")).collect();
    let echo = |n: usize| format!("{}: [V{1}, V{1}]%V{n};", ["B -> A", "A -> B"][n % 2], n - 1);
    let messages = format!("A -> B: {{A, N}}pk(B); {}", (1..=60).map(echo).collect::<String>());
    let theory = export(&format!("V0{variables}: Field; ASSUMPTIONS HOLDS A: B, V0;"), &messages).unwrap().text;
    assert!(theory.len() < 1 << 20);
}

#[test]
fn the_public_half_of_a_received_key_is_refused() {
    let file = capsl_peers::library::root().join("specs/pitfalls/key-of-another-kind.capsl");
    let error = cil_pvs::export(&capsl_peers::library::load(&file).unwrap()).unwrap_err().to_string();
    assert!(error.contains("pub(K) in role B"), "{error}");
}
