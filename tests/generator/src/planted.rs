//! Protocols with a planted attack: in the intended execution, B comes by A's secret `N` and sends it in clear.
//!
//! The value of each term is worked out here, with no help from capslc. A receiver reads each value through a pattern
//! that is cut up otherwise than the sender's term, so `N` takes a way that no protocol of the literature has.

use std::collections::BTreeSet;

use fastrand::Rng;

/// A normal form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    Name(&'static str),
    Items(Vec<Value>),
    Sum(BTreeSet<Value>),
    List(Box<[Value; 2]>),
    Hash(Box<Value>),
    /// Under the key `K`.
    Sealed(Box<Value>),
}

impl Value {
    fn plus(&self, other: &Value) -> Value {
        let summands = |value: &Value| match value {
            Value::Sum(summands) => summands.clone(),
            _ => BTreeSet::from([value.clone()]),
        };
        let sum = &summands(self) ^ &summands(other);
        sum.first().filter(|_| sum.len() == 1).cloned().unwrap_or(Value::Sum(sum))
    }

    fn joined(parts: impl IntoIterator<Item = Value>) -> Value {
        let items = |part| if let Value::Items(items) = part { items } else { vec![part] };
        let mut items: Vec<Value> = parts.into_iter().flat_map(items).collect();
        if items.len() == 1 { items.remove(0) } else { Value::Items(items) }
    }
}

/// A term that passes for an atom, with its value.
type Held = (String, Value);

struct Writer {
    rng: Rng,
    /// What the role whose turn it is holds, and what the other does.
    held: [Vec<Held>; 2],
    variables: usize,
}

impl Writer {
    fn atom(&mut self, depth: u8) -> Held {
        if depth == 0 {
            return self.rng.choice(&self.held[0]).cloned().expect("a role holds its name");
        }
        match self.rng.u8(..10) {
            0..4 => {
                let ((one, value), (other, added)) = (self.atom(depth - 1), self.atom(0));
                (format!("xor({one}, {other})"), value.plus(&added))
            }
            4 => {
                let ((one, first), (other, second)) = (self.field(depth - 1), self.field(depth - 1));
                (format!("[{one}, {other}]"), Value::List(Box::new([first, second])))
            }
            5 | 6 => {
                let (text, value) = self.field(depth - 1);
                match self.rng.u8(..4) {
                    0 => (format!("sha({text})"), Value::Hash(Box::new(value))),
                    _ => (format!("{{{text}}}K"), Value::Sealed(Box::new(value))),
                }
            }
            _ => self.atom(0),
        }
    }

    fn field(&mut self, depth: u8) -> Held {
        let (texts, values): (Vec<_>, Vec<_>) = (0..self.rng.u8(1..3)).map(|_| self.atom(depth)).unzip();
        (format!("{{{}}}", texts.join(", ")), Value::joined(values))
    }

    /// A term with this value that the role can build from one or two that it holds.
    fn term_for(&self, value: &Value) -> Option<String> {
        let held = &self.held[0];
        let sums = held.iter().flat_map(|a| held.iter().map(|b| (format!("xor({}, {})", a.0, b.0), a.1.plus(&b.1))));
        held.iter().cloned().chain(sums).find(|(_, own)| own == value).map(|(text, _)| text)
    }

    fn pattern(&mut self, value: &Value) -> String {
        if let Some(known) = self.term_for(value).filter(|_| self.rng.bool()) {
            return known;
        }
        let opens = self.rng.u8(..3) == 0;
        match value {
            Value::Items(items) => {
                format!("{{{}}}", items.iter().map(|item| self.pattern(item)).collect::<Vec<_>>().join(", "))
            }
            Value::List(parts) if opens => format!("[{}, {}]", self.pattern(&parts[0]), self.pattern(&parts[1])),
            Value::Sealed(text) if opens => format!("{{{}}}K", self.pattern(text)),
            _ if opens => {
                let (text, added) = self.atom(0);
                let learned = value.plus(&added);
                match learned {
                    Value::Items(_) => self.learn(value.clone()),
                    _ => format!("xor({}, {text})", self.learn(learned)),
                }
            }
            _ => self.learn(value.clone()),
        }
    }

    fn learn(&mut self, value: Value) -> String {
        self.variables += 1;
        let name = format!("X{}", self.variables);
        if let Value::Sealed(text) = &value {
            self.held[0].push((format!("{{{name}}}'K"), (**text).clone()));
        }
        self.held[0].push((name.clone(), value));
        name
    }

    /// Each message is tagged and sealed, so that the attacker can only pass it on.
    fn messages(&mut self) -> Option<String> {
        let mut messages = String::new();
        for (tag, arrow) in (2..7).zip(["A -> B", "B -> A"].into_iter().cycle()) {
            let (sent, value) = self.field(2);
            self.held.swap(0, 1);
            messages += &format!("  {arrow}: {{{tag}, {sent}}}L%{{{tag}, {}}}L;\n", self.pattern(&value));
            if let Some(secret) = self.term_for(&Value::Name("N")).filter(|_| tag > 2 && arrow == "A -> B") {
                return Some(format!("{messages}  B -> A: {secret}%X0;\n"));
            }
        }
        None
    }
}

/// A protocol whose only goal has an attack with two runs.
pub fn planted(seed: u64) -> String {
    let names = |names: &[&'static str]| names.iter().map(|&name| (name.to_owned(), Value::Name(name))).collect();
    let mut rng = Rng::with_seed(seed);
    loop {
        let held = [names(&["A", "N", "M", "K", "1"]), names(&["B", "S", "K", "1"])];
        let mut writer = Writer { rng: rng.fork(), held, variables: 0 };
        let Some(messages) = writer.messages() else { continue };
        let variables: Vec<_> = (0..=writer.variables).map(|number| format!("X{number}")).collect();
        return format!(
            "PROTOCOL Planted;\nCONSTANTS K, L: Skey, CRYPTO;\nVARIABLES A, B: PKUser; N, M, S: Nonce, CRYPTO; {}: Atom;\n\
             ASSUMPTIONS HOLDS A: B, N, M; HOLDS B: S;\nMESSAGES\n{messages}GOALS BELIEVES A: SECRET N;\nEND;\n",
            variables.join(", ")
        );
    }
}
