//! Roles as trees of steps, with the open scenario's reading of what a run holds at the start.
//!
//! Rules pass values along by slot, and each may name them as it likes. Here every value of a run has one name on all
//! steps, that of its slot's variable, so a connector can read a path from top to bottom like a program.

mod likeness;
mod parameters;
mod principals;
mod unfold;

use rustc_hash::FxHashMap;

pub use self::likeness::Likeness;
use crate::{Message, Name, Signature, Spec, Statement, Term};

/// The roles of one spec, in the order of their starting rules.
#[derive(Clone, Debug)]
pub struct Roles {
    pub roles: Vec<Role>,
    pub families: Vec<Family>,
}

/// A family of long-term values, with one value for each set of principals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family {
    /// Its first variable with a `'` added, so no symbol has this name. A value is this name applied to the set's
    /// members, sorted and without repeats.
    pub name: Name,
    pub ty: Name,
    /// If false, the attacker knows every value.
    pub secret: bool,
}

#[derive(Clone, Debug)]
pub struct Role {
    /// Such as `roleA`.
    pub name: Name,
    /// Such as `A`.
    pub principal: Name,
    /// The variable of each slot.
    pub slots: Vec<Name>,
    /// What is fixed when a run starts, its own principal first.
    pub parameters: Vec<Parameter>,
    /// Parents come before children, and step 0 starts the run.
    pub steps: Vec<Step>,
    positions: FxHashMap<Name, usize>,
    /// See [`Role::works_out`].
    worked_out: Vec<Name>,
    /// The last step of a path, a principal that some goal exposes, and another name that the path has for it.
    aliases: Vec<(usize, Name, Name)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub variable: Name,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Any principal of the variable's type.
    Principal,
    /// Any principal, with whom the run shares a long-term value but whose name it does not hold yet. If it learns the
    /// name, it must be this one. For honesty it counts among the principals that the run holds.
    Partner,
    /// A new value of the run's own, which is public unless it is CRYPTO.
    New,
    /// Any value of the variable's type that the attacker knows when the run starts.
    Public,
    /// The value of `Roles::families[family]` for the principals that the run calls `holders`.
    LongTerm { family: usize, holders: Vec<Name> },
}

/// One rule. Its parts take effect in the order `receive`, `fresh`, `tests`, `assigned`, `assumed`, `sends`.
#[derive(Clone, Debug)]
pub struct Step {
    /// An index into [`Spec::rules`].
    pub rule: usize,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// The state that the step arrives at.
    pub label: u32,
    pub is_final: bool,
    pub receive: Option<Message>,
    pub fresh: Vec<Name>,
    pub tests: Vec<Statement>,
    /// The variables that `receive` and `tests` bind, a [`Origin::Partner`] included.
    pub learned: Vec<Name>,
    /// The slots that get a computed value. The terms do not use each other.
    pub assigned: Vec<(Name, Term)>,
    /// The assumed statements that guard arrival.
    pub assumed: Vec<Statement>,
    pub sends: Vec<Message>,
    /// The slots that this step fills.
    pub gained: Vec<Name>,
}

impl Step {
    /// Does it send or receive? A run has "taken a step" once one of its steps does.
    pub fn communicates(&self) -> bool {
        self.receive.is_some() || !self.sends.is_empty()
    }

    /// The sums that it receives or tests and that have a learned variable as an operand, each with that variable. With
    /// types, such a sum takes only an atom.
    pub fn undone_sums(&self) -> Vec<(&Name, &Term)> {
        let fields = self.receive.iter().flat_map(|message| &message.fields);
        let mut pending: Vec<&Term> = fields.chain(self.tests.iter().flat_map(Statement::terms)).collect();
        let mut sums = Vec::new();
        while let Some(term) = pending.pop() {
            if term.head == crate::prelude::XOR {
                let operands = term.operands(crate::prelude::XOR);
                let learned = self.learned.iter().find(|&name| operands.iter().any(|operand| operand.head == *name));
                sums.extend(learned.map(|variable| (variable, term)));
                pending.extend(operands);
            } else {
                pending.extend(&term.args);
            }
        }
        sums
    }

