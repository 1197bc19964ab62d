//! Sorts, operators and equations from the symbols and axioms.

use cil::algebra::permutes;
use cil::export::ExportError;
use cil::names::one_line;
use cil::prelude::{ATOM, BITWISE, CAT, EXP, FIELD, KAP, KAS, KEYPAIR, OBJECT, PK, PRINCIPAL, SD, SE, SK, TRUE};
use cil::roles::Origin;
use cil::{Axiom, Law, Name, Property, Symbol, Term};

use crate::model::{Model, unsupported};
use crate::syntax::{Conditions, Module, call, join, set};
use crate::{analysis, library};

/// The module with all that the protocol declares outside its environments.
pub fn protocol(model: &Model) -> Result<String, ExportError> {
    let Model { spec, syntax, .. } = model;
    let mut module = Module::default();
    for library in &model.modules {
        module.declare(format!("including {}", library.name));
    }
    for ty in model.theory.types().into_iter().filter(|ty| !library::TYPES.contains(&ty.name.as_str())) {
        let is = |of| model.theory.signature.is_subtype(&ty.name, of);
        let bits = if model.uses_bits() && is(ATOM) && !is(PRINCIPAL) { "Bits < " } else { "" };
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
        key_pairs(model, &mut module);
    }
    laws(model, &mut module, &spec.axioms, &[])?;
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
    let equations = model.theory.equations(crate::model::axioms(model.spec));
    let rewrites = |term: &Term| equations.iter().any(|(left, _)| left.head == term.head && left.args.len() == 1);
    let terms = model.roles.roles.iter().flat_map(|role| &role.steps).flat_map(|step| step.terms());
    !model.spec.any_atom.is_empty()
        || crate::model::axioms(model.spec).any(|axiom| axiom.source.is_some())
        || terms.flat_map(Term::subterms).any(|term| model.theory.may_cancel(term) || rewrites(term))
}

