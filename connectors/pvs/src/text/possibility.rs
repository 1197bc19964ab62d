//! The possibility property: some trace lets the roles finish, so the goals do not hold for want of runs.

use cil::Term;

use super::script::{Script, quoted};
use super::writer::{Place, Writer, all, any, implies, show};
use crate::names::applied;
use crate::proof::Execution;

impl Writer<'_> {
    pub fn possibility(&mut self) {
        let model = self.model;
        let execution = if model.laws.is_none() { Execution::find(model) } else { Execution::default() };
        let finished = execution.finished(model);
        if !finished.is_empty() {
            self.witnessed(&execution, &finished);
        }
        let unfinished =
            model.runs.iter().enumerate().filter(|(run, _)| finished.iter().all(|(other, _)| other != run));
        for (_, run) in unfinished {
            let finals = run.transitions.iter().zip(&run.role.steps).filter(|(_, step)| step.is_final);
            let states: Vec<_> = finals.map(|(rule, _)| format!("{}?(state(evs, r))", rule.state.head)).collect();
            let name = self.names.fresh(&format!("possibility_for_{}", run.role.principal));
            let formula = format!("EXISTS evs, r: traces(no_loss)(evs) AND ({})", any(&states, 6));
            self.formula("The export has found no execution in which this role finishes.", &name, "", &formula, None);
        }
    }

    fn witnessed(&mut self, execution: &Execution, finished: &[(usize, usize)]) {
        let model = self.model;
        let state =
            |&(run, step): &(usize, usize)| execution.value(model, run, &model.runs[run].transitions[step].state);
        let agents = model.messages.variables_of(&Term::apply("", execution.steps.iter().map(state)));
        let (mut traces, mut definitions, mut names) = (vec!["null[event]".to_owned()], Vec::new(), Vec::new());
        let (mut steps, mut cases, mut chain) = (Vec::new(), Vec::new(), Vec::new());
        // Once `step` is flattened, its rules are followed by the goal and by the premises that two agents differ.
        let distinct = execution.premises.iter().filter(|premise| premise.unequal().is_some()).count();
        let goal = self.transitions().count() + 2;
        let negated: String = (goal..=goal + distinct).filter(|_| distinct > 0).map(|n| format!(" {n}")).collect();
        for &(run, step) in &execution.steps {
            let (rule, past) = (&model.runs[run].transitions[step], traces[traces.len() - 1].clone());
            let value = |term: &Term| execution.value(model, run, term);
            names.push(self.names.fresh(&format!("honest_{}", traces.len())));
            let evs = show(&applied(&names[names.len() - 1], &agents));
            definitions.push(format!("{evs}: trace = {}", rule.extend(&past, value)));
            steps.push(format!("step({past}, {evs})"));
            let values = rule.variables().into_iter().map(|variable| show(&value(&Term::name(variable))));
            // In `step`, the rules come after Fake.
            let position = 2 + self.transitions().take_while(|(other, _)| other.name != rule.name).count();
            cases.push(Script::then([
                "(expand \"step\")".into(),
                "(flatten)".into(),
                format!("(hide-all-but (- {position}{negated}))").into(),
                format!("(expand \"{}\")", rule.name).into(),
                format!("(inst 1 {})", quoted(values)).into(),
                Script::ground(),
            ]));
            chain
                .push(format!("(lemma \"traces_step\" ({}))", quoted(["loss", "no_loss", "past", &past, "evs", &evs])));
            traces.push(evs);
        }
        self.declare("An execution without the attacker, one step at a time.", &definitions.join("\n  "));

        let mut outcome = vec!["traces(no_loss)(evs)".to_owned()];
        outcome.extend(finished.iter().map(|last| format!("state(evs, {}) = {}", last.0 + 1, show(&state(last)))));
        let premises = self.conditions(&execution.premises, Place::Rule);
        let formula = implies(&premises, &format!("EXISTS evs: {}", all(&outcome, 6)), 4);
        let rewrites = ["state", "spies", "knows_public", "builds"].into_iter().chain(names.iter().map(|n| n.as_str()));
        let chain = chain.into_iter().map(Script::from);
        let finish = chain.chain([Script::instance("traces_null", &["no_loss".into()]), "(prop)".into()]);
        let mut parts = vec![Script::cut(&all(&steps, 0), Script::then(finish), Script::split(1, cases))];
        parts.resize(outcome.len(), Script::ground());
        let script = Script::then([
            "(skeep)".into(),
            format!("(inst + {})", quoted(traces.last())).into(),
            format!("(auto-rewrite {})", quoted(rewrites)).into(),
            Script::Spread("(split +)".into(), parts),
        ]);
        let name = self.names.fresh("possibility");
        self.formula("", &name, "THEOREM", &formula, Some(script));
    }
}
