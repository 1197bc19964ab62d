//! Stage 5: ties each assumption and goal to the states where it applies, and each agent to a role.

mod agents;
mod assumptions;
mod goals;

use cil::notation::Notation;
use cil::{Assertion, Located, Name, Signature};

use crate::desugar::Script;
use crate::diagnostic::{Diagnostic, near_miss};
use crate::model::{Claim, Model};
use crate::rules::{Role, Rules};
use crate::sources::{Sources, Span};

/// Each entry comes with the index of its role. Its labels are indices of that role's steps.
pub struct Localized {
    pub assumptions: Vec<(usize, Located)>,
    pub goals: Vec<(usize, Located)>,
}

struct Localizer<'a> {
    model: &'a Model<'a>,
    script: &'a Script<'a>,
    rules: &'a Rules<'a>,
    signature: &'a Signature<'a>,
    sources: &'a Sources,
    notation: &'a Notation<'a>,
}

pub fn localize(
    model: &Model,
    script: &Script,
    rules: &Rules,
    signature: &Signature,
    sources: &Sources,
    notation: &Notation,
    diagnostics: &mut Vec<Diagnostic>,
) -> Localized {
    let localizer = Localizer { model, script, rules, signature, sources, notation };
    model.environments.iter().for_each(|environment| localizer.agents(environment, diagnostics));
    Localized { assumptions: localizer.assumptions(diagnostics), goals: localizer.goals(diagnostics) }
}

impl<'a> Localizer<'a> {
    fn located(&self, claim: &Claim, role: usize, mut labels: Vec<usize>) -> (usize, Located) {
        labels.sort_unstable();
        labels.dedup();
        let located = Located {
            role: self.rules.roles[role].name(),
            labels: labels.into_iter().map(|label| label as u32).collect(),
            assertion: claim.assertion.value.clone(),
            losses: claim.losses.iter().map(|(loss, _)| loss.clone()).collect(),
            source: Some(self.sources.source(claim.assertion.span)),
        };
        (role, located)
    }

    /// The index of the role that a principal variable names.
    fn role(&self, principal: &Name, span: Span) -> Result<usize, Box<Diagnostic>> {
        self.rules.role_of.get(principal).copied().ok_or_else(|| {
            let name = self.notation.name(principal);
            let roles = || self.script.roles.iter().map(|role| self.notation.name(role));
            let error =
                Diagnostic::error("E0126", span, format!("`{name}` is not a role: it neither sends nor receives"))
                    .note(format!("the roles are {}", roles().take(20).collect::<Vec<_>>().join(", ")));
            Box::new(error.suggest(span, near_miss(name, roles())))
        })
    }

    /// The variables of a statement, with repeats.
    fn variables<'s>(&self, statement: &'s cil::Statement) -> Vec<&'s Name> {
        let names = statement.terms().into_iter().flat_map(cil::Term::subterms).map(|term| &term.head);
        names.filter(|name| self.signature.is_variable(name)).collect()
    }

    /// Does the role hold this variable at some point, or share a long-term value with the role that it names?
    fn knows_of(&self, role: &Role, variable: &Name) -> bool {
        role.ever_holds(variable) || self.shares_with(role, variable)
    }

    fn shares_with(&self, role: &Role, variable: &Name) -> bool {
        let shares = |other: &Role, name: &Name| {
            !self.signature.is_principal(name) && [role, other].map(|r| starts_with(r, name)) == [true; 2]
        };
        let other = self.rules.role_of.get(variable).map(|&other| &self.rules.roles[other]);
        other.is_some_and(|other| role.steps[0].gained.iter().any(|name| shares(other, name)))
    }

    fn has_undefined_path(&self) -> bool {
        self.rules.paths.iter().any(|path| !path.is_finished)
    }
}

/// Is the variable one that a run of the role is given at the start, and does not compute?
fn starts_with(role: &Role, variable: &Name) -> bool {
    role.holds(0, variable) && !role.steps[0].assigned.contains_key(variable)
}

/// The roles of the `BELIEVES` and `KNOWS` around an assertion, outermost first.
pub(crate) fn believers(assertion: &Assertion) -> impl Iterator<Item = &Name> {
    let mut rest = assertion;
    std::iter::from_fn(move || {
        let (Assertion::Believes { role, assertion } | Assertion::Knows { role, assertion }) = rest else {
            return None;
        };
        rest = assertion;
        Some(role)
    })
}
