//! The attack states of a goal. It is broken exactly when the backward search from one of them finds an initial state.

use cil::export::ExportError;
use cil::goals::Comparison;
use cil::roles::Role;
use cil::{Assertion, Located, Loss, Name};

use crate::events::is_first;
use crate::model::{Model, unsupported};
use crate::strand::{Node, Strand};

/// The most `EXPOSED` losses in one goal. Each subset of them is an attack state.
const MAX_LOSSES: usize = 4;

#[derive(Default)]
pub struct Attack {
    /// How it differs from the goal's other attack states.
    pub case: String,
    strands: Vec<String>,
    knowledge: Vec<String>,
    /// The strands that must not occur.
    never: Vec<String>,
}

impl Attack {
    pub fn text(&self) -> String {
        let knowledge =
            if self.knowledge.is_empty() { "empty".into() } else { format!("({})", self.knowledge.join("), (")) };
        let pattern = |strand: &String| format!("\n       ({strand} & S:StrandSet || K:IntruderKnowledge)");
        let never: String = self.never.iter().map(pattern).collect();
        let never = if never.is_empty() { "nil".into() } else { format!("never({never})") };
        format!("{}\n     || {knowledge}\n     || nil || nil || {never}", self.strands.join("\n     & "))
    }
}

pub fn of_goal<'g>(model: &'g Model<'g>, goal: &'g Located, role: &'g Role) -> Result<Vec<Attack>, ExportError> {
    if goal.exposes_an_alias(role) {
        return Err(unsupported("the loss of a principal with two names".into()));
    }
    let mut losses: Vec<&Name> = Vec::new();
    for loss in &goal.losses {
        match loss {
            Loss::Exposed(principal) if losses.len() < MAX_LOSSES => losses.push(principal),
            Loss::Exposed(_) => return Err(unsupported(format!("more than {MAX_LOSSES} losses in one goal"))),
            Loss::Later(_) | Loss::Old(_) => {
                return Err(unsupported("a loss that depends on when a run finishes".into()));
            }
        }
    }
    let mut steps = goal.arrivals(role);
    if steps.is_empty() {
        return Err(unsupported("a goal that only an undefined subprotocol could lead to".into()));
    } else if matches!(goal.assertion.core(), Assertion::Secret { .. }) {
        steps = lengths(model, goal, role);
    }
    let mut attacks = Vec::new();
    for &step in &steps {
        for subset in 0..1_usize << losses.len() {
            let lost = (0..losses.len()).filter(|loss| subset >> loss & 1 == 1).map(|loss| losses[loss]).collect();
            let first = attacks.len();
            Case { model, goal, role, step, lost }.attacks(&mut attacks)?;
            for attack in attacks[first..].iter_mut().filter(|_| steps.len() > 1) {
                attack.case += &format!(", in state {}", role.steps[step].label);
            }
        }
    }
    Ok(attacks)
}

/// The steps up to which an attack may need a run that has arrived at the goal. The search does not lengthen the strand
/// of an attack state, so each later send needs a state of its own.
fn lengths(model: &Model, goal: &Located, role: &Role) -> Vec<usize> {
    let (arrivals, mut steps) = (goal.arrivals(role), goal.onward(role));
    steps.retain(|&step| is_first(role, &arrivals, step) || !model.events.news(role, step).is_empty());
    steps
}

/// A goal at one step, with the secrets of the `lost` principals given away.
struct Case<'c> {
    model: &'c Model<'c>,
    goal: &'c Located,
    role: &'c Role,
    step: usize,
    lost: Vec<&'c Name>,
}

impl<'c> Case<'c> {
    fn attacks(&self, attacks: &mut Vec<Attack>) -> Result<(), ExportError> {
        let Case { model, goal, role, step, .. } = *self;
        let Some(mut run) = self.checked_run(step, "")? else { return Ok(()) };
        let mut attack = self.attack(&run);
        if let Some(correspondence) = goal.correspondence(role) {
            let peer = model.roles.played_by(correspondence.peer);
            let variables = &correspondence.variables;
            let values: Vec<_> = variables.iter().map(|&variable| (variable, run.value(variable))).collect();
            attack.never = peer.map_or(Ok(Vec::new()), |peer| runs_holding(model, peer, &values))?;
            let makes_one = |role: &Role| role.made().any(|made| variables.contains(&made));
            if correspondence.injective && !makes_one(role) {
                if !peer.is_some_and(makes_one) {
                    return Err(unsupported("injectivity over values of which neither role makes one".into()));
                }
                attacks.extend(self.replays(&run, variables)?);
            }
        }
        match goal.assertion.core() {
            Assertion::Secret { variable, .. } => attack.knowledge.push(format!("({}) inI", run.value(variable))),
            Assertion::Alive { peer, .. } => {
                attack.knowledge.push(format!("{} != {}", run.value(peer), run.value(&role.principal)));
                for other in &model.roles.roles {
                    attack.never.extend(runs_holding(model, other, &[(&other.principal, run.value(peer))])?);
                }
            }
            Assertion::Holds { .. } if goal.is_met_by_state(role, step) => return Ok(()),
            Assertion::Agree { .. } => return self.disagreements(&run, attacks),
            Assertion::Statement(statement) => {
                run.require(statement, false)?;
                attack.strands = vec![run.text(true)];
            }
            _ => {}
        }
        attacks.push(attack);
        Ok(())
    }

