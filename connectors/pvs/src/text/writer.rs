//! Expressions and declarations in the syntax of PVS.

use std::collections::BTreeSet;

use cil::{Name, Term};

use super::script::Script;
use crate::model::messages::SECRETS;
use crate::model::{Condition, Model};
use crate::names::{Names, stem};

pub const WIDTH: usize = 120;

pub struct Writer<'a> {
    pub model: &'a Model<'a>,
    pub names: &'a mut Names,
    pub text: String,
    /// The types of the protocol's principals.
    pub kinds: Vec<Name>,
    /// Those, and the types of the constructors of messages.
    pub types: Vec<Name>,
}

/// Where a condition stands, which decides what it means for the attacker to have a message.
#[derive(Clone, Copy)]
pub enum Place {
    Rule,
    Invariant,
    /// In the definition of `builds`, whose ingredients come from the set `hs`.
    Recipe,
}

/// Names with commas between them, or terms in the syntax of PVS.
pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

pub fn show(term: &Term) -> String {
    term.to_string().replace(',', ", ")
}

/// The formulas on one line if they fit, and else one to a line with this indent.
fn join(formulas: &[String], connective: &str, unit: &str, indent: usize) -> String {
    let line = formulas.join(&format!(" {connective} "));
    match formulas {
        [] => unit.into(),
        _ if indent + line.len() <= WIDTH - 20 && !line.contains('\n') => line,
        _ => formulas.join(&format!("\n{:indent$}{connective} ", "")),
    }
}

pub fn all(formulas: &[String], indent: usize) -> String {
    join(formulas, "AND", "TRUE", indent)
}

pub fn any(formulas: &[String], indent: usize) -> String {
    join(formulas, "OR", "FALSE", indent)
}

pub fn implies(premises: &[String], conclusion: &str, indent: usize) -> String {
    match premises {
        [] => conclusion.into(),
        _ => join(&[all(premises, indent), conclusion.into()], "IMPLIES", "", indent),
    }
}

/// The comma-separated items, filled into lines with this indent.
pub fn fill(items: impl IntoIterator<Item = impl ToString>, indent: usize) -> String {
    let words = items.into_iter().map(|item| pretty::RcDoc::<()>::text(item.to_string()));
    let separator = pretty::RcDoc::text(",").append(pretty::RcDoc::softline());
    pretty::RcDoc::intersperse(words, separator).nest(indent as isize).pretty(WIDTH - 20).to_string()
}

