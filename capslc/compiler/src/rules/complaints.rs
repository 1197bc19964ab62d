//! What is said when a role cannot do what the protocol asks of it.

use cil::prelude::{PED, PK, PUB};
use cil::{Name, Term};

use super::Generator;
use super::reading::Obstacle;
use crate::diagnostic::{Diagnostic, Edit};
use crate::model::{Definition, Message, Variable, Written};
use crate::sources::Span;

/// Why a role computes a term.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Send,
    Act,
    /// The right side of an equation that looks like an assignment written backward.
    Reversed,
    Test,
    /// The test of an `IF`, for a role that sends first in a branch.
    Choose,
}

impl Generator<'_, '_> {
    pub(super) fn who(&self, role: usize) -> &str {
        self.notation.name(&self.script.roles[role])
    }

    /// Such as "B holds B, S, Na here".
    fn inventory(&self, role: usize) -> String {
        const MOST_SHOWN: usize = 20;
        let mut names: Vec<&str> = self.holdings(role).take(MOST_SHOWN + 1).map(|n| self.notation.name(n)).collect();
        if let Some(last) = names.get_mut(MOST_SHOWN) {
            *last = "...";
        }
        format!("{} holds {} here", self.who(role), names.join(", "))
    }

    pub(super) fn cannot_compute<T>(
        &self,
        role: usize,
        term: &Term,
        missing: &Term,
        within: &Written<T>,
        purpose: Purpose,
    ) -> Diagnostic {
        let (who, what) = (self.who(role), self.notation.term(missing));
        let (code, task) = match purpose {
            Purpose::Send => ("E0117", "send this"),
            Purpose::Act | Purpose::Reversed => ("E0117", "compute this"),
            Purpose::Test => ("E0117", "make this test"),
            Purpose::Choose => ("E0122", "tell which branch to take"),
        };
        let cause = match missing.as_name() {
            Some(_) => format!("it does not hold `{what}`"),
            None => format!("only {} can compute `{what}`", self.owners(missing)),
        };
        let span = within.find(missing).or_else(|| within.find(term)).unwrap_or(within.span);
        let mut error =
            Diagnostic::error(code, span, format!("{who} cannot {task}: {cause}")).note(self.inventory(role));
        if within.find(missing).is_none() {
            error = error.caption(format!("a definition in this needs `{what}`"));
        }
        let other_way = self.knowledge(role).solver(self.theory).compute(missing);
        match (purpose, missing.as_name(), other_way) {
            (Purpose::Choose, ..) => error.note(format!("{who} sends first in a branch, so it must make the test too")),
            (Purpose::Reversed, ..) => error.note("an assignment has its variables on the left of the `=`"),
            (_, Some(variable), _) => self.advise_holding(error, role, variable),
            (_, None, Ok(same)) => {
                error.note(format!("{who} can compute the same value as `{}`", self.notation.term(&same)))
            }
            (Purpose::Send, None, Err(_)) => error
                .note(format!("if {who} passes on a part `X` that it was given, receive it as `X%T` and send `T%X`")),
            (_, None, Err(_)) => error,
        }
    }

    /// Who may make a call of a PRIVATE or SHARED function.
    fn owners(&self, call: &Term) -> String {
        let signature = self.theory.signature();
        let function = signature.get(&call.head).filter(|function| !function.has(cil::Property::Comm));
        let positions = function.and_then(|f| signature.owners(f)).unwrap_or_else(|| (0..call.args.len()).collect());
        positions.into_iter().map(|position| self.notation.term(&call.args[position])).collect::<Vec<_>>().join(" or ")
    }

    fn advise_holding(&self, mut error: Diagnostic, role: usize, variable: &Name) -> Diagnostic {
        let (who, name) = (self.who(role), self.notation.name(variable));
        if let Some(whole) = self.taken_unread(role, variable).map(|whole| self.notation.name(whole)) {
            error = error.note(format!(
                "`{name}` is in `{whole}`, which {who} could not compute and so took unread; for {who} to open it, write its definition out in the message"
            ));
        }
        let holds = format!("HOLDS {who}: {name};");
        error = error.note(format!("if {who} knows `{name}` from the start, add `{holds}` under `ASSUMPTIONS`"));
        let is_held_elsewhere = self.rules.roles.iter().any(|other| other.ever_holds(variable));
        if !is_held_elsewhere && !self.theory.signature().is_principal(variable) {
            error = error.note(format!("if {who} makes a new `{name}` in each run, declare it `FRESH`"));
        }
        // The assumption goes in the first protocol of this path that sees the variable.
        let declared = self.model.declaration(variable);
        let modules = self.point.protocols.iter().map(|&protocol| self.model.protocols[protocol].module);
        let home = modules.into_iter().find(|module| declared.is_some_and(|span| module.span.contains(span)));
        let module = home.unwrap_or(self.model.protocols[0].module);
        match (module.assumptions_keyword, module.messages_keyword) {
            (Some(keyword), _) => error.fix(format!("Add `{holds}`"), keyword.after(), format!("\n  {holds}")),
            (None, Some(keyword)) => {
                error.fix(format!("Add `{holds}`"), keyword.before(), format!("ASSUMPTIONS\n  {holds}\n"))
            }
            (None, None) => error,
        }
    }

