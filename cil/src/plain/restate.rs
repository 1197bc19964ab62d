//! The changes that make the roles plain. None changes a verdict.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Plain, goals};
use crate::export::ExportError;
use crate::prelude::{ATOM, PED, PK, PKEY, SD, SE, SK};
use crate::roles::{Origin, Role};
use crate::{Message, Name, Statement, Term};

impl Plain<'_> {
    /// Replaces assigned and long-term variables by their values.
    pub(super) fn expand(&self, role: &mut Role) -> Result<(), ExportError> {
        for parameter in &role.parameters {
            let Origin::LongTerm { family, holders } = &parameter.origin else { continue };
            if holders.len() != 2 {
                let variable = &parameter.variable;
                return Err(self.unsupported(format!("{variable}, one long-term value for a set of over two roles")));
            }
            let holders: Vec<_> = holders.iter().map(|holder| role.expand(0, &Term::name(holder.clone()))).collect();
            let value = Term::apply(self.families[*family].name.clone(), holders);
            role.steps[0].assigned.insert(0, (parameter.variable.clone(), value));
        }
        role.parameters.retain(|parameter| !matches!(parameter.origin, Origin::LongTerm { .. }));

        // A partner is chosen at the start, so assigning it later is a test.
        let partners: Vec<Name> = role.partners().cloned().collect();
        for step in &mut role.steps[1..] {
            let named = step.assigned.extract_if(.., |(variable, _)| partners.contains(variable));
            step.tests.extend(named.map(|(variable, value)| Statement::Equal(Term::name(variable), value)));
        }

        // `pub` inverts a key that the run makes, which it need not do for one that it receives.
        let mut algebra = Cow::Borrowed(&self.algebra);
        for key in role.made().filter_map(|name| self.symbol(name)) {
            let is_learned = || role.steps.iter().any(|step| step.learned.contains(&key.name));
            if self.signature().is_subtype(&key.ty, PKEY) && !is_learned() {
                algebra.to_mut().declare(key.name.clone(), key.ty.clone());
            }
        }
        let normalize = |term: Term| algebra.normalize(&term).unwrap_or(term);

        // Steps are in depth-first order, so the latest value of a variable is the one on the current path.
        let mut values: FxHashMap<Name, Term> = FxHashMap::default();
        for step in &mut role.steps {
            for variable in step.learned.iter().chain(&step.fresh) {
                values.remove(variable);
            }
            for (variable, value) in &mut step.assigned {
                *value = normalize(self.normalize(&value.substitute(&|name| values.get(name).cloned()))?);
                values.insert(variable.clone(), value.clone());
            }
            let value = |term: &Term| normalize(term.substitute(&|name| values.get(name).cloned()));
            for Message { fields, .. } in step.receive.iter_mut().chain(&mut step.sends) {
                let whole: Vec<_> = fields.iter().map(value).collect();
                *fields = whole.iter().flat_map(Term::items).cloned().collect();
            }
            for statement in step.tests.iter_mut().chain(&mut step.assumed) {
                *statement = statement.map_terms(&value);
            }
        }
        Ok(())
    }

    /// Drops the tickets that the role only passes on in clear.
    pub(super) fn drop_relayed(&self, role: &mut Role) {
        let mut needed: FxHashSet<&Name> = self.spec.goals.iter().flat_map(goals::named).collect();
        for step in &role.steps {
            let fields = step.receive.iter().chain(&step.sends).flat_map(|message| &message.fields);
            let statements = step.tests.iter().chain(&step.assumed).flat_map(Statement::terms);
            let values = step.assigned.iter().map(|(_, value)| value);
            let terms = fields.filter(|field| !field.args.is_empty()).chain(statements).chain(values);
            needed.extend(terms.flat_map(|term| self.variables(term)));
            needed.extend(&step.fresh);
        }
        let is_ticket = |name: &&Name| self.symbol(name).is_some_and(|s| self.signature().is_subtype(ATOM, &s.ty));
        let learned = role.steps.iter().flat_map(|step| &step.learned);
        let relayed: FxHashSet<Name> =
            learned.filter(is_ticket).filter(|name| !needed.contains(name)).cloned().collect();
        for step in &mut role.steps {
            step.learned.retain(|name| !relayed.contains(name));
            for message in step.receive.iter_mut().chain(&mut step.sends) {
                message.fields.retain(|field| !relayed.contains(&field.head));
            }
        }
    }

    /// Turns a test `P = ped(pk(A), T)` into `ped(sk(A), P) = T`, and likewise for `sk` and `sd`, if the cipher then
    /// cannot cancel. The two say the same, since a cipher under one key is a bijection.
    pub(super) fn invert_decryptions(&mut self) {
        let mut roles = std::mem::take(&mut self.all.roles);
        for step in roles.iter_mut().flat_map(|role| &mut role.steps) {
            step.tests.iter_mut().chain(&mut step.assumed).for_each(|statement| self.invert(statement));
        }
        self.all.roles = roles;
    }

    fn invert(&self, statement: &mut Statement) {
        let inverted = |plaintext: &Term, decryption: &Term| {
            let [key, ciphertext] = &*decryption.args else { return None };
            let (cipher, key) = match (decryption.head.as_str(), key.head.as_str()) {
                (SD, _) => (SE, key.clone()),
                (PED, PK) => (PED, Term::apply(SK, key.args.clone())),
                (PED, SK) => (PED, Term::apply(PK, key.args.clone())),
                _ => return None,
            };
            let pattern = Term::apply(cipher, [key, plaintext.clone()]);
            (self.may_cancel(decryption) && !self.may_cancel(&pattern))
                .then(|| Statement::Equal(pattern, ciphertext.clone()))
        };
        match statement {
            Statement::Equal(a, b) => {
                if let Some(better) = inverted(a, b).or_else(|| inverted(b, a)) {
                    *statement = better;
                }
            }
            Statement::Not(inner) => self.invert(inner),
            Statement::And(parts) => parts.iter_mut().for_each(|part| self.invert(part)),
            _ => {}
        }
    }
}
