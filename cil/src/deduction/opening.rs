//! The laws as the attacker uses them: from these inputs, that output.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Attacker, Attempt, Wants};
use crate::algebra::{Algebra, Bindings, argument_lists};
use crate::prelude::{BITWISE, CAT, EXP, FALSE, KAS, PED, PRINCIPAL, PUB, TRUE, ZERO};
use crate::trace::{How, Recipe};
use crate::{Axiom, Law, Name, Property, Term};

/// The most ways to complete the inputs of one attempt.
const MAX_COMPLETIONS: usize = 4096;

/// An equation, whose inputs are the arguments of its left side, or an INVERT axiom.
#[derive(Clone, Debug)]
pub(super) struct Opening {
    /// What is applied to the inputs. An INVERT axiom has nothing.
    function: Option<Name>,
    inputs: Vec<Term>,
    output: Term,
    /// The input that is taken apart by the others, if that is how a reader would put it.
    container: Option<usize>,
    /// Can it yield only parts of its inputs, or one fixed value?
    pub finite: bool,
    /// Is its output such a part, and more than a variable?
    pub yields_an_application: bool,
}

impl Opening {
    /// One for each way to make the application.
    pub fn hints(application: &Term) -> impl Iterator<Item = Arc<Opening>> {
        let (function, inputs, output) =
            (Some(application.head.clone()), application.args.to_vec(), application.clone());
        let hint = Opening { function, inputs, output, container: None, finite: true, yields_an_application: false };
        hint.rearranged().map(Arc::new)
    }

    fn decryption(key: Term, cipher: &Term) -> Arc<Opening> {
        let (inputs, output) = (vec![key, cipher.clone()], cipher.args[1].clone());
        Arc::new(Opening {
            function: Some(PED.into()),
            inputs,
            output,
            container: Some(1),
            finite: true,
            yields_an_application: false,
        })
    }

    /// Is this an INVERT axiom that gives what the equation gives, for no more? It takes less work.
    fn replaces(&self, equation: &Opening) -> bool {
        let is_alike =
            || self.output == equation.output && self.inputs.iter().all(|input| equation.inputs.contains(input));
        self.function.is_none() && equation.function.is_some() && is_alike()
    }

    /// The input whose base it yields, if any.
    pub fn lowered_power(&self) -> Option<&Term> {
        self.inputs.iter().find(|input| input.head == EXP && input.args[0] == self.output)
    }

    /// The opening, and one more for each other way to apply its function so that it makes the same term.
    fn rearranged(self) -> impl Iterator<Item = Opening> {
        let function = self.function.iter().filter(|&function| function == EXP || function == KAS);
        let lists = function.flat_map(|function| argument_lists(&Term::apply(function.clone(), self.inputs.clone())));
        let others: Vec<_> = lists.skip(1).map(|inputs| Opening { inputs, ..self.clone() }).collect();
        [self].into_iter().chain(others)
    }

    /// `None` if the axiom gives nothing but what is put in, or what is public.
    fn of(algebra: &Algebra, axiom: &Axiom) -> Option<Opening> {
        let normal = |term| algebra.normalize(term).ok();
        let (function, inputs, output, container) = match &axiom.law {
            Law::Equation { left, right } if left.args.contains(right) || [TRUE, FALSE].contains(&&*right.head) => {
                return None;
            }
            Law::Equation { left, right } => {
                let is_cipher = axiom.source.is_none() && !BITWISE.contains(&left.head.as_str());
                let container = left.args.iter().position(|arg| is_cipher && arg.args.contains(right));
                (Some(left.head.clone()), left.args.to_vec(), normal(right)?, container)
            }
            Law::Invertible { term, part, keys } => {
                (None, [term].into_iter().chain(keys).map(normal).collect::<Option<_>>()?, normal(part)?, Some(0))
            }
            Law::Keypair(..) | Law::Other(_) => return None,
        };
        let is_part = inputs.iter().flat_map(Term::subterms).any(|part| *part == output);
        let finite = is_part || algebra.signature().is_bound(&output, &Vec::new());
        let yields_an_application = is_part && !output.args.is_empty();
        Some(Opening { function, inputs, output, container, finite, yields_an_application })
    }
}

