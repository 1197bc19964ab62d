//! Each role as a process, and the main process that runs any number of them.

use cil::export::ExportError;
use cil::roles::{Origin, Role, Step};
use cil::{Name, Property, Statement, Term};

use crate::checks::{Checks, Kind, Mark, applied};
use crate::matching::{Matcher, Scope, tuple};
use crate::model::Model;

pub fn write(model: &Model, checks: &Checks) -> Result<Vec<String>, ExportError> {
    let (mut sections, mut names) = (Vec::new(), Vec::new());
    for role in model.plain.roles() {
        let writer = Writer { model, checks, role };
        let mut scope = Scope::default();
        let mut lines = writer.start(&mut scope);
        lines.extend(writer.from(0, 0, scope)?);
        names.push(model.name(&role.name));
        sections.push(format!("let {} =\n{}.", model.name(&role.name), indent(lines).join("\n")));
    }
    if checks.loses_later {
        let (c, (a, anyone)) = (model.word("c"), model.local("a", &model.types.principal));
        let (name, lost, secrets) = (model.word("lose_secrets"), model.word("lost"), model.word("secrets"));
        let honest = model.word("is_honest");
        let body =
            format!("in({c}, {anyone});\n  if {honest}({a}) then\n  event {lost}({a});\n  out({c}, {secrets}({a}))");
        sections.push(format!("let {name} =\n  {body}."));
        names.push(name);
    }
    let runs: Vec<_> = names.iter().map(|name| format!("(!{name})")).collect();
    sections.push(format!("process {}", if runs.is_empty() { "0".into() } else { runs.join(" | ") }));
    Ok(sections)
}

struct Writer<'m> {
    model: &'m Model<'m>,
    checks: &'m Checks,
    role: &'m Role,
}

