//! What holds of the compiler's output for every protocol in `specs/`, and for every text near one.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use capslc_compiler::sources::{FileId, NoFiles, SourceFile};
use capslc_compiler::syntax::layout::TokenKind;
use capslc_compiler::{Compilation, Options, compile, syntax};
use cil::{Assertion, Rule, Spec, Status};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// The text of each file in the library that imports no other.
static LIBRARY: LazyLock<Vec<String>> = LazyLock::new(|| {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../specs")).unwrap();
    let folders = folders.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let mut files: Vec<_> =
        folders.flat_map(|folder| fs::read_dir(folder).unwrap()).map(|e| e.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "capsl"));
    files.sort();
    let texts = files.into_iter().map(|file| fs::read_to_string(file).unwrap());
    texts.filter(|text| !compiled(text, true).has_errors()).collect()
});

fn compiled(text: &str, optimize: bool) -> Compilation {
    let options = Options { optimize, index: !optimize, ..Options::default() };
    compile(vec![SourceFile::new("input.capsl", text.to_owned())], &NoFiles, &options)
}

fn tokens(text: &str) -> Vec<(TokenKind, &str)> {
    let layout = syntax::parse_with_layout(FileId::PRELUDE, text).layout;
    layout.tokens().map(|token| (token.kind, &text[token.span.range()])).collect()
}

/// The CIL text, without the places and quotations of the source.
fn meaning(text: &str) -> String {
    let mut specs = compiled(text, true).specs;
    for spec in &mut specs {
        spec.goals.iter_mut().chain(&mut spec.assumptions).for_each(|located| located.source = None);
        let scenarios = spec.environments.iter_mut().flat_map(|environment| &mut environment.axioms);
        spec.axioms.iter_mut().chain(scenarios).for_each(|axiom| axiom.source = None);
        for arrow in &mut spec.arrows {
            arrow.source = cil::Source { file: "".into(), line: 1, column: 1, text: String::new() };
            arrow.conditions.iter_mut().for_each(String::clear);
        }
    }
    cil::write(&specs, cil::Form::Text)
}

fn assert_readable(specs: &[Spec], text: &str) {
    for spec in specs {
        cil::validate(spec).unwrap_or_else(|error| panic!("{error}\n{text}"));
        cil::roles::Roles::new(spec).unwrap_or_else(|error| panic!("{error}\n{text}"));
    }
}

#[test]
fn needham_schroeder_has_two_starting_rules_and_four_more() {
    let text = include_str!("../specs/lecture/nspk_test.capsl");
    let rules: Vec<String> = compiled(text, true).specs[0].rules.iter().map(Rule::to_string).collect();
    let expected = [
        "rule(facts(),ids(),facts(state(roleA,0,terms(A,B))))",
        "rule(facts(),ids(),facts(state(roleB,0,terms(B))))",
        "rule(facts(state(roleA,0,terms(A,B))),ids(Na),\
         facts(state(roleA,1,terms(A,B,Na)),msg(A,B,terms(ped(pk(B),cat(A,Na))))))",
        "rule(facts(state(roleB,0,terms(B)),msg(UNK,B,terms(ped(pk(B),cat(A,Na))))),ids(Nb),\
         facts(state(roleB,2,terms(B,A,Na,Nb)),msg(B,A,terms(ped(pk(A),cat(Na,Nb))))))",
        "rule(facts(state(roleA,1,terms(A,B,Na)),msg(B,A,terms(ped(pk(A),cat(Na,Nb))))),ids(),\
         facts(state(roleA,3,terms(A,B,Na,Nb)),msg(A,B,terms(ped(pk(B),Nb)))))",
        "rule(facts(state(roleB,2,terms(B,A,Na,Nb)),msg(A,B,terms(ped(pk(B),Nb)))),ids(),\
         facts(state(roleB,3,terms(B,A,Na,Nb))))",
    ];
    assert_eq!(rules, expected);
    assert_eq!(compiled(text, false).specs[0].rules.len(), 2 + 6);
}

#[test]
fn connectors_can_read_every_protocol() {
    assert!(LIBRARY.len() >= 100);
    for text in LIBRARY.iter() {
        [false, true].into_iter().for_each(|optimize| assert_readable(&compiled(text, optimize).specs, text));
    }
}

