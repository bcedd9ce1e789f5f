//! The hot routines, packaged for `benches/`, which cannot reach the crate's private modules.

use std::hint::black_box;
use std::sync::Arc;

use crate::base::MoveList;
use crate::base::isa::dispatch;
use crate::game::perft::{self, LastPly};
use crate::game::{GameLine, Notation, parse_position, stage};
use crate::nnue::AccumulatorStack;
use crate::search::{Control, Limits, Playable, Request, Searcher};
use crate::variant::{Variant, with_game};

/// Gives `measure` each routine's name, and a function that runs it on the `bench` positions and
/// returns how many items it handled. Being generic, none of this is compiled into the engine.
pub fn each_workload(mut measure: impl FnMut(&str, &mut dyn FnMut() -> u64)) {
    for game in Variant::GAMES {
        with_game!(game, G, _ => workloads::<G>(&mut measure));
    }
}

fn workloads<G: Playable>(measure: &mut impl FnMut(&str, &mut dyn FnMut() -> u64)) {
    let (game, positions) = (G::NAME, G::BENCH_POSITIONS);
    let parse =
        |text| parse_position(text, Notation::Usi, G::Rules::default()).expect("well formed");
    let lines: Vec<GameLine<G>> = positions.lines().map(parse).collect();
    let cases: Vec<_> =
        lines.iter().map(|line| (*line.position(), line.position().moves())).collect();
    let mut list = MoveList::new();

    macro_rules! for_each_position {
        ($name:literal, |$isa:ident, $position:ident, $moves:pat_param| $items:expr) => {
            measure(&format!("{game}/{}", $name), &mut || {
                dispatch!($isa => {
                    let mut items = 0;
                    for ($position, $moves) in black_box(&cases) {
                        items += $items as u64;
                    }
                    items
                })
            })
        };
    }
    macro_rules! for_each_move {
        ($name:literal, |$isa:ident, $position:ident, $mv:ident| $work:expr) => {
            for_each_position!($name, |$isa, $position, moves| {
                for &$mv in moves {
                    black_box($work);
                }
                moves.len()
            })
        };
    }
    macro_rules! generating {
        ($name:literal, $stages:expr) => {
            for_each_position!($name, |isa, position, _| {
                list.clear();
                position.generate::<{ $stages }, _>(isa, &mut list.writer());
                black_box(&*list).len()
            })
        };
    }

    generating!("generate all", stage::ALL);
    generating!("generate noisy", stage::NOISY);
    generating!("generate quiet", stage::QUIET);
    for_each_move!("copy and play", |isa, position, mv| {
        let mut next = *position;
        black_box(&mut next).apply(isa, mv)
    });
    for_each_move!("legality", |isa, position, mv| position.is_legal(isa, mv)
        && position.is_safe(isa, mv, false));
    for_each_move!("see", |isa, position, mv| position.see_ge(isa, mv, 0));
    for_each_position!("check and mate in one", |isa, position, _| {
        black_box(position.in_check(isa) || position.mate_in_one(isa).is_some());
        1
    });
    for_each_position!("play and evaluate", |isa, position, moves| {
        let mut accumulators = AccumulatorStack::new(None);
        for &mv in moves {
            let mut next = *position;
            accumulators.push(0, next.apply(isa, mv));
            black_box(accumulators.evaluate(isa, &next, 1));
        }
        moves.len()
    });
    measure(&format!("{game}/perft 3"), &mut || {
        cases.iter().map(|(position, _)| perft::count(position, 3, LastPly::List)).sum()
    });

    // The table and the move picker are timed where they work.
    let mut searcher = Searcher::new();
    measure(&format!("{game}/search"), &mut || {
        searcher.clear();
        let limits = Limits { nodes: Some(20_000), ..Limits::default() };
        let search = |line: &GameLine<G>| {
            let request = Request::new(line.clone(), limits);
            searcher.search(request, &Arc::new(Control::new()), &mut |_| {}).nodes
        };
        lines.iter().map(search).sum()
    });
}
