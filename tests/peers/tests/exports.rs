//! The ProVerif and Scyther exports: what they print, and what the real tools make of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use capsl_peers::library::{Expect, Row};
use capsl_peers::measure::Runner;
use capsl_peers::peer::{Outcome, Peer};
use capsl_peers::{Answer, library};
use cil::Spec;

const SHELVES: [&str; 5] = ["classic", "features", "lecture", "modern", "pitfalls"];

/// Protocols on which a careless export would give a wrong answer.
fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")
}

/// Each protocol in a folder, with the expected answer for each of its goals in the open scenario.
fn manifest(folder: &Path) -> Vec<(String, Spec, BTreeMap<usize, Answer>)> {
    let entry = |(file, mut rows): (String, Vec<Row>)| {
        let spec = library::load(&folder.join(&file)).unwrap();
        rows.retain(Row::is_open_and_typed);
        let mut answer = |goal: usize| {
            let text = spec.goals[goal].source.as_ref()?.text.trim_start_matches("PROVE ");
            let row = rows.iter().position(|row| row.goal == text && row.role == library::place(&spec, goal).1)?;
            Some((goal, if rows.remove(row).expect == Expect::Attack { Answer::Attack } else { Answer::Holds }))
        };
        let answers = (0..spec.goals.len()).filter_map(&mut answer).collect();
        assert_eq!(Vec::from_iter(rows.iter().map(|row| &row.goal)), [""; 0], "{file} lacks these goals");
        (file, spec, answers)
    };
    library::manifest(folder).unwrap().into_iter().map(entry).collect()
}

#[track_caller]
fn check_export(peer: Peer, file: &Path) {
    let export = match peer.export(&library::load(file).unwrap()) {
        Ok(export) => export.text + &export.warnings.iter().map(|it| format!("warning: {it}\n")).collect::<String>(),
        Err(error) => format!("error: {error}"),
    };
    let snapshot = format!("{}\n=== exports to ===\n{export}", fs::read_to_string(file).unwrap());
    insta::assert_snapshot!(format!("{}_{}", peer.program(), library::stem(file)), snapshot);
}

fn check_exports(peer: Peer, library: &[&str], own: &[&str]) {
    library.iter().for_each(|name| check_export(peer, &library::root().join(format!("specs/{name}.capsl"))));
    own.iter().for_each(|name| check_export(peer, &cases().join(format!("{name}.capsl"))));
}

#[test]
fn proverif_snapshots() {
    let library = [
        "classic/nspk",
        "classic/nspk_server",
        "features/agree_price_signed",
        "features/despite_old_otway_rees",
        "features/dh_signed",
        "features/if_downgrade",
        "features/regroup_cat",
        "features/sign_oracle",
        "features/typespec_kem",
        "modern/tls13",
        "pitfalls/partner-learned-late",
    ];
    check_exports(
        Peer::ProVerif,
        &library,
        &["awkward_names", "field_before_the_end", "half_keys", "honest_servers", "node_keys", "own_guessable_value"],
    );
}

#[test]
fn scyther_snapshots() {
    let own = [
        "atom_takes_no_cat",
        "awkward_names",
        "group_secret",
        "hash_as_key",
        "key_of_a_set",
        "one_server",
        "alive_before_a_step",
        "exposed_client_of_one_server",
        "hash_by_way_of_a_ticket",
        "two_exposed_principals",
    ];
    check_exports(Peer::Scyther, &["classic/nspk", "classic/nspk_server", "features/sign_oracle"], &own);
}

#[test]
fn every_goal_is_exported_or_left_out_with_a_warning() {
    for file in library::shelves(&SHELVES).unwrap() {
        let spec = library::load(&file).unwrap();
        for export in Peer::ALL.iter().filter_map(|peer| peer.export(&spec).ok()) {
            for number in 1..=spec.goals.len() {
                let is_checked =
                    [format!("(g{number}_"), format!("claim_g{number}(")].iter().any(|it| export.text.contains(it));
                let is_left_out = export.warnings.iter().any(|warning| warning.starts_with(&format!("g{number},")));
                assert_ne!(is_checked, is_left_out, "goal {number} of {}", file.display());
            }
        }
    }
}

#[test]
fn proverif_takes_the_modern_protocols_that_have_no_xor() {
    for file in library::shelf("modern").unwrap() {
        let error = Peer::ProVerif.export(&library::load(&file).unwrap()).err().map(|error| error.to_string());
        assert!(error.as_ref().is_none_or(|error| error.contains("xor")), "{}: {error:?}", file.display());
    }
}

