//! The protocol's theory as Maude-NPA needs it, and the names of its sorts, operators and variables.
//!
//! Maude-NPA unifies modulo equations only if none of them raises a term's sort. So a function that may rewrite to any
//! field gets the sort `Field`, and `xor` and arithmetic get a sort `Bits` above those of their operands.

use std::cell::RefCell;
use std::collections::BTreeMap;

use cil::algebra::permutes;
use cil::export::ExportError;
use cil::names::{MAUDE_WORDS, Namer, maude_token, one_line};
use cil::prelude::{
    ATOM, BITWISE, CAT, EXP, FIELD, KAS, NAT, PED, PK, PRINCIPAL, PUB, SD, SE, SERVER, SK, SSK, TAPE, TRUE, XOR,
};
use cil::roles::{Origin, Role, Roles};
use cil::theory::Theory;
use cil::{Law, Name, Spec, Statement, Term};

/// What Maude-NPA and the export declare on messages.
const RESERVED: &str = "agreed attack inconclusive verdict Base Bits empty emptyMsgSet emptyPrivate emptyPublic Event Exponents Fresh \
    checkNotLeq filterTimeMsg fixIrrMsg generatedByIntruder ghost inI inst irr isGhostMsg Msg neq never nil noDup noMsg \
    nullFresh pair Plain Power Private Public testisGhostMsg Vars \
    resuscitated secret";
/// The prelude's types that Maude-NPA has no sort for. It has hundreds, so any other type gets a suffix.
const PLAIN_TYPES: &str = "Object Boolean Field Tape Atom Uid Principal Nonce Timestamp List Skey Pkey Pval PKUser \
    Client Server Node";
pub const BITS: &str = "Bits";

pub fn unsupported(construct: String) -> ExportError {
    ExportError::Unsupported { target: "Maude-NPA", construct }
}

pub struct Model<'a> {
    pub spec: &'a Spec,
    pub roles: &'a Roles,
    pub theory: Theory<'a>,
    /// Every compound term of the roles and of the protocol's own axioms.
    pub terms: Vec<Term>,
    pub equations: Vec<(&'a Term, &'a Term)>,
    /// The ciphers that may cancel in a run, and so need their equations.
    pub cancelling: Vec<&'static str>,
    /// The sort of `xor` and arithmetic, if they are in play.
    pub bits: Option<&'static str>,
    namer: RefCell<Namer>,
    /// The variables in use, by sort.
    variables: RefCell<BTreeMap<String, Vec<String>>>,
}

impl<'a> Model<'a> {
    pub fn new(spec: &'a Spec, roles: &'a Roles) -> Result<Model<'a>, ExportError> {
        let mut theory = Theory::new(spec, roles);
        let mut terms: Vec<Term> = Vec::new();
        for role in &roles.roles {
            for (index, step) in role.steps.iter().enumerate() {
                terms.extend(step.terms().map(|term| role.expand(index, term)));
                if step.tests.iter().chain(&step.assumed).any(Statement::has_bare_boolean) {
                    theory.bring_in(TRUE);
                }
            }
        }
        let own_axioms = spec.axioms.iter().filter(|axiom| axiom.source.is_some());
        terms.extend(own_axioms.flat_map(|axiom| axiom.law.terms()).cloned());
        // Whoever has a key that is no principal's also has its public half, which opens what the key encrypts.
        let mut keys = terms.iter().flat_map(Term::subterms).filter(|term| term.head == PED).map(|term| &term.args[0]);
        if keys.any(|key| key.head != PK && key.head != SK) {
            theory.bring_in(PUB);
        }
        let rewrites = theory.equations(&spec.axioms);
        let mut cancelling = Vec::new();
        for ciphers in [&[PED][..], &[SE, SD]] {
            let mut uses = terms.iter().flat_map(Term::subterms).filter(|term| ciphers.contains(&term.head.as_str()));
            let may_become_one = |body: &Term| {
                let mut results =
                    rewrites.iter().filter(|(left, _)| left.head == body.head && left.head != SE && left.head != PED);
                results.any(|(_, right)| ciphers.contains(&right.head.as_str()) || theory.type_of(right) == FIELD)
            };
            if uses.any(|term| theory.may_cancel(term) || may_become_one(&term.args[1])) {
                ciphers.iter().for_each(|cipher| theory.bring_in(cipher));
                cancelling.extend(ciphers);
            }
        }
        let terms: Vec<Term> = terms.iter().flat_map(Term::subterms).filter(|t| !t.args.is_empty()).cloned().collect();