/// The attacker's laws in one scenario.
#[derive(Debug, Default)]
pub struct Openings {
    /// The operators that are not in play.
    pub(crate) idle: Vec<&'static str>,
    /// By its head, each part of an input that holds a variable of the output. An opening whose output anyone could
    /// build from its variables yields something new only if a known value matches such a part.
    triggers: FxHashMap<Name, Vec<(Term, Arc<Opening>)>>,
    /// The other openings, which may yield a secret for inputs that are built from nothing.
    standing: Vec<Arc<Opening>>,
    /// By its head, each item of an output that is not a variable.
    yields: FxHashMap<Name, Vec<(Term, Arc<Opening>)>>,
    keypairs: Vec<[Term; 2]>,
}

impl Openings {
    pub fn new<'a>(algebra: &Algebra, axioms: impl Iterator<Item = &'a Axiom>, idle: Vec<&'static str>) -> Openings {
        let mut openings = Openings { idle, ..Openings::default() };
        let mut all = Vec::new();
        for axiom in axioms {
            match &axiom.law {
                Law::Keypair(one, other) => {
                    openings.keypairs.extend([[one.clone(), other.clone()], [other.clone(), one.clone()]]);
                }
                Law::Equation { left, .. } if openings.idle.contains(&left.head.as_str()) => {}
                _ => all.extend(Opening::of(algebra, axiom).into_iter().flat_map(Opening::rearranged).map(Arc::new)),
            }
        }
        for opening in all.iter().filter(|opening| !all.iter().any(|other| other.replaces(opening))) {
            openings.add(algebra, opening.clone());
        }
        openings
    }

    fn add(&mut self, algebra: &Algebra, opening: Arc<Opening>) {
        let signature = algebra.signature();
        let entry = |term: &Term| (term.clone(), opening.clone());
        for item in opening.output.items().into_iter().filter(|item| !signature.is_variable(&item.head)) {
            self.yields.entry(item.head.clone()).or_default().push(entry(item));
        }
        let mut symbols = opening.output.subterms().filter_map(|term| signature.get(&term.head));
        let is_secret = |symbol: &crate::Symbol| symbol.args.is_empty() && symbol.has(Property::Crypto);
        if symbols.any(|symbol| !symbol.is_variable() && (is_secret(symbol) || signature.owners(symbol).is_some())) {
            return self.standing.push(opening.clone());
        }
        let is_output = |term: &Term| signature.is_variable(&term.head) && opening.output.subterms().any(|t| t == term);
        for part in opening.inputs.iter().flat_map(Term::subterms) {
            if !part.args.is_empty() && part.head != CAT && part.subterms().any(is_output) {
                self.triggers.entry(part.head.clone()).or_default().push(entry(part));
            }
        }
    }

    pub(super) fn standing(&self) -> impl Iterator<Item = Attempt> {
        self.standing.iter().map(|opening| (opening.clone(), Vec::new()))
    }

    /// The attempts that become worthwhile once this value is known.
    pub(super) fn triggered_by(&self, algebra: &Algebra, value: &Term) -> Vec<Attempt> {
        let mut attempts = matching(&self.triggers, algebra, value);
        if let (PED, [key, _]) = (value.head.as_str(), &*value.args) {
            if key.head == PUB {
                attempts.extend(key.args.iter().map(|key| (Opening::decryption(key.clone(), value), Vec::new())));
            } else if algebra.has_public_half(key) {
                attempts.push((Opening::decryption(Term::apply(PUB, [key.clone()]), value), Vec::new()));
            }
            for [one, other] in &self.keypairs {
                let matches = algebra.matches(one, key, &[]).into_iter().flatten();
                attempts.extend(matches.map(|bindings| (Opening::decryption(other.clone(), value), bindings)));
            }
        }
        attempts
    }

    /// The attempts whose output could be this value, or have it as an item.
    pub(super) fn yielding(&self, algebra: &Algebra, value: &Term) -> Vec<Attempt> {
        matching(&self.yields, algebra, value)
    }
}