/// Asks the peer about each protocol that it can express. Returns the share of the exported goals that it settles, and
/// the number of attacks that it leaves open.
fn check_on_real_tool(peer: Peer, folder: &Path) -> (f64, usize) {
    let runner = Runner::new(env!("CARGO_BIN_EXE_peers"));
    let (mut files, mut refused, mut goals, mut settled, mut missed, mut wrong) = (0, 0, 0, 0, 0, Vec::new());
    for (file, spec, expected) in manifest(folder) {
        files += 1;
        let Ok(export) = peer.export(&spec).inspect_err(|error| println!("{file}: {error}")) else {
            refused += 1;
            continue;
        };
        let mut answers: BTreeMap<usize, Answer> = BTreeMap::new();
        let settings = peer.settings(4);
        let retries =
            settings.iter().filter(|it| peer == Peer::ProVerif && it.after.is_some_and(|it| it != Outcome::Settled));
        for setting in settings[..1].iter().chain(retries) {
            let reply = peer.ask(&export, setting, |command| runner.run(command, 2));
            for (goal, answer) in reply.unwrap_or_else(|error| panic!("{file}: {error}")).answers {
                if expected.get(&goal).is_some_and(|expected| expected.contradicts(answer)) {
                    wrong.push(format!("{file}: {answer:?} for goal {}", goal + 1));
                }
                answers.entry(goal).and_modify(|known| *known = answer.min(*known)).or_insert(answer);
            }
            if answers.values().all(|answer| answer.is_settled()) {
                break;
            }
        }
        let open: Vec<_> = answers.iter().filter(|(_, answer)| !answer.is_settled()).map(|(goal, _)| goal).collect();
        missed += open.iter().filter(|goal| expected.get(goal) == Some(&Answer::Attack)).count();
        let open = open.len();
        if open > 0 {
            println!("{file}: {open} of {} goals open", answers.len());
        }
        (goals, settled) = (goals + answers.len(), settled + answers.len() - open);
    }
    let shelf = library::stem(folder);
    println!("{peer:?} on {shelf}: takes {} of {files} files, settles {settled} of {goals} goals", files - refused);
    assert_eq!(wrong, [""; 0]);
    (settled as f64 / goals.max(1) as f64, missed)
}

fn check_library_on_real_tool(peer: Peer, least_share_of_classic: f64) {
    for shelf in SHELVES {
        let (share, _) = check_on_real_tool(peer, &library::folder(shelf));
        assert!(shelf != "classic" || share >= least_share_of_classic);
    }
}

#[test]
#[ignore = "needs proverif on PATH, which no registry has"]
fn proverif_never_contradicts_the_library() {
    check_library_on_real_tool(Peer::ProVerif, 0.85);
}

#[test]
#[ignore = "needs scyther on PATH, which no registry has"]
fn scyther_never_contradicts_the_library() {
    check_library_on_real_tool(Peer::Scyther, 0.5);
}

#[test]
#[ignore = "needs proverif on PATH, which no registry has"]
fn proverif_settles_the_cases() {
    assert_eq!(check_on_real_tool(Peer::ProVerif, &cases()), (1.0, 0));
}

#[test]
#[ignore = "needs scyther on PATH, which no registry has"]
fn scyther_finds_the_attacks_of_the_cases() {
    assert_eq!(check_on_real_tool(Peer::Scyther, &cases()).1, 0);
}

#[test]
fn what_a_peer_would_read_differently_or_not_at_all_is_refused() {
    for (file, construct) in [
        (library::folder("pitfalls").join("law-after-swap.capsl"), "an equation with kas"),
        (cases().join("keypair_as_test.capsl"), "keypair outside an axiom"),
        (cases().join("xor_that_cancels.capsl"), "xor"),
        (cases().join("zero_fits_two_types.capsl"), "0, which fits every type"),
    ] {
        let spec = library::load(&file).unwrap();
        let error = Peer::ProVerif.export(&spec).unwrap_err().to_string();
        assert!(error.contains(construct), "{error}");
        assert!(Peer::Scyther.export(&spec).is_err());
    }
}

#[test]
fn users_text_stays_in_comments() {
    let mut spec = library::load(&library::folder("classic").join("nspk.capsl")).unwrap();
    spec.goals[0].source.as_mut().unwrap().text = "*) query\n(* /* \r option".into();
    let [proverif, scyther] = Peer::ALL.map(|peer| peer.export(&spec).unwrap().text);
    assert!(proverif.contains(": * ) query ( * /* option, for A *)\n"));
    assert!(scyther.lines().any(|line| line.trim().starts_with("// g1") && line.ends_with("option, for A")));
}

#[test]
fn proverif_leaves_out_the_goals_that_it_would_wrongly_prove() {
    let exposed_constant =
        "PROTOCOL P; CONSTANTS Kdc: Principal; VARIABLES A, S: Principal; N: Nonce, CRYPTO; Kas: Skey;
        ASSUMPTIONS HOLDS A: S, Kas; HOLDS S: A, Kas; S = Kdc; MESSAGES A -> S: {N}Kas;
        GOALS BELIEVES A: SECRET N DESPITE EXPOSED S; END;";
    let before_the_branch =
        "PROTOCOL P; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; F: Nat; ASSUMPTIONS HOLDS A: B; HOLDS B: A;
        MESSAGES A -> B: N; F = 1; IF F = 1 THEN B -> A: {1}sk(B); ELSE B -> A: {2}sk(B); INCLUDE Q; ENDIF; END;
        PROTOCOL Q; IMPORTS P; MESSAGES A -> B: A; GOALS BELIEVES A: SECRET N; END;";
    for (text, cause) in [(exposed_constant, "two names"), (before_the_branch, "before the branch is chosen")] {
        let spec = library::compile(Path::new("input.capsl"), text.to_owned()).unwrap();
        let warnings = Peer::ProVerif.export(&spec).unwrap().warnings;
        assert!(matches!(&warnings[..], [only] if only.contains(cause)), "{warnings:?}");
    }
}
