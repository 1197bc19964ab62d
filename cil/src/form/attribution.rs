//! Tells the user's axioms from the prelude's.
//!
//! Connectors build the prelude's laws in, and know them by their lack of a source. A file that was written by hand may
//! give no source for an axiom of its own, so the readers do.

use crate::{Law, Name, Signature, Source, Spec, Term};

/// The prelude's laws, as [`shape`] gives them.
const PRELUDE: [&str; 31] = [
    "eqn(and(true,Boolean'),Boolean')",
    "eqn(and(Boolean',true),Boolean')",
    "eqn(and(false,Boolean'),false)",
    "eqn(and(Boolean',false),false)",
    "eqn(or(true,Boolean'),true)",
    "eqn(or(Boolean',true),true)",
    "eqn(or(false,Boolean'),Boolean')",
    "eqn(or(Boolean',false),Boolean')",
    "eqn(not(true),false)",
    "eqn(not(false),true)",
    "eqn(if(true,Field',Field''),Field')",
    "eqn(if(false,Field',Field''),Field'')",
    "eqn(first(cat(Atom',Field')),Atom')",
    "eqn(rest(cat(Atom',Field')),Field')",
    "eqn(head(con(Field',Field'')),Field')",
    "eqn(tail(con(Field',Field'')),Field'')",
    "eqn(sd(Atom',se(Atom',Field')),Field')",
    "eqn(se(Atom',sd(Atom',Field')),Field')",
    "invertible(se(Atom',Field'),Field',terms(Atom'))",
    "invertible(sd(Atom',Field'),Field',terms(Atom'))",
    "eqn(ssk(Server',Client'),csk(Client'))",
    "eqn(mns(pls(Atom',Atom''),Atom''),Atom')",
    "eqn(pls(mns(Atom',Atom''),Atom''),Atom')",
    "eqn(mns(Atom',mns(Atom',Atom'')),Atom'')",
    "eqn(div(tms(Atom',Atom''),Atom''),Atom')",
    "eqn(tms(div(Atom',Atom''),Atom''),Atom')",
    "eqn(div(Atom',div(Atom',Atom'')),Atom'')",
    "eqn(ped(sk(PKUser'),ped(pk(PKUser'),Field')),Field')",
    "eqn(ped(pk(PKUser'),ped(sk(PKUser'),Field')),Field')",
    "invertible(ped(pk(PKUser'),Field'),Field',terms(sk(PKUser')))",
    "invertible(ped(sk(PKUser'),Field'),Field',terms(pk(PKUser')))",
];

/// No law of the prelude has more variables.
const MAX_VARIABLES: usize = 2;

/// Gives a source to each axiom that has none and is not the prelude's. Its line is its number in its list.
pub fn attribute(spec: &mut Spec) {
    let signature = Signature::new(&spec.symbols);
    let lists = spec.environments.iter_mut().map(|environment| &mut environment.axioms).chain([&mut spec.axioms]);
    for (axiom, line) in lists.flat_map(|axioms| axioms.iter_mut().zip(1..)) {
        if axiom.source.is_none() && shape(&axiom.law, &signature).is_none_or(|shape| !PRELUDE.contains(&&*shape)) {
            axiom.source = Some(Source { file: "axioms".into(), line, column: 1, text: axiom.law.to_string() });
        }
    }
}

/// The law with each variable named after its type, with one `'` for the first of that type and two for the second.
/// `None` if it is of no kind that the prelude has.
fn shape(law: &Law, signature: &Signature) -> Option<String> {
    let mut variables = Vec::new();
    let symbols = law.names().filter_map(|name| signature.get(name));
    for variable in symbols.filter(|symbol| symbol.is_variable()) {
        if !variables.contains(&variable) {
            (variables.len() < MAX_VARIABLES).then(|| variables.push(variable))?;
        }
    }
    let rename = |name: &Name| {
        let place = variables.iter().position(|variable| variable.name == *name)?;
        let ty = &variables[place].ty;
        let primes = variables[..=place].iter().filter(|variable| variable.ty == *ty).count();
        Some(Term::name(format!("{ty}{}", "'".repeat(primes))))
    };
    let renamed = |term: &Term| term.substitute(&rename);
    let shape = match law {
        Law::Equation { left, right } => Law::Equation { left: renamed(left), right: renamed(right) },
        Law::Invertible { term, part, keys } => {
            Law::Invertible { term: renamed(term), part: renamed(part), keys: keys.iter().map(renamed).collect() }
        }
        Law::Keypair(..) | Law::Other(_) => return None,
    };
    Some(shape.to_string())
}
