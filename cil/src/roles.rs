//! Roles as trees of steps, with the open scenario's reading of what a run holds at the start.
//!
//! Rules pass values along by slot, and each may name them as it likes. Here every value of a run has one name on all
//! steps, that of its slot's variable, so a connector can read a path from top to bottom like a program.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Assertion, Message, Name, Property, Rule, Signature, Spec, Statement, Term};

/// The most steps in one role, once shared continuations are unfolded.
pub const MAX_STEPS: usize = 100_000;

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
            roles.push(Role::unfold(spec, &signature, start)?);
        }
        let families = assign_parameters(&mut roles, &signature);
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
    /// Does a run make a new value for this variable, at its start or at a later step?
    pub fn makes(&self, variable: &Name) -> bool {
        self.parameters.iter().any(|parameter| parameter.variable == *variable && parameter.origin == Origin::New)
            || self.steps.iter().any(|step| step.fresh.contains(variable))
    }

    /// The steps from the start to this one.
    pub fn path_to(&self, step: usize) -> Vec<usize> {
        let mut path: Vec<_> = std::iter::successors(Some(step), |&step| self.steps[step].parent).collect();
        path.reverse();
        path
    }

    /// Every path from the start to a state that no rule leaves.
    pub fn paths(&self) -> Vec<Vec<usize>> {
        let leaves = (0..self.steps.len()).filter(|&step| self.steps[step].children.is_empty());
        leaves.map(|leaf| self.path_to(leaf)).collect()
    }

    /// The slot variables that a run holds after this step.
    pub fn held(&self, step: usize) -> Vec<&Name> {
        self.path_to(step).into_iter().flat_map(|step| &self.steps[step].gained).collect()
    }

    /// The principals that a goal takes to be honest after this step, unless it lists them.
    pub fn principals(&self, step: usize, signature: &Signature) -> Vec<&Name> {
        let mut names = self.held(step);
        names.retain(|name| signature.is_principal(name));
        for parameter in self.parameters.iter().filter(|parameter| parameter.origin == Origin::Partner) {
            if !names.contains(&&parameter.variable) {
                names.push(&parameter.variable);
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

    fn unfold(spec: &Spec, signature: &Signature, start: usize) -> Result<Role, RoleError> {
        let name = &spec.rules[start].to.role;
        let error = |problem: String| RoleError { role: name.clone(), problem };
        let mut slots: Vec<_> = spec.slots.iter().filter(|slot| slot.role == *name).collect();
        slots.sort_by_key(|slot| slot.position);
        if slots.is_empty() || slots.iter().zip(1..).any(|(slot, position)| slot.position != position) {
            return Err(error("need slots that are numbered from 1 without gaps".into()));
        }
        let slots: Vec<Name> = slots.into_iter().map(|slot| slot.variable.clone()).collect();
        let mut leaving: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
        for (index, rule) in spec.rules.iter().enumerate() {
            if let Some(from) = rule.from.as_ref().filter(|from| from.role == *name) {
                leaving.entry(from.label).or_default().push(index);
            }
        }

        let mut steps: Vec<Step> = Vec::new();
        let mut pending = vec![(None::<usize>, start, 0)];
        while let Some((parent, index, depth)) = pending.pop() {
            if depth > spec.rules.len() {
                return Err(error("form a loop".into()));
            } else if steps.len() == MAX_STEPS {
                return Err(error(format!("unfold to more than {MAX_STEPS} steps")));
            }
            let before = parent.map_or(&[][..], |parent| &spec.rules[steps[parent].rule].to.terms);
            let mut step = read_step(spec, signature, &slots, before, index).map_err(error)?;
            step.parent = parent;
            let id = steps.len();
            if let Some(parent) = parent {
                steps[parent].children.push(id);
            }
            let next = leaving.get(&step.label).into_iter().flatten().rev();
            pending.extend(next.map(|&rule| (Some(id), rule, depth + 1)));
            steps.push(step);
        }
        Ok(Role { name: name.clone(), principal: slots[0].clone(), slots, parameters: Vec::new(), steps })
    }
}

/// Restates a rule in the names of the slots. `before` is the state that it leaves, which shows the slots in use.
fn read_step(
    spec: &Spec,
    signature: &Signature,
    slots: &[Name],
    before: &[Term],
    index: usize,
) -> Result<Step, String> {
    let Rule { from, receive, tests, fresh, to, sends } = &spec.rules[index];
    let is_held = |slot: usize| before.get(slot).is_some_and(|term| !term.is_unknown());
    let pattern = from.as_ref().map_or(&[][..], |from| &from.terms);
    if to.terms.len().max(pattern.len()) > slots.len() {
        return Err(format!("have more values in state {} than the role has slots", to.label));
    }

    let mut renamed: FxHashMap<&Name, &Name> = FxHashMap::default();
    for (slot, term) in pattern.iter().enumerate().filter(|(_, term)| !term.is_unknown()) {
        let variable = term.as_name().filter(|name| signature.is_variable(name) && is_held(slot));
        if variable.is_none_or(|variable| renamed.insert(variable, &slots[slot]).is_some()) {
            return Err(format!("match {term} in a state, where only a new variable for a held value can stand"));
        }
    }
    let rename = |term: &Term| term.substitute(&|name| renamed.get(name).map(|&slot| Term::name(slot.clone())));
    let message = |message: &Message| Message {
        sender: rename(&message.sender),
        receiver: rename(&message.receiver),
        fields: message.fields.iter().map(rename).collect(),
        arrow: message.arrow,
    };

    let inputs = receive.iter().flat_map(|message| &message.fields).chain(tests.iter().flat_map(Statement::terms));
    let mut bound: FxHashSet<&Name> = fresh.iter().collect();
    let is_new = |name: &&Name| signature.is_variable(name) && !renamed.contains_key(name);
    let variables = inputs.flat_map(Term::subterms).filter_map(Term::as_name).filter(is_new);
    let learned: Vec<Name> = variables.filter(|&name| bound.insert(name)).cloned().collect();

    let (mut gained, mut assigned) = (Vec::new(), Vec::new());
    for (slot, variable) in slots.iter().enumerate().take(to.terms.len().max(before.len())) {
        let value = to.terms.get(slot).filter(|term| !term.is_unknown());
        let own_name = value.and_then(Term::as_name) == Some(variable) && !renamed.contains_key(variable);
        if is_held(slot) {
            if value.is_none_or(|value| Some(value) != pattern.get(slot)) || bound.contains(variable) {
                return Err(format!("change or drop {variable} on the way to state {}", to.label));
            }
        } else if let Some(value) = value {
            gained.push(variable.clone());
            if !own_name && bound.contains(variable) {
                return Err(format!("bind {variable} but put another value in its slot in state {}", to.label));
            } else if !own_name {
                assigned.push((variable.clone(), rename(value)));
            }
        }
    }

    let here = spec.assumptions.iter().filter(|located| located.role == to.role && located.labels.contains(&to.label));
    let assumed = here.filter_map(|located| match located.assertion.core() {
        Assertion::Statement(statement) => Some(statement.clone()),
        _ => None,
    });
    Ok(Step {
        rule: index,
        parent: None,
        children: Vec::new(),
        label: to.label,
        is_final: spec.finals.iter().any(|node| node.role == to.role && node.label == to.label),
        receive: receive.as_ref().map(message),
        fresh: fresh.clone(),
        tests: tests.iter().map(|test| test.map_terms(&rename)).collect(),
        learned,
        assigned,
        assumed: assumed.collect(),
        sends: sends.iter().map(message).collect(),
        gained,
    })
}

/// Decides where each starting value comes from, and returns the families of long-term values.
///
/// The n-th variable of a type that one set of roles shares belongs to the n-th family of that type. Public and secret
/// variables never share a family.
fn assign_parameters(roles: &mut [Role], signature: &Signature) -> Vec<Family> {
    let mut holders: Vec<(Name, Vec<Name>)> = Vec::new();
    for role in roles.iter() {
        let start = &role.steps[0];
        for variable in start.gained.iter().filter(|&name| start.assigned.iter().all(|(other, _)| other != name)) {
            match holders.iter_mut().find(|(name, _)| name == variable) {
                Some((_, principals)) => principals.push(role.principal.clone()),
                None => holders.push((variable.clone(), vec![role.principal.clone()])),
            }
        }
    }
    // The order of declaration, which the symbol table keeps, pairs up the variables of different sets of roles.
    holders.sort_by_key(|(name, _)| signature.get(name).map(std::ptr::from_ref));

    let mut families: Vec<Family> = Vec::new();
    let mut taken: FxHashSet<(usize, &[Name])> = FxHashSet::default();
    let mut origins: FxHashMap<&Name, Origin> = FxHashMap::default();
    for (variable, principals) in &holders {
        let Some(symbol) = signature.get(variable) else { continue };
        let secret = symbol.has(Property::Crypto);
        let origin = if signature.is_principal(variable) {
            Origin::Principal
        } else if principals.len() > 1 {
            let fits = |&i: &usize| families[i].ty == symbol.ty && families[i].secret == secret;
            let free = (0..families.len()).filter(fits).find(|&i| !taken.contains(&(i, principals)));
            let family = free.unwrap_or_else(|| {
                families.push(Family { name: format!("{variable}'").into(), ty: symbol.ty.clone(), secret });
                families.len() - 1
            });
            taken.insert((family, principals));
            Origin::LongTerm { family, holders: principals.clone() }
        } else if secret || symbol.has(Property::Fresh) {
            Origin::New
        } else {
            Origin::Public
        };
        origins.insert(variable, origin);
    }

    for role in roles {
        let held = &role.steps[0].gained;
        let parameter =
            |variable: &Name| Some(Parameter { variable: variable.clone(), origin: origins.get(variable)?.clone() });
        let is_given = |name: &&Name| role.steps[0].assigned.iter().all(|(other, _)| other != *name);
        let mut parameters: Vec<Parameter> = held.iter().filter(is_given).filter_map(parameter).collect();
        let mut partners: Vec<Name> = Vec::new();
        for parameter in &parameters {
            if let Origin::LongTerm { holders, .. } = &parameter.origin {
                let new: Vec<_> =
                    holders.iter().filter(|h| !held.contains(h) && !partners.contains(h)).cloned().collect();
                partners.extend(new);
            }
        }
        parameters.extend(partners.into_iter().map(|variable| Parameter { variable, origin: Origin::Partner }));
        parameters.sort_by_key(|parameter| !matches!(parameter.origin, Origin::Principal | Origin::Partner));
        role.parameters = parameters;
    }
    families
}
