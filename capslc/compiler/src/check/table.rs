//! The symbols of a bundle, the scopes that give them names, and their names in CIL.

use cil::{Name, Status, Symbol, prelude};
use rustc_hash::{FxHashMap, FxHashSet};

use super::properties::{Properties, keyword};
use crate::diagnostic::{Diagnostic, near_miss};
use crate::index::{Declaration, DeclarationKind};
use crate::sources::{FileId, Span};
use crate::syntax::ast::Ident;

/// An index into [`Table::entries`], and into the CIL symbols.
pub type Id = usize;

pub type Ids = smallvec::SmallVec<[Id; 2]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Type,
    Function,
    /// A constant of a typespec or protocol.
    Constant,
    /// A constant of an environment.
    Individual,
    /// A variable of a protocol.
    Variable,
    /// A variable of a typespec or environment, which no other module sees.
    Local,
}

/// Where a name is looked up. The syntax tells them apart, so a variable may share a name with a type or function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Types,
    Functions,
    Values,
}

impl Kind {
    pub fn space(self) -> Space {
        match self {
            Kind::Type => Space::Types,
            Kind::Function => Space::Functions,
            Kind::Constant | Kind::Individual | Kind::Variable | Kind::Local => Space::Values,
        }
    }

    pub fn is_constant(self) -> bool {
        matches!(self, Kind::Constant | Kind::Individual)
    }
}

impl Space {
    fn noun(self) -> &'static str {
        match self {
            Space::Types => "type",
            Space::Functions => "function",
            Space::Values => "variable or constant",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Entry<'p> {
    pub name: &'p Ident,
    pub kind: Kind,
    pub args: Ids,
    /// For a type, its supertype.
    pub ty: Id,
    pub declared: Properties,
    pub in_force: Properties,
}

impl Entry<'_> {
    pub fn is_builtin(&self) -> bool {
        self.name.span.file == FileId::PRELUDE
    }
}

/// The symbols that a name may mean. A name whose declaration has an error means none, and is not reported again.
pub type Names<'p> = FxHashMap<(Space, &'p str), Ids>;

/// What one module sees, besides the prelude.
#[derive(Clone, Debug, Default)]
pub struct Scope<'p> {
    /// What it declares or imports, and so passes on.
    pub names: Names<'p>,
    pub locals: Names<'p>,
    /// The symbols that it declares itself.
    pub own: Vec<Id>,
}

#[derive(Debug)]
pub struct Table<'p> {
    pub entries: Vec<Entry<'p>>,
    pub prelude: Names<'p>,
}

impl<'p> Table<'p> {
    pub fn lookup<'s>(&'s self, scope: &'s Scope<'p>, space: Space, name: &'p str) -> Option<&'s [Id]> {
        let layers = [&scope.locals, &scope.names, &self.prelude];
        layers.into_iter().find_map(|names| names.get(&(space, name))).map(Ids::as_slice)
    }

