//! Reads SRI's seven parts, and works out what they leave unsaid when no notes follow.

use rustc_hash::FxHashSet;
use serde::de::{DeserializeOwned, IntoDeserializer};

use super::cursor::Cursor;
use super::expression::{Expression, terms};
use super::notes;
use super::tree::{Fault, Tree};
use crate::form::{Position, ReadError};
use crate::{
    Agent, Assertion, Axiom, Environment, Law, Located, Loss, Message, Name, Node, Order, Part, Property, Rule,
    Signature, Slot, Spec, State, Statement, Status, Symbol, Term, validate,
};

pub fn read(file: &str) -> Result<Vec<Spec>, ReadError> {
    specs(file).map_err(|Fault { at, message }| ReadError { position: Some(Position::of(file, at)), message })
}

fn specs(file: &str) -> Result<Vec<Spec>, Fault> {
    let (mut cursor, mut specs) = (Cursor::new(file)?, Vec::new());
    while !cursor.is_at_end() {
        let (start, mut places) = (cursor.clone(), Places::new());
        let spec =
            spec(&mut cursor, &mut places).map_err(|fault| notes::newer_version(start.clone()).unwrap_or(fault))?;
        validate(&spec).map_err(|invalid| {
            let place =
                invalid.entry.and_then(|(part, index)| places.iter().filter(|place| place.0 == part).nth(index));
            Fault { at: place.map_or(start.at(), |place| place.1), message: invalid.to_string() }
        })?;
        specs.push(spec);
    }
    Ok(specs)
}

/// The offset of each entry of each part, in the order of the model's lists.
pub type Places = Vec<(Part, usize)>;

fn spec(cursor: &mut Cursor, places: &mut Places) -> Result<Spec, Fault> {
    fn next<'c, 'a>(cursor: &'c mut Cursor<'a>) -> Result<&'c mut Cursor<'a>, Fault> {
        cursor.expect(",", "`,` and the next of the seven parts").map(|()| cursor)
    }

    let mut spec = Spec { name: "Protocol".into(), ..Spec::default() };
    cursor.open("CILspec")?;
    spec.symbols = cursor.part("symbols", placed(places, Part::Symbols, symbol))?;
    spec.slots = next(cursor)?.part("slots", placed(places, Part::Slots, slot))?;
    spec.axioms = next(cursor)?.part("axioms", placed(places, Part::Axioms, axiom))?;
    let mut assumptions = next(cursor)?.part("assums", |tree| located(tree, &spec.slots, Part::Assumptions, places))?;
    spec.rules = next(cursor)?.part("rules", placed(places, Part::Rules, rule))?;
    let mut goals = next(cursor)?.part("goals", |tree| located(tree, &spec.slots, Part::Goals, places))?;
    spec.environments = next(cursor)?.part("envs", placed(places, Part::Environments, environment))?;
    if cursor.accept(",") {
        notes::read(cursor, &mut spec, [&mut assumptions, &mut goals], places)?;
    } else {
        infer_notes(&mut spec);
    }
    cursor.expect(")", "the `)` that ends the spec")?;
    spec.assumptions = assumptions.into_iter().flatten().collect();
    spec.goals = goals.into_iter().flatten().collect();
    Ok(spec)
}

/// Reads as `read` does, and notes the place.
fn placed<T>(
    places: &mut Places,
    part: Part,
    read: fn(&Tree) -> Result<T, Fault>,
) -> impl FnMut(&Tree) -> Result<T, Fault> {
    move |tree| {
        places.push((part, tree.at));
        read(tree)
    }
}

fn axiom(tree: &Tree) -> Result<Axiom, Fault> {
    Ok(Axiom { law: Law::from_tree(tree)?, source: None })
}

fn symbol(tree: &Tree) -> Result<Symbol, Fault> {
    let [name, status, args, ty, props] = tree.record("symbol(name,status,ids(..),type,props(..))")?;
    Ok(Symbol {
        name: name.name()?,
        status: keyword(status)?,
        args: args.names()?,
        ty: ty.name()?,
        props: props.list("props", keyword)?,
        written: None,
    })
}

