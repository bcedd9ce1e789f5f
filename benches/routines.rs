//! Times each hot routine of both games. Throughput is in moves, positions or nodes.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};

fn routines(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("shishi");
    shishi::each_workload(|name, run| {
        group.throughput(Throughput::Elements(run()));
        group.bench_function(name, |bencher| bencher.iter(&mut *run));
    });
    group.finish();
}

criterion_group!(benches, routines);
criterion_main!(benches);
