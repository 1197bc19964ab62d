//! Sorts and operators from the symbols, and what the attacker can build with them.

use cil::export::ExportError;
use cil::prelude::{ATOM, BITWISE, CAT, FIELD, OBJECT, PRINCIPAL};
use cil::roles::{Role, Step};
use cil::{Name, Property, Symbol, Term};
use rustc_hash::FxHashSet;

use crate::model::{Model, axioms};
use crate::module::{Conditions, Module};
use crate::syntax::{call, join, set};
use crate::{laws, library};

/// The module with all that the protocol declares outside its environments.
pub fn protocol(model: &Model) -> Result<String, ExportError> {
    let Model { spec, syntax, .. } = model;
    let mut module = Module::default();
    for library in &model.modules {
        module.declare(format!("including {}", library.name));
    }
    for ty in model.theory.types().into_iter().filter(|ty| !library::TYPES.contains(&ty.name.as_str())) {
        let is = |of| model.theory.signature.is_subtype(&ty.name, of);
        let bits = if model.theory.has_bits() && is(ATOM) && !is(PRINCIPAL) { "Bits < " } else { "" };
        let name = syntax.name(&ty.name);
        module.declare(format!("sort {name} .  subsorts {bits}{name} < {}", syntax.name(&ty.ty)));
    }
    for role in &model.roles.roles {
        module.declare(format!("op {} : -> RoleName", syntax.name(&role.name)));
    }
    let is_local = |name: &Name| spec.environments.iter().any(|environment| environment.symbols.contains(name));
    functions(model, &mut module, |name| !is_local(name));
    made_values(model, &mut module);
    if model.uses(&library::KEY_PAIRS) {
        laws::key_pairs(model, &mut module);
    }
    laws::write(model, &mut module, &spec.axioms, &[])?;
    Ok(module.finish(&model.module_name("TERMS")))
}

/// Declares the chosen functions and constants, and says how the attacker builds each.
pub fn functions(model: &Model, module: &mut Module, is_chosen: impl Fn(&Name) -> bool) {
    let in_library = |name: &str| name == CAT || model.modules.iter().any(|module| module.functions.contains(&name));
    let chosen: Vec<_> = model.theory.functions().filter(|f| is_chosen(&f.name) && !in_library(&f.name)).collect();
    module.variable("Known", "Set");
    if !chosen.is_empty() {
        module.comment("What the attacker can build.");
    }
    let is_loose = values_may_leave_their_types(model);
    for symbol in chosen {
        function(model, module, symbol, is_loose);
    }
}

/// Can a run pass a function an argument that is not of the declared type? Maude would make no message of that.
fn values_may_leave_their_types(model: &Model) -> bool {
    let theory = &model.theory;
    let equations = theory.equations(axioms(model.spec));
    let rewrites = |term: &Term| equations.iter().any(|(left, _)| left.head == term.head && left.args.len() == 1);
    let misfits = |(value, ty): (&Term, &str)| !theory.signature.is_subtype(theory.type_of(value), ty);
    let has_misfit = |term: &Term| {
        let declared = theory.signature.get(&term.head).into_iter().flat_map(|function| &function.args);
        term.args.iter().zip(declared.map(Name::as_str)).any(misfits)
    };
    let steps = || model.roles.roles.iter().flat_map(|role| &role.steps);
    let mut terms = steps().flat_map(Step::terms).flat_map(Term::subterms);
    !model.spec.any_atom.is_empty()
        || axioms(model.spec).any(|axiom| axiom.source.is_some())
        || steps().flat_map(|step| &step.assigned).any(|(variable, value)| misfits((value, model.type_of(variable))))
        || terms.any(|term| theory.may_cancel(term) || rewrites(term) || has_misfit(term))
}

fn function(model: &Model, module: &mut Module, symbol: &Symbol, is_loose: bool) {
    let Model { syntax, theory, .. } = model;
    let name = syntax.name(&symbol.name);
    let (is_assoc, is_comm) = (symbol.has(Property::Assoc), symbol.has(Property::Comm));
    let sort = |ty: &Name| {
        syntax.name(if (is_assoc || is_loose) && theory.signature.is_subtype(ty, FIELD) { FIELD } else { ty })
    };
    let attributes = match (symbol.args.len(), is_assoc, is_comm) {
        (2, true, true) => " [assoc comm]",
        (2, true, false) => " [assoc]",
        (2, false, true) => " [comm]",
        _ => "",
    };
    let domain: String = symbol.args.iter().map(|ty| sort(ty) + " ").collect();
    let range = if BITWISE.contains(&symbol.name.as_str()) { "Bits".into() } else { syntax.name(&symbol.ty) };
    module.declare(format!("op {name} : {domain}-> {range}{attributes}"));

    let args: Vec<String> = (1..=symbol.args.len()).map(|position| format!("X'{position}")).collect();
    let term = call(&name, args.iter().cloned());
    let is_secret = args.is_empty() && symbol.has(Property::Crypto) && !symbol.has(Property::Exposed);
    let owners = theory.signature.owners(symbol).map_or(vec![None], |owners| owners.into_iter().map(Some).collect());
    for owner in owners.into_iter().filter(|_| !is_secret) {
        let mut conditions = Conditions::default();
        if let Some(position) = owner {
            conditions.require(format!("secrets({}) in Known", args[position]));
        }
        args.iter().for_each(|arg| conditions.require(format!("Known |- {arg}")));
        module.equation(&format!("builds(Known, {term})"), "true", &conditions);
    }
    if !args.is_empty() {
        args.iter().for_each(|arg| module.variable(arg, OBJECT));
        module.define(&format!("arguments({term})"), &set(args.iter().cloned()));
        module.define(&format!("apply('{name}, {})", join(args, ", ")), &term);
    }
}

/// The values that runs make, and the long-term values that they share.
fn made_values(model: &Model, module: &mut Module) {
    let Model { syntax, theory, .. } = model;
    let mut declared = FxHashSet::default();
    for variable in model.roles.roles.iter().flat_map(Role::made).filter(|&variable| declared.insert(variable)) {
        let maker = syntax.tokens.maker(variable);
        module.declare(format!("op {maker} : Agent -> {}", syntax.name(model.type_of(variable))));
        if !theory.signature.has(variable, Property::Crypto) {
            module.variable("Run", "Agent");
            module.define(&format!("builds(Known, {maker}(Run))"), "true");
        }
    }
    for family in &model.roles.families {
        let name = syntax.tokens.family(&family.name);
        module.declare(format!("op {name} : Set -> {}", syntax.name(&family.ty)));
        module.variable("X'1", OBJECT);
        let mut conditions = Conditions::default();
        if family.secret {
            conditions.require("secrets(X'1) in Known".into());
        }
        let value = format!("{name}(X'1 & Rest:Set)");
        module.equation(&format!("builds(Known, {value})"), "true", &conditions);
        module.define(&format!("arguments({value})"), "X'1 & Rest:Set");
        module.define(&format!("apply('{name}, Rest:Set)"), &format!("{name}(Rest:Set)"));
        module.define(
            &format!("apply('{name}, Rest:Set, X'1, More:Tuple)"),
            &format!("apply('{name}, Rest:Set & X'1, More:Tuple)"),
        );
    }
}
