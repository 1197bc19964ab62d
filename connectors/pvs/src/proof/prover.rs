//! Proofs about the invariant, by cases on where each safe message can come from.
//!
//! PVS is left only ground reasoning: rewriting, congruence and propositional logic. Every instance of a quantifier,
//! and every split that brings in new variables, is a node of the [`Proof`].

use cil::{Name, Term};

use super::invariant::{Form, Invariant};
use super::sequent::{Conclusion, Sequent};
use super::unify::{Bindings, Round, clashes, is_too_large, matching, round, substitute};
use crate::model::Condition;
use crate::model::messages::{Messages, PAIR, SECRETS, instance};
use crate::names::numbered;

/// The most levels in a proof.
const MAX_DEPTH: usize = 100;
/// The most cases in the proof of one sequent, which keeps PVS's time on it to seconds.
const MAX_CASES: usize = 400;

#[derive(Clone, Debug)]
pub enum Proof {
    /// Ground reasoning finishes it, given these instances of forms.
    Ground(Vec<Use>),
    /// The form cannot be that of the message, because two constructors differ.
    Clash,
    /// The equations imply these bindings.
    Substitute(Bindings, Box<Proof>),
    /// A function of two unordered agents has one of these values.
    Order(Term, Vec<(Term, Proof)>),
    /// A safe message has one of the forms of its constructor. Each case names the variables of its form.
    Invert(Term, Vec<(Vec<Name>, Proof)>),
    /// All the messages of one of these lists are safe, which PVS knows by rewriting.
    Split(Vec<(Vec<Term>, Proof)>),
}

impl Proof {
    /// The number of goals that ground reasoning must close.
    fn cases(&self) -> usize {
        1 + match self {
            Proof::Ground(_) | Proof::Clash => 0,
            Proof::Substitute(_, rest) => rest.cases(),
            Proof::Order(_, cases) => cases.iter().map(|(_, proof)| proof.cases()).sum(),
            Proof::Invert(_, cases) => cases.iter().map(|(_, proof)| proof.cases()).sum(),
            Proof::Split(cases) => cases.iter().map(|(_, proof)| proof.cases()).sum(),
        }
    }
}

/// The form at this position among those of a constructor, with the values of its variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Use {
    pub constructor: Name,
    pub position: usize,
    pub values: Vec<Term>,
}

/// The search has met one of its limits, or a case that ground reasoning cannot close.
#[derive(Debug)]
pub struct Exhausted;

pub struct Prover<'a> {
    invariant: &'a Invariant<'a>,
    messages: &'a Messages<'a>,
    fuel: &'a mut usize,
    /// The number of the last copy of a form's variables.
    copies: usize,
    /// Each message that could not be shown safe, with the case in which it is needed.
    gaps: Vec<(Term, Sequent)>,
}

impl<'a> Prover<'a> {
    /// The steps allowed to one saturation, or to the attempts on one sequent.
    pub const FUEL: usize = 1_000_000;

