//! The eighth part of the text form: what the model carries beyond SRI's seven. A note refers to an entry of another
//! part by its place in that part, from 1.

use std::fmt::{self, Display, from_fn};

use rustc_hash::FxHashMap;

use super::List;
use super::cursor::Cursor;
use super::expression::{Expression, ids};
use super::read::Places;
use super::tree::{Fault, Tree};
use super::write;
use crate::form::{VERSION, check_version};
use crate::{Arrow, Axiom, Law, Located, Name, Node, Part, RoleVariable, Source, Spec};

pub fn write(spec: &Spec, notes: &mut write::Part) -> fmt::Result {
    notes.entry(format_args!("version({VERSION})"))?;
    notes.entry(format_args!("name({})", spec.name))?;
    for Node { role, label } in &spec.finals {
        notes.entry(format_args!("final({role},{label})"))?;
    }
    for RoleVariable { role, variable } in &spec.any_atom {
        notes.entry(format_args!("anyAtom({role},{variable})"))?;
    }
    for symbol in &spec.symbols {
        if let Some(written) = &symbol.written {
            notes.entry(format_args!("written({},{written})", symbol.name))?;
        }
    }
    for (axiom, number) in spec.axioms.iter().zip(1..) {
        if let Some(source) = &axiom.source {
            notes.entry(format_args!("axiom({number},{source})"))?;
        }
    }
    for (head, entries) in [("assum", &spec.assumptions), ("goal", &spec.goals)] {
        for (Located { role, source, .. }, number) in entries.iter().zip(1..) {
            notes.entry(format_args!("{head}({number},{role}{})", last_part(source.as_ref())))?;
        }
    }
    for Arrow { label, sender, receiver, conditions, source } in &spec.arrows {
        let conditions = List("conditions", conditions.iter().map(|condition| quoted(condition)));
        notes.entry(format_args!("arrow({},{sender},{receiver},{conditions},{source})", quoted(label)))?;
    }
    for (rule, number) in spec.rules.iter().zip(1..) {
        for (message, place) in rule.messages().zip(1..) {
            if let Some(arrow) = message.arrow {
                notes.entry(format_args!("carries({number},{place},{})", arrow + 1))?;
            }
        }
    }
    for (environment, number) in spec.environments.iter().zip(1..) {
        if !environment.symbols.is_empty() {
            notes.entry(format_args!("envSymbols({number},{})", ids(&environment.symbols)))?;
        }
        for Axiom { law, source } in &environment.axioms {
            notes.entry(format_args!("envAxiom({number},{law}{})", last_part(source.as_ref())))?;
        }
    }
    Ok(())
}

fn last_part(source: Option<&Source>) -> impl Display {
    from_fn(move |f| source.map_or(Ok(()), |source| write!(f, ",{source}")))
}

fn quoted(text: &str) -> serde_json::Value {
    text.into()
}

impl Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "source({},{},{},{})", quoted(&self.file), self.line, self.column, quoted(&self.text))
    }
}

/// Reads `notes(version(N)`, and refuses a version that this release does not know.
fn version(cursor: &mut Cursor) -> Result<Result<(), Fault>, Fault> {
    cursor.open("notes")?;
    let note = cursor.entry()?;
    let [number] = note.record("version(number)")?;
    Ok(check_version(number.number()?).map_err(|message| note.fault(message)))
}

/// The complaint about the version of the spec at the cursor, if there is one. It explains any other fault, because a
/// newer format may have other parts.
pub fn newer_version(mut cursor: Cursor) -> Option<Fault> {
    cursor.open("CILspec").ok()?;
    while cursor.word() != "notes" {
        cursor.part(cursor.word(), |_| Ok(())).ok()?;
        cursor.accept(",").then_some(())?;
    }
    version(&mut cursor).ok()?.err()
}

/// Adds the notes to the spec. `located` holds the entries of each `loc` of `assums` and of `goals`.
pub fn read(
    cursor: &mut Cursor,
    spec: &mut Spec,
    located: [&mut Vec<Vec<Located>>; 2],
    places: &mut Places,
) -> Result<(), Fault> {
    let symbols: FxHashMap<Name, usize> = spec.symbols.iter().map(|symbol| symbol.name.clone()).zip(0..).collect();
    version(cursor)??;
    while cursor.accept(",") {
        let note = cursor.entry()?;
        match note.parts() {
            ("name", [name]) => spec.name = name.name()?,
            ("final", [role, label]) => {
                spec.finals.push(Node { role: role.name()?, label: label.number()? });
                places.push((Part::Finals, note.at));
            }
            ("anyAtom", [role, variable]) => {
                spec.any_atom.push(RoleVariable { role: role.name()?, variable: variable.name()? });
                places.push((Part::AnyAtom, note.at));
            }
            ("written", [name, written]) => {
                let symbol = symbols.get(&name.name()?).ok_or_else(|| name.unexpected("the name of a symbol"))?;
                spec.symbols[*symbol].written = Some(written.name()?);
            }
            ("axiom", [number, place]) => numbered(&mut spec.axioms, number, "axiom")?.source = Some(source(place)?),
            (head @ ("assum" | "goal"), [number, role, place @ ..]) if place.len() <= 1 => {
                let entries = numbered(located[usize::from(head == "goal")], number, head)?;
                let name = role.name()?;
                let entry = entries.iter_mut().find(|entry| entry.role == name || entry.labels.is_empty());
                let entry = entry.ok_or_else(|| role.fault(format!("this {head} has no node of {name}")))?;
                (entry.role, entry.source) = (name, place.first().map(source).transpose()?);
            }
            ("arrow", [label, sender, receiver, conditions, place]) => {
                spec.arrows.push(Arrow {
                    label: label.string()?.into(),
                    sender: sender.name()?,
                    receiver: receiver.name()?,
                    conditions: conditions.list("conditions", Tree::string)?,
                    source: source(place)?,
                });
                places.push((Part::Arrows, note.at));
            }
            ("carries", [rule, place, arrow]) => {
                let rule = numbered(&mut spec.rules, rule, "rule")?;
                let mut messages: Vec<_> = rule.receive.iter_mut().chain(&mut rule.sends).collect();
                let arrow = arrow.number::<usize>()?.checked_sub(1).ok_or_else(|| arrow.fault("there is no arrow 0"));
                numbered(&mut messages, place, "message")?.arrow = Some(arrow?);
            }
            ("envSymbols", [number, names]) => {
                numbered(&mut spec.environments, number, "env")?.symbols.extend(names.names()?);
            }
            ("envAxiom", [number, law, place @ ..]) if place.len() <= 1 => {
                let axiom = Axiom { law: Law::from_tree(law)?, source: place.first().map(source).transpose()? };
                numbered(&mut spec.environments, number, "env")?.axioms.push(axiom);
            }
            (head, parts) => {
                let head = if head.is_empty() { note.head } else { head }.escape_debug();
                return Err(note.fault(format!("there is no note `{head}` of arity {}", parts.len())));
            }
        }
    }
    cursor.expect(")", "`,` or `)`")
}

fn numbered<'a, T>(entries: &'a mut [T], number: &Tree, what: &str) -> Result<&'a mut T, Fault> {
    let entry = number.number::<usize>()?.checked_sub(1).and_then(|index| entries.get_mut(index));
    entry.ok_or_else(|| number.fault(format!("there is no {what} {}", number.head)))
}

fn source(tree: &Tree) -> Result<Source, Fault> {
    let [file, line, column, text] = tree.record("source(file,line,column,text)")?;
    Ok(Source { file: file.string()?.into(), line: line.number()?, column: column.number()?, text: text.string()? })
}
