//! Whatever is written reads back as it was. The specs are NSPK with everything else drawn at random.

use cil::limits::MAX_DEPTH;
use cil::*;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{FORMS, nspk};

/// Names that the text form uses as keywords, or that YAML would read as something else.
const CONSTANTS: [&str; 12] = ["null", "Null", "y", "no", "True", "1e3", "0x1F", "1_000", "0o7", "_", "and", "seq"];
const FUNCTIONS: [&str; 8] = ["eqn", "not", "if", "isTrue", "secret", "despite", "fact", "invertible"];

fn check(specs: &[Spec]) {
    for form in FORMS {
        let file = write(specs, form);
        assert_eq!(Form::of(&file), Ok(form));
        assert_eq!(read(&file).as_deref(), Ok(specs), "{file}");
    }
}

fn name(names: &'static [&str]) -> impl Strategy<Value = Name> + Clone {
    select(names).prop_map(Name::from)
}

fn text() -> impl Strategy<Value = String> {
    let awkward =
        ["", " ", "~", "- a: b", "# c", "\"", "\\", "((", "a\nb\n", "\r", "\u{85}", "\u{a0}", "\u{2028}", "\0"];
    prop_oneof![any::<String>(), vec(select(awkward.to_vec()), 0..4).prop_map(|parts| parts.concat())]
}

fn source() -> impl Strategy<Value = Source> {
    (text(), any::<u32>(), any::<u32>(), text()).prop_map(|(file, line, column, text)| Source {
        file: file.into(),
        line,
        column,
        text,
    })
}

fn term(variables: &'static [&str]) -> BoxedStrategy<Term> {
    let leaf = prop_oneof![name(&CONSTANTS), name(variables), name(&["0", "7", "99999999999999999999999"])];
    let applied = |inner| (name(&FUNCTIONS), vec(inner, 2)).prop_map(|(head, args)| Term::apply(head, args));
    leaf.prop_map(Term::name).prop_recursive(3, 8, 2, applied).boxed()
}

/// A term that fits any type.
fn untyped(variables: &'static [&str]) -> impl Strategy<Value = Term> {
    let applied = (name(&FUNCTIONS), vec(term(variables), 2)).prop_map(|(head, args)| Term::apply(head, args));
    prop_oneof![name(&CONSTANTS).prop_map(Term::name), applied]
}

fn statement() -> BoxedStrategy<Statement> {
    let sides = || (term(&["A", "Na"]), term(&["B"]));
    let leaf = prop_oneof![
        sides().prop_map(|(a, b)| Statement::Equal(a, b)),
        sides().prop_map(|(a, b)| Statement::Less(a, b)),
        sides().prop_map(|(a, b)| Statement::LessOrEqual(a, b)),
        untyped(&["Nb"]).prop_map(Statement::Boolean),
    ];
    let compound = |inner: BoxedStrategy<Statement>| {
        let boxed = || inner.clone().prop_map(Box::new);
        prop_oneof![
            boxed().prop_map(Statement::Not),
            vec(inner.clone(), 0..3).prop_map(Statement::And),
            (boxed(), boxed(), option::of(boxed())).prop_map(|(condition, then, otherwise)| Statement::If {
                condition,
                then,
                otherwise
            }),
        ]
    };
    leaf.prop_recursive(3, 8, 3, compound).boxed()
}

fn axiom() -> impl Strategy<Value = Axiom> {
    let left = || term(&["U"]).prop_map(|arg| Term::apply("cat", [Term::name("X"), arg]));
    let law = prop_oneof![
        (left(), untyped(&["X"])).prop_map(|(left, right)| Law::Equation { left, right }),
        (left(), term(&["X"]), vec(term(&["U"]), 0..3)).prop_map(|(term, part, keys)| Law::Invertible {
            term,
            part,
            keys
        }),
        (untyped(&["U"]), untyped(&["U"])).prop_map(|(one, other)| Law::Keypair(one, other)),
        statement().prop_map(Law::Other),
    ];
    (law, source()).prop_map(|(law, source)| Axiom { law, source: Some(source) })
}

/// A claim of role B.
fn located() -> impl Strategy<Value = Located> {
    let variables = || vec(name(&["Na", "Nb"]), 0..3);
    let (a, b) = (|| Name::from("A"), || Name::from("B"));
    let core = prop_oneof![
        vec(name(&["A", "B"]), 0..3).prop_map(|principals| Assertion::Secret { variable: "Na".into(), principals }),
        Just(Assertion::Alive { peer: a(), role: b() }),
        (variables(), any::<bool>()).prop_map(move |(variables, injective)| Assertion::Precedes {
            peer: a(),
            role: b(),
            variables,
            injective
        }),
        (variables(), variables()).prop_map(move |(variables, keys)| Assertion::Agree {
            roles: vec![b(), a()],
            variables,
            keys
        }),
        (name(&["A", "B"]), variables()).prop_map(|(role, variables)| Assertion::Holds { role, variables }),
        statement().prop_map(Assertion::Statement),
    ];
    let assertion = core.prop_recursive(2, 2, 1, move |inner| {
        (inner.prop_map(Box::new), any::<bool>()).prop_map(move |(assertion, knows)| match knows {
            true => Assertion::Knows { role: b(), assertion },
            false => Assertion::Believes { role: b(), assertion },
        })
    });
    let losses = vec(select(vec![Loss::Exposed(b()), Loss::Later(a()), Loss::Old("Na".into())]), 0..3);
    (vec(2..4_u32, 0..3), assertion, losses, option::of(source())).prop_map(|(labels, assertion, losses, source)| {
        Located { role: "roleB".into(), labels, assertion, losses, source }
    })
}

