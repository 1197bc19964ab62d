//! `ped`, `se` and `sd`.
//!
//! Where a cipher never cancels in a role's own terms, it is a constructor with a partial destructor. Otherwise it is
//! a total function, which cancels if it can and else builds a value with a private constructor.

use cil::plain::Plain;
use cil::prelude::{ATOM, FIELD, PED, PK, PKEY, PUB, SD, SE, SK};
use cil::{Law, Name, Statement, Term};

use crate::model::{Lets, Model, applied};

/// Two keys, with the binders of their variables. `ped` under the second undoes it under the first, if `undoes`.
struct Pair {
    binders: Vec<String>,
    keys: [String; 2],
    undoes: bool,
}

/// The function that opens a ciphertext, when applied to the opening key and it.
pub fn opener(model: &Model, cipher: &str) -> String {
    match cipher {
        PED if !model.types.is_raw(PED) => model.word("unped"),
        PED => model.name(PED),
        SE => model.name(SD),
        _ => model.name(SE),
    }
}

/// The key that opens a ciphertext, if its form shows it.
pub fn opening_key(model: &Model, ciphertext: &Term) -> Option<Term> {
    let key = ciphertext.args.first()?;
    let is_made = |key: &Term| key.args.is_empty() && !model.plain.is_open(key);
    match (ciphertext.head.as_str(), key.head.as_str()) {
        (SE | SD, _) => Some(key.clone()),
        (PED, PK) => Some(Term::apply(SK, key.args.clone())),
        (PED, SK) => Some(Term::apply(PK, key.args.clone())),
        (PED, PUB) => is_made(&key.args[0]).then(|| key.args[0].clone()),
        (PED, _) => is_made(key).then(|| Term::apply(PUB, [key.clone()])),
        _ => None,
    }
}

/// The functions that the rules for `ped` mention. Unless a role makes a key of its own, the key pairs of exposed
/// principals serve the attacker as well as `pub` would.
pub fn key_functions(model: &Model) -> Vec<&'static str> {
    let used = model.plain.used();
    let uses = |name: &str| used.iter().any(|symbol| symbol.name == name);
    let has_users = uses(PK) || uses(SK);
    let has_other_keys = used.iter().any(|symbol| {
        let is_key = model.plain.signature().is_subtype(&symbol.ty, PKEY) && symbol.name != PK && symbol.name != SK;
        is_key && (!symbol.is_variable() || model.plain.is_made(&symbol.name))
    });
    let wanted = [(PK, has_users), (SK, has_users), (PUB, has_other_keys || !has_users)];
    wanted.into_iter().filter(|&(_, wanted)| wanted && uses(PED)).map(|(name, _)| name).collect()
}

/// Should `ped` under `sk` have a constructor of its own? That spares ProVerif the case in which a received key is an
/// `sk`. It can only be an exposed principal's here, and the attacker can replace a whole field under such a key by the
/// same under that principal's `pk`.
pub fn separates_signatures(plain: &Plain) -> bool {
    let has_received_key = |term: &Term| term.head == PED && plain.is_open(&term.args[0]);
    let mut inner = plain.terms().flat_map(|term| &term.args).flat_map(Term::subterms);
    let mut compared = plain.statements().flat_map(Statement::terms);
    plain.terms().any(has_received_key)
        && !inner.any(has_received_key)
        && plain.laws.is_empty()
        && compared.all(|term| plain.signature().is_principal(&term.head))
        && plain.steps().flat_map(|step| &step.assigned).all(|(_, value)| !has_received_key(value))
        && plain.spec.goals.iter().all(|goal| goal.losses.is_empty())
        && !plain.extractable().contains(&Name::from(SK))
        && !plain.terms().flat_map(Term::subterms).any(|term| plain.may_cancel(term))
}

/// Declares `ped`.
pub fn public_key(model: &Model) -> Vec<String> {
    let (m, message) = model.local("m", &model.types.argument(PED, 1));
    let (key_sort, body_sort) = (model.sort_name(PKEY), model.sort_name(&model.types.argument(PED, 1)));
    let (open, raw) = (opener(model, PED), model.types.is_raw(PED));
    let pairs = pairs(model);
    let mut rules = Vec::new();
    for Pair { binders, keys, undoes } in &pairs {
        for (lock, unlock) in [(&keys[0], &keys[1]), (&keys[1], &keys[0])] {
            let is_signature = model.signs && lock.starts_with(&format!("{}(", model.name(SK)));
            let ciphertext =
                if is_signature { format!("{}({lock}, {m})", model.word("sign")) } else { value(model, PED, lock, &m) };
            let blocked = || if raw { value(model, PED, unlock, &ciphertext) } else { "fail".into() };
            let result = if *undoes { m.clone() } else { blocked() };
            let binders = [binders.as_slice(), std::slice::from_ref(&message)].concat();
            rules.push(format!("{}{open}({unlock}, {ciphertext}) = {result}", model.forall([], &binders)));
        }
    }
    let atom = model.sort_name(&model.types.sort(ATOM));
    let mut constructor = declare_constructor(model, PED);
    if model.signs {
        constructor += &format!("\nfun {}({key_sort}, {body_sort}): {atom}.", model.word("sign"));
    }
    if raw {
        let (k, key) = model.local("key", PKEY);
        rules.push(format!("forall {key}, {message}; {open}({k}, {m}) = {}", value(model, PED, &k, &m)));
        vec![constructor, ordered(&open, &format!("{key_sort}, bitstring"), "bitstring", &rules)]
    } else if pairs.iter().all(|pair| pair.undoes) && !key_functions(model).contains(&PUB) {
        vec![constructor, format!("reduc {}.", rules.join(";\n      "))]
    } else {
        vec![constructor, ordered(&open, &format!("{key_sort}, {atom}"), &body_sort, &rules)]
    }
}

