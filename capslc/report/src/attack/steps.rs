//! The numbered steps of an attack, in the notation of Lowe's papers.
//!
//! In a trace every message goes to the attacker or comes from it. Where one reaches the run that it was meant for,
//! unchanged and with nothing of note in between, the two halves are told as one step.

use cil::trace::{Effect, Event, Recipe};
use cil::{Arrow, Message, Name, Term, prelude};
use rustc_hash::FxHashSet;

use super::cast::Cast;
use super::method::{Method, is_cipher, is_public};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A run sends to a principal that the attacker plays.
    Sent,
    /// A run sends to someone else, and the attacker takes the message.
    Intercepted,
    /// A message goes from one run to another as both intend.
    Delivered,
    /// The same, after the attacker has held it back.
    Delayed,
    /// The attacker sends a copy of a message to a run that it was not meant for, or once more.
    Replayed,
    /// The attacker builds a message in another's name.
    Forged,
    /// The attacker builds a message in its own name.
    Built,
    /// The attacker gets a secret through `DESPITE`.
    Leaked,
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Kind::Sent => "sent",
            Kind::Intercepted => "intercepted",
            Kind::Delivered => "delivered",
            Kind::Delayed => "delayed",
            Kind::Replayed => "replayed",
            Kind::Forged => "forged",
            Kind::Built => "built",
            Kind::Leaked => "leaked",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Step {
    /// The run's number and the message's label, such as `2.1`. Empty for a leak.
    pub number: String,
    pub kind: Kind,
    pub line: Line,
    /// The honest principal whose place the attacker takes.
    pub posing_as: Option<String>,
    /// How the attacker made the message.
    pub how: Option<String>,
    /// The values that the attacker has after this step and did not have before.
    pub learned: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    Message { from: Party, to: Party, fields: String },
    Leak(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Party {
    /// Such as `Alice` or `Mallory(Alice)`.
    pub name: String,
    /// An index into the story's runs, or `None` for the attacker.
    pub run: Option<usize>,
}

impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Line::Message { from, to, fields } => write!(f, "{} -> {}: {fields}", from.name, to.name),
            Line::Leak(text) => f.write_str(text),
        }
    }
}

/// A message that a run has sent.
struct Sending<'a> {
    event: usize,
    step: usize,
    run: usize,
    message: &'a Message,
    is_received: bool,
}

pub struct Script<'c, 'a> {
    cast: &'c Cast<'a>,
    pub steps: Vec<Step>,
    sendings: Vec<Sending<'a>>,
    /// For each run, the steps that it has taken part in.
    taken: Vec<Vec<usize>>,
}

impl<'c, 'a> Script<'c, 'a> {
    pub fn new(cast: &'c Cast<'a>) -> Self {
        let execution = cast.execution;
        let taken = vec![Vec::new(); execution.trace.runs.len()];
        let mut script =
            Script { cast, steps: Vec::with_capacity(cast.messages().count()), sendings: Vec::new(), taken };
        let mut explained = FxHashSet::default();
        for (index, (event, effect)) in execution.trace.events.iter().zip(&execution.effects).enumerate() {
            match event {
                Event::Fire { run, .. } => {
                    if let Some((message, recipes)) = &effect.received {
                        script.receive(*run, message, recipes, &mut explained);
                    }
                    effect.sent.iter().for_each(|message| script.send(index, *run, message));
                }
                Event::Expose { principal } => script.leak(format!("the secrets of {}", cast.show(principal))),
                Event::Leak { run, variable } => {
                    let value = cast.value(*run, variable).map_or_else(|| variable.to_string(), |it| cast.show(it));
                    script.leak(format!("{value}, the old value from run {}", cast.number(*run)));
                }
            }
            script.note_learned(effect);
        }
        script
    }

    /// The number of the step in which this field was sent, and whether it is the whole message.
    pub fn source(&self, event: usize, field: &Term) -> Option<(&str, bool)> {
        let sending = self.sendings.iter().find(|it| it.event == event && it.message.fields.contains(field))?;
        Some((&self.steps[sending.step].number, sending.message.fields.len() == 1))
    }

    /// The number of the last step that a run takes part in.
    pub fn last_step(&self, run: usize) -> Option<&str> {
        self.taken[run].last().map(|&step| self.steps[step].number.as_str())
    }

    fn send(&mut self, event: usize, run: usize, message: &'a Message) {
        let addressee = self.addressee(run, message);
        let (to, posing_as) = self.attacker_as(addressee);
        let kind = if addressee.is_some_and(|to| self.cast.is_exposed(to)) { Kind::Sent } else { Kind::Intercepted };
        let line = Line::Message { from: self.party(run), to, fields: self.cast.show_all(&message.fields) };
        self.sendings.push(Sending { event, step: self.steps.len(), run, message, is_received: false });
        self.push(run, message, Step { number: String::new(), kind, line, posing_as, how: None, learned: Vec::new() });
    }

