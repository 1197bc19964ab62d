//! The symbol table: unique names, a tree of types under `Object`, and the built-in names as connectors know them.

use super::scope::{Scope, identifier};
use super::{Checked, Invalid, Part, require};
use crate::limits::MAX_DEPTH;
use crate::prelude::*;
use crate::{Property, Status, Symbol};

/// Each built-in type, and a type that it must lie under.
const TYPES: [(&str, &str); 10] = [
    (OBJECT, OBJECT),
    (ROLE, OBJECT),
    (BOOLEAN, OBJECT),
    (FIELD, OBJECT),
    (ATOM, FIELD),
    (PRINCIPAL, ATOM),
    (SERVER, PRINCIPAL),
    (NAT, ATOM),
    (SKEY, ATOM),
    (PKEY, ATOM),
];

/// Each built-in function with its argument and result types. SRI's prelude and ours differ where there is a `|`.
const FUNCTIONS: [(&str, &[&str], &str); 20] = [
    (TRUE, &[], BOOLEAN),
    (FALSE, &[], BOOLEAN),
    (CAT, &[FIELD, FIELD], "Tape"),
    (CON, &[FIELD, FIELD], "List"),
    (SE, &["Atom|Skey", FIELD], "Atom|Field"),
    (SD, &["Atom|Skey", FIELD], "Atom|Field"),
    (PED, &[PKEY, FIELD], "Atom|Field"),
    (PK, &["PKUser"], PKEY),
    (SK, &["PKUser"], PKEY),
    (PUB, &[PKEY], PKEY),
    (KEYPAIR, &[PKEY, PKEY], BOOLEAN),
    (SSK, &[SERVER, "Client"], SKEY),
    (XOR, OPERANDS, SKEY),
    (PLS, OPERANDS, SKEY),
    (MNS, OPERANDS, SKEY),
    (TMS, OPERANDS, SKEY),
    (DIV, OPERANDS, SKEY),
    (EXP, OPERANDS, SKEY),
    (KAP, &[SKEY], "Pval"),
    (KAS, &["Pval", SKEY], SKEY),
];

const OPERANDS: &[&str] = &["Atom|Skey", "Atom|Skey"];

pub fn check(symbols: &[Symbol], scope: &Scope) -> Result<(), Invalid> {
    let mut seen = rustc_hash::FxHashSet::default();
    Part::Symbols.each(symbols, |symbol| {
        let name = &symbol.name;
        [name].into_iter().chain(&symbol.written).try_for_each(|name| identifier(name))?;
        require!(seen.insert(name), "`{name}` is declared twice");
        Ok(())
    })?;
    Part::Symbols.each(symbols, |symbol| declaration(symbol, scope))?;
    Part::Symbols.each(symbols, |symbol| properties(symbol, scope).and_then(|()| built_in(symbol, scope)))
}

fn declaration(symbol: &Symbol, scope: &Scope) -> Checked {
    let Symbol { name, status, args, ty, .. } = symbol;
    args.iter().chain([ty]).try_for_each(|ty| scope.ty(ty))?;
    require!(*status == Status::Op || args.is_empty(), "`{name}` is a {status}, and only an op takes arguments");
    require!(
        *status != Status::Type || scope.signature.supertypes(name).take(MAX_DEPTH).any(|ty| ty == OBJECT),
        "the supertypes of `{name}` form a cycle, or do not reach `{OBJECT}` within {MAX_DEPTH} levels"
    );
    Ok(())
}

fn properties(symbol: &Symbol, scope: &Scope) -> Checked {
    let Symbol { name, args, ty, .. } = symbol;
    for &property in &symbol.props {
        match property {
            Property::Assoc | Property::Comm => {
                let is_binary = matches!(&args[..], [one, other] if one == other);
                require!(is_binary, "`{name}` is {property}, so it must take two arguments of one type");
                let is_closed = property == Property::Comm || scope.signature.is_subtype(ty, &args[0]);
                require!(is_closed, "`{name}` is {property}, so its result must be of the type of its arguments");
            }
            Property::Crypto | Property::Fresh | Property::Random => require!(
                !(args.is_empty() && scope.signature.is_principal(name)),
                "`{name}` is a principal, whose name is neither new nor secret, so it cannot be {property}"
            ),
            Property::Private | Property::Shared | Property::Exposed => {}
        }
    }
    if let Some(owners) = scope.signature.owners(symbol).filter(|_| !args.is_empty()) {
        let is_principal = |&owner: &usize| scope.signature.is_subtype(&args[owner], PRINCIPAL);
        require!(owners.iter().any(is_principal), "`{name}` is PRIVATE or SHARED, but no principal owns it");
    }
    Ok(())
}

pub fn is_built_in(name: &str) -> bool {
    TYPES.iter().any(|(ty, _)| *ty == name) || FUNCTIONS.iter().any(|(function, ..)| *function == name)
}

fn built_in(symbol: &Symbol, scope: &Scope) -> Checked {
    let name = symbol.name.as_str();
    if let Some((_, above)) = TYPES.iter().find(|(ty, _)| *ty == name) {
        require!(
            symbol.status == Status::Type
                && scope.signature.is_subtype(&symbol.ty, above)
                && (name != OBJECT || symbol.ty == OBJECT),
            "`{name}` is built in, and must be a type under `{above}`"
        );
    } else if let Some((_, args, result)) = FUNCTIONS.iter().find(|(function, ..)| *function == name) {
        let fits = |(ty, allowed): (&crate::Name, &&str)| allowed.split('|').any(|allowed| allowed == ty);
        let private = [SK, SSK].contains(&name);
        let may_have = |property: &Property| match property {
            Property::Private => private,
            Property::Assoc => [CAT, XOR, PLS, TMS].contains(&name),
            Property::Comm => [XOR, PLS, TMS, KEYPAIR].contains(&name),
            Property::Shared => false,
            _ => true,
        };
        require!(
            symbol.status == Status::Op
                && symbol.args.len() == args.len()
                && symbol.args.iter().zip(*args).chain([(&symbol.ty, result)]).all(fits)
                && symbol.has(Property::Private) == private
                && symbol.props.iter().all(may_have),
            "`{name}` is built in, and must be the op {name}({}): {result}{} with no other law",
            args.join(","),
            if private { ", PRIVATE" } else { "" }
        );
    }
    Ok(())
}
