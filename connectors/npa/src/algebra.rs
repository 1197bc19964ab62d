//! The modules of symbols and of equations.

use std::collections::BTreeSet;

use cil::prelude::{
    ATOM, BITWISE, CAT, EXP, FIELD, KAP, KAS, NAT, OBJECT, PED, PK, PKEY, PRINCIPAL, PUB, SK, SKEY, TAPE, XOR, ZERO,
};
use cil::{Law, Name, Property, Symbol, Term};

use crate::model::{BITS, Model};

/// The text of the symbols module, as it grows.
struct Symbols<'m> {
    model: &'m Model<'m>,
    sorts: Vec<String>,
    subsorts: Vec<String>,
    operators: String,
}

/// `events` are the operators that mark a run's progress, with their arities.
pub fn symbols(model: &Model, events: &[(String, usize)]) -> String {
    let mut symbols = Symbols { model, sorts: Vec::new(), subsorts: Vec::new(), operators: String::new() };
    symbols.types();
    symbols.functions();
    symbols.values();
    for (event, arity) in events {
        symbols.sort("Event", ["Msg".into()]);
        symbols.operator(event, &vec!["Msg".into(); *arity], "Event", "");
    }
    let Symbols { sorts, subsorts, operators, .. } = symbols;
    let sorts: String = sorts.chunks(7).map(|line| format!("  sorts {} .\n", line.join(" "))).collect();
    let subsorts: String = subsorts.iter().map(|line| format!("  subsorts {line} .\n")).collect();
    format!(
        "fmod PROTOCOL-EXAMPLE-SYMBOLS is\n  protecting DEFINITION-PROTOCOL-RULES .\n\n{sorts}{subsorts}\n{operators}endfm\n"
    )
}

/// The types that need a sort, supertypes first.
pub fn types<'m>(model: &'m Model) -> Vec<&'m str> {
    let mut types = vec![OBJECT, FIELD, TAPE, ATOM];
    let used = model.theory.types().into_iter().map(|ty| ty.name.as_str());
    for ty in used.chain(numerals(model).first().map(|_| NAT)) {
        if !types.contains(&ty) {
            types.push(ty);
        }
    }
    types
}

fn numerals<'m>(model: &'m Model) -> Vec<&'m str> {
    let mut numerals: Vec<&str> = model.theory.numerals().into_iter().map(Name::as_str).collect();
    if model.theory.has(XOR) && !numerals.contains(&ZERO) {
        numerals.insert(0, ZERO);
    }
    numerals
}

