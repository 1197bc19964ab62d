//! Which roles a goal is checked for, and in which of their states.

use std::collections::BTreeMap;

use cil::{Assertion, Located, Loss, Name};

use super::{Localizer, believers};
use crate::diagnostic::Diagnostic;
use crate::model::Claim;
use crate::rules::{Path, Role};
use crate::sources::Span;

type Outcome<T> = Result<T, Box<Diagnostic>>;

/// Where a goal is stated.
enum Place {
    /// Under the `GOALS` of this protocol.
    Goals(usize),
    /// After `PROVE`, which is these steps of these roles.
    Prove(BTreeMap<usize, Vec<usize>>),
}

impl Localizer<'_> {
    pub(super) fn goals(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<(usize, Located)> {
        let mut stated: BTreeMap<Span, (&Claim, Place)> = BTreeMap::new();
        for (index, protocol) in self.model.protocols.iter().enumerate() {
            stated.extend(protocol.goals.iter().map(|claim| (claim.assertion.span, (claim, Place::Goals(index)))));
        }
        for &(claim, role, step) in &self.rules.proofs {
            if let (_, Place::Prove(steps)) =
                stated.entry(claim.assertion.span).or_insert((claim, Place::Prove(BTreeMap::new())))
            {
                steps.entry(role).or_default().push(step);
            }
        }
        let mut goals = Vec::new();
        for (claim, place) in stated.into_values() {
            let labels = match place {
                Place::Goals(protocol) => self.at_the_end(claim, protocol),
                Place::Prove(steps) => self.at_these_steps(claim, steps),
            };
            let located = labels.and_then(|labels| {
                labels.into_iter().map(|(role, labels)| self.goal(claim, role, labels)).collect::<Outcome<Vec<_>>>()
            });
            match located {
                Ok(located) => goals.extend(located),
                Err(error) => diagnostics.push(*error),
            }
        }
        goals
    }

    fn at_these_steps(&self, claim: &Claim, steps: BTreeMap<usize, Vec<usize>>) -> Outcome<Vec<(usize, Vec<usize>)>> {
        let mut labels = Vec::new();
        for (index, mut steps) in steps {
            let role = &self.rules.roles[index];
            if let Some(other) = self.checked_role(claim)?.filter(|&other| other != index) {
                let [acting, other] = [index, other].map(|role| self.notation.name(&self.script.roles[role]));
                let message = format!("this goal is checked for {other}, but {acting} is the role that acts here");
                let note = format!(
                    "move it to a point where {other} acts: after a message that it receives, or after a `/` before one that it sends"
                );
                return Err(Box::new(Diagnostic::error("E0125", claim.assertion.span, message).note(note)));
            }
            let needed = self.needed(claim, role);
            let lacking = |step: usize| needed.iter().find(|name| !role.holds(step, name));
            let (example, stated) = (steps.iter().find_map(|&step| lacking(step)), steps.len());
            steps.retain(|&step| lacking(step).is_none());
            if let Some(name) =
                example.filter(|_| steps.is_empty() || is_own_holding(claim, role) && steps.len() < stated)
            {
                return Err(self.not_held(claim, role, name, "does not yet hold"));
            }
            labels.push((index, steps));
        }
        Ok(labels)
    }

    fn at_the_end(&self, claim: &Claim, protocol: usize) -> Outcome<Vec<(usize, Vec<usize>)>> {
        let checked = self.checked_role(claim)?;
        let (through, others): (Vec<&Path>, Vec<&Path>) =
            self.rules.paths.iter().partition(|path| path.protocols.contains(&protocol));
        let may_go_on = through.iter().any(|path| !path.is_finished);
        let mut found = Vec::new();
        for index in checked.map_or(0..self.rules.roles.len(), |role| role..role + 1) {
            let role = &self.rules.roles[index];
            let needed = self.needed(claim, role);
            let holds_all = |step: usize| needed.iter().all(|name| role.holds(step, name));
            let finals = through.iter().filter(|path| path.is_finished).filter_map(|path| path.last[index]);
            let (mut labels, short): (Vec<usize>, Vec<usize>) = finals.partition(|&step| holds_all(step));
            if let Some(&step) = short.first().filter(|_| is_own_holding(claim, role) && !labels.is_empty()) {
                let name = needed.iter().find(|name| !role.holds(step, name)).unwrap_or(&needed[0]);
                return Err(self.not_held(claim, role, name, "can finish without"));
            }
            if let Assertion::Secret { variable, principals } = claim.assertion.value.core() {
                let sources = sources_of(role, variable);
                if checked.is_none()
                    && sources.is_empty()
                    && !principals.is_empty()
                    && !principals.contains(&role.principal)
                {
                    continue;
                }
                labels = secret_from(role, index, &sources, labels, &others);
            }
            let is_plausible = checked.is_some() || needed.iter().all(|name| role.ever_holds(name));
            if !labels.is_empty() || may_go_on && is_plausible {
                found.push((index, labels));
            }
        }
        match (found.is_empty(), may_go_on) {
            (true, true) => Ok(vec![(0, Vec::new())]),
            (true, false) => Err(self.applies_nowhere(claim, checked)),
            (false, _) => Ok(found),
        }
    }

    /// The one role that the goal is checked for, if its form names one.
    fn checked_role(&self, claim: &Claim) -> Outcome<Option<usize>> {
        let assertion = &claim.assertion;
        let Some(name) = believers(&assertion.value).next().or(subject(&assertion.value)) else { return Ok(None) };
        let role = self.role(name, assertion.place_of(name))?;
        self.one_point_of_view(claim, role).map(|()| Some(role))
    }

    /// Every `BELIEVES` and `KNOWS`, and the goal inside them, must be for the same role.
    pub(super) fn one_point_of_view(&self, claim: &Claim, role: usize) -> Outcome<()> {
        let (assertion, principal) = (&claim.assertion.value, &self.script.roles[role]);
        let inner = subject(assertion.core()).filter(|_| !matches!(assertion.core(), Assertion::Holds { .. }));
        let Some(other) = believers(assertion).chain(inner).find(|&other| other != principal) else { return Ok(()) };
        let (name, other) = (self.notation.name(principal), self.notation.name(other));
        let message = format!("this cannot be read from {name}'s point of view: the inner part speaks for {other}");
        let error = Diagnostic::error("E0125", claim.assertion.span, message)
            .note("`ALIVE A: B` and `PRECEDES A: B` are checked for B, and `AGREE A, B` for A");
        Err(Box::new(error))
    }

    /// The variables that the checked role must hold.
    fn needed<'c>(&self, claim: &'c Claim, checked: &Role) -> Vec<&'c Name> {
        let mut needed: Vec<&Name> = match claim.assertion.value.core() {
            Assertion::Secret { variable, .. } => vec![variable],
            Assertion::Alive { peer, .. } => vec![peer],
            Assertion::Precedes { peer: role, variables, .. } | Assertion::Holds { role, variables } => {
                [role].into_iter().chain(variables).collect()
            }
            Assertion::Agree { variables, keys, .. } => variables.iter().chain(keys).collect(),
            Assertion::Statement(statement) => self.variables(statement),
            Assertion::Believes { .. } | Assertion::Knows { .. } => Vec::new(),
        };
        needed.retain(|&name| {
            *name != checked.principal || matches!(claim.assertion.value.core(), Assertion::Secret { .. })
        });
        needed
    }

    fn goal(&self, claim: &Claim, index: usize, labels: Vec<usize>) -> Outcome<(usize, Located)> {
        let role = &self.rules.roles[index];
        let mut is_open = labels.is_empty();
        let problem = self.partners(claim, role).and_then(|()| self.losses(claim, role, &labels));
        if let Err(error) = problem {
            // A protocol that is not yet written may bring what is missing.
            is_open = self.has_undefined_path().then_some(true).ok_or(error)?;
        }
        let (index, mut located) = self.located(claim, index, if is_open { Vec::new() } else { labels });
        self.restrict_principals(&mut located.assertion, role);
        Ok((index, located))
    }

    /// The other roles that the goal speaks of must hold what it compares.
    fn partners(&self, claim: &Claim, checked: &Role) -> Outcome<()> {
        let (partners, compared): (&[Name], Vec<&Name>) = match claim.assertion.value.core() {
            Assertion::Precedes { peer, role, variables, .. } => {
                (std::slice::from_ref(peer), [role].into_iter().chain(variables).collect())
            }
            Assertion::Holds { role, variables } if *role != checked.principal => {
                (std::slice::from_ref(role), variables.iter().collect())
            }
            Assertion::Agree { roles, .. } if roles.len() < 2 || roles[1..].contains(&roles[0]) => {
                let error = Diagnostic::error("E0125", claim.assertion.span, "`AGREE` compares different roles");
                return Err(Box::new(error.note("list the role that it is checked for, and then one other or more")));
            }
            Assertion::Agree { roles, variables, keys } => (&roles[1..], variables.iter().chain(keys).collect()),
            _ => return Ok(()),
        };
        for name in partners {
            let partner = &self.rules.roles[self.role(name, claim.assertion.place_of(name))?];
            if let Some(name) = compared.iter().find(|name| !partner.ever_holds(name)) {
                return Err(self.not_held(claim, partner, name, "never holds"));
            }
        }
        Ok(())
    }

    fn losses(&self, claim: &Claim, checked: &Role, labels: &[usize]) -> Outcome<()> {
        // If a goal is judged on arrival, a name that the run gains later would stand for nobody.
        for (loss, span) in claim.losses.iter().filter(|_| !claim.assertion.value.is_judged_at_end()) {
            let Loss::Exposed(name) = loss else { continue };
            let is_gained_after = |&label: &usize| {
                checked.filled_by(name).iter().any(|step| (label + 1..checked.steps[label].subtree_end).contains(step))
            };
            if labels.iter().any(is_gained_after) && !self.shares_with(checked, name) {
                let (who, name) = (self.notation.name(&checked.principal), self.notation.name(name));
                let error = Diagnostic::error("E0124", *span, format!("{who} does not hold `{name}` yet"));
                return Err(Box::new(error.note(format!("move the goal to where {who} holds `{name}`"))));
            }
        }
        let Some((name, span)) = claim.lost().find(|(name, _)| !self.knows_of(checked, name)) else { return Ok(()) };
        let (who, name) = (self.notation.name(&checked.principal), self.notation.name(name));
        let error =
            Diagnostic::error("E0124", span, format!("the goal is checked for {who}, who never holds `{name}`"));
        Err(Box::new(error.note("`BELIEVES A:` before a goal checks it for A alone")))
    }

    /// A role cannot take a principal to be honest if it never hears of that principal.
    fn restrict_principals(&self, assertion: &mut Assertion, role: &Role) {
        match assertion {
            Assertion::Believes { assertion, .. } | Assertion::Knows { assertion, .. } => {
                self.restrict_principals(assertion, role)
            }
            Assertion::Secret { principals, .. } if !principals.is_empty() => {
                principals.retain(|name| self.knows_of(role, name));
                principals.extend(principals.is_empty().then(|| role.principal.clone()));
            }
            _ => {}
        }
    }

    fn not_held(&self, claim: &Claim, role: &Role, variable: &Name, how: &str) -> Box<Diagnostic> {
        let (who, name) = (self.notation.name(&role.principal), self.notation.name(variable));
        let error = Diagnostic::error("E0124", claim.assertion.place_of(variable), format!("{who} {how} `{name}`"));
        Box::new(match self.signature.is_principal(variable) {
            true => error.note(format!(
                "an arrow does not tell {who} who sent a message: put `{name}` in one, or add `HOLDS {who}: {name};`"
            )),
            false => error.note(format!(
                "{who} holds a value only if it starts with it, makes it, computes it or reads it in a message"
            )),
        })
    }

    fn applies_nowhere(&self, claim: &Claim, checked: Option<usize>) -> Box<Diagnostic> {
        if let Some(role) = checked.map(|role| &self.rules.roles[role])
            && let Some(name) = self.needed(claim, role).into_iter().find(|name| !role.ever_holds(name))
        {
            return self.not_held(claim, role, name, "never holds");
        }
        let whom = checked.map_or("no role that it is for".to_owned(), |role| {
            format!("no run of {}", self.notation.name(&self.script.roles[role]))
        });
        let error = Diagnostic::error("E0124", claim.assertion.span, "this goal applies nowhere");
        Box::new(error.note(format!("{whom} finishes with all the goal's variables")))
    }
}

