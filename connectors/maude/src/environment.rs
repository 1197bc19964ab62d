//! An environment as a module with an initial state, and the commands that check the goals from it.

use cil::algebra::bound;
use cil::export::ExportError;
use cil::prelude::OBJECT;
use cil::roles::{Origin, Role};
use cil::{Agent, Assertion, Environment, Located, Name, Order, Property, Term};

use crate::goals::Goal;
use crate::model::{Model, unsupported};
use crate::module::{Conditions, Module};
use crate::syntax::{join, join_or, ordered_terms, set};
use crate::{choices, laws, library, signature};

pub fn plays(agent: &Agent, role: &Role) -> bool {
    agent.bindings.first().is_some_and(|(variable, _)| *variable == role.principal)
}

pub fn write(model: &Model, environment: &Environment, goals: &[Goal]) -> Result<String, ExportError> {
    let name = model.module_name(&format!("in-{}", environment.name));
    let mut text = module(model, environment)?.finish(&name);

    let mut formulas = Module::default();
    let ltl = model.syntax.tokens.coined("formulas", &format!("{name}-LTL"));
    formulas.declare(format!("including {name}"));
    formulas.declare(format!("including {}", library::PREDICATES.name));
    for goal in goals {
        let formula = model.syntax.tokens.coined("formula", &format!("always-{}", goal.name));
        formulas.declare(format!("op {formula} : -> Formula"));
        formulas.comment(&format!("red in {ltl} : modelCheck({}, {formula}) .", goal.start()));
        formulas.define(&formula, &format!("[] ~ broken({})", goal.name));
    }
    if !goals.is_empty() {
        text += &format!("\n{}", formulas.finish(&ltl));
    }
    for goal in goals {
        let violates = format!("violates(S:System, {})", goal.name);
        text += &format!(
            "\n--- {}\nsearch [1] in {name} : {} =>* S:System such that {violates} .\n",
            goal.title,
            goal.start()
        );
    }
    if model.spec.goals.is_empty() {
        let finished =
            environment.agents.iter().map(|agent| format!("finished({}, Runs:Facts)", model.syntax.agent(&agent.name)));
        text += &format!(
            "\n--- The protocol has no goals, so this looks for an execution in which every agent finishes.\n\
             search [1] in {name} : initial =>* {{Runs:Facts | Known:Set}} such that {} .\n",
            join_or(finished, " and ", "true")
        );
    }
    Ok(text)
}

fn module(model: &Model, environment: &Environment) -> Result<Module, ExportError> {
    let Model { spec, syntax, theory, .. } = model;
    let mut module = Module::default();
    module.declare(format!("including {}", model.module_name("GOALS")));
    for agent in &environment.agents {
        module.declare(format!("op {} : -> Agent", syntax.agent(&agent.name)));
    }
    signature::functions(model, &mut module, |name| environment.symbols.contains(name));
    laws::write(model, &mut module, &environment.axioms, &spec.axioms)?;

    let exists = |name: &Name| {
        environment.symbols.contains(name) || spec.environments.iter().all(|other| !other.symbols.contains(name))
    };
    let constants = theory.functions().filter(|symbol| symbol.args.is_empty() && exists(&symbol.name));
    let principals: Vec<_> = constants.filter(|symbol| theory.signature.is_principal(&symbol.name)).collect();
    let exposed: Vec<_> =
        principals.iter().filter(|s| s.has(Property::Exposed)).map(|s| syntax.name(&s.name)).collect();
    module.comment("The principals, and those of them whom the attacker plays.");
    module.define("principals", &set(principals.iter().map(|symbol| syntax.name(&symbol.name))));
    module.define("exposed", &set(exposed.iter().cloned()));
    choices::write(model, &mut module, environment);
    last_steps(model, &mut module, environment);

    let mut facts = Vec::new();
    for agent in &environment.agents {
        let role = model.roles.roles.iter().find(|role| plays(agent, role));
        let role = role.ok_or_else(|| unsupported(format!("the agent {}, which plays no role", agent.name)))?;
        facts.push(start(model, &mut module, environment, agent, role));
    }
    if model.uses(&library::ORDER) {
        let numerals = theory.numerals().into_iter().map(|numeral| syntax.term(&Term::name(numeral.clone())));
        facts.push(format!("order({})", join_or(numerals, ", ", "nil")));
    }
    let secrets = exposed.iter().map(|principal| format!("secrets({principal})"));
    let given = set(secrets.chain(environment.exposed.iter().map(|term| syntax.term(term))));
    module.comment("The initial state.");
    module.define("initial", &format!("{{{} | learn({given}, none)}}", join_or(facts, " ", "empty")));
    Ok(module)
}

