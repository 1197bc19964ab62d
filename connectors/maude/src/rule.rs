//! The rewrite rule of one step.
//!
//! A rule that receives lets the attacker pick a value for each variable that the run learns, and requires that it can
//! derive the message which the run then expects. So the attacker builds nothing but instances of that pattern.

use cil::export::ExportError;
use cil::names::one_line;
use cil::prelude::{CAT, PED, PK, PUB, SE, SK};
use cil::roles::{Role, Step};
use cil::{Axiom, Message, Name, Statement, Term};

use crate::inverse::undo;
use crate::model::{Model, axioms, unsupported};
use crate::module::{Conditions, Module};
use crate::syntax::{join, join_or, ordered_terms, set};

/// A rule under construction.
pub struct Rule<'r> {
    model: &'r Model<'r>,
    role: &'r Role,
    module: &'r mut Module,
    bound: Vec<&'r Name>,
    conditions: Conditions,
    /// The tests of later steps that the rule has yet to anticipate.
    ahead: &'r [Statement],
}

impl<'r> Rule<'r> {
    pub fn new(
        model: &'r Model<'r>,
        role: &'r Role,
        module: &'r mut Module,
        parent: usize,
        ahead: &'r [Statement],
    ) -> Self {
        let bound = model.state_variables(role, parent);
        Rule { model, role, module, bound, conditions: Conditions::default(), ahead }
    }

    pub fn write(mut self, parent: usize, index: usize) -> Result<(), ExportError> {
        let (model, role, syntax) = (self.model, self.role, &self.model.syntax);
        let step = &role.steps[index];
        if let Some(message) = &step.receive {
            self.receive(message.fields.iter().flat_map(Term::items).collect());
        }
        for variable in &step.fresh {
            self.assign(variable, format!("{}(Run)", syntax.tokens.maker(variable)));
        }
        step.tests.iter().try_for_each(|test| self.test(test))?;
        for (variable, value) in &step.assigned {
            self.assign(variable, syntax.term(value));
        }
        step.assumed.iter().for_each(|statement| self.conditions.judge(syntax, statement, true));

        let compares = step.tests.iter().chain(&step.assumed).any(|statement| !ordered_terms(statement).is_empty());
        let (before, after) = match compares {
            true => (format!(" {}", Conditions::default().order()), format!(" {}", self.conditions.order())),
            false => Default::default(),
        };
        let run = |step| model.run("Run", role, step, |variable| syntax.name(variable));
        let sent = set(step.sends.iter().flat_map(|message| &message.fields).map(|field| syntax.term(field)));
        let known = if step.sends.is_empty() { "Known".into() } else { format!("learn({sent}, Known)") };
        self.module.comment(&describe(model, role, step));
        self.module.rule(
            &syntax.tokens.coined("rule", &format!("{}-{}", role.principal, model.label(role, index))),
            &format!("{{{}{before} Others | Known}}", run(parent)),
            &format!("{{{}{after} Others | {known}}}", run(index)),
            &self.conditions,
        );
        Ok(())
    }

    fn assign(&mut self, variable: &'r Name, value: String) {
        self.conditions.require(format!("{} := {value}", self.model.syntax.name(variable)));
        self.bound.push(variable);
    }

