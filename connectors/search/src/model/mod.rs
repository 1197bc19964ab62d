//! One scenario of a protocol, compiled for the search.
//!
//! Each role becomes a [`Template`]: a block of terms that is copied to make a run. Rewrite rules are compiled away.
//! An application that some instance could rewrite is replaced by a variable and an [`Eval`], which the search splits
//! into its variants, so all other terms are in normal form under every substitution. What the attacker gets from a
//! law is a [`Destructor`] if it is a part of what the attacker has, a [`Lowering`] if that is the base of a power, and
//! else an oracle: a template of one step that receives the premises and sends the result.

mod ability;
mod build;
mod contents;
mod flows;
mod laws;
mod lowerings;
mod meanings;
mod mixes;
mod partners;
mod raisings;
mod seen;
mod settings;
mod simulate;
mod sources;
mod symbols;
mod templates;
mod typing;
mod uncovered;

use cil::roles::{Role, Roles};
use cil::theory::Theory;
use cil::{Environment, Name, Spec};

pub use laws::{Destructor, Rewrite};
pub use lowerings::Lowering;
pub use mixes::{Given, Mix};
pub use sources::{Depth, Source, Sources};
pub use symbols::{Access, Symbol, Symbols};
pub use uncovered::uncovered_law;

use crate::terms::{Block, Head, Kind, Sort, Sorts, Store, Term};

pub struct Model<'a> {
    pub spec: &'a Spec,
    pub roles: &'a Roles,
    pub theory: &'a Theory<'a>,
    /// An index into `Spec::environments`.
    pub environment: Option<usize>,
    pub untyped: bool,
    /// Holds every template and rule. Each search works on a clone.
    pub store: Store,
    pub sorts: Sorts,
    pub symbols: Symbols,
    /// The values that the attacker knows whatever they are.
    pub known: Sort,
    /// The classes that have no values in this scenario.
    pub absent: Sort,
    /// The roles in their own order, and then the oracles.
    pub templates: Vec<Template>,
    pub rewrites: Vec<Rewrite>,
    pub destructors: Vec<Destructor>,
    pub lowerings: Vec<Lowering>,
    /// See `raisings`.
    pub raisings: Option<Vec<Term>>,
    /// Does the argument of `backward::divisors` hold?
    pub may_divide: bool,
    /// The heads of the exponents that runs take off what they pass on. That of a variable stands for all.
    pub loose: Vec<Head>,
    pub sources: Sources,
    pub agents: Vec<Agent>,
    /// The principals that an environment declares.
    pub principals: Vec<Head>,
    /// A law that the search does not cover, so that finding no attack shows nothing.
    pub uncovered: Option<String>,
    /// The doubt about any public long-term value whose type has constants, for when a step is never taken.
    pub open_setting: Option<String>,
    pub allows: Oddities,
    /// Those that have shown in what is compiled so far.
    needs: Oddities,
}

/// Rare things that show only in the compiled roles, and change how those and the laws have to be compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Oddities {
    /// A run may apply a function to a value of another type than it is declared for. See `typing`.
    pub loose_laws: bool,
    /// Even an unguessable value can be in a term before it is made. See `partners`.
    pub early_values: bool,
    /// An operand of `xor` may be no atom. See `backward::reading`.
    pub wide_sums: bool,
}

#[derive(Debug, Default)]
pub struct Template {
    pub block: Block,
    /// Parents come first, and each step is followed by all that are below it.
    pub steps: Vec<Step>,
    /// For an oracle, the application that the attacker makes.
    pub application: Option<Term>,
}

#[derive(Debug, Default)]
pub struct Step {
    pub parent: Option<usize>,
    /// The number of steps before it.
    pub depth: usize,
    /// The first step after it that is not below it.
    pub end: usize,
    /// The address after the last term that it or a step before it builds.
    pub top: u32,
    /// Has the run sent or received, here or earlier?
    pub active: bool,
    pub demands: Demands,
    pub sends: Vec<Term>,
    /// The variables that a trace must give values for.
    pub bindings: Vec<(Name, Term)>,
    /// The slots that it fills.
    pub gained: Vec<(Name, Term)>,
    /// The principals that count as held from here on.
    pub principals: Vec<(Name, Term)>,
    /// What breaks each goal that is a statement about this state, by the goal's index.
    pub refutations: Vec<(usize, Demands)>,
}

/// What must hold for something to happen.
#[derive(Debug, Default)]
pub struct Demands {
    /// The attacker knows these beforehand.
    pub known: Vec<Term>,
    /// The attacker has the secrets that these PRIVATE or SHARED applications need.
    pub owned: Vec<Term>,
    pub conditions: Vec<Condition>,
    /// Inner applications come first.
    pub evals: Vec<Eval>,
}

#[derive(Debug)]
pub enum Condition {
    Equal(Term, Term),
    Differ(Term, Term),
    Less(Term, Term),
    Fits(Term, Sort),
    /// No rule rewrites this application at its root.
    Normal(Term),
    /// All the conditions of one of the lists.
    Either(Vec<Vec<Condition>>),
}

/// `value` is the normal form of `application`, whose arguments are in normal form.
#[derive(Clone, Copy, Debug)]
pub struct Eval {
    pub value: Term,
    pub application: Term,
}

/// An `AGENT` of an environment.
#[derive(Debug)]
pub struct Agent {
    pub name: Name,
    pub role: usize,
    /// What a run must meet to be this agent.
    pub demands: Demands,
    /// The agents that finish before it starts.
    pub after: Vec<usize>,
    /// An earlier agent that differs from it in name only.
    pub twin: Option<usize>,
}

