//! Late move reductions (LMR): the less likely a move is to be best, the shallower its first search.

use super::history::HISTORY_LIMIT;
use super::node::Node;
use super::playable::Playable;
use super::worker::Worker;
use crate::base::Score;
use crate::game::UNIT;

/// `spare_per_move` counts no more moves than this, or the last would be reduced the least.
const LATEST_MOVE: usize = 28;

/// A move, with what is known of it before it is played.
#[derive(Clone, Copy)]
pub struct RatedMove<M> {
    pub mv: M,
    pub noisy: bool,
    pub checks: bool,
    /// 0 for a noisy move, and where there is no ordering context.
    pub evident_loss: Score,
    /// The continuation history of a quiet move.
    pub continuation: i32,
    /// About what is left after the move and its reduction. Pruning goes by this.
    pub depth: i32,
    /// Its place in the order, from 1.
    pub place: usize,
    history: i32,
    /// By the depth and the place alone, in fractions of a ply.
    base_reduction: i32,
}

impl<G: Playable> Worker<'_, G> {
    #[inline(always)]
    pub fn rate_move(&self, node: &Node<G>, mv: G::Move, place: usize) -> RatedMove<G::Move> {
        let (position, parameters) = (node.position, self.request.parameters());
        let (noisy, ordering) = (position.is_noisy(mv), &self.stack[node.args.ply].ordering);
        let checks = position.may_check(ordering.as_ref(), mv);
        let (mut history, mut continuation, mut evident_loss) = (0, 0, 0);
        if noisy {
            history += self.histories.capture.score(position, mv) / 2 + position.gain(mv).min(2000);
        } else {
            let rows = self.histories.quiet.rows(position, node.previous_moves);
            continuation = rows.continuation(position, mv);
            history += rows.score(position, mv);
            if let Some(ordering) = ordering {
                evident_loss = position.evident_loss(ordering, mv);
                history += self.histories.move_features.score(position.move_features(ordering, mv))
                    * parameters.move_features_in_reduction
                    / UNIT;
            }
        }
        let weight = UNIT + parameters.reduce_not_improving * i32::from(!node.improving);
        let late = logarithm(node.args.depth as usize) * logarithm(place) * parameters.reduce_late;
        let base_reduction = parameters.reduce_base + late / UNIT * weight / UNIT;
        let expected = base_reduction - history * parameters.pruning_history / HISTORY_LIMIT;
        let depth = (node.args.depth - 1 - expected / UNIT).max(0);
        RatedMove {
            mv,
            noisy,
            checks,
            evident_loss,
            continuation,
            depth,
            place,
            history,
            base_reduction,
        }
    }

    /// In fractions of a ply. Below zero, it is an extension.
    #[inline(always)]
    pub fn late_move_reduction<const PV: bool>(
        &self,
        node: &Node<G>,
        rated: RatedMove<G::Move>,
    ) -> i32 {
        let (args, parameters) = (node.args, self.request.parameters());
        let when = |holds: bool, amount: i32| amount * i32::from(holds);
        let mut reduction = rated.base_reduction + parameters.reduce_searched
            - parameters.spare_per_move * rated.place.min(LATEST_MOVE) as i32
            - rated.history * parameters.spare_history / HISTORY_LIMIT
            - when(rated.checks, parameters.spare_check)
            - when(rated.noisy, parameters.spare_noisy)
            - when(Some(rated.mv) == node.tt_move, parameters.spare_tt_move)
            + when(self.stack[args.ply + 1].cutoffs > 2, parameters.reduce_after_many_cutoffs);

        // What has been on a principal variation is likely to matter again.
        if node.tt_pv {
            let is_high = node.entry.is_hit() && node.entry.score(args.ply) > args.alpha;
            reduction -= parameters.spare_tt_pv
                + when(PV, parameters.spare_pv)
                + when(is_high, parameters.spare_high_tt_score)
                + when(node.entry.depth() >= args.depth, parameters.spare_deep_tt_entry);
        }
        let favourite = node.tt_move.or(args.excluded);
        if let Some(favourite) = favourite {
            let is_noisy = node.position.is_noisy(favourite);
            reduction += when(is_noisy, parameters.reduce_after_noisy_tt_move);
        }
        // Where the expected refutation has failed, the move above gets another search anyway.
        if args.cut_node {
            reduction += parameters.reduce_at_cut_node
                + when(favourite.is_none(), parameters.reduce_without_tt_move);
        } else if !PV {
            reduction += reduction / (args.depth + 1);
        }
        let is_blind_first = rated.place == 1 && favourite.is_none();
        let is_late_evasion = rated.place > 1 && node.in_check && !rated.noisy;
        reduction
            + when(is_blind_first, parameters.reduce_without_tt_move)
            + when(is_late_evasion, parameters.reduce_evasion)
    }
}

/// Sixteen times the base-2 logarithm. Integers keep the search the same on every CPU.
#[inline(always)]
pub fn logarithm(n: usize) -> i32 {
    static LOGARITHMS: [u8; 256] = {
        let (mut logarithms, mut n) = ([0; 256], 1);
        while n < 256 {
            logarithms[n] = (n as u128).pow(16).ilog2() as u8;
            n += 1;
        }
        logarithms
    };
    i32::from(LOGARITHMS[n.min(255)])
}