    /// A defined variable that the role has taken as a plain one, and whose definition has this one in a part that opens.
    fn taken_unread(&self, role: usize, variable: &Name) -> Option<&Name> {
        let knowledge = self.knowledge(role);
        let has_it = |value: &Term| {
            let (parts, _) = knowledge.solver(self.theory).open(value, &mut Vec::new());
            parts.iter().flat_map(Term::subterms).any(|term| term.head == *variable)
        };
        let is_plain = |name: &&Name| knowledge.held.contains(*name);
        self.holdings(role)
            .filter(is_plain)
            .find(|name| knowledge.definitions.get(name).is_some_and(|it| has_it(&it.value.value)))
    }

    pub(super) fn unknown_receiver(&self, role: usize, receiver: &Variable) -> Diagnostic {
        let (who, name) = (self.who(role), self.notation.name(&receiver.name));
        let message = format!("{who} cannot send to {name}: it neither holds that name nor has heard from {name}");
        let error = Diagnostic::error("E0118", receiver.span, message).note(self.inventory(role));
        self.advise_holding(error, role, &receiver.name)
    }

    pub(super) fn two_makers(&self, variable: &Name, first: (usize, Span), second: (usize, Span)) -> Diagnostic {
        let (name, maker, other) = (self.notation.name(variable), self.who(first.0), self.who(second.0));
        Diagnostic::error("E0121", second.1, format!("both {maker} and {other} would make the FRESH value `{name}`"))
            .caption(format!("{other} has not received `{name}`"))
            .label(first.1, format!("{maker} makes it here"))
            .note(format!("send `{name}` to {other} in an earlier message, or give {other} a variable of its own"))
    }

    pub(super) fn cannot_read<T>(
        &self,
        role: usize,
        obstacle: &Obstacle,
        within: &Written<T>,
        message: Option<&Message>,
    ) -> Diagnostic {
        let who = self.who(role);
        let (part, needed, problem) = match obstacle {
            Obstacle::Unbounded { item } => {
                let problem = format!("{who} cannot tell where `{}` ends", self.notation.term(item));
                return Diagnostic::error("E0120", within.find(item).unwrap_or(within.span), problem)
                    .caption("this may be several items, and more follow it")
                    .note("put it last in the `{ }`, give it an atomic type such as `Atom`, or use `[ ]`");
            }
            Obstacle::Locked { part, key } => (part, key, "cannot open this"),
            Obstacle::Opaque { part, missing } => (part, missing, "can neither open nor recompute this"),
        };
        let place = within.find(part);
        let problem = match needed == part {
            true => format!("{who} {problem}: only {} can compute it", self.owners(part)),
            false => format!("{who} {problem}: it needs `{}`", self.notation.term(needed)),
        };
        let mut error = Diagnostic::error("E0119", place.unwrap_or(within.span), problem).note(self.inventory(role));
        error.notes.extend(self.advise_on_key_pair(obstacle));
        let solver = self.knowledge(role).solver(self.theory);
        let mut lacking = Vec::new();
        self.knowledge(role).lacking(needed, self.theory, &mut lacking);
        let is_long_term = |name: &&Name| !self.theory.signature().has(name, cil::Property::Fresh);
        if let Some(variable) = lacking.into_iter().find(is_long_term).filter(|_| solver.may_apply(needed)) {
            error = self.advise_holding(error, role, variable);
        }
        match message.zip(place) {
            Some((message, place)) => self.advise_percent(error, who, message, place, part),
            None => error,
        }
    }

