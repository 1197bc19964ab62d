//! Each unifier against brute force: on small terms, its solutions cover exactly the assignments that make them equal.

use std::slice::from_ref;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Head, Kind, Sort, Store, Term};

const HASH: Head = Head::new(Kind::Free, 7, 1);
const PAIR: Head = Head::new(Kind::Set, 8, 2);
const TRIPLE: Head = Head::new(Kind::Set, 8, 3);
const A: Head = Head::new(Kind::Free, 9, 0);
const B: Head = Head::new(Kind::Free, 10, 0);
const C: Head = Head::new(Kind::Free, 11, 0);

const PLAIN: Sort = Sort(8);
/// The class of `C` alone.
const RARE: Sort = Sort(16);
const ATOM: Sort = Sort(PLAIN.0 | RARE.0 | Sort::BITS.0);
const FIELD: Sort = Sort(ATOM.0 | Sort::CAT.0);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tree {
    Var(usize),
    Node(u32, Vec<Tree>),
}

fn node(head: Head, args: impl IntoIterator<Item = Tree>) -> Tree {
    Tree::Node(head.sym(), args.into_iter().collect())
}

fn constant(head: Head) -> Tree {
    node(head, [])
}

/// The canonical form of an instance, worked out with none of the store's code.
fn value(tree: &Tree, assignment: &[Tree]) -> Tree {
    let (sym, args) = match tree {
        Tree::Var(index) => return value(&assignment[*index], &[]),
        Tree::Node(sym, args) => (*sym, args),
    };
    let mut args: Vec<Tree> = args.iter().map(|arg| value(arg, assignment)).collect();
    let parts = |tree: Tree| match tree {
        Tree::Node(inner, parts) if inner == sym => parts,
        other => vec![other],
    };
    if sym == Head::CAT.sym() {
        args = args.into_iter().flat_map(parts).collect();
    } else if sym == PAIR.sym() {
        args.sort();
        args.dedup();
    } else if sym == Head::EXP.sym() {
        args = parts(args.remove(0)).into_iter().chain(args).collect();
        args[1..].sort();
    } else if sym == Head::KAS.sym() {
        if let [Tree::Node(half, inner), outer] = &mut args[..]
            && *half == Head::KAP.sym()
            && inner[0] > *outer
        {
            std::mem::swap(&mut inner[0], outer);
        }
    } else if sym == Head::XOR.sym() {
        let all: Vec<Tree> = args.into_iter().flat_map(parts).filter(|arg| *arg != constant(Head::ZERO)).collect();
        args = all.iter().filter(|arg| all.iter().filter(|other| other == arg).count() % 2 == 1).cloned().collect();
        args.sort();
        args.dedup();
        if args.len() < 2 {
            return args.pop().unwrap_or(constant(Head::ZERO));
        }
    }
    Tree::Node(sym, args)
}

fn store() -> Store {
    let classes = [Sort::BITS, Sort::CAT, PLAIN, Sort::BITS].into_iter().chain([PLAIN; 7]).chain([RARE]).collect();
    let mut store = Store::default();
    (store.classes, store.field, store.atom, store.skey) = (classes, FIELD, ATOM, PLAIN);
    store
}

fn build(store: &mut Store, tree: &Tree, variables: &[Term]) -> Term {
    match tree {
        Tree::Var(index) => variables[*index],
        Tree::Node(sym, args) => {
            let heads = [
                Head::ZERO,
                Head::CAT,
                Head::CON,
                Head::XOR,
                Head::EXP,
                Head::KAP,
                Head::KAS,
                HASH,
                PAIR,
                TRIPLE,
                A,
                B,
                C,
            ];
            let head = heads.into_iter().find(|head| head.sym() == *sym && head.arity() == args.len()).unwrap();
            let args: Vec<Term> = args.iter().map(|arg| build(store, arg, variables)).collect();
            store.apply(head, &args)
        }
    }
}

/// The term with each variable that is still free as a constant of its own.
fn read(store: &Store, term: Term) -> Tree {
    let term = store.follow(term);
    match store.kind(term) {
        Kind::Var => Tree::Node(100 + term.0, Vec::new()),
        _ => node(store.head(term), store.args(term).into_iter().map(|arg| read(store, arg))),
    }
}

