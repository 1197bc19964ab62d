//! Each kind of goal as events and queries.
//!
//! A checked run raises its goal's event only if the principals that the goal trusts are honest. `DESPITE EXPOSED`
//! drops a principal from that test. The other two losses are there for the attacker to use at any time, and each
//! query *excuses* the traces that use them in a way that its goal does not allow.

use cil::goals::{Comparison, Correspondence};
use cil::plain::{Plain, first_holding};
use cil::prelude::SERVER;
use cil::roles::Role;
use cil::{Assertion, Located, Loss, Name, Property, Statement, Status, Symbol, Term};

use crate::checks::{Carried, Checks, Kind, Mark, Sites, carried};
use crate::comment;
use crate::exponents::shows_half_key;
use crate::model::{Lets, Model};

pub fn checks(model: &Model) -> Checks {
    let plain = model.plain;
    let (mut checks, mut kept) = (Checks::default(), Vec::new());
    for (index, goal) in plain.spec.goals.iter().enumerate() {
        match admit(model, goal) {
            Ok((role, steps)) => kept.push((index, goal, role, steps)),
            Err(why) => checks.warnings.push(format!("{}, is left out: {why}", plain.heading(index))),
        }
    }
    checks.warnings.extend(plain.environment_warnings());
    let is_group_secret = |s: &&Symbol| s.status == Status::Op && s.args.is_empty() && s.has(Property::Crypto);
    checks.exposed_principals_run = plain.used().iter().any(is_group_secret);
    for (_, goal, role, steps) in &kept {
        losses(goal).for_each(|loss| checks.allow(model, loss));
        if let Assertion::Agree { roles, .. } = goal.assertion.core() {
            let is_named = |other| steps.iter().all(|&step| role.held(step).contains(&other));
            checks.exposed_principals_run |= !roles.iter().all(is_named);
        }
    }
    for (index, goal, role, steps) in kept {
        let first = checks.queries.len();
        Writer { checks: &mut checks, model, goal, role, steps: &steps, number: index + 1 }.write();
        match checks.queries.get_mut(first) {
            Some(query) => *query = format!("{}\n  {query}", comment(&plain.heading(index))),
            None => checks.warnings.push(format!("{}, is left out: no runs can break it", plain.heading(index))),
        }
    }
    checks
}

/// The losses that can matter. A secret that is lost after the run has finished cannot affect what held on arrival.
fn losses(goal: &Located) -> impl Iterator<Item = &Loss> {
    let outlasts_run = matches!(goal.assertion.core(), Assertion::Secret { .. } | Assertion::Agree { .. });
    goal.losses.iter().filter(move |loss| outlasts_run || !matches!(loss, Loss::Later(_)))
}

/// The role and steps at which a goal is checked, or why it cannot be.
fn admit<'m>(model: &'m Model, goal: &Located) -> Result<(&'m Role, Vec<usize>), &'static str> {
    let plain = model.plain;
    let (role, steps) = plain.sites(goal).ok_or("no defined path leads to it")?;
    let is_timed = losses(goal).any(|loss| !matches!(loss, Loss::Exposed(_)));
    let compared: Vec<Term> = match goal.assertion.core() {
        Assertion::Precedes { injective: true, .. } | Assertion::Agree { .. } if is_timed => {
            return Err("ProVerif cannot time a loss against one of several runs");
        }
        Assertion::Statement(statement) if steps.iter().any(|&i| failure(model, statement, role, i).is_none()) => {
            return Err("ProVerif cannot express <");
        }
        Assertion::Statement(statement) => statement.terms().into_iter().cloned().collect(),
        Assertion::Precedes { variables, .. }
        | Assertion::Holds { variables, .. }
        | Assertion::Agree { variables, .. } => variables.iter().cloned().map(Term::name).collect(),
        _ => Vec::new(),
    };
    let is_half_key = |term: &Term| steps.iter().any(|&step| shows_half_key(plain, &plain.resolve(role, step, term)));
    if compared.iter().any(is_half_key) {
        Err("ProVerif cannot raise a half-key of ^ to a further power")
    } else if plain.all.roles.iter().any(|role| goal.exposes_an_alias(role)) {
        Err("the model cannot lose a principal with two names")
    } else if steps != goal.arrivals(role) {
        Err("the model cannot check a secret of one branch before the branch is chosen")
    } else if losses(goal).any(|loss| loses_server(plain, loss)) {
        Err("with ssk, the model has honest servers only")
    } else {
        Ok((role, steps))
    }
}

fn loses_server(plain: &Plain, loss: &Loss) -> bool {
    let (Loss::Exposed(name) | Loss::Later(name)) = loss else { return false };
    let (signature, principal) = (plain.signature(), Term::name(name.clone()));
    let ty = plain.type_of(&principal);
    plain.trusts_servers() && (signature.is_subtype(SERVER, ty) || signature.is_subtype(ty, SERVER))
}

/// The condition that a statement is false after a step.
fn failure(model: &Model, statement: &Statement, role: &Role, step: usize) -> Option<String> {
    let statement = statement.map_terms(&|term| model.plain.resolve(role, step, term));
    model.condition(&Statement::Not(Box::new(statement)), &Lets::default())
}

/// Writes the events and queries of one goal.
struct Writer<'w> {
    checks: &'w mut Checks,
    model: &'w Model<'w>,
    goal: &'w Located,
    role: &'w Role,
    steps: &'w [usize],
    number: usize,
}

