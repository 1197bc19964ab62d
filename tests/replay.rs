//! The interpreter on compiled protocols: for each condition, a trace that meets it and one that does not.
//!
//! A script has one event on each line:
//!
//! - `0 A: B=bob` takes run 0, of role `A`, through its next message and the actions around it, with these values.
//!   A run's fresh `Na` is `Na#0`.
//! - `expose bob`, `leak 1 K` and `order x 5` are losses and the order.
//!
//! The principals are `alice`, `bob`, `sam` and the exposed `eve`. The attacker has a nonce `n` and a Nat `x`.

use std::collections::HashMap;

use capslc_compiler::sources::{NoFiles, SourceFile};
use capslc_compiler::{Options, compile};
use cil::algebra::Bindings;
use cil::interpreter::{Fault, Interpreter};
use cil::roles::Roles;
use cil::trace::{Attack, Event, Run, Trace, Value, ValueKind, Violation};
use cil::{Name, Signature, Spec, Term};

/// Reads a name or an application. Only the last argument may be an application too, as in `xor(n,cat(x,x))`.
fn term(text: &str) -> Term {
    let Some((head, args)) = text.strip_suffix(')').and_then(|text| text.split_once('(')) else {
        return Term::name(text);
    };
    let count = 1 + args.chars().take_while(|&letter| letter != '(').filter(|&letter| letter == ',').count();
    Term::apply(head, args.splitn(count, ',').map(term))
}

struct Script<'a> {
    spec: &'a Spec,
    roles: &'a Roles,
    trace: Trace,
    /// Each run's last step, and the values given for it so far.
    progress: HashMap<usize, (Option<usize>, Bindings)>,
}

impl Script<'_> {
    fn type_of(&self, variable: &str) -> Name {
        Signature::new(&self.spec.symbols).get(variable).unwrap().ty.clone()
    }

    fn line(&mut self, line: &str) {
        match &line.split_whitespace().collect::<Vec<_>>()[..] {
            ["untyped"] => self.trace.untyped = true,
            ["expose", principal] => self.trace.events.push(Event::Expose { principal: term(principal) }),
            ["leak", run, variable] => {
                self.trace.events.push(Event::Leak { run: run.parse().unwrap(), variable: (*variable).into() })
            }
            ["order", values @ ..] => self.trace.order = values.iter().copied().map(term).collect(),
            [run, role, values @ ..] => self.advance(run.parse().unwrap(), role.trim_end_matches(':'), values),
            _ => {}
        }
    }

    fn advance(&mut self, run: usize, role: &str, values: &[&str]) {
        let role = self.roles.played_by(role).unwrap();
        let (mut step, mut bindings) = self.progress.remove(&run).unwrap_or_default();
        bindings.extend(
            values.iter().flat_map(|value| value.split_once('=')).map(|(name, value)| (name.into(), term(value))),
        );
        if step.is_none() {
            let partners = bindings.iter().filter(|(name, _)| role.has_partner(name)).cloned().collect();
            let agent = self.spec.environments.first().map(|environment| environment.agents[run].name.clone());
            let new = Run { role: role.name.clone(), agent, partners };
            self.trace.runs.resize(self.trace.runs.len().max(run + 1), new.clone());
            self.trace.runs[run] = new;
        }
        let mut has_communicated = false;
        while let Some(&next) = step.map_or(Some(&0), |step| role.steps[step].children.first()) {
            if role.steps[next].communicates() && std::mem::replace(&mut has_communicated, true) {
                break;
            }
            for variable in &role.steps[next].fresh {
                let (name, kind) =
                    (Name::from(format!("{variable}#{run}")), ValueKind::Fresh { run, variable: variable.clone() });
                self.trace.values.push(Value { name: name.clone(), ty: self.type_of(variable), kind });
                bindings.push((variable.clone(), Term::name(name)));
            }
            self.trace.events.push(Event::Fire { run, rule: role.steps[next].rule, bindings: bindings.clone() });
            step = Some(next);
        }
        self.progress.insert(run, (step, bindings));
    }
}

