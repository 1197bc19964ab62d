//! What each step sends that matters, and where a run records what it holds.
//!
//! An item that the attacker has anyway, a name or what the run received in clear, is no *news*, and is not sent: it
//! would only lengthen the search.
//!
//! Where a goal asks what a run holds, the run passes an *event* with those values on its way to the first step that has
//! news. A run that has none is of no use to an attack. An event changes no execution, but an attack state can say that
//! no run has passed it.

use cil::prelude::XOR;
use cil::roles::{Role, Roles};
use cil::{Assertion, Name, Signature, Spec, Term};
use rustc_hash::FxHashMap;

pub struct Events<'a> {
    /// By the name of the role, one entry for each of its steps.
    steps: FxHashMap<&'a Name, Vec<Entry<'a>>>,
}

struct Entry<'a> {
    news: Vec<&'a Term>,
    recorded: Vec<&'a Name>,
}

/// A sum without those of its operands that are names. The attacker gets each of the two from the other.
pub fn without_names(signature: &Signature, item: &Term) -> Term {
    let operands = item.operands(XOR).into_iter().filter(|operand| !is_name(signature, operand));
    Term::chain(XOR, operands.cloned()).unwrap_or_else(|| item.clone())
}

pub fn is_name(signature: &Signature, term: &Term) -> bool {
    term.is_numeral() || term.args.is_empty() && signature.is_principal(&term.head)
}

impl<'a> Events<'a> {
    pub fn new(spec: &'a Spec, roles: &'a Roles, signature: &Signature) -> Events<'a> {
        let mut events = Events { steps: FxHashMap::default() };
        for role in &roles.roles {
            let entry = |step| Entry { news: news(signature, role, step), recorded: Vec::new() };
            events.steps.insert(&role.name, (0..role.steps.len()).map(entry).collect());
            let mut wanted: FxHashMap<usize, Vec<&Name>> = FxHashMap::default();
            for goal in &spec.goals {
                let variables = match roles.named(&goal.role).and_then(|checked| goal.correspondence(checked)) {
                    Some(correspondence) if *correspondence.peer == role.principal => correspondence.variables,
                    _ if matches!(goal.assertion.core(), Assertion::Alive { .. }) => vec![&role.principal],
                    _ => continue,
                };
                for step in events.first_news(role, &variables) {
                    wanted.entry(step).or_default().extend(&variables);
                }
            }
            let entries = events.steps.entry(&role.name).or_default();
            for (step, wanted) in wanted {
                entries[step].recorded = role.held(step).into_iter().filter(|held| wanted.contains(held)).collect();
            }
        }
        events
    }

    pub fn news(&self, role: &Role, step: usize) -> &[&'a Term] {
        &self.steps[&role.name][step].news
    }

    /// The variables in a step's event, or none if it has no event.
    pub fn recorded(&self, role: &Role, step: usize) -> &[&'a Name] {
        &self.steps[&role.name][step].recorded
    }

    /// The steps at which a run that holds these variables first has news.
    pub fn first_news(&self, role: &Role, variables: &[&Name]) -> Vec<usize> {
        let mut steps = role.witnesses(variables);
        steps.retain(|&step| !self.news(role, step).is_empty());
        steps.iter().copied().filter(|&step| is_first(role, &steps, step)).collect()
    }
}

/// Is the step one of these, with no other of them on its path?
pub fn is_first(role: &Role, steps: &[usize], step: usize) -> bool {
    role.path_to(step).into_iter().find(|earlier| steps.contains(earlier)) == Some(step)
}

fn news<'r>(signature: &Signature, role: &'r Role, step: usize) -> Vec<&'r Term> {
    let messages = role.path_to(step).into_iter().flat_map(|step| &role.steps[step].receive);
    let received: Vec<&Term> = messages.flat_map(|message| &message.fields).flat_map(Term::items).collect();
    let items = role.steps[step].sends.iter().flat_map(|message| &message.fields).flat_map(Term::items);
    items.filter(|item| !is_name(signature, item) && !received.contains(item)).collect()
}
