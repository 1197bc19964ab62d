//! An environment with one honest session, and perhaps a further run or two.

use crate::Environment;
use crate::draft::{Draft, Role};

fn honest(role: Role) -> &'static str {
    match role {
        "A" => "Alice",
        "B" => "Bob",
        _ => "Sam",
    }
}

impl Draft {
    pub fn environment(&mut self) -> Environment {
        let roles = self.roles.clone();
        let constants = roles.iter().map(|role| format!("  {}: {};\n", honest(role), self.principal_type(role)));
        let mut cast =
            format!("CONSTANTS\n{}  Mallory: {}, EXPOSED;\n", String::from_iter(constants), self.principal_type("A"));
        let extra = self.pick(&[0, 1, 1, 1, 2]).min(4 - roles.len());
        let agents: Vec<_> = (0..roles.len() + extra).map(|number| format!("R{number}")).collect();
        for (number, agent) in agents.iter().enumerate() {
            let role = roles.get(number).copied().unwrap_or_else(|| self.pick(&roles));
            let partners = roles.iter().filter(|&&name| self.initial.contains(&(role, name.to_owned())));
            cast += &format!("AGENT {agent} HOLDS");
            for name in [role].into_iter().chain(partners.copied()).collect::<Vec<_>>() {
                let is_odd = name != "S" && self.chance(if number < roles.len() { 8 } else { 45 });
                let others = if name == role { &["Alice", "Bob"][..] } else { &["Alice", "Bob", "Mallory", "Mallory"] };
                if name == role || self.chance(85) {
                    cast += &format!(" {name} = {};", if is_odd { self.pick(others) } else { honest(name) });
                }
            }
            cast += "\n";
        }

        let mut secrets = vec!["k(Alice, Bob)", "k(Bob, Alice)", "{Alice, 1}k(Alice, Bob)"];
        secrets.extend(match self.principal_type("A") {
            "PKUser" => &["sk(Alice)", "sk(Bob)", "{Bob}sk(Alice)"][..],
            "Node" => &["msk(Bob, Alice)"],
            _ => &["csk(Alice)"],
        });
        let exposed = Vec::from_iter(self.chance(10).then(|| self.pick(&secrets).to_owned()));
        let order = self.chance(12).then(|| {
            let mut agents = agents.clone();
            self.rng.shuffle(&mut agents);
            let (first, second) = agents.split_at(self.rng.usize(1..agents.len()));
            format!("{}; {}", first.join(" || "), second.join(" || "))
        });
        Environment { cast, exposed, secret: self.pick(&secrets).to_owned(), order }
    }
}