/// Replays a script against the protocol's last goal, in its environment if it has one.
fn replay(capsl: &str, script: &str) -> Result<Attack, Fault> {
    let options = Options { optimize: false, ..Options::default() };
    let compilation = compile(vec![SourceFile::new("test.capsl", capsl.to_owned())], &NoFiles, &options);
    assert!(!compilation.has_errors(), "{}", compilation.render_diagnostics());
    let (spec, environment) = (&compilation.specs[0], compilation.specs[0].environments.first().map(|_| 0));
    let roles = Roles::new(spec).unwrap();
    let trace = Trace { environment, ..Trace::default() };
    let mut reader = Script { spec, roles: &roles, trace, progress: HashMap::new() };
    let cast =
        [("alice", "A"), ("bob", "B"), ("sam", "S"), ("eve", if capsl.contains("S: Server") { "S" } else { "A" })];
    for (name, role) in cast.into_iter().filter(|(name, _)| script.contains(name)) {
        let kind = ValueKind::Principal { exposed: name == "eve" };
        reader.trace.values.push(Value { name: name.into(), ty: reader.type_of(role), kind });
    }
    for (name, ty) in [("n", "Nonce"), ("x", "Nat")] {
        reader.trace.values.push(Value { name: name.into(), ty: ty.into(), kind: ValueKind::Attacker });
    }
    script.lines().for_each(|line| reader.line(line));
    Interpreter::new(spec, &roles).attack(reader.trace, spec.goals.last().unwrap()).map_err(|error| error.fault)
}

fn protocol(variables: &str, assumptions: &str, messages: &str, goal: &str) -> String {
    format!(
        "PROTOCOL P; VARIABLES A, B: PKUser; N, M: Nonce, CRYPTO; {variables}
         ASSUMPTIONS HOLDS A: B; {assumptions} MESSAGES {messages} GOALS {goal}; END;"
    )
}

macro_rules! check {
    ($capsl:expr, $script:expr, attack $violation:pat) => {
        let result = replay(&$capsl, &$script).map(|attack| attack.violation);
        assert!(matches!(result, Ok($violation)), "{result:?}");
    };
    ($capsl:expr, $script:expr, refused $fault:pat) => {
        let result = replay(&$capsl, &$script).map(|attack| attack.violation);
        assert!(matches!(result, Err($fault)), "{result:?}");
    };
}

#[test]
fn a_long_term_value_belongs_to_a_set_of_principals() {
    let capsl = protocol("K: Skey;", "HOLDS A: K; HOLDS B: K;", "A -> B: A, {N}K; B -> A: N;", "BELIEVES A: SECRET N");
    let script = |partner: &str, key: &str| {
        format!("0 A: A=alice B=bob K=K'(bob,alice)\n1 B: B=bob A={partner} K={key} N=N#0\n1 B:")
    };
    check!(capsl, script("alice", "K'(alice,bob)"), attack Violation::Disclosed { .. });
    check!(capsl, script("eve", "K'(alice,bob)"), refused Fault::WrongValue { .. });
    check!(capsl, script("eve", "K'(eve,bob)"), refused Fault::Underivable(_));
}

#[test]
fn a_partner_whose_name_is_learned_later_is_the_one_it_started_with() {
    let capsl = protocol("K: Skey;", "HOLDS A: K; HOLDS B: K;", "A -> B: 1; A -> B: A;", "ALIVE A: B");
    check!(capsl, "0 B: B=bob A=alice K=K'(alice,bob)\n0 B:", attack Violation::NotAlive { .. });
    check!(capsl, "0 B: B=bob A=eve K=K'(eve,bob)\n0 B: A=alice", refused Fault::WrongValue { .. });
}

#[test]
fn a_public_start_value_must_be_known_to_the_attacker() {
    let capsl = protocol("D: Field;", "HOLDS A: D;", "A -> B: D, {N}pk(B);", "BELIEVES A: SECRET N");
    check!(capsl, "0 A: A=alice B=bob D=sk(bob)", refused Fault::Underivable(_));
    check!(capsl, "0 A: A=alice B=bob D=sk(eve)", refused Fault::GoalHolds);
}

#[test]
fn tests_and_assumptions_guard_a_run() {
    let capsl = protocol("", "NOT(A = B);", "A -> B: A, N, M; NOT(N = M);", "PRECEDES A: B");
    check!(capsl, "0 B: B=bob A=alice N=n M=0", attack Violation::NoPartner { .. });
    check!(capsl, "0 B: B=bob A=alice N=n M=n", refused Fault::False(_));
    check!(capsl, "0 B: B=bob A=bob N=n M=0", refused Fault::False(_));
}

#[test]
fn the_order_agrees_with_the_numerals() {
    let capsl = protocol("D: Nat;", "HOLDS A: D;", "A -> B: D; D < 10;", "BELIEVES B: D < 9");
    check!(capsl, "0 B: B=bob D=9", attack Violation::False);
    check!(capsl, "0 B: B=bob D=x\norder 9 x 10", attack Violation::False);
    check!(capsl, "0 B: B=bob D=x\norder x 9 10", refused Fault::GoalHolds);
    check!(capsl, "0 B: B=bob D=x\norder 9 10 x", refused Fault::False(_));
    check!(capsl, "0 B: B=bob D=x\norder 10 x 9", refused Fault::BadOrder);
    check!(capsl, "0 B: B=bob D=x", refused Fault::Unordered(_));
}

