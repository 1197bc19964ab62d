//! Sequence charts of protocols and attacks: what they show, apart from how they are drawn.

mod latex;
mod layout;
mod mermaid;
mod svg;
mod terminal;

use cil::Spec;
use cil::notation::Notation;

use crate::attack::{Kind, Line, Run, Step, Story};
use crate::prose::{distinct, printable};
pub use latex::latex;
pub use mermaid::mermaid;
pub use svg::svg;

/// All of its text is printable.
#[derive(Clone, Debug)]
pub struct Chart {
    title: String,
    lanes: Vec<Lane>,
    rows: Vec<Row>,
}

#[derive(Clone, Debug)]
struct Lane {
    /// The lines of its heading.
    heading: Vec<String>,
    is_attacker: bool,
}

#[derive(Clone, Debug)]
enum Row {
    Arrow(Arrow),
    /// Something that happens to everyone at once.
    Note(String),
    /// The rows up to the matching `Else` or `End` happen under this condition.
    If(String),
    Else,
    End,
}

#[derive(Clone, Debug)]
struct Arrow {
    from: usize,
    to: usize,
    label: String,
    /// The attacker's part in it.
    kind: Option<Kind>,
    /// A few words on that part, and on what the attacker learns.
    remarks: Vec<String>,
}

impl Chart {
    /// The messages as the designer wrote them.
    pub fn of_protocol(spec: &Spec, notation: &Notation) -> Chart {
        let roles = distinct(spec.arrows.iter().flat_map(|arrow| [&arrow.sender, &arrow.receiver]));
        let lane = |name| roles.iter().take_while(|&&role| role != name).count();
        let (mut rows, mut open) = (Vec::new(), &[][..]);
        for arrow in &spec.arrows {
            change_branch(&mut rows, open, &arrow.conditions);
            open = &arrow.conditions;
            let label = printable(&format!("{}. {}", arrow.label, arrow.source.text));
            let (from, to) = (lane(&arrow.sender), lane(&arrow.receiver));
            rows.push(Row::Arrow(Arrow { from, to, label, kind: None, remarks: Vec::new() }));
        }
        change_branch(&mut rows, open, &[]);
        let lanes = roles.iter().map(|role| Lane { heading: vec![printable(notation.name(role))], is_attacker: false });
        Chart { title: printable(&format!("The messages of {}", spec.name)), lanes: lanes.collect(), rows }
    }

    /// A lane for each run, with the attacker's in the middle.
    pub fn of_attack(story: &Story) -> Chart {
        let middle = story.runs.len().div_ceil(2);
        let run_lane = |(run, number): (&Run, usize)| Lane {
            heading: vec![printable(&run.principal), printable(&format!("run {number}: {}", run.role))],
            is_attacker: false,
        };
        let mut lanes: Vec<Lane> = story.runs.iter().zip(1..).map(run_lane).collect();
        lanes.insert(middle, Lane { heading: vec![printable(&story.attacker), "attacker".into()], is_attacker: true });
        let lane = |run: Option<usize>| run.map_or(middle, |run| run + usize::from(run >= middle));
        let row = |step: &Step| match &step.line {
            Line::Message { from, to, fields } => Row::Arrow(Arrow {
                from: lane(from.run),
                to: lane(to.run),
                label: printable(&format!("{} {fields}", step.number)),
                kind: Some(step.kind),
                remarks: remarks(step, &story.attacker),
            }),
            Line::Leak(text) => Row::Note(printable(text)),
        };
        Chart { title: "The steps of the attack".into(), lanes, rows: story.steps.iter().map(row).collect() }
    }

    fn arrows(&self) -> impl Iterator<Item = &Arrow> {
        self.rows.iter().filter_map(|row| if let Row::Arrow(arrow) = row { Some(arrow) } else { None })
    }
}

/// Adds the rows that lead from one nest of conditions to another.
fn change_branch(rows: &mut Vec<Row>, from: &[String], to: &[String]) {
    let shared = from.iter().zip(to).take_while(|(old, new)| old == new).count();
    let is_else = from.get(shared).zip(to.get(shared)).is_some_and(|(old, new)| *new == format!("NOT({old})"));
    let kept = shared + usize::from(is_else);
    rows.extend(from[kept..].iter().map(|_| Row::End));
    rows.extend(is_else.then_some(Row::Else));
    rows.extend(to[kept..].iter().map(|condition| Row::If(printable(condition))));
}

fn remarks(step: &Step, attacker: &str) -> Vec<String> {
    let deed = match (step.kind, &step.posing_as) {
        (Kind::Sent | Kind::Delivered, _) => None,
        (Kind::Intercepted, Some(victim)) => Some(format!("intercepted, meant for {victim}")),
        (kind, Some(victim)) => Some(format!("{}, as if from {victim}", kind.word())),
        (kind, None) => Some(kind.word().to_owned()),
    };
    let learned = (!step.learned.is_empty()).then(|| format!("{attacker} learns {}", step.learned.join(", ")));
    deed.into_iter().chain(learned).map(|remark| printable(&remark)).collect()
}
