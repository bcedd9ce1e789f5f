//! The fixed searches whose node count, on one thread, is the fingerprint of the search and the
//! evaluation.

use std::sync::Arc;
use std::time::Duration;

use crate::base::ResourceError;
use crate::game::{Notation, parse_position};
use crate::search::{Control, Limits, Playable, Request, Searcher};
use crate::variant::{Rules, with_game};

/// The nodes and the time of each position.
pub fn bench(
    rules: Rules,
    depth: u32,
    threads: usize,
) -> Result<Vec<(u64, Duration)>, ResourceError> {
    with_game!(rules, G, rules => search_all::<G>(rules, depth, threads))
}

fn search_all<G: Playable>(
    rules: G::Rules,
    depth: u32,
    threads: usize,
) -> Result<Vec<(u64, Duration)>, ResourceError> {
    let mut searcher = Searcher::new();
    searcher.prepare::<G>(threads)?;
    let search = |text| {
        let game =
            parse_position::<G>(text, Notation::Usi, rules).expect("it is legal by any rules");
        searcher.clear();
        let request = Request::new(game, Limits::depth(depth));
        let report = searcher.search(request, &Arc::new(Control::new()), &mut |_| {});
        (report.nodes, report.elapsed)
    };
    Ok(G::BENCH_POSITIONS.lines().map(search).collect())
}
