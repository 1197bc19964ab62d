//! Maude finds an attack in an environment exactly when `verify` does.

use std::fs;
use std::path::Path;

use cil::Spec;
use cil_search::{Options, Scenarios, Verdict};

use crate::tool::{compile, maude, searches};

const SPECS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../specs");

/// The protocols whose searches take too long here. They are searched one step deep.
const TOO_LARGE: [&str; 2] = ["kemtls.capsl", "tls13_mutual.capsl"];

/// How many environments Maude and `verify` both settled, with an attack and without.
#[derive(Debug, Default)]
struct Tally {
    broken: usize,
    safe: usize,
    differences: Vec<String>,
}

impl Tally {
    fn compare(&mut self, spec: &Spec) {
        let mut found = searches(&maude(&cil_maude::export(spec).unwrap().text)).into_iter();
        let spec =
            if spec.environments.is_empty() { &cil_maude::with_default_environment(spec).unwrap() } else { spec };
        for environment in spec.environments.iter().filter(|_| !spec.goals.is_empty()) {
            let options = Options { scenarios: Scenarios::Environment(environment.name.clone()), ..Options::default() };
            let results = cil_search::verify(spec, &options).unwrap().results;
            let (mut is_broken, mut is_settled) = (false, true);
            for result in results.iter().filter(|result| !spec.goals[result.goal].labels.is_empty()) {
                let (by_maude, goal) = (found.next().unwrap(), &spec.goals[result.goal]);
                let by_verify = matches!(result.verdict, Verdict::Attack { .. });
                is_broken |= by_verify;
                if matches!(result.verdict, Verdict::Unknown(_) | Verdict::Bounded { .. }) {
                    is_settled = false;
                } else if by_maude != by_verify {
                    let finder = if by_maude { "Maude" } else { "verify" };
                    self.differences
                        .push(format!("{} in {}: only {finder} breaks {goal}", spec.name, environment.name));
                }
            }
            *(if is_broken { &mut self.broken } else { &mut self.safe }) += usize::from(is_settled);
        }
    }

    #[track_caller]
    fn require(&self, broken: usize, safe: usize) {
        println!("{self:?}");
        assert!(self.differences.is_empty(), "{:#?}", self.differences);
        assert!(self.broken >= broken && self.safe >= safe, "too few environments were settled: {self:?}");
    }
}

/// Each protocol of a folder, in its own environments or the default one.
fn library(folder: &str) -> Tally {
    let mut tally = Tally::default();
    for entry in fs::read_dir(Path::new(SPECS).join(folder)).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "capsl") {
            let spec = compile(&fs::read_to_string(&path).unwrap());
            if TOO_LARGE.iter().any(|name| path.ends_with(name)) {
                let shallow = cil_maude::export(&spec).unwrap().text.replace("search [1] in", "search [1, 1] in");
                assert_eq!(searches(&maude(&shallow)).len(), spec.goals.len());
            } else {
                tally.compare(&spec);
            }
        }
    }
    tally
}

#[test]
fn classic_protocols() {
    library("classic").require(10, 3);
}

#[test]
fn features() {
    library("features").require(20, 10);
}

#[test]
fn the_rest_of_the_library() {
    library("").require(1, 0);
    library("lecture").require(1, 1);
    library("pitfalls").require(1, 1);
}

#[test]
fn modern_protocols() {
    library("modern").require(1, 1);
}

/// Attacks that take two runs of one role, and the same environments on the repaired protocols.
#[test]
fn environments_with_more_runs() {
    let pair = "AGENT A1 HOLDS A = Alice; B = Bob; AGENT B1 HOLDS B = Bob; AGENT B2 HOLDS B = Bob;";
    let with_self = "AGENT A1 HOLDS A = Alice; B = Alice; AGENT B1 HOLDS B = Alice;";
    let ticket = "AGENT A1 HOLDS A = Alice; B = Bob; S = Sam; AGENT S1 HOLDS S = Sam;
        AGENT B1 HOLDS B = Bob; S = Sam; AGENT B2 HOLDS B = Bob; S = Sam; ORDER (B1; B2);";
    let cases = [
        ("features/ladder_precedes", pair),
        ("features/agree_price_signed", pair),
        ("features/believes_confirmed", pair),
        ("features/typespec_kem", pair),
        ("features/sts_named", pair),
        ("classic/nsl", pair),
        ("features/reflection_self", with_self),
        ("features/sign_then_encrypt_self", with_self),
        ("features/despite_old_nssk", ticket),
        ("features/despite_old_otway_rees", ticket),
        ("classic/denning_sacco_symmetric", ticket),
    ];
    let mut tally = Tally::default();
    for (file, agents) in cases {
        let protocol = fs::read_to_string(format!("{SPECS}/{file}.capsl")).unwrap();
        let name = compile(&protocol).name;
        tally.compare(&compile(&format!(
            "{protocol} ENVIRONMENT More; IMPORTS {name}; CONSTANTS Alice, Bob, Sam: PKUser; {agents} END;"
        )));
    }
    tally.require(5, 3);
}
