//! The time from an edit to its diagnostics, through a real `capslc lsp`.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../lsp/client.rs"]
mod client;

use criterion::{Criterion, criterion_group, criterion_main};

/// A protocol of 500 lines. Each message has a new nonce, so the roles' states keep growing.
fn long_protocol() -> String {
    const MESSAGES: usize = 240;
    let nonces: String = (0..=MESSAGES).map(|n| format!("  N{n}: Nonce, CRYPTO;\n")).collect();
    let message = |n: usize| {
        let (sender, receiver) = if n.is_multiple_of(2) { ("A", "B") } else { ("B", "A") };
        format!("  {sender} -> {receiver}: {{A, N{n}, N{}}}pk({receiver});\n", n + 1)
    };
    let messages: String = (0..MESSAGES).map(message).collect();
    let goals: String = (0..11).map(|n| format!("  SECRET N{n};\n")).collect();
    format!(
        "PROTOCOL Long;\nVARIABLES\n  A, B: PKUser;\n{nonces}ASSUMPTIONS\n  HOLDS A: B;\nMESSAGES\n{messages}GOALS\n{goals}END;\n"
    )
}

fn edit(criterion: &mut Criterion) {
    let (mut editor, text) = (client::Editor::start(), long_protocol());
    assert!(editor.open("long.capsl", &text).is_empty());
    criterion.bench_function("diagnostics on 500 lines", |bencher| bencher.iter(|| editor.edit("long.capsl", &text)));
}

criterion_group!(benches, edit);
criterion_main!(benches);