fn environment() -> impl Strategy<Value = Environment> {
    let agent = |name: &str| Order::Agent(name.into());
    let orders = vec![
        agent("A1"),
        Order::Sequence(vec![agent("B1"), agent("A1")]),
        Order::Parallel(vec![Order::Sequence(vec![agent("A1")]), agent("B1")]),
    ];
    let parts =
        (vec(name(&["Alice", "Bob"]), 0..3), vec(axiom(), 0..3), vec(term(&["Bob"]), 0..3), option::of(select(orders)));
    let base = nspk().environments.remove(0);
    parts.prop_map(move |(symbols, axioms, exposed, order)| Environment {
        symbols,
        axioms,
        exposed,
        order,
        ..base.clone()
    })
}

fn arrow() -> impl Strategy<Value = Arrow> {
    (name(&["1", "007", "null", "a"]), vec(text(), 0..3), source()).prop_map(|(label, conditions, source)| Arrow {
        label,
        sender: "A".into(),
        receiver: "B".into(),
        conditions,
        source,
    })
}

prop_compose! {
    fn spec()(
        name in name(&CONSTANTS),
        written in option::of(name(&CONSTANTS)),
        axioms in vec(axiom(), 0..4),
        [assumptions, goals] in [vec(located(), 0..3), vec(located(), 0..3)],
        tests in vec(statement(), 0..3),
        fields in vec(term(&["Nb"]), 0..3),
        environment in option::of(environment()),
        arrows in vec(arrow(), 2..4),
        carried in [option::of(0..2_usize), option::of(0..2_usize)],
        finals in 0..3_usize,
    ) -> Spec {
        let environments = environment.into_iter().collect();
        let mut spec = Spec { name, axioms, assumptions, goals, environments, arrows, ..nspk() };
        let declare = |name: &str, arity| Symbol {
            name: name.into(),
            status: Status::Op,
            args: vec!["Field".into(); arity],
            ty: "Object".into(),
            props: Vec::new(),
            written: written.clone(),
        };
        spec.symbols.push(Symbol { status: Status::Type, ..declare("Boolean", 0) });
        spec.symbols.extend(CONSTANTS.map(|name| declare(name, 0)));
        spec.symbols.extend(FUNCTIONS.map(|name| declare(name, 2)));
        spec.finals.truncate(finals);
        spec.any_atom = vec![RoleVariable { role: "roleA".into(), variable: "Nb".into() }; finals];
        let rule = &mut spec.rules[4];
        (rule.tests, rule.sends[0].fields) = (tests, fields);
        [rule.receive.as_mut().unwrap().arrow, rule.sends[0].arrow] = carried;
        spec
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_form_reads_back(specs in vec(spec(), 1..3)) {
        check(&specs);
    }

    #[test]
    fn damage_is_refused_or_read_as_a_spec_that_reads_back(
        spec in spec(),
        form in select(&FORMS[..]),
        place in any::<prop::sample::Index>(),
        length in 0..6_usize,
        insert in select(vec!["", "(", ")", ",", "\"", "0", "é", "A", "UNK", "\n", "-", "*a"]),
    ) {
        let mut file = write(&[spec], form);
        let start = file.floor_char_boundary(place.index(file.len()));
        file.replace_range(start..file.floor_char_boundary(start + length), insert);
        match read(&file) {
            Ok(specs) => check(&specs),
            Err(error) => prop_assert!(error.position.is_none_or(|at| at.line <= file.lines().count() + 1)),
        }
    }
}

#[test]
fn the_deepest_terms_read_back_and_no_deeper() {
    let nested = |depth| (1..depth).fold(Term::name("Bob"), |term, _| Term::apply("cat", [Term::name("Bob"), term]));
    let negated = |depth| (2..depth).fold(Statement::Equal(nested(1), nested(1)), |s, _| Statement::Not(Box::new(s)));
    type Place<'a> = &'a dyn Fn(&mut Spec, usize);
    let places: [Place; 3] = [
        &|spec, depth| spec.rules[2].sends[0].fields.push(nested(depth)),
        &|spec, depth| spec.rules[2].tests.push(negated(depth)),
        &|spec, depth| spec.environments[0].exposed.push(nested(depth)),
    ];
    for place in places {
        let [deepest, deeper] = [MAX_DEPTH, MAX_DEPTH + 1].map(|depth| {
            let mut spec = nspk();
            place(&mut spec, depth);
            [spec]
        });
        check(&deepest);
        for form in FORMS {
            assert!(read(&write(&deeper, form)).unwrap_err().message.contains("limit of 256 levels"));
        }
    }
}