/// Checks the unifier on two terms whose variables have these sorts and range over `domain`.
fn check(left: &Tree, right: &Tree, sorts: [Sort; 3], domain: &[Tree]) {
    let mut store = store();
    let variables = sorts.map(|sort| store.variable(sort));
    let (a, b) = (build(&mut store, left, &variables), build(&mut store, right, &variables));
    let values: Vec<Term> = domain.iter().map(|tree| build(&mut store, tree, &[])).collect();
    let fitting = |sort: Sort| {
        (0..domain.len())
            .filter(|&i| store.classes[store.head(values[i]).sym() as usize].meets(sort))
            .collect::<Vec<_>>()
    };
    let [xs, ys, zs] = sorts.map(fitting);
    let assignments: Vec<[usize; 3]> = xs
        .iter()
        .flat_map(|&x| ys.iter().flat_map(|&y| zs.iter().map(move |&z| [x, y, z])).collect::<Vec<_>>())
        .collect();
    let solves = |assignment: &[usize; 3]| {
        let assignment = assignment.map(|i| domain[i].clone());
        value(left, &assignment) == value(right, &assignment)
    };
    let mut uncovered: Vec<[usize; 3]> = assignments.iter().copied().filter(solves).collect();
    assert!(uncovered.is_empty() || store.compatible(a, b), "called incompatible");
    assert!(!store.equal(a, b) || uncovered.len() == assignments.len(), "called equal");

    assert!(
        uncovered.is_empty() || is_open(&store, a) || is_open(&store, b) || store.digest(a).may_equal(store.digest(b)),
        "the digests differ"
    );

    let _ = store.unify(a, b)
        && store.any_solution(&mut |store| {
            if store.approximation().is_none() {
                assert_eq!(value(&read(store, a), &[]), value(&read(store, b), &[]), "a solution does not solve it");
                assert!(store.equal(a, b), "a solution is not seen to solve it");
            }
            uncovered.retain(|assignment| {
                !store.trial(|store| {
                    (0..3).all(|i| store.unify(variables[i], values[assignment[i]]))
                        && store.any_solution(&mut |_| true)
                })
            });
            false
        });
    let missed = uncovered.first().map(|assignment| assignment.map(|i| &domain[i]));
    assert!(missed.is_none(), "no solution covers {missed:?}");
}

/// Has it no digest?
fn is_open(store: &Store, term: Term) -> bool {
    matches!(store.kind(term), Kind::Var | Kind::Xor)
}

fn trees(heads: &'static [Head], depth: u32) -> impl Strategy<Value = Tree> {
    let leaf = prop_oneof![(0..3usize).prop_map(Tree::Var), prop::sample::select(vec![A, B, C]).prop_map(constant)];
    leaf.prop_recursive(depth, 8, 3, move |inner| {
        (prop::sample::select(heads), prop::collection::vec(inner, 3))
            .prop_map(|(head, args)| node(head, args.into_iter().take(head.arity())))
    })
}

/// Two terms with the first of the heads at the root, which is where unifiers have work to do.
fn problems(heads: &'static [Head]) -> impl Strategy<Value = (Tree, Tree)> {
    let rooted =
        move || prop::collection::vec(trees(heads, 2), heads[0].arity()).prop_map(move |args| node(heads[0], args));
    (rooted(), rooted())
}

/// A sum of variables, constants and hashes of such sums.
fn tangles() -> impl Strategy<Value = Tree> {
    let sums = |summand| {
        prop::collection::vec(summand, 1..4)
            .prop_map(|summands: Vec<Tree>| summands.into_iter().reduce(|a, b| node(Head::XOR, [a, b])).unwrap())
    };
    let leaves = || prop_oneof![4 => (0..3usize).prop_map(Tree::Var), 1 => Just(constant(A))].boxed();
    (0..2).fold(sums(leaves()), |inner, _| sums(prop_oneof![leaves(), inner.prop_map(|sum| node(HASH, [sum]))].boxed()))
}

/// The constants, and each head applied to some of them.
fn domain(heads: &[Head]) -> Vec<Tree> {
    let lists = [[A, B, C], [B, A, A], [A, A, B], [C, B, B]].map(|list| list.map(constant));
    let applications =
        heads.iter().flat_map(|&head| lists.iter().map(move |list| node(head, list[..head.arity()].to_vec())));
    let mut domain: Vec<Tree> = [A, B, C].map(constant).into_iter().chain(applications).collect();
    domain.retain(|tree| !matches!(tree, Tree::Node(sym, args) if *sym == Head::XOR.sym() && args[0] == args[1]));
    domain
}

#[test]
fn equations_that_lengthen_each_other_come_to_an_end() {
    let mut store = store();
    let variables = [FIELD; 3].map(|sort| store.variable(sort));
    let [x, y] = [0, 1].map(Tree::Var);
    let cat = |first: &Tree, rest: &Tree| node(Head::CAT, [first.clone(), rest.clone()]);
    let sides = [cat(&x, &constant(A)), cat(&constant(A), &y), cat(&y, &constant(A)), cat(&constant(A), &x)];
    let [a, b, c, d] = sides.map(|side| build(&mut store, &side, &variables));
    assert!(store.unify(a, b) && store.unify(c, d));
    let mut solutions = 0;
    store.any_solution(&mut |_| {
        solutions += 1;
        solutions > 1000
    });
    assert!((1..1000).contains(&solutions), "{solutions}");
}

#[test]
fn a_sum_is_not_the_hash_of_itself() {
    let mut store = store();
    let variables = [ATOM; 3].map(|sort| store.variable(sort));
    let sum = node(Head::XOR, [Tree::Var(0), constant(A)]);
    let [a, b] = [node(HASH, [sum.clone()]), sum].map(|side| build(&mut store, &side, &variables));
    assert!(!store.unifiable(a, b));
}

