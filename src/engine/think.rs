//! From a position to a decision: what to search, and what to make of the result.

use super::constraints::Declaration;
use super::job::Job;
use super::options::{MAX_LEVEL, Options};
use super::points::publish;
use super::reply::Decision;
use super::resources::Resources;
use super::strength::Strength;
use super::{book_move, finish, mop_up, solve};
use crate::base::isa::Plain;
use crate::game::{Disputes, GameLine, Move};
use crate::nnue::ScoreScale;
use crate::search::{Limits, Playable, Report, Request, Searcher};

pub(super) fn decide<G: Playable + Disputes>(
    job: &Job,
    game: &GameLine<G>,
    limits: Limits,
    search_moves: &[Move],
    resources: &mut Resources,
    report: &dyn Fn(Report),
) -> Decision {
    let position = *game.position();
    let analysing = job.is_analysis();
    let is_lost = position.decided().is_some_and(|end| end.winner == Some(!position.side()));
    if is_lost && job.constraints.may_resign {
        return Decision::Resign;
    }
    let declares = job.constraints.declaration == Declaration::Claimed
        && position.may_declare()
        && search_moves.is_empty();
    if declares && !analysing {
        return Decision::Declare;
    }
    let root_moves = root_moves(job, game, search_moves);
    if root_moves.is_empty() {
        return Decision::Resign;
    }
    if let Some(mv) = solve::tsume_move(job, &position, &root_moves, limits, resources, report) {
        return Decision::Move { best: G::unpack_move(mv), ponder: None };
    }
    if let Some(decision) = book_move::decide(job, game, &root_moves, report) {
        return decision;
    }

    if limits.clock.is_none() && limits.move_time.is_none() {
        job.reclaim_memory(resources);
    }
    let decision = search(job, game, &root_moves, limits, resources.searcher(), report);
    if declares { Decision::Declare } else { decision }
}

/// Searches at the strength that the options and the state of the game call for.
fn search<G: Playable>(
    job: &Job,
    game: &GameLine<G>,
    root_moves: &[G::Move],
    limits: Limits,
    searcher: &mut Searcher,
    report: &dyn Fn(Report),
) -> Decision {
    let (position, options, analysing) = (game.position(), &job.options, job.is_analysis());
    let unit =
        if job.constraints.has_xboard_graph { G::XBOARD_POINTS_UNIT } else { G::POINTS_UNIT };
    let scale = ScoreScale::new(position, unit);
    let strength = if analysing {
        Strength::FULL
    } else if options.level < MAX_LEVEL && finish::is_won(game, searcher) {
        Strength::finishing(options)
    } else {
        let variety = scale.to_score(options.variety);
        Strength::new(&Options { variety, ..*options }, game.moves().len())
    };
    let shown = options.multi_pv as usize;
    let request = Request {
        multi_pv: shown.max(strength.candidates()),
        contempt: scale.to_score(options.contempt),
        // A client that asks for a move at the cap does not enforce it.
        max_plies: Some(options.max_plies as u32).filter(|&cap| cap > position.ply()),
        uses_solver: strength.uses_solver(),
        ..Request::among(game.clone(), root_moves.to_vec(), strength.restrict(limits))
    };
    let mut show = |state: &Report<G::Move>| {
        let mut state = publish::<G>(state, scale);
        state.lines.truncate(shown);
        report(state);
    };
    let resigns = |result: &Report<G::Move>| {
        job.constraints.may_resign
            && !analysing
            && options.resigns_at(scale.to_points(result.lines[0].score), unit)
    };

    let mut rng = fastrand::Rng::new();
    let glance = strength.noticed(position, root_moves, &mut rng).map(|root_moves| {
        searcher.search(Request { root_moves, ..request.clone() }, &job.control, &mut show)
    });
    // Even a beginner looks at every move before giving up.
    let mut result = glance
        .filter(|glance| !resigns(glance))
        .unwrap_or_else(|| searcher.search(request, &job.control, &mut show));
    let gives_up = resigns(&result);

    let scores: Vec<_> = result.lines.iter().map(|line| line.score).collect();
    result.lines[..=strength.choose(&scores, &mut rng)].rotate_right(1);
    let stalemate_draws = job.constraints.referee.stalemate_draws;
    if !analysing
        && finish::wants_mop_up(game, options.level)
        && let Some(mv) = mop_up::better_move(game, root_moves, &result.lines[0], stalemate_draws)
    {
        result.lines.truncate(1);
        result.lines[0].moves = vec![mv];
    }
    show(&result);
    if gives_up {
        return Decision::Resign;
    }
    let pv = &result.lines[0].moves;
    Decision::Move { best: G::unpack_move(pv[0]), ponder: pv.get(1).copied().map(G::unpack_move) }
}

fn root_moves<G: Disputes>(job: &Job, game: &GameLine<G>, search_moves: &[Move]) -> Vec<G::Move> {
    let position = game.position();
    let mut moves = Vec::new();
    for mv in search_moves.iter().filter_map(|&mv| position.pack_move(mv)) {
        if !game.is_banned(mv) && !moves.contains(&mv) {
            moves.push(mv);
        }
    }
    if !moves.is_empty() {
        return moves;
    }
    let (constraints, in_check) = (job.constraints, position.in_check(Plain));
    let is_safe = |&mv: &G::Move| position.is_safe(Plain, mv, in_check);
    moves = game.continuations();
    // A mated side resigns. A stalemated one steps into attack, unless that forfeits.
    if constraints.referee.self_check_forfeits || constraints.may_resign && in_check {
        moves.retain(is_safe);
    }
    let referee = (!job.is_analysis()).then_some(constraints.referee);
    let (last_resorts, others): (Vec<_>, Vec<_>) =
        moves.into_iter().partition(|&mv| G::is_last_resort(game, mv, referee));
    if others.iter().any(is_safe) { others } else { [others, last_resorts].concat() }
}
