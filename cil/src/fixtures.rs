//! A small signature with its laws, for unit tests that have no compiler.

use crate::{Axiom, Law, Property, Status, Symbol, Term};

pub fn term(text: &str) -> Term {
    text.parse().unwrap()
}

/// Reads terms with commas between them.
pub fn terms(text: &str) -> Vec<Term> {
    if text.trim().is_empty() { Vec::new() } else { term(&format!("terms({text})")).args.to_vec() }
}

/// Reads declarations such as `f(Atom), g(Atom): Skey Private`, with semicolons between them.
pub fn symbols(status: Status, text: &str) -> Vec<Symbol> {
    use Property::{Assoc, Comm, Crypto, Exposed, Fresh, Private, Shared};
    let declare = |declaration: &str| {
        let (names, rest) = declaration.split_once(':').unwrap();
        let words: Vec<_> = rest.split_whitespace().collect();
        let mut props = vec![Assoc, Comm, Crypto, Exposed, Fresh, Private, Shared];
        props.retain(|prop| words.contains(&format!("{prop:?}").as_str()));
        let symbol = |Term { head: name, args }| {
            let args = args.iter().map(|arg: &Term| arg.head.clone()).collect();
            Symbol { name, status, args, ty: words[0].into(), props: props.clone(), written: None }
        };
        terms(names).into_iter().map(symbol).collect::<Vec<_>>()
    };
    text.split(';').flat_map(declare).collect()
}

/// Reads `left = right`, `term: part | keys` and `key ~ key`, with semicolons between them.
pub fn axioms(text: &str) -> Vec<Axiom> {
    let law = |text: &str| {
        if let Some((left, right)) = text.split_once('=') {
            Law::Equation { left: term(left), right: term(right) }
        } else if let Some((one, other)) = text.split_once('~') {
            Law::Keypair(term(one), term(other))
        } else {
            let (whole, rest) = text.split_once(':').unwrap();
            let (part, keys) = rest.split_once('|').unwrap_or((rest, ""));
            Law::Invertible { term: term(whole), part: term(part), keys: terms(keys) }
        }
    };
    text.split(';').filter(|text| !text.trim().is_empty()).map(|text| Axiom { law: law(text), source: None }).collect()
}

pub fn prelude_symbols() -> Vec<Symbol> {
    let types = "Object, Field, Boolean: Object; Tape, Atom: Field; Uid, Nonce, Nat, List, Skey, Pkey, Pval: Atom;
        Principal: Uid; PKUser, Client, Server: Principal";
    let functions = "true, false: Boolean; cat(Field,Field): Tape Assoc; first(Tape): Atom; rest(Tape): Field;
        con(Field,Field): List; head(List), tail(List): Field; sha(Field), mac(Skey,Field), kas(Pval,Skey): Skey;
        se(Atom,Field), sd(Atom,Field), ped(Pkey,Field): Atom; pk(PKUser), pub(Pkey): Pkey; sk(PKUser): Pkey Private;
        csk(Client), ssk(Server,Client): Skey Private; msk(Principal,Principal): Skey Private Comm; kap(Skey): Pval;
        xor(Atom,Atom), exp(Atom,Atom), mns(Atom,Atom): Skey; pls(Atom,Atom): Skey Comm; keypair(Pkey,Pkey): Boolean";
    let variables = "X, Y: Field; V, W: Atom; U: PKUser; Key: Pkey; Sv: Server; Cl: Client";
    [symbols(Status::Type, types), symbols(Status::Op, functions), symbols(Status::Var, variables)].concat()
}

pub fn prelude_axioms() -> Vec<Axiom> {
    axioms(
        "first(cat(V,X)) = V; rest(cat(V,X)) = X; head(con(X,Y)) = X; tail(con(X,Y)) = Y;
        sd(V,se(V,X)) = X; se(V,sd(V,X)) = X; ped(pk(U),ped(sk(U),X)) = X; ped(sk(U),ped(pk(U),X)) = X;
        ssk(Sv,Cl) = csk(Cl); mns(pls(V,W),W) = V; pls(mns(V,W),W) = V; mns(V,mns(V,W)) = W",
    )
}
