//! From the claims of a goal to its verdict.
//!
//! A goal passes if its claim holds and some run gets to it. `INJECTIVE` needs more: for every k, any k runs with the
//! same values have k partners. Each of these shows that for all k at once, given k = 1:
//!
//! - the values include one that only this run can have, so no two runs have the same;
//! - the search finds that no two runs get there with the same values;
//! - each run has a partner that names it by one of its fresh values, so no two runs share that partner.

use cil::roles::Role;
use cil::{Assertion, Located, Loss, Name, Property};

use crate::claim::{Claim, ClaimKind};
use crate::job::{Job, Refutation, Status};
use crate::model::Model;
use crate::terms::{Kind, Term};
use crate::{Reason, Stop, Verdict};

/// The jobs of one scenario, as a verdict sees them.
pub trait Jobs {
    /// The job for a claim, which is started if it is new, and gets further turns only while it is asked for.
    /// A refutation is replayed against the goal, if one is given.
    fn ask(&mut self, claim: Claim, goal: Option<&Located>) -> &Job;

    /// The same, if only a refutation with fewer runs than this is of any use.
    fn ask_below(&mut self, claim: Claim, goal: &Located, runs: usize) -> &Job;
}

/// What is known of a goal or claim so far.
pub enum Finding {
    Holds,
    Attack {
        attack: std::sync::Arc<cil::trace::Attack>,
        runs: usize,
        smallest: bool,
    },
    /// No attack has this many runs or fewer. More work will not help if `stop` is set, or the doubt is final.
    Unsettled {
        covered: usize,
        doubt: Option<Doubt>,
        stop: Option<Stop>,
    },
}

/// A law that stands in the way of a proof.
pub struct Doubt {
    law: String,
    /// Has the search for an attack come to its end?
    is_final: bool,
}

impl Doubt {
    fn of(job: &Job) -> Option<Doubt> {
        job.doubt.clone().map(|law| Doubt { law, is_final: matches!(job.status, Status::Stuck(None)) })
    }

    fn reason(self, stop: Stop) -> Reason {
        if self.is_final { Reason::Law(self.law) } else { Reason::StoppedAtLaw(stop, self.law) }
    }
}

fn finding(job: &Job) -> Finding {
    match &job.status {
        Status::Holds => Finding::Holds,
        Status::Refuted(Refutation { runs, attack: Some(attack) }) => {
            Finding::Attack { attack: attack.clone(), runs: *runs, smallest: job.covered + 1 >= *runs }
        }
        Status::Stuck(stop) => Finding::Unsettled { covered: job.covered, doubt: Doubt::of(job), stop: *stop },
        _ => Finding::Unsettled { covered: job.covered, doubt: Doubt::of(job), stop: None },
    }
}

/// The verdict if the work ended now, for the reason `stop`. `runs` is the bound that the user set.
pub fn verdict(model: &Model, index: usize, runs: Option<usize>, stop: Stop, jobs: &mut dyn Jobs) -> Verdict {
    let goal = &model.spec.goals[index];
    let claims = Claim::of(model, index).zip(Claim::never(model, goal));
    let Some((claim, never)) = claims.filter(|(claim, _)| !claim.steps.is_empty()) else {
        return Verdict::Unknown(Reason::UndefinedSubprotocol);
    };
    let role = claim.role;
    let found = match goal.assertion.core() {
        Assertion::Precedes { injective: true, .. } => injective(model, claim, goal, runs, jobs),
        _ => finding(jobs.ask(claim, Some(goal))),
    };
    let bounded = match found {
        Finding::Attack { attack, smallest, .. } => return Verdict::Attack { attack, smallest },
        _ if waits_for_an_end(model, goal, role) => return Verdict::Unknown(Reason::UndefinedSubprotocol),
        Finding::Holds => None,
        Finding::Unsettled { covered, doubt, stop: own } => Some((covered, doubt, own.unwrap_or(stop))),
    };
    let unreachable = Verdict::Unreachable { uncast: is_uncast(model, &never) };
    match (reachable(jobs.ask(never.clone(), Some(goal)), stop), bounded) {
        (Ok(None), None) => unreachable,
        // With a loss, a run may get to the goal after all, and break it.
        (Ok(None), _) if goal.losses.is_empty() => unreachable,
        (_, Some((_, Some(doubt), stop))) => Verdict::Unknown(doubt.reason(stop)),
        (Err(reason), _) => Verdict::Unknown(reason),
        (Ok(Some(_)), None) => idle_loss(model, goal, &never, stop, jobs).map_or(Verdict::Proved, Verdict::Unknown),
        (Ok(Some(needed)), Some((runs, None, stop))) if needed <= runs => Verdict::Bounded { runs, stop },
        (Ok(_), Some((_, None, stop))) => Verdict::Unknown(Reason::Stopped(stop)),
    }
}

