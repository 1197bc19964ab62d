//! The declarations: sorts, functions and laws.

use std::collections::BTreeSet;

use cil::export::ExportError;
use cil::prelude::{BOOLEAN, CAT, CON, EXP, FIELD, KAP, KAS, OBJECT, PED, PUB, SD, SE, SKEY, TRUE};
use cil::{Law, Property, Status, Symbol, Term};

use crate::checks::Checks;
use crate::model::{Lets, Model};
use crate::{ciphers, comment, exponents, principals};

/// The sections of declarations. Call it last, since it declares what the processes and queries turned out to need.
pub fn write(model: &Model, checks: &Checks) -> Result<Vec<String>, ExportError> {
    let symbols = symbols(model);
    let uses = |name: &str| symbols.iter().any(|symbol| symbol.name == name);
    let mut functions: Vec<_> = symbols.iter().filter_map(|symbol| declare(model, symbol)).collect();
    let numerals = model.plain.terms().flat_map(Term::subterms).filter(|term| term.is_numeral());
    functions.extend(numerals.collect::<BTreeSet<_>>().iter().map(|n| format!("const {}.", model.binder(&n.head))));
    functions.extend(uses(PED).then(|| ciphers::public_key(model)).into_iter().flatten());
    functions.extend((uses(SE) || uses(SD)).then(|| ciphers::shared_key(model)).into_iter().flatten());

    let mut laws = built_in_laws(model, &symbols);
    for law in &model.plain.laws {
        laws.extend(write_law(model, law)?);
    }
    laws.extend(model.unwrapped.borrow().iter().map(|function| unwrapper(model, function)));
    let half_keys = if uses(KAS) { unselect_half_keys(model) } else { Vec::new() };
    let (principals, exposure) = (principals::declare(model), principals::exposure(model, &symbols, checks));
    let sections = [sorts(model), principals, functions, laws, exposure, half_keys];
    Ok(sections.map(|lines| lines.join("\n")).into())
}

/// The constants and functions to declare.
fn symbols<'m>(model: &'m Model) -> Vec<&'m Symbol> {
    let mut symbols = model.plain.used();
    symbols.retain(|symbol| symbol.status == Status::Op);
    let mut implied = ciphers::key_functions(model);
    implied.extend(symbols.iter().any(|symbol| symbol.name == KAS).then_some(KAP));
    implied.extend(model.types.sorts.iter().any(|sort| sort == BOOLEAN).then_some(TRUE));
    for symbol in implied.into_iter().filter_map(|name| model.plain.symbol(name)) {
        if !symbols.contains(&symbol) {
            symbols.push(symbol);
        }
    }
    symbols
}

fn sorts(model: &Model) -> Vec<String> {
    let converters = model.converters.borrow();
    let mut sorts: Vec<&str> = model.types.sorts.iter().map(|sort| sort.as_str()).collect();
    sorts.extend((!sorts.contains(&OBJECT) && converters.iter().any(|(_, to)| to == OBJECT)).then_some(OBJECT));
    sorts.retain(|&sort| sort != FIELD);
    let mut lines: Vec<_> = sorts.into_iter().map(|sort| format!("type {}.", model.sort_name(sort))).collect();
    lines.extend(converters.iter().map(|(from, to)| {
        let name = model.converter(from, to);
        format!("fun {name}({}): {} [data, typeConverter].", model.sort_name(from), model.sort_name(to))
    }));
    lines
}

fn declare(model: &Model, symbol: &Symbol) -> Option<String> {
    let name = symbol.name.as_str();
    if [CAT, PED, SE, SD].contains(&name) || model.abbreviation(name).is_some() {
        return None;
    }
    let result = model.sort_name(&model.types.sort(&symbol.ty));
    Some(if model.plain.signature().is_principal(name) {
        format!("const {}: {}.", model.name(name), model.word("id"))
    } else if symbol.args.is_empty() {
        let is_secret = symbol.has(Property::Crypto) && !symbol.has(Property::Exposed);
        format!("const {}: {result}{}.", model.name(name), if is_secret { " [private]" } else { "" })
    } else {
        let args: Vec<_> = (0..symbol.args.len()).map(|i| model.sort_name(&model.types.argument(name, i))).collect();
        let is_private = model.plain.owners(symbol).is_some();
        let options = if name == CON {
            " [data]"
        } else if is_private {
            " [private]"
        } else {
            ""
        };
        format!("fun {}({}): {result}{options}.", model.name(name), args.join(", "))
    })
}

