//! `capslc verify` and `cil-search` as a user calls them: options, exit statuses, limits and what reports say.

use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use assert_cmd::Command;
use serde_json::Value;

const CAPSLC: &str = env!("CARGO_BIN_EXE_capslc");
const SPECS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../specs");

struct Answer {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Answer {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {}", self.stderr))
    }

    fn results(&self) -> Vec<Value> {
        self.json()["results"].as_array().unwrap().clone()
    }

    /// However the lines are wrapped.
    #[track_caller]
    fn says(&self, expected: &str) -> &Self {
        let words = self.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(words.contains(expected), "no `{expected}` in:\n{}{}", self.stdout, self.stderr);
        self
    }
}

fn call(program: &str, arguments: &str, stdin: &str) -> Answer {
    let output =
        Command::new(program).current_dir(SPECS).args(arguments.split(' ')).write_stdin(stdin).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Answer { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn verify(arguments: &str) -> Answer {
    call(CAPSLC, &format!("verify {arguments}"), "")
}

fn verify_text(source: &str) -> Answer {
    call(CAPSLC, "verify -", source)
}

fn spec(name: &str) -> String {
    std::fs::read_to_string(Path::new(SPECS).join(name)).unwrap()
}

#[test]
fn lowes_attack_is_told_once_in_the_textbooks_notation() {
    let answer = verify("nspk.capsl");
    answer.says("Attack 1 (2 runs, in the open scenario and environment Test)");
    let steps: Vec<_> = answer.stdout.lines().filter(|line| line.contains(" -> ")).map(str::trim).collect();
    assert_eq!(
        steps,
        [
            "1.1 Alice -> Mallory: {Alice, Na}pk(Mallory)",
            "2.1 Mallory(Alice) -> Bob: {Alice, Na}pk(Bob)",
            "2.2 Bob -> Mallory(Alice): {Na, Nb}pk(Alice)",
            "1.2 Mallory -> Alice: {Na, Nb}pk(Alice)",
            "1.3 Alice -> Mallory: {Nb}pk(Mallory)",
            "2.3 Mallory(Alice) -> Bob: {Nb}pk(Bob)",
        ]
    );
    answer.says("Mallory decrypts 1.1 with sk(Mallory) to get Na").says("Bob believes that Nb is secret");
}

#[test]
fn exit_statuses() {
    assert_eq!(verify("tutorial/nsl.capsl").status, 0);
    assert_eq!(verify("tutorial/nsl.capsl nspk.capsl").status, 1);
    assert_eq!(verify("absent.capsl").status, 2);
    assert_eq!(verify("features/unreachable_tag_mismatch.capsl").status, 3);
    // The replay takes three runs.
    assert_eq!(verify("features/ladder_precedes.capsl --runs 2").status, 0);
    assert_eq!(verify("features/ladder_precedes.capsl --runs 3").status, 1);
}

#[test]
fn a_wrong_option_is_named() {
    for (arguments, complaint) in [
        ("nspk.capsl --env Tset", "there is no environment `Tset`; --env takes one of: open, Test"),
        ("nspk.capsl --goal 2", "no goal starts on line 2; --goal takes one of: "),
        ("tutorial/first.capsl --goal 2", "no goal starts on line 2, or on any other"),
        ("nspk.capsl --timeout 0", "above 0"),
        ("nspk.capsl --timeout NaN", "above 0"),
        ("nspk.capsl --timeout 1e300", "above 0"),
        ("nspk.capsl --runs 0", "--runs"),
        ("nspk.capsl --jobs 0", "--jobs"),
    ] {
        let answer = verify(arguments);
        assert_eq!((answer.status, answer.stdout.as_str()), (2, ""), "{arguments}");
        assert!(answer.stderr.contains(complaint), "{arguments}: {}", answer.stderr);
    }
}

#[test]
fn json_holds_only_the_goal_and_scenario_asked_for() {
    let line = spec("nspk.capsl").lines().position(|line| line.contains("SECRET Nb")).unwrap() + 1;
    let results = verify(&format!("nspk.capsl tutorial/ap10.capsl --format json --env Test --goal {line}")).results();
    assert_eq!(results.iter().map(|result| &result["role"]).collect::<Vec<_>>(), ["A", "B"]);
    let broken = &results[1];
    assert_eq!((&broken["file"], &broken["line"]), (&"nspk.capsl".into(), &line.into()));
    assert_eq!([&broken["goal"], &broken["scenario"], &broken["verdict"]], ["SECRET Nb", "Test", "attack"]);
    assert_eq!((&broken["runs"], &broken["passed"]), (&2.into(), &false.into()));
    assert_eq!(broken["attack"]["runs"][0]["agent"], "A1");
    let kinds: Vec<_> = broken["trace"].as_array().unwrap().iter().map(|step| &step["kind"]).collect();
    assert_eq!(kinds[..5], ["sent", "forged", "intercepted", "replayed", "sent"]);
}

#[test]
fn cil_search_reports_what_verify_does() {
    for form in ["cil", "json", "yaml"] {
        let cil = call(CAPSLC, &format!("nspk.capsl --emit {form}"), "").stdout;
        let answer = call(env!("CARGO_BIN_EXE_cil-search"), "--jobs 1", &cil);
        assert_eq!((answer.status, answer.stdout), (1, verify("nspk.capsl").stdout));
    }
    let answer = call(env!("CARGO_BIN_EXE_cil-search"), "nspk.capsl", "");
    assert!(answer.status == 2 && answer.stderr.contains("nspk.capsl"), "{}", answer.stderr);
}

#[test]
fn an_output_file_survives_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("report.txt");
    assert_eq!(verify(&format!("nspk.capsl -o {}", out.display())).stdout, "");
    assert_eq!(verify(&format!("nspk.capsl --env Absent -o {}", out.display())).status, 2);
    assert_eq!(std::fs::read_to_string(out).unwrap(), verify("nspk.capsl").stdout);
}

#[test]
fn the_advice_against_double_roles_names_each_pair() {
    let source = |tests| {
        format!(
            "PROTOCOL P; VARIABLES A, B, C, D: Principal; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B, C, D;
             MESSAGES {tests} A -> B: N; A -> C: A; A -> D: A; GOALS BELIEVES A: SECRET N; END;"
        )
    };
    verify_text(&source("A = B; A = C;")).says("assume NOT(A = B), NOT(A = C) and NOT(B = C).");
    verify_text(&source("A = B; A = C; A = D;")).says("assume NOT(A = B), NOT(A = C), NOT(A = D) and so on.");
    let assumed = source("A = C;").replace("MESSAGES", "A = B; MESSAGES");
    verify_text(&assumed).says("assume NOT(A = C) and NOT(B = C).");
}

#[test]
fn a_number_after_a_name_is_set_off_from_its_digits() {
    verify_text(
        "PROTOCOL P; CONSTANTS K: Skey, CRYPTO; VARIABLES A, B, C: Principal; T3: Nonce; X, Y: Skey; N: Nonce, CRYPTO;
         ASSUMPTIONS HOLDS A: B; HOLDS B: C;
         MESSAGES A -> B: T3; B -> C: {sha(T3)%X}K, {sha(T3)%Y}K; NOT(X = Y); C -> B: N;
         GOALS BELIEVES C: SECRET N; END;",
    )
    .says("FakeT3_2");
}

#[test]
fn an_attack_says_what_it_needs() {
    verify("features/reflection_self.capsl").says("needs one principal in two roles").says("assume NOT(A = B)");
    verify("features/nonce_guessable.capsl").says("needs to guess Na");
    verify("features/sign_oracle.capsl").says("needs a cipher to cancel");
    verify("features/type_flaw_name_as_key.capsl --untyped").says("confuses types");
    verify("features/despite_old_nssk.capsl --runs 3").says("Mallory obtains K");
    for plain in ["nspk.capsl", "tutorial/ap51.capsl"] {
        assert!(!verify(plain).stdout.contains("The attack needs"), "{plain}");
    }
}

#[test]
fn an_attack_that_needs_no_loss_is_told_without_one() {
    let answer = verify_text(
        "PROTOCOL P; VARIABLES A, B: Principal; Nb: Nonce; K: Skey, FRESH; Kab: Skey;
         ASSUMPTIONS HOLDS B: A, Kab; HOLDS A: Kab; MESSAGES B -> A: B, Nb; A -> B: {Nb, B, K}Kab;
         GOALS PRECEDES B: A | Nb; BELIEVES A: SECRET K DESPITE LATER A; END;",
    );
    let (first, second) = answer.stdout.split_once("Attack 2").unwrap();
    assert!(!first.contains("obtains the secrets") && second.contains("obtains the secrets"));
}

#[test]
fn a_proof_names_the_first_message_that_is_never_sent() {
    let source = |test: &str| {
        format!(
            "PROTOCOL P; FUNCTIONS level(PKUser): Nat; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: {{A, N}}pk(B);
             IF {test} THEN B -> A: sha(N); A -> B: A; B -> A: 1;
             ELSE B -> A: B; ENDIF; GOALS BELIEVES A: SECRET N; END;"
        )
    };
    let dead = verify_text(&source("level(A) = 1"));
    assert!(!dead.says("B never gets to send message 2 on line 3").stdout.contains("message 4"));
    assert!(!verify_text(&source("A = B")).stdout.contains("never gets"));
}

#[test]
fn following_the_advice_rules_out_an_exposed_server() {
    let source = spec("classic/nspk_server.capsl");
    verify_text(&source).says("declare CONSTANTS Trusted: PKUser; and assume S = Trusted.");
    let mended = source.replace("ASSUMPTIONS", "CONSTANTS Trusted: PKUser; ASSUMPTIONS S = Trusted;");
    assert!(!verify_text(&mended).says("proved").stdout.contains("exposed S"));
}

#[test]
fn readings_are_stated_where_they_apply() {
    verify("features/held_keys_relay.capsl").says("Kas and Kbs are one family of long-term values");
    verify("features/agree_price_unsigned.capsl").says("Only A starts with Price").says("Ref is not CRYPTO");
    verify("pitfalls/secret-in-a-name.capsl").says("The principals that alias gives are never exposed.");
    verify("tutorial/ap40.capsl").says("B learns from a message who A is");
    verify_text(&spec("nspk.capsl").replace("HOLDS A: B;", "HOLDS A: B; SECRET Na;"))
        .says("The assumption SECRET Na does not restrict the search.");
    assert!(!verify("nspk.capsl").stdout.contains("long-term"));
}

fn verdicts(source: &str) -> Vec<Value> {
    call(CAPSLC, "verify - --format json", source).results().iter().map(|result| result["verdict"].clone()).collect()
}

#[test]
fn exposing_a_principal_gives_away_a_key_that_it_holds_but_cannot_compute() {
    let source = "PROTOCOL P; VARIABLES A, S: Principal; K: Skey; N: Nonce, CRYPTO;
                  FUNCTIONS k(Principal, Principal): Skey, PRIVATE; DENOTES K = k(S, A);
                  ASSUMPTIONS HOLDS A: S, K; NOT(A = S); MESSAGES A -> S: A, {N}K;
                  GOALS SECRET N; SECRET N DESPITE LATER A; END;";
    assert_eq!(verdicts(source), ["proved", "proved", "attack", "attack"]);
}

#[test]
fn a_public_key_that_is_passed_off_as_a_new_one_decrypts_nothing() {
    let source =
        "PROTOCOL P; VARIABLES A, B, C: PKUser; K: Pkey, FRESH; M, N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B, C;
                  MESSAGES A -> C: {N}pk(C); A -> B: K, {M}K; B -> A: M; GOALS BELIEVES A: SECRET N; END;";
    assert_eq!(verdicts(source), ["proved"]);
}

#[test]
fn names_that_the_spec_declares_are_not_reused() {
    let source = spec("tutorial/ap10.capsl").replace("ASSUMPTIONS", "CONSTANTS Alice, Mallory: Atom; ASSUMPTIONS");
    verify_text(&source).says("1.1 Eve(Carol) -> Bob: Carol");
}

#[test]
fn only_very_long_terms_are_abbreviated() {
    let answer = verify("modern/tls13.capsl --runs 1");
    answer.says("where H1 = sha({");
    assert!(answer.stdout.lines().all(|line| line.chars().count() < 160), "{}", answer.stdout);
    assert!(!verify("classic/otway_rees.capsl --runs 2").says("Attack 1").stdout.contains("  where "));
}

#[test]
fn suggested_goals_compile() {
    for name in ["ap10", "ap20", "ap30", "ap40", "ap50"] {
        let source = spec(&format!("lecture/{name}.capsl"));
        let report = call(CAPSLC, "verify - --format json", &source).json();
        let protocol = &report["protocols"][0];
        assert!(protocol["finishing"].as_array().unwrap().iter().all(|role| role["finishes"] == true), "{name}");
        let goals = protocol["suggested_goals"].as_array().unwrap().iter();
        let goals: String = goals.map(|goal| format!("{};", goal.as_str().unwrap())).collect();
        let answer = call(CAPSLC, "verify - --format json", &source.replace("END;", &format!("GOALS {goals} END;")));
        assert!(!answer.results().is_empty(), "{name}");
    }
}

/// A goal that no search can settle: each run adds one to an encrypted counter, and `M` is sent in clear when that is
/// full. So there is no proof, and the attack takes 2^30 runs.
fn counter() -> String {
    const BITS: usize = 30;
    let word = |carried: usize, next: &str, low: &str| {
        let high = (carried + 1..BITS).map(|bit| format!("X{bit}"));
        let bits = high.chain((carried < BITS).then(|| next.to_owned())).chain((0..carried).map(|_| low.to_owned()));
        format!("{{{}}}K", bits.collect::<Vec<_>>().join(", "))
    };
    let mut source = String::from("PROTOCOL Counter; CONSTANTS K: Skey, CRYPTO; VARIABLES M: Nonce, CRYPTO; ");
    source.extend((0..=BITS + 1).map(|n| format!("R{n}: Principal; ")));
    source.extend((1..BITS).map(|n| format!("X{n}: Nat; ")));
    source += "ASSUMPTIONS ";
    source.extend((0..=BITS).map(|n| format!("HOLDS R{n}: R{}; ", n + 1)));
    source += "MESSAGES ";
    for n in 0..=BITS {
        let sent = if n == 0 { word(BITS, "", "0") } else { word(n - 1, "1", "0") };
        source += &format!("R{n} -> R{}: {sent}%{}; ", n + 1, word(n, "0", "1"));
    }
    source + &format!("R{0} -> R{BITS}: M; GOALS BELIEVES R{0}: SECRET M; END;", BITS + 1)
}

#[track_caller]
fn assert_cut_short(report: &[u8], why: &str) {
    let report: Value = serde_json::from_slice(report).unwrap();
    let results = report["results"].as_array().unwrap();
    assert!(results.iter().any(|result| result["detail"].as_str().unwrap().contains(why)), "{report:#}");
}

#[test]
fn the_time_limit_ends_a_search() {
    let began = Instant::now();
    let answer = call(CAPSLC, "verify - --format json --timeout 0.3", &counter());
    assert!(began.elapsed() < Duration::from_secs(5));
    assert_eq!((answer.status, answer.stderr.as_str()), (3, ""));
    assert_cut_short(answer.stdout.as_bytes(), "time ran out");
}

#[test]
fn a_search_that_meets_an_uncovered_law_says_if_time_ran_out() {
    let source = counter().replace("PROTOCOL Counter;", "PROTOCOL Counter; FUNCTIONS f(Nat, Nat): Nat, ASSOC;");
    let answer = call(CAPSLC, "verify - --timeout 0.3", &source.replace(": M; GOALS", ": M, f(1, 2); GOALS"));
    answer.says("time ran out, and a proof would need a law that the search does not cover");
    answer.says("Allow more time with --timeout.");
}

#[test]
fn a_report_says_how_little_arithmetic_knows() {
    let source = |field| {
        format!(
            "PROTOCOL P; VARIABLES A, B: Principal; N: Nonce; T: Atom; ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: {field}; GOALS SECRET N; END;"
        )
    };
    verify_text(&source("N + 1")).says("Nothing is associative.");
    assert!(!verify_text(&source("N")).stdout.contains("associative"));
    verify_text(&source("(2^N)%T")).says("Nobody can take an exponent off");
    assert!(!verify_text(&source("(2^(1/N))%T")).stdout.contains("Nobody can take"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_what_is_settled() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("counter.capsl");
    std::fs::write(&file, counter()).unwrap();
    let mut command = std::process::Command::new(CAPSLC);
    command.args(["verify", "--format", "json", "--timeout", "60"]).arg(file).stdout(Stdio::piped());
    let child = command.spawn().unwrap();
    std::thread::sleep(Duration::from_secs(2));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).assert().success();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert_cut_short(&output.stdout, "interrupted");
}
