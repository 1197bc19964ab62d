//! The text of the theory. What is the same for every protocol is in the folder `fixed`.

mod declarations;
mod goals;
mod invariant;
mod laws;
mod possibility;
mod rules;
mod script;
mod writer;

use cil::export::Export;
use cil::names::one_line;

use crate::model::Model;
use crate::names::Names;
use crate::proof::Invariant;
use writer::Writer;

const PREFACE: &str = include_str!("fixed/preface.pvs");
const PREFACE_FREE: &str = include_str!("fixed/preface-free.pvs");
const PREFACE_LAWS: &str = include_str!("fixed/preface-laws.pvs");
const EQUALITY: &str = include_str!("fixed/equality.pvs");
const REWRITE: &str = include_str!("fixed/rewrite.pvs");
const MESSAGES: &str = include_str!("fixed/messages.pvs");
const TRACES: &str = include_str!("fixed/traces.pvs");
const CLOSURE: &str = include_str!("fixed/closure.pvs");
const LOSSES: &str = include_str!("fixed/losses.pvs");
const INVARIANT: &str = include_str!("fixed/invariant.pvs");
const INDUCTION: &str = include_str!("fixed/induction.pvs");

/// The names that the fixed text does not show: those in generated parts and in scripts.
const OTHER_NAMES: &str = "Agent Pair invKey a n a1 x1 x2 set sort user serial lost kind kind_of rank type_of player \
    serves safe_built safe_opened step_keeps parts_weak_induction synth_weak_induction analz_weak_induction \
    traces_weak_induction subset_reflexive subset_transitive subset_antisymmetric subset_fullset member";

/// The names that the theory needs for itself.
pub fn vocabulary() -> impl Iterator<Item = &'static str> {
    let texts = [EQUALITY, MESSAGES, TRACES, REWRITE, CLOSURE, LOSSES, INVARIANT, INDUCTION, OTHER_NAMES];
    let lines = texts.into_iter().flat_map(str::lines);
    let code = lines.filter(|line| !line.trim_start().starts_with('%'));
    code.flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'))
}

pub struct Theory {
    pub export: Export,
    /// The number of conjectures that a finer invariant might prove, if there is an invariant.
    pub open_secrets: Option<usize>,
}

pub fn theory(model: &Model, names: &mut Names) -> Theory {
    let invariant = model.laws.is_none().then(|| Invariant::find(model).ok()).flatten();
    let name = names.fresh(&format!("{}_protocol", model.spec.name));
    let mut writer = Writer::new(model, names);
    writer.text = format!("% The protocol {}, exported from CIL.\n%\n{PREFACE}", one_line(&model.spec.name));
    writer.text += if model.laws.is_some() { PREFACE_LAWS } else { PREFACE_FREE };
    for warning in &model.warnings {
        writer.text += &format!("%\n% {}\n", one_line(warning));
    }
    writer.text += &format!("\n{name}: THEORY\nBEGIN\n");

    writer.section("Agents and messages");
    writer.declarations();
    if let Some(laws) = &model.laws {
        writer.section("Equality of messages");
        writer.laws(laws);
    }
    writer.section("The message theory");
    writer.fixed(MESSAGES);
    writer.section("The protocol");
    writer.states();
    writer.fixed(TRACES);
    writer.rules();
    writer.fixed(CLOSURE);
    writer.losses();
    writer.section("Possibility");
    if model.laws.is_none() {
        writer.rewrites();
    }
    writer.possibility();
    let lemmas = invariant.as_ref().and_then(|invariant| writer.invariant(invariant));
    writer.section("Regularity: long-term secrets stay with their owners");
    writer.regularity(lemmas.as_ref());
    writer.section("The goals");
    let mut open_secrets = 0;
    for goal in &model.goals {
        let is_proved = writer.goal(goal, lemmas.as_ref());
        open_secrets += usize::from(!is_proved && goal.is_plain_secrecy());
    }
    let export = Export { text: format!("{}\nEND {name}\n", writer.text), warnings: model.warnings.clone() };
    Theory { export, open_secrets: lemmas.map(|_| open_secrets) }
}
