//! Proof commands, laid out as ProofLite comments.

use pretty::RcDoc;

use super::writer::WIDTH;

#[derive(Clone, Debug)]
pub enum Script {
    /// One command, or several in a row, as written.
    Command(String),
    /// Each applies to all the goals that the one before it leaves.
    Then(Vec<Script>),
    /// One script for each goal that the command leaves.
    Spread(String, Vec<Script>),
}

impl<T: Into<String>> From<T> for Script {
    fn from(command: T) -> Script {
        Script::Command(command.into())
    }
}

/// Each item in quotes, with spaces between them.
pub fn quoted(items: impl IntoIterator<Item = impl ToString>) -> String {
    let quote = |text: String| format!("\"{}\"", text.split_whitespace().collect::<Vec<_>>().join(" "));
    items.into_iter().map(|item| quote(item.to_string())).collect::<Vec<_>>().join(" ")
}

impl Script {
    /// Ground reasoning: rewriting, congruence and propositional logic.
    pub fn ground() -> Script {
        "(smash)".into()
    }

    pub fn then(parts: impl IntoIterator<Item = Script>) -> Script {
        let flatten = |part| if let Script::Then(inner) = part { inner } else { vec![part] };
        Script::Then(parts.into_iter().flat_map(flatten).collect())
    }

    /// Goes on with the formula as the first premise, and proves it on the side.
    pub fn cut(formula: &str, rest: Script, side: Script) -> Script {
        Script::Spread(format!("(case {})", quoted([formula])), vec![rest, side])
    }

    /// One script for each part of the formula at this position. A formula with one part needs no split.
    pub fn split(position: i32, mut cases: Vec<Script>) -> Script {
        match cases.len() {
            0 | 1 => cases.pop().unwrap_or_else(Script::ground),
            _ => Script::Spread(format!("(split {position})"), cases),
        }
    }

    /// A lemma as the first premise, with these values for its variables.
    pub fn instance(lemma: &str, values: &[String]) -> Script {
        match values {
            [] => format!("(lemma \"{lemma}\")").into(),
            _ => Script::then([format!("(lemma \"{lemma}\")").into(), format!("(inst -1 {})", quoted(values)).into()]),
        }
    }

    pub fn prooflite(&self, formulas: &[&str]) -> String {
        let body = self.doc().pretty(WIDTH - 4).to_string();
        let headers = formulas.iter().map(|name| format!("{name}: PROOF"));
        let lines = headers.chain(body.lines().map(String::from)).chain(["QED".into()]);
        lines.map(|line| format!("%|- {line}\n")).collect()
    }

    fn doc(&self) -> RcDoc<'_> {
        match self {
            Script::Command(command) => RcDoc::text(command),
            Script::Then(parts) => {
                let parts = parts.iter().map(|part| RcDoc::line().append(part.doc()).group());
                RcDoc::text("(then").append(RcDoc::concat(parts).nest(1)).append(")")
            }
            Script::Spread(command, cases) => {
                let cases = RcDoc::intersperse(cases.iter().map(Script::doc), RcDoc::line()).nest(1);
                let body = RcDoc::line().append("(").append(cases).append("))").nest(1);
                RcDoc::text(format!("(spread {command}")).append(body).group()
            }
        }
    }
}