#[test]
fn tangled_sums_are_solved_exactly() {
    let sum = |summands: &[Tree]| summands.iter().cloned().reduce(|a, b| node(Head::XOR, [a, b])).unwrap();
    let hash = |summands: &[Tree]| node(HASH, [sum(summands)]);
    let [x, y, a, b] = [Tree::Var(0), Tree::Var(1), constant(A), constant(B)];
    let hidden = |x: &Tree, y: &Tree| sum(&[x.clone(), y.clone(), hash(&[x.clone(), y.clone(), constant(C)])]);
    let crossed = |x: &Tree, y: &Tree| sum(&[x.clone(), hash(from_ref(y)), y.clone(), hash(from_ref(x))]);
    for (left, right, is_solvable) in [
        (hidden(&x, &y), hidden(&a, &b), true),
        (hidden(&x, &y), a.clone(), false),
        (crossed(&x, &y), crossed(&a, &b), true),
        (crossed(&x, &y), a.clone(), false),
        (x.clone(), hash(&[x.clone(), y.clone()]), true),
    ] {
        let mut store = store();
        let variables = [ATOM; 3].map(|sort| store.variable(sort));
        let [a, b] = [&left, &right].map(|side| build(&mut store, side, &variables));
        let mut solutions = 0;
        let is_approximate = store.unify(a, b)
            && store.any_solution(&mut |store| {
                solutions += 1;
                store.approximation().is_some()
            });
        assert_eq!((is_approximate, solutions > 0), (false, is_solvable), "{left:?} = {right:?}");
    }
}

#[test]
fn sums_that_share_their_parts_are_compared_once() {
    let mut store = store();
    let [a, b] = [(); 2].map(|()| {
        (0..40).fold(store.apply(A, &[]), |inner, _| {
            let summands = [store.apply(HASH, &[inner]), store.apply(Head::CON, &[inner, inner])];
            store.apply(Head::XOR, &summands)
        })
    });
    assert!(store.equal(a, b));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn free_functions((left, right) in problems(&[Head::CON, HASH])) {
        check(&left, &right, [ATOM, PLAIN, RARE], &domain(&[HASH]));
    }

    #[test]
    fn commutative_functions((left, right) in problems(&[PAIR, HASH])) {
        check(&left, &right, [ATOM, ATOM, PLAIN], &domain(&[PAIR, HASH]));
    }

    #[test]
    fn sets_of_any_size((left, _) in problems(&[TRIPLE]), (right, _) in problems(&[PAIR, TRIPLE])) {
        check(&left, &right, [ATOM, ATOM, PLAIN], &domain(&[PAIR]));
    }

    #[test]
    fn key_agreement((left, right) in problems(&[Head::KAS, Head::KAP, Head::KAP])) {
        check(&left, &right, [ATOM; 3], &domain(&[Head::KAP, Head::KAS]));
    }

    #[test]
    fn concatenation((left, right) in problems(&[Head::CAT, Head::CAT, HASH])) {
        let mut domain = domain(&[Head::CAT]);
        domain.extend([node(HASH, [constant(A)]), node(Head::CAT, [constant(A), node(Head::CAT, [constant(B), constant(A)])])]);
        check(&left, &right, [FIELD, FIELD, ATOM], &domain);
    }

    #[test]
    fn exponents((left, right) in problems(&[Head::EXP, Head::EXP, HASH])) {
        let mut domain = domain(&[Head::EXP]);
        domain.push(node(Head::EXP, [node(Head::EXP, [constant(A), constant(B)]), constant(C)]));
        check(&left, &right, [ATOM, ATOM, RARE], &domain);
    }

    #[test]
    fn exclusive_or((left, right) in problems(&[Head::XOR, Head::XOR, HASH])) {
        let mut domain = domain(&[Head::XOR, HASH]);
        domain.push(constant(Head::ZERO));
        check(&left, &right, [ATOM, PLAIN | Sort::BITS, RARE], &domain);
    }

    #[test]
    fn tangled_sums(left in tangles(), right in tangles()) {
        let [a, zero] = [A, Head::ZERO].map(constant);
        let [once, never] = [&a, &zero].map(|inner| node(HASH, [inner.clone()]));
        let mixed = [&once, &never].map(|hash| node(Head::XOR, [a.clone(), hash.clone()]));
        let domain: Vec<Tree> = [node(HASH, [never.clone()]), a, zero, once, never].into_iter().chain(mixed).collect();
        check(&left, &right, [ATOM; 3], &domain);
    }

    #[test]
    fn sums_of_powers_and_pairs((left, right) in problems(&[PAIR, Head::XOR, Head::EXP])) {
        check(&left, &right, [ATOM, ATOM, RARE], &domain(&[Head::XOR, Head::EXP]));
    }
}