    fn unbound(&self, term: &'r Term) -> Vec<&'r Name> {
        let mut variables = self.model.theory.variables([term]);
        variables.retain(|variable| !self.bound.contains(variable));
        variables
    }

    /// Takes the items with the fewest open variables first, so that a wrong choice fails early.
    fn receive(&mut self, mut items: Vec<&'r Term>) {
        while let Some(next) = (0..items.len()).min_by_key(|&item| self.unbound(items[item]).len()) {
            let (item, role, syntax) = (items[next], self.role, &self.model.syntax);
            let usual = |variable: &Name| format!("{}(Known)", syntax.choices(&role.principal, variable));
            self.choose(item, "compounds(Known)", &items, usual);
            self.conditions.require(format!("Known |- {}", syntax.term(item)));
            items.remove(next);
        }
    }

    /// A part of an item that stands beside the variable and is fixed by now: the key of a ciphertext, or else the last
    /// one. There is none unless the only ways to the item are to have all its parts, or to have seen it.
    fn companion(&self, item: &'r Term, variable: &Name) -> Option<&'r Term> {
        let Model { spec, theory, .. } = self.model;
        let (body, keys) = item.args.split_last()?;
        let mentions = |axiom: &Axiom| axiom.law.names().any(|name| *name == item.head);
        let is_free = body.head == CAT
            && ([SE, PED].contains(&item.head.as_str()) || !self.model.has_laws(&item.head))
            && !axioms(spec).filter(|axiom| axiom.source.is_some()).any(mentions);
        let items = body.items();
        if !is_free || items.iter().all(|item| item.as_name() != Some(variable)) {
            return None;
        }
        let is_public = |part: &Term| part.is_numeral() || theory.signature.is_principal(&part.head);
        keys.iter().chain(items.into_iter().rev()).find(|part| !is_public(part) && self.unbound(part).is_empty())
    }

    fn test(&mut self, statement: &'r Statement) -> Result<(), ExportError> {
        if let Statement::And(parts) = statement {
            return parts.iter().try_for_each(|part| self.test(part));
        } else if self.bind(statement) {
            return Ok(());
        } else if let Some(variable) = statement.terms().into_iter().flat_map(|term| self.unbound(term)).next() {
            let role = &self.role.name;
            return Err(unsupported(format!("the test `{statement}` of {role}, which leaves {variable} open")));
        }
        self.conditions.judge(&self.model.syntax, statement, true);
        Ok(())
    }

    /// Gives values to the open variables on one side of an equation. True if that makes it hold.
    fn bind(&mut self, statement: &'r Statement) -> bool {
        let Statement::Equal(a, b) = statement else { return false };
        let (pattern, value) = if self.unbound(a).is_empty() { (b, a) } else { (a, b) };
        if !self.unbound(value).is_empty() {
            return false;
        }
        let value = self.model.syntax.term(value);
        if let ([variable], []) = (&self.unbound(pattern)[..], &*pattern.args) {
            self.assign(variable, value);
            self.check_type(variable);
            return true;
        }
        let parts = format!("parts({value})");
        self.choose(pattern, &parts, &[], |_| parts.clone());
        false
    }

    /// Picks a value for each open variable of a pattern: one of its `usual` values, or, if a reversible function hides
    /// it, one that makes that function's result a member of `results`. The attacker has yet to derive the `items`.
    fn choose(&mut self, pattern: &'r Term, results: &str, items: &[&'r Term], usual: impl Fn(&Name) -> String) {
        let Model { syntax, theory, .. } = self.model;
        let mut variables = self.unbound(pattern);
        variables.sort_by_key(|variable| undo(self.model, self.role, pattern, variable).is_some());
        for variable in variables {
            let values = if !theory.signature.is_principal(variable) {
                let values = set([usual(variable)].into_iter().chain(self.undone(pattern, variable, results)));
                let companions = items.iter().filter_map(|item| self.companion(item, variable));
                companions.fold(values, |values, part| format!("beside({}, Known, {values})", syntax.term(part)))
            } else if theory.naming_function().is_some() {
                "principals & compounds(Known)".into()
            } else {
                "principals".into()
            };
            self.conditions.pick(&self.model.syntax.name(variable), &values);
            self.bound.push(variable);
            self.check_type(variable);
            if !items.is_empty() {
                self.anticipate(items);
            }
        }
    }

    /// Makes the tests ahead, as far as the values so far decide them. The `items` have yet to be received.
    fn anticipate(&mut self, items: &[&'r Term]) {
        let received = self.model.theory.variables(items.iter().copied());
        while let Some((test, later)) = self.ahead.split_first() {
            let open: Vec<_> = test.terms().into_iter().map(|term| self.unbound(term)).collect();
            let is_its_own = |name: &&Name| !received.contains(name) && !self.role.makes(name);
            let binds = matches!(test, Statement::Equal(..)) && open.iter().any(Vec::is_empty);
            if !open.concat().iter().all(|name| binds && is_its_own(name)) {
                return;
            }
            self.ahead = later;
            if !self.bind(test) {
                self.conditions.judge(&self.model.syntax, test, true);
            }
        }
    }

    fn undone(&self, pattern: &'r Term, variable: &Name, results: &str) -> Option<String> {
        let layers = undo(self.model, self.role, pattern, variable)?;
        if layers.iter().any(|layer| !self.unbound(layer.other).is_empty()) {
            return None;
        }
        let syntax = &self.model.syntax;
        let results = format!("{results} & junk");
        Some(layers.iter().fold(results, |values, layer| {
            let other = match (layer.function, layer.other.head.as_str(), &*layer.other.args) {
                (PED, PK, [owner]) => format!("{}({})", syntax.name(SK), syntax.term(owner)),
                (PED, SK, [owner]) => format!("{}({})", syntax.name(PK), syntax.term(owner)),
                (PED, PUB, [key]) => syntax.term(key),
                (PED, ..) => format!("opposites({})", syntax.term(layer.other)),
                _ => syntax.term(layer.other),
            };
            format!("each('{}, {})", syntax.name(layer.function), join(layer.arrange(values, other), ", "))
        }))
    }

    fn check_type(&mut self, variable: &Name) {
        if is_assigned(self.role, variable) {
            let (syntax, ty) = (&self.model.syntax, self.model.type_in(self.role, variable));
            self.conditions.require(format!("{} :: {}", syntax.name(variable), syntax.name(ty)));
        }
    }
}

/// Nothing checks the type of an assigned value, so its variable must take anything.
pub fn is_assigned(role: &Role, variable: &Name) -> bool {
    role.steps.iter().flat_map(|step| &step.assigned).any(|(assigned, _)| assigned == variable)
}

fn describe(model: &Model, role: &Role, step: &Step) -> String {
    let act = |verb: &str, message: &Message| match message.arrow.and_then(|arrow| model.spec.arrows.get(arrow)) {
        Some(arrow) => format!("{verb} message {}", one_line(&arrow.label)),
        None => verb.into(),
    };
    let received = step.receive.iter().map(|message| act("receives", message));
    let acts = received.chain(step.sends.iter().map(|message| act("sends", message)));
    format!("Role {} {}.", role.principal, join_or(acts, " and ", "acts on its own"))
}
