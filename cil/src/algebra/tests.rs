use proptest::prelude::*;

use super::*;
use crate::fixtures::{self, term};
use crate::{Statement, Status};

fn with_algebra<T>(axioms: Vec<Axiom>, test: impl FnOnce(Algebra) -> T) -> T {
    let constants = "a, b: PKUser; m, n: Nonce; j, k, l: Skey; e: Pkey; f(Field), g(Field,Field): Atom;
        enc(PKUser), dec(PKUser), derived(Field): Pkey; union(Atom,Atom): Atom Assoc Comm";
    let symbols = [fixtures::prelude_symbols(), fixtures::symbols(Status::Op, constants)].concat();
    let axioms = [fixtures::prelude_axioms(), axioms].concat();
    test(Algebra::new(&symbols, &axioms))
}

#[track_caller]
fn check(axioms: &str, untyped: bool, input: &str, normal: &str) {
    let found = with_algebra(fixtures::axioms(axioms), |algebra| algebra.with_untyped(untyped).normalize(&term(input)));
    assert_eq!(found, Ok(term(normal)), "{input}");
}

#[test]
fn built_in_laws_have_normal_forms() {
    for (input, normal) in [
        ("cat(cat(a,b),cat(m,n))", "cat(a,cat(b,cat(m,n)))"),
        ("rest(cat(cat(a,b),m))", "cat(b,m)"),
        ("xor(xor(n,m),xor(k,xor(0,n)))", "xor(k,m)"),
        ("xor(m,m)", "0"),
        ("exp(exp(exp(m,l),j),k)", "exp(exp(exp(m,j),k),l)"),
        ("kas(kap(k),j)", "kas(kap(j),k)"),
        ("kas(kap(n),j)", "kas(kap(j),n)"),
        ("union(union(n,m),m)", "union(m,union(m,n))"),
        ("mns(pls(n,1),n)", "1"),
        ("pls(1,mns(n,1))", "n"),
        ("ped(e,ped(pub(e),m))", "m"),
        ("ped(pub(e),ped(e,m))", "m"),
        ("ped(sk(a),ped(pk(a),X))", "X"),
        ("keypair(sk(a),pk(a))", "true"),
    ] {
        check("", false, input, normal);
    }
    for stuck in ["ped(pub(sk(a)),ped(sk(a),m))", "ped(sk(a),ped(pk(b),m))", "keypair(e,e)"] {
        check("", false, stuck, stuck);
    }
}

#[test]
fn the_law_of_pub_waits_for_a_key_that_cannot_be_of_another_kind() {
    with_algebra(fixtures::axioms("derived(U) = pk(U)"), |mut algebra| {
        let cancels = |algebra: &Algebra, key: &str| {
            algebra.normalize(&term(&format!("ped(pub({key}),ped({key},m))"))) == Ok(term("m"))
        };
        assert!(cancels(&algebra, "enc(U)") && cancels(&algebra, "derived(m)"));
        assert!(!cancels(&algebra, "Key") && !cancels(&algebra, "derived(X)"));
        algebra.declare("Key".into(), "Pkey".into());
        assert!(cancels(&algebra, "Key"));
    });
}

#[test]
fn equations_respect_types_unless_untyped() {
    check("", false, "ped(sk(m),ped(pk(m),n))", "ped(sk(m),ped(pk(m),n))");
    check("", true, "ped(sk(m),ped(pk(m),n))", "n");
    check("", true, "first(cat(a,cat(b,m)))", "a");
}

#[test]
fn user_laws_apply_modulo_the_built_in_ones() {
    check("enc(U) ~ dec(U)", false, "ped(enc(a),ped(dec(a),m))", "m");
    check("g(cat(X,V),V) = X", false, "g(cat(a,cat(b,m)),m)", "cat(a,b)");
    check("g(exp(V,W),W) = V", false, "g(exp(exp(m,j),k),j)", "exp(m,k)");
    check("g(xor(V,W),W) = V", false, "g(m,n)", "xor(m,n)");
    check("g(f(X),Y) = g(f(Y),X)", false, "g(f(n),m)", "g(f(m),n)");
}