impl<'a> Writer<'a> {
    pub fn new(model: &'a Model<'a>, names: &'a mut Names) -> Writer<'a> {
        let conditions = model.runs.iter().flat_map(|run| &run.transitions).flat_map(|rule| &rule.conditions);
        let of_variables = conditions.filter_map(|c| if let Condition::Kind(_, ty) = c { Some(ty) } else { None });
        let of_constants = model.messages.principals.iter().skip(1).map(|principal| &principal.ty);
        let kinds: BTreeSet<&Name> = of_variables.chain(of_constants).collect();
        let of_messages = model.messages.constructors.iter().map(|constructor| &constructor.ty);
        let types: BTreeSet<&Name> = of_messages.chain(kinds.iter().copied()).collect();
        let [kinds, types] = [kinds, types].map(|set| set.into_iter().cloned().collect());
        Writer { model, names, text: String::new(), kinds, types }
    }

    pub fn section(&mut self, title: &str) {
        self.text += &format!("\n  %%% {title}\n");
    }

    pub fn fixed(&mut self, text: &str) {
        self.text += &format!("\n{text}");
    }

    /// A declaration after an empty line. The comment may be empty.
    pub fn declare(&mut self, comment: &str, declaration: &str) {
        self.text.push('\n');
        comment.lines().for_each(|line| self.text += &format!("  % {line}\n"));
        self.text += &format!("  {declaration}\n");
    }

    /// `CASES`, with one alternative to a line.
    pub fn cases(&mut self, comment: &str, head: &str, subject: &str, cases: &[(&Term, String)], rest: Option<&str>) {
        let lines: Vec<_> = cases.iter().map(|(pattern, value)| format!("    {}: {value}", show(pattern))).collect();
        let rest = rest.map_or(String::new(), |value| format!("ELSE {value} "));
        self.declare(comment, &format!("{head} = CASES {subject} OF\n{}\n  {rest}ENDCASES", lines.join(",\n")));
    }

    /// A formula with its script, or a conjecture if there is none.
    pub fn formula(&mut self, comment: &str, name: &str, keyword: &str, formula: &str, script: Option<Script>) {
        let keyword = if script.is_some() { keyword } else { "CONJECTURE" };
        let is_short = name.len() + formula.len() + 16 <= WIDTH && !formula.contains('\n');
        self.declare(comment, &format!("{name}: {keyword}{}{formula}", if is_short { " " } else { "\n    " }));
        if let Some(script) = script {
            self.text += &script.prooflite(&[name]);
        }
    }

    /// Lemmas that one script proves.
    pub fn lemmas(&mut self, comment: &str, lemmas: &[(Name, String)], script: &Script) {
        let lines: Vec<_> = lemmas.iter().map(|(name, formula)| format!("{name}: LEMMA {formula}")).collect();
        self.declare(comment, &lines.join("\n  "));
        self.text += &script.prooflite(&lemmas.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>());
    }

    /// The term, with each numbered copy of a variable spelt as a formula binds it.
    pub fn bound(&mut self, term: &Term) -> Term {
        if term.head != stem(&term.head) {
            return Term::name(self.names.copy(&term.head));
        }
        Term::apply(term.head.clone(), term.args.iter().map(|arg| self.bound(arg)).collect::<Vec<_>>())
    }

    /// A quantifier in front of a formula, if there are variables.
    pub fn quantified(&mut self, quantifier: &str, variables: &[Name], formula: &str) -> String {
        let binding = |variable: &Name| match self.model.messages.sort(variable) {
            Some(sort) if variable != stem(variable) => format!("({}: {})", self.names.copy(variable), sort.name()),
            _ => variable.to_string(),
        };
        let space = if formula.starts_with('\n') { "" } else { " " };
        match variables {
            [] => formula.trim_start().into(),
            _ => format!("{quantifier} {}:{space}{formula}", list(variables.iter().map(binding))),
        }
    }

    /// The conditions as formulas, but for those that always hold.
    pub fn conditions(&mut self, conditions: &[Condition], place: Place) -> Vec<String> {
        conditions.iter().filter_map(|condition| self.condition(condition, place)).collect()
    }

    /// Says of each message that the attacker has it.
    pub fn known(&mut self, messages: &[Term], place: Place) -> Vec<String> {
        self.conditions(&messages.iter().cloned().map(Condition::Known).collect::<Vec<_>>(), place)
    }

    fn condition(&mut self, condition: &Condition, place: Place) -> Option<String> {
        Some(match (condition, place) {
            (Condition::Heard(message), Place::Rule) => format!("spies(past)({})", show(message)),
            (Condition::Known(message), Place::Rule) => format!("knows(past)({})", show(message)),
            (Condition::Known(message), Place::Invariant) if message.head == SECRETS => {
                format!("bad({})", message.args[0])
            }
            (Condition::Heard(message) | Condition::Known(message), Place::Invariant) => {
                format!("safe({})", show(message))
            }
            (Condition::Heard(message) | Condition::Known(message), Place::Recipe) => format!("hs({})", show(message)),
            (Condition::Value(message), _) => format!("value?({})", show(message)),
            (Condition::Typed(message, ty), _) => self.has_type(message, ty)?,
            (Condition::Kind(agent, ty), _) => self.has_kind(agent, ty)?,
            (Condition::Equal(left, right), _) => format!("{} = {}", show(left), show(right)),
            (Condition::Not(inner), _) => match condition.unequal() {
                Some((left, right)) => format!("{} /= {}", show(left), show(right)),
                None => format!("NOT ({})", all(&self.conditions(inner, place), 8)),
            },
        })
    }

    /// A type with subtypes is given by what it is not: the prover would split on every disjunction that it is told.
    fn has_type(&mut self, message: &Term, ty: &str) -> Option<String> {
        let types = self.types.clone();
        let (inside, outside): (Vec<_>, Vec<_>) = types.iter().partition(|&own| self.model.messages.fits(own, ty));
        let subject = format!("type_of({})", show(message));
        if inside.len() <= 1 {
            return Some(self.one_of(&subject, &inside));
        }
        let others: Vec<_> = outside.iter().map(|other| format!("{subject} /= {}", self.names.symbol(other))).collect();
        (!others.is_empty()).then(|| others.join(" AND "))
    }

    /// With one type of principals, or where the type is above all others, every agent has it.
    fn has_kind(&mut self, agent: &Term, ty: &str) -> Option<String> {
        let (kinds, signature) = (self.kinds.clone(), &self.model.messages.signature);
        let inside: Vec<_> = kinds.iter().filter(|kind| signature.is_subtype(kind, ty)).collect();
        (inside.len() < kinds.len()).then(|| self.one_of(&format!("kind({agent})"), &inside))
    }

    pub fn one_of(&mut self, subject: &str, types: &[&Name]) -> String {
        let equations: Vec<_> = types.iter().map(|ty| format!("{subject} = {}", self.names.symbol(ty))).collect();
        if equations.len() > 1 { format!("({})", equations.join(" OR ")) } else { any(&equations, 0) }
    }
}
