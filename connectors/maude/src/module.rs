//! The text of a module: its declarations, equations and rules.

use cil::Statement;
use cil::maude::Variables;
use rustc_hash::FxHashSet;

use crate::syntax::{Syntax, ordered_terms};

/// The condition of a rule or equation, which Maude goes through in order and backtracks in.
#[derive(Default)]
pub struct Conditions {
    parts: Vec<String>,
    /// How many times the order has been extended.
    orders: usize,
}

impl Conditions {
    pub fn require(&mut self, condition: String) {
        self.parts.push(condition);
    }

    /// Lets a pattern match each member of a set in turn.
    pub fn pick(&mut self, pattern: &str, set: &str) {
        self.parts.push(format!("{pattern} & R'{}:Set := {set}", self.parts.len() + 1));
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// The pattern that holds the order so far.
    pub fn order(&self) -> String {
        format!("order(Order'{}:Tuple)", self.orders)
    }

    /// Requires a statement to be true or false, in some order of the values that it compares.
    pub fn judge(&mut self, syntax: &Syntax, statement: &Statement, truth: bool) {
        for term in ordered_terms(statement).into_iter().filter(|term| !term.is_numeral()) {
            let before = self.order();
            self.orders += 1;
            let value = syntax.term(term);
            self.require(format!("{} Orders'{}:Facts := placings({value}, {before})", self.order(), self.orders));
        }
        let text = syntax.statement(statement, &self.order());
        self.require(if truth { text } else { format!("not ({text})") });
    }
}

/// The text of one module, with its variables declared ahead of its rules and equations.
#[derive(Default)]
pub struct Module {
    declarations: String,
    declared: FxHashSet<String>,
    variables: Variables,
    body: String,
}

impl Module {
    pub fn declare(&mut self, declaration: String) {
        self.declarations += &format!("  {declaration} .\n");
    }

    pub fn declare_once(&mut self, declaration: String) {
        if self.declared.insert(declaration.clone()) {
            self.declare(declaration);
        }
    }

    /// Declares a constant that the attacker has.
    pub fn attacker_value(&mut self, name: &str, sort: &str) {
        self.declare_once(format!("op {name} : -> {sort} .  eq builds(Known:Set, {name}) = true"));
    }

    pub fn variable(&mut self, name: &str, sort: &str) {
        self.variables.declare(name, sort);
    }

    /// Starts a paragraph. The text must not begin with `(`, which would make it a bracketed comment.
    pub fn comment(&mut self, text: &str) {
        self.body += &format!("\n  --- {text}\n");
    }

    pub fn equation(&mut self, left: &str, right: &str, conditions: &Conditions) {
        let one_line = conditions.parts.join(" /\\ ");
        self.body += &match one_line.len() {
            0 => format!("  eq {left} = {right} .\n"),
            length if left.len() + right.len() + length < 105 => format!("  ceq {left} = {right} if {one_line} .\n"),
            _ => format!("  ceq {left} = {right}\n    if {} .\n", conditions.parts.join("\n    /\\ ")),
        };
    }

    pub fn define(&mut self, left: &str, right: &str) {
        self.equation(left, right, &Conditions::default());
    }

    pub fn rule(&mut self, label: &str, left: &str, right: &str, conditions: &Conditions) {
        let sides = format!("[{label}] :\n       {left}\n    => {right}");
        self.body += &match conditions.is_empty() {
            true => format!("  rl {sides} .\n"),
            false => format!("  crl {sides}\n    if {} .\n", conditions.parts.join("\n    /\\ ")),
        };
    }

    pub fn finish(self, name: &str) -> String {
        format!("mod {name} is\n{}{}{}endm\n", self.declarations, self.variables.declarations(), self.body)
    }
}
