//! How the attacker got a value, as a chain of verbs: "decrypts 1.1 with sk(Mallory) to get Na, and encrypts ...".

use cil::trace::{How, Recipe};
use cil::{Name, Term, prelude};
use rustc_hash::FxHashSet;

use super::cast::Cast;
use super::steps::Script;
use crate::prose::{distinct, join, list};

/// One act, as the words around the values that it yields. Acts that differ only in the values are told together.
struct Clause {
    before: String,
    values: Vec<String>,
    after: String,
}

pub struct Method<'m, 'a> {
    cast: &'m Cast<'a>,
    script: &'m Script<'m, 'a>,
    explained: &'m mut FxHashSet<&'a Term>,
    clauses: Vec<Clause>,
}

impl<'m, 'a> Method<'m, 'a> {
    /// What the attacker does to get these values, if that is more than using public and `explained` ones.
    pub fn of(
        cast: &'m Cast<'a>,
        script: &'m Script<'m, 'a>,
        recipes: &'a [Recipe],
        explained: &'m mut FxHashSet<&'a Term>,
    ) -> Option<String> {
        let mut method = Method { cast, script, explained, clauses: Vec::new() };
        recipes.iter().for_each(|recipe| method.explain(recipe));
        let words = |clause: &Clause| format!("{}{}{}", clause.before, list(&clause.values), clause.after);
        let clauses: Vec<String> = method.clauses.iter().map(words).collect();
        (!clauses.is_empty()).then(|| join(&clauses, ", and "))
    }

    fn explain(&mut self, recipe: &'a Recipe) {
        let value = &recipe.value;
        if !self.explained.insert(value) {
            return;
        }
        match &recipe.how {
            _ if value.head == prelude::PK => {}
            How::Public => {}
            How::Made if self.cast.public_parameter(value).is_some() => {}
            How::Made => self.say("makes up ", value, ""),
            How::Guessed => self.say("guesses ", value, ""),
            How::Exposed(owner) if self.cast.is_exposed(owner) => {}
            How::Exposed(_) => self.say("has the stolen ", value, ""),
            How::Given => self.say("has ", value, " from the start"),
            How::Leaked { .. } => self.say("has the leaked ", value, ""),
            How::Seen { .. } | How::Opened { .. } => self.extract(recipe),
            How::Applied { function, args } => self.apply(value, function, args),
        }
    }

    /// Tells a chain of openings as one act.
    fn extract(&mut self, recipe: &'a Recipe) {
        let (mut whole, mut keys, mut only_ciphers) = (recipe, Vec::new(), true);
        while let How::Opened { from, keys: needed } = &whole.how {
            // Anyone can read what is signed.
            let secret = needed.iter().filter(|key| !is_public(key) || !is_cipher(&from.value));
            keys.splice(..0, secret);
            only_ciphers &= needed.is_empty() || is_cipher(&from.value);
            whole = from;
        }
        let sent_in = match whole.how {
            How::Seen { event } => self.script.source(event, &whole.value),
            _ => None,
        };
        let source = match sent_in {
            Some((step, is_all)) if is_all || keys.is_empty() => step.to_owned(),
            Some((step, _)) => format!("part of {step}"),
            None => {
                if !std::ptr::eq(whole, recipe) {
                    self.explain(whole);
                }
                self.cast.show(&whole.value)
            }
        };
        keys.iter().for_each(|key| self.explain(key));
        let keys = list(&distinct(keys.iter().map(|key| self.cast.show(&key.value))));
        if keys.is_empty() {
            self.say("takes ", &recipe.value, &format!(" from {source}"));
        } else {
            let verb = if only_ciphers { "decrypts" } else { "opens" };
            self.say(&format!("{verb} {source} with {keys} to get "), &recipe.value, "");
        }
    }

    fn apply(&mut self, value: &Term, function: &Name, args: &'a [Recipe]) {
        args.iter().for_each(|arg| self.explain(arg));
        let applied = Term::apply(function.clone(), args.iter().map(|arg| arg.value.clone()));
        match (function.as_str(), args) {
            (prelude::CAT | prelude::CON, _) => {}
            _ if applied != *value && !is_permutation(&applied, value) => {
                self.say(&format!("computes {}, which is ", self.cast.show(&applied)), value, "");
            }
            (prelude::PED | prelude::SE, [key, body]) => {
                let verb = if key.value.head == prelude::SK { "signs " } else { "encrypts " };
                self.say(verb, &body.value, &format!(" with {}", self.cast.show(&key.value)));
            }
            _ if args.iter().all(is_public) => {}
            _ => self.say("computes ", value, ""),
        }
    }

    fn say(&mut self, before: &str, value: &Term, after: &str) {
        let value = self.cast.show(value);
        match self.clauses.last_mut().filter(|last| last.before == before && last.after == after) {
            Some(last) => last.values.push(value),
            None => self.clauses.push(Clause { before: before.into(), values: vec![value], after: after.into() }),
        }
    }
}

pub fn is_cipher(term: &Term) -> bool {
    [prelude::PED, prelude::SE, prelude::SD].contains(&term.head.as_str())
}

/// Do the terms differ only in the order and grouping of one function's operands?
fn is_permutation(one: &Term, other: &Term) -> bool {
    let [ours, theirs] = [one, other].map(|term| {
        let mut operands = term.operands(&one.head);
        operands.sort();
        operands
    });
    ours == theirs
}

/// Is the value public, or a function of public values?
pub fn is_public(recipe: &Recipe) -> bool {
    match &recipe.how {
        // The attacker may have come by a public key in a roundabout way.
        _ if recipe.value.head == prelude::PK => true,
        How::Applied { args, .. } => args.iter().all(is_public),
        how => *how == How::Public,
    }
}

/// The recipe and all that it rests on, one for each value.
pub fn parts(recipe: &Recipe) -> Vec<&Recipe> {
    let (mut parts, mut seen, mut next) = (vec![recipe], FxHashSet::default(), 0);
    while let Some(&part) = parts.get(next) {
        let (from, inputs) = match &part.how {
            How::Applied { args, .. } => (None, &args[..]),
            How::Opened { from, keys } => (Some(&**from), &keys[..]),
            _ => (None, &[][..]),
        };
        parts.extend(inputs.iter().chain(from).filter(|input| seen.insert(&input.value)));
        next += 1;
    }
    parts
}