    /// The strand, up to step `end`, of a run that the goal speaks of, if the lost principals can be lost here.
    fn checked_run(&self, end: usize, mark: &str) -> Result<Option<Strand<'c>>, ExportError> {
        let Case { model, goal, role, step, .. } = *self;
        let mut narrowed = Vec::new();
        for &principal in &self.lost {
            let sort = model.exposed_sort(model.type_of(principal));
            let Some(sort) = sort.filter(|_| role.principals(step, &model.theory.signature).contains(&principal))
            else {
                return Ok(None);
            };
            narrowed.push((principal, sort));
        }
        let trusted = goal.trusted(role, step, &model.theory.signature);
        narrowed.extend(trusted.into_iter().map(|name| (name, model.honest_sort(model.type_of(name)))));
        let mut run = Strand::new(model, role, end, mark, &narrowed)?;
        // A principal that the run computes has no variable to narrow.
        for (principal, sort) in &narrowed {
            if !model.variables.borrow().has(&run.value(principal), sort) && !self.lost.contains(principal) {
                run.nodes.push(Node::Test(
                    "eq",
                    run.value(principal),
                    model.variable(&format!("Any-{principal}{mark}"), sort),
                ));
            }
        }
        Ok(Some(run))
    }

    /// The checked run alone. No other principal of it is a lost one.
    fn attack(&self, run: &Strand) -> Attack {
        let principals = self.role.principals(self.step, &self.model.theory.signature);
        let mut attack = Attack { strands: vec![run.text(true)], ..Attack::default() };
        for &lost in &self.lost {
            attack.case += &format!(", with {lost} exposed");
            let others = principals.iter().filter(|&&other| other != lost);
            attack.knowledge.extend(others.map(|other| format!("{} != {}", run.value(lost), run.value(other))));
        }
        attack
    }

    /// A second run with the same values. The peer makes one of them, so at most one of its runs can back the two.
    fn replays(&self, run: &Strand, variables: &[&Name]) -> Result<Vec<Attack>, ExportError> {
        let mut attacks = Vec::new();
        let arrivals = self.goal.arrivals(self.role);
        for end in lengths(self.model, self.goal, self.role) {
            let step = self.role.path_to(end).into_iter().find(|step| arrivals.contains(step)).unwrap_or(end);
            let Some(mut again) = Case { step, lost: self.lost.clone(), ..*self }.checked_run(end, "'")? else {
                continue;
            };
            for variable in variables {
                again.nodes.push(Node::Test("eq", again.value(variable), run.value(variable)));
            }
            let mut attack = self.attack(run);
            attack.case += ", by a replay";
            attack.strands.push(again.text(true));
            attacks.push(attack);
        }
        Ok(attacks)
    }

    fn disagreements(&self, run: &Strand, attacks: &mut Vec<Attack>) -> Result<(), ExportError> {
        for Comparison { other, end, same, must_agree } in self.goal.comparisons(self.model.roles, self.role, self.step)
        {
            let mut partner = Strand::new(self.model, other, end, "'", &[])?;
            for variable in same {
                partner.nodes.push(Node::Test("eq", partner.value(variable), run.value(variable)));
            }
            for variable in must_agree {
                let mut attack = self.attack(run);
                attack.case += &format!(", with {} on {variable}", other.principal);
                attack.strands.push(partner.text(true));
                attack.knowledge.push(format!("({}) != ({})", run.value(variable), partner.value(variable)));
                attacks.push(attack);
            }
        }
        Ok(())
    }
}

/// Patterns for the runs of a role that hold these values. The search cuts a strand after the send that it needs, so
/// there is one for each such cut. They fix nothing but the event, and so match whatever the equations make of the rest.
fn runs_holding(model: &Model, role: &Role, values: &[(&Name, String)]) -> Result<Vec<String>, ExportError> {
    let events = model.events.first_news(role, &values.iter().map(|(variable, _)| *variable).collect::<Vec<_>>());
    let mut patterns = Vec::new();
    for end in (0..role.steps.len()).filter(|&end| role.steps[end].children.is_empty()) {
        let mut count = 0;
        let mut anything = || {
            count += 1;
            model.variable(&format!("M'{count}"), "Msg")
        };
        let (mut nodes, mut is_holding) = (String::new(), false);
        for node in Strand::new(model, role, end, "", &[])?.nodes {
            let pattern = match node {
                Node::Event(step, _) if events.contains(&step) => {
                    is_holding = true;
                    let value = |variable| values.iter().find(|(name, _)| *name == variable).map(|(_, v)| v.clone());
                    let variables = model.events.recorded(role, step).iter().copied();
                    let args: Vec<_> =
                        variables.map(|variable| value(variable).unwrap_or_else(&mut anything)).collect();
                    Node::Event(step, format!("{}({})", model.event(role, step), args.join(", ")))
                }
                Node::Event(step, _) => Node::Event(step, anything()),
                Node::Send(_) => Node::Send(anything()),
                Node::Receive(_) => Node::Receive(anything()),
                Node::Test(relation, ..) => Node::Test(relation, anything(), anything()),
            };
            nodes += &format!("{}, ", pattern.text());
            let strand = format!(":: R:FreshSet :: [ nil | {nodes}nil ]");
            if is_holding && matches!(pattern, Node::Send(_)) && !patterns.contains(&strand) {
                patterns.push(strand);
            }
        }
    }
    Ok(patterns)
}
