//! The steps of a protocol: what a sender builds, and what the receiver makes of it.

use crate::Law;
use crate::draft::{Draft, Role, Variable};
use crate::expr::{Expr, Form};

impl Draft {
    pub fn steps(&mut self) -> Vec<String> {
        let route: &[Role] = match self.roles.len() {
            2 => self.pick(&[
                &["A", "B"][..],
                &["A", "B", "A"],
                &["A", "B", "A"],
                &["A", "B", "A", "B"],
                &["A", "B", "A", "B"],
            ]),
            _ => self.pick(&[
                &["A", "S", "B"][..],
                &["A", "S", "A", "B"],
                &["A", "B", "S", "A"],
                &["A", "B", "S", "B", "A"],
            ]),
        };
        let hops: Vec<_> = route.windows(2).map(|hop| (hop[0], hop[1])).collect();
        let branches = hops.len() > 1 && self.chance(15);
        let (shared, last) = hops.split_at(hops.len() - usize::from(branches));
        let mut steps: Vec<_> = shared.iter().flat_map(|&(sender, receiver)| self.message(sender, receiver)).collect();
        if let [(sender, receiver)] = *last {
            steps.push(format!("IF {} THEN", self.condition(sender)));
            self.hold_from_start(sender, receiver);
            let before = (self.held.clone(), self.unsent.clone(), self.initial.len());
            steps.extend(self.message(sender, receiver));
            if self.chance(75) {
                (self.held, self.unsent) = (before.0, before.1);
                self.held.extend_from_slice(&self.initial[before.2..]);
                steps.push("ELSE".to_owned());
                steps.extend(self.message(sender, receiver));
            }
            steps.push("ENDIF;".to_owned());
        }
        steps
    }

    /// A statement on values that the role holds.
    pub fn condition(&mut self, role: Role) -> String {
        let held = self.holdings(role, |_| true);
        let one = self.pick(&held);
        let kind = |ty: &str| ty.split(',').next().map(str::to_owned);
        let ty = self.variable(&one).and_then(|variable| kind(variable.ty));
        let mut alike = self.holdings(role, |other| kind(other) == ty);
        alike.retain(|other| *other != one);
        let numbers = self.holdings(role, |ty| ty == "Nat");
        if alike.is_empty() || !numbers.is_empty() && self.chance(70) {
            let left = if numbers.is_empty() { one } else { self.pick(&numbers) };
            return format!("{left} {} {}", self.pick(&["<", "<=", ">", "="]), self.pick(&[1, 2, 10]));
        }
        let other = self.pick(&alike);
        self.pick(&[
            format!("NOT({one} = {other})"),
            format!("NOT({one} = {other})"),
            format!("{one} = {other}"),
            format!("{one} < {other}"),
        ])
    }

    /// A message, and the receiver's actions after it.
    fn message(&mut self, sender: Role, receiver: Role) -> Vec<String> {
        self.hold_from_start(sender, receiver);
        let mut fields = Vec::new();
        for role in self.roles.clone() {
            if self.holds(sender, role) && !self.holds(receiver, role) && self.chance(80) {
                fields.push((Expr::name(role), self.read(receiver, &Expr::name(role), true)));
            }
        }
        let mut count = self.pick(&[1, 1, 1, 2, 2]);
        while count > 0 || self.unsent.iter().any(|(role, _)| *role == sender) {
            let field =
                if self.chance(78) { self.protected(sender, receiver, 1) } else { self.item(sender, receiver, 1) };
            let read = self.read(receiver, &field, true);
            fields.push((field, read));
            count -= 1;
        }
        let fields: Vec<_> = fields.iter().map(|(sent, read)| sent.read_as(read)).collect();
        let mut steps = vec![format!("{sender} -> {receiver}: {};", fields.join(", "))];
        steps.append(&mut self.actions);
        match self.rng.u8(..25) {
            0 | 1 => steps.push(format!("{};", self.condition(receiver))),
            2 => steps.push(format!("ASSUME {};", self.condition(receiver))),
            3 | 4 => steps.push(format!("PROVE {};", self.goal(receiver))),
            5 | 6 => {
                let value = self.computed(receiver);
                steps.push(format!("{} = {value};", self.introduce(receiver, "K", "Skey")));
            }
            _ => {}
        }
        steps
    }