impl Writer<'_> {
    fn write(&mut self) {
        let (model, goal, role) = (self.model, self.goal, self.role);
        if let Some(correspondence) = self.goal.correspondence(role) {
            return self.precedes(&correspondence);
        }
        match self.goal.assertion.core() {
            Assertion::Secret { variable, .. } => self.secret(variable),
            Assertion::Alive { peer, .. } => self.alive(peer),
            Assertion::Agree { .. } => self.agree(),
            Assertion::Statement(statement) => self.never(|step| failure(model, statement, role, step)),
            Assertion::Holds { .. } => self.never(|step| Some((!goal.is_met_by_state(role, step)).to_string())),
            Assertion::Precedes { .. } | Assertion::Believes { .. } | Assertion::Knows { .. } => {}
        }
    }

    fn event(&self, what: &str) -> String {
        self.model.fresh(&format!("g{}_{what}", self.number))
    }

    /// The conditions that the principals whom the goal trusts after this step are honest.
    fn trust(&self, step: usize) -> Vec<String> {
        let (model, signature) = (self.model, self.model.plain.signature());
        let value = |name: &Name| model.plain.value(self.role, step, name);
        let trusted = self.goal.trusted(self.role, step, signature);
        let is_lost = |name: &Name| self.goal.losses.contains(&Loss::Exposed(name.clone()));
        let test = |&name: &&Name| {
            if !is_lost(name) {
                let is_tested = *name == self.role.principal && !self.checks.exposed_principals_run;
                return (!is_tested).then(|| model.is_honest(&value(name)));
            }
            // An exposed principal is none of the honest ones, but must differ from the rest too.
            let mut others = self.role.principals(step, signature);
            others.retain(|&other| other != name && (is_lost(other) || !trusted.contains(&other)));
            let apart = |other: &&Name| Statement::Not(Box::new(Statement::Equal(value(name), value(other))));
            let apart = model.condition(&Statement::And(others.iter().map(apart).collect()), &Lets::default())?;
            (!others.is_empty()).then(|| format!("({} || ({apart}))", model.is_honest(&value(name))))
        };
        trusted.iter().filter_map(test).collect()
    }

    /// Raises the goal's event at these steps, if the run's principals are honest. `mark` gives its kind at each step,
    /// and any further conditions.
    fn claim_as(
        &mut self,
        steps: &[usize],
        carried: &Carried,
        is_numbered: bool,
        mark: impl Fn(usize) -> Mark,
    ) -> String {
        let (model, event) = (self.model, self.event(&self.goal.words(self.role).join("_")));
        let is_numbered = is_numbered || self.goal.losses.iter().any(|loss| matches!(loss, Loss::Old(_)));
        self.checks.numbered.extend(is_numbered.then(|| self.role.name.clone()));
        let leading = Vec::from_iter(is_numbered.then(|| model.word("run")));
        for &step in steps {
            let mut mark = Mark { event: event.clone(), leading: leading.clone(), ..mark(step) };
            mark.conditions.splice(..0, self.trust(step));
            self.checks.place(model, (self.role, &[step]), &mark, carried);
        }
        self.checks.fact(model, &event, is_numbered, carried)
    }

    fn claim(&mut self, steps: &[usize], carried: &Carried) -> String {
        self.claim_as(steps, carried, false, |_| Mark { kind: Kind::Claim, ..Mark::default() })
    }

    /// Raises a new event at the sites, and returns its name.
    fn signal(&mut self, what: &str, sites: Sites, leading: Vec<String>, carried: &Carried) -> String {
        let mark = Mark { event: self.event(what), leading, ..Mark::default() };
        self.checks.place(self.model, sites, &mark, carried);
        mark.event
    }

    /// Adds a query that excuses any loss of an honest principal's secrets.
    fn query(&mut self, premise: &str, mut outcomes: Vec<String>) {
        if self.checks.loses_later {
            outcomes.push(self.lost("anyone").0);
        }
        self.timed_query(premise, outcomes);
    }

    /// Adds a query that excuses the leak of an old value, unless the goal allows it and it came in time.
    fn timed_query(&mut self, premise: &str, mut outcomes: Vec<String>) {
        let model = self.model;
        for (variable, leak) in self.checks.old.clone() {
            if self.goal.losses.contains(&Loss::Old(variable)) {
                let sites = (self.role, &*first_holding(self.role, &[]));
                let started = self.signal("started", sites, vec![model.word("run")], &Vec::new());
                outcomes.push(format!("({leak} ==> {})", self.checks.fact(model, &started, true, &Vec::new())));
            } else {
                outcomes.push(leak);
            }
        }
        let conclusion = if outcomes.is_empty() { String::new() } else { format!(" ==> {}", outcomes.join(" || ")) };
        self.checks.queries.push(format!("{premise}{conclusion}"));
    }

    /// The fact that a principal has lost its secrets, and the variable for that principal.
    fn lost(&mut self, stem: &str) -> (String, String) {
        let who = self.checks.value(self.model, &(stem.into(), self.model.types.principal.clone()));
        (format!("event({}({who}))", self.model.word("lost")), who)
    }

    fn secret(&mut self, variable: &Name) {
        let (model, role, steps) = (self.model, self.role, self.steps);
        let onward = self.goal.onward(role);
        let finals: Vec<_> = onward.iter().copied().filter(|&step| role.steps[step].is_final).collect();
        let is_forward = losses(self.goal).any(|loss| matches!(loss, Loss::Later(_))) && !finals.is_empty();
        if !is_forward || finals != steps {
            let meets_principal = |&step: &usize| {
                role.steps[step].gained.iter().any(|name| model.plain.signature().is_principal(name))
                    && role.steps[step].parent.is_some_and(|p| onward.contains(&p) && self.trust(p) != self.trust(step))
            };
            let meetings: Vec<_> = onward.iter().copied().filter(meets_principal).collect();
            let breach = |step| Mark { kind: Kind::Breach(model.plain.value(role, step, variable)), ..Mark::default() };
            let breach = self.claim_as(steps, &Vec::new(), !meetings.is_empty(), breach);
            let outcomes = Vec::from_iter((!meetings.is_empty()).then(|| self.meets_exposed(&meetings)));
            self.query(&breach, outcomes);
        }
        if is_forward {
            self.forward_secret(variable, &finals);
        }
    }

    /// The fact that the checked run went on to learn of a principal who is not honest.
    fn meets_exposed(&mut self, meetings: &[usize]) -> String {
        let (model, event) = (self.model, self.event("still_honest"));
        for &step in meetings {
            let leading = vec![model.word("run"), self.trust(step).join(" && ")];
            let mark = Mark { event: event.clone(), leading, ..Mark::default() };
            self.checks.place(model, (self.role, &[step]), &mark, &Vec::new());
        }
        self.checks.declare(&event, vec![model.word("id"), "bool".into()]);
        format!("event({event}({}, false))", self.checks.run(model))
    }

    /// A finished run keeps its secret, unless some loss came before the end, or befell a principal not named.
    fn forward_secret(&mut self, variable: &Name, finals: &[usize]) {
        let model = self.model;
        let is_held =
            |name| finals.iter().all(|&step| self.role.principals(step, model.plain.signature()).contains(&name));
        let named = losses(self.goal).filter_map(|loss| if let Loss::Later(name) = loss { Some(name) } else { None });
        let mut carried = carried(model, &[variable], &[(self.role, finals)]);
        carried.extend(named.filter(|&name| is_held(name)).map(|name| (name.clone(), model.types.principal.clone())));
        let claim = self.claim(finals, &carried);
        let values: Vec<_> = carried.iter().map(|value| self.checks.value(model, value)).collect();
        let [end, moment] = ["end", "moment"].map(|stem| self.checks.variable(model, stem, "time"));
        let ((early, _), (foreign, other)) = (self.lost("anyone"), self.lost("other"));
        let apart: String = values[1..].iter().map(|named| format!(" && {other} <> {named}")).collect();
        let outcomes = vec![format!("({early}@{moment} && {moment} < {end})"), format!("({foreign}{apart})")];
        self.timed_query(&format!("{claim}@{end} && attacker({})", values[0]), outcomes);
    }

    fn alive(&mut self, peer: &Name) {
        let (model, event) = (self.model, self.model.word("alive"));
        let principal = |name: &Name| vec![(name.clone(), model.types.principal.clone())];
        if self.checks.declare(&event, vec![model.sort_name(&model.types.principal)]) {
            let mark = Mark { event: event.clone(), ..Mark::default() };
            for role in model.plain.roles() {
                self.checks.place(model, (role, &first_holding(role, &[])), &mark, &principal(&role.principal));
            }
        }
        let claim = self.claim(self.steps, &principal(peer));
        let alive = self.checks.fact(model, &event, false, &principal(peer));
        self.query(&claim, vec![alive]);
    }

    fn precedes(&mut self, Correspondence { peer, variables, injective }: &Correspondence) {
        let model = self.model;
        let Some(partner) = model.plain.all.played_by(peer) else { return self.never(|_| None) };
        let ready = first_holding(partner, variables);
        let carried = carried(model, variables, &[(self.role, self.steps), (partner, &ready)]);
        // Goals about the same values share an event, since each one is a hypothesis of every later clause.
        let event = match self.checks.partners.get(&carried) {
            Some(event) => event.clone(),
            None => self.signal("partner", (partner, &ready), Vec::new(), &carried),
        };
        self.checks.partners.insert(carried.clone(), event.clone());
        let (backed, claim) = (self.checks.fact(model, &event, false, &carried), self.claim(self.steps, &carried));
        let prefix = if *injective { "inj-" } else { "" };
        self.query(&format!("{prefix}{claim}"), vec![format!("{prefix}{backed}")]);
    }

    /// One query for each final state of the checked role and of another, about what both hold there.
    fn agree(&mut self) {
        let (model, role) = (self.model, self.role);
        for &step in self.steps {
            for Comparison { other, end, same, mut must_agree } in self.goal.comparisons(&model.plain.all, role, step) {
                must_agree.retain(|name| !same.contains(name));
                let mine = carried(model, &[&*same, &must_agree].concat(), &[(role, &[step]), (other, &[end])]);
                let mut theirs = mine.clone();
                theirs[same.len()..].iter_mut().for_each(|(name, _)| name.push_str("_other"));
                let event = self.signal("partner", (other, &[end]), Vec::new(), &mine);
                let facts = [self.claim(&[step], &mine), self.checks.fact(model, &event, false, &theirs)];
                let mut equal = |pair: [_; 2]| pair.map(|value| self.checks.value(model, value)).join(" = ");
                let equal: Vec<_> = mine.iter().zip(&theirs).skip(same.len()).map(|(a, b)| equal([a, b])).collect();
                let conclusion = if equal.is_empty() { "true".into() } else { format!("({})", equal.join(" && ")) };
                self.query(&facts.join(" && "), vec![conclusion]);
            }
        }
    }

    /// The goal holds if no honest run arrives while the condition is true.
    fn never(&mut self, condition: impl Fn(usize) -> Option<String>) {
        let mark = |step| Mark { kind: Kind::Claim, conditions: Vec::from_iter(condition(step)), ..Mark::default() };
        let claim = self.claim_as(self.steps, &Vec::new(), false, mark);
        self.query(&claim, Vec::new());
    }
}