/// A status or property, spelt as in JSON.
fn keyword<T: DeserializeOwned>(tree: &Tree) -> Result<T, Fault> {
    T::deserialize(tree.name()?.as_str().into_deserializer())
        .map_err(|error: serde::de::value::Error| tree.fault(error.to_string().replace("variant", "word")))
}

fn slot(tree: &Tree) -> Result<Slot, Fault> {
    let [variable, role, position] = tree.record("slot(variable,role,position)")?;
    Ok(Slot { variable: variable.name()?, role: role.name()?, position: position.number()? })
}

fn rule(tree: &Tree) -> Result<Rule, Fault> {
    let [consumed, fresh, produced] = tree.record("rule(facts(..),ids(..),facts(..))")?;
    let (mut from, mut receive, mut tests) = (None, None, Vec::new());
    for fact in consumed.items("facts")? {
        match fact.parts() {
            ("state", _) if from.is_none() => from = Some(state(fact)?),
            ("msg", _) if receive.is_none() => receive = Some(message(fact)?),
            ("test", [statement]) => tests.push(Statement::from_tree(statement)?),
            (head @ ("state" | "msg"), _) => return Err(fact.fault(format!("a rule consumes at most one `{head}`"))),
            _ => return Err(fact.unexpected("`state(..)`, `msg(..)` or `test(statement)`")),
        }
    }
    let (states, sends): (Vec<_>, Vec<_>) = produced.items("facts")?.iter().partition(|fact| fact.head == "state");
    let sends = sends.into_iter().map(message).collect::<Result<_, _>>()?;
    let [to] = states[..] else { return Err(produced.fault("a rule produces exactly one `state`")) };
    Ok(Rule { from, receive, tests, fresh: fresh.names()?, to: state(to)?, sends })
}

fn state(tree: &Tree) -> Result<State, Fault> {
    let [role, label, values] = tree.record("state(role,label,terms(..))")?;
    Ok(State { role: role.name()?, label: label.number()?, terms: terms(values)?.into() })
}

fn message(tree: &Tree) -> Result<Message, Fault> {
    let [sender, receiver, fields] = tree.record("msg(sender,receiver,terms(..))")?;
    let (sender, receiver) = (Term::from_tree(sender)?, Term::from_tree(receiver)?);
    Ok(Message { sender, receiver, fields: terms(fields)?, arrow: None })
}

/// The entries that one `loc` stands for. SRI's lists the states of every role in one, where the model has an entry for
/// each role that the assertion concerns. Without nodes the role is left for the notes to give.
fn located(tree: &Tree, slots: &[Slot], part: Part, places: &mut Places) -> Result<Vec<Located>, Fault> {
    let [nodes, claim] = tree.record("loc(nodes(..),assertion)")?;
    let (assertion, losses) = if claim.parts().0 == "despite" {
        let [assertion, losses] = claim.record("despite(assertion,losses(..))")?;
        (Assertion::from_tree(assertion)?, losses.list("losses", loss)?)
    } else {
        (Assertion::from_tree(claim)?, Vec::new())
    };
    let blank = Located { role: Name::new(), labels: Vec::new(), assertion, losses, source: None };

    let mut entries: Vec<Located> = Vec::new();
    for node in nodes.items("nodes")? {
        let [role, label] = node.record("node(role,label)")?;
        let (role, label) = (role.name()?, label.number()?);
        match entries.iter_mut().find(|entry| entry.role == role) {
            Some(entry) => entry.labels.push(label),
            None => entries.push(Located { role, labels: vec![label], ..blank.clone() }),
        }
    }
    if entries.is_empty() {
        entries.push(blank);
    } else if entries.len() > 1 {
        entries.retain(|entry| concerns(entry, slots));
    }
    places.extend(entries.iter().map(|_| (part, tree.at)));
    if entries.is_empty() { Err(tree.fault("this concerns none of the roles of its nodes")) } else { Ok(entries) }
}

