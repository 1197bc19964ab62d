//! Goals of every kind, on what the roles hold.

use crate::draft::{Draft, Role};

impl Draft {
    pub fn goals(&mut self) -> Vec<String> {
        let roles = self.roles.clone();
        let mut goals: Vec<_> =
            roles.iter().chain(&roles[..2]).chain(&roles[..2]).map(|role| self.goal(role)).collect();
        goals.sort();
        goals.dedup();
        goals
    }

    /// A goal that is checked for this role, at least.
    pub fn goal(&mut self, role: Role) -> String {
        let principals: Vec<_> = self.roles.iter().copied().filter(|name| self.holds(role, name)).collect();
        let mut values = self.holdings(role, |_| true);
        values.retain(|name| !self.roles.contains(&name.as_str()));
        values.extend(
            (self.variable("Kdh").is_some() && self.holds(role, "Gx") && self.holds(role, "Gy") && role != "S")
                .then(|| "Kdh".to_owned()),
        );
        let peer = self.rng.choice(principals.iter().copied().filter(|&name| name != role).collect::<Vec<_>>());
        let partner = peer.filter(|peer| self.holds(peer, role));
        let shared: Vec<_> =
            values.iter().filter(|name| peer.is_some_and(|peer| self.holds(peer, name))).cloned().collect();
        let count = self.rng.usize(1..3);
        let shared = self.rng.choose_multiple(shared, count);
        let (on, value) = (
            if shared.is_empty() { String::new() } else { format!(" | {}", shared.join(", ")) },
            self.rng.choice(&values),
        );

        let goal = match (self.rng.u8(..20), peer, partner, value) {
            (0..5, _, Some(peer), _) => format!("PRECEDES {peer}: {role}{on}"),
            (5..7, _, Some(peer), _) => format!("INJECTIVE PRECEDES {peer}: {role}{on}"),
            (7 | 8, Some(peer), ..) if !shared.is_empty() => format!("AGREE {role}, {peer}: {}", shared.join(" | ")),
            (9, Some(peer), ..) if !shared.is_empty() => {
                format!("BELIEVES {role}: HOLDS {peer}: {}", shared.join(", "))
            }
            (10, Some(peer), ..) => format!("ALIVE {peer}: {role}"),
            (12, Some(peer), _, Some(value)) => format!("BELIEVES {role}: SECRET {value}: {role}, {peer}"),
            (13, .., Some(value)) => return format!("SECRET {value}"),
            (roll, .., Some(value)) if roll != 11 => {
                format!("{} {role}: SECRET {value}", self.pick(&["BELIEVES", "KNOWS"]))
            }
            _ => format!("BELIEVES {role}: {}", self.condition(role)),
        };
        let mut losses = Vec::new();
        while self.chance(if losses.is_empty() { 25 } else { 20 }) {
            let principal = self.pick(&principals);
            losses.push(match (self.rng.u8(..3), self.rng.choice(&values)) {
                (0, Some(value)) => format!("OLD {value}"),
                (1, _) => format!("EXPOSED {principal}"),
                _ => format!("LATER {principal}"),
            });
        }
        if losses.is_empty() { goal } else { format!("{goal} DESPITE {}", losses.join(", ")) }
    }
}
