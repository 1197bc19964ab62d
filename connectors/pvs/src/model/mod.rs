//! The open scenario of a protocol, restated over a free datatype of messages.

mod axioms;
mod condition;
mod goals;
mod laws;
pub mod messages;
mod runs;
mod translate;

use cil::export::ExportError;
use cil::prelude::{BITWISE, SD, SE, SERVER};
use cil::roles::Roles;
use cil::theory::Theory;
use cil::{Spec, Status};

pub use condition::Condition;
pub use goals::{Case, Claim, Goal};
pub use laws::Laws;
use messages::Messages;
pub use runs::{RUN, Run, Transition};
use translate::Translator;

use crate::names::Names;
use crate::unsupported;

/// The most steps of all roles together. A state lists all that its run holds, so the text grows with the square.
const MAX_STEPS: usize = 1000;

const NO_PROOFS: &str = "the protocol needs laws such as those of xor, powers or a cipher that cancels, so every formula \
    about it is a conjecture";

/// How the protocol's values are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// As a free algebra. A new value is tagged with the principals that its run knows of.
    Free,
    /// The same, with the nonces and keys that the run has received as further tags. A guessable value gets none of
    /// these, or the attacker could not guess it.
    Tagged,
    /// As normal forms under CAPSL's laws.
    Laws,
}

pub struct Model<'a> {
    pub spec: &'a Spec,
    pub messages: Messages<'a>,
    /// None if the algebra is free.
    pub laws: Option<Laws>,
    pub runs: Vec<Run<'a>>,
    pub goals: Vec<Goal>,
    /// `ssk` gives each server every client's key, so none is exposed.
    pub honest_servers: bool,
    pub warnings: Vec<String>,
}

impl<'a> Model<'a> {
    pub fn new(spec: &'a Spec, roles: &'a Roles, style: Style, names: &mut Names) -> Result<Model<'a>, ExportError> {
        if roles.roles.iter().map(|role| role.steps.len()).sum::<usize>() > MAX_STEPS {
            return unsupported(format!("roles with more than {MAX_STEPS} steps in all"));
        }
        let mut theory = Theory::new(spec, roles);
        if style != Style::Laws && BITWISE.iter().any(|function| theory.has(function)) {
            return unsupported("the attacker's sums and products in a free algebra of messages");
        } else if style == Style::Laws && theory.has(SE) {
            theory.bring_in(SD);
        }
        let honest_servers = theory.has_honest_servers;
        // The designer's names come first, so that it is the export's own that give way.
        for symbol in spec.symbols.iter().filter(|symbol| symbol.status != Status::Var && theory.has(&symbol.name)) {
            names.symbol(&symbol.name);
        }
        let mut translator = Translator::new(spec, roles, theory, style, names);
        let runs = roles.roles.iter().map(|role| translator.run(role)).collect::<Result<Vec<_>, _>>()?;

        let (mut goals, mut warnings) = (Vec::new(), Vec::new());
        for goal in &spec.goals {
            let Some(run) = runs.iter().position(|run| run.role.name == goal.role) else { continue };
            match translator.goal(goal, &runs, run, honest_servers) {
                Ok(goal) => goals.push(goal),
                Err(error) => warnings.push(format!("{} is left out: {error}", goal.title(runs[run].role))),
            }
        }
        translator.add_axioms()?;
        let laws = (style == Style::Laws).then(|| translator.laws()).transpose()?;
        warnings.extend(laws.is_some().then(|| NO_PROOFS.into()));
        let messages = translator.messages;
        let mut exposed = messages.principals.iter().filter(|principal| principal.exposed);
        if let Some(server) = exposed.find(|agent| honest_servers && messages.signature.is_subtype(&agent.ty, SERVER)) {
            return unsupported(format!("{}, an exposed server that has every client's key", server.name));
        }
        warnings.extend(spec.environments.iter().map(|environment| {
            format!("environment {} is left out: the PVS theory is about the open scenario", environment.name)
        }));
        Ok(Model { spec, messages, laws, runs, goals, honest_servers, warnings })
    }
}
