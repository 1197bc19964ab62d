//! What is fixed during an execution: the scenario, its laws, and the names that stand for values.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Fault, Interpreter, State};
use crate::algebra::Algebra;
use crate::deduction::Setting;
use crate::prelude::{PRINCIPAL, SERVER, ZERO};
use crate::roles::Roles;
use crate::trace::{Event, How, Trace, Value, ValueKind};
use crate::{Environment, Name, Property, Spec, Status, Term};

#[derive(Debug)]
pub struct Scene<'a> {
    pub spec: &'a Spec,
    pub roles: &'a Roles,
    pub environment: Option<&'a Environment>,
    pub setting: Setting<'a>,
    /// The principals who are exposed from the start.
    pub exposed: Vec<Term>,
    pub hints: Vec<Term>,
    kinds: FxHashMap<Name, ValueKind>,
    /// The symbols of the other environments.
    foreign: FxHashSet<&'a Name>,
}

impl<'a> Scene<'a> {
    /// Checks the declarations of a trace, but none of its events.
    pub fn new(interpreter: &'a Interpreter<'a>, trace: &Trace) -> Result<Self, Fault> {
        let Interpreter { spec, roles, .. } = *interpreter;
        let find = |index| spec.environments.get(index).ok_or_else(|| Fault::Missing(format!("environment {index}")));
        let environment: Option<&Environment> = trace.environment.map(find).transpose()?;
        let mut foreign: FxHashSet<_> = spec.environments.iter().flat_map(|other| &other.symbols).collect();
        environment.iter().flat_map(|own| &own.symbols).for_each(|name| _ = foreign.remove(name));

        let (algebra, openings) = interpreter.laws(trace.environment);
        let mut algebra = algebra.clone().with_untyped(trace.untyped);
        roles.families.iter().for_each(|family| algebra.declare(family.name.clone(), family.ty.clone()));
        let constants = spec.symbols.iter().filter(|symbol| symbol.status == Status::Op && symbol.args.is_empty());
        let principals = constants.filter(|s| !foreign.contains(&s.name) && algebra.signature().is_principal(&s.name));
        let principals: Vec<_> = principals.map(|symbol| Term::name(symbol.name.clone())).collect();
        let exposed = principals.iter().filter(|name| algebra.signature().has(&name.head, Property::Exposed));
        let exposed = exposed.cloned().collect();

        let families = &roles.families;
        let setting = Setting { algebra, openings, families, names: FxHashMap::default(), principals };
        let kinds = FxHashMap::with_capacity_and_hasher(trace.values.len(), FxBuildHasher);
        let mut scene = Scene { spec, roles, environment, setting, exposed, hints: Vec::new(), kinds, foreign };
        for value in &trace.values {
            let refused = |cause| Fault::Declaration { name: value.name.clone(), cause };
            scene.declare(value, trace, interpreter).map_err(refused)?;
        }
        scene.hints = trace.hints.iter().filter(|hint| scene.is_value(hint)).cloned().collect();
        Ok(scene)
    }

    pub fn algebra(&self) -> &Algebra<'a> {
        &self.setting.algebra
    }

    /// Was this value declared as the one that the run makes for the variable?
    pub fn is_made_by(&self, value: &Term, maker: usize, name: &Name) -> bool {
        let kind = value.as_name().and_then(|value| self.kinds.get(value));
        matches!(kind, Some(ValueKind::Fresh { run, variable }) if *run == maker && variable == name)
    }

    /// The state before the first event. Each term of the trace is replaced by its normal form, and must be a value.
    pub fn begin(&'a self, trace: &mut Trace) -> Result<State<'a>, Fault> {
        let partners = trace.runs.iter_mut().flat_map(|run| &mut run.partners).map(|(_, partner)| partner);
        let mut terms: Vec<&mut Term> = partners.chain(&mut trace.order).collect();
        for event in &mut trace.events {
            match event {
                Event::Fire { bindings, .. } => terms.extend(bindings.iter_mut().map(|(_, value)| value)),
                Event::Expose { principal } => terms.push(principal),
                Event::Leak { .. } => {}
            }
        }
        for term in terms {
            if !self.is_value(term) {
                return Err(Fault::NoValue(term.clone()));
            }
            *term = self.algebra().normalize(term)?;
        }
        State::new(self, &trace.runs, trace.order.clone())
    }

    /// Is the term made of this scenario's functions and names alone?
    pub fn is_value(&self, term: &Term) -> bool {
        let has_meaning = match self.algebra().signature().get(&term.head) {
            Some(symbol) => {
                let visible = !self.foreign.contains(&symbol.name) && !term.is_unknown();
                visible && symbol.status == Status::Op && symbol.args.len() == term.args.len()
            }
            None if term.is_numeral() => term.head == ZERO || !term.head.starts_with('0'),
            None if term.args.is_empty() => self.kinds.contains_key(&term.head),
            None => self.roles.families.iter().any(|family| family.name == term.head),
        };
        has_meaning && term.args.iter().all(|arg| self.is_value(arg))
    }

    fn declare(&mut self, value: &Value, trace: &Trace, interpreter: &Interpreter) -> Result<(), &'static str> {
        let Value { name, ty, kind } = value;
        let signature = self.setting.algebra.signature();
        let term = Term::name(name.clone());
        let is_family = self.roles.families.iter().any(|family| family.name == *name);
        let is_reserved = signature.get(name).is_some() || is_family || term.is_numeral() || term.is_unknown();
        if is_reserved || self.kinds.insert(name.clone(), kind.clone()).is_some() {
            return Err("the name is taken");
        } else if signature.get(ty).is_none_or(|ty| ty.status != Status::Type) {
            return Err("there is no such type");
        }
        let is_principal = signature.is_subtype(ty, PRINCIPAL);
        let known = match kind {
            ValueKind::Principal { .. } if !is_principal => return Err("the type is not one of principals"),
            ValueKind::Principal { .. } if self.environment.is_some() => {
                return Err("an environment has only the principals that it declares");
            }
            ValueKind::Principal { exposed: true }
                if interpreter.has_honest_servers && signature.is_subtype(ty, SERVER) =>
            {
                return Err("the servers of a protocol that uses ssk are honest");
            }
            ValueKind::Principal { exposed } => {
                self.exposed.extend(exposed.then(|| term.clone()));
                self.setting.principals.push(term);
                Some(How::Public)
            }
            ValueKind::Attacker if is_principal => return Err("the attacker makes no principals"),
            ValueKind::Attacker => Some(How::Made),
            ValueKind::Fresh { run, variable } => {
                let is_made = trace.runs.get(*run).is_some_and(|run| interpreter.made.contains(&(&run.role, variable)));
                let symbol = signature.get(variable).filter(|symbol| is_made && symbol.ty == *ty);
                let symbol = symbol.ok_or("the run makes no such value")?;
                (!symbol.has(Property::Crypto)).then_some(How::Guessed)
            }
        };
        self.setting.names.extend(known.map(|how| (name.clone(), how)));
        self.setting.algebra.declare(name.clone(), ty.clone());
        Ok(())
    }
}