    /// What to do about a public-key cipher whose other key the role cannot name.
    fn advise_on_key_pair(&self, obstacle: &Obstacle) -> Option<String> {
        let (Obstacle::Locked { part, .. } | Obstacle::Opaque { part, .. }) = obstacle else { return None };
        let (PED, [key, text]) = (part.head.as_str(), &*part.args) else { return None };
        let (name, text) = (self.notation.term(key), self.notation.term(text));
        let check =
            |key: &str| format!("read the part as a new variable `S` and add the action `{text} = {{S}}{key};`");
        match obstacle {
            Obstacle::Locked { key, .. } => (key.head == PUB)
                .then(|| format!("to check a signature with a variable `P` that holds `pub({name})`, {}", check("P"))),
            _ if key.head == PK => None,
            _ if self.theory.signature().is_variable(&key.head) => Some(format!(
                "`{name}` came in a message, so it counts as a public key, and opens nothing; to check a signature with it, {}",
                check(&name)
            )),
            _ => Some(format!("nothing undoes `{name}`: pair it with another key by a `keypair` axiom")),
        }
    }

    fn advise_percent(&self, error: Diagnostic, who: &str, message: &Message, place: Span, part: &Term) -> Diagnostic {
        let numbered = (1..).map(|number| format!("T{number}"));
        let mut names = std::iter::once("T".to_owned()).chain(numbered);
        let name = names.find(|name| self.theory.signature().get(name).is_none()).unwrap_or_default();
        if message.percents.iter().any(|percent| percent.contains(place)) {
            return error.note(format!("if {who} only keeps it or passes it on, write a new variable in its place"));
        }
        let advice = format!("if {who} only keeps it or passes it on, write `{}%{name}`", self.sources.quote(place));
        let ty = self.notation.name(self.theory.algebra.type_of(part));
        let error = error.note(format!("{advice} and declare `{name}: {ty}`"));
        let mut modules = self.model.protocols.iter().map(|protocol| protocol.module);
        let home = modules.find(|module| module.span.contains(place));
        let Some(keyword) = home.and_then(|module| module.assumptions_keyword.or(module.messages_keyword)) else {
            return error;
        };
        let is_operator = |c: char| "+-*/^".contains(c);
        let is_operand = self.sources.text(message.span.before().to(place.before())).trim_end().ends_with(is_operator)
            || self.sources.text(place.after().to(message.span.after())).trim_start().starts_with(is_operator);
        let text = format!("{}%{name}", self.sources.text(place));
        let edits = vec![
            Edit { span: keyword.before(), text: format!("VARIABLES\n  {name}: {ty};\n") },
            Edit { span: place, text: if is_operand { format!("({text})") } else { text } },
        ];
        error.fix_with(format!("Receive it unread, as `{name}`"), edits)
    }

    pub(super) fn cannot_check<T>(&self, role: usize, term: &Term, within: &Written<T>) -> Diagnostic {
        let (who, what) = (self.who(role), self.notation.term(term));
        Diagnostic::warning(
            "W0109",
            within.find(term).unwrap_or(within.span),
            format!("{who} cannot check `{what}` here"),
        )
        .note(format!("the axioms let {who} open the part around it, but accept any value in this place"))
        .note("if that is not meant, name it among the keys of the `INVERT` axiom, or add an axiom that verifies it")
    }

    pub(super) fn does_not_verify<T>(&self, role: usize, variable: &Name, within: &Written<T>) -> Diagnostic {
        let (who, name) = (self.who(role), self.notation.name(variable));
        Diagnostic::warning("W0110", within.place_of(variable), format!("{who} does not check the signature `{name}`"))
            .note(format!("{who} cannot compute the definition of `{name}`, and so accepts any value in its place"))
            .note("write the signature out here, or name the roles that the definition is for if that is meant")
    }

    pub(super) fn never_assigned<T>(
        &self,
        role: usize,
        variable: &Name,
        value: &Term,
        within: &Written<T>,
    ) -> Diagnostic {
        let (algebra, name) = (&self.theory.algebra, self.notation.name(variable));
        let [wanted, found] =
            [&Term::name(variable.clone()), value].map(|term| self.notation.name(algebra.type_of(term)));
        Diagnostic::warning("W0106", within.span, format!("every run of {} stops here", self.who(role)))
            .caption(format!("`{name}` is of type `{wanted}`, but the value is of type `{found}`"))
            .note(format!("declare `{name}: {found}`"))
    }

