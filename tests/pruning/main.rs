//! Each pruning rule of the search has side conditions. Here are protocols whose verdict changes if one is dropped.
//!
//! Most have one attack only, which takes the way that the condition keeps open. Where a goal holds instead, that way
//! is the only one to reach it. They are also checked with the Horn clauses and induction first, as the search would
//! otherwise find the trace before those act, and in many small parts.

mod divisors;
mod early;
mod flows;
mod forerunner;
mod horn_clauses;
mod induction;
mod lemma;
mod lowering;
mod once_stale_and_normal;
mod openings;
mod partner;
mod parts;
mod played;
mod probe;
mod readings;
mod sums;
mod transparent;
mod twin;
mod unmade;
mod wide;

use std::time::Duration;

use cil_search::{Options, Reason, Scenarios, Verdict};

/// A protocol in which all roles, but not the attacker, have the keys `K` and `L`.
struct Case {
    laws: String,
    body: String,
    environment: String,
    options: Options,
}

fn protocol(body: &str) -> Case {
    let options = Options { timeout: Duration::from_secs(60), ..Options::default() };
    Case { laws: String::new(), body: body.into(), environment: String::new(), options }
}

/// A protocol with the goal that A's `N` is secret. A knows B, and B knows C.
fn keeping_n(variables: &str, messages: &str) -> Case {
    protocol(&format!(
        "{variables} ASSUMPTIONS HOLDS A: B; {} MESSAGES {messages} GOALS BELIEVES A: SECRET N;",
        if messages.contains("B -> C") { "HOLDS B: C;" } else { "" }
    ))
}

impl Case {
    fn laws(self, laws: &str) -> Case {
        Case { laws: laws.into(), ..self }
    }

    fn untyped(self) -> Case {
        Case { options: Options { untyped: true, ..self.options }, ..self }
    }

    /// The goals are checked in this environment alone.
    fn environment(self, agents: &str) -> Case {
        let environment = format!("ENVIRONMENT E; IMPORTS P; CONSTANTS Alice, Bob: PKUser; {agents} END;");
        Case { environment, options: Options { scenarios: Scenarios::Environment("E".into()), ..self.options }, ..self }
    }

    fn verdicts(&self, stress: bool) -> Vec<&'static str> {
        let Case { laws, body, environment, options } = self;
        let compiled = capslc_compiler::compile_text(&format!(
            "TYPESPEC Laws; {laws} END;
             PROTOCOL P; IMPORTS Laws; CONSTANTS K, L: Skey, CRYPTO;
             VARIABLES A, B, C: PKUser; N, M: Nonce, CRYPTO; T, U: Field; {body} END; {environment}"
        ));
        assert!(!compiled.has_errors(), "{}", compiled.render_diagnostics());
        let outcome = cil_search::verify(&compiled.specs[0], &Options { stress, ..options.clone() }).unwrap();
        let word = |result: &cil_search::GoalResult| match result.verdict {
            Verdict::Attack { .. } => "attack",
            Verdict::Proved => "proved",
            Verdict::Unreachable { .. } => "unreachable",
            Verdict::Unknown(Reason::Law(_) | Reason::StoppedAtLaw(..)) => "uncovered",
            Verdict::Bounded { .. } | Verdict::Unknown(_) => "stopped",
        };
        outcome.results.iter().map(word).collect()
    }

    #[track_caller]
    fn gives(&self, expected: &[&str]) {
        for stress in [false, true] {
            assert_eq!(self.verdicts(stress), expected, "stress: {stress}\n{}", self.body);
        }
    }

    #[track_caller]
    fn is_attacked(&self) {
        self.gives(&["attack"]);
    }

    /// For an attack that rests on a law which the search need not cover.
    #[track_caller]
    fn is_not_proved(&self) {
        for verdicts in [false, true].map(|stress| self.verdicts(stress)) {
            assert!(matches!(verdicts[..], ["attack" | "uncovered"]), "{verdicts:?}\n{}", self.body);
        }
    }
}

const ALICE_AND_BOB: &str = "AGENT A1 HOLDS A = Alice; B = Bob; AGENT B1 HOLDS B = Bob;";
const ATOMS: &str = "V, W, X, Y, Z: Atom;";
/// A cipher that does not cancel.
const CIPHER: &str = "FUNCTIONS e(Skey, Field): Atom; VARIABLES Q: Skey; R: Field; AXIOMS INVERT e(Q, R): R | Q;";
/// A function that anyone can undo.
const WRAPPER: &str = "FUNCTIONS g(Atom): Atom; VARIABLES Q: Atom; AXIOMS INVERT g(Q): Q;";
const COMMUTING: &str = "FUNCTIONS f(Atom, Atom): Atom, COMM; VARIABLES Q, R: Atom; AXIOMS INVERT f(Q, R): Q | R;";

/// `inner` inside `count` layers, each of which begins with `opening`.
fn nested(opening: &str, count: usize, inner: &str) -> String {
    format!("{}{inner}{}", opening.repeat(count), ")".repeat(count))
}

fn list(numbers: impl Iterator<Item = usize>, item: impl Fn(usize) -> String) -> String {
    numbers.map(item).collect::<Vec<_>>().join(", ")
}