/// Declares `se` and `sd`.
pub fn shared_key(model: &Model) -> Vec<String> {
    let key_sort = model.types.argument(SE, 0);
    let ((k, key), (m, message)) = (model.local("key", &key_sort), model.local("m", &model.types.argument(SE, 1)));
    let rule = |function: &str, body: &str, result: &str| {
        format!("forall {key}, {message}; {}({k}, {body}) = {result}", model.name(function))
    };
    if !model.types.is_raw(SE) {
        return vec![declare_constructor(model, SE), format!("reduc {}.", rule(SD, &value(model, SE, &k, &m), &m))];
    }
    let total = |function: &str, inverse: &str| {
        let cancels = rule(function, &value(model, inverse, &k, &m), &m);
        let rules = [cancels, rule(function, &m, &value(model, function, &k, &m))];
        ordered(&model.name(function), &format!("{}, bitstring", model.sort_name(&key_sort)), "bitstring", &rules)
    };
    vec![declare_constructor(model, SE), declare_constructor(model, SD), total(SE, SD), total(SD, SE)]
}

/// A destructor whose first rule that matches applies.
fn ordered(name: &str, arguments: &str, result: &str, rules: &[String]) -> String {
    format!("fun {name}({arguments}): {result}\n  reduc {}.", rules.join("\n  otherwise "))
}

fn declare_constructor(model: &Model, cipher: &str) -> String {
    let [key, body] = [0, 1].map(|position| model.sort_name(&model.types.argument(cipher, position)));
    let private = if model.types.is_raw(cipher) { " [private]" } else { "" };
    format!("fun {}({key}, {body}): {}{private}.", model.constructor(cipher), model.sort_name(&model.types.sort(ATOM)))
}

/// A ciphertext that does not cancel.
fn value(model: &Model, cipher: &str, key: &str, body: &str) -> String {
    let text = format!("{}({key}, {body})", model.constructor(cipher));
    if model.types.is_raw(cipher) { model.convert(text, &model.types.sort(ATOM), FIELD) } else { text }
}

/// The pairs of keys in the order in which they are tried: the law of `pub` comes last, after its exceptions.
fn pairs(model: &Model) -> Vec<Pair> {
    let functions = key_functions(model);
    let apply = |function: &str, argument: &str| format!("{}({argument})", model.name(function));
    let mut pairs = Vec::new();
    let mut special = Vec::new();
    if functions.contains(&PK) {
        let (a, owner) = model.local("a", &model.types.argument(PK, 0));
        let keys = [apply(PK, &a), apply(SK, &a)];
        special.extend(keys.clone().map(|key| (vec![owner.clone()], key)));
        pairs.push(Pair { binders: vec![owner], keys, undoes: true });
    }
    for law in &model.plain.laws {
        let Law::Keypair(one, other) = law else { continue };
        let mut variables: Vec<_> = model.plain.variables(one).chain(model.plain.variables(other)).collect();
        variables.sort();
        variables.dedup();
        for function in [one, other].into_iter().filter(|key| !model.plain.is_variable(key)) {
            let (args, binders) = model.arguments(&function.head, function.args.len());
            let key = applied(&model.name(&function.head), args);
            special.push((binders, model.convert(key, &model.types.sort_of(function), PKEY)));
        }
        let binders = variables.into_iter().map(|variable| model.binder(variable)).collect();
        let keys = [one, other].map(|key| model.term_as(key, PKEY, &Lets::default()));
        pairs.push(Pair { binders, keys, undoes: true });
    }
    if functions.contains(&PUB) {
        let (k, key) = model.local("key", PKEY);
        special.push((vec![key.clone()], apply(PUB, &k)));
        let pair =
            |(binders, key): (Vec<String>, String), undoes| Pair { binders, keys: [apply(PUB, &key), key], undoes };
        pairs.extend(special.into_iter().map(|special| pair(special, false)));
        pairs.push(pair((vec![key], k), true));
    }
    pairs
}