    pub(super) fn stands_for_another_type(&self, role: usize, definition: &Definition, value: &Term) -> Diagnostic {
        let alias = Term::name(definition.variable.name.clone());
        let [wanted, found] = [&alias, value].map(|term| self.notation.name(self.theory.algebra.type_of(term)));
        let [name, value] = [&alias, value].map(|term| self.notation.term(term));
        Diagnostic::error(
            "E0105",
            definition.value.span,
            format!("the definition of `{name}` must be of type `{wanted}`"),
        )
        .caption(format!("for {} this is `{value}`, of type `{found}`", self.who(role)))
    }

    pub(super) fn defined_too_late(&self, role: usize, definition: &Definition) -> Diagnostic {
        let (who, name) = (self.who(role), self.notation.name(&definition.variable.name));
        Diagnostic::error("E0113", definition.variable.span, format!("{who} already has a value for `{name}` here"))
            .note("use a new variable, or move the definition to the protocol that first uses this one")
    }

    pub(super) fn fresh_but_shared(&self, variable: &Variable) -> Diagnostic {
        let name = self.notation.name(&variable.name);
        let message =
            format!("`{name}` is FRESH, but several roles hold it from the start, so it is a long-term value");
        Diagnostic::warning("W0104", variable.span, message)
            .note("for a new value in each run, let one role make it and send it; for a long-term one, drop `FRESH` or take a type without it")
    }

    pub(super) fn held_without_its_parts(&self, role: usize, variable: &Variable, missing: &Name) -> Diagnostic {
        let (who, name, needed) = (self.who(role), self.notation.name(&variable.name), self.notation.name(missing));
        let message = format!("{who} cannot hold `{name}` from the start: its definition uses `{needed}`");
        let (error, signature) = (Diagnostic::error("E0123", variable.span, message), self.theory.signature());
        let mut holders = self.script.holdings.iter().filter(|(_, given)| given.name == *missing).peekable();
        // To hand the role the secret of others would make it another protocol.
        if holders.peek().is_none() || !signature.has(missing, cil::Property::Crypto) {
            return self.advise_holding(error, role, missing);
        }
        let function = self.as_shared_function(missing, holders.map(|(holder, _)| &holder.name));
        error.note(format!("to give {who} `{name}` but not `{needed}`, write {function}"))
    }

    pub(super) fn shared_with_no_role(&self, role: usize, holder: &Variable, variable: &Variable) -> Diagnostic {
        let (who, other, name) = (self.who(role), self.notation.name(&holder.name), self.notation.name(&variable.name));
        let message = format!("{other} neither sends nor receives, so it cannot share `{name}` with {who}");
        let error = Diagnostic::error("E0134", holder.span.to(variable.span), message)
            .note(format!("give {other} a message, or leave this out if exposing {other} is not to reveal `{name}`"));
        if self.model.defines(&variable.name, &self.script.roles[role]) {
            return error;
        }
        let function = self.as_shared_function(&variable.name, [&self.script.roles[role], &holder.name]);
        error.note(format!("for a key that is shared with an offline party, write {function} in place of this"))
    }

    /// The declarations that make a long-term variable a function of its holders.
    fn as_shared_function<'n>(&self, variable: &Name, holders: impl IntoIterator<Item = &'n Name>) -> String {
        let holders: Vec<&str> = holders.into_iter().map(|holder| self.notation.name(holder)).collect();
        let ty = self.notation.name(self.theory.algebra.type_of(&Term::name(variable.clone())));
        let (name, types) = (self.notation.name(variable), vec!["Principal"; holders.len()].join(", "));
        format!("`FUNCTIONS key({types}): {ty}, SHARED;` and `DENOTES {name} = key({});`", holders.join(", "))
    }

    pub(super) fn defined_for_one_holder(&self, role: usize, other: usize, variable: &Variable) -> Diagnostic {
        let (who, other, name) = (self.who(role), self.who(other), self.notation.name(&variable.name));
        let message = format!("{who} and {other} both start with `{name}`, but it is not defined for {other}");
        Diagnostic::error("E0123", variable.span, message).note("define it for both, or for neither")
    }

    pub(super) fn not_held_yet(&self, role: usize, variable: &Name, span: Span) -> Diagnostic {
        let (who, name) = (self.who(role), self.notation.name(variable));
        let error = Diagnostic::error("E0123", span, format!("{who} does not hold `{name}` at this point")).note(
            format!("`{name}` is already in use here, so this `HOLDS` states what the earlier steps must give {who}"),
        );
        error.note(self.inventory(role))
    }
}
