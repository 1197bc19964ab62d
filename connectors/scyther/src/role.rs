//! Each role as a sequence of events.
//!
//! Scyther has no commutative function. So a run picks one order for the arguments of each such value, by sending
//! itself both under a new key and receiving either. Every execution of CIL is one in which all runs sort them.

use cil::export::ExportError;
use cil::roles::{Origin, Role};
use cil::{Message, Name, Term};
use rustc_hash::FxHashSet;

use crate::claims::{Claim, Claims};
use crate::model::{Model, Orientations, tuple};
use crate::support::equations;

/// The `protocol` block. Every principal variable is one of its roles, since Scyther trusts no other agent.
pub fn protocol(model: &Model, claims: &Claims) -> Result<Vec<String>, ExportError> {
    let plain = model.plain;
    let mut principals: Vec<&Name> = plain.roles().iter().map(|role| &role.principal).collect();
    let assigned = plain.steps().flat_map(|step| &step.assigned).map(|(variable, _)| variable);
    let learned = plain.steps().flat_map(|step| &step.learned);
    for name in plain.used().into_iter().map(|symbol| &symbol.name).chain(assigned).chain(learned) {
        let is_new =
            plain.signature().is_variable(name) && plain.signature().is_principal(name) && !principals.contains(&name);
        principals.extend(is_new.then_some(name));
    }
    let names: Vec<_> = principals.iter().map(|name| model.name(name)).collect();
    let mut lines = vec![format!("protocol {}({})", model.fresh(&plain.spec.name), names.join(",")), "{".into()];
    for (principal, name) in principals.into_iter().zip(names) {
        lines.extend([format!("  role {name}"), "  {".into()]);
        if let Some(role) = plain.all.played_by(principal) {
            let (declarations, events, orientations, bound) = Default::default();
            let writer = Writer { model, role, me: name, declarations, events, orientations, bound };
            lines.extend(writer.write(claims)?.into_iter().map(|line| format!("    {line}").trim_end().to_owned()));
        }
        lines.push("  }".into());
    }
    lines.push("}".into());
    Ok(lines)
}

struct Writer<'m> {
    model: &'m Model<'m>,
    role: &'m Role,
    me: String,
    declarations: Vec<String>,
    events: Vec<String>,
    orientations: Orientations,
    bound: FxHashSet<Name>,
}

