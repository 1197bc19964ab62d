//! The events that runs raise for the goals, and the queries about them.

use std::cmp::Reverse;

use cil::roles::Role;
use cil::{Loss, Name, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Model, applied, legal};

/// An event that a run raises at some step.
#[derive(Clone, Default)]
pub struct Mark {
    pub event: String,
    /// The arguments before the `values`, such as the run's number.
    pub leading: Vec<String>,
    /// Each with the sort that the event takes it in.
    pub values: Vec<(Term, Name)>,
    /// It happens only if all of these hold.
    pub conditions: Vec<String>,
    pub kind: Kind,
}

/// In the order in which the events of one step happen.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// It may back a claim.
    #[default]
    Signal,
    /// It may happen, and then hands its value to the attacker.
    Leak,
    /// It happens once the attacker shows that it has this value.
    Breach(Term),
    /// A query starts from it.
    Claim,
}

/// The variables whose values an event carries, each with its sort.
pub type Carried = Vec<(Name, Name)>;

/// Some steps of a role.
pub type Sites<'r> = (&'r Role, &'r [usize]);

#[derive(Default)]
pub struct Checks {
    pub declarations: Vec<String>,
    pub queries: Vec<String>,
    pub warnings: Vec<String>,
    /// Whether the runs of exposed principals matter. Otherwise the attacker can do all that they do.
    pub exposed_principals_run: bool,
    /// Whether honest principals may lose their secrets, for `DESPITE LATER`.
    pub loses_later: bool,
    /// For `DESPITE OLD`, each variable with the fact that some value of it has leaked.
    pub old: Vec<(Name, String)>,
    /// The roles whose runs have numbers, since some event names them.
    pub numbered: FxHashSet<Name>,
    /// The event that a partner raises once it holds these values, its own name first.
    pub partners: FxHashMap<Carried, String>,
    marks: FxHashMap<(Name, usize), Vec<Mark>>,
    /// The variables of the queries, each with its type.
    variables: Vec<(String, String)>,
}

impl Checks {
    pub fn has_late_losses(&self) -> bool {
        self.loses_later || !self.old.is_empty()
    }

    pub fn marks(&self, role: &Role, step: usize) -> Vec<&Mark> {
        let mut marks: Vec<_> = self.marks.get(&(role.name.clone(), step)).into_iter().flatten().collect();
        marks.sort_by_key(|&mark| (mark.kind != Kind::Signal, Reverse(&mark.conditions), &mark.kind));
        marks
    }

    /// One declaration for all queries, so that ProVerif saturates once.
    pub fn query(&self) -> Option<String> {
        let binders: Vec<_> = self.variables.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        let binders = if binders.is_empty() { String::new() } else { format!(" {};", binders.join(", ")) };
        (!self.queries.is_empty()).then(|| format!("query{binders}\n  {}.", self.queries.join(";\n  ")))
    }

    /// Adds to the model what a loss needs.
    pub fn allow(&mut self, model: &Model, loss: &Loss) {
        match loss {
            Loss::Exposed(_) => self.exposed_principals_run = true,
            Loss::Later(_) => {
                self.loses_later = true;
                self.declare(&model.word("lost"), vec![model.sort_name(&model.types.principal)]);
            }
            Loss::Old(variable) if self.old.iter().any(|(name, _)| name == variable) => {}
            Loss::Old(variable) => {
                let holds = |role: &Role, step: usize| role.steps[step].is_final && role.held(step).contains(&variable);
                let finals = |role: &Role| (0..role.steps.len()).filter(|&step| holds(role, step)).collect::<Vec<_>>();
                let finals: Vec<_> = model.plain.roles().iter().map(|role| (role, finals(role))).collect();
                let sites: Vec<Sites> = finals.iter().map(|(role, steps)| (*role, steps.as_slice())).collect();
                let carried = carried(model, &[variable], &sites);
                let event = model.fresh(&format!("old_{}", model.name(variable)));
                let mark = Mark { event, kind: Kind::Leak, ..Mark::default() };
                sites.iter().for_each(|&sites| self.place(model, sites, &mark, &carried));
                let leaked = vec![(format!("old_{variable}").into(), carried[0].1.clone())];
                let fact = self.fact(model, &mark.event, false, &leaked);
                self.old.push((variable.clone(), fact));
            }
        }
    }

    /// Returns whether the event is new.
    pub fn declare(&mut self, event: &str, types: Vec<String>) -> bool {
        let declaration = format!("event {}.", applied(event, types));
        let is_new = !self.declarations.contains(&declaration);
        self.declarations.extend(is_new.then_some(declaration));
        is_new
    }

    /// Raises an event at each of the sites.
    pub fn place(&mut self, model: &Model, (role, steps): Sites, mark: &Mark, carried: &Carried) {
        for &step in steps {
            let values = carried.iter().map(|(name, sort)| (model.plain.value(role, step, name), sort.clone()));
            let mark = Mark { values: values.collect(), ..mark.clone() };
            self.marks.entry((role.name.clone(), step)).or_default().push(mark);
        }
    }

    /// Declares an event, and returns the fact that it has happened, over variables of the queries.
    pub fn fact(&mut self, model: &Model, event: &str, is_numbered: bool, carried: &Carried) -> String {
        let (mut args, mut types): (Vec<_>, Vec<_>) =
            carried.iter().map(|value| (self.value(model, value), model.sort_name(&value.1))).unzip();
        if is_numbered {
            args.insert(0, self.run(model));
            types.insert(0, model.word("id"));
        }
        self.declare(event, types);
        format!("event({})", applied(event, args))
    }

    /// The variable of the queries for the checked run's number.
    pub fn run(&mut self, model: &Model) -> String {
        self.variable(model, "run", &model.word("id"))
    }

    /// The variable of the queries for a value that an event carries.
    pub fn value(&mut self, model: &Model, (name, sort): &(Name, Name)) -> String {
        self.variable(model, &legal(name), &model.sort_name(sort))
    }

    /// The variable of the queries with this stem and type. It has a `'` for each type that the stem is used with.
    pub fn variable(&mut self, model: &Model, stem: &str, ty: &str) -> String {
        let mut spelling = stem.to_owned();
        loop {
            spelling.push('\'');
            let name = model.word(&spelling);
            match self.variables.iter().find(|(other, _)| *other == name) {
                Some((_, other)) if other != ty => continue,
                Some(_) => {}
                None => self.variables.push((name.clone(), ty.to_owned())),
            }
            return name;
        }
    }
}

/// Each variable with the least sort that covers its values at all the sites.
pub fn carried(model: &Model, names: &[&Name], sites: &[Sites]) -> Carried {
    let steps = || sites.iter().flat_map(|&(role, steps)| steps.iter().map(move |&step| (role, step)));
    let sorted = |&name: &&Name| {
        let sorts = steps().map(|(role, step)| model.types.sort_of(&model.plain.value(role, step, name)));
        (name.clone(), model.types.common(&sorts.collect::<Vec<_>>()))
    };
    names.iter().map(sorted).collect()
}
