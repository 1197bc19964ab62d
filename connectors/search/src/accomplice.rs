//! The search keeps exposed principals apart unless it must join them. An attack reads better with only one.

use cil::trace::{Event, Trace, Value, ValueKind};
use cil::{Name, Term};

/// The trace with each exposed principal replaced by the first of its type, if that changes it. It need not be an
/// attack any more.
pub fn with_one_accomplice(trace: &Trace) -> Option<Trace> {
    let exposed = || trace.values.iter().filter(|value| value.kind == ValueKind::Principal { exposed: true });
    let first = |value: &Value| exposed().find(|other| other.ty == value.ty).filter(|other| other.name != value.name);
    let renamed: Vec<(Name, Term)> =
        exposed().filter_map(|value| Some((value.name.clone(), Term::name(first(value)?.name.clone())))).collect();
    if renamed.is_empty() {
        return None;
    }
    let mut trace = trace.clone();
    trace.values.retain(|value| cil::algebra::bound(&renamed, &value.name).is_none());
    let fired = trace.events.iter_mut().filter_map(|event| match event {
        Event::Fire { bindings, .. } => Some(bindings),
        Event::Expose { .. } | Event::Leak { .. } => None,
    });
    let bound = fired.chain(trace.runs.iter_mut().map(|run| &mut run.partners)).flatten().map(|(_, term)| term);
    for term in bound.chain(&mut trace.order).chain(&mut trace.hints) {
        *term = term.substitute(&|name| cil::algebra::bound(&renamed, name).cloned());
    }
    Some(trace)
}