/// Why a proof may say nothing of a loss. `EXPOSED` applies only to a principal that is no other of the run's, and
/// `LATER` only once the run has finished.
fn idle_loss(model: &Model, goal: &Located, never: &Claim, stop: Stop, jobs: &mut dyn Jobs) -> Option<Reason> {
    let role = &model.roles.roles[never.role];
    goal.losses.iter().filter(|_| model.environment.is_none()).find_map(|loss| {
        let mut steps = goal.judged(role);
        steps.retain(|&step| !goal.assertion.is_judged_at_end() || role.steps[step].is_final);
        let ends = Claim { steps, ..never.clone() };
        match loss {
            Loss::Exposed(name) => idle_exposure(model, name, ends, stop, jobs),
            Loss::Later(_) => reachable(jobs.ask(ends, None), stop)
                .map_or_else(Some, |runs| runs.is_none().then_some(Reason::NeverFinishes)),
            Loss::Old(_) => None,
        }
    })
}

fn idle_exposure(model: &Model, name: &Name, ends: Claim, stop: Stop, jobs: &mut dyn Jobs) -> Option<Reason> {
    let role = &model.roles.roles[ends.role];
    // A branch on which two roles have one player is no surprise, but one with a second name for a player is.
    let has_other_name = |&&step: &&usize| {
        let (known, principals) = (role.names_of(name, step), role.principals(step, &model.theory.signature));
        principals.into_iter().any(|other| !known.contains(&other) && model.roles.played_by(other).is_none())
    };
    let each = ends.steps.iter().filter(has_other_name).map(|&step| Claim { steps: vec![step], ..ends.clone() });
    [ends.clone()].into_iter().chain(each).find_map(|ends| {
        match reachable(jobs.ask(Claim { losses: vec![Loss::Exposed(name.clone())], ..ends.clone() }, None), stop) {
            Ok(None) => reachable(jobs.ask(ends, None), stop)
                .map_or_else(Some, |runs| runs.map(|_| Reason::NeverApart(name.clone()))),
            apart => apart.err(),
        }
    })
}

/// Does the goal speak of finished runs of a role whose runs all stop at an undefined subprotocol?
fn waits_for_an_end(model: &Model, goal: &Located, checked: usize) -> bool {
    let roles = &model.roles.roles;
    let is_endless = |role: &Role| role.steps.iter().all(|step| !step.is_final);
    let is_idle = |loss: &Loss| match loss {
        Loss::Exposed(_) => false,
        Loss::Later(_) => is_endless(&roles[checked]),
        Loss::Old(name) => roles.iter().any(|role| role.slot_of(name).is_some() && is_endless(role)),
    };
    let compared = if let Assertion::Agree { roles, .. } = goal.assertion.core() { &roles[..] } else { &[] };
    goal.losses.iter().any(is_idle) || roles.iter().any(|role| compared.contains(&role.principal) && is_endless(role))
}

/// The runs of an execution that refutes a [`ClaimKind::Never`], or `None` if there is none.
pub fn reachable(job: &Job, stop: Stop) -> Result<Option<usize>, Reason> {
    let stop = match &job.status {
        Status::Holds => return Ok(None),
        Status::Refuted(refutation) => return Ok(Some(refutation.runs)),
        Status::Stuck(Some(own)) => *own,
        _ => stop,
    };
    Err(Doubt::of(job).map_or(Reason::Stopped(stop), |doubt| doubt.reason(stop)))
}

/// Is this an environment in which no agent plays the role with principals that can all be honest?
fn is_uncast(model: &Model, claim: &Claim) -> bool {
    let (role, signature) = (&model.roles.roles[claim.role], &model.theory.signature);
    let is_exposed = |(name, value): &(Name, cil::Term)| {
        signature.is_principal(name) && claim.trusts(role, name) && signature.has(&value.head, Property::Exposed)
    };
    let is_fit = |agent: &cil::Agent| agent.bindings[0].0 == role.principal && !agent.bindings.iter().any(is_exposed);
    model.scenario().is_some_and(|environment| !environment.agents.iter().any(is_fit))
}