    /// A name, a numeral or a variable that the role holds or makes.
    fn atom(&mut self, role: Role) -> Expr {
        if let Some(position) = self.unsent.iter().position(|&(sender, _)| sender == role) {
            let (_, half) = self.unsent.remove(position);
            let secret = self.denotes.iter().find(|(name, ..)| *name == half).and_then(|(.., term)| term.args.last());
            self.held.extend([half.to_owned()].into_iter().chain(secret.map(Expr::to_string)).map(|name| (role, name)));
            return Expr::name(half);
        }
        let is_secret = |name: &String| ["X", "Y", "E", "Kab", "Kas", "Kbs"].contains(&name.as_str());
        let mut values = self.holdings(role, |_| true);
        values.retain(|name| !is_secret(name) && !self.roles.contains(&name.as_str()));
        let principals: Vec<_> = self.roles.iter().copied().filter(|name| self.holds(role, name)).collect();
        match self.rng.u8(..10) {
            0 | 1 => Expr::name(self.pick(&principals)),
            2 if self.uses(Law::Escrow) => Expr::call("hint", &[role]),
            roll if values.is_empty() || roll < 5 && values.len() < 3 => {
                let (stem, ty) = self.pick(&[
                    ("N", "Nonce, CRYPTO"),
                    ("N", "Nonce, CRYPTO"),
                    ("N", "Nonce, CRYPTO"),
                    ("K", "Skey, FRESH"),
                    ("K", "Skey, FRESH"),
                    ("N", "Nonce"),
                ]);
                self.introduce(role, stem, ty)
            }
            _ => Expr::name(&self.pick(&values)),
        }
    }

    /// A hash of, or an operator on, atoms that the role holds.
    fn computed(&mut self, role: Role) -> Expr {
        let atoms = self.holdings(role, |ty| ty != "Field");
        let operands = [(); 2].map(|()| Expr::name(&self.pick(&atoms)));
        match self.operator() {
            Some(operator) => Expr::new(operator, operands),
            None => Expr::new(Form::Call("sha"), [Expr::new(Form::Cat, operands)]),
        }
    }

    fn operator(&mut self) -> Option<Form> {
        let arithmetic = Form::Infix(self.pick(&["+", "+", "-", "-", "*", "/"]));
        let all = [(Law::Xor, Form::Call("xor")), (Law::Arithmetic, arithmetic), (Law::Comm, Form::Call("mix"))];
        let used: Vec<_> = all.into_iter().filter(|(law, _)| self.uses(*law)).map(|(_, form)| form).collect();
        self.rng.choice(used)
    }

    fn item(&mut self, sender: Role, receiver: Role, depth: usize) -> Expr {
        if depth > 0 && self.chance(15) {
            return self.protected(sender, receiver, depth - 1);
        }
        let atom = self.atom(sender);
        let is_atomic = self.variable(&atom.to_string()).is_none_or(|variable| variable.ty != "Field");
        let Some(operator) = self.operator().filter(|_| is_atomic && self.chance(45)) else { return atom };
        let atoms = self.holdings(sender, |ty| ty != "Field");
        let other = match self.rng.u8(..6) {
            0 => Expr::name("1"),
            1 => Expr::new(Form::Call("mac"), [self.key(sender, receiver, true), Expr::name(&self.pick(&atoms))]),
            2 => self.key(sender, receiver, true),
            _ => Expr::name(&self.pick(&atoms)),
        };
        Expr::new(operator, if self.chance(75) { [atom, other] } else { [other, atom] })
    }

    /// A few items under a cipher, a signature or a hash.
    fn protected(&mut self, sender: Role, receiver: Role, depth: usize) -> Expr {
        let mut items = Vec::from_iter(self.chance(30).then(|| Expr::name(self.pick(&["1", "2", "3"]))));
        for role in self.roles.clone() {
            items.extend((self.holds(sender, role) && self.chance(35)).then(|| Expr::name(role)));
        }
        let key = self.key(sender, receiver, false);
        for _ in 0..self.pick(&[1, 1, 2, 2]) {
            items.push(self.item(sender, receiver, depth));
        }
        if self.chance(30) {
            self.rng.shuffle(&mut items);
        }
        let body = Expr::new(if items.len() > 1 && self.chance(10) { Form::List } else { Form::Cat }, items);
        let ciphers = [(Law::Invert, "seal"), (Law::Destructor, "wrap"), (Law::Malleable, "wrap")];
        let cipher = ciphers.into_iter().find(|(law, _)| self.uses(*law)).map(|(_, cipher)| cipher);
        match (self.rng.u8(..20), cipher) {
            (0, _) => Expr::new(Form::Call("sha"), [body]),
            (1 | 2, _) => Expr::new(Form::Call("mac"), [self.key(sender, receiver, true), body]),
            (3..12, Some(cipher)) => Expr::new(Form::Call(cipher), [self.key(sender, receiver, true), body]),
            (3..12, None) if self.uses(Law::Verify) && self.principal_type(sender) == "PKUser" => {
                Expr::new(Form::Call("sign"), [Expr::call("sk", &[sender]), body])
            }
            _ => Expr::new(Form::Cipher(key.into()), [body]),
        }
    }