    fn receive(&mut self, run: usize, message: &Message, recipes: &'a [Recipe], explained: &mut FxHashSet<&'a Term>) {
        let author = self.author(run, message);
        let is_copy = |sending: &Sending| sending.message.fields == message.fields;
        let is_meant = |sending: &Sending| {
            !sending.is_received
                && sending.run != run
                && sending.message.arrow == message.arrow
                && author.is_none_or(|author| author == self.cast.player(sending.run))
                && self.addressee(sending.run, sending.message).is_none_or(|to| to == self.cast.player(run))
        };
        let meant = self.sendings.iter().rposition(|sending| is_copy(sending) && is_meant(sending));
        let attacker = &self.cast.attacker;
        let (kind, how) = if let Some(index) = meant {
            self.sendings[index].is_received = true;
            let step = self.sendings[index].step;
            if self.could_receive_at(run, step) {
                return self.deliver(run, step);
            }
            (Kind::Delayed, format!("{attacker} passes on {} unchanged.", self.steps[step].number))
        } else if let Some(sending) = self.sendings.iter().find(|sending| is_copy(sending)) {
            (Kind::Replayed, format!("{attacker} replays {}.", self.steps[sending.step].number))
        } else {
            let kind =
                if author.is_some_and(|author| self.cast.is_exposed(author)) { Kind::Built } else { Kind::Forged };
            let method = Method::of(self.cast, self, recipes, explained);
            let parts = if recipes.iter().all(is_public) { "public values" } else { "values that are already known" };
            (kind, format!("{attacker} {}.", method.unwrap_or_else(|| format!("builds it from {parts}"))))
        };
        let (from, posing_as) = self.attacker_as(author);
        let line = Line::Message { from, to: self.party(run), fields: self.cast.show_all(&message.fields) };
        let step = Step { number: String::new(), kind, line, posing_as, how: Some(how), learned: Vec::new() };
        self.push(run, message, step);
    }

    /// Would the trace be the same in all that matters if the run had received right after this step?
    fn could_receive_at(&self, run: usize, step: usize) -> bool {
        let spec = self.cast.protocol.spec;
        let is_ordered = self.cast.execution.trace.environment.is_some_and(|at| spec.environments[at].order.is_some());
        let since = &self.steps[step + 1..];
        self.taken[run].last().is_none_or(|&last| last <= step)
            && since.iter().all(|later| later.kind != Kind::Leaked && !is_ordered)
    }

    fn deliver(&mut self, run: usize, step: usize) {
        let receiver = self.party(run);
        let has_other_runs =
            self.cast.order.iter().any(|&it| it != run && self.cast.player(it) == self.cast.player(run));
        let how = has_other_runs.then(|| format!("{} receives it in run {}.", receiver.name, self.cast.number(run)));
        self.taken[run].push(step);
        let step = &mut self.steps[step];
        (step.kind, step.posing_as, step.how) = (Kind::Delivered, None, how);
        if let Line::Message { to, .. } = &mut step.line {
            *to = receiver;
        }
    }

    fn leak(&mut self, what: String) {
        let line = Line::Leak(format!("{} obtains {what}.", self.cast.attacker));
        let (number, learned) = (String::new(), Vec::new());
        self.steps.push(Step { number, kind: Kind::Leaked, line, posing_as: None, how: None, learned });
    }

    /// Gives the step its number. A message with no label is numbered by its place in the run.
    fn push(&mut self, run: usize, message: &Message, step: Step) {
        self.taken[run].push(self.steps.len());
        let label = self.arrow(message).map_or_else(|| self.taken[run].len().to_string(), |it| it.label.to_string());
        self.steps.push(Step { number: format!("{}.{label}", self.cast.number(run)), ..step });
    }

    /// Ciphertexts and lists are left out, as the steps themselves show them.
    fn note_learned(&mut self, effect: &Effect) {
        let is_wrapping = |term: &Term| is_cipher(term) || term.head == prelude::CAT || term.head == prelude::CON;
        let values = effect.learned.iter().filter(|term| !is_wrapping(term));
        if let Some(step) = self.steps.last_mut() {
            step.learned.extend(values.map(|term| self.cast.show(term)));
        }
    }

    fn arrow(&self, message: &Message) -> Option<&'a Arrow> {
        self.cast.protocol.spec.arrows.get(message.arrow?)
    }

    /// Whom the run takes a message to be from.
    fn author(&self, run: usize, message: &'_ Message) -> Option<&'a Term> {
        self.address(run, &message.sender, self.arrow(message).map(|arrow| &arrow.sender))
    }

    /// Whom the run means a message for.
    fn addressee(&self, run: usize, message: &Message) -> Option<&'a Term> {
        self.address(run, &message.receiver, self.arrow(message).map(|arrow| &arrow.receiver))
    }

    /// A run may learn only later who is at the other end, so its view at the end of the trace is asked first.
    fn address(&self, run: usize, address: &Term, role: Option<&Name>) -> Option<&'a Term> {
        let known =
            || self.cast.principals(run).map(|(_, principal)| principal).find(|&principal| principal == address);
        role.and_then(|role| self.cast.value(run, role)).or_else(known)
    }

    fn party(&self, run: usize) -> Party {
        Party { name: self.cast.show(self.cast.player(run)), run: Some(self.cast.number(run) - 1) }
    }

    /// The attacker in the place of a principal, and that principal's name if it is honest.
    fn attacker_as(&self, principal: Option<&Term>) -> (Party, Option<String>) {
        let attacker = &self.cast.attacker;
        let (name, victim) = match principal.map(|principal| (self.cast.show(principal), principal)) {
            Some((name, principal)) if self.cast.is_exposed(principal) => (name, None),
            Some((name, _)) => (format!("{attacker}({name})"), Some(name)),
            None => (attacker.clone(), None),
        };
        (Party { name, run: None }, victim)
    }
}
