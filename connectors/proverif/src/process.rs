//! Each role as a process, and the main process that runs any number of them.

use cil::export::ExportError;
use cil::roles::{Origin, Role, Step};
use cil::{Name, Property, Statement, Term};

use crate::checks::{Checks, Kind, Mark};
use crate::matching::Matcher;
use crate::model::{Model, applied, tuple};
use crate::scope::{Scope, repeated};

pub fn write(model: &Model, checks: &Checks) -> Result<Vec<String>, ExportError> {
    let (mut sections, mut names) = (Vec::new(), Vec::new());
    for role in model.plain.roles() {
        let writer = Writer { model, checks, role };
        let repeated = repeated(model, role);
        let mut lines = writer.start();
        lines.extend(writer.from(0, 0, Scope::new(model, role, &repeated))?);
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

impl<'m> Writer<'m> {
    /// The attacker chooses the principals. It gets the guessable values, and then chooses the public ones.
    fn start(&self) -> Vec<String> {
        let (model, role, c) = (self.model, self.role, self.model.word("c"));
        let input = |variables: Vec<&Name>| {
            let binders: Vec<_> = variables.into_iter().map(|variable| model.binder(variable)).collect();
            (!binders.is_empty()).then(|| format!("in({c}, {});", tuple(binders)))
        };
        let principals: Vec<_> = role.starting(Origin::Principal).chain(role.partners()).collect();
        let must_be_honest = !self.checks.exposed_principals_run && principals.contains(&&role.principal);
        let mut lines = Vec::from_iter(input(principals));
        if must_be_honest {
            lines.push(format!("if {} then", model.is_honest(&Term::name(role.principal.clone()))));
        }
        if self.checks.numbered.contains(&role.name) {
            lines.push(format!("new {}: {};", model.word("run"), model.word("id")));
        }
        lines.extend(self.secrets(role.starting(Origin::New)));
        for variable in model.plain.guessable(role) {
            lines.push(format!("new {}; out({c}, {});", model.binder(variable), model.name(variable)));
        }
        lines.extend(input(role.starting(Origin::Public).collect()));
        lines
    }

    /// Makes those of the variables that are CRYPTO.
    fn secrets(&self, made: impl Iterator<Item = &'m Name>) -> impl Iterator<Item = String> {
        let secret = made.filter(|variable| self.model.plain.signature().has(variable, Property::Crypto));
        secret.map(|variable| format!("new {};", self.model.binder(variable)))
    }

    /// The process from a step onward. The step's first `decided` tests are known to hold.
    fn from(&self, mut index: usize, mut decided: usize, mut scope: Scope<'m>) -> Result<Vec<String>, ExportError> {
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
    fn branch(&self, children: &[usize], scope: &Scope<'m>) -> Result<Vec<String>, ExportError> {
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
        let is_decided = condition.terms().into_iter().all(|term| scope.is_bound(term))
            && first_test(&self.role.steps[otherwise])? == Statement::Not(Box::new(condition.clone()));
        is_decided.then(|| self.model.condition(&condition, &scope.lets))?
    }

    fn step(
        &self,
        index: usize,
        decided: usize,
        scope: &mut Scope<'m>,
        lines: &mut Vec<String>,
    ) -> Result<(), ExportError> {
        let (model, step, c) = (self.model, &self.role.steps[index], self.model.word("c"));
        scope.assigned = &step.assigned;
        if let Some(message) = &step.receive {
            Matcher::new(scope, lines).receive(&message.fields)?;
        }
        lines.extend(self.secrets(step.fresh.iter()));
        scope.bound.extend(step.fresh.iter().cloned());
        step.tests[decided..].iter().try_for_each(|test| Matcher::new(scope, lines).test(test))?;
        if let Some(lost) = step.learned.iter().find(|variable| !scope.bound.contains(*variable)) {
            return Err(model.plain.unsupported(format!("learning {lost} from a term that an axiom rewrites")));
        }
        step.assigned.iter().for_each(|(_, value)| scope.prepare(value, lines));
        step.assumed.iter().try_for_each(|statement| Matcher::new(scope, lines).test(statement))?;
        let marks = self.checks.marks(self.role, index);
        for alike in marks.chunk_by(|a, b| a.conditions == b.conditions) {
            lines.extend(self.raise(alike, scope));
        }
        for message in step.sends.iter().filter(|message| !message.fields.is_empty()) {
            let fields = message.fields.iter().map(|field| scope.value(field, &model.types.sort_of(field), lines));
            let fields = tuple(fields.collect());
            lines.push(format!("out({c}, {fields});"));
        }
        Ok(())
    }

    /// Raises events that have the same conditions. One that may not happen runs beside the rest of the run.
    fn raise(&self, marks: &[&Mark], scope: &Scope) -> Vec<String> {
        let (model, c) = (self.model, self.model.word("c"));
        let line = |mark: &&Mark| {
            let values = mark.values.iter().map(|(value, sort)| model.term_as(value, sort, &scope.lets));
            let args: Vec<_> = mark.leading.iter().cloned().chain(values).collect();
            let event = format!("event {}", applied(&mark.event, args.clone()));
            match &mark.kind {
                Kind::Signal | Kind::Claim => format!("{event};"),
                Kind::Leak => format!("({event}; out({c}, {})) |", args.concat()),
                Kind::Breach(secret) => format!("(in({c}, ={}); {event}) |", model.term(secret, &scope.lets)),
            }
        };
        let mut lines: Vec<_> = marks.iter().map(line).collect();
        if marks[0].conditions.is_empty() {
            return lines;
        }
        close(&mut lines);
        [vec![format!("(if {} then", marks[0].conditions.join(" && "))], indent(lines), vec![") |".into()]].concat()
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