fn function(model: &Model, module: &mut Module, symbol: &Symbol, is_loose: bool) {
    let Model { syntax, theory, .. } = model;
    let name = syntax.name(&symbol.name);
    let is_key = |position| position == 0 && (symbol.name == SE || symbol.name == SD);
    let types: Vec<&str> = (0..).zip(&symbol.args).map(|(i, ty)| if is_key(i) { ATOM } else { ty }).collect();
    let (is_assoc, is_comm) = (symbol.has(Property::Assoc), symbol.has(Property::Comm));
    let sort = |ty| match theory.signature.is_subtype(ty, FIELD) {
        true if is_assoc || is_loose && !theory.signature.is_subtype(ty, PRINCIPAL) => FIELD,
        _ => ty,
    };
    let attributes = match (types.len(), is_assoc, is_comm) {
        (2, true, true) => " [assoc comm]",
        (2, true, false) => " [assoc]",
        (2, false, true) => " [comm]",
        _ => "",
    };
    let domain: String = types.iter().map(|ty| syntax.name(sort(ty)) + " ").collect();
    let range = if BITWISE.contains(&symbol.name.as_str()) { "Bits".into() } else { syntax.name(&symbol.ty) };
    module.declare(format!("op {name} : {domain}-> {range}{attributes}"));

    let args: Vec<String> = (1..=types.len()).map(|position| format!("X'{position}")).collect();
    let term = call(&name, args.iter().cloned());
    let is_secret = args.is_empty() && symbol.has(Property::Crypto) && !symbol.has(Property::Exposed);
    let owners = theory.signature.owners(symbol).map_or(vec![None], |owners| owners.into_iter().map(Some).collect());
    for owner in owners.into_iter().filter(|_| !is_secret) {
        let mut conditions = Conditions::default();
        if let Some(position) = owner {
            conditions.require(format!("secrets({}) in Known", args[position]));
        }
        for (arg, &ty) in args.iter().zip(&types) {
            if sort(ty) != ty {
                conditions.require(format!("{arg} :: {}", syntax.name(ty)));
            }
            conditions.require(format!("Known |- {arg}"));
        }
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
    let mut made: Vec<&Name> = Vec::new();
    for role in &model.roles.roles {
        let at_start = role.parameters.iter().filter(|parameter| parameter.origin == Origin::New);
        for variable in at_start.map(|new| &new.variable).chain(role.steps.iter().flat_map(|step| &step.fresh)) {
            if !made.contains(&variable) {
                made.push(variable);
            }
        }
    }
    for variable in made {
        let maker = syntax.maker(variable);
        module.declare(format!("op {maker} : Agent -> {}", syntax.name(model.type_of(variable))));
        if !theory.signature.has(variable, Property::Crypto) {
            module.variable("Run", "Agent");
            module.define(&format!("builds(Known, {maker}(Run))"), "true");
        }
    }
    for family in &model.roles.families {
        let name = syntax.family(&family.name);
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

/// Fits the principals' own keys into the library's module of key pairs.
fn key_pairs(model: &Model, module: &mut Module) {
    let name = |function| model.syntax.name(function);
    if model.theory.has(PK) {
        module.comment("A principal's keys are each other's opposites.");
        for (key, opposite) in [(name(PK), name(SK)), (name(SK), name(PK))] {
            module.define(&format!("paired({key}(X'1))"), &format!("{opposite}(X'1)"));
            module.define(&format!("has-half({key}(X'1))"), "false");
        }
    }
    if model.theory.has(KEYPAIR) {
        let mut conditions = Conditions::default();
        conditions.require("X'1 in opposites(X'2)".into());
        module.equation(&format!("{}(X'1, X'2)", name(KEYPAIR)), &name(TRUE), &conditions);
    }
}

/// Writes axioms as equations, and as ways for the attacker to learn more. The `earlier` ones are written already.
pub fn laws(model: &Model, module: &mut Module, axioms: &[Axiom], earlier: &[Axiom]) -> Result<(), ExportError> {
    let Model { syntax, theory, .. } = model;
    let refuse = |axiom: &Axiom, why: &str| {
        let text = axiom.source.as_ref().map_or_else(|| axiom.law.to_string(), |source| one_line(&source.text));
        Err(unsupported(format!("the axiom `{text}`, which {why}")))
    };
    let is_rearranged =
        |term: &Term| term.head == EXP || term.head == KAS && term.args.first().is_some_and(|half| half.head != KAP);
    let mut equations: Vec<(String, String)> = Vec::new();
    for (index, axiom) in axioms.iter().enumerate() {
        match &axiom.law {
            Law::Other(_) => return refuse(axiom, "is not a plain equation"),
            Law::Equation { left, right } if permutes(&theory.signature, left, right) => {
                return refuse(axiom, "only permutes its variables; declare a commutative function COMM instead");
            }
            Law::Equation { left: matched, .. } | Law::Invertible { term: matched, .. }
                if matched.subterms().any(is_rearranged) =>
            {
                return refuse(axiom, "looks inside a power or a key agreement");
            }
            Law::Equation { left, right } if theory.covers(left) => {
                equations.push((syntax.pattern(left), syntax.term(right)));
            }
            Law::Keypair(one, other) => {
                let clashes = |key: &Term| {
                    let pairs = earlier.iter().chain(&axioms[..index]).filter(|a| matches!(a.law, Law::Keypair(..)));
                    pairs.flat_map(|pair| pair.law.terms()).any(|paired| paired.head == key.head)
                        || [PK, SK].contains(&key.head.as_str())
                };
                let mut heads = [one.head.as_str(), &other.head];
                heads.sort_unstable();
                if heads == [PK, SK] && one.args == other.args {
                    continue;
                }
                let variables = |key| theory.variables([key]).into_iter().collect::<std::collections::BTreeSet<_>>();
                if clashes(one) || clashes(other) || variables(one) != variables(other) {
                    return refuse(axiom, "may give one key several opposites");
                }
                for (key, opposite) in [(one, other), (other, one)] {
                    equations.push((format!("paired({})", syntax.term(key)), syntax.term(opposite)));
                }
            }
            Law::Equation { .. } | Law::Invertible { .. } => continue,
        }
        model.declare_variables(module, axiom.law.terms());
    }
    if !equations.is_empty() {
        module.comment("The axioms.");
    }
    equations.iter().for_each(|(left, right)| module.define(left, right));
    analysis::write(model, module, axioms, earlier)
}
