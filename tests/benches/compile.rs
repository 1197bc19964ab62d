//! The time to compile a classic protocol, and generated ones of growing length, from CAPSL text to CIL text.

use std::fmt::Write;
use std::hint::black_box;

use capslc_compiler::compile_text;
use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

fn to_cil(capsl: &str) -> String {
    let compiled = compile_text(black_box(capsl));
    assert!(!compiled.has_errors(), "{}", compiled.render_diagnostics());
    cil::write(&compiled.specs, cil::Form::Text)
}

/// Signed and encrypted messages that go back and forth, and use the nonces in turn.
fn generated(messages: usize, nonces: usize) -> String {
    let names: Vec<String> = (0..nonces).map(|number| format!("N{number}")).collect();
    let mut text = format!("PROTOCOL Long; VARIABLES A, B: PKUser; {}: Nonce, CRYPTO;\n", names.join(", "));
    text.push_str("ASSUMPTIONS HOLDS A: B; MESSAGES\n");
    for (number, nonce) in names.iter().cycle().take(messages).enumerate() {
        let (from, to) = if number % 2 == 0 { ("A", "B") } else { ("B", "A") };
        writeln!(text, "{from} -> {to}: {{{from}, {{{number}, {to}, {nonce}}}sk({from})}}pk({to});").unwrap();
    }
    text + "GOALS SECRET N0; PRECEDES A: B | N1; END;"
}

fn classic(criterion: &mut Criterion) {
    let protocols = [
        ("nspk", include_str!("../../specs/classic/nspk.capsl")),
        ("kerberos_v5", include_str!("../../specs/classic/kerberos_v5.capsl")),
    ];
    for (name, text) in protocols {
        criterion.bench_function(name, |bencher| bencher.iter(|| to_cil(text)));
    }
}

/// The throughput is in bytes of CIL. Each state lists all that its role holds, so with a new nonce in each message
/// the CIL grows as the square of the protocol.
fn growing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("messages");
    group.sample_size(10);
    for (messages, nonces) in [(100, 10), (1_000, 10), (10_000, 10), (100, 100), (1_000, 1_000)] {
        let text = generated(messages, nonces);
        group.throughput(Throughput::Bytes(to_cil(&text).len() as u64));
        let id = BenchmarkId::new(messages.to_string(), format!("{nonces} nonces"));
        group.bench_function(id, |bencher| bencher.iter(|| to_cil(&text)));
    }
}

criterion_group!(benches, classic, growing);
criterion_main!(benches);
