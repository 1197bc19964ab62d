//! Goals as claims. Scyther takes every principal of the checked run to be honest.

use cil::plain::first_holding;
use cil::roles::Role;
use cil::{Assertion, Located, Message, Name, Term};
use rustc_hash::FxHashMap;

use crate::model::Model;

pub struct Claim {
    /// The goal that is checked, counted from 1. A `Running` signal checks none.
    pub goal: Option<usize>,
    pub kind: &'static str,
    pub values: Vec<Term>,
    /// Keeps the signals of different goals apart.
    pub tag: Option<String>,
}

#[derive(Default)]
pub struct Claims {
    pub warnings: Vec<String>,
    /// Whether the values that some claim agrees on may have a principal in them.
    pub compares_principals: bool,
    at: FxHashMap<(Name, usize), Vec<Claim>>,
}

impl Claims {
    pub fn new(model: &Model) -> Claims {
        let (mut claims, spec) = (Claims::default(), model.plain.spec);
        for (index, goal) in spec.goals.iter().enumerate() {
            if let Err(why) = claims.add(model, goal, index + 1) {
                claims.warnings.push(format!("{}, is left out: {why}", model.plain.heading(index)));
            }
        }
        claims.warnings.extend(model.plain.environment_warnings());
        claims
    }

    pub fn at(&self, role: &Role, step: usize) -> &[Claim] {
        self.at.get(&(role.name.clone(), step)).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, model: &Model, goal: &Located, number: usize) -> Result<(), &'static str> {
        let plain = model.plain;
        let (role, steps) = plain.sites(goal).ok_or("no defined path leads to it")?;
        let trusted = goal.trusted(role, role.steps.len() - 1, plain.signature());
        let met = role.steps.iter().flat_map(|step| step.learned.iter().chain(&step.gained));
        let mut met = met.chain(role.parameters.iter().map(|parameter| &parameter.variable));
        if !goal.losses.is_empty() {
            return Err("Scyther has no DESPITE");
        } else if met.any(|name| plain.signature().is_principal(name) && !trusted.contains(&name)) {
            return Err("Scyther trusts every principal of the checked run");
        }
        let step = match (goal.assertion.core(), &steps[..]) {
            (Assertion::Secret { .. }, [step, ..]) | (_, [step]) => *step,
            _ => return Err("it applies at several states of one run"),
        };
        let claim = |kind, value| Claim { goal: Some(number), kind, values: vec![value], tag: None };
        let claim = match goal.assertion.core() {
            Assertion::Secret { variable, .. } => {
                for step in stops(model, role, step) {
                    self.place(role, step, claim("Secret", plain.value(role, step, variable)));
                }
                return Ok(());
            }
            Assertion::Alive { .. } if !role.witnesses(&[]).contains(&step) => {
                return Err("Scyther takes the checked run to be alive before its first step");
            }
            Assertion::Alive { peer, .. } => claim("Alive", Term::name(peer.clone())),
            Assertion::Precedes { injective: true, .. } => return Err("Scyther has no injective agreement"),
            Assertion::Precedes { peer, variables, .. } => {
                self.agreement(model, number, (role, step), peer, variables)?
            }
            _ => return Err("Scyther has no claim of this kind"),
        };
        self.place(role, step, claim);
        Ok(())
    }

    /// Places the partner's `Running` signal, and returns the `Commit` that needs it.
    fn agreement(
        &mut self,
        model: &Model,
        number: usize,
        (role, step): (&Role, usize),
        peer: &Name,
        variables: &[Name],
    ) -> Result<Claim, &'static str> {
        let (plain, own) = (model.plain, &role.principal);
        let partner = plain.all.played_by(peer).ok_or("its partner is no role")?;
        let ready = first_holding(partner, &[own].into_iter().chain(variables).collect::<Vec<_>>());
        let ready = *ready.first().ok_or("its partner never holds the values")?;
        let values = |role: &Role, step: usize, other: &Name| -> Vec<Term> {
            let values = variables.iter().map(|variable| plain.value(role, step, variable));
            [Term::name(other.clone())].into_iter().chain(values).collect()
        };
        let (mine, theirs) = (values(role, step, peer), values(partner, ready, own));
        let may_be_tuple = |value: &Term| plain.may_be_cat(value) || value.items().len() > 1;
        if mine.iter().chain(&theirs).any(|value| has_two_forms(model, value)) {
            return Err("Scyther cannot compare values that may contain a COMM function or a long-term variable");
        } else if mine.iter().zip(&theirs).filter(|(a, b)| may_be_tuple(a) || may_be_tuple(b)).count() > 1 {
            return Err("Scyther cannot compare two tuples at once");
        }
        // The checked run's own principals are honest, so only a part that it cannot see into may name Eve.
        let may_hide_eve = |(a, b): (&Term, &Term)| {
            principals_in(model, role, a).any(|part| !plain.signature().is_principal(&part.head))
                && principals_in(model, partner, b).next().is_some()
        };
        if mine.iter().zip(&theirs).any(may_hide_eve) {
            return Err("Scyther has one exposed principal, and the values may differ just in which one they name");
        }
        self.compares_principals |= mine[1..].iter().any(|value| principals_in(model, role, value).next().is_some());
        // Scyther needs something to agree on, and would take any signal of the partner's role.
        let rests_on_peer = |goal: &&Located| goal.correspondence(role).is_some_and(|it| it.peer == peer);
        let needs_tag = variables.is_empty() || plain.spec.goals.iter().filter(rests_on_peer).count() > 1;
        let tag = needs_tag.then(|| model.tag(&format!("g{number}")));
        self.place(partner, ready, Claim { goal: None, kind: "Running", values: theirs, tag: tag.clone() });
        Ok(Claim { goal: Some(number), kind: "Commit", values: mine, tag })
    }

    fn place(&mut self, role: &Role, step: usize, claim: Claim) {
        self.at.entry((role.name.clone(), step)).or_default().push(claim);
    }
}