    /// A key that the sender has, and mostly one that the receiver can undo.
    fn key(&mut self, sender: Role, receiver: Role, symmetric: bool) -> Expr {
        let mut keys = vec![Expr::call("k", &[sender.min(receiver), sender.max(receiver)])];
        let is_key = |ty: &str| ty.starts_with("Skey") || !symmetric && ty == "Nonce, CRYPTO";
        let held =
            self.holdings(sender, is_key).into_iter().filter(|name| !["X", "Y", "Gx", "Gy"].contains(&name.as_str()));
        let denoted = ["Kdh", "Kdh", "Kdh", "Ka", "Ka", "Kb", "Kb", "P", "P", "P"]
            .into_iter()
            .filter(|&name| !symmetric || name != "P");
        keys.extend(
            held.chain(denoted.filter(|name| self.variable(name).is_some()).map(str::to_owned))
                .map(|name| Expr::name(&name)),
        );
        for &other in self.roles.iter().filter(|&&other| other != sender) {
            keys.push(Expr::call("k", &[sender, other]));
            match self.principal_type(sender) {
                "PKUser" if !symmetric => keys.extend(
                    [("pk", other), ("pk", other), ("sk", sender), ("sk", sender)]
                        .map(|(f, owner)| Expr::call(f, &[owner])),
                ),
                "Node" => keys.extend([Expr::call("msk", &[sender, other]), Expr::call("msk", &[other, sender])]),
                _ => {}
            }
            if self.uses(Law::Keypair) && !symmetric {
                keys.extend([Expr::call("enc", &[other]), Expr::call("enc", &[other]), Expr::call("dec", &[sender])]);
            }
        }
        keys.extend(self.uses(Law::Escrow).then(|| Expr::call("store", &[sender])));
        keys.retain(|key| self.can_build(sender, key));
        let open: Vec<_> = keys.iter().filter(|key| self.can_build(receiver, &inverse(key))).cloned().collect();
        if open.is_empty() || self.chance(20) { self.pick(&keys) } else { self.pick(&open) }
    }

    /// The pattern by which the role reads a term. Only a `last` item can be learned as a `Field`.
    fn read(&mut self, role: Role, sent: &Expr, last: bool) -> Expr {
        let with = |args: Vec<Expr>| Expr::new(sent.form.clone(), args);
        match (&sent.form, &sent.args[..]) {
            _ if self.can_build(role, sent) => sent.clone(),
            (Form::Name(name), _) => match self.variable(name).cloned() {
                Some(Variable { content: Some(content), .. }) => self.read(role, &content, last),
                Some(variable) if variable.ty == "Field" && !last => self.ticket(role, sent, last),
                _ => {
                    self.held.push((role, name.clone()));
                    sent.clone()
                }
            },
            (Form::Cat | Form::List, items) => {
                let is_last = |position| sent.form == Form::List || last && position == items.len();
                with(items.iter().zip(1..).map(|(item, position)| self.read(role, item, is_last(position))).collect())
            }
            (Form::Cipher(key), [body]) if self.can_build(role, &inverse(key)) => {
                with(vec![self.read_body(role, body)])
            }
            (Form::Call("seal" | "wrap"), [key, body]) if self.can_build(role, key) => {
                with(vec![key.clone(), self.read_body(role, body)])
            }
            (Form::Call("xor") | Form::Infix(_), [left, right]) if self.can_build(role, right) => {
                with(vec![self.read(role, left, false), right.clone()])
            }
            (Form::Call("xor") | Form::Infix(_), [left, right]) if self.can_build(role, left) => {
                with(vec![left.clone(), self.read(role, right, false)])
            }
            (Form::Call("sign"), [key, body]) if self.can_build(role, body) && self.can_build(role, &inverse(key)) => {
                let signature = self.ticket(role, sent, false);
                self.actions.push(format!("verify({}, {body}, {signature}) = true;", inverse(key)));
                signature
            }
            _ => self.ticket(role, sent, last),
        }
    }

    /// Reads a plaintext item by item, or now and then keeps its end as one `Field`, to take apart later or never.
    fn read_body(&mut self, role: Role, body: &Expr) -> Expr {
        if body.form != Form::Cat || !self.chance(12) {
            return self.read(role, body, true);
        }
        let (start, end) = body.args.split_at(self.rng.usize(..body.args.len()));
        let mut items: Vec<_> = start.iter().map(|item| self.read(role, item, false)).collect();
        let (rest, end) = (self.introduce(role, "T", "Field"), Expr::new(Form::Cat, end.to_vec()));
        if end.args.len() > 1 && end.args.iter().all(|item| item.args.is_empty()) && self.chance(50) {
            let pattern = self.read(role, &end, true);
            self.actions.insert(0, format!("{pattern} = {rest};"));
        }
        items.push(rest);
        Expr::new(Form::Cat, items)
    }

    /// A new variable for a term that the role can neither open nor check.
    fn ticket(&mut self, role: Role, sent: &Expr, last: bool) -> Expr {
        let ty = if last && self.chance(55) { "Field" } else { "Atom" };
        let ticket = self.introduce(role, "T", ty);
        if let Some(variable) = self.variables.last_mut() {
            variable.content = Some(sent.clone());
        }
        ticket
    }
}

/// The key that undoes this one.
fn inverse(key: &Expr) -> Expr {
    let partner = match &key.form {
        Form::Call("pk") => "sk",
        Form::Call("sk") => "pk",
        Form::Call("enc") => "dec",
        Form::Call("dec") => "enc",
        Form::Name(name) if name == "P" => return Expr::name("E"),
        _ => return key.clone(),
    };
    Expr::new(Form::Call(partner), key.args.clone())
}
