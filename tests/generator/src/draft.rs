//! A protocol while it is being written: its declarations, and what each role holds.

use fastrand::Rng;

use crate::Law;
use crate::expr::{Expr, Form};

/// The principal variable of a role.
pub type Role = &'static str;

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// With its properties, such as `Nonce, CRYPTO`.
    pub ty: &'static str,
    /// What the sender put there, if the variable is an opaque ticket.
    pub content: Option<Expr>,
}

#[derive(Debug)]
pub struct Draft {
    pub rng: Rng,
    laws: Vec<Law>,
    pub roles: Vec<Role>,
    pub variables: Vec<Variable>,
    pub denotes: Vec<(&'static str, Role, Expr)>,
    /// What each role holds at the start, beside its own name.
    pub initial: Vec<(Role, String)>,
    /// What each role holds at this point of the path.
    pub held: Vec<(Role, String)>,
    /// The public halves that roles have yet to send.
    pub unsent: Vec<(Role, &'static str)>,
    /// The actions that the receiver of the current message is to take.
    pub actions: Vec<String>,
    assumptions: Vec<String>,
}

impl Draft {
    pub fn new(mut rng: Rng, laws: Vec<Law>) -> Draft {
        let has_server = laws.contains(&Law::ServerKeys) || rng.u8(..4) == 0;
        let roles = if has_server { vec!["A", "B", "S"] } else { vec!["A", "B"] };
        let held = roles.iter().map(|&role| (role, role.to_owned())).collect();
        let (variables, denotes, initial, unsent, actions, assumptions) = Default::default();
        let mut draft = Draft { rng, laws, roles, variables, denotes, initial, held, unsent, actions, assumptions };
        for role in draft.roles.clone() {
            draft.declare(role, draft.principal_type(role));
        }
        draft.share_names_and_keys();
        draft.set_up_laws();
        draft
    }

    pub fn uses(&self, law: Law) -> bool {
        self.laws.contains(&law)
    }

    pub fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    pub fn principal_type(&self, role: Role) -> &'static str {
        match (self.uses(Law::ServerKeys), self.uses(Law::NodeKeys)) {
            (true, _) if role == "S" => "Server",
            (true, _) => "Client",
            (false, true) => "Node",
            (false, false) => "PKUser",
        }
    }

    pub fn declare(&mut self, name: &str, ty: &'static str) {
        self.variables.push(Variable { name: name.to_owned(), ty, content: None });
    }

    /// A new variable that the role holds from now on.
    pub fn introduce(&mut self, role: Role, stem: &str, ty: &'static str) -> Expr {
        let name = format!("{stem}{}", self.variables.len());
        self.declare(&name, ty);
        self.held.push((role, name.clone()));
        Expr::name(&name)
    }

    pub fn hold_from_start(&mut self, role: Role, name: &str) {
        if !self.holds(role, name) {
            self.initial.push((role, name.to_owned()));
            self.held.push((role, name.to_owned()));
        }
    }

    pub fn holds(&self, role: Role, name: &str) -> bool {
        self.held.iter().any(|(holder, held)| *holder == role && held == name)
    }

    /// The variables that the role holds and whose type passes the test.
    pub fn holdings(&self, role: Role, test: impl Fn(&str) -> bool) -> Vec<String> {
        let variables = self.variables.iter().filter(|variable| test(variable.ty) && self.holds(role, &variable.name));
        variables.map(|variable| variable.name.clone()).collect()
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.iter().find(|variable| variable.name == name)
    }

    pub fn can_build(&self, role: Role, expr: &Expr) -> bool {
        let own = Expr::name(role);
        let is_allowed = match &expr.form {
            Form::Name(name) => {
                let mut meanings = self.denotes.iter().filter(|(variable, user, _)| variable == name && *user == role);
                self.variable(name).is_none()
                    || self.holds(role, name)
                    || meanings.any(|(.., term)| self.can_build(role, term))
            }
            Form::Call("sk" | "dec" | "store" | "hint" | "csk" | "ssk") => expr.args[0] == own,
            Form::Call("k" | "msk") => expr.args.contains(&own),
            Form::Cipher(key) => self.can_build(role, key),
            _ => true,
        };
        is_allowed && expr.args.iter().all(|arg| self.can_build(role, arg))
    }

    fn share_names_and_keys(&mut self) {
        for (role, other, percent) in
            [("A", "B", 100), ("B", "A", 35), ("A", "S", 100), ("B", "S", 100), ("S", "A", 25)]
        {
            if self.roles.contains(&role) && self.roles.contains(&other) && self.chance(percent) {
                self.hold_from_start(role, other);
            }
        }
        if self.chance(25) {
            let keys = if self.roles.contains(&"S") {
                &[("Kas", "A", "S"), ("Kbs", "B", "S")][..]
            } else {
                &[("Kab", "A", "B")]
            };
            for &(key, one, other) in keys {
                self.declare(key, "Skey");
                self.hold_from_start(one, key);
                self.hold_from_start(other, key);
            }
        }
        if self.chance(25) {
            let ty = self.pick(&["Nat", "Nat", "Nat", "Atom", "Field", "Nonce, CRYPTO", "Skey"]);
            self.declare("Data", ty);
            self.hold_from_start("A", "Data");
        }
        if self.chance(25) {
            self.assumptions.push("NOT(A = B)".to_owned());
        }
    }

    fn set_up_laws(&mut self) {
        if self.uses(Law::Exponents) || self.uses(Law::KeyAgreement) {
            let (by_power, third) = (self.uses(Law::Exponents), self.variable("Kab").is_some() && self.rng.bool());
            let power = |base, exponent| Expr::new(Form::Infix("^"), [base, Expr::name(exponent)]);
            self.declare("Kdh", "Skey");
            for (role, secret, half, other) in [("A", "X", "Gx", "Gy"), ("B", "Y", "Gy", "Gx")] {
                let (public, key) = match by_power {
                    true if third => (power(Expr::name("G"), secret), power(power(Expr::name(other), "Kab"), secret)),
                    true => (power(Expr::name("G"), secret), power(Expr::name(other), secret)),
                    false => (Expr::call("kap", &[secret]), Expr::call("kas", &[other, secret])),
                };
                self.declare(secret, "Skey, FRESH");
                self.declare(half, if by_power { "Skey" } else { "Pval" });
                self.denotes.extend([(half, role, public), ("Kdh", role, key)]);
                self.unsent.push((role, half));
            }
        }
        if self.uses(Law::Pub) {
            self.declare("E", "Pkey, FRESH");
            self.declare("P", "Pkey");
            self.denotes.push(("P", "A", Expr::call("pub", &["E"])));
            self.unsent.push(("A", "P"));
        }
        if self.uses(Law::ServerKeys) {
            for (key, client) in [("Ka", "A"), ("Kb", "B")] {
                self.declare(key, "Skey");
                self.denotes.extend([
                    (key, client, Expr::call("csk", &[client])),
                    (key, "S", Expr::call("ssk", &["S", client])),
                ]);
            }
        }
    }

    /// The text up to the goals.
    pub fn body(&self, steps: &[String]) -> String {
        let section = |title: &str, lines: Vec<String>| match lines.is_empty() {
            true => String::new(),
            false => format!("{title}\n  {};\n", lines.join(";\n  ")),
        };
        let shared = if self.uses(Law::Comm) { "SHARED, COMM" } else { "SHARED" };
        let (mut functions, mut axioms) = (vec![format!("k(Principal, Principal): Skey, {shared}")], Vec::new());
        for (declared, stated) in self.laws.iter().map(|&law| typespec(law)) {
            functions.extend(
                declared
                    .iter()
                    .map(|&line| line.to_owned())
                    .filter(|line| !functions.contains(line))
                    .collect::<Vec<_>>(),
            );
            axioms.extend(
                stated.iter().map(|&line| line.to_owned()).filter(|line| !axioms.contains(line)).collect::<Vec<_>>(),
            );
        }
        let locals = ["U: PKUser", "Who: Principal", "Key: Skey", "Item: Atom", "Text: Field"].map(str::to_owned);
        let holds = self.initial.iter().map(|(role, name)| format!("HOLDS {role}: {name}"));
        [
            "TYPESPEC Laws;\n".to_owned(),
            section("FUNCTIONS", functions),
            section("VARIABLES", if axioms.is_empty() { Vec::new() } else { locals.into() }),
            section("AXIOMS", axioms),
            "END;\nPROTOCOL Random;\nIMPORTS Laws;\n".to_owned(),
            section(
                "VARIABLES",
                self.variables.iter().map(|Variable { name, ty, .. }| format!("{name}: {ty}")).collect(),
            ),
            section("CONSTANTS", Vec::from_iter(self.uses(Law::Exponents).then(|| "G: Atom".to_owned()))),
            section(
                "DENOTES",
                self.denotes.iter().map(|(name, role, term)| format!("{name} = {term}: {role}")).collect(),
            ),
            section("ASSUMPTIONS", holds.chain(self.assumptions.clone()).collect()),
            format!("MESSAGES\n  {}\n", steps.join("\n  ")),
        ]
        .concat()
    }
}

/// The functions and axioms of a law that is not the prelude's.
fn typespec(law: Law) -> (&'static [&'static str], &'static [&'static str]) {
    const WRAP: &str = "wrap(Skey, Field): Atom";
    const UNWRAP: &str = "unwrap(Skey, Atom): Field";
    const UNDO: &str = "unwrap(Key, wrap(Key, Text)) = Text";
    match law {
        Law::Comm => (&["mix(Atom, Atom): Skey, COMM"], &[]),
        Law::Invert => (&["seal(Skey, Field): Atom"], &["INVERT seal(Key, Text): Text | Key"]),
        Law::Destructor => (&[WRAP, UNWRAP], &[UNDO]),
        Law::Malleable => {
            (&[WRAP, UNWRAP, "trim(Atom): Atom"], &[UNDO, "trim(wrap(Key, {Item, Text})) = wrap(Key, Text)"])
        }
        Law::Verify => (
            &["sign(Pkey, Field): Atom", "verify(Pkey, Field, Atom): Boolean"],
            &["verify(pk(U), Text, sign(sk(U), Text)) = true"],
        ),
        Law::Escrow => (
            &["store(Principal): Skey, PRIVATE", "hint(Principal): Atom, PRIVATE", "recover(Atom): Skey"],
            &["recover(hint(Who)) = store(Who)"],
        ),
        Law::Keypair => (&["enc(Principal): Pkey", "dec(Principal): Pkey, PRIVATE"], &["keypair(enc(Who), dec(Who))"]),
        _ => (&[], &[]),
    }
}
