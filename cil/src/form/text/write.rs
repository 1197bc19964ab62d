//! Writes SRI's seven parts, one entry a line.

use std::fmt::{self, Display, Formatter, from_fn};

use super::expression::ids;
use super::{List, notes};
use crate::{Agent, Environment, Located, Loss, Message, Property, Rule, Slot, Spec, State, Status, Symbol};

/// The text form, with its last newline.
impl Display for Spec {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("CILspec(\n")?;
        Part::write(f, "symbols", &self.symbols)?;
        Part::write(f, "slots", &self.slots)?;
        Part::write(f, "axioms", self.axioms.iter().map(|axiom| &axiom.law))?;
        Part::write(f, "assums", &self.assumptions)?;
        Part::write(f, "rules", &self.rules)?;
        Part::write(f, "goals", &self.goals)?;
        Part::write(f, "envs", &self.environments)?;
        let mut part = Part::open(f, "notes")?;
        notes::write(self, &mut part)?;
        part.close()?;
        f.write_str("\n)\n")
    }
}

/// One argument of `CILspec` while it is being written.
pub struct Part<'a, 'f> {
    f: &'a mut Formatter<'f>,
    is_empty: bool,
}

impl<'a, 'f> Part<'a, 'f> {
    fn write(f: &'a mut Formatter<'f>, head: &str, entries: impl IntoIterator<Item: Display>) -> fmt::Result {
        let mut part = Part::open(f, head)?;
        entries.into_iter().try_for_each(|entry| part.entry(entry))?;
        part.close()?;
        f.write_str(",\n")
    }

    fn open(f: &'a mut Formatter<'f>, head: &str) -> Result<Self, fmt::Error> {
        write!(f, "  {head}(")?;
        Ok(Part { f, is_empty: true })
    }

    pub fn entry(&mut self, entry: impl Display) -> fmt::Result {
        self.f.write_str(if std::mem::take(&mut self.is_empty) { "\n    " } else { ",\n    " })?;
        entry.fmt(self.f)
    }

    fn close(self) -> fmt::Result {
        self.f.write_str(if self.is_empty { ")" } else { "\n  )" })
    }
}

impl Display for Symbol {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Symbol { name, status, args, ty, props, .. } = self;
        write!(f, "symbol({name},{status},{},{ty},{})", ids(args), List("props", props))
    }
}

impl Display for Status {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        serde::Serialize::serialize(self, f)
    }
}

impl Display for Property {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        serde::Serialize::serialize(self, f)
    }
}

impl Display for Slot {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "slot({},{},{})", self.variable, self.role, self.position)
    }
}

impl Display for Located {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Located { role, labels, assertion, losses, .. } = self;
        let nodes = List("nodes", labels.iter().map(|label| from_fn(move |f| write!(f, "node({role},{label})"))));
        if losses.is_empty() {
            write!(f, "loc({nodes},{assertion})")
        } else {
            write!(f, "loc({nodes},despite({assertion},{}))", List("losses", losses))
        }
    }
}

impl Display for Loss {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Loss::Exposed(principal) => write!(f, "exposed({principal})"),
            Loss::Later(principal) => write!(f, "later({principal})"),
            Loss::Old(variable) => write!(f, "old({variable})"),
        }
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        fn fact(fact: &impl Display) -> &dyn Display {
            fact
        }
        let tests: Vec<_> = self.tests.iter().map(|test| List("test", [test])).collect();
        let consumed = self.from.iter().map(fact).chain(self.receive.iter().map(fact)).chain(tests.iter().map(fact));
        let produced = [fact(&self.to)].into_iter().chain(self.sends.iter().map(fact));
        write!(f, "rule({},{},{})", List("facts", consumed), ids(&self.fresh), List("facts", produced))
    }
}

impl Display for State {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "state({},{},{})", self.role, self.label, List("terms", &self.terms))
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "msg({},{},{})", self.sender, self.receiver, List("terms", &self.fields))
    }
}

impl Display for Environment {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (agents, exposed) = (List("agents", &self.agents), List("terms", &self.exposed));
        write!(f, "env({},{agents},exposed({exposed}),{})", self.name, List("order", &self.order))
    }
}

impl Display for Agent {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let equations = self.bindings.iter().map(|(name, value)| from_fn(move |f| write!(f, "eqn({name},{value})")));
        write!(f, "agent({},{})", self.name, List("eqns", equations))
    }
}
