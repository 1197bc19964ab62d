//! Where assumptions apply.
//!
//! A statement binds each role at the first state of each path that holds its variables, but never earlier than the
//! state that the role has at the point where it is assumed, nor in a state outside an `IF` around that point.

use std::collections::BTreeMap;

use cil::{Assertion, Located, Name, Statement, Term};

use super::{Localizer, believers};
use crate::diagnostic::Diagnostic;
use crate::model::Claim;
use crate::rules::{Assumed, Role};
use crate::sources::Span;

impl Localizer<'_> {
    pub(super) fn assumptions(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<(usize, Located)> {
        let mut placed: BTreeMap<Span, (&Claim, BTreeMap<usize, Vec<usize>>)> = BTreeMap::new();
        for assumed in &self.rules.assumed {
            let (_, labels) = placed.entry(assumed.claim.assertion.span).or_insert((assumed.claim, BTreeMap::new()));
            if let Err(error) = self.place(assumed, labels) {
                diagnostics.push(*error);
            }
        }
        let mut located = self.own_names();
        for (claim, by_role) in placed.into_values() {
            if by_role.is_empty() && !self.has_undefined_path() {
                let warning = Diagnostic::warning("W0107", claim.assertion.span, "this assumption binds no role");
                diagnostics.push(warning.note("it binds a role only once that role holds all its variables"));
            }
            located.extend(by_role.into_iter().map(|(role, labels)| self.located(claim, role, labels)));
        }
        located
    }

    fn place(&self, assumed: &Assumed, labels: &mut BTreeMap<usize, Vec<usize>>) -> Result<(), Box<Diagnostic>> {
        let assertion = &assumed.claim.assertion;
        let believer =
            believers(&assertion.value).next().map(|name| self.role(name, assertion.place_of(name))).transpose()?;
        let Assertion::Statement(statement) = assertion.value.core() else {
            // It restricts nothing, and is only carried along.
            let named = assertion.names().find_map(|name| self.rules.role_of.get(name).copied());
            let role = believer.or(named).unwrap_or_default();
            labels.entry(role).or_default().push(assumed.steps[role]);
            return Ok(());
        };
        if let Some(role) = believer {
            self.one_point_of_view(assumed.claim, role)?;
        }
        let variables = self.variables(statement);
        for (index, role) in
            self.rules.roles.iter().enumerate().filter(|&(index, _)| believer.is_none_or(|b| b == index))
        {
            let (latest, segments) =
                (assumed.steps[index], assumed.segment..self.script.segments[assumed.segment].subtree_end);
            let is_inside =
                |step: usize| segments.contains(&role.steps[step].segment) && role.steps[step].moment >= assumed.since;
            // A partner that the role may never name counts as held from the start.
            let mut variables = variables.clone();
            variables.retain(|name| !self.shares_with(role, name) || role.always_gains(name));
            let first = first_holding(role, latest, &variables, is_inside);
            if !first.is_empty() {
                labels.entry(index).or_default().extend(first);
            }
        }
        Ok(())
    }

    /// A role has its own name from the start, so a definition of that name is an assumption about who plays it.
    fn own_names(&self) -> Vec<(usize, Located)> {
        let definitions = self.model.protocols[0].definitions.iter().map(|&index| &self.model.definitions[index]);
        let own =
            definitions.filter(|definition| definition.is_for(&definition.variable.name)).filter_map(|definition| {
                let &index = self.rules.role_of.get(&definition.variable.name)?;
                let role = &self.rules.roles[index];
                let statement = Statement::Equal(Term::name(role.principal.clone()), definition.value.value.clone());
                let first = first_holding(role, 0, &self.variables(&statement), |_| true);
                let labels: Vec<u32> = first.into_iter().map(|step| step as u32).collect();
                let source = Some(self.sources.source(definition.variable.span.to(definition.value.span)));
                let assertion = Assertion::Statement(statement);
                (!labels.is_empty())
                    .then(|| (index, Located { role: role.name(), labels, assertion, losses: Vec::new(), source }))
            });
        own.collect()
    }
}

fn first_holding(role: &Role, from: usize, variables: &[&Name], is_eligible: impl Fn(usize) -> bool) -> Vec<usize> {
    if !variables.iter().all(|variable| role.ever_holds(variable)) {
        return Vec::new();
    }
    role.first_from(from, |step| is_eligible(step) && variables.iter().all(|variable| role.holds(step, variable)))
}
