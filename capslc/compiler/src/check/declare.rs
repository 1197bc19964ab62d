//! Enters the declarations of modules into the symbol table.
//!
//! A declaration that repeats another is the same symbol. Any other declaration of a prelude name hides the prelude's,
//! and of a user's name is an error, unless it overloads a function.

use cil::{Property, prelude};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::properties::{self, Properties, Subject};
use super::table::{Entry, Id, Ids, Kind, Names, Scope, Space, Table};
use crate::diagnostic::Diagnostic;
use crate::sources::Span;
use crate::syntax::ast::{DeclarationKind, Ident, Module, ModuleKind, Prop};

/// Room for the prelude and a small protocol.
const USUAL_SYMBOLS: usize = 100;

pub struct Declarer<'p, 'd> {
    pub table: Table<'p>,
    /// Every occurrence of a symbol but the one that first declares it.
    pub uses: Vec<(Span, Id)>,
    /// The symbols of all modules so far, visible or not.
    by_name: FxHashMap<&'p str, Ids>,
    diagnostics: &'d mut Vec<Diagnostic>,
}

/// One name of a `TYPES` entry.
#[derive(Clone, Copy)]
struct NewType<'p> {
    name: &'p Ident,
    supertype: Option<&'p Ident>,
    properties: &'p [Prop],
}

impl<'p, 'd> Declarer<'p, 'd> {
    pub fn new(diagnostics: &'d mut Vec<Diagnostic>) -> Self {
        let (entries, prelude) =
            (Vec::with_capacity(USUAL_SYMBOLS), Names::with_capacity_and_hasher(USUAL_SYMBOLS, FxBuildHasher));
        let by_name = FxHashMap::with_capacity_and_hasher(USUAL_SYMBOLS, FxBuildHasher);
        Declarer {
            table: Table { entries, prelude },
            uses: Vec::with_capacity(2 * USUAL_SYMBOLS),
            by_name,
            diagnostics,
        }
    }

    pub fn prelude_module(&mut self, module: &'p Module) {
        let scope = self.module(module, []);
        self.table.prelude.extend(scope.names);
    }