/// The role that an assertion is about, if its form names one.
fn subject(assertion: &Assertion) -> Option<&Name> {
    match assertion {
        Assertion::Alive { role, .. } | Assertion::Precedes { role, .. } | Assertion::Holds { role, .. } => Some(role),
        Assertion::Agree { roles, .. } => roles.first(),
        _ => None,
    }
}

/// Does the goal say that the checked role itself holds something? The compiler decides that.
fn is_own_holding(claim: &Claim, checked: &Role) -> bool {
    matches!(claim.assertion.value.core(), Assertion::Holds { role, .. } if *role == checked.principal)
}

/// The steps at which a role makes a variable, or starts with it.
fn sources_of(role: &Role, variable: &Name) -> Vec<usize> {
    let steps = role.filled_by(variable).iter().copied();
    steps.filter(|&step| step == 0 || role.steps[step].fresh.contains(variable)).collect()
}

/// The nodes of a SECRET: the `finals`, or sooner the first states after a source from which no run can take one of the
/// `others`, the paths that the goal is not for. Each source that leads to one of those is a node too.
fn secret_from(role: &Role, index: usize, sources: &[usize], mut finals: Vec<usize>, others: &[&Path]) -> Vec<usize> {
    let covers = |step: usize, other: usize| (step..role.steps[step].subtree_end).contains(&other);
    let is_committed = |step: usize| !others.iter().filter_map(|path| path.last[index]).any(|last| covers(step, last));
    let mut nodes: Vec<usize> = sources.iter().flat_map(|&source| role.first_from(source, is_committed)).collect();
    finals.sort_unstable();
    for last in finals {
        if !nodes.iter().any(|&node| covers(node, last)) {
            // A run that has finished is judged whichever way it goes on.
            nodes.retain(|&node| !covers(last, node));
            nodes.push(last);
        }
    }
    let leads_on = |&&source: &&usize| !nodes.contains(&source) && nodes.iter().any(|&node| covers(source, node));
    sources.iter().filter(leads_on).chain(&nodes).copied().collect()
}