impl Symbols<'_> {
    fn sort(&mut self, name: &str, supersorts: impl IntoIterator<Item = String>) {
        if !self.sorts.iter().any(|sort| sort == name) {
            self.sorts.push(name.into());
            self.subsorts.push(format!("{name} < {}", supersorts.into_iter().collect::<Vec<_>>().join(" ")));
        }
    }

    fn operator(&mut self, name: &str, domain: &[String], range: &str, laws: &str) {
        let attributes = if domain.is_empty() { String::new() } else { format!(" [{laws}frozen]") };
        let domain: String = domain.iter().map(|sort| format!("{sort} ")).collect();
        self.operators += &format!("  op {name} : {domain}-> {range}{attributes} .\n");
    }

    fn types(&mut self) {
        let model = self.model;
        let signature = &model.theory.signature;
        let exponents = model.exponent_types();
        for ty in types(model) {
            let parent = signature.get(ty).map_or(OBJECT, |ty| &ty.ty);
            let mut supersorts = vec![match (ty, parent) {
                (OBJECT, _) => "Msg".into(),
                (_, ATOM) if model.is_bits(ty) => model.sort(model.bits.unwrap_or(ATOM)),
                _ => model.sort(parent),
            }];
            supersorts.extend((ty == PRINCIPAL).then(|| "Public".into()));
            supersorts.extend(exponents.contains(&ty).then(|| "Exponents".into()));
            self.sort(&model.sort(ty), supersorts);
            if signature.is_subtype(ty, PRINCIPAL) {
                let above = |sort: Option<String>| [model.sort(ty)].into_iter().chain(sort.filter(|_| ty != PRINCIPAL));
                let parent = if ty == PRINCIPAL { ty } else { parent };
                self.sort(&model.honest_sort(ty), above(Some(model.honest_sort(parent))));
                if let Some(exposed) = model.exposed_sort(ty) {
                    self.sort(&exposed, above(model.exposed_sort(parent)));
                }
            }
        }
        if model.bits == Some(BITS) {
            self.sort(BITS, [model.sort(ATOM)].into_iter().chain(model.theory.has(EXP).then(|| "Exponents".into())));
        }
        if model.theory.has(EXP) {
            self.sort("Exponents", ["Msg".into()]);
            self.sort("Base", [model.sort(ATOM)]);
            self.sort(
                "Power",
                [SKEY].into_iter().chain(exponents.contains(&NAT).then_some(NAT)).map(|ty| model.sort(ty)),
            );
        }
        if model.theory.has(PUB) {
            self.sort("Plain", [model.sort(PKEY)]);
        }
    }

    /// The sort of one symbol's values: its type, narrowed if they are public, generators, or keys with a public half.
    fn range(&mut self, name: &str, ty: &str, is_public: bool) -> String {
        let model = self.model;
        let is_base = model.terms.iter().any(|term| term.head == EXP && term.power().0.head == name);
        let is_key =
            model.theory.has(PUB) && model.theory.signature.is_subtype(ty, PKEY) && ![PK, SK, PUB].contains(&name);
        let marks = [("Public", is_public), ("Base", is_base), ("Plain", is_key)];
        let mut sorts: Vec<String> =
            marks.iter().filter(|(_, applies)| *applies).map(|(mark, _)| (*mark).into()).collect();
        sorts.push(model.sort(ty));
        let sort = if sorts.len() == 1 { model.sort(ty) } else { model.coined("sort", &sorts.join("-")) };
        self.sort(&sort, sorts);
        sort
    }

    fn functions(&mut self) {
        let model = self.model;
        let (atom, field) = (model.sort(ATOM), model.sort(FIELD));
        match model.regroups() {
            true => self.operator("_;_", &[field.clone(), field], &model.sort(TAPE), "assoc "),
            false => self.operator("_;_", &[atom.clone(), field], &model.sort(TAPE), "gather (e E) "),
        }
        for symbol in model.theory.functions().filter(|symbol| symbol.name != CAT) {
            self.function(symbol);
        }
        if model.theory.has(EXP) {
            self.operator("_*_", &["Exponents".into(), "Exponents".into()], "Exponents", "assoc comm ");
        }
        if model.theory.has(KAS) {
            let secret = model.variable_sort(SKEY);
            self.operator("agreed", &[secret.clone(), secret], &model.sort(SKEY), "comm ");
        }
    }

    fn function(&mut self, symbol: &Symbol) {
        let model = self.model;
        let (name, ty) = (symbol.name.as_str(), model.range(&symbol.name));
        let is_assoc = symbol.args.len() == 2 && (name == XOR || symbol.has(Property::Assoc));
        let is_comm = symbol.args.len() == 2 && (name == XOR || symbol.has(Property::Comm));
        let is_widened = model.equations.iter().any(|(left, _)| model.range(&left.head) != model.theory.type_of(left));
        let argument = |ty: &Name| match model.theory.signature.is_subtype(ty, PRINCIPAL) {
            false if (is_widened || is_assoc) && model.theory.signature.is_subtype(ty, FIELD) => model.sort(FIELD),
            _ => model.variable_sort(ty),
        };
        let mut domain: Vec<String> = symbol.args.iter().map(argument).collect();
        let is_public = domain.is_empty() && (!symbol.has(Property::Crypto) || symbol.has(Property::Exposed));
        let range = if let Some(bits) = model.bits.filter(|_| BITWISE.contains(&name)) {
            domain = vec![model.sort(bits); 2];
            model.sort(bits)
        } else if name == EXP {
            domain = vec![model.sort(ATOM), "Exponents".into()];
            "Power".into()
        } else if domain.is_empty() && model.theory.signature.is_principal(name) {
            model.exposed_sort(ty).filter(|_| symbol.has(Property::Exposed)).unwrap_or_else(|| model.honest_sort(ty))
        } else {
            self.range(name, ty, is_public)
        };
        let laws = [("assoc ", is_assoc), ("comm ", is_comm)].map(|(law, holds)| if holds { law } else { "" });
        self.operator(&model.operator(name), &domain, &range, &laws.concat());
    }

    /// Numerals, new values of runs and of the attacker, and long-term values.
    fn values(&mut self) {
        let model = self.model;
        for numeral in numerals(model) {
            let range = self.range(numeral, NAT, true);
            self.operator(&model.operator(numeral), &[], &range, "");
        }
        for variable in model.roles.roles.iter().flat_map(|role| model.made_by(role)).collect::<BTreeSet<_>>() {
            let is_guessable = !model.theory.signature.has(variable, Property::Crypto);
            let range = self.range(variable, model.type_of(variable), is_guessable);
            self.operator(&model.maker(variable), &["Fresh".into()], &range, "");
        }
        for (ty, maker) in crate::attacker::own_values(model) {
            let range = self.range(&maker, ty, false);
            self.operator(&maker, &["Fresh".into()], &range, "");
        }
        for family in &model.roles.families {
            let range = self.range(family.name.trim_end_matches('\''), &family.ty, !family.secret);
            self.operator(&model.family(&family.name), &vec![model.sort(PRINCIPAL); 2], &range, "comm ");
        }
    }
}