    pub fn module<'s>(&mut self, module: &'p Module, imports: impl IntoIterator<Item = &'s Scope<'p>>) -> Scope<'p>
    where
        'p: 's,
    {
        let mut scope = Scope::default();
        for (&key, ids) in imports.into_iter().flat_map(|import| &import.names) {
            let meanings = scope.names.entry(key).or_default();
            meanings.extend_from_slice(ids);
            meanings.sort_unstable();
            meanings.dedup();
        }
        self.types(&mut scope, module);
        let (variable, constant) = match module.kind {
            ModuleKind::Protocol => (Kind::Variable, Kind::Constant),
            ModuleKind::Typespec => (Kind::Local, Kind::Constant),
            ModuleKind::Environment => (Kind::Local, Kind::Individual),
        };
        for declaration in &module.declarations {
            let (kind, names, args, ty, properties) = match &declaration.kind {
                DeclarationKind::Variables { names, ty, properties } => (variable, &names[..], &[][..], ty, properties),
                DeclarationKind::Constants { names, ty, properties } => (constant, &names[..], &[][..], ty, properties),
                DeclarationKind::Function { name, args, ty, properties } => {
                    (Kind::Function, std::slice::from_ref(name), &args[..], ty, properties)
                }
                _ => continue,
            };
            let known: Ids = args.iter().filter_map(|arg| self.ty(&scope, arg)).collect();
            let signature = (known.len() == args.len()).then_some(known).zip(self.ty(&scope, ty));
            self.declare(&mut scope, kind, names, signature, properties);
        }
        scope
    }

    /// Declares the module's types, each after its supertype.
    fn types(&mut self, scope: &mut Scope<'p>, module: &'p Module) {
        let mut types: Vec<NewType> = Vec::new();
        for declaration in &module.declarations {
            if let DeclarationKind::Types { names, supertype, properties } = &declaration.kind {
                types.extend(names.iter().map(|name| NewType { name, supertype: supertype.as_ref(), properties }));
            }
        }
        let first: FxHashMap<&str, usize> =
            types.iter().enumerate().rev().map(|(index, new)| (new.name.name.as_str(), index)).collect();
        let mut started = FxHashSet::default();
        for index in 0..types.len() {
            let above = |&index: &usize| first.get(types[index].supertype?.name.as_str()).copied();
            let chain: smallvec::SmallVec<[usize; 4]> =
                std::iter::successors(Some(index), above).take_while(|&i| started.insert(i)).collect();
            let is_cycle = chain.last().and_then(above).is_some_and(|next| chain.contains(&next));
            for &index in chain.iter().rev() {
                self.new_type(scope, types[index], is_cycle && Some(&index) == chain.last());
            }
        }
    }

    fn new_type(&mut self, scope: &mut Scope<'p>, new: NewType<'p>, closes_cycle: bool) {
        let supertype = match new.supertype {
            // The prelude's first type is the top one, and its own supertype.
            _ if self.table.entries.is_empty() => Some(0),
            Some(written) if closes_cycle => {
                let message = format!("the type `{}` is its own supertype", new.name.name);
                self.diagnostics.push(Diagnostic::error("E0103", written.span, message).caption("this closes a cycle"));
                None
            }
            Some(written) => self.ty(scope, written),
            None => self.table.builtin_type(prelude::ATOM),
        };
        let signature = supertype.map(|supertype| (Ids::new(), supertype));
        self.declare(scope, Kind::Type, std::slice::from_ref(new.name), signature, new.properties);
    }

    fn ty(&mut self, scope: &Scope<'p>, name: &'p Ident) -> Option<Id> {
        let ids = self.table.resolve(scope, Space::Types, name).map_err(|error| self.diagnostics.push(*error)).ok()?;
        let &id = ids.first()?;
        self.uses.push((name.span, id));
        Some(id)
    }

    /// `signature` is the argument types and the result type, or `None` if one of them has an error.
    fn declare(
        &mut self,
        scope: &mut Scope<'p>,
        kind: Kind,
        names: &'p [Ident],
        signature: Option<(Ids, Id)>,
        written: &[Prop],
    ) {
        let Some((args, ty)) = signature else {
            return names.iter().for_each(|name| _ = meanings(scope, kind, name));
        };
        let inherited = self.table.entries.get(ty).map(|ty| ty.in_force).unwrap_or_default();
        let declared = self.properties(kind, &args, ty, written);
        let in_force = declared.in_force(kind, inherited);
        for name in names {
            self.enter(scope, Entry { name, kind, args: args.clone(), ty, declared, in_force });
        }
    }

    fn properties(&mut self, kind: Kind, args: &[Id], ty: Id, written: &[Prop]) -> Properties {
        if written.is_empty() {
            return Properties::default();
        }
        let table = &self.table;
        let subject = Subject {
            kind,
            is_principal: table.is_principal(ty),
            type_is_exposed: kind != Kind::Constant && table.entries[ty].in_force.has(Property::Exposed),
            first_argument_is_principal: args.first().is_some_and(|&arg| table.is_principal(arg)),
            some_argument_is_principal: args.iter().any(|&arg| table.is_principal(arg)),
            is_binary: matches!(args, [left, right] if left == right),
            is_closed: args.first().is_some_and(|&arg| table.is_subtype(ty, arg)),
        };
        properties::applicable(written, &subject, self.diagnostics)
    }

    fn enter(&mut self, scope: &mut Scope<'p>, entry: Entry<'p>) {
        let (name, kind, entries) = (entry.name, entry.kind, &self.table.entries);
        let key = (kind.space(), name.name.as_str());
        let own_constant = || scope.names.get(&key).filter(|ids| ids.iter().any(|id| scope.own.contains(id)));
        let visible = scope.locals.get(&key).or_else(|| match kind {
            Kind::Local => own_constant(),
            _ => scope.names.get(&key),
        });
        let rival = visible.into_iter().flatten().copied().find(|&id| entries[id].args == entry.args);
        let builtin = self.table.prelude.get(&key).into_iter().flatten().copied();
        let namesakes = self.by_name.entry(&name.name).or_default();
        let same = match rival {
            Some(rival) if repeats(&entry, &entries[rival]) => Some(rival),
            Some(rival) => return self.diagnostics.push(self.table.point_at(declared_twice(&entry), rival)),
            None => (builtin.into_iter().find(|&id| repeats(&entry, &entries[id])))
                .or_else(|| namesakes.iter().copied().find(|&id| is_twin(&entry, &entries[id]))),
        };
        let id = same.unwrap_or(entries.len());
        if same.is_some() {
            self.uses.push((name.span, id));
        } else {
            namesakes.push(id);
            self.table.entries.push(entry);
        }
        if rival.is_none() {
            meanings(scope, kind, name).push(id);
        }
        scope.own.push(id);
    }
}

fn meanings<'s, 'p>(scope: &'s mut Scope<'p>, kind: Kind, name: &'p Ident) -> &'s mut Ids {
    let names = if kind == Kind::Local { &mut scope.locals } else { &mut scope.names };
    names.entry((kind.space(), &name.name)).or_default()
}

/// Does a declaration repeat one that its module sees?
fn repeats(new: &Entry, earlier: &Entry) -> bool {
    let mut properties = earlier.in_force;
    if earlier.is_builtin() && earlier.name.name == prelude::XOR {
        properties = properties.with(Property::Assoc).with(Property::Comm);
    }
    (new.kind == earlier.kind || new.kind.is_constant() && earlier.kind.is_constant())
        && (&new.args, new.ty) == (&earlier.args, earlier.ty)
        && new.declared.repeats(properties)
}

/// Is a declaration the same in every way as one of a module that it does not see? An environment need only repeat the
/// constant of a subprotocol, as it would that of the protocol which it imports.
fn is_twin(new: &Entry, other: &Entry) -> bool {
    (new.kind, &new.args, new.ty, new.in_force) == (other.kind, &other.args, other.ty, other.in_force)
        || (new.kind, other.kind) == (Kind::Individual, Kind::Constant) && repeats(new, other)
}

fn declared_twice(entry: &Entry) -> Diagnostic {
    let message = format!("`{}` is declared twice, in different ways", entry.name.name);
    Diagnostic::error("E0102", entry.name.span, message).note(match entry.kind {
        Kind::Function => "functions of one name must differ in the types of their arguments",
        _ => "give one of them another name",
    })
}