impl<'a> Model<'a> {
    /// Fails, with the cause, if the protocol is beyond the limits of the term representation.
    pub fn new(
        spec: &'a Spec,
        roles: &'a Roles,
        theory: &'a Theory<'a>,
        environment: Option<usize>,
        untyped: bool,
        uncovered: Option<String>,
    ) -> Result<Model<'a>, String> {
        let empty = |allows| Model {
            spec,
            roles,
            theory,
            environment,
            untyped,
            store: Store::default(),
            sorts: Sorts::default(),
            symbols: Symbols::default(),
            known: Sort::NONE,
            absent: Sort::NONE,
            templates: Vec::new(),
            rewrites: Vec::new(),
            destructors: Vec::new(),
            lowerings: Vec::new(),
            raisings: None,
            may_divide: !theory.has(cil::prelude::XOR),
            loose: Vec::new(),
            sources: Sources::default(),
            agents: Vec::new(),
            principals: Vec::new(),
            uncovered: uncovered.clone(),
            open_setting: None,
            allows,
            needs: allows,
        };
        let mut model = empty(Oddities::default());
        model.compile_templates()?;
        while model.needs != model.allows {
            model = empty(model.needs);
            model.compile_templates()?;
        }
        model.uncovered = model.uncovered.take().or_else(|| model.tested_setting());
        model.open_setting = model.any_setting();
        model.order_agents();
        model.index_sources();
        model.raisings = model.find_raisings();
        model.loose = model.find_loose_exponents();
        model.store.commit();
        if model.symbols.len() > Head::MAX_SYM {
            return Err(format!("a protocol with more than {} names", Head::MAX_SYM));
        }
        Ok(model)
    }

    /// Compiles the symbols, the laws and the roles.
    fn compile_templates(&mut self) -> Result<(), String> {
        self.declare_symbols()?;
        let oracles = self.compile_laws();
        (0..self.roles.roles.len()).for_each(|role| self.compile_role(role));
        let mut roles = self.roles.roles.iter().zip(&self.templates);
        self.needs.early_values |= roles.any(|(role, template)| self.acts_before_naming(role, template));
        oracles.iter().for_each(|oracle| self.compile_oracle(oracle));
        Ok(())
    }

    pub fn scenario(&self) -> Option<&'a Environment> {
        self.environment.map(|index| &self.spec.environments[index])
    }

    /// `None` for an oracle.
    pub fn role(&self, template: usize) -> Option<&'a Role> {
        self.roles.roles.get(template)
    }

    /// What `DESPITE OLD` can take from a run that stands at this step.
    pub fn leak(&self, template: usize, step: usize, variable: &str) -> Option<Term> {
        self.role(template).filter(|role| role.steps[step].is_final)?;
        self.templates[template].slot(step, variable)
    }

    /// The template and the first step that have the term. `None` for a part of a law.
    pub fn place_of(&self, term: Term) -> Option<(usize, usize)> {
        let template = self.templates.partition_point(|template| template.block.start <= term.0).checked_sub(1)?;
        let steps = &self.templates[template].steps;
        Some((template, steps.partition_point(|step| step.top <= term.0))).filter(|&(_, step)| step < steps.len())
    }

    /// Is the template an INVERT whose terms may rewrite? The interpreter applies one only to terms of its own shape.
    pub fn inverts_a_variant(&self, template: usize) -> bool {
        let Template { application, steps, .. } = &self.templates[template];
        self.role(template).is_none() && application.is_none() && !steps[0].demands.evals.is_empty()
    }

    /// Has this term of a template another value in each run?
    pub fn is_unique(&self, term: Term) -> bool {
        let (store, term) = (&self.store, self.store.follow(term));
        let is_name = |term| store.kind(term) == Kind::Name;
        match store.kind(term) {
            Kind::Free => !store.is_large(term) && store.args(term).into_iter().any(|arg| self.is_unique(arg)),
            Kind::Exp => store.head(store.arg(term, 0)).kind() == Kind::Free && is_name(store.arg(term, 1)),
            _ => is_name(term),
        }
    }

    pub fn role_played_by(&self, principal: &str) -> Option<usize> {
        self.roles.roles.iter().position(|role| role.principal == principal)
    }
}

impl Template {
    /// Is `step` the same as `ancestor`, or below it?
    pub fn passes(&self, step: usize, ancestor: usize) -> bool {
        (ancestor..self.steps[ancestor].end).contains(&step)
    }

    /// This step and those before it, the latest first.
    pub fn history(&self, step: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(step), |&step| self.steps[step].parent)
    }

    /// The value of a slot after this step.
    pub fn slot(&self, step: usize, variable: &str) -> Option<Term> {
        let mut gained = self.history(step).flat_map(|step| &self.steps[step].gained);
        gained.find(|(name, _)| name == variable).map(|&(_, term)| term)
    }

    /// The value of a slot, or of a principal with whom the run shares a long-term value.
    pub fn value(&self, step: usize, name: &Name) -> Option<Term> {
        let partner = || self.principals(step).find(|(held, _)| held == name).map(|&(_, term)| term);
        self.slot(step, name).or_else(partner)
    }

    /// The principals that count as held after this step.
    pub fn principals(&self, step: usize) -> impl Iterator<Item = &(Name, Term)> {
        self.history(step).flat_map(|step| &self.steps[step].principals)
    }

    /// The principal who plays the role.
    pub fn player(&self) -> Term {
        self.steps[0].gained[0].1
    }
}

impl std::ops::Add<crate::terms::Shift> for Eval {
    type Output = Eval;
    fn add(self, shift: crate::terms::Shift) -> Eval {
        Eval { value: self.value + shift, application: self.application + shift }
    }
}
