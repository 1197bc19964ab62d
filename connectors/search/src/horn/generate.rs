//! The clauses of the roles and of the laws.

use super::clause::Draft;
use super::{Events, Purpose, Saturation};
use crate::model::{Condition, Demands, Eval};
use crate::terms::{Head, Shift, Store, Term};

/// The most rewrites in a row whose variants are listed. The value of a further one can be anything.
const MAX_REWRITE_DEPTH: u8 = 4;

/// A part of a clause that may have several variants.
#[derive(Clone, Copy)]
enum Choice<'m> {
    Condition(&'m Condition),
    Eval(Eval, u8),
    Own(Term),
}

/// The values of a run, as one term.
pub fn event(store: &mut Store, values: &[Term]) -> Option<Term> {
    values.iter().copied().reduce(|list, value| store.apply(Head::CON, &[value, list]))
}

impl<'m> Saturation<'m> {
    pub(super) fn generate(&mut self, store: &mut Store, Purpose { events, leaked }: &Purpose) {
        let model = self.model;
        for (index, template) in model.templates.iter().enumerate() {
            let signals = match events {
                Events::Players if model.role(index).is_some() => {
                    template.first_steps(|step| template.steps[step].active.then(|| vec![template.player()]))
                }
                Events::Partners(peer, variables) if *peer == index => template.signals(variables),
                _ => Vec::new(),
            };
            for (step, own) in template.steps.iter().enumerate() {
                let leaks = leaked.iter().filter_map(|name| model.leak(index, step, name));
                let given: Vec<Term> = own.sends.iter().copied().chain(leaks).collect();
                let Some(conclusion) = event(store, &given) else { continue };
                let signals = signals.iter().filter(|(signal, _)| template.passes(step, *signal));
                let events = signals.filter_map(|(_, values)| event(store, values)).collect();
                self.clauses(
                    store,
                    template.history(step).map(|step| &template.steps[step].demands),
                    Vec::new(),
                    conclusion,
                    events,
                );
            }
        }
        for destructor in &model.destructors {
            self.clauses(store, [&destructor.demands], vec![destructor.whole], destructor.part, Vec::new());
        }
    }

    fn clauses(
        &mut self,
        store: &mut Store,
        demands: impl IntoIterator<Item = &'m Demands>,
        mut premises: Vec<Term>,
        conclusion: Term,
        events: Vec<Term>,
    ) {
        let mut choices = Vec::new();
        for demands in demands {
            premises.extend(&demands.known);
            choices.extend(demands.evals.iter().rev().map(|&eval| Choice::Eval(eval, 0)));
            choices.extend(demands.conditions.iter().map(Choice::Condition));
            choices.extend(demands.owned.iter().map(|&term| Choice::Own(term)));
        }
        self.variants(store, Draft { conclusion, premises, events, differences: Vec::new() }, choices);
    }

    fn variants(&mut self, store: &mut Store, mut draft: Draft, mut choices: Vec<Choice<'m>>) {
        let model = self.model;
        let Some(choice) = choices.pop() else { return self.add(store, draft) };
        if let Choice::Condition(&Condition::Differ(a, b)) = choice {
            draft.differences.push(store.apply(Head::CON, &[a, b]));
        }
        let mut go_on = |store: &mut Store, change: &dyn Fn(&mut Store) -> Option<Vec<Choice<'m>>>| {
            store.trial(|store| {
                let Some(more) = change(store).filter(|_| self.budget.spend(0)) else { return };
                store.any_solution(&mut |store| {
                    self.variants(store, draft.clone(), choices.iter().chain(&more).copied().collect());
                    false
                });
            });
        };
        match choice {
            Choice::Condition(&Condition::Equal(a, b)) => go_on(store, &|store| store.unify(a, b).then(Vec::new)),
            Choice::Condition(
                Condition::Differ(..) | Condition::Less(..) | Condition::Fits(..) | Condition::Normal(_),
            ) => go_on(store, &|_| Some(Vec::new())),
            Choice::Condition(Condition::Either(options)) => {
                options
                    .iter()
                    .for_each(|option| go_on(store, &|_| Some(option.iter().map(Choice::Condition).collect())));
            }
            Choice::Own(term) => {
                for position in model.symbols.owners(store.head(term)).into_iter().flatten() {
                    go_on(store, &|store| {
                        store.restrict(store.raw_arg(term, position), model.sorts.exposed).then(Vec::new)
                    });
                }
            }
            Choice::Eval(Eval { value, application }, depth) => {
                go_on(store, &|store| store.unify(value, application).then(Vec::new));
                let head = store.head(application);
                for rule in model.rewrites.iter().filter(|rule| model.store.head(rule.left) == head) {
                    go_on(store, &|store| {
                        let shift: Shift = store.copy(rule.block);
                        let inner = rule.evals.iter().rev().filter(|_| depth < MAX_REWRITE_DEPTH);
                        (store.unify(rule.left + shift, application) && store.unify(rule.right + shift, value))
                            .then(|| inner.map(|&eval| Choice::Eval(eval + shift, depth + 1)).collect())
                    });
                }
            }
        }
    }
}
