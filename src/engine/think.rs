//! From a position to a decision: what to search, and what to make of the result.

use super::board::move_texts;
use super::constraints::Declaration;
use super::job::Job;
use super::reply::{Decision, Progress, Variation};
use super::solve;
use super::strength::Strength;
use super::tables::Tables;
use crate::base::isa::Plain;
use crate::chu::{Chu, RuleSet};
use crate::game::{Game, GameLine, Mating, Outcome, Reason, Searchable};
use crate::search::Playable;
use crate::search::{Limits, Report, Request};
use crate::shogi::Shogi;

/// What a game's referees and rivals make of legal moves.
pub(super) trait Refereed: Game {
    /// Whether to resign sooner than play this move.
    fn is_unplayable(_record: &GameLine<Self>, _mv: Self::Move, _job: &Job) -> bool {
        false
    }

    /// Whether to play this move only when there is no other.
    fn is_last_resort(record: &GameLine<Self>, mv: Self::Move, job: &Job) -> bool;
}

impl Refereed for Shogi {
    /// Referees call a perpetual check a foul, whether the check or its evasion completes it.
    fn is_last_resort(record: &GameLine<Self>, mv: Self::Move, _: &Job) -> bool {
        let next = record.position().after(mv);
        let loss = Outcome::win(next.side(), Reason::PerpetualCheck);
        let is_foul = |sequel: &[Self]| {
            let repeats =
                |now: &Self| record.positions().iter().any(|then| then.key() == now.key());
            sequel.last().is_some_and(repeats)
                && Self::outcome(&[record.positions(), sequel].concat()) == Some(loss)
        };
        next.in_check(Plain)
            && (is_foul(&[next])
                || next.moves().into_iter().any(|evasion| is_foul(&[next, next.after(evasion)])))
    }
}

impl Refereed for Chu {
    /// A mated side resigns. A stalemated one steps into attack, unless that forfeits.
    fn is_unplayable(record: &GameLine<Self>, mv: Self::Move, job: &Job) -> bool {
        let position = record.position();
        let in_check = position.in_check(Plain);
        (job.constraints.self_check_forfeits || job.constraints.may_resign && in_check)
            && !position.is_safe(Plain, mv, in_check)
    }

    fn is_last_resort(record: &GameLine<Self>, mv: Self::Move, job: &Job) -> bool {
        let (position, constraints) = (record.position(), job.constraints);
        let rules = job.options.chu_rules(constraints);
        // Programs that share this amendment differ on its details.
        let is_amended = rules.set == RuleSet::Classic && rules.promote_on_entry;
        // Analysis is never refereed, and should show the best move.
        !job.is_analysis()
            && (is_amended && position.is_disputed_promotion(mv)
                || constraints.disputes_counter_strikes && Chu::is_disputed_strike(record, mv)
                || constraints.stalemate_draws && is_stalemate(&position.after(mv)))
    }
}

fn is_stalemate(position: &Chu) -> bool {
    position.decided().is_none()
        && !position.in_check(Plain)
        && !position.moves().into_iter().any(|mv| position.is_safe(Plain, mv, false))
}

pub(super) fn decide<G: Playable + Mating + Refereed>(
    job: &Job,
    record: GameLine<G>,
    limits: Limits,
    among: &[String],
    tables: &mut Tables,
    report: &dyn Fn(Progress),
) -> Decision {
    let (position, options) = (*record.position(), &job.options);
    let analysing = job.is_analysis();
    let is_lost = position.decided().is_some_and(|end| end.winner == Some(!position.side()));
    if is_lost && job.constraints.may_resign {
        return Decision::Resign;
    }
    let declares = job.constraints.declaration == Declaration::Claimed
        && position.may_declare()
        && among.is_empty();
    if declares && !analysing {
        return Decision::Declare;
    }
    let root_moves = root_moves(job, &record, among);
    if root_moves.is_empty() {
        return Decision::Resign;
    }
    if let Some(mv) = solve::tsume_move(job, &position, &root_moves, limits, tables, report) {
        let best = position.move_text(mv, job.constraints.notation);
        return Decision::Move { best, expected_reply: None };
    }

    if limits.clock.is_none() && limits.move_time.is_none() {
        job.reclaim_memory(tables);
    }

    let strength =
        if analysing { Strength::FULL } else { Strength::new(options, record.moves().len()) };
    let shown = options.multi_pv as usize;
    let request = Request {
        game: record,
        root_moves,
        limits: strength.restrict(limits),
        multi_pv: shown.max(strength.candidates()),
        contempt: options.contempt,
        // A client that asks for a move at the cap does not enforce it.
        max_plies: Some(options.max_plies as u32).filter(|&cap| cap > position.ply()),
    };
    let mut show = |state: &Report<G::Move>| report(progress(job, &position, state, shown));
    let mut result = tables.searcher().search(request, &job.control, &mut show);

    let scores: Vec<_> = result.lines.iter().map(|line| line.score).collect();
    let chosen = strength.choose(&scores, &mut fastrand::Rng::new());
    result.lines[..=chosen].rotate_right(1);
    show(&result);

    if declares {
        return Decision::Declare;
    }
    if job.constraints.may_resign && !analysing && options.resigns_at(scores[0]) {
        return Decision::Resign;
    }
    let mut line =
        move_texts(&position, &result.lines[0].moves, job.constraints.notation).into_iter();
    line.next()
        .map_or(Decision::Resign, |best| Decision::Move { best, expected_reply: line.next() })
}

fn root_moves<G: Searchable + Refereed>(
    job: &Job,
    record: &GameLine<G>,
    among: &[String],
) -> Vec<G::Move> {
    let mut moves = Vec::new();
    for mv in
        among.iter().flat_map(|text| record.parse_continuation(text, job.constraints.notation))
    {
        if !moves.contains(&mv) {
            moves.push(mv);
        }
    }
    if !moves.is_empty() {
        return moves;
    }
    moves = record.continuations();
    moves.retain(|&mv| !G::is_unplayable(record, mv, job));
    let (last_resorts, others): (Vec<_>, Vec<_>) =
        moves.into_iter().partition(|&mv| G::is_last_resort(record, mv, job));
    let position = record.position();
    let in_check = position.in_check(Plain);
    let has_safe_other = others.iter().any(|&mv| position.is_safe(Plain, mv, in_check));
    if has_safe_other { others } else { [others, last_resorts].concat() }
}

fn progress<G: Game>(job: &Job, position: &G, state: &Report<G::Move>, shown: usize) -> Progress {
    let variations = state.lines.iter().take(shown).map(|line| Variation {
        depth: line.depth,
        selective_depth: line.selective_depth,
        score: line.score,
        bound: line.bound,
        moves: move_texts(position, &line.moves, job.constraints.notation),
    });
    Progress {
        variations: variations.collect(),
        nodes: state.nodes,
        elapsed: state.elapsed,
        hash_full: state.hash_full,
    }
}
