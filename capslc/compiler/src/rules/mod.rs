//! Stage 4: follows each path of the script, works out what each role holds at each point, and gives each role one
//! step for each of its sends, receives, actions and tests.

mod actions;
mod complaints;
mod doubts;
mod extraction;
mod generated;
mod knowledge;
mod leeway;
mod messages;
mod opening;
mod reading;
mod role;
mod start;
mod theory;

use std::rc::Rc;

use cil::notation::Notation;
use cil::{Name, Term};
use rustc_hash::{FxHashMap, FxHashSet};

pub use role::{Role, Step};

use self::generated::Generated;
use self::knowledge::Knowledge;
use self::theory::Theory;
use crate::desugar::extent::Extent;
use crate::desugar::terms::substitute;
use crate::desugar::{End, Event, Script};
use crate::diagnostic::Diagnostic;
use crate::index::Index;
use crate::limits::MAX_NAMES;
use crate::model::{Claim, Definition, Model};
use crate::sources::{Sources, Span};

pub struct Rules<'m> {
    pub roles: Vec<Role>,
    /// The index of each role, by its principal variable.
    pub role_of: FxHashMap<Name, usize>,
    pub paths: Vec<Path>,
    pub assumed: Vec<Assumed<'m>>,
    /// Each `PROVE`, with its role and step.
    pub proofs: Vec<(&'m Claim, usize, usize)>,
    pub generated: Generated,
}

/// One way through the script.
pub struct Path {
    /// Each role's last step, or `None` if it neither sends nor receives on this path.
    pub last: Vec<Option<usize>>,
    /// False if the path ends at a protocol that is never defined.
    pub is_finished: bool,
    /// The protocols that it passes through.
    pub protocols: Vec<usize>,
}

/// An assumption at the point where it is made.
pub struct Assumed<'m> {
    pub claim: &'m Claim,
    pub segment: usize,
    /// The moment of the first step that lies inside all the `IF`s around it.
    pub since: usize,
    /// Each role's latest step.
    pub steps: Rc<[usize]>,
}

/// One role at one point of a path.
#[derive(Clone)]
struct Run<'m> {
    knowledge: Knowledge<'m>,
    /// Its latest step.
    step: usize,
    has_communicated: bool,
    /// The roles that it has received from, and so can answer.
    heard: FxHashSet<usize>,
    /// The defined variables that get a slot once the role can compute them.
    awaited: Vec<&'m Name>,
    /// Those that have got one.
    named: FxHashSet<&'m Name>,
}

/// All roles at one point of a path. A fork shares each run until it changes.
#[derive(Clone)]
struct Point<'m> {
    runs: Vec<Rc<Run<'m>>>,
    protocols: Vec<usize>,
    /// The moment of the first step inside the latest `IF`.
    branched: usize,
}

/// Generation stops at an error after which going on could take too long.
type Flow = Result<(), Box<Diagnostic>>;

struct Generator<'m, 'a> {
    model: &'m Model<'m>,
    script: &'a Script<'m>,
    theory: &'a Theory<'m>,
    sources: &'a Sources,
    notation: &'a Notation<'a>,
    rules: Rules<'m>,
    point: Point<'m>,
    segment: usize,
    moment: usize,
    /// The role that makes each FRESH variable, and where it first does.
    makers: FxHashMap<Name, (usize, Span)>,
    /// The variables that a goal or an assumption names.
    claimed: FxHashSet<&'m Name>,
    aliases: &'a [&'m Definition],
    /// The signatures that each role has taken as plain variables, with what to say if it never checks them.
    unverified: Vec<(usize, Name, Diagnostic)>,
    /// How much of [`MAX_NAMES`] is used up.
    names: usize,
    index: Option<&'a mut Index>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

/// The steps of every role, unless a definition is faulty or a limit is passed.
pub fn generate<'m>(
    model: &'m Model<'m>,
    script: &Script<'m>,
    sources: &Sources,
    notation: &Notation<'m>,
    index: Option<&mut Index>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Rules<'m>> {
    let rules = Rules {
        roles: script.roles.iter().cloned().map(Role::new).collect(),
        role_of: script.roles.iter().cloned().zip(0..).collect(),
        paths: Vec::new(),
        assumed: Vec::new(),
        proofs: Vec::new(),
        generated: Generated::default(),
    };
    let theory = &Theory::new(model, notation.signature().clone());
    let mut generator = Generator {
        model,
        script,
        theory,
        sources,
        notation,
        rules,
        point: Point { runs: script.roles.iter().map(start::idle_run).collect(), protocols: Vec::new(), branched: 0 },
        segment: 0,
        moment: 0,
        makers: FxHashMap::default(),
        claimed: start::claimed(model, script),
        aliases: &start::aliases(model, &theory.algebra),
        unverified: Vec::new(),
        names: 0,
        index,
        diagnostics,
    };
    generator.follow_paths().map_err(|error| generator.diagnostics.push(*error)).ok()?;
    generator.check_holders_without_role();
    generator.check_signatures();
    generator.rules.roles.iter_mut().for_each(Role::close);
    Some(generator.rules)
}