#[test]
fn untyped_variables_take_any_value_but_a_role_is_played_by_a_principal() {
    let capsl = protocol("", "", "A -> B: A, N;", "ALIVE A: B");
    check!(capsl, "0 B: B=bob A=alice N=cat(n,n)", refused Fault::IllTyped { .. });
    check!(capsl, "untyped\n0 B: B=bob A=alice N=cat(n,n)", attack Violation::NotAlive { .. });
    check!(capsl, "untyped\n0 B: B=n A=alice N=n", refused Fault::IllTyped { .. });
}

#[test]
fn a_sum_that_a_role_undoes_is_an_atom() {
    let capsl = protocol("", "", "A -> B: A, xor(N, B);", "ALIVE A: B");
    let undone = "0 B: B=bob A=alice N=xor(bob,cat(n,n))";
    check!(capsl, "0 B: B=bob A=alice N=xor(bob,n)", attack Violation::NotAlive { .. });
    check!(capsl, undone, refused Fault::IllTyped { .. });
    check!(capsl, &format!("untyped\n{undone}"), attack Violation::NotAlive { .. });
}

#[test]
fn an_operator_is_in_play_only_where_it_is_used() {
    let script = "0 B: B=bob A=alice N=xor(n,x) M=bob";
    check!(protocol("", "", "A -> B: A, N;", "ALIVE A: B"), script, refused Fault::Underivable(_));
    check!(protocol("", "", "A -> B: A, N, xor(M, N);", "ALIVE A: B"), script, attack Violation::NotAlive { .. });
}

#[test]
fn a_partner_must_have_acted_by_the_time_the_run_arrives() {
    let capsl = protocol("", "", "A -> B: A;", "PRECEDES A: B");
    check!(capsl, "1 A: A=alice B=bob\n0 B: B=bob A=alice", refused Fault::GoalHolds);
    check!(capsl, "0 B: B=bob A=alice\n1 A: A=alice B=bob", attack Violation::NoPartner { .. });
    check!(capsl, "1 A: A=alice B=eve\n0 B: B=bob A=alice", attack Violation::NoPartner { .. });
}

#[test]
fn injectivity_counts_runs() {
    let capsl = protocol("", "", "A -> B: A, {B}sk(A);", "INJECTIVE PRECEDES A: B");
    let twice = "1 A: A=alice B=bob\n2 B: B=bob A=alice\n0 B: B=bob A=alice";
    check!(capsl, twice, attack Violation::SharedPartner { .. });
    check!(capsl, format!("3 A: A=alice B=bob\n{twice}"), refused Fault::GoalHolds);
}

#[test]
fn agreement_compares_finished_runs_with_the_same_keys() {
    let capsl = protocol("", "", "A -> B: A, N, M;", "AGREE A, B: M | N");
    let script = |values| format!("0 A: A=alice B=bob\n1 B: B=bob A=alice {values}");
    check!(capsl, script("N=N#0 M=n"), attack Violation::Disagreement { other: 1, .. });
    check!(capsl, script("N=n M=n"), refused Fault::GoalHolds);
}

#[test]
fn a_principal_is_lost_only_as_the_goal_allows() {
    let despite =
        |loss| protocol("", "", "A -> B: A, {N}pk(B); B -> A: 1;", &format!("BELIEVES A: SECRET N DESPITE {loss}"));
    check!(despite("LATER B"), "0 A: A=alice B=bob\n0 A:\nexpose bob", attack Violation::Disclosed { .. });
    check!(despite("LATER B"), "0 A: A=alice B=bob\nexpose bob\n0 A:", refused Fault::ForbiddenLoss);
    check!(despite("LATER A"), "0 A: A=alice B=bob\n0 A:\nexpose bob", refused Fault::ForbiddenLoss);
    check!(despite("EXPOSED B"), "expose bob\n0 A: A=alice B=bob", attack Violation::Disclosed { .. });
    check!(despite("EXPOSED A"), "expose alice\n0 A: A=alice B=alice", refused Fault::ForbiddenLoss);
}

#[test]
fn a_run_that_could_go_on_from_a_final_state_takes_no_step_after_a_later_loss() {
    let messages = "A -> B: A; IF A = A THEN B -> A: B; A -> B: {N}pk(B); ELSE B = B; ENDIF;";
    let capsl = protocol("", "HOLDS A: N;", messages, "BELIEVES A: SECRET N DESPITE LATER B");
    let replayed = |exposure_comes_last: bool| {
        let compiled = capslc_compiler::compile_text(&(capsl.clone() + AGENT));
        let (spec, roles) = (&compiled.specs[0], &Roles::new(&compiled.specs[0]).unwrap());
        let explored = cil::explore::explore(spec, roles, 0, false, 100_000).unwrap();
        let mut trace = explored.findings[0].attack.clone().expect("the run goes on, and then loses").execution.trace;
        let last = trace.events.len() - 1;
        assert!(matches!(trace.events[last], Event::Expose { .. }));
        if !exposure_comes_last {
            trace.events.swap(last - 1, last);
        }
        Interpreter::new(spec, roles).attack(trace, &spec.goals[0]).map(drop).map_err(|error| error.fault)
    };
    const AGENT: &str = "ENVIRONMENT E; IMPORTS P; CONSTANTS Al, Bo: PKUser; AGENT A1 HOLDS A = Al; B = Bo; END;";
    assert_eq!(replayed(true), Ok(()));
    assert_eq!(replayed(false), Err(Fault::ForbiddenLoss));
}