    fn new(invariant: &'a Invariant<'a>, fuel: &'a mut usize) -> Prover<'a> {
        Prover { invariant, messages: invariant.messages, fuel, copies: 0, gaps: Vec::new() }
    }

    /// The cases of the sequent that the forms do not cover.
    pub fn gaps(invariant: &Invariant, sequent: &Sequent, fuel: &mut usize) -> Result<Vec<(Term, Sequent)>, Exhausted> {
        let mut prover = Prover::new(invariant, fuel);
        prover.prove(sequent.clone(), 0)?;
        Ok(prover.gaps)
    }

    /// Do the conditions and the forms make the message safe, with no split into cases?
    pub fn derives(
        invariant: &Invariant,
        known: &Sequent,
        message: &Term,
        fuel: &mut usize,
    ) -> Result<bool, Exhausted> {
        Prover::new(invariant, fuel).derive(known, message, &mut Vec::new())
    }

    /// Proves the sequent, and then does without each safe message in turn if it can, the latest first.
    pub fn shortest(invariant: &Invariant, sequent: &Sequent) -> Option<Proof> {
        let mut fuel = Prover::FUEL;
        let mut attempt = |sequent: &Sequent| {
            let mut prover = Prover::new(invariant, &mut fuel);
            prover.prove(sequent.clone(), 0).ok().filter(|_| prover.gaps.is_empty())
        };
        let (mut best, mut sequent) = (attempt(sequent)?, sequent.clone());
        let fields: Vec<Term> = sequent.facts().flat_map(|fact| fact.operands(PAIR)).cloned().collect();
        sequent.conditions.retain(|condition| condition.known().is_none());
        sequent.assume(fields.into_iter().map(Condition::Known));
        for position in (0..sequent.conditions.len()).rev() {
            let mut weaker = sequent.clone();
            if weaker.conditions.remove(position).known().is_some()
                && let Some(proof) = attempt(&weaker)
            {
                (best, sequent) = (proof, weaker);
            }
        }
        (best.cases() <= MAX_CASES).then_some(best)
    }

    fn spend(&mut self, steps: usize) -> Result<(), Exhausted> {
        *self.fuel = self.fuel.checked_sub(steps).ok_or(Exhausted)?;
        Ok(())
    }

    fn prove(&mut self, mut sequent: Sequent, depth: usize) -> Result<Proof, Exhausted> {
        self.spend(1 + sequent.conditions.len())?;
        if depth > MAX_DEPTH || sequent.terms().any(is_too_large) {
            return Err(Exhausted);
        } else if let Some(proof) = self.order(&sequent, depth)? {
            return Ok(proof);
        }
        let equations = sequent.conditions.iter().filter_map(|condition| match condition {
            Condition::Equal(left, right) => Some((left, right)),
            _ => None,
        });
        match round(self.messages, equations) {
            Round::Cycle | Round::TooLarge => return Err(Exhausted),
            Round::Clash => return Ok(Proof::Ground(Vec::new())),
            Round::Bind(bindings) if !bindings.is_empty() => {
                let rest = self.prove(sequent.map(&|term| substitute(term, &bindings)), depth + 1)?;
                return Ok(Proof::Substitute(bindings, Box::new(rest)));
            }
            Round::Bind(_) => sequent.conditions.retain(|condition| !matches!(condition, Condition::Equal(..))),
        }
        sequent.invert_keys(self.messages);
        self.unpack(&mut sequent);
        if let Some(uses) = self.conclude(&sequent)? {
            return Ok(Proof::Ground(uses));
        }
        let is_open = |fact: &&Term| {
            fact.head != SECRETS && self.messages.get(&fact.head).is_some() && !sequent.explained.contains(fact)
        };
        // Splits that PVS makes by itself come last, where they need no node.
        let cost = |fact: &&Term| (self.invariant.is_plain(&fact.head), self.invariant.forms(&fact.head).len());
        let open = || sequent.facts().filter(is_open);
        let impossible = open().find(|fact| self.invariant.forms(&fact.head).is_empty());
        match impossible.or_else(|| open().min_by_key(cost)).cloned() {
            Some(fact) => self.explain(sequent, &fact, depth),
            None => self.note_gaps(&sequent).map(|()| Proof::Ground(Vec::new())),
        }
    }

    /// Splits on the order of two agents, if a function in the sequent depends on it.
    fn order(&mut self, sequent: &Sequent, depth: usize) -> Result<Option<Proof>, Exhausted> {
        let ordered = |term: &Term| self.messages.unordered.iter().find(|(function, _)| *function == term.head);
        let mut subterms = sequent.terms().flat_map(Term::subterms);
        let Some((term, (_, constructor))) = subterms.find_map(|term| Some((term, ordered(term)?))) else {
            return Ok(None);
        };
        let mut values = vec![
            Term::apply(constructor.clone(), term.args.iter().cloned()),
            Term::apply(constructor.clone(), term.args.iter().rev().cloned()),
        ];
        values.dedup();
        let mut cases = Vec::new();
        for value in values {
            let proof = self.prove(sequent.map(&|whole| replace(whole, term, &value)), depth + 1)?;
            cases.push((value, proof));
        }
        Ok(Some(Proof::Order(term.clone(), cases)))
    }

    /// Adds what follows from each safe message that can be safe in only one way, such as a pair.
    fn unpack(&self, sequent: &mut Sequent) {
        let mut position = 0;
        while let Some(condition) = sequent.conditions.get_mut(position) {
            position += 1;
            let Some(fact) = condition.known().cloned() else { continue };
            *condition = Condition::Known(fact.clone());
            if let [form @ Form { is_general: true, .. }] = self.invariant.forms(&fact.head)
                && !sequent.explained.contains(&fact)
            {
                sequent.assume(premises(form, &fact).into_iter().map(Condition::Known));
                sequent.explained.push(fact);
            }
        }
    }

    /// The instances of forms with which ground reasoning reaches the conclusion, if it does.
    fn conclude(&mut self, sequent: &Sequent) -> Result<Option<Vec<Use>>, Exhausted> {
        let mut uses = Vec::new();
        let follows = sequent.is_absurd(self.messages)
            || match &sequent.conclusion {
                Conclusion::Safe(messages) => self.derive_all(sequent, messages, &mut uses)?,
                Conclusion::Bad(agents) => agents.iter().any(|agent| sequent.is_bad(self.messages, agent)),
            };
        Ok(follows.then_some(uses))
    }

    fn derive_all(&mut self, known: &Sequent, messages: &[Term], uses: &mut Vec<Use>) -> Result<bool, Exhausted> {
        let before = uses.len();
        for message in messages {
            if !self.derive(known, message, uses)? {
                uses.truncate(before);
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn derive(&mut self, known: &Sequent, message: &Term, uses: &mut Vec<Use>) -> Result<bool, Exhausted> {
        self.spend(1)?;
        if message.head == SECRETS {
            return Ok(known.is_bad(self.messages, &message.args[0]));
        } else if known.facts().any(|fact| fact == message) {
            return Ok(true);
        }
        for (position, form) in self.invariant.forms(&message.head).iter().enumerate() {
            let Some(bindings) = matching(self.messages, &form.head, message) else { continue };
            let value = |term: &Term| substitute(term, &bindings);
            let is_well_typed = form.conditions.iter().all(|condition| match condition {
                Condition::Typed(variable, ty) => known.has_type(self.messages, &value(variable), ty),
                _ => true,
            });
            let needed: Vec<_> = form.conditions.iter().filter_map(Condition::known).map(value).collect();
            if is_well_typed && self.derive_all(known, &needed, uses)? {
                if !self.invariant.is_plain(&message.head) {
                    let variables = self.messages.variables_of(&form.head);
                    let values = variables.into_iter().map(|variable| value(&Term::name(variable))).collect();
                    uses.push(Use { constructor: message.head.clone(), position, values });
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Goes through the forms that a safe message can have.
    fn explain(&mut self, mut sequent: Sequent, fact: &Term, depth: usize) -> Result<Proof, Exhausted> {
        sequent.explained.push(fact.clone());
        let forms = self.invariant.forms(&fact.head);
        let is_met = |form: &Form| premises(form, fact).iter().all(|premise| sequent.facts().any(|f| f == premise));
        if forms.iter().any(|form| form.is_general && is_met(form)) {
            return self.prove(sequent, depth + 1);
        }
        let mut cases = Vec::new();
        for form in forms {
            let mut copies = Bindings::new();
            if !form.is_general && clashes(self.messages, fact, &form.head) {
                cases.push((Vec::new(), Proof::Clash));
                continue;
            }
            let mut case = sequent.clone();
            if form.is_general {
                case.assume(premises(form, fact).into_iter().map(Condition::Known));
            } else {
                copies = self.copies(form);
                case.assume([Condition::Equal(fact.clone(), substitute(&form.head, &copies))]);
                case.assume(form.conditions.iter().map(|condition| condition.map(&|term| substitute(term, &copies))));
            }
            cases.push((copies.into_iter().map(|(_, copy)| copy.head).collect(), self.prove(case, depth + 1)?));
        }
        if !self.invariant.is_plain(&fact.head) {
            return Ok(Proof::Invert(fact.clone(), cases));
        }
        let leaves =
            cases.iter().map(|(_, proof)| if let Proof::Ground(uses) = proof { Some(&uses[..]) } else { None });
        Ok(match leaves.collect::<Option<Vec<_>>>() {
            Some(leaves) => Proof::Ground(leaves.concat()),
            None => Proof::Split(forms.iter().zip(cases).map(|(form, case)| (premises(form, fact), case.1)).collect()),
        })
    }

    /// Renames the variables of the form to ones that nothing else has.
    fn copies(&mut self, form: &Form) -> Bindings {
        let copy = |variable: Name| {
            self.copies += 1;
            let copy = Term::name(numbered(&variable, self.copies));
            (variable, copy)
        };
        self.messages.variables_of(&form.head).into_iter().map(copy).collect()
    }

    /// Records why a case fails. No form can mend a conclusion about bad agents, or about a bare variable.
    fn note_gaps(&mut self, sequent: &Sequent) -> Result<(), Exhausted> {
        let Conclusion::Safe(messages) = &sequent.conclusion else { return Err(Exhausted) };
        for field in messages.iter().flat_map(|message| message.operands(PAIR)) {
            if !self.derive(sequent, field, &mut Vec::new())? {
                self.messages.get(&field.head).ok_or(Exhausted)?;
                self.gaps.push((field.clone(), sequent.clone()));
            }
        }
        Ok(())
    }
}

/// The messages that a general form needs to be safe, if it is to make this one safe.
fn premises(form: &Form, message: &Term) -> Vec<Term> {
    form.conditions.iter().filter_map(Condition::known).map(|premise| instance(&form.head, message, premise)).collect()
}

fn replace(whole: &Term, old: &Term, new: &Term) -> Term {
    if whole == old {
        new.clone()
    } else {
        Term::apply(whole.head.clone(), whole.args.iter().map(|arg| replace(arg, old, new)))
    }
}
