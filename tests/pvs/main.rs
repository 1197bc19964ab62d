//! The PVS export. The tests in `tool` run PVS itself.

mod tool;

use capsl_generator::{Law, Protocol};
use capsl_peers::library::{Expect, compile, folder, load, manifest, root, shelf, stem};
use cil::export::{Export, ExportError};
use cil_search::{Options, Verdict};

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

fn section<'t>(theory: &'t str, title: &str) -> &'t str {
    theory.split("  %%% ").find(|section| section.starts_with(title)).unwrap()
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

/// Is the goal whose title ends like this a theorem? None if it is left out.
fn has_script(theory: &str, title: &str) -> Option<bool> {
    let (_, rest) = theory.split_once(&format!("{title}\n"))?;
    Some(rest.lines().next()?.contains(": THEOREM"))
}

/// Of the secrecy goals on a shelf that hold in a free algebra, those with a script and those without. Fails if a goal
/// with an attack has a script.
fn secrecy_proofs(name: &str) -> (Vec<String>, Vec<String>) {
    let expected = manifest(&folder(name)).unwrap();
    let (mut proved, mut open) = (Vec::new(), Vec::new());
    for (file, theory) in theories(name).filter(|(_, theory)| !theory.contains("Rewrite(past, evs)")) {
        assert_eq!(formulas(&theory, "AXIOM"), [""; 0]);
        let rows = expected[&format!("{file}.capsl")].iter();
        for row in rows.filter(|row| row.is_open_and_typed() && row.goal.contains("SECRET")) {
            let label = format!("{file}: {} for {}", row.goal, row.role);
            let has_script = has_script(&theory, &format!(": {}, for {}", row.goal, row.role)).expect(&label);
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
fn no_goal_of_a_random_protocol_has_both_an_attack_and_a_script() {
    let mut scripts = 0;
    for seed in 0..100 {
        let protocol = Protocol { environment: None, ..Protocol::random(seed, &Law::ALL) };
        let Ok(spec) = compile(&root().join("random.capsl"), protocol.to_string()) else { continue };
        let Ok(Export { text, .. }) = cil_pvs::export(&spec) else { continue };
        let roles = cil::roles::Roles::new(&spec).unwrap();
        let mut proved = spec.clone();
        proved.goals.retain(|goal| has_script(&text, &goal.title(roles.named(&goal.role).unwrap())) == Some(true));
        scripts += proved.goals.len();
        let options = Options { runs: Some(3), ..Options::default() };
        for result in cil_search::verify(&proved, &options).unwrap().results {
            assert!(!matches!(result.verdict, Verdict::Attack { .. }), "{}\n{protocol}", proved.goals[result.goal]);
        }
    }
    assert!(scripts > 10);
}

#[test]
fn a_whole_theory() {
    insta::assert_snapshot!(theory("specs/classic/nsl.capsl"));
}

#[test]
fn every_kind_of_goal_and_loss() {
    let theory = theory("tests/pvs/cases/every_goal.capsl");
    let protocol = section(&theory, "The protocol");
    let losses = &protocol[protocol.find("  % Once run r").unwrap()..];
    insta::assert_snapshot!(format!("{losses}{}", section(&theory, "The goals")));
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
fn every_classic_is_exported() {
    assert_eq!(theories("classic").count(), shelf("classic").unwrap().len());
}

#[test]
fn a_theory_with_laws() {
    let theory = theory("tests/pvs/cases/every_law.capsl");
    let sections = ["Equality of messages", "The protocol", "The goals"].map(|title| section(&theory, title));
    insta::assert_snapshot!(sections.concat());
}

#[test]
fn what_a_free_algebra_would_get_wrong_gets_the_laws_and_no_proof() {
    let cases = [
        ("ASSUMPTIONS HOLDS A: B;", "A -> B: {N}pk(B), xor(N, M);"),
        ("K: Skey; ASSUMPTIONS HOLDS A: B;", "A -> B: {N}pk(B), A; K = xor(xor(N, A), N);"),
        ("ASSUMPTIONS HOLDS A: B;", "A -> B: A, {{N}sk(A)}pk(B);"),
        ("X: Field; ASSUMPTIONS HOLDS A: B, X;", "A -> B: X, {X, N}pk(B);"),
        ("FUNCTIONS f(Nonce, Nonce): Atom, COMM; ASSUMPTIONS HOLDS A: B;", "A -> B: {N, M}pk(B), f(N, M);"),
    ];
    for (declarations, messages) in cases {
        let Export { text, warnings } = export(declarations, messages).unwrap();
        assert!(text.contains("Rewrite(past, evs)") && formulas(&text, "THEOREM").is_empty(), "{messages}");
        assert!(warnings[0].ends_with("every formula about it is a conjecture"));
    }
}

#[test]
fn what_the_laws_do_not_cover_is_refused_by_name() {
    let cases = [
        ("X: Nat; ASSUMPTIONS HOLDS A: B, X;", "A -> B: {N, X}pk(B); X < 3;", "the comparison X < 3"),
        ("FUNCTIONS f(Nonce): PKUser; ASSUMPTIONS HOLDS A: B;", "A -> B: N, f(N);", "a principal that is computed"),
        ("X: Field; ASSUMPTIONS HOLDS A: B, X;", "A -> B: N, X, first(X);", "first(X): the theory has no law"),
        ("X: Nat; ASSUMPTIONS HOLDS A: B, X;", "A -> B: N, X, 2^X;", "its type depends on"),
        ("K: Pkey, FRESH; ASSUMPTIONS HOLDS A: B;", "A -> B: K, N, {xor(N, M)}K;", "the key may be a sum"),
    ];
    for (declarations, messages, reason) in cases {
        let error = export(declarations, messages).unwrap_err().to_string();
        assert!(error.starts_with("PVS cannot express") && error.contains(reason), "{error}");
    }
}

#[test]
fn a_long_protocol_gets_its_proofs() {
    let variables: String = (2..=12).map(|n| format!(", N{n}")).collect();
    let message = |n: usize| {
        let (from, to) = [("A", "B"), ("B", "A")][n % 2];
        format!(
            "{from} -> {to}: {{{n}, {from}, {}, N{n}}}pk({to});",
            if n == 2 { "N".into() } else { format!("N{}", n - 1) }
        )
    };
    let messages: String = (2..=12).map(message).collect();
    let theory = export(&format!("N1{variables}: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;"), &messages).unwrap().text;
    assert!(formulas(&theory, "THEOREM").contains(&"secret_N_for_A"));
}

#[test]
fn values_that_double_with_each_message_are_not_written_out() {
    let variables: String = (1..=60).map(|n| format!(", V{n}")).collect();
    let echo = |n: usize| format!("{}: [V{1}, V{1}]%V{n};", ["B -> A", "A -> B"][n % 2], n - 1);
    let messages = format!("A -> B: {{A, N}}pk(B); {}", (1..=60).map(echo).collect::<String>());
    let theory = export(&format!("V0{variables}: Field; ASSUMPTIONS HOLDS A: B, V0;"), &messages).unwrap().text;
    assert!(theory.len() < 1 << 20);
}
