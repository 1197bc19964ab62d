use proptest::prelude::*;

use super::*;
use crate::Status;
use crate::fixtures::{self, term, terms};

/// Runs a test on an attacker that has seen these values one after the other. Only `eve` is exposed.
fn with_attacker<T>(axioms: &str, seen: &[Term], test: impl FnOnce(&mut Attacker, &Algebra) -> T) -> T {
    let constants = "a, eve: PKUser; c: Client; m, n: Nonce Crypto; j, k, l: Skey Crypto; e: Pkey Crypto; gen: Skey;
        f(Field), g(Field,Field), h(Field,Field): Atom; own(PKUser,Field): Atom Private; enc(PKUser): Pkey;
        dec(PKUser): Pkey Private; pair(Principal,Principal): Skey Shared";
    let symbols = [fixtures::prelude_symbols(), fixtures::symbols(Status::Op, constants)].concat();
    let axioms = [fixtures::prelude_axioms(), fixtures::axioms(axioms)].concat();
    let algebra = Algebra::new(&symbols, &axioms);
    let openings = Openings::new(&algebra, axioms.iter(), Vec::new());
    let principals = terms("a,eve,c");
    let setting = Setting { algebra, openings: &openings, families: &[], names: FxHashMap::default(), principals };
    let mut attacker = Attacker::new(&setting, terms("eve"));
    attacker.analyze();
    for (event, value) in seen.iter().enumerate() {
        attacker.learn(Recipe { value: setting.algebra.normalize(value).unwrap(), how: How::Seen { event } });
        attacker.analyze();
    }
    test(&mut attacker, &setting.algebra)
}

/// Does every application in the recipe give the value that it claims?
fn is_faithful(recipe: &Recipe, algebra: &Algebra) -> bool {
    match &recipe.how {
        How::Applied { function, args } => {
            let values = args.iter().map(|arg| arg.value.clone());
            let applied = if args.len() > 2 {
                Term::chain(function, values).unwrap()
            } else {
                Term::apply(function.clone(), values)
            };
            algebra.normalize(&applied).as_ref() == Ok(&recipe.value)
                && args.iter().all(|arg| is_faithful(arg, algebra))
        }
        How::Opened { from, keys } => keys.iter().chain([&**from]).all(|part| is_faithful(part, algebra)),
        _ => true,
    }
}

#[track_caller]
fn check(axioms: &str, seen: &str, derivable: &str, secret: &str) {
    with_attacker(axioms, &terms(seen), |attacker, algebra| {
        let derive = |value: &Term| attacker.derive(&algebra.normalize(value).unwrap());
        for value in terms(derivable) {
            assert!(derive(&value).is_some_and(|recipe| is_faithful(&recipe, algebra)), "{value} from {seen}");
        }
        for value in terms(secret) {
            assert_eq!(derive(&value), None, "{value} from {seen}");
        }
    });
}

#[test]
fn ciphers_open_with_their_keys_in_any_order() {
    check("", "se(k,m), se(sha(j),cat(a,k)), ped(pk(eve),j)", "m, k, cat(k,cat(a,m))", "l, sk(a)");
    check("", "ped(sk(a),con(m,n)), ped(pk(a),k), sd(m,j)", "m, n, j", "k, ped(sk(a),m)");
    check("", "ped(pub(e),m), ped(e,n), pub(e)", "n", "m, e");
    check("enc(U) ~ dec(U)", "ped(enc(eve),m), ped(enc(a),n), ped(dec(a),k)", "m, k", "n");
}

#[test]
fn private_functions_need_an_exposed_owner() {
    check("", "", "sk(eve), msk(a,eve), pair(a,eve), own(eve,1)", "pair(a,c), csk(c), own(eve,m), own(a,eve)");
}

#[test]
fn a_function_takes_any_values_but_a_sum_only_atoms() {
    check("", "m", "se(m,a), mac(m,m), pk(m), se(cat(m,m),a)", "sk(m), xor(cat(m,m),a)");
    check("", "m, ped(pk(m),n), se(cat(m,m),k)", "", "n, k");
}

