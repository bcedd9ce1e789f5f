//! Shogi's search parameters.

use crate::game::Parameters;

/// A deep search of shogi gains from trying few quiet moves, and seeing further along those.
pub const PARAMETERS: Parameters = Parameters {
    razoring: 320,
    razoring_curve: 265,
    internal_reduction: 3,
    internal_reduction_at_all_node: 3,
    late_moves: 3100,
    order_pruning: 8300,
    order_pruning_growth: 2350,
    futility: 120,
    futility_growth: 120,
    pruning_history: 3000,
    reduce_late: 1100,
    reduce_searched: 1400,
    reduce_without_tt_move: 1120,
    reduce_after_many_cutoffs: 1350,
    spare_uncertainty: 2,
    spare_history: 2200,
    plies_back_at_pv: 0,
    quiescence_see: -190,
    capture_history_in_order: 256,
    correction_weight: 1450,
    last_move_correction_rate: 5600,
    ..Parameters::COMMON
};
