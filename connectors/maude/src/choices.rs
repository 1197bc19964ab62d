//! The finite set of values that the attacker tries for each variable, in one environment.

use cil::prelude::{BITWISE, CAT, EXP, ZERO};
use cil::roles::Role;
use cil::{Environment, Name, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::environment::plays;
use crate::flow::{Flow, Leaf, chosen_variables};
use crate::model::Model;
use crate::module::Module;
use crate::syntax::{join, set};

/// How many times a forged value may contain another.
pub const FORGING_DEPTH: usize = 2;
/// The most places that the attacker fills in a forged value. The choices for them multiply.
pub const FORGED_PLACES: usize = 8;
/// The most values that the attacker makes for one class of variables and one type.
pub const OWN_VALUES: usize = 2;

pub fn write(model: &Model, module: &mut Module, environment: &Environment) {
    let flow = &Flow::new(model, environment);
    let mut choices = Choices { model, environment, flow, module, written: FxHashMap::default() };
    choices.module.comment("The bound on the attacker: the values that it tries for each variable of each role.");
    for role in &model.roles.roles {
        for variable in chosen_variables(model, role) {
            let Some(index) = choices.flow.variable_of(role, variable) else { continue };
            let depth = if is_used_again(role, variable) { FORGING_DEPTH } else { 0 };
            let values = choices.of_variable(index, depth, &[]);
            choices.module.define(&format!("{}(Known)", model.syntax.choices(&role.principal, variable)), &values);
        }
    }
}

/// Does the run do more with the value than take it in once and pass it on in clear? If not, it gains the attacker
/// nothing to forge a particular one.
fn is_used_again(role: &Role, variable: &Name) -> bool {
    let count = |term: &Term| term.subterms().filter(|part| part.head == *variable).count();
    let all: usize = role.steps.iter().flat_map(|step| step.terms()).map(count).sum();
    let sent = role.steps.iter().flat_map(|step| &step.sends).flat_map(|message| &message.fields);
    let in_clear = sent.flat_map(Term::items).filter(|item| item.head == *variable).count();
    all - in_clear > usize::from(role.steps.iter().any(|step| step.learned.contains(variable)))
}

struct Choices<'c> {
    model: &'c Model<'c>,
    environment: &'c Environment,
    flow: &'c Flow<'c>,
    module: &'c mut Module,
    /// The results of `of_variable`.
    written: FxHashMap<(usize, usize, Vec<usize>), String>,
}

