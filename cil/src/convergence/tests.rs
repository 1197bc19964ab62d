use super::*;
use crate::fixtures::{axioms, prelude_axioms, prelude_symbols, symbols, term};
use crate::{Environment, Law, Statement, Status};

fn spec(laws: &str) -> Spec {
    let functions = "a, b, f(Field), g(Field), h(Field), p(Field,Field), q(Field,Field), r(Field,Field,Field): Atom;
        c(Field,Field): Atom Comm; u(Field,Field): Atom Assoc Comm; Root: PKUser; enc(PKUser), dec(PKUser): Pkey;
        dhpriv(Principal): Skey Private; dhpub(Principal): Pval";
    let variables = "Z: Field; N: Nonce; K, L: Skey; D: Pkey";
    Spec {
        symbols: [prelude_symbols(), symbols(Status::Op, functions), symbols(Status::Var, variables)].concat(),
        axioms: [prelude_axioms(), axioms(laws)].concat(),
        ..Spec::default()
    }
}

/// The problem, or else the uncovered axioms.
fn verdict(spec: &Spec) -> String {
    match check(spec) {
        Ok(uncovered) => uncovered.iter().map(|axiom| format!("uncovered {};", axiom.law)).collect(),
        Err(problem) => problem.to_string(),
    }
}

#[track_caller]
fn expect(laws: &str, expected: &str) {
    assert_eq!(verdict(&spec(laws)), expected, "{laws}");
}

#[test]
fn the_usual_laws_of_cryptography_converge() {
    for laws in [
        "",
        "q(K,p(K,X)) = X",
        "r(pk(U),X,p(sk(U),X)) = true",
        "f(U) = ped(sk(Root),cat(U,pk(U)))",
        "dhpub(U) = kap(dhpriv(U))",
        "q(D,p(pub(D),K)) = sha(con(pub(D),K))",
        "q(p(X,K),K) = X; q(ped(sk(U),p(X,K)),K) = ped(sk(U),X)",
        "q(pk(U),ped(sk(U),X)) = X; f(se(K,X)) = sha(K)",
        "enc(U) ~ dec(U)",
        "c(p(K,X),p(K,Y)) = p(K,c(X,Y))",
        "exp(exp(V,K),f(K)) = V",
        "f(cat(V,X)) = sha(X)",
        "f(N) = a; f(K) = b",
    ] {
        expect(laws, "");
    }
}

#[test]
fn recursion_on_smaller_arguments_converges() {
    for laws in [
        "p(K,con(X,Y)) = con(p(K,X),p(K,Y))",
        "f(f(X)) = f(X)",
        "f(a) = f(b)",
        "f(h(X)) = g(X); g(X) = h(f(X))",
        "p(h(X),Y) = h(p(Y,X))",
        "p(a,Y) = h(Y); p(h(X),a) = p(X,h(a)); p(h(X),h(Y)) = p(X,p(h(X),Y))",
    ] {
        expect(laws, "");
    }
}

#[test]
fn a_loop_is_shown() {
    expect("f(X) = f(h(X))", "rewriting never ends: f(X) -> f(h(X)) -> ...");
    expect("a = h(a)", "rewriting never ends: a -> h(a) -> ...");
    expect("f(X) = g(X); g(a) = h(f(a))", "rewriting never ends: g(a) -> h(f(a)) -> h(g(a)) -> ...");
    expect("c(h(X),Y) = c(X,h(Y))", "rewriting never ends: c(h(X),Y) -> c(X,h(Y)) -> ...");
    expect("f(h(X)) = f(head(con(h(X),a)))", "rewriting never ends: f(h(X)) -> f(head(con(h(X),a))) -> f(h(X)) -> ...");
}

#[test]
fn recursion_that_is_not_seen_to_shrink_is_not_called_a_loop() {
    let doubt = "cannot show that rewriting ends: f(g(h(X))) leads to f(g(X)), and from there back, with no argument \
                 getting smaller";
    expect("f(g(h(X))) = f(g(X))", doubt);
    // The operand of a sum may be larger than the sum.
    assert!(check(&spec("f(xor(V,a)) = f(V)")).is_err());
}

#[test]
fn an_overlap_is_shown() {
    expect("p(X,a) = X; p(b,Y) = Y", "p(b,a) has two values: it rewrites to a and to b");
    expect("f(g(X)) = X; g(a) = b", "f(g(a)) has two values: it rewrites to a and to f(b)");
    expect("f(f(X)) = g(X)", "f(f(f(X))) has two values: it rewrites to g(f(X)) and to f(g(X))");
    expect("f(V) = a; f(K) = b", "f(K) has two values: it rewrites to b and to a");
    expect("p(X,a) = X; p(a,Y) = Y", "");
}