/// The steps from `first` on where a run may be left waiting, having sent something new. Scyther's attacker must have a
/// secret before the claim, so only a claim at each of them covers what the run itself sends later.
fn stops(model: &Model, role: &Role, first: usize) -> Vec<usize> {
    let has_fields = |message: &Message| !message.fields.is_empty();
    let (mut stops, mut has_sent) = (Vec::new(), true);
    for (index, step) in role.steps.iter().enumerate().skip(first + 1) {
        let fixes_principal = step.assigned.iter().any(|(name, _)| model.plain.signature().is_principal(name));
        if step.receive.iter().any(has_fields) || !step.tests.is_empty() || !step.assumed.is_empty() || fixes_principal
        {
            stops.extend(std::mem::take(&mut has_sent).then_some(index - 1));
        }
        has_sent |= step.sends.iter().any(has_fields);
    }
    stops.extend(has_sent.then_some(role.steps.len() - 1));
    stops
}

/// Might two runs write this value with the arguments of a COMM function in different orders?
fn has_two_forms(model: &Model, value: &Term) -> bool {
    let plain = model.plain;
    let commutes = |term: &Term| plain.commutes(term);
    value.subterms().any(commutes)
        || value.subterms().any(|part| is_opaque(model, part)) && plain.terms().flat_map(Term::subterms).any(commutes)
}

/// The parts of a run's value that are principals, or may have one in them.
fn principals_in<'t>(model: &Model, role: &Role, value: &'t Term) -> impl Iterator<Item = &'t Term> {
    let names = value.subterms().filter(|part| part.args.is_empty() && !role.makes(&part.head));
    names.filter(|name| model.sorts.is_agent(name) || model.sorts.hides_agents && is_opaque(model, name))
}

/// Is this a variable that may take a function's value?
fn is_opaque(model: &Model, term: &Term) -> bool {
    model.plain.is_ticket(term) || model.plain.is_open(term) && model.sorts.is_tagged(term)
}