#[test]
fn endless_rewriting_is_an_error() {
    for axiom in ["f(X) = f(f(X))", "f(X) = f(cat(X,X))", "f(X) = g(f(a),f(b))"] {
        assert!(with_algebra(fixtures::axioms(axiom), |algebra| algebra.normalize(&term("f(m)"))).is_err());
    }
}

#[test]
fn bits_fit_every_atomic_type_but_a_principal() {
    with_algebra(Vec::new(), |algebra| {
        let types = |value: &str| {
            let all = ["Field", "Atom", "Nonce", "Nat", "Skey", "PKUser", "Tape"];
            all.into_iter().filter(|ty| algebra.fits(&term(value), ty)).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(types("xor(a,b)"), "Field Atom Nonce Nat Skey");
        assert_eq!(types("0"), "Field Atom Nonce Nat Skey");
        assert_eq!(types("exp(2,3)"), "Field Atom Nat");
        assert_eq!(types("exp(exp(2,3),k)"), "Field Atom Skey");
        assert_eq!(types("cat(a,b)"), "Field Tape");
    });
}

#[test]
fn only_values_that_an_undecided_axiom_speaks_of_are_in_doubt() {
    let law = Law::Other(Statement::Less(term("V"), term("f(V)")));
    with_algebra(vec![Axiom { law, source: None }], |algebra| {
        assert!(algebra.undecided(&term("sha(f(m))")).is_some());
        assert!(algebra.undecided(&term("sha(m)")).is_none());
    });
}

fn values() -> impl Strategy<Value = Term> {
    let leaves = prop::sample::select(vec!["j", "k", "l", "0"]).prop_map(Term::name);
    leaves.prop_recursive(3, 8, 2, |inner| {
        let heads = prop::sample::select(vec!["xor", "exp", "pls", "mns", "se", "sd", "union"]);
        (heads, inner.clone(), inner).prop_map(|(head, left, right)| Term::apply(head, [left, right]))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn both_sides_of_each_law_have_one_normal_form(v in values(), w in values(), x in values()) {
        with_algebra(Vec::new(), |algebra| {
            let values = [("V".into(), v), ("W".into(), w), ("X".into(), x)];
            let normal = |side: &str| algebra.normalize(&term(side).substitute(&|name| bound(&values, name).cloned()));
            for law in [
                "xor(V,xor(W,X)) = xor(xor(X,V),W)", "xor(V,xor(W,V)) = W", "exp(exp(V,W),X) = exp(exp(V,X),W)",
                "mns(pls(V,W),V) = W", "pls(W,mns(V,W)) = V", "mns(V,mns(V,W)) = W", "se(V,sd(V,X)) = X",
            ] {
                let (left, right) = law.split_once('=').unwrap();
                assert_eq!(normal(left), normal(right), "{law}");
                assert_eq!(algebra.normalize(&normal(left).unwrap()), normal(left));
            }
        });
    }

    #[test]
    fn matching_finds_every_instance_and_no_other(v in values(), w in values()) {
        with_algebra(Vec::new(), |algebra| {
            let values = [("V", v), ("W", w)].map(|(name, value)| (name.into(), algebra.normalize(&value).unwrap()));
            for pattern in ["exp(V,W)", "union(V,W)", "cat(V,cat(k,W))", "g(xor(V,W),V)", "msk(V,W)"].map(term) {
                let value = algebra.instantiate(&pattern, &values).unwrap();
                let found = algebra.matches(&pattern, &value, &[]).unwrap();
                assert!(found.iter().any(|found| values.iter().all(|binding| found.contains(binding))), "{pattern}");
                assert!(found.iter().all(|found| algebra.instantiate(&pattern, found).as_ref() == Ok(&value)));
            }
        });
    }
}