#[test]
fn overlaps_are_found_modulo_the_built_in_laws() {
    for laws in [
        "f(c(X,Y)) = X",
        "c(X,a) = X; c(b,Y) = b; c(a,h(Y)) = a",
        "f(cat(X,Y)) = X",
        "f(exp(V,K)) = K",
        "f(kas(kap(K),L)) = K",
        "kap(K) = dhpub(Root); f(a) = b; kas(dhpub(U),K) = K",
        "pk(U) = pub(sk(U))",
        "pub(D) = enc(Root)",
        "p(D,X) = ped(pub(D),ped(D,X)); p(D,X) = X",
        "enc(U) ~ dec(U); enc(U) = pk(U)",
    ] {
        let fault = check(&spec(laws)).map(drop).map_err(|problem| problem.fault);
        assert!(matches!(fault, Err(Fault::Overlap { .. })), "{laws}: {fault:?}");
    }
}

#[test]
fn a_key_that_cancels_against_its_public_half_and_against_another_is_uncovered() {
    expect(
        "ped(enc(U),ped(dec(U),X)) = X; ped(dec(U),ped(enc(U),X)) = X",
        "uncovered eqn(ped(enc(U),ped(dec(U),X)),X);uncovered eqn(ped(dec(U),ped(enc(U),X)),X);",
    );
}

#[test]
fn what_is_no_rewrite_is_uncovered_and_no_error() {
    expect("p(X,Y) = p(Y,X)", "uncovered eqn(p(X,Y),p(Y,X));");
    expect("u(X,a) = X", "uncovered eqn(u(X,a),X);");
    expect("f(u(X,a)) = b", "uncovered eqn(f(u(X,a)),b);");
    let mut conditional = spec("");
    conditional.axioms.push(Axiom { law: Law::Other(Statement::Less(term("a"), term("b"))), source: None });
    assert_eq!(verdict(&conditional), "uncovered lt(a,b);");
}

#[test]
fn each_environment_is_checked_with_the_spec_and_apart_from_the_others() {
    let environment = |laws| Environment { axioms: axioms(laws), ..Environment::default() };
    let mut spec = Spec { environments: vec![environment("g(a) = a"), environment("g(a) = b")], ..spec("f(X) = a") };
    assert_eq!(verdict(&spec), "");
    spec.environments.push(environment("f(b) = b"));
    let problem = check(&spec).unwrap_err();
    assert_eq!((problem.environment, problem.axioms), (Some(2), axioms("f(b) = b; f(X) = a")));
}

mod random {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::algebra::{Algebra, bound};

    fn pattern(leaves: &'static [&'static str], depth: u32) -> BoxedStrategy<Term> {
        select(leaves).prop_map(Term::name).prop_recursive(depth, 6, 2, |inner| applied(&inner)).boxed()
    }

    fn applied(inner: &BoxedStrategy<Term>) -> BoxedStrategy<Term> {
        let unary = (select(&["f", "g", "h"][..]), inner.clone()).prop_map(|(head, arg)| Term::apply(head, [arg]));
        let binary = (select(&["p", "c"][..]), [inner.clone(), inner.clone()]);
        prop_oneof![unary, binary.prop_map(|(head, args)| Term::apply(head, args))].boxed()
    }

    fn equation() -> impl Strategy<Value = String> {
        (applied(&pattern(&["X", "Y", "a"], 1)), pattern(&["X", "Y", "a", "b"], 2)).prop_map(|(left, right)| {
            let is_free = |name: &str| ["X", "Y"].contains(&name) && left.subterms().all(|part| part.head != name);
            format!("{left} = {}", right.substitute(&|name| is_free(name).then(|| Term::name("b"))))
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 400, failure_persistence: None, ..ProptestConfig::default() })]

        /// If the check passes, every term has a normal form, and no single rewrite anywhere in it changes that.
        #[test]
        fn accepted_equations_give_one_normal_form(
            equations in prop::collection::vec(equation(), 1..4),
            values in prop::collection::vec(pattern(&["a", "b"], 2), 8),
        ) {
            let spec = spec(&equations.join(";"));
            if check(&spec) != Ok(Vec::new()) {
                return Ok(());
            }
            let algebra = Algebra::new(&spec.symbols, &spec.axioms);
            let sides = |axiom: &Axiom| match &axiom.law {
                Law::Equation { left, right } => Some((left.clone(), right.clone())),
                _ => None,
            };
            let rules: Vec<_> = spec.axioms.iter().rev().take(equations.len()).filter_map(sides).collect();
            for ((left, _), pair) in rules.iter().flat_map(|rule| values.windows(2).map(move |pair| (rule, pair))) {
                let term = left.substitute(&|name| ["X", "Y"].iter().position(|v| name == v).map(|i| pair[i].clone()));
                let value = algebra.normalize(&term).unwrap();
                for (position, part) in term.subterms().enumerate() {
                    for (left, right) in &rules {
                        for bindings in algebra.matches(left, part, &[]).unwrap() {
                            let result = right.substitute(&|name| bound(&bindings, name).cloned());
                            let next = system::replace(&term, position, &result);
                            prop_assert_eq!(&algebra.normalize(&next).unwrap(), &value, "{} and {}", term, next);
                        }
                    }
                }
            }
        }
    }
}