        let mut equations = theory.equations(&spec.axioms);
        let is_cipher = |head: &str| [PED, SE, SD].contains(&head);
        let is_prelude_law = |left: &Term| left.args.get(1).is_some_and(|body| is_cipher(&body.head));
        equations
            .retain(|(left, _)| !is_cipher(&left.head) || !is_prelude_law(left) || cancelling.contains(&&*left.head));
        equations.retain(|(left, _)| left.head != SSK || theory.is_written(SSK));
        let mut operands =
            terms.iter().filter(|term| BITWISE.contains(&term.head.as_str())).flat_map(|term| &term.args);
        let bits = BITWISE.iter().any(|function| theory.has(function)).then(|| {
            if operands.any(|operand| theory.signature.is_subtype(ATOM, theory.type_of(operand))) { ATOM } else { BITS }
        });
        let namer = Namer::new(MAUDE_WORDS.split_whitespace().chain(RESERVED.split_whitespace()), false).into();
        let model =
            Model { spec, roles, theory, terms, equations, cancelling, bits, namer, variables: RefCell::default() };
        model.check_axioms()?;
        Ok(model)
    }

    /// Refuses what would keep unification from being finite and complete.
    fn check_axioms(&self) -> Result<(), ExportError> {
        if let Some(function) = self.theory.naming_function() {
            return Err(unsupported(format!("the function `{}`, whose values are principals", function.name)));
        }
        let is_rearranged = |term: &Term| [EXP, KAS, XOR].contains(&term.head.as_str());
        let is_rewritten = |term: &Term| self.equations.iter().any(|(left, _)| left.head == term.head);
        for axiom in &self.spec.axioms {
            let why = match &axiom.law {
                Law::Other(_) => "is not a plain equation",
                Law::Equation { left, .. } if left.subterms().any(is_rearranged) => {
                    "looks inside a power, key agreement or sum"
                }
                Law::Equation { left, right } if permutes(&self.theory.signature, left, right) => {
                    "only permutes its variables"
                }
                Law::Equation { left, right } if self.theory.covers(left) && right.subterms().any(is_rewritten) => {
                    "rewrites to a term that may be rewritten again"
                }
                _ => continue,
            };
            let text = axiom.source.as_ref().map_or_else(|| axiom.law.to_string(), |source| one_line(&source.text));
            return Err(unsupported(format!("the axiom `{text}`, which {why}")));
        }
        for (left, _) in self.equations.iter().filter(|(left, _)| !BITWISE.contains(&left.head.as_str())) {
            let (declared, range) = (self.theory.type_of(left), self.range(&left.head));
            let is_subtype = |a, b| self.theory.signature.is_subtype(a, b);
            let learned = self.roles.roles.iter().flat_map(|role| &role.steps).flat_map(|step| &step.learned);
            let shut_out =
                |name: &&Name| is_subtype(declared, self.type_of(name)) && !is_subtype(range, self.type_of(name));
            if let Some(variable) = learned.into_iter().find(shut_out) {
                let (function, ty) = (&left.head, self.type_of(variable));
                return Err(unsupported(format!(
                    "the {ty} variable {variable} beside `{function}`, whose value may be any {range} here"
                )));
            }
        }
        Ok(())
    }

    /// The type of a function's values, widened to cover all that it may rewrite to.
    pub fn range(&self, function: &Name) -> &'a str {
        let results = self.equations.iter().filter(|(left, _)| left.head == *function);
        results.fold(self.type_of(function), |ty, (_, right)| {
            let covers = |wider: &&Name| self.theory.signature.is_subtype(self.theory.type_of(right), wider);
            self.theory.signature.supertypes(ty).find(covers).map_or(FIELD, Name::as_str)
        })
    }

    pub fn type_of(&self, name: &Name) -> &'a str {
        self.theory.type_of(&Term::name(name.clone()))
    }

    /// Must `;` be associative? If only its last item can be a concatenation, nesting to the right does as well.
    pub fn regroups(&self) -> bool {
        let may_be_several = |item: &&Term| self.theory.signature.is_subtype(TAPE, self.range(&item.head));
        let mut concatenations = self.terms.iter().filter(|term| term.head == CAT).map(Term::items);
        concatenations.any(|items| items[..items.len() - 1].iter().any(may_be_several))
    }

    /// The types of the exponents.
    pub fn exponent_types(&self) -> Vec<&'a str> {
        let powers = self.terms.iter().filter(|term| term.head == EXP);
        let mut types: Vec<_> = powers.flat_map(|power| &power.args[1..]).map(|t| self.theory.type_of(t)).collect();
        types.sort_unstable();
        types.dedup();
        types
    }

    /// The variables for which a role makes new values.
    pub fn made_by<'r>(&self, role: &'r Role) -> impl Iterator<Item = &'r Name> + use<'r> {
        let at_start = role.parameters.iter().filter(|parameter| parameter.origin == Origin::New);
        at_start.map(|parameter| &parameter.variable).chain(role.steps.iter().flat_map(|step| &step.fresh))
    }

    /// A name that nothing else has, the same for the same `kind` and `stem`.
    pub fn coined(&self, kind: &str, stem: &str) -> String {
        self.namer.borrow_mut().name(&format!("{kind} {stem}"), |_| maude_token(stem))
    }

    pub fn sort(&self, ty: &str) -> String {
        match ty {
            NAT => self.coined("sort", "Number"),
            BITS if self.bits.is_some() => BITS.into(),
            _ if PLAIN_TYPES.split_whitespace().any(|plain| plain == ty) => self.coined("sort", ty),
            _ => self.coined("sort", &format!("{ty}-Type")),
        }
    }

    /// The sort of a variable of this type. Bits fit every atomic type but a principal.
    pub fn variable_sort(&self, ty: &str) -> String {
        let is = |of| self.theory.signature.is_subtype(ty, of);
        self.sort(self.bits.filter(|_| self.is_bits(ty) && !is(PRINCIPAL)).unwrap_or(ty))
    }

    /// Is this type under the sort of bits? It is if it meets the type of an operand or of a value that a run learns.
    pub fn is_bits(&self, ty: &str) -> bool {
        let signature = &self.theory.signature;
        let under_atom =
            |ty: &str| signature.supertypes(ty).find(|ty| signature.get(ty).is_some_and(|ty| ty.ty == ATOM));
        let sums = self.terms.iter().filter(|term| BITWISE.contains(&term.head.as_str()));
        let operands = sums.flat_map(|sum| sum.args.iter().chain([sum])).map(|term| self.theory.type_of(term));
        let learned = self.roles.roles.iter().flat_map(|role| &role.steps).flat_map(|step| &step.learned);
        let learned = learned.filter(|name| !signature.is_principal(name)).map(|name| self.type_of(name));
        under_atom(ty).is_some()
            && operands.chain(learned).chain([NAT]).any(|other| under_atom(other) == under_atom(ty))
    }

    pub fn honest_sort(&self, ty: &str) -> String {
        self.coined("sort", &format!("Honest-{}", self.sort(ty)))
    }

    /// A protocol that uses `ssk` has no exposed servers.
    pub fn exposed_sort(&self, ty: &str) -> Option<String> {
        let is_trusted = self.theory.has(SSK) && self.theory.signature.is_subtype(ty, SERVER);
        (!is_trusted).then(|| self.coined("sort", &format!("Exposed-{}", self.sort(ty))))
    }

    /// A function, constant or numeral. Constants start in lower case, since Maude-NPA's own variables do not.
    pub fn operator(&self, name: &str) -> String {
        let is_constant = self.theory.signature.get(name).is_none_or(|symbol| symbol.args.is_empty());
        let stem = match name.split_at_checked(1) {
            _ if Term::name(name).is_numeral() => format!("n{name}"),
            Some((first, rest)) if is_constant => first.to_lowercase() + rest,
            _ => name.into(),
        };
        self.coined(&format!("operator {name}"), &stem)
    }

    /// The function from a `Fresh` variable to the new value of a role's variable.
    pub fn maker(&self, variable: &str) -> String {
        self.coined("maker", &format!("new-{variable}"))
    }

    pub fn family(&self, name: &str) -> String {
        self.coined("family", &format!("shared-{}", name.trim_end_matches('\'')))
    }

    /// Declares a variable. One stem gives different variables in different sorts.
    pub fn variable(&self, stem: &str, sort: &str) -> String {
        let name = self.coined(&format!("variable {sort}"), stem);
        let mut variables = self.variables.borrow_mut();
        let names = variables.entry(sort.into()).or_default();
        if !names.contains(&name) {
            names.push(name.clone());
        }
        name
    }

    pub fn is_variable_of(&self, name: &str, sort: &str) -> bool {
        self.variables.borrow().get(sort).is_some_and(|names| names.iter().any(|other| other == name))
    }

    /// The declarations of the variables used since the last call.
    pub fn take_variables(&self) -> String {
        let declare = |(sort, names): (String, Vec<String>)| {
            format!("  var{} {} : {sort} .\n", if names.len() > 1 { "s" } else { "" }, names.join(" "))
        };
        self.variables.take().into_iter().map(declare).collect()
    }

    /// A term, with `value` giving the text of each variable.
    pub fn term(&self, term: &Term, value: &dyn Fn(&Name) -> String) -> String {
        let each = |terms: Vec<&Term>| terms.into_iter().map(|term| self.term(term, value)).collect::<Vec<_>>();
        if term.head == CAT {
            each(term.items()).join(" ; ")
        } else if self.theory.signature.is_variable(&term.head) {
            value(&term.head)
        } else if term.args.is_empty() {
            self.operator(&term.head)
        } else {
            format!("{}({})", self.operator(&term.head), each(term.args.iter().collect()).join(", "))
        }
    }

    /// A variable of an axiom.
    pub fn axiom_variable(&self, name: &Name) -> String {
        self.variable(name, &self.variable_sort(self.type_of(name)))
    }
}