impl Writer<'_> {
    /// The attacker chooses the principals and the public values. It gets the guessable values before they are used.
    fn start(&self, scope: &mut Scope) -> Vec<String> {
        let (model, role, c) = (self.model, self.role, self.model.word("c"));
        let (made, chosen): (Vec<_>, Vec<_>) = role.parameters.iter().partition(|p| p.origin == Origin::New);
        let mut lines = Vec::new();
        if !chosen.is_empty() {
            lines.push(format!("in({c}, {});", tuple(chosen.iter().map(|p| model.binder(&p.variable)).collect())));
        }
        if !self.checks.exposed_principals_run && chosen.iter().any(|p| p.variable == role.principal) {
            lines.push(format!("if {} then", model.is_honest(&Term::name(role.principal.clone()))));
        }
        if self.checks.numbered.contains(&role.name) {
            lines.push(format!("new {}: {};", model.word("run"), model.word("id")));
        }
        let mut early: Vec<&Name> = made.iter().map(|parameter| &parameter.variable).collect();
        for variable in role.steps.iter().flat_map(|step| &step.fresh) {
            early.extend((!self.is_secret(variable) && !early.contains(&variable)).then_some(variable));
        }
        for variable in early {
            let publish = format!(" out({c}, {});", model.name(variable));
            lines.push(format!(
                "new {};{}",
                model.binder(variable),
                if self.is_secret(variable) { "" } else { &publish }
            ));
        }
        scope.bound.extend(role.parameters.iter().map(|parameter| parameter.variable.clone()));
        lines
    }

    fn is_secret(&self, variable: &str) -> bool {
        self.model.plain.signature().has(variable, Property::Crypto)
    }

    /// The process from a step onward. The step's first `decided` tests are known to hold.
    fn from(&self, mut index: usize, mut decided: usize, mut scope: Scope) -> Result<Vec<String>, ExportError> {
        let mut lines = Vec::new();
        loop {
            self.step(index, decided, &mut scope, &mut lines)?;
            match self.role.steps[index].children[..] {
                [] => break close(&mut lines),
                [child] => (index, decided) = (child, 0),
                ref children => break lines.extend(self.branch(children, &scope)?),
            }
        }
        Ok(lines)
    }

    /// A test decides between its two outcomes. Between any other branches the attacker chooses.
    fn branch(&self, children: &[usize], scope: &Scope) -> Result<Vec<String>, ExportError> {
        let model = self.model;
        let mut lines = Vec::new();
        let (conditions, decided) = match self.decision(children, scope) {
            Some(condition) => (vec![condition], 1),
            None => {
                let choice = model.fresh("branch");
                lines.push(format!("in({}, {choice}: nat) [precise];", model.word("c")));
                ((1..children.len()).map(|number| format!("{choice} = {number}")).collect(), 0)
            }
        };
        for (i, &child) in children.iter().enumerate() {
            let test = conditions.get(i).map_or(String::new(), |condition| format!("if {condition} then "));
            lines.push(format!("{}{test}(", if i == 0 { "" } else { ") else " }));
            lines.extend(indent(self.from(child, decided, scope.clone())?));
        }
        lines.push(")".into());
        Ok(lines)
    }

    fn decision(&self, children: &[usize], scope: &Scope) -> Option<String> {
        let first_test = |step: &'_ Step| step.tests.first().filter(|_| step.receive.is_none()).cloned();
        let &[then, otherwise] = children else { return None };
        let condition = first_test(&self.role.steps[then])?;
        let mut variables = condition.terms().into_iter().flat_map(|term| self.model.plain.variables(term));
        let is_decided = variables.all(|variable| scope.bound.contains(variable))
            && first_test(&self.role.steps[otherwise])? == Statement::Not(Box::new(condition.clone()));
        is_decided.then(|| self.model.condition(&condition, &scope.lets))?
    }

    fn step(
        &self,
        index: usize,
        decided: usize,
        scope: &mut Scope,
        lines: &mut Vec<String>,
    ) -> Result<(), ExportError> {
        let (model, step, c) = (self.model, &self.role.steps[index], self.model.word("c"));
        if let Some(message) = &step.receive {
            lines.extend(Matcher::new(model, scope).receive(&message.fields)?);
        }
        let secret = step.fresh.iter().filter(|variable| self.is_secret(variable));
        lines.extend(secret.map(|variable| format!("new {};", model.binder(variable))));
        scope.bound.extend(step.fresh.iter().cloned());
        for test in &step.tests[decided..] {
            lines.extend(Matcher::new(model, scope).test(test)?);
        }
        if let Some(lost) = step.learned.iter().find(|variable| !scope.bound.contains(*variable)) {
            return Err(model.plain.unsupported(format!("learning {lost} from a term that an axiom rewrites")));
        }
        for (variable, value) in step.assigned.iter().filter(|(_, value)| !value.args.is_empty()) {
            lines.push(format!("let {} = {} in", model.name(variable), model.term(value, &scope.lets)));
            scope.lets.insert(value.clone(), model.name(variable));
        }
        for statement in &step.assumed {
            lines.extend(Matcher::new(model, scope).test(statement)?);
        }
        lines.extend(self.checks.marks(self.role, index).into_iter().map(|mark| self.mark(mark, scope)));
        for message in step.sends.iter().filter(|message| !message.fields.is_empty()) {
            let fields = message.fields.iter().map(|field| model.term(field, &scope.lets));
            lines.push(format!("out({c}, {});", tuple(fields.collect())));
        }
        Ok(())
    }

    /// An event that always happens is a step of the run. Any other runs beside it.
    fn mark(&self, mark: &Mark, scope: &Scope) -> String {
        let values = mark.values.iter().map(|(value, sort)| self.model.term_as(value, sort, &scope.lets));
        let args: Vec<_> = mark.leading.iter().cloned().chain(values).collect();
        let event = format!("event {}", applied(&mark.event, args.clone()));
        match &mark.kind {
            Kind::Leak => format!("({event}; out({}, {})) |", self.model.word("c"), args.concat()),
            Kind::Claim(conditions) if !conditions.is_empty() => {
                format!("(if {} then {event}) |", conditions.join(" && "))
            }
            Kind::Claim(_) | Kind::Signal => format!("{event};"),
        }
    }
}

/// Ends a process whose last line still expects a continuation.
fn close(lines: &mut Vec<String>) {
    match lines.last_mut() {
        Some(last) if last.ends_with([';', '|']) => last.truncate(last.trim_end_matches([';', '|', ' ']).len()),
        _ => lines.push("0".into()),
    }
}

fn indent(lines: Vec<String>) -> Vec<String> {
    lines.into_iter().map(|line| format!("  {line}")).collect()
}