fn built_in_laws(model: &Model, symbols: &[&Symbol]) -> Vec<String> {
    let mut lines = Vec::new();
    let mut swap = |function: &str, position: usize, side: &dyn Fn(&str, &str) -> String| {
        let sort = model.types.argument(function, position);
        let ((x, one), (y, other)) = (model.local("x", &sort), model.local("y", &sort));
        lines.push(format!("equation forall {one}, {other}; {} = {}.", side(&x, &y), side(&y, &x)));
    };
    for symbol in symbols {
        let name = model.name(&symbol.name);
        if symbol.has(Property::Comm) {
            swap(&symbol.name, 0, &|x, y| format!("{name}({x}, {y})"));
        } else if symbol.name == KAS {
            swap(KAS, 1, &|x, y| format!("{name}({}({x}), {y})", model.name(KAP)));
        }
    }
    for base in exponents::bases(model.plain).unwrap_or_default() {
        let (exp, sort) = (model.name(EXP), model.types.argument(EXP, 0));
        let base = model.term_as(base, &sort, &Lets::default());
        swap(EXP, 1, &|x, y| format!("{exp}({}, {y})", model.convert(format!("{exp}({base}, {x})"), SKEY, &sort)));
    }
    lines
}

/// One form of `kas(Y, x)` asks for a half-key `Y = kap(y)`. Resolving on that chains runs through their half-keys
/// without end. The order of resolution does not change what is true.
fn unselect_half_keys(model: &Model) -> Vec<String> {
    let (y, binder) = model.local("y", &model.types.argument(KAP, 0));
    let hint = format!("nounif {binder}; attacker({}({y})).", model.name(KAP));
    vec![comment("Do not ask where an arbitrary half-key came from."), hint]
}

fn write_law(model: &Model, law: &Law) -> Result<Option<String>, ExportError> {
    let (plain, terms, lets) = (model.plain, law.terms(), Lets::default());
    if let Some(term) = terms.iter().flat_map(|term| term.subterms()).find(|term| plain.may_cancel(term)) {
        return Err(plain.unsupported(format!("an axiom with {term}, where the cipher may cancel")));
    }
    let forall = model.forall(terms, &[]);
    Ok(match law {
        Law::Equation { left, right } if plain.abbreviation(law).is_some() => {
            let is_public = plain.symbol(&left.head).is_some_and(|symbol| plain.owners(symbol).is_none());
            is_public.then(|| format!("reduc {forall}{} = {}.", model.term(left, &lets), model.term(right, &lets)))
        }
        Law::Equation { left, right } => {
            let sort = model.types.sort_of(left);
            let is_built_in = [CAT, CON, PED, SE, SD, PUB, EXP, KAP, KAS].contains(&left.head.as_str());
            if is_built_in || !plain.signature().is_subtype(&model.types.sort_of(right), &sort) {
                let why = "which rewrites a built-in function or widens a type";
                return Err(plain.unsupported(format!("the axiom {left} = {right}, {why}")));
            }
            // ProVerif takes no block of equations that mixes a rewrite with a law that only rearranges.
            if let Some(term) = left.subterms().chain(right.subterms()).find(|term| model.rearranges(term)) {
                return Err(plain.unsupported(format!("an equation with {term}, whose arguments can change places")));
            }
            Some(format!("equation {forall}{} = {}.", model.term(left, &lets), model.term_as(right, &sort, &lets)))
        }
        Law::Invertible { term, part, keys } => {
            let args: Vec<_> = [term].into_iter().chain(keys).map(|term| model.term(term, &lets)).collect();
            let name = model.fresh(&format!("invert_{}", model.name(&term.head)));
            Some(format!("reduc {forall}{name}({}) = {}.", args.join(", "), model.term(part, &lets)))
        }
        Law::Keypair(..) | Law::Other(_) => None,
    })
}

/// The private destructor with which a role matches a function's arguments.
fn unwrapper(model: &Model, function: &str) -> String {
    let (args, binders) = model.arguments(function, model.plain.symbol(function).map_or(0, |f| f.args.len()));
    let (name, args) = (model.name(function), args.join(", "));
    let unwrap = model.word(&format!("match_{name}"));
    format!("reduc {}{unwrap}({name}({args})) = ({args}) [private].", model.forall([], &binders))
}