/// Ends an execution where a run takes a last step that sends nothing.
///
/// Such a step gives the attacker nothing, and can only back a goal of another run. So an attack needs it of the checked
/// run alone, which can take it last. That is not so where a goal or the order asks whether a second run has finished.
fn last_steps(model: &Model, module: &mut Module, environment: &Environment) {
    let needs_two = |goal: &Located| {
        matches!(goal.assertion.core(), Assertion::Agree { .. } | Assertion::Precedes { injective: true, .. })
            || !goal.losses.is_empty()
    };
    if environment.order.is_some() || model.spec.goals.is_empty() || model.spec.goals.iter().any(needs_two) {
        return;
    }
    let mut runs = Vec::new();
    for role in &model.roles.roles {
        let steps = role.steps.iter().enumerate().skip(1);
        for (index, _) in steps.filter(|(_, step)| step.children.is_empty() && step.sends.is_empty()) {
            runs.push(format!("[Run : {} @ {} | Held:Tuple]", model.syntax.name(&role.name), model.label(role, index)));
        }
    }
    if !runs.is_empty() {
        module.comment("A last step that sends nothing is of no use to another run, so it ends the execution.");
        module.variable("Run", "Agent");
        module.variable("Others", "Facts");
    }
    for run in runs {
        module.define(&format!("{{{run} Others | Known}}"), &format!("ended({run} Others, Known)"));
    }
}

/// An agent's fact in the initial state: its run, or, if starting takes a choice or a wait, a token for its own rule.
fn start(model: &Model, module: &mut Module, environment: &Environment, agent: &Agent, role: &Role) -> String {
    let syntax = &model.syntax;
    let name = syntax.agent(&agent.name);
    let mut conditions = Conditions::default();
    for (earlier, _) in environment.order.iter().flat_map(Order::pairs).filter(|(_, later)| **later == agent.name) {
        conditions.require(format!("finished({}, Others)", syntax.agent(earlier)));
    }

    let mut values: Vec<(&Name, String)> = Vec::new();
    let value_of = |values: &[(&Name, String)], variable: &Name| {
        values.iter().find(|(name, _)| *name == variable).map_or_else(|| syntax.name(variable), |(_, v)| v.clone())
    };
    for parameter in &role.parameters {
        let variable = &parameter.variable;
        let open = format!("{}:{}", syntax.name(variable), syntax.name(model.type_in(role, variable)));
        let value = match (bound(&agent.bindings, variable), &parameter.origin) {
            (Some(given), _) => syntax.term(given),
            (None, Origin::New) => format!("{}({name})", syntax.tokens.maker(variable)),
            (None, Origin::LongTerm { family, holders }) => {
                let holders = set(holders.iter().map(|holder| match bound(&role.steps[0].assigned, holder) {
                    Some(fixed) => syntax.term(fixed),
                    None => value_of(&values, holder),
                }));
                format!("{}({holders})", syntax.tokens.family(&model.roles.families[*family].name))
            }
            (None, Origin::Principal | Origin::Partner) => {
                conditions.pick(&open, "principals");
                open
            }
            (None, Origin::Public) => {
                conditions
                    .pick(&open, &format!("derivable(Known, {}(Known))", syntax.choices(&role.principal, variable)));
                open
            }
        };
        values.push((variable, value));
    }

    let step = &role.steps[0];
    if !step.assumed.is_empty() || !step.assigned.is_empty() {
        for (variable, value) in values.iter().cloned().chain(step.assigned.iter().map(|(v, t)| (v, syntax.term(t)))) {
            module.variable(&syntax.name(variable), OBJECT);
            conditions.require(format!("{} := {value}", syntax.name(variable)));
        }
        values.clear();
        step.assumed.iter().for_each(|statement| conditions.judge(syntax, statement, true));
    }
    let run = model.run(&name, role, 0, |variable| value_of(&values, variable));
    if conditions.is_empty() {
        return run;
    }
    let compares = step.assumed.iter().any(|statement| !ordered_terms(statement).is_empty());
    let state = |fact: &str, order: String| {
        format!("{{{} Others | Known}}", join([fact.into()].into_iter().chain(compares.then_some(order)), " "))
    };
    let waiting = format!("waiting({name})");
    module.variable("Others", "Facts");
    module.comment(&format!("Agent {name} starts."));
    let (before, after) = (state(&waiting, Conditions::default().order()), state(&run, conditions.order()));
    module.rule(&format!("start-{name}"), &before, &after, &conditions);
    waiting
}
