//! The module of sorts and operators.
//!
//! Beside the types, there are sorts that mark values: `Public` ones, which the attacker has; a `Base`, which is no
//! power, so that the law of powers has finitely many variants; and a `Plain` key, to which the law of `pub` applies.

use std::collections::BTreeSet;

use cil::prelude::{ATOM, BITWISE, CAT, EXP, FIELD, KAS, NAT, OBJECT, PKEY, PRINCIPAL, PUB, SKEY, TAPE, XOR, ZERO};
use cil::roles::Role;
use cil::{Name, Property, Symbol, Term};

use crate::model::{BITS, Model};

/// The text of the symbols module, as it grows.
struct Symbols<'m> {
    model: &'m Model<'m>,
    sorts: Vec<String>,
    subsorts: Vec<String>,
    operators: String,
}

pub fn module(model: &Model) -> String {
    let mut symbols = Symbols { model, sorts: Vec::new(), subsorts: Vec::new(), operators: String::new() };
    symbols.types();
    symbols.functions();
    symbols.values();
    model.roles.roles.iter().for_each(|role| symbols.events(role));
    let Symbols { sorts, subsorts, operators, .. } = symbols;
    let sorts: String = sorts.chunks(7).map(|line| format!("  sorts {} .\n", line.join(" "))).collect();
    let subsorts: String = subsorts.iter().map(|line| format!("  subsorts {line} .\n")).collect();
    format!(
        "fmod PROTOCOL-EXAMPLE-SYMBOLS is\n  protecting DEFINITION-PROTOCOL-RULES .\n\n{sorts}{subsorts}\n{operators}endfm\n"
    )
}

/// The types that need a sort, supertypes first.
fn types<'m>(model: &'m Model) -> Vec<&'m str> {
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
            supersorts.extend((ty == PRINCIPAL && model.theory.has(EXP)).then(|| "Base".into()));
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

    /// The sort of some values: their type, under each mark that they have.
    fn range(&mut self, ty: &str, is_public: bool, has_half: bool) -> String {
        let (model, is) = (self.model, |of| self.model.theory.signature.is_subtype(ty, of));
        let marks = [
            ("Public", is_public),
            ("Base", model.theory.has(EXP) && is(ATOM)),
            ("Plain", model.theory.has(PUB) && is(PKEY) && has_half),
        ];
        let mut sorts: Vec<String> =
            marks.iter().filter(|(_, applies)| *applies).map(|(mark, _)| (*mark).into()).collect();
        sorts.push(model.sort(ty));
        let sort = if sorts.len() == 1 { model.sort(ty) } else { model.tokens.coined("sort", &sorts.join("-")) };
        self.sort(&sort, sorts);
        sort
    }

    /// The sort of 0, which fits every atomic type but a principal. With `Bits`, the variables' own sort sees to that.
    fn zero(&mut self) -> String {
        let (model, signature) = (self.model, &self.model.theory.signature);
        if model.bits.is_some() {
            return self.range(NAT, true, false);
        }
        let mut types = types(model);
        types.retain(|ty| signature.is_subtype(ty, ATOM) && !signature.is_subtype(ty, PRINCIPAL));
        let sorts: Vec<String> = types.into_iter().map(|ty| self.range(ty, true, true)).collect();
        let sort = model.tokens.coined("sort", "Any-Atom");
        self.sort(&sort, sorts);
        sort
    }

    fn events(&mut self, role: &Role) {
        let model = self.model;
        for step in 0..role.steps.len() {
            let domain = vec!["Msg".into(); model.events.recorded(role, step).len()];
            if !domain.is_empty() {
                self.sort("Event", ["Msg".into()]);
                self.operator(&model.event(role, step), &domain, "Event", "");
            }
        }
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
        let is_chain = |ty: &Name| is_assoc && model.theory.signature.is_subtype(ty, FIELD);
        let argument = |ty: &Name| if is_chain(ty) { model.sort(FIELD) } else { model.argument_sort(ty) };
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
            self.range(ty, is_public, model.algebra.has_public_half(&Term::name(name)))
        };
        let laws = [("assoc ", is_assoc), ("comm ", is_comm)].map(|(law, holds)| if holds { law } else { "" });
        self.operator(&model.operator(name), &domain, &range, &laws.concat());
    }

    /// Numerals, new values of runs and of the attacker, and long-term values.
    fn values(&mut self) {
        let model = self.model;
        for numeral in numerals(model) {
            let range = if numeral == ZERO { self.zero() } else { self.range(NAT, true, false) };
            self.operator(&model.operator(numeral), &[], &range, "");
        }
        for variable in model.roles.roles.iter().flat_map(Role::made).collect::<BTreeSet<_>>() {
            let is_guessable = !model.theory.signature.has(variable, Property::Crypto);
            let range = self.range(model.type_of(variable), is_guessable, true);
            self.operator(&model.tokens.maker(variable), &["Fresh".into()], &range, "");
        }
        for (ty, maker) in crate::attacker::own_values(model) {
            let range = self.range(ty, false, true);
            self.operator(&maker, &["Fresh".into()], &range, "");
        }
        for family in &model.roles.families {
            let range = self.range(&family.ty, !family.secret, true);
            self.operator(&model.tokens.family(&family.name), &vec![model.sort(PRINCIPAL); 2], &range, "comm ");
        }
    }
}
