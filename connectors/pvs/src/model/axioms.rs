//! The protocol's own axioms, as far as the theory can honour them: key pairs, and ways to take an argument out of a function.

use cil::export::ExportError;
use cil::plain::follows;
use cil::prelude::{CAT, PED, PK, PKEY, PUB, SE, SK};
use cil::theory::Deduction;
use cil::{Axiom, Law, Name, Status, Symbol, Term};

use super::Style;
use super::laws::are_stated_for;
use super::messages::{AGENT, Opening, agent, instance, secrets};
use super::translate::Translator;
use crate::unsupported;

impl Translator<'_, '_> {
    /// Gives the constructors what the prelude's key pairs and the protocol's own axioms say of them.
    pub fn add_axioms(&mut self) -> Result<(), ExportError> {
        for axiom in &self.spec.axioms {
            if let Some(source) = &axiom.source
                && !follows(&self.algebra, &axiom.law)
                && !self.add_axiom(axiom)?
            {
                return unsupported(format!("the axiom {} (line {})", axiom.text(), source.line));
            }
        }
        if self.theory.has(PK) {
            self.add_pair(PK, SK)?;
        }
        if self.theory.has(PED) {
            // Any key of `ped` needs an inverse, even where the symbol table lacks `pub`.
            let (args, ty) = (vec![PKEY.into()], PKEY.into());
            self.function(&Symbol {
                name: PUB.into(),
                status: Status::Op,
                args,
                ty,
                props: Vec::new(),
                written: None,
            })?;
        }
        Ok(())
    }

    /// False if the algebra cannot honour the axiom.
    fn add_axiom(&mut self, axiom: &Axiom) -> Result<bool, ExportError> {
        match &axiom.law {
            Law::Keypair(one, other) => Ok(one.args == other.args
                && [one, other].iter().all(|key| self.is_general(key) && ![PK, SK, PUB].contains(&key.head.as_str()))
                && self.add_pair(&one.head, &other.head)?),
            // The roles never apply a function that an equation rewrites, so it matters only as the attacker's tool.
            Law::Equation { left, .. } if [PED, SE, CAT].contains(&left.head.as_str()) => Ok(false),
            Law::Equation { .. } | Law::Invertible { .. } => {
                for deduction in self.theory.deductions([axiom]) {
                    if !self.add_opening(&deduction)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Law::Other(_) => Ok(false),
        }
    }

    /// False if one of the keys has another partner already.
    fn add_pair(&mut self, one: &str, other: &str) -> Result<bool, ExportError> {
        let (one, other) = (self.named_function(one)?, self.named_function(other)?);
        let mut link = |key: &Name, partner: &Name| {
            self.messages.get_mut(key).is_some_and(|constructor| {
                let inverse = Term::apply(partner.clone(), constructor.pattern.args.clone());
                *constructor.inverse.get_or_insert_with(|| inverse.clone()) == inverse
            })
        };
        Ok(link(&one, &other) && link(&other, &one))
    }

    /// False unless the step takes an argument out of one premise, and the arguments determine the other premises.
    fn add_opening(&mut self, Deduction { premises, owner, result }: &Deduction) -> Result<bool, ExportError> {
        let whole = premises.iter().find(|premise| premise.args.contains(result) && self.is_general(premise));
        let variables = self.theory.variables(premises);
        let Some(whole) = whole.filter(|whole| whole.args.len() == variables.len()) else { return Ok(false) };
        // By the laws, any message is equal to an application of such a function, whatever its other argument.
        if self.style == Style::Laws && are_stated_for(&whole.head) {
            return Ok(false);
        }
        let (sealed, part) = (self.message(whole)?, self.message(result)?);
        let keys = premises.iter().filter(|&premise| premise != whole).map(|key| self.message(key));
        let mut keys = keys.collect::<Result<Vec<_>, _>>()?;
        if let Some(owner) = owner {
            let owner = self.message(owner)?;
            match owner.args.first() {
                Some(principal) if owner == agent(principal) => keys.push(secrets(principal)),
                _ => return Ok(false),
            }
        }
        let Some(constructor) = self.messages.get_mut(&sealed.head) else { return Ok(false) };
        let restate = |term: &Term| instance(&sealed, &constructor.pattern, term);
        let opening = Opening { part: restate(&part), keys: keys.iter().map(restate).collect() };
        // Names are public anyway.
        if part.head != AGENT && !constructor.openings.contains(&opening) {
            constructor.openings.push(opening);
        }
        Ok(true)
    }

    /// Is it a function applied to distinct variables that range over all of its arguments?
    fn is_general(&self, term: &Term) -> bool {
        let signature = &self.theory.signature;
        let covers = |(arg, ty): (&Term, &Name)| {
            signature.is_variable(&arg.head) && signature.is_subtype(ty, self.theory.type_of(arg))
        };
        let function = signature.get(&term.head).filter(|symbol| !symbol.is_variable());
        function.is_some_and(|function| term.args.iter().zip(&function.args).all(covers))
            && self.theory.variables([term]).len() == term.args.len()
    }
}
