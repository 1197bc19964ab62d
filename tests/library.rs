//! The search agrees with every expected verdict in `specs/`.

use std::fs;
use std::time::Duration;

use capsl_peers::library::{self, Expect, Row};
use cil::Spec;
use cil::roles::Roles;
use cil_search::{Options, Scenarios, Verdict};

/// The time for each file. A file in which an attack is still missing gets [`PATIENCE`].
const TIME: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(60);
/// The time for a file of which only some results are needed.
const BRIEF: Duration = Duration::from_millis(300);

/// The least percentage of a folder's verdicts that the search must settle. No verdict may be wrong.
const SETTLED: usize = 85;

struct Found {
    goal: String,
    role: String,
    environment: Option<String>,
    untyped: bool,
    /// `None` if it is not settled.
    verdict: Option<Expect>,
}

fn search(spec: &Spec, untyped: bool, timeout: Duration) -> Vec<Found> {
    let roles = Roles::new(spec).unwrap();
    let outcome = cil_search::verify(spec, &Options { untyped, timeout, ..Options::default() });
    let found = |result: cil_search::GoalResult| {
        let goal = &spec.goals[result.goal];
        Found {
            goal: goal.source.as_ref().unwrap().text.trim_start_matches("PROVE ").into(),
            role: roles.named(&goal.role).unwrap().principal.to_string(),
            environment: result.environment.map(|index| spec.environments[index].name.to_string()),
            untyped,
            verdict: match result.verdict {
                Verdict::Attack { .. } => Some(Expect::Attack),
                Verdict::Proved => Some(Expect::Holds),
                Verdict::Unreachable { .. } => Some(Expect::Unreachable),
                Verdict::Bounded { .. } | Verdict::Unknown(_) => None,
            },
        }
    };
    outcome.unwrap_or_else(|error| panic!("{}: {error}", spec.name)).results.into_iter().map(found).collect()
}

/// The verdict for each row. Rows that name the same goal, role and scenario take its results in order.
fn verdicts(specs: &[Spec], rows: &[Row], timeout: Duration) -> Vec<Option<Expect>> {
    let modes = [false, true].into_iter().filter(|&untyped| rows.iter().any(|row| row.untyped == untyped));
    let mut found: Vec<_> =
        modes.flat_map(|untyped| specs.iter().flat_map(move |spec| search(spec, untyped, timeout))).collect();
    let take = |row: &Row| {
        let key = (&row.goal, &row.role, &row.environment, row.untyped);
        let index = found.iter().position(|it| (&it.goal, &it.role, &it.environment, it.untyped) == key);
        found.remove(index.unwrap_or_else(|| panic!("{}: no result for {row:?}", specs[0].name))).verdict
    };
    rows.iter().map(take).collect()
}

fn check(shelf: &str) {
    let folder = library::folder(shelf);
    let manifest = library::manifest(&folder).unwrap();
    for entry in fs::read_dir(&folder).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(!name.ends_with(".capsl") || manifest.contains_key(&name), "expected.yaml does not list {name}");
    }

    let (mut wrong, mut unsettled) = (Vec::new(), Vec::new());
    for (name, rows) in &manifest {
        assert!(rows.iter().all(|row| !row.evidence.is_empty()), "{name} has a verdict without evidence");
        let compiled = capslc_compiler::compile_text(&fs::read_to_string(folder.join(name)).unwrap());
        assert!(!compiled.has_errors(), "{name}\n{}", compiled.render_diagnostics());
        let mut found = verdicts(&compiled.specs, rows, TIME);
        if rows.iter().zip(&found).any(|(row, verdict)| row.expect == Expect::Attack && verdict.is_none()) {
            found = verdicts(&compiled.specs, rows, PATIENCE);
        }
        for (row, verdict) in rows.iter().zip(found).filter(|(row, verdict)| *verdict != Some(row.expect)) {
            let list = if verdict.is_none() && row.expect != Expect::Attack { &mut unsettled } else { &mut wrong };
            list.push(format!("{name}: {verdict:?} for {row:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    let total = manifest.values().map(Vec::len).sum::<usize>();
    assert!(100 * (total - unsettled.len()) >= SETTLED * total, "too few are settled:\n{}", unsettled.join("\n"));
}

#[test]
fn classic() {
    check("classic");
}

#[test]
fn modern() {
    check("modern");
}

#[test]
fn features() {
    check("features");
}

#[test]
fn pitfalls() {
    check("pitfalls");
}

#[test]
fn lecture() {
    check("lecture");
}

/// Most attacks are found before the Horn clauses or induction are tried, which would hide a fault in those.
fn check_proofs_against_attacks(untyped: bool) {
    let mut attacks = 0;
    for shelf in ["classic", "features", "pitfalls"] {
        let folder = library::folder(shelf);
        for name in library::manifest(&folder).unwrap().keys() {
            let spec = &library::load(&folder.join(name)).unwrap();
            let options = Options { untyped, runs: Some(3), scenarios: Scenarios::Open, ..Options::default() };
            let search = |options| cil_search::verify(spec, &Options { timeout: BRIEF, ..options }).unwrap().results;
            for (plain, early) in search(options.clone()).iter().zip(search(Options { stress: true, ..options })) {
                if let Verdict::Attack { .. } = plain.verdict {
                    let is_proof = matches!(early.verdict, Verdict::Proved | Verdict::Unreachable { .. });
                    assert!(!is_proof, "{name}: {:?}", spec.goals[plain.goal].source);
                    attacks += 1;
                }
            }
        }
    }
    assert!(attacks > 100, "{attacks}");
}

#[test]
fn no_typed_attack_is_lost_to_an_early_proof() {
    check_proofs_against_attacks(false);
}

#[test]
fn no_untyped_attack_is_lost_to_an_early_proof() {
    check_proofs_against_attacks(true);
}