fn matching(patterns: &FxHashMap<Name, Vec<(Term, Arc<Opening>)>>, algebra: &Algebra, value: &Term) -> Vec<Attempt> {
    let mut attempts = Vec::new();
    for (pattern, opening) in patterns.get(&value.head).into_iter().flatten() {
        let matches = algebra.matches(pattern, value, &[]).into_iter().flatten();
        attempts.extend(matches.map(|bindings| (opening.clone(), bindings)));
    }
    attempts
}

impl Attacker<'_> {
    /// Promising values for the variables that an attempt leaves open. Each part of an input is either a known value
    /// or built, and a variable that no known value binds takes each principal and one other value of its type.
    pub(super) fn completions(&self, opening: &Opening, bindings: Bindings, wants: &mut Wants) -> Vec<Bindings> {
        let algebra = &self.setting.algebra;
        if opening.inputs.iter().all(|input| algebra.signature().is_bound(input, &bindings)) {
            return vec![bindings];
        }
        let mut complete = Vec::new();
        let mut partial = vec![(opening.inputs.iter().collect::<Vec<_>>(), bindings)];
        while let Some((mut open, bindings)) = partial.pop().filter(|_| complete.len() < MAX_COMPLETIONS) {
            open.retain(|pattern| !algebra.signature().is_bound(pattern, &bindings));
            if let Some(position) = open.iter().position(|pattern| !pattern.args.is_empty()) {
                let pattern = open.remove(position);
                wants.anything = true;
                partial.push((open.iter().copied().chain(&pattern.args).collect(), bindings.clone()));
                for value in self.known_with_head(&pattern.head).iter().rev() {
                    let matches = algebra.matches(pattern, value, &bindings).into_iter().flatten();
                    partial.extend(matches.map(|bindings| (open.clone(), bindings)));
                }
            } else if let Some(variable) = open.pop().and_then(|variable| algebra.signature().get(&variable.head)) {
                for value in self.samples(&variable.ty).into_iter().rev() {
                    partial.push((open.clone(), [&bindings[..], &[(variable.name.clone(), value)]].concat()));
                }
            } else {
                complete.push(bindings);
            }
        }
        complete
    }

    fn samples(&self, ty: &str) -> Vec<Term> {
        let algebra = &self.setting.algebra;
        let plain = [Term::name(ZERO), Term::name(TRUE), Term::apply(CAT, [Term::name(ZERO), Term::name(ZERO)])];
        let own = self.setting.names.keys().cloned().map(Term::name);
        let plain =
            plain.into_iter().chain(own).find(|value| algebra.fits(value, ty) && !algebra.fits(value, PRINCIPAL));
        let is_typed =
            |principal: &&Term| algebra.fits(principal, ty) || plain.is_none() && algebra.admits(principal, ty);
        plain.iter().chain(self.setting.principals.iter().filter(is_typed)).cloned().collect()
    }

    /// What comes of an opening with these values for its variables, if the attacker has the inputs.
    pub(super) fn open(
        &self,
        opening: &Opening,
        bindings: &Bindings,
        steps: usize,
        wants: &mut Wants,
    ) -> Option<Recipe> {
        let algebra = &self.setting.algebra;
        let derive = |input| self.synthesize(&algebra.instantiate(input, bindings).ok()?, steps, wants);
        let mut inputs = opening.inputs.iter().map(derive).collect::<Option<Vec<_>>>()?;
        let value = match &opening.function {
            Some(function) if opening.container.is_none() => return self.applied(function, &inputs),
            Some(function) => self.applied(function, &inputs)?.value,
            None => algebra.instantiate(&opening.output, bindings).ok()?,
        };
        let from = Arc::new(inputs.remove(opening.container?));
        // Keys that only look like a pair, such as `sk(A)` and `pub(sk(A))`, wrap the cipher and open nothing.
        let opened = opening.function.is_none() || !value.args.contains(&from.value);
        opened.then(|| Recipe { value, how: How::Opened { from, keys: inputs.into() } })
    }
}