/// The pairs of keys, beside `pk(A)` and `sk(A)`, under which `ped` undoes itself. Each is given both ways round.
pub fn key_pairs(model: &Model) -> Vec<[String; 2]> {
    let print = |key: &Term| model.term(key, &|name| model.axiom_variable(name));
    let declared = model.spec.axioms.iter().filter_map(|axiom| match &axiom.law {
        Law::Keypair(one, other) => Some([print(one), print(other)]),
        _ => None,
    });
    let halves = model.theory.has(PUB).then(|| model.variable("Key", "Plain"));
    let pairs = declared.chain(halves.map(|key| [format!("{}({key})", model.operator(PUB)), key]));
    pairs.filter(|_| model.theory.has(PED)).flat_map(|[a, b]| [[a.clone(), b.clone()], [b, a]]).collect()
}

pub fn equations(model: &Model) -> String {
    let print = |term: &Term| model.term(term, &|name| model.axiom_variable(name));
    let variable = |stem, ty| model.variable(stem, &model.variable_sort(ty));
    let is_bitwise = |term: &Term| BITWISE.contains(&term.head.as_str());
    let mut equations: Vec<String> = Vec::new();
    for &(left, right) in &model.equations {
        let operand = |name: &Name| model.variable(name, &model.sort(model.bits.unwrap_or(ATOM)));
        let side = |term| if is_bitwise(left) { model.term(term, &operand) } else { print(term) };
        equations.push(format!("{} = {}", side(left), side(right)));
    }
    if model.cancelling.contains(&PED) {
        let (ped, body) = (model.operator(PED), variable("Body", FIELD));
        equations.extend(key_pairs(model).iter().map(|[a, b]| format!("{ped}({a}, {ped}({b}, {body})) = {body}")));
    }
    if let Some(bits) = model.bits.filter(|_| model.theory.has(XOR)) {
        let (xor, zero) = (model.operator(XOR), model.operator(ZERO));
        let [x, y] = ["Bits1", "Bits2"].map(|stem| model.variable(stem, &model.sort(bits)));
        equations.push(format!("{xor}({x}, {x}) = {zero}"));
        equations.push(format!("{xor}({x}, {xor}({x}, {y})) = {y}"));
        equations.push(format!("{xor}({x}, {zero}) = {x}"));
    }
    if model.theory.has(EXP) {
        let (exp, base) = (model.operator(EXP), model.variable("Generator", "Base"));
        let [x, y] = ["Exponents1", "Exponents2"].map(|stem| model.variable(stem, "Exponents"));
        equations.push(format!("{exp}({exp}({base}, {x}), {y}) = {exp}({base}, {x} * {y})"));
    }
    if model.theory.has(KAS) {
        let [x, y] = ["Secret1", "Secret2"].map(|stem| variable(stem, SKEY));
        equations.push(format!("{}({}({x}), {y}) = agreed({x}, {y})", model.operator(KAS), model.operator(KAP)));
    }
    let mut seen = BTreeSet::new();
    let equations: String =
        equations.iter().filter(|&e| seen.insert(e)).map(|e| format!("  eq {e} [variant] .\n")).collect();
    let variables = model.take_variables();
    format!(
        "fmod PROTOCOL-EXAMPLE-ALGEBRAIC is\n  protecting PROTOCOL-EXAMPLE-SYMBOLS .\n{variables}{equations}endfm\n"
    )
}
