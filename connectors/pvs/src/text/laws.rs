//! Equality of messages, where a protocol needs the laws.

use cil::Term;

use super::EQUALITY;
use super::writer::{Writer, all, any, show};
use crate::model::Laws;
use crate::model::messages::{BITS, Constructor};
use crate::names::Sort;

impl Writer<'_> {
    pub fn laws(&mut self, laws: &Laws) {
        self.relation("The laws that only rearrange a message.", "rearranges", &laws.rearranges);
        self.relation("The laws that rewrite it toward its normal form.", "rewrites", &laws.rewrites);

        let messages = &self.model.messages;
        let inner = |constructor: &Constructor| {
            let args = constructor.pattern.args.iter();
            args.filter(|arg| messages.sort(&arg.head) == Some(Sort::Message)).cloned().collect::<Vec<_>>()
        };
        let mut operands = self.for_constructors(|_, constructor| {
            let are_pairs: Vec<_> = inner(constructor).iter().map(|operand| format!("Pair?({operand})")).collect();
            (constructor.ty == BITS && !are_pairs.is_empty()).then(|| any(&are_pairs, 6))
        });
        let comment = "m is a sum or product with an operand that is no atom.";
        if operands.is_empty() {
            self.declare(comment, "misapplied(m, m1): bool = FALSE");
        } else {
            self.cases(comment, "misapplied(m, m1): bool", "m", &operands, Some("FALSE"));
        }

        operands = self.for_constructors(|_, constructor| {
            let changed = inner(constructor).into_iter().map(|arg| {
                let whole = constructor.pattern.substitute(&|name| (*name == arg.head).then(|| Term::name("m2")));
                format!("inside(laws)({arg}, m2) AND m1 = {}", show(&whole))
            });
            let changed: Vec<_> = changed.collect();
            (!changed.is_empty()).then(|| format!("laws(m, m1) OR (EXISTS m2:\n      {})", any(&changed, 6)))
        });
        self.declare("", "laws: VAR pred[[msg, msg]]");
        let comment = "One of the laws, applied at one place in m, gives m1.";
        self.cases(comment, "inside(laws)(m, m1): INDUCTIVE bool", "m", &operands, Some("laws(m, m1)"));
        self.fixed(EQUALITY);
    }

    fn relation(&mut self, comment: &str, name: &str, laws: &[[Term; 2]]) {
        let instances = laws.iter().map(|[left, right]| {
            let sides = all(&[format!("m = {}", show(left)), format!("m1 = {}", show(right))], 6);
            format!("({})", self.quantified("EXISTS", &self.model.messages.variables_of(left), &sides))
        });
        let instances = any(&instances.collect::<Vec<_>>(), 4);
        self.declare(comment, &format!("{name}(m, m1): bool =\n    {instances}"));
    }
}
