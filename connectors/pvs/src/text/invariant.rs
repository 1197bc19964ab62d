//! The secrecy invariant, and the lemmas which show that every trace keeps it.

use cil::{Name, Term};
use rustc_hash::FxHashMap;

use super::script::{Script, quoted};
use super::writer::{Place, Writer, all, any, fill, implies, list, show};
use super::{INDUCTION, INVARIANT};
use crate::model::Transition;
use crate::model::messages::SECRETS;
use crate::proof::{Form, Invariant, Obligation, Proof, Sequent, Use};

/// An invariant that the theory has established, with the lemma of each form that rewriting does not cover.
pub struct Lemmas<'a> {
    invariant: &'a Invariant<'a>,
    forms: FxHashMap<Name, Vec<Name>>,
}

impl Writer<'_> {
    /// Writes nothing unless every obligation has a proof.
    pub fn invariant<'i>(&mut self, invariant: &'i Invariant<'i>) -> Option<Lemmas<'i>> {
        let model = self.model;
        let proved = |duty: Obligation<'_>| invariant.prove(&duty.sequent(model));
        let obligations = Obligation::all(model);
        let proofs: Vec<_> = obligations.iter().map(|&duty| proved(duty)).collect::<Option<_>>()?;

        self.section("The secrecy invariant");
        let lemmas = self.safe(invariant);
        self.sound();
        let (mut sends, mut opens) = (FxHashMap::default(), Vec::new());
        for (obligation, proof) in obligations.into_iter().zip(proofs) {
            let proof = self.script(&proof, &lemmas);
            match obligation {
                Obligation::Sends { run, step } => {
                    let rule = &model.runs[run].transitions[step];
                    sends.insert(&rule.name, self.sends(rule, proof));
                }
                Obligation::Opens(constructor, opening) => {
                    let name = self.names.fresh(&format!("{}_opens", constructor.pattern.head));
                    let premises = self.conditions(&obligation.sequent(model).conditions, Place::Invariant);
                    let formula = implies(&premises, &format!("safe({})", opening.part), 4);
                    self.formula("", &name, "LEMMA", &formula, Some(Script::then(["(skeep)".into(), proof])));
                    opens.push(name);
                }
            }
        }
        let script = "(then (expand* \"built?\" \"builds\") (skeep) (expand \"safe\" 1) (smash))";
        self.formula(
            "The attacker cannot get out of the safe messages.",
            "safe_built",
            "LEMMA",
            "built?(safe)",
            Some(script.into()),
        );
        let mut script: Vec<Script> =
            ["(expand \"opened?\")", "(induct \"m\")", "(skosimp*)", "(expand \"opens\")", "(prop)"]
                .map(Script::from)
                .into();
        script.extend([format!("(forward-chain* {})", quoted(opens)).into(), Script::ground()]);
        self.formula("", "safe_opened", "LEMMA", "opened?(safe)(safe)", Some(Script::then(script)));
        self.fixed(INVARIANT);
        self.keeps(&sends);
        self.fixed(INDUCTION);
        Some(lemmas)
    }

    /// The definition of `safe`, with a rewrite for each plain constructor and a lemma for each form of any other.
    fn safe<'i>(&mut self, invariant: &'i Invariant<'i>) -> Lemmas<'i> {
        let cases = self.for_constructors(|writer, constructor| {
            if constructor.pattern.head == SECRETS {
                return writer.known(std::slice::from_ref(&constructor.pattern), Place::Invariant).pop();
            }
            let forms: Vec<_> =
                invariant.forms(&constructor.pattern.head).iter().map(|form| writer.form(form)).collect();
            Some(any(&forms, 6))
        });
        let comment = "The messages that the attacker may have: all that it can derive, and perhaps more.";
        self.cases(comment, "safe(m): INDUCTIVE bool", "m", &cases, None);
        let plain = cases.iter().filter(|(pattern, _)| invariant.is_plain(&pattern.head));
        let rewrites: Vec<_> = plain
            .map(|(pattern, body)| {
                (self.names.fresh(&format!("safe_{}", pattern.head)), format!("safe({}) IFF {body}", show(pattern)))
            })
            .collect();
        self.lemmas("", &rewrites, &"(then (skeep) (expand \"safe\" 1 1) (smash))".into());
        self.declare("", &format!("AUTO_REWRITE+ {}", fill(rewrites.iter().map(|(name, _)| name), 4)));

        let mut lemmas = Lemmas { invariant, forms: FxHashMap::default() };
        for (pattern, _) in cases.iter().filter(|(pattern, _)| !invariant.is_plain(&pattern.head)) {
            for (earlier, form) in invariant.forms(&pattern.head).iter().enumerate() {
                let name = self.names.fresh(&format!("safe_{}_{}", pattern.head, earlier + 1));
                self.introduction(&name, form, earlier);

                lemmas.forms.entry(pattern.head.clone()).or_default().push(name);
            }
        }
        lemmas
    }

    /// The head and the conditions of a form, as a formula binds them.
    fn parts(&mut self, form: &Form) -> (Term, Vec<String>) {
        let variables = self.model.messages.variables_of(&form.head);
        let spelt: Vec<_> = variables.into_iter().map(|name| (name.clone(), self.bound(&Term::name(name)))).collect();
        let spell = |term: &Term| term.substitute(&|name| cil::algebra::bound(&spelt, name).cloned());
        let conditions: Vec<_> = form.conditions.iter().map(|condition| condition.map(&spell)).collect();
        (spell(&form.head), self.conditions(&conditions, Place::Invariant))
    }

    /// Says that `m` has the form.
    fn form(&mut self, form: &Form) -> String {
        let (head, mut conditions) = self.parts(form);
        if form.is_general {
            return all(&conditions, 8);
        }
        conditions.insert(0, format!("m = {}", show(&head)));
        let variables = self.model.messages.variables_of(&form.head);
        format!("({})", self.quantified("EXISTS", &variables, &all(&conditions, 10)))
    }

    /// The lemma that the instances of a form are safe. This many forms stand before it in the definition.
    fn introduction(&mut self, name: &str, form: &Form, earlier: usize) {
        let variables = self.model.messages.variables_of(&form.head);
        let (head, conditions) = self.parts(form);
        let formula = format!("\n      {}", implies(&conditions, &format!("safe({})", show(&head)), 6));
        let formula = self.quantified("FORALL", &variables, &formula);
        let mut script: Vec<Script> = vec!["(expand \"safe\" 1)".into(), "(flatten)".into()];
        if !form.is_general && !variables.is_empty() {
            let values: Vec<_> = variables.into_iter().map(|variable| self.bound(&Term::name(variable))).collect();
            script.push(format!("(inst {} {})", earlier + 1, quoted(values)).into());
        }
        script.push(Script::ground());
        // The cut puts the conclusion ahead of any negative conditions.
        let script = Script::cut(&format!("safe({})", show(&head)), "(prop)".into(), Script::then(script));
        self.formula("", name, "LEMMA", &formula, Some(Script::then(["(skeep)".into(), script])));
    }

    fn sound(&mut self) {
        let mut cases = Vec::new();
        for run in &self.model.runs {
            for (step, rule) in run.transitions.iter().enumerate() {
                cases.push((&rule.state, all(&self.conditions(&run.history(step), Place::Invariant), 6)));
            }
        }
        let comment = "What a run has checked on its way to a state, with safe for all that it has received.";
        self.cases(comment, "sound(r, st): bool", "st", &cases, Some("TRUE"));
    }

    /// The lemma that a transition sends safe messages.
    fn sends(&mut self, rule: &Transition, proof: Script) -> Name {
        let name = self.names.fresh(&format!("{}_sends", rule.name));
        let sent = all(&self.known(&rule.sends, Place::Invariant), 6);
        let formula = implies(&[format!("sound(r, {})", show(&rule.state))], &sent, 6);
        let formula = format!("FORALL {}:\n      {formula}", list(rule.variables()));
        let script = Script::then(["(skeep)".into(), "(expand \"sound\")".into(), "(flatten)".into(), proof]);
        self.formula("", &name, "LEMMA", &formula, Some(script));
        name
    }

    /// The lemmas that each rule, and so every step, keeps the invariant.
    fn keeps(&mut self, sends: &FxHashMap<&Name, Name>) {
        let keeps = |rule: &str| format!("{rule}(past, evs) AND invariant(past) IMPLIES invariant(evs)");
        let mut cases = vec![Script::from("(forward-chain \"Fake_keeps\")")];
        for (rule, _) in self.transitions() {
            let variables: Vec<_> = rule.variables().iter().map(Name::to_string).collect();
            let mut script: Vec<Script> = vec![
                "(skeep)".into(),
                format!("(expand \"{}\")", rule.name).into(),
                "(skeep -1)".into(),
                "(replace -1 :hide? t)".into(),
                "(forward-chain* \"invariant_state\" \"invariant_spies\" \"invariant_knows\")".into(),
            ];
            script.extend(sends.get(&rule.name).map(|lemma| Script::instance(lemma, &variables)));
            script.extend(["(auto-rewrite \"invariant\" \"sound\")".into(), Script::ground()]);
            let name = self.names.fresh(&format!("{}_keeps", rule.name));
            self.formula("", &name, "LEMMA", &keeps(&rule.name), Some(Script::then(script)));
            cases.push(format!("(forward-chain \"{name}\")").into());
        }
        let script = Script::then(["(skeep)".into(), "(expand \"step\")".into(), Script::split(-1, cases)]);
        self.formula("", "step_keeps", "LEMMA", &keeps("step"), Some(script));
    }

    /// The script for a sequent about the invariant, if it follows.
    pub fn prove(&mut self, sequent: &Sequent, lemmas: &Lemmas) -> Option<Script> {
        Some(self.script(&lemmas.invariant.prove(sequent)?, lemmas))
    }

    /// Only the last step on each branch simplifies, so until then the goal is just what the proof takes it to be.
    fn script(&mut self, proof: &Proof, lemmas: &Lemmas) -> Script {
        match proof {
            Proof::Clash => "(then (skosimp -1) (assert -1))".into(),
            Proof::Ground(uses) if uses.is_empty() => Script::ground(),
            Proof::Ground(uses) => {
                let instance = |Use { constructor, position, values }: &Use| {
                    Script::instance(
                        &lemmas.forms[constructor][*position],
                        &values.iter().map(show).collect::<Vec<_>>(),
                    )
                };
                let distinct = uses.iter().enumerate().filter(|&(i, used)| !uses[..i].contains(used));
                // Simplifying first discharges most premises of the instances, on which `smash` would split.
                let finish = ["(assert) (flatten) (assert)".into(), Script::ground()];
                Script::then(distinct.map(|(_, used)| instance(used)).chain(finish))
            }
            Proof::Substitute(bindings, rest) => {
                let equations: Vec<_> =
                    bindings.iter().map(|(name, value)| format!("{name} = {}", show(value))).collect();
                let positions: Vec<_> = (1..=bindings.len()).map(|position| format!("-{position}")).collect();
                let replace = format!("(replace* {0}) (delete {0})", positions.join(" "));
                let rest = Script::then(["(flatten)".into(), replace.into(), self.script(rest, lemmas)]);
                Script::cut(&all(&equations, 0), rest, Script::ground())
            }
            Proof::Order(term, cases) => {
                let values: Vec<_> =
                    cases.iter().map(|(value, _)| format!("{} = {}", show(term), show(value))).collect();
                let cases =
                    cases.iter().map(|(_, rest)| Script::then(["(replace -1)".into(), self.script(rest, lemmas)]));
                let side = format!("(then (hide-all-but 1) (expand \"{}\") (smash))", term.head);
                Script::cut(&any(&values, 0), Script::split(-1, cases.collect()), side.into())
            }
            Proof::Invert(fact, cases) => {
                let cases = cases.iter().map(|(copies, rest)| match rest {
                    _ if !copies.is_empty() => {
                        let skolem = format!("(skolem -1 ({}))", quoted(copies));
                        Script::then([skolem.into(), "(flatten)".into(), self.script(rest, lemmas)])
                    }
                    Proof::Clash => self.script(rest, lemmas),
                    _ => Script::then(["(flatten)".into(), self.script(rest, lemmas)]),
                });
                let rest = Script::then(["(expand \"safe\" -1)".into(), Script::split(-1, cases.collect())]);
                Script::cut(&format!("safe({})", show(fact)), rest, Script::ground())
            }
            Proof::Split(cases) => {
                let scripts = cases
                    .iter()
                    .rev()
                    .map(|(facts, rest)| (all(&self.known(facts, Place::Invariant), 0), self.script(rest, lemmas)));
                let chain =
                    scripts.reduce(|(_, others), (facts, rest)| (String::new(), Script::cut(&facts, rest, others)));
                chain.map_or_else(Script::ground, |(_, script)| script)
            }
        }
    }
}
