//! Names, terms, statements and laws, checked against the symbol table and the limits.

use rustc_hash::FxHashSet;

use super::{Checked, require};
use crate::limits::{MAX_DEPTH, MAX_TERM_SIZE};
use crate::{Environment, Law, Name, Signature, Statement, Status, Symbol, Term, prelude};

pub struct Scope<'a> {
    pub signature: &'a Signature<'a>,
    /// The symbols that exist only in the environments that list them.
    local: &'a FxHashSet<&'a Name>,
    /// Those of them that exist here.
    own: FxHashSet<&'a Name>,
}

/// Exporters write names into other languages, so a name holds nothing that could be read as syntax.
pub fn identifier(name: &str) -> Checked {
    let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    require!(
        plain && !name.bytes().all(|byte| byte.is_ascii_digit()),
        "{name:?} is not a name: use ASCII letters, digits and `_`, and not digits alone"
    );
    Ok(())
}

pub fn within_limits(depth: usize, size: usize) -> Checked {
    require!(depth <= MAX_DEPTH, "this nests deeper than the limit of {MAX_DEPTH} levels");
    require!(size <= MAX_TERM_SIZE, "a term is larger than the limit of {MAX_TERM_SIZE} names");
    Ok(())
}

impl<'a> Scope<'a> {
    /// The scope of the protocol.
    pub fn new(signature: &'a Signature<'a>, local: &'a FxHashSet<&'a Name>) -> Self {
        Scope { signature, local, own: FxHashSet::default() }
    }

    pub fn within(&self, environment: &'a Environment) -> Self {
        Scope { own: environment.symbols.iter().collect(), ..*self }
    }

    /// A function, constant or variable that exists here.
    fn value(&self, name: &str) -> Checked<&'a Symbol> {
        let symbol = self.symbol(name)?;
        let exists = !self.local.contains(&symbol.name) || self.own.contains(&symbol.name);
        require!(exists, "`{name}` exists only in the environments that list it");
        Ok(symbol)
    }

    pub fn symbol(&self, name: &str) -> Checked<&'a Symbol> {
        self.signature.get(name).ok_or_else(|| format!("no symbol is called `{}`", name.escape_debug()))
    }

    pub fn ty(&self, name: &str) -> Checked {
        require!(self.symbol(name)?.status == Status::Type, "`{name}` is not a type");
        Ok(())
    }

    pub fn variable(&self, name: &str) -> Checked {
        require!(self.value(name)?.is_variable() && name != prelude::UNK, "`{name}` is not a variable");
        Ok(())
    }

    pub fn principal_variable(&self, name: &str) -> Checked {
        self.variable(name)?;
        require!(self.signature.is_principal(name), "`{name}` is not a principal");
        Ok(())
    }

    /// The variables of a term, with repeats.
    pub fn variables<'t>(&self, term: &'t Term) -> impl Iterator<Item = &'t Name> {
        term.subterms().filter_map(Term::as_name).filter(|name| self.signature.is_variable(name))
    }

    pub fn term(&self, term: &Term) -> Checked {
        self.term_at(term, 1, &mut 0)
    }

    fn term_at(&self, term: &Term, depth: usize, size: &mut usize) -> Checked {
        *size += 1;
        within_limits(depth, *size)?;
        let head = &term.head;
        if term.is_numeral() {
            require!(head == "0" || !head.starts_with('0'), "the numeral `{head}` has a leading zero");
            return Ok(());
        }
        require!(head != prelude::UNK, "`UNK` stands only for a whole slot, a sender or a receiver");
        let symbol = self.value(head)?;
        require!(symbol.status != Status::Type, "`{head}` is a type, not a value");
        let (takes, given) = (symbol.args.len(), term.args.len());
        require!(takes == given, "`{head}` takes {takes} argument{}, not {given}", if takes == 1 { "" } else { "s" });
        term.args.iter().try_for_each(|arg| self.term_at(arg, depth + 1, size))
    }

    /// Checks a statement whose own level is `depth`.
    pub fn statement(&self, statement: &Statement, depth: usize) -> Checked {
        within_limits(depth, 0)?;
        let inner = |part: &Statement| self.statement(part, depth + 1);
        match statement {
            Statement::Equal(a, b) | Statement::Less(a, b) | Statement::LessOrEqual(a, b) => {
                [a, b].into_iter().try_for_each(|side| self.term_at(side, depth + 1, &mut 0))
            }
            Statement::Boolean(term) => self.term_at(term, depth, &mut 0),
            Statement::Not(part) => inner(part),
            Statement::And(parts) => parts.iter().try_for_each(inner),
            Statement::If { condition, then, otherwise } => {
                [condition, then].into_iter().chain(otherwise).try_for_each(|part| inner(part))
            }
        }
    }

    pub fn law(&self, law: &Law) -> Checked {
        let (given, result) = match law {
            Law::Equation { left, right } => (vec![left], right),
            Law::Invertible { term, part, keys } => ([term].into_iter().chain(keys).collect(), part),
            Law::Keypair(one, other) => return [one, other].into_iter().try_for_each(|key| self.term(key)),
            Law::Other(statement) => return self.statement(statement, 1),
        };
        given.iter().chain([&result]).try_for_each(|term| self.term(term))?;
        if matches!(law, Law::Equation { .. }) {
            require!(!self.signature.is_variable(&given[0].head), "the left side of an equation is a variable");
        }
        let bound: FxHashSet<_> = given.iter().flat_map(|term| self.variables(term)).collect();
        match self.variables(result).find(|variable| !bound.contains(variable)) {
            Some(free) => Err(format!("the variable `{free}` occurs only in the result, so nothing gives it a value")),
            None => Ok(()),
        }
    }
}