impl<'m> Generator<'m, '_> {
    fn follow_paths(&mut self) -> Flow {
        // The point before each fork whose ELSE is still to come.
        let mut forks = Vec::new();
        for (index, segment) in self.script.segments.iter().enumerate() {
            self.segment = index;
            match index.checked_sub(1).map(|previous| &self.script.segments[previous].end) {
                None => {}
                Some(End::Fork(test)) => {
                    forks.push((test, self.point.clone()));
                    self.test(test, true)?;
                }
                Some(End::Finished | End::Undefined) => {
                    let Some((test, point)) = forks.pop() else { break };
                    self.point = point;
                    self.test(test, false)?;
                }
            }
            for event in &segment.events {
                match event {
                    &Event::Enter(protocol) => self.enter(protocol)?,
                    Event::Message(message) => self.message(message)?,
                    Event::Action(Some(owner), action) => self.act(self.rules.role_of[owner], action)?,
                    Event::Test(test) => self.test(test, true)?,
                    Event::Action(None, _) | Event::Divider => {}
                }
            }
            if !matches!(segment.end, End::Fork(_)) {
                self.end_path(matches!(segment.end, End::Finished))?;
            }
        }
        Ok(())
    }

    fn end_path(&mut self, is_finished: bool) -> Flow {
        (0..self.point.runs.len()).try_for_each(|role| self.check_aliases(role))?;
        let last: Vec<_> = self.point.runs.iter().map(|run| run.has_communicated.then_some(run.step)).collect();
        for (role, step) in self.rules.roles.iter_mut().zip(&last).filter(|_| is_finished) {
            step.iter().for_each(|&step| role.steps[step].is_final = true);
        }
        self.rules.paths.push(Path { last, is_finished, protocols: self.point.protocols.clone() });
        let copied = |run: &Rc<Run>| run.knowledge.held.len() + run.knowledge.parts.len();
        self.spend(self.point.runs.iter().map(copied).sum())
    }

    fn run(&mut self, role: usize) -> &mut Run<'m> {
        Rc::make_mut(&mut self.point.runs[role])
    }

    fn knowledge(&self, role: usize) -> &Knowledge<'m> {
        &self.point.runs[role].knowledge
    }

    /// The role's latest step.
    fn step(&mut self, role: usize) -> &mut Step {
        &mut self.rules.roles[role].steps[self.point.runs[role].step]
    }

    fn begin_step(&mut self, role: usize) {
        self.moment += 1;
        let (parent, steps) = (Some(self.point.runs[role].step), &mut self.rules.roles[role].steps);
        steps.push(Step { parent, segment: self.segment, moment: self.moment, ..Step::default() });
        self.run(role).step = self.rules.roles[role].steps.len() - 1;
    }

    /// The role comes to hold a variable in its latest step.
    fn gain(&mut self, role: usize, variable: Name, value: Option<Term>) {
        self.run(role).knowledge.held.insert(variable.clone());
        self.rules.roles[role].gain(self.point.runs[role].step, variable, value);
    }

    /// Refuses a term that would be too large with the role's definitions written out.
    fn admit(&self, role: usize, written: &Term, span: Span) -> Flow {
        let extent = Extent::of(written, &|name| self.knowledge(role).definitions.extent(name));
        extent.refusal(span).map_or(Ok(()), |error| Err(Box::new(error)))
    }

    /// Counts a term that goes into a rule, and refuses it if assignments or axioms make it too large.
    fn measure(&mut self, role: usize, computed: &Term, span: Span) -> Result<Extent, Box<Diagnostic>> {
        let extent = self.knowledge(role).extent(computed);
        let normal = || {
            let normal = self.theory.algebra.normalize(&self.written_out(role, computed));
            normal.map_or(Extent::BOUNDLESS, |normal| Extent::of(&normal, &|_| None))
        };
        let rewritten = || self.theory.has_user_equations.then(normal)?.refusal(span);
        match extent.refusal(span).or_else(rewritten) {
            Some(error) => Err(Box::new(error)),
            None => self.spend(extent.size).map(|()| extent),
        }
    }

    /// The term with the role's assigned variables replaced by their values.
    fn written_out(&self, role: usize, term: &Term) -> Term {
        let values = &self.knowledge(role).values;
        substitute(term, &|name| values.get(name).map(|(value, _)| self.written_out(role, value)))
    }

    fn spend(&mut self, names: usize) -> Flow {
        self.names += names;
        if self.names <= MAX_NAMES {
            return Ok(());
        }
        Err(Box::new(self.model.too_large(&format!("{MAX_NAMES} names in its messages and actions"))))
    }
}