fn injective(model: &Model, claim: Claim, goal: &Located, limit: Option<usize>, jobs: &mut dyn Jobs) -> Finding {
    let ClaimKind::Partners { peer, variables, .. } = claim.kind.clone() else {
        return finding(jobs.ask(claim, Some(goal)));
    };
    let mut plain = goal.clone();
    plain.assertion = goal.assertion.core().clone();
    if let Assertion::Precedes { injective, .. } = &mut plain.assertion {
        *injective = false;
    }
    let mut found = finding(jobs.ask(claim.clone(), Some(&plain)));
    if variables.iter().any(|name| is_own(model, &claim, name)) {
        return found;
    }
    let with = |kind| Claim { kind, ..claim.clone() };
    let partners = |count| with(ClaimKind::Partners { peer, variables: variables.clone(), count });
    if let Finding::Holds = found {
        let unique = jobs.ask(with(ClaimKind::Unique(variables.clone())), None);
        match unique.status {
            Status::Holds => return found,
            // Two runs and their partner are the least that an attack takes now.
            Status::Open if unique.turns == 0 => return Finding::Unsettled { covered: 2, doubt: None, stop: None },
            _ => {}
        }
    }
    let agents = model.environment.map(|_| model.agents.iter().filter(|agent| agent.role == claim.role).count());

    // An attack with `count` runs that is not one with fewer has `count - 1` partners too.
    for count in (2..).take_while(|&count| agents.is_none_or(|agents| count <= agents)) {
        let fewest = 2 * count - 1;
        match &found {
            Finding::Attack { runs, .. } if *runs <= fewest => break,
            &Finding::Attack { runs, .. } => {
                found = combine(found, finding(jobs.ask_below(partners(count), goal, runs)));
                continue;
            }
            Finding::Unsettled { covered, .. } if *covered < fewest => break,
            Finding::Holds if count == 3 && is_unshared(model, &claim, peer, &variables, jobs) => break,
            Finding::Holds if agents.is_none() && limit.is_some_and(|limit| limit < fewest) && count > 2 => {
                return Finding::Unsettled { covered: limit.unwrap_or_default(), doubt: None, stop: Some(Stop::Runs) };
            }
            _ => {}
        }
        let job = jobs.ask(partners(count), Some(goal));
        let is_open = job.is_open();
        let mut own = finding(job);
        if let Finding::Unsettled { covered, .. } = &mut own {
            *covered = (fewest - 1).max(*covered);
        }
        found = combine(found, own);
        if is_open {
            // Larger counts wait for this one, so only the attacks that they cannot have are ruled out.
            if count == 2 && job.turns > 0 && is_unshared(model, &claim, peer, &variables, jobs) {
                return finding(jobs.ask(claim, Some(&plain)));
            }
            let job = jobs.ask(partners(count), Some(goal));
            if job.covered <= fewest + 1 {
                return combine(found, Finding::Unsettled { covered: fewest + 1, doubt: None, stop: None });
            }
        }
    }
    found
}

/// Has no other run that makes the claim the same value for the variable?
fn is_own(model: &Model, claim: &Claim, name: &Name) -> bool {
    let values: Vec<_> = claim.steps.iter().map(|&step| model.templates[claim.role].slot(step, name)).collect();
    // Two branches may have their fresh values in different places of one term.
    let are_alike = |value| values.iter().all(|&other| other == Some(value)) || model.store.kind(value) == Kind::Name;
    values.iter().all(|value| value.is_some_and(|value| are_alike(value) && model.is_unique(value)))
}

/// Is it proved that no partner serves two runs?
fn is_unshared(model: &Model, claim: &Claim, peer: usize, variables: &[Name], jobs: &mut dyn Jobs) -> bool {
    let template = &model.templates[peer];
    let is_learned = |&&(ref name, value): &&(Name, Term)| {
        !model.theory.signature.is_principal(name) && (peer == claim.role || model.store.kind(value) != Kind::Name)
    };
    // A tie is proved of the checked run, and says something of the others only if they meet the terms of its losses.
    let mut principals = model.templates[claim.role].steps.iter().flat_map(|step| &step.principals);
    let are_alike = principals.all(|(name, _)| variables.contains(name));
    let is_fair = |loss: &Loss| matches!(loss, Loss::Later(_)) || are_alike && matches!(loss, Loss::Exposed(_));
    let may_tie = claim.losses.iter().all(is_fair);
    let slots = template.steps.iter().flat_map(|step| &step.gained).filter(|slot| may_tie && is_learned(slot));
    // The Horn clauses know of partners but not of ties, so a tie is first put as one more variable to agree on.
    let own = slots.clone().filter(|(slot, _)| is_own(model, claim, slot));
    let agreements = own.map(|(slot, _)| ClaimKind::Partners {
        peer,
        variables: [variables, std::slice::from_ref(slot)].concat(),
        count: 1,
    });
    let ties = slots.map(|(slot, _)| ClaimKind::Tied { peer, variables: variables.to_vec(), slot: slot.clone() });
    for kind in [ClaimKind::Unique(variables.to_vec())].into_iter().chain(agreements).chain(ties) {
        let job = jobs.ask(Claim { kind, ..claim.clone() }, None);
        if matches!(job.status, Status::Holds) {
            return true;
        } else if job.is_open() && job.turns == 0 {
            // The rest can wait for its first turn.
            break;
        }
    }
    false
}

/// What is known of a goal that asks for both.
fn combine(a: Finding, b: Finding) -> Finding {
    use Finding::*;
    match (a, b) {
        (Holds, other) | (other, Holds) => other,
        (Attack { attack, runs, smallest }, Attack { attack: second, runs: others, smallest: also }) => Attack {
            attack: if others < runs { second } else { attack },
            runs: runs.min(others),
            smallest: smallest && also,
        },
        (Attack { attack, runs, smallest }, Unsettled { covered, .. })
        | (Unsettled { covered, .. }, Attack { attack, runs, smallest }) => {
            Attack { attack, runs, smallest: smallest && covered + 1 >= runs }
        }
        (Unsettled { covered, doubt, stop }, Unsettled { covered: also, doubt: other, stop: second }) => Unsettled {
            covered: covered.min(also),
            doubt: doubt.or(other),
            stop: if also < covered { second } else { stop },
        },
    }
}
