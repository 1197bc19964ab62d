//! One module of rewrite rules for each role.
//!
//! A rule that receives lets the attacker pick a value for each variable that the run learns, and requires that it can
//! derive the message which the run then expects. So the attacker builds nothing but instances of that pattern.

use cil::export::ExportError;
use cil::names::one_line;
use cil::prelude::{CAT, OBJECT, PED, PK, PUB, SE, SK};
use cil::roles::{Role, Step};
use cil::{Name, Statement, Term};

use crate::inverse::undo;
use crate::model::{Model, unsupported};
use crate::syntax::{Conditions, Module, join, ordered_terms, set};

pub fn role_module(model: &Model, role: &Role) -> Result<String, ExportError> {
    let syntax = &model.syntax;
    let mut module = Module::default();
    module.declare(format!("including {}", model.module_name("TERMS")));
    for variable in crate::flow::chosen_variables(model, role) {
        module.declare(format!("op {} : Set -> Set [memo]", syntax.choices(&role.principal, variable)));
    }
    module.variable("Known", "Set");
    module.variable("Others", "Facts");
    module.variable("Run", "Agent");
    let steps = role.steps.iter().flat_map(|step| step.learned.iter().chain(&step.fresh).chain(&step.gained));
    for variable in role.parameters.iter().map(|parameter| &parameter.variable).chain(steps) {
        let ty = if is_assigned(role, variable) { OBJECT } else { model.type_in(role, variable) };
        module.variable(&syntax.name(variable), &syntax.name(ty));
    }
    for (index, step) in role.steps.iter().enumerate() {
        if let Some(parent) = step.parent {
            Rule::new(model, role, &mut module, parent).write(parent, index)?;
        }
    }

    module.comment("Where a run has yet to send or receive, and where it has finished.");
    let active = role.at_or_after(Step::communicates);
    for (index, step) in role.steps.iter().enumerate() {
        let state = format!("{}, {}", syntax.name(&role.name), model.label(role, index));
        if active.binary_search(&index).is_err() {
            module.define(&format!("silent({state})"), "true");
        }
        if step.is_final {
            module.define(&format!("final({state})"), "true");
        }
    }
    Ok(module.finish(&model.module_name(&role.name)))
}

/// Nothing checks the type of an assigned value, so its variable must take anything.
fn is_assigned(role: &Role, variable: &Name) -> bool {
    role.steps.iter().flat_map(|step| &step.assigned).any(|(assigned, _)| assigned == variable)
}

/// A rule under construction.
struct Rule<'r> {
    model: &'r Model<'r>,
    role: &'r Role,
    module: &'r mut Module,
    bound: Vec<&'r Name>,
    conditions: Conditions,
}

impl<'r> Rule<'r> {
    fn new(model: &'r Model<'r>, role: &'r Role, module: &'r mut Module, parent: usize) -> Self {
        Rule { model, role, module, bound: model.state_variables(role, parent), conditions: Conditions::default() }
    }

    fn write(mut self, parent: usize, index: usize) -> Result<(), ExportError> {
        let (model, role, syntax) = (self.model, self.role, &self.model.syntax);
        let step = &role.steps[index];
        if let Some(message) = &step.receive {
            self.receive(message.fields.iter().flat_map(Term::items).collect());
        }
        for variable in &step.fresh {
            self.assign(variable, format!("{}(Run)", syntax.maker(variable)));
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
            &syntax.coined("rule", &format!("{}-{}", role.principal, model.label(role, index))),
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
            let item = items.remove(next);
            self.choose(item, "compounds(Known)", |this, variable| {
                let choices = format!("{}(Known)", this.model.syntax.choices(&this.role.principal, variable));
                match this.key_above(item, variable) {
                    Some(key) => format!("under({}, Known, {choices})", this.model.syntax.term(key)),
                    None => choices,
                }
            });
            self.conditions.require(format!("Known |- {}", self.model.syntax.term(item)));
        }
    }

    /// The key of a ciphertext that has this variable among several items, if the key is fixed by now and there is no
    /// other way to the ciphertext than to have the key or to have seen it.
    fn key_above(&self, item: &'r Term, variable: &Name) -> Option<&'r Term> {
        let (SE | PED, [key, body]) = (item.head.as_str(), &*item.args) else { return None };
        let is_plain = body.head == CAT && crate::model::axioms(self.model.spec).all(|axiom| axiom.source.is_none());
        let is_item = body.items().iter().any(|item| item.as_name() == Some(variable));
        (is_plain && is_item && self.unbound(key).is_empty()).then_some(key)
    }

    fn test(&mut self, statement: &'r Statement) -> Result<(), ExportError> {
        let syntax = &self.model.syntax;
        match statement {
            Statement::And(parts) => return parts.iter().try_for_each(|part| self.test(part)),
            Statement::Equal(a, b) => {
                let (pattern, value) = if self.unbound(a).is_empty() { (b, a) } else { (a, b) };
                if let ([variable], []) = (&self.unbound(pattern)[..], &self.unbound(value)[..])
                    && pattern.args.is_empty()
                {
                    self.assign(variable, syntax.term(value));
                    self.check_type(variable);
                    return Ok(());
                } else if self.unbound(value).is_empty() {
                    let parts = format!("parts({})", syntax.term(value));
                    self.choose(pattern, &parts, |_, _| parts.clone());
                }
            }
            _ => {}
        }
        if let Some(variable) = statement.terms().into_iter().flat_map(|term| self.unbound(term)).next() {
            return Err(unsupported(format!(
                "the test `{statement}` of {}, which leaves {variable} open",
                self.role.name
            )));
        }
        self.conditions.judge(syntax, statement, true);
        Ok(())
    }

    /// Picks a value for each open variable of a pattern: one of its `usual` values, or, if a reversible function hides
    /// it, one that makes that function's result a member of `results`.
    fn choose(&mut self, pattern: &'r Term, results: &str, usual: impl Fn(&Self, &Name) -> String) {
        let mut variables = self.unbound(pattern);
        variables.sort_by_key(|variable| undo(self.model, self.role, pattern, variable).is_some());
        for variable in variables {
            let values = if self.model.theory.signature.is_principal(variable) {
                if self.model.theory.naming_function().is_some() {
                    "principals & compounds(Known)"
                } else {
                    "principals"
                }
                .into()
            } else {
                let undone = self.undone(pattern, variable, results);
                set([usual(self, variable)].into_iter().chain(undone))
            };
            self.conditions.pick(&self.model.syntax.name(variable), &values);
            self.bound.push(variable);
            self.check_type(variable);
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

fn describe(model: &Model, role: &Role, step: &Step) -> String {
    let messages = step.receive.iter().map(|message| ("receives", message));
    let acts = messages.chain(step.sends.iter().map(|message| ("sends", message))).map(|(verb, message)| match message
        .arrow
        .and_then(|arrow| model.spec.arrows.get(arrow))
    {
        Some(arrow) => format!("{verb} message {}", one_line(&arrow.label)),
        None => verb.into(),
    });
    format!("Role {} {}.", role.principal, crate::syntax::join_or(acts, " and ", "acts on its own"))
}