impl Choices<'_> {
    /// `enclosing` are the variables whose forged values this one is a part of.
    fn of_variable(&mut self, variable: usize, depth: usize, enclosing: &[usize]) -> String {
        let key = (variable, depth, enclosing.to_vec());
        if let Some(values) = self.written.get(&key) {
            return values.clone();
        }
        let flow = self.flow;
        let ty = flow.variables[variable].ty;
        let fits = |term: &&Term| {
            let is_subtype = |a, b| self.model.theory.signature.is_subtype(a, b);
            let is_principal = matches!(flow.leaf(term), Some(Leaf::Principal));
            is_subtype(flow.type_of(term), ty)
                || is_principal && is_subtype(ty, flow.type_of(term))
                || flow.is_reducible(term)
                || [ZERO, EXP].contains(&term.head.as_str())
        };
        let shapes: Vec<&Term> = flow.class(variable).flat_map(|member| &member.shapes).filter(fits).collect();
        let solutions: Vec<&Term> = flow.class(variable).flat_map(|member| &member.solutions).filter(fits).collect();
        let forges = depth > 0 && !enclosing.iter().any(|&outer| flow.same_class(outer, variable));
        let enclosing = [enclosing, &[variable]].concat();

        let mut values = self.own_values(variable, enclosing.len() == 1);
        for &term in shapes.iter().chain(&solutions) {
            if term.args.is_empty() {
                values.push(self.instances(term, 0, &enclosing));
                continue;
            }
            // Bits are computed where they are needed, and may stay hidden in a larger sum.
            let is_bits = BITWISE.contains(&term.head.as_str());
            if !is_bits || enclosing.len() == 1 {
                let seen = if flow.is_reducible(term) && !is_bits { "parts(Known)" } else { "compounds(Known)" };
                // A rule tells the types apart by itself, but in a forged value the choices multiply first.
                values.push(if enclosing.len() == 1 { seen.into() } else { self.of_type(ty, seen) });
            }
            if forges && term.subterms().filter(|part| flow.leaf(part).is_some()).nth(FORGED_PLACES).is_none() {
                let instances = self.instances(term, if is_bits { 0 } else { depth - 1 }, &enclosing);
                values.push(if is_bits { instances } else { format!("derivable(Known, {instances})") });
            }
        }
        let mut seen = FxHashSet::default();
        let values = set(values.iter().filter(|&value| value != "none" && seen.insert(value)).cloned());
        self.written.entry(key).or_insert(values).clone()
    }

    /// The members of a set that are of this type.
    fn of_type(&mut self, ty: &str, values: &str) -> String {
        let sort = self.model.syntax.name(ty);
        self.module.declare_once(format!("eq apply('only-{sort}, X:{sort}) = X:{sort}"));
        format!("each('only-{sort}, {values})")
    }

    /// The attacker's new values for a variable's class: one of each type, or more where runs may have to differ.
    /// They are interchangeable, so the first variable of a class that `is_picked` in one run only needs just one.
    fn own_values(&mut self, variable: usize, is_picked: bool) -> Vec<String> {
        let (flow, syntax) = (self.flow, &self.model.syntax);
        let picks: usize = flow.class(variable).map(|member| member.picks).sum();
        let first = flow.class(variable).find(|member| member.picks > 0);
        let is_first =
            is_picked && first.is_some_and(|first| first.picks == 1 && first.name == flow.variables[variable].name);
        let count = if !is_first && flow.class(variable).any(|member| member.compared) {
            picks.clamp(1, OWN_VALUES)
        } else {
            1
        };
        let mut types: Vec<&str> = Vec::new();
        let mut values = Vec::new();
        for member in flow.class(variable) {
            if types.contains(&member.ty)
                || !self.model.theory.signature.is_subtype(member.ty, flow.variables[variable].ty)
            {
                continue;
            }
            types.push(member.ty);
            let stem = member.name.rsplit('.').next().unwrap_or_default();
            for number in 1..=count {
                let suffix = if number > 1 { format!("-{number}") } else { String::new() };
                let name = syntax.tokens.coined(&format!("own {}", member.name), &format!("fake-{stem}{suffix}"));
                self.module.attacker_value(&name, &syntax.name(member.ty));
                values.push(name);
            }
        }
        values
    }

    /// The set of a term's instances.
    fn instances(&mut self, term: &Term, depth: usize, enclosing: &[usize]) -> String {
        let syntax = &self.model.syntax;
        match self.flow.leaf(term) {
            Some(Leaf::Variable(variable)) => self.of_variable(variable, depth, enclosing),
            Some(Leaf::Principal) => "principals".into(),
            Some(Leaf::Made(principal, variable)) => {
                let role = self.model.roles.played_by(principal);
                let agents = self.environment.agents.iter().filter(|agent| role.is_some_and(|role| plays(agent, role)));
                set(agents.map(|agent| format!("{}({})", syntax.tokens.maker(variable), syntax.agent(&agent.name))))
            }
            None if term.args.is_empty() => syntax.term(term),
            None => {
                let function = match term.head.as_str() {
                    CAT => CAT.into(),
                    family if family.ends_with('\'') => syntax.tokens.family(family),
                    function => syntax.name(function),
                };
                let args = join(term.args.iter().map(|arg| self.instances(arg, depth, enclosing)), ", ");
                format!("each('{function}, {args})")
            }
        }
    }
}
