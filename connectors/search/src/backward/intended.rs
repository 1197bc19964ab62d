//! The execution that the designer had in mind: one run of each role, and each message delivered as it was sent.
//!
//! It mostly shows that a goal can be reached, and takes no search for sources. If it fails, that shows nothing.

use rustc_hash::FxHashMap;

use super::{Search, Stop};

/// A template, its step that sends a message, and the position of the first field among all that the step sends.
type Sending = (usize, usize, usize);

impl Search<'_, '_> {
    pub(super) fn intended_roots(&mut self) -> Result<(), Stop> {
        let mut sendings: FxHashMap<usize, Vec<Sending>> = FxHashMap::default();
        for (template, role) in self.model.roles.roles.iter().enumerate() {
            for (step, written) in role.steps.iter().enumerate() {
                let mut first = 0;
                for message in &written.sends {
                    if let Some(arrow) = message.arrow {
                        sendings.entry(arrow).or_default().push((template, step, first));
                    }
                    first += message.fields.len();
                }
            }
        }
        let mut steps = self.query.claim.steps.iter();
        steps.try_for_each(|&step| {
            self.branch(|search| search.play_up_to(step, &sendings).is_some() && search.incur_losses())
        })
    }

    /// Takes run 0 to the step, and the other runs as far as it needs them.
    fn play_up_to(&mut self, last: usize, sendings: &FxHashMap<usize, Vec<Sending>>) -> Option<()> {
        let (model, mut receipts) = (self.model, Vec::new());
        self.play(self.query.claim.role, last, &mut receipts)?;
        model.templates[self.query.claim.role].history(last).all(|step| self.trust(0, step)).then_some(())?;
        while let Some((run, step)) = receipts.pop() {
            let receiver = self.pattern.runs[run];
            let Some(message) = &model.roles.roles[receiver.template].steps[step].receive else { continue };
            let is_possible = |&&(template, step, _): &&Sending| {
                self.pattern.runs.iter().all(|run| run.template != template || self.is_on_course(run, step))
            };
            let &(template, sending, first) = sendings.get(&message.arrow?)?.iter().find(is_possible)?;
            let sender = self.play(template, sending, &mut receipts)?;
            let (shift, received) = (self.pattern.runs[sender].shift, self.moment(run, step));
            let sent = model.templates[template].steps[sending].sends.get(first..first + message.fields.len())?;
            let mut fields = sent.iter().zip(&model.templates[receiver.template].steps[step].demands.known);
            let fits = fields.all(|(&sent, &read)| self.store.unify(sent + shift, read + receiver.shift));
            (fits && self.happens_before(sender, sending, received)).then_some(())?;
        }
        Some(())
    }

    /// Takes the role's run to the step, and lists the steps on the way, whose messages have yet to be delivered.
    fn play(&mut self, template: usize, step: usize, receipts: &mut Vec<(usize, usize)>) -> Option<usize> {
        let cast = self.pattern.runs.iter().position(|run| run.template == template);
        let run = cast.or_else(|| self.start_run(template, None))?;
        let (steps, shift) = (&self.model.templates[template].steps, self.pattern.runs[run].shift);
        let take = |search: &mut Self, step: usize, moment| {
            receipts.push((run, step));
            search.work_out(&steps[step].demands, shift, moment)
        };
        self.advance_by(run, step, take).then_some(run)
    }
}
