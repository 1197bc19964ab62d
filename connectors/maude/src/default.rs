//! The environment that an export gives a protocol which has none.

use cil::names::Namer;
use cil::prelude::{SERVER, XOR};
use cil::roles::{Origin, Role, RoleError, Roles};
use cil::theory::Theory;
use cil::{Agent, Environment, Name, Property, Spec, Statement, Status, Symbol, Term};

const MAX_LEARNED_NAMES: usize = 3;
const PEOPLE: [&str; 8] = ["Alice", "Bob", "Carol", "Dave", "Irene", "Olga", "Rita", "Sam"];

/// Adds an environment with one run of each role, each by an honest principal of its own, and an exposed principal.
///
/// With two roles the attacker picks the partners that a run starts with. With more they are the intended ones, which
/// keeps the search small. For the same reason, if they use `xor` or learn more than three names between them, nobody
/// is exposed, and one principal plays all the roles of its type unless the protocol has assumptions.
pub fn with_default_environment(spec: &Spec) -> Result<Spec, RoleError> {
    let roles = Roles::new(spec)?;
    let theory = Theory::new(spec, &roles);
    let mut namer = Namer::new(spec.symbols.iter().map(|symbol| symbol.name.as_str()), false);
    let mut symbols: Vec<Symbol> = Vec::new();
    let mut declare = |stem: &str, ty: &str, props| {
        let name: Name = namer.fresh(stem).into();
        symbols.push(Symbol {
            name: name.clone(),
            status: Status::Op,
            args: vec![],
            ty: ty.into(),
            props,
            written: None,
        });
        Term::name(name)
    };
    let type_of = |variable: &Name| theory.type_of(&Term::name(variable.clone()));

    let steps = || roles.roles.iter().flat_map(|role| &role.steps);
    let learned = steps().flat_map(|step| &step.learned).filter(|name| theory.signature.is_principal(name)).count();
    let is_large = roles.roles.len() > 2 && (learned > MAX_LEARNED_NAMES || theory.has(XOR));
    let doubles = is_large && steps().all(|step| step.assumed.is_empty());

    let mut cast: Vec<(&Name, Term)> = Vec::new();
    let principals = spec.slots.iter().map(|slot| &slot.variable).filter(|name| theory.signature.is_principal(name));
    let mut types: Vec<&str> = Vec::new();
    for variable in principals {
        if cast.iter().all(|(other, _)| *other != variable) {
            let person = PEOPLE.into_iter().find(|person| person[..1] == variable[..1]);
            let stem = person.map_or_else(|| format!("honest{variable}"), String::from);
            let named = roles.roles.iter().find_map(|role| assumed_name(&theory, role, variable));
            let double = cast.iter().find(|(other, _)| doubles && type_of(other) == type_of(variable));
            let named = named.or(double.map(|(_, principal)| principal.clone()));
            cast.push((variable, named.unwrap_or_else(|| declare(&stem, type_of(variable), Vec::new()))));
            types.push(type_of(variable));
        }
    }
    types.sort_unstable();
    types.dedup();
    types.retain(|ty| !(theory.has_honest_servers && theory.signature.is_subtype(ty, SERVER)));
    for &ty in &types {
        if !is_large && !types.iter().any(|&other| other != ty && theory.signature.is_subtype(other, ty)) {
            declare("Mallory", ty, vec![Property::Exposed]);
        }
    }

    let agent = |role: &Role| {
        let given = role.starting(Origin::Principal).take(if roles.roles.len() > 2 { usize::MAX } else { 1 });
        let bindings = given.filter_map(|given| cast.iter().find(|(variable, _)| *variable == given));
        let bindings = bindings.map(|(variable, value)| ((*variable).clone(), value.clone())).collect();
        Agent { name: format!("{}1", role.principal).into(), bindings }
    };
    let mut extended = spec.clone();
    extended.environments.push(Environment {
        name: "Default".into(),
        symbols: symbols.iter().map(|symbol| symbol.name.clone()).collect(),
        agents: roles.roles.iter().map(agent).collect(),
        ..Environment::default()
    });
    extended.symbols.extend(symbols);
    Ok(extended)
}

/// The constant that a role assumes a principal to be, as in `S = Kdc`.
fn assumed_name(theory: &Theory, role: &Role, variable: &Name) -> Option<Term> {
    role.steps.iter().flat_map(|step| &step.assumed).find_map(|statement| {
        let Statement::Equal(a, b) = statement else { return None };
        let (_, constant) = [(a, b), (b, a)].into_iter().find(|(side, _)| side.head == *variable)?;
        (constant.args.is_empty() && !theory.signature.is_variable(&constant.head)).then(|| constant.clone())
    })
}