/// Is the assertion checked from the point of view of the entry's role? An unknown role is kept for validation to name.
fn concerns(entry: &Located, slots: &[Slot]) -> bool {
    let slots = || slots.iter().filter(|slot| slot.role == entry.role);
    let Some(own) = slots().find(|slot| slot.position == 1).map(|slot| &slot.variable) else { return true };
    match &entry.assertion {
        Assertion::Secret { variable, .. } => slots().any(|slot| slot.variable == *variable),
        Assertion::Agree { roles, .. } => roles.first() == Some(own),
        Assertion::Alive { role, .. }
        | Assertion::Precedes { role, .. }
        | Assertion::Holds { role, .. }
        | Assertion::Believes { role, .. }
        | Assertion::Knows { role, .. } => role == own,
        Assertion::Statement(_) => true,
    }
}

fn loss(tree: &Tree) -> Result<Loss, Fault> {
    match tree.parts() {
        ("exposed", [principal]) => principal.name().map(Loss::Exposed),
        ("later", [principal]) => principal.name().map(Loss::Later),
        ("old", [variable]) => variable.name().map(Loss::Old),
        _ => Err(tree.unexpected("`exposed(principal)`, `later(principal)` or `old(variable)`")),
    }
}

fn environment(tree: &Tree) -> Result<Environment, Fault> {
    let [name, agents, exposed, order] = tree.record("env(name,agents(..),exposed(..),order(..))")?;
    let [exposed] = exposed.record("exposed(terms(..))")?;
    let order = match order.items("order")? {
        [] => None,
        [order] => Some(Order::from_tree(order)?),
        [_, extra, ..] => return Err(extra.fault("`order` has one part, so put these in `seq(..)` or `par(..)`")),
    };
    let (name, agents, exposed) = (name.name()?, agents.list("agents", agent)?, terms(exposed)?);
    Ok(Environment { name, agents, exposed, order, ..Environment::default() })
}

fn agent(tree: &Tree) -> Result<Agent, Fault> {
    let [name, equations] = tree.record("agent(name,eqns(..))")?;
    let binding = |equation: &Tree| {
        let [variable, value] = equation.record("eqn(variable,term)")?;
        Ok((variable.name()?, Term::from_tree(value)?))
    };
    Ok(Agent { name: name.name()?, bindings: equations.list("eqns", binding)? })
}

/// Without notes, the first `Pspec` constant names the protocol, a state that no rule leaves is final, and a protocol
/// variable has the properties of its type as well as those that it lists.
fn infer_notes(spec: &mut Spec) {
    if let Some(protocol) = spec.symbols.iter().find(|symbol| symbol.status == Status::Op && symbol.ty == "Pspec") {
        spec.name = protocol.name.clone();
    }

    let node = |state: &State| Node { role: state.role.clone(), label: state.label };
    let mut settled: FxHashSet<Node> = spec.rules.iter().filter_map(|rule| rule.from.as_ref()).map(node).collect();
    spec.finals = spec.rules.iter().map(|rule| node(&rule.to)).filter(|node| settled.insert(node.clone())).collect();

    let types: Vec<Symbol> = spec.symbols.iter().filter(|symbol| symbol.status == Status::Type).cloned().collect();
    let types = Signature::new(&types);
    for symbol in spec.symbols.iter_mut().filter(|symbol| symbol.status == Status::Pvar) {
        let supertypes = types.supertypes(&symbol.ty).take(crate::limits::MAX_DEPTH).filter_map(|ty| types.get(ty));
        let inherited: Vec<_> = supertypes.flat_map(|ty| ty.props.clone()).collect();
        let random = symbol.has(Property::Random) || inherited.contains(&Property::Random);
        for property in [Property::Crypto, Property::Fresh] {
            if (random || inherited.contains(&property)) && !symbol.has(property) {
                symbol.props.push(property);
            }
        }
    }
}