impl Writer<'_> {
    fn write(mut self, claims: &Claims) -> Result<Vec<String>, ExportError> {
        let (model, role) = (self.model, self.role);
        self.start();
        for (index, step) in role.steps.iter().enumerate() {
            if let Some(message) = &step.receive {
                let unordered = self.name_orientations(&message.fields);
                self.message("recv", message);
                unordered.iter().for_each(|value| self.orient(value));
            }
            for (a, b) in step.tests.iter().chain(&step.assumed).filter_map(equations).flatten() {
                self.equate(a, b)?;
            }
            for (variable, value) in step.assigned.iter().filter(|(name, _)| model.plain.signature().is_principal(name))
            {
                self.events.push(format!(
                    "match({}, {});",
                    model.name(variable),
                    model.term(value, &self.orientations)
                ));
            }
            let (signals, checks): (Vec<_>, Vec<_>) =
                claims.at(role, index).iter().partition(|claim| claim.goal.is_none());
            signals.into_iter().for_each(|signal| self.claim(signal));
            for message in &step.sends {
                self.orient_all(&message.fields);
                self.message("send", message);
            }
            checks.into_iter().for_each(|check| self.claim(check));
        }
        let gap = (!self.declarations.is_empty()).then(String::new);
        Ok(self.declarations.into_iter().chain(gap).chain(self.events).collect())
    }

    /// Declares the new values. The attacker gets the guessable ones, and chooses the public ones.
    fn start(&mut self) {
        let (model, role) = (self.model, self.role);
        for name in role.made() {
            let ty = model.type_name(&Term::name(name.clone()), false);
            self.declarations.push(format!("fresh {}: {ty};", model.name(name)));
            self.bound.insert(name.clone());
        }
        let (guessable, chosen) = (model.plain.guessable(role), role.starting(Origin::Public).collect());
        for (event, label, names) in [("send", "guessable", guessable), ("recv", "chosen", chosen)] {
            let values: Vec<_> = names.into_iter().cloned().map(Term::name).collect();
            if !values.is_empty() {
                self.declare(&values);
                self.aside(event, label, &model.terms(&values, &self.orientations));
            }
        }
    }

    /// Declares the variables that first appear in these terms.
    fn declare(&mut self, terms: &[Term]) {
        for variable in terms.iter().flat_map(|term| self.model.plain.variables(term)) {
            if !self.model.plain.signature().is_principal(variable) && self.bound.insert(variable.clone()) {
                let ty = self.model.type_name(&Term::name(variable.clone()), true);
                self.declarations.push(format!("var {}: {ty};", self.model.name(variable)));
            }
        }
    }

    /// An event that is no message of the protocol.
    fn aside(&mut self, event: &str, label: &str, content: &str) {
        self.events.push(format!("{event}_!{}({me},{me}, {content});", self.model.fresh(label), me = self.me));
    }

    /// Labels start with `!`, which lets the sender and the receiver write a message differently.
    fn message(&mut self, event: &str, message: &Message) {
        if message.fields.is_empty() {
            return;
        }
        self.declare(&message.fields);
        let model = self.model;
        let fields = model.terms(&message.fields, &self.orientations);
        match message.arrow.and_then(|index| Some((index + 1, model.plain.spec.arrows.get(index)?))) {
            Some((label, arrow)) => {
                let (from, to) = (model.name(&arrow.sender), model.name(&arrow.receiver));
                self.events.push(format!("{event}_!{label}({from},{to}, {fields});"));
            }
            None => self.aside(event, "message", &fields),
        }
    }

    fn equate(&mut self, a: &Term, b: &Term) -> Result<(), ExportError> {
        let (model, plain) = (self.model, self.model.plain);
        let is_bound =
            |term: &Term| plain.variables(term).all(|v| self.bound.contains(v) || plain.signature().is_principal(v));
        let sides = match (is_bound(a), is_bound(b)) {
            (_, true) => [a.clone(), b.clone()],
            (true, false) => [b.clone(), a.clone()],
            _ => return Err(plain.unsupported("a test with unknown values on both sides")),
        };
        self.declare(&sides);
        self.orient_all(&sides);
        let [pattern, value] = sides.map(|side| tuple(model.payload(&side, &self.orientations)));
        self.events.push(format!("match({pattern}, {value});"));
        Ok(())
    }

    fn claim(&mut self, claim: &Claim) {
        self.orient_all(&claim.values);
        let values = claim.values.iter().map(|value| self.model.term(value, &self.orientations));
        let values = values.chain(claim.tag.clone()).collect::<Vec<_>>().join(",");
        let label = claim.goal.map(|number| format!("_{}", self.model.label(number))).unwrap_or_default();
        self.events.extend(claim.goal.map(|number| format!("// {}", self.model.plain.heading(number - 1))));
        self.events.push(format!("claim{label}({},{},{values});", self.me, claim.kind));
    }

    /// Declares the ordered arguments of each COMM value that is new in these terms, and returns those values.
    fn name_orientations(&mut self, terms: &[Term]) -> Vec<Term> {
        let mut found = Vec::new();
        for value in terms.iter().flat_map(Term::subterms) {
            if self.model.plain.commutes(value) && !self.orientations.contains_key(value) {
                let args = ["First", "Second"].map(|stem| self.model.fresh(stem));
                self.declarations.push(format!("var {}: Agent;", args.join(", ")));
                self.orientations.insert(value.clone(), args);
                found.push(value.clone());
            }
        }
        found
    }

    fn orient_all(&mut self, terms: &[Term]) {
        self.name_orientations(terms).iter().for_each(|value| self.orient(value));
    }

    fn orient(&mut self, value: &Term) {
        let [a, b] = [0, 1].map(|position| self.model.term(&value.args[position], &self.orientations));
        let key = self.model.fresh("Order");
        self.declarations.push(format!("fresh {key}: Function;"));
        self.aside("send", "orders", &format!("{{{a},{b}}}{key}, {{{b},{a}}}{key}"));
        self.aside("recv", "order", &format!("{{{}}}{key}", self.orientations[value].join(",")));
    }
}