#[test]
fn sums_are_solved_together() {
    check("", "xor(j,k), xor(k,l), se(xor(j,l),m)", "xor(j,l), m, xor(xor(j,k),m)", "j, k, l");
    check("", "xor(j,xor(k,sha(m))), xor(k,e), xor(l,se(j,n)), m, l", "xor(j,e), se(j,n)", "j, n");
    check("", "xor(j,xor(k,l)), xor(k,l), se(j,m)", "j, m", "k");
}

#[test]
fn exponents_and_key_agreement_commute() {
    check("", "se(exp(exp(exp(gen,j),k),l),m), exp(exp(gen,l),j), k", "m", "j, exp(gen,j), exp(exp(gen,k),l)");
    check("", "kap(j), kap(l), k", "kas(kap(k),j), kas(kap(k),l)", "kas(kap(j),l)");
}

#[test]
fn arithmetic_gives_either_operand() {
    check("", "pls(m,n), mns(j,n), mns(j,k), m", "n, j, k", "l");
}

#[test]
fn user_laws_serve_the_attacker() {
    check("g(V,X): X | V", "g(k,m), g(j,n), k", "m", "n");
    check("h(V,g(V,X)) = X; g(V,X): X | V", "g(k,m), g(j,n), k", "m", "n");
    check("h(1,g(V,X)) = X; g(V,X): X | V", "g(j,n)", "n", "j");
    check("f(own(U,X)) = sk(U)", "own(a,n), ped(pk(a),m)", "m", "n");
    check("f(U) = se(1,cat(U,sk(U)))", "ped(pk(a),m)", "m", "n");
    check("f(X) = mac(k,X)", "m", "mac(k,sha(m))", "k, mac(k,n)");
    check("h(sk(V),g(W,X)) = X", "g(k,m)", "m", "k");
    check("own(U,f(X)) = X", "f(m)", "m", "n");
    check("h(ped(sk(U),g(X,V)),V) = ped(sk(U),X)", "ped(sk(a),g(m,1))", "ped(sk(a),m), m", "ped(sk(a),1)");
}

#[test]
fn laws_that_yield_values_without_end_are_cut_short() {
    check("h(g(k,X),Y) = g(k,con(X,X))", "g(k,m)", "g(k,con(m,m))", "m");
    check("h(g(V,X),Y) = g(V,con(X,Y))", "g(k,m)", "g(k,con(con(m,a),7))", "m");
}

#[test]
fn a_hint_is_a_stepping_stone_and_no_more() {
    with_attacker("f(X) = con(mac(k,X),1)", &[], |attacker, _| {
        attacker.suggest(&term("cat(f(7),f(m))"));
        attacker.analyze();
        assert!(attacker.derive(&term("mac(k,7)")).is_some());
        assert!(attacker.derive(&term("mac(k,m)")).is_none());
    });
}

fn values() -> impl Strategy<Value = Term> {
    let leaves = prop::sample::select(vec!["j", "k", "l", "gen"]).prop_map(Term::name);
    leaves.prop_recursive(2, 4, 2, |inner| {
        (prop::sample::select(&FUNCTIONS[..]), inner.clone(), inner).prop_map(|(f, a, b)| Term::apply(f, [a, b]))
    })
}

const FUNCTIONS: [&str; 6] = ["xor", "exp", "pls", "mns", "se", "sd"];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_computed_from_seen_values_is_derived(
        seen in prop::collection::vec(values(), 1..5),
        program in prop::collection::vec((0..FUNCTIONS.len(), 0..60usize, 0..60usize), 40),
    ) {
        with_attacker("", &seen, |attacker, algebra| {
            let mut had: Vec<_> = seen.iter().chain([&term("gen")]).map(|v| algebra.normalize(v).unwrap()).collect();
            for (function, left, right) in program {
                let args = [left, right].map(|index| had[index % had.len()].clone());
                let value = algebra.apply(FUNCTIONS[function], args).unwrap();
                assert!(attacker.derive(&value).is_some_and(|recipe| is_faithful(&recipe, algebra)), "{value}");
                if value.subterms().count() < 6 {
                    had.push(value);
                }
            }
        });
    }
}