    /// The overloads of a function, or the one meaning of another name. None if its declaration has an error.
    pub fn resolve<'s>(
        &'s self,
        scope: &'s Scope<'p>,
        space: Space,
        name: &'p Ident,
    ) -> Result<&'s [Id], Box<Diagnostic>> {
        match self.lookup(scope, space, &name.name) {
            None => Err(Box::new(self.undeclared(scope, space, name))),
            Some(&[first, second, ..]) if space != Space::Functions => {
                let message = format!("two imported modules declare `{}`, in different ways", name.name);
                let error = Diagnostic::error("E0102", name.span, message).note("rename one of them");
                Err(Box::new([first, second].into_iter().fold(error, |error, id| self.point_at(error, id))))
            }
            Some(ids) => Ok(ids),
        }
    }

    fn undeclared(&self, scope: &Scope<'p>, space: Space, name: &'p Ident) -> Diagnostic {
        let message = format!("there is no {} named `{}`", space.noun(), name.name);
        let error = Diagnostic::error("E0101", name.span, message).caption("not declared");
        let others = [Space::Values, Space::Functions, Space::Types].into_iter();
        if let Some(other) = others.into_iter().find(|&other| self.lookup(scope, other, &name.name).is_some()) {
            return error.note(format!("`{}` is a {}", name.name, other.noun()));
        }
        let visible = [&scope.locals, &scope.names, &self.prelude].into_iter().flat_map(Names::keys);
        match near_miss(&name.name, visible.filter(|key| key.0 == space).map(|key| key.1)) {
            Some(meant) => error.suggest(name.span, Some(meant)),
            None => error.note(match space {
                Space::Types => "declare it under `TYPES`, or import the module that does",
                Space::Functions => "declare it under `FUNCTIONS`, or import the module that does",
                Space::Values => "declare it under `VARIABLES` or `CONSTANTS`",
            }),
        }
    }

    /// Adds the declaration of a symbol to a diagnostic.
    pub fn point_at(&self, diagnostic: Diagnostic, id: Id) -> Diagnostic {
        if self.entries[id].is_builtin() {
            diagnostic.note(format!("the prelude declares `{}`", self.signature(id)))
        } else {
            diagnostic.label(self.entries[id].name.span, format!("declared as `{}`", self.signature(id)))
        }
    }

    pub fn is_subtype(&self, ty: Id, of: Id) -> bool {
        let parent = |&ty: &Id| Some(self.entries[ty].ty).filter(|&parent| parent != ty);
        std::iter::successors(Some(ty), parent).any(|ty| ty == of)
    }

    pub fn is_principal(&self, ty: Id) -> bool {
        self.builtin_type(prelude::PRINCIPAL).is_some_and(|principal| self.is_subtype(ty, principal))
    }

    pub fn builtin_type(&self, name: &'p str) -> Option<Id> {
        self.prelude.get(&(Space::Types, name))?.first().copied()
    }

    /// Such as `sk(PKUser): Pkey, PRIVATE`.
    pub fn signature(&self, id: Id) -> String {
        let entry = &self.entries[id];
        let name = |id: Id| self.entries[id].name.name.as_str();
        let args: Vec<&str> = entry.args.iter().map(|&arg| name(arg)).collect();
        let args = if args.is_empty() { String::new() } else { format!("({})", args.join(", ")) };
        let typed = format!("{}{args}: {}", name(id), name(entry.ty));
        std::iter::once(typed).chain(entry.in_force.iter().map(keyword)).collect::<Vec<_>>().join(", ")
    }

    pub fn declaration(&self, id: Id) -> Declaration {
        let Entry { name, kind, .. } = &self.entries[id];
        let kind = match kind {
            Kind::Type => DeclarationKind::Type,
            Kind::Function => DeclarationKind::Function,
            Kind::Constant | Kind::Individual => DeclarationKind::Constant,
            Kind::Variable | Kind::Local => DeclarationKind::Variable,
        };
        Declaration { name: name.name.clone(), kind, span: name.span, signature: self.signature(id) }
    }

    pub fn places(&self) -> Vec<Span> {
        self.entries.iter().map(|entry| entry.name.span).collect()
    }

    pub fn symbols(&self) -> Vec<Symbol> {
        let names = self.unique_names();
        let symbol = |(entry, name): (&Entry, &Name)| Symbol {
            name: name.clone(),
            status: match entry.kind {
                Kind::Type => Status::Type,
                Kind::Function | Kind::Constant | Kind::Individual => Status::Op,
                Kind::Variable => Status::Pvar,
                Kind::Local => Status::Var,
            },
            args: entry.args.iter().map(|&arg| names[arg].clone()).collect(),
            ty: names[entry.ty].clone(),
            props: if entry.kind == Kind::Type { entry.declared } else { entry.in_force }.iter().collect(),
            written: (*name != entry.name.name).then(|| entry.name.name.clone()),
        };
        self.entries.iter().zip(&names).map(symbol).collect()
    }

    /// Where names collide, the prelude's is kept, then a protocol variable's, and a local variable's last.
    fn unique_names(&self) -> Vec<Name> {
        let rank = |entry: &Entry| match entry.kind {
            Kind::Local => 3,
            _ if entry.is_builtin() => 0,
            Kind::Variable => 1,
            _ => 2,
        };
        let ranked = |wanted| (0..self.entries.len()).filter(move |&id| rank(&self.entries[id]) == wanted);
        let mut order: Vec<Id> = (0..=3).flat_map(ranked).collect();
        let mut names: Vec<Name> = self.entries.iter().map(|entry| self.apart_from_roles(&entry.name.name)).collect();
        let mut taken = FxHashSet::with_capacity_and_hasher(names.len() + 1, Default::default());
        taken.insert(Name::from(prelude::UNK));
        order.retain(|&id| !taken.insert(names[id].clone()));
        let mut last_number: FxHashMap<Name, usize> = FxHashMap::default();
        for id in order {
            let stem = names[id].clone();
            let number = last_number.entry(stem.clone()).or_default();
            while !taken.insert(names[id].clone()) {
                *number += 1;
                names[id] = ecow::eco_format!("{stem}_{number}");
            }
        }
        names
    }

    /// The constant of role `A` is `roleA`, or `roleA_1` if `A` is renamed.
    fn apart_from_roles(&self, name: &Name) -> Name {
        let names_role = |rest: &str| {
            let principals = self.entries.iter().filter(|e| e.kind == Kind::Variable && self.is_principal(e.ty));
            let mut tails = principals.filter_map(|entry| rest.strip_prefix(entry.name.name.as_str()));
            tails.any(|tail| tail.is_empty() || tail.starts_with('_'))
        };
        if name.strip_prefix("role").is_some_and(names_role) { ecow::eco_format!("_{name}") } else { name.clone() }
    }
}