/// Without actions, branches or assumed statements, a rule that neither starts a run, receives, nor is a role's opening
/// send must gain a variable that a partner's goal reads.
#[test]
fn plain_protocols_keep_one_rule_for_each_receive_and_opening_send() {
    let mut plain = 0;
    for text in LIBRARY.iter() {
        for (before, after) in compiled(text, false).specs.iter().zip(&compiled(text, true).specs) {
            let communicates = |rule: &Rule| rule.from.is_none() || rule.receive.is_some() || !rule.sends.is_empty();
            if !before.rules.iter().all(communicates) || !before.assumptions.is_empty() {
                continue;
            }
            plain += 1;
            assert_eq!(after.rules.iter().filter(|rule| rule.receive.is_some()).count(), after.arrows.len());
            for rule in after.rules.iter().filter(|rule| rule.receive.is_none()) {
                let Some(from) = rule.from.as_ref().filter(|from| from.label > 0) else { continue };
                let gained = after.slots.iter().filter(|slot| slot.role == from.role);
                let mut gained =
                    gained.filter(|slot| (from.terms.len()..rule.to.terms.len()).contains(&(slot.position - 1)));
                let is_read = |variable| {
                    after.goals.iter().any(|goal| match goal.assertion.core() {
                        Assertion::Precedes { peer: partner, variables, .. }
                        | Assertion::Holds { role: partner, variables } => {
                            from.role.ends_with(partner.as_str()) && variables.contains(variable)
                        }
                        _ => false,
                    })
                };
                assert!(gained.any(|slot| is_read(&slot.variable)), "{rule}\n{text}");
            }
        }
    }
    assert!(plain >= 60);
}

const GAPS: &[&str] = &[" ", "\t", "\n", "\r\n", "\u{a0}", " /* é */ ", " // END;\n"];

fn any_protocol() -> impl Strategy<Value = &'static str> {
    any::<Index>().prop_map(|index| index.get(&LIBRARY).as_str())
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn white_space_and_keyword_case_change_nothing(
        text in any_protocol(),
        choices in vec((select(GAPS), any::<bool>()), 1..40),
    ) {
        let respace = |((kind, token), &(gap, lower)): ((TokenKind, &str), &(&str, bool))| {
            gap.to_owned() + &if lower && kind == TokenKind::Keyword { token.to_lowercase() } else { token.to_owned() }
        };
        let respaced: String = tokens(text).into_iter().zip(choices.iter().cycle()).map(respace).collect();
        prop_assert_eq!(meaning(&respaced), meaning(text));
    }

    #[test]
    fn renaming_a_variable_changes_only_its_name(text in any_protocol(), pick: Index, new in "[A-Za-z_]{1,20}_v") {
        let specs = compiled(text, true).specs;
        let symbols = || specs.iter().flat_map(|spec| &spec.symbols);
        let collides = |name| symbols().any(|symbol| symbol.written.as_ref() == Some(name) || symbol.name == *name && symbol.status != Status::Pvar);
        let mut variables: Vec<_> = symbols().filter(|symbol| symbol.status == Status::Pvar).map(|symbol| &symbol.name).collect();
        let written = tokens(text);
        variables.retain(|&name| !collides(name) && written.contains(&(TokenKind::Name, name)));
        prop_assume!(!variables.is_empty());
        let old = pick.get(&variables).as_str();
        let rename = |&(kind, token): &(_, &'static str)| if (kind, token) == (TokenKind::Name, old) { &new } else { token };
        let renamed = written.iter().map(rename).collect::<Vec<&str>>().join(" ");
        prop_assert_eq!(meaning(&renamed).replace(&new, old), meaning(text));
    }

    /// Swapping names keeps the syntax right, and so reaches the errors of the later stages.
    #[test]
    fn a_protocol_with_other_names_gets_an_error_or_sound_cil(text in any_protocol(), swaps in vec(any::<[Index; 2]>(), 1..4)) {
        let mut tokens = tokens(text);
        let names: Vec<usize> = (0..tokens.len()).filter(|&at| tokens[at].0 == TokenKind::Name).collect();
        for [target, source] in swaps {
            tokens[*target.get(&names)] = tokens[*source.get(&names)];
        }
        let changed = tokens.iter().map(|&(_, token)| token).collect::<Vec<_>>().join(" ");
        for optimize in [false, true] {
            assert_readable(&compiled(&changed, optimize).specs, &changed);
        }
    }
}