    /// The terms that it receives, tests, assigns, assumes and sends.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        let fields = self.receive.iter().chain(&self.sends).flat_map(|message| &message.fields);
        let compared = self.tests.iter().chain(&self.assumed).flat_map(Statement::terms);
        fields.chain(compared).chain(self.assigned.iter().map(|(_, value)| value))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rules of {role} {problem}")]
pub struct RoleError {
    pub role: Name,
    pub problem: String,
}

impl Roles {
    pub fn new(spec: &Spec) -> Result<Roles, RoleError> {
        let signature = Signature::new(&spec.symbols);
        let starts = spec.rules.iter().enumerate().filter(|(_, rule)| rule.from.is_none());
        let mut roles: Vec<Role> = Vec::new();
        for (start, rule) in starts {
            if roles.iter().any(|role| role.name == rule.to.role) {
                return Err(RoleError { role: rule.to.role.clone(), problem: "start in two ways".into() });
            }
            roles.push(unfold::role(spec, &signature, start)?);
        }
        principals::trace(&mut roles, spec, &signature);
        let families = parameters::assign(&mut roles, &signature);
        Ok(Roles { roles, families })
    }

    /// The role with this name (`roleA`).
    pub fn named(&self, name: &str) -> Option<&Role> {
        self.roles.iter().find(|role| role.name == name)
    }

    /// The role with this principal variable (`A`).
    pub fn played_by(&self, principal: &str) -> Option<&Role> {
        self.roles.iter().find(|role| role.principal == principal)
    }
}

impl Role {
    /// The variable's index in [`Role::slots`].
    pub fn slot_of(&self, variable: &str) -> Option<usize> {
        self.positions.get(variable).copied()
    }

    /// The variables of the parameters that have this origin.
    pub fn starting(&self, origin: Origin) -> impl Iterator<Item = &Name> {
        self.parameters.iter().filter(move |parameter| parameter.origin == origin).map(|parameter| &parameter.variable)
    }

    /// The variables for which a run makes a new value, at its start or at a later step of some path.
    pub fn made(&self) -> impl Iterator<Item = &Name> {
        self.starting(Origin::New).chain(self.steps.iter().flat_map(|step| &step.fresh))
    }

    pub fn makes(&self, variable: &Name) -> bool {
        self.made().any(|made| made == variable)
    }

    pub fn partners(&self) -> impl Iterator<Item = &Name> {
        self.starting(Origin::Partner)
    }

    pub fn has_partner(&self, variable: &Name) -> bool {
        self.partners().any(|partner| partner == variable)
    }

    /// The steps from the start to this one.
    pub fn path_to(&self, step: usize) -> Vec<usize> {
        let mut path: Vec<_> = std::iter::successors(Some(step), |&step| self.steps[step].parent).collect();
        path.reverse();
        path
    }

    /// The steps to a state that no rule leaves.
    pub fn leaves(&self) -> impl Iterator<Item = usize> {
        (0..self.steps.len()).filter(|&step| self.steps[step].children.is_empty())
    }

    /// Every path from the start to a leaf.
    pub fn paths(&self) -> Vec<Vec<usize>> {
        self.leaves().map(|leaf| self.path_to(leaf)).collect()
    }

    /// The slot variables that a run holds after this step.
    pub fn held(&self, step: usize) -> Vec<&Name> {
        self.path_to(step).into_iter().flat_map(|step| &self.steps[step].gained).collect()
    }

    /// The principals that a goal takes to be honest after this step, unless it lists them.
    pub fn principals(&self, step: usize, signature: &Signature) -> Vec<&Name> {
        let mut names = self.held(step);
        names.retain(|name| signature.is_principal(name));
        for partner in self.partners() {
            if !names.contains(&partner) {
                names.push(partner);
            }
        }
        names
    }

    /// The term with each variable that is assigned up to this step replaced by its value.
    pub fn expand(&self, step: usize, term: &Term) -> Term {
        let assigned = self.path_to(step).into_iter().rev().map(|step| &self.steps[step].assigned);
        assigned.filter(|assigned| !assigned.is_empty()).fold(term.clone(), |term, assigned| {
            term.substitute(&|name| assigned.iter().find(|(variable, _)| variable == name).map(|(_, t)| t.clone()))
        })
    }

    /// The steps at or after one that satisfies the condition.
    pub fn at_or_after(&self, condition: impl Fn(&Step) -> bool) -> Vec<usize> {
        let mut reached: Vec<bool> = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            reached.push(step.parent.is_some_and(|parent| reached[parent]) || condition(step));
        }
        (0..reached.len()).filter(|&step| reached[step]).collect()
    }

    /// The steps after which a run has sent or received, and holds all these variables.
    pub fn witnesses(&self, variables: &[&Name]) -> Vec<usize> {
        let mut steps = self.at_or_after(|step| step.communicates());
        steps.retain(|&step| {
            let held = self.held(step);
            variables.iter().all(|variable| held.contains(variable))
        });
        steps
    }
}