#[test]
fn an_old_value_comes_from_a_run_that_finished_before_the_checked_one_began() {
    let capsl = protocol("", "", "A -> B: A, {B, {N}pk(B)}sk(A);", "BELIEVES B: SECRET N DESPITE OLD N");
    let (first, second) = ("1 A: A=alice B=bob\n2 B: B=bob A=alice N=N#1", "0 B: B=bob A=alice N=N#1");
    check!(capsl, format!("{first}\n{second}\nleak 2 N"), attack Violation::Disclosed { .. });
    check!(capsl, format!("{first}\n{second}\nleak 0 N"), refused Fault::ForbiddenLoss);
    check!(capsl, format!("1 A: A=alice B=bob\n{second}\n2 B: B=bob A=alice N=N#1\nleak 2 N"), refused Fault::ForbiddenLoss);
}

#[test]
fn an_agent_waits_for_those_ordered_before_it() {
    let capsl = protocol("", "", "A -> B: A, N;", "PRECEDES A: B | N")
        + "ENVIRONMENT E; IMPORTS P; CONSTANTS Al, Bo: PKUser;
           AGENT B1 HOLDS B = Bo; AGENT A1 HOLDS A = Al; B = Bo; ORDER (A1; B1); END;";
    check!(capsl, "1 A: A=Al B=Bo\n0 B: B=Bo A=Al N=n", attack Violation::NoPartner { .. });
    check!(capsl, "0 B: B=Bo A=Al N=n", refused Fault::TooEarly { .. });
}

#[test]
fn servers_are_honest_where_ssk_is_used() {
    let capsl = "PROTOCOL P; VARIABLES A: Client; S: Server; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: S;
        MESSAGES A -> S: A, ({N}csk(A))%({N}ssk(S, A)); GOALS BELIEVES A: SECRET N; END;";
    check!(capsl, "0 A: A=alice S=sam", refused Fault::GoalHolds);
    check!(capsl, "0 A: A=alice S=sam\n1 S: S=eve A=alice N=N#0", refused Fault::Declaration { .. });
}

#[test]
fn an_attack_may_not_rest_on_a_difference_that_an_axiom_could_remove() {
    let with_goal = |goal| {
        "TYPESPEC T; FUNCTIONS f(Atom): Atom; VARIABLES V: Atom; AXIOMS IF V < 5 THEN f(V) = V ENDIF; END;".to_owned()
            + &protocol("IMPORTS T;", "", "A -> B: A, N;", goal)
    };
    check!(with_goal("BELIEVES B: f(N) = N"), "0 B: B=bob A=alice N=n", refused Fault::Undecided { .. });
    check!(with_goal("BELIEVES B: sha(N) = N"), "0 B: B=bob A=alice N=n", attack Violation::False);
}

#[test]
fn a_hundred_runs_relay_a_hundred_fields() {
    let names: Vec<_> = (0..100).map(|field| format!("F{field}")).collect();
    let fields = names.join(", ");
    let messages = format!("A -> B: A, {{{fields}}}pk(B); B -> A: {{{fields}, M}}pk(A);");
    let capsl = protocol(&format!("{fields}: Nonce, CRYPTO;"), "", &messages, "BELIEVES A: SECRET F99");
    let values = String::from_iter(names.iter().map(|name| format!(" {name}={name}#0")));
    let relay = |run| format!("{run} B: B=bob A={}{values}\n{run} B:\n", if run < 100 { "alice" } else { "eve" });
    let script = "0 A: A=alice B=bob\n".to_owned() + &String::from_iter((1..=100).map(relay));
    check!(capsl, script, attack Violation::Disclosed { .. });
}

#[test]
fn the_attacker_repeats_what_a_run_computes_from_values_of_other_types() {
    let messages = "A -> B: A, X; K = xor(xor(X, A), X); B -> A: ({M}mac(K, X))%M;";
    let capsl = protocol("K: Skey; X: Nonce;", "", messages, "BELIEVES B: SECRET M");
    check!(capsl, "0 B: B=bob A=alice X=n\n0 B:", attack Violation::Disclosed { .. });
}
