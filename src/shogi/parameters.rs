//! Shogi's search parameters.

use crate::game::Parameters;

/// A deep search of shogi gains from trying few quiet moves, and seeing further along those.
pub const PARAMETERS: Parameters = Parameters {
    reverse_futility_growth: 66,
    reverse_futility_at_all_node: 55,
    razoring: 320,
    razoring_curve: 265,
    null_move_margin: 400,
    probcut_margin: 330,
    internal_reduction: 3,
    internal_reduction_at_all_node: 3,
    plies_beside_singular: 0,
    late_moves: 3100,
    order_pruning: 8300,
    order_pruning_growth: 2350,
    noisy_pruning: 2500,
    pruning_history: 3000,
    reduce_late: 1000,
    reduce_searched: 1150,
    reduce_without_tt_move: 1120,
    reduce_after_many_cutoffs: 1350,
    reduce_evasion: 700,
    spare_history: 2200,
    plies_back_at_pv: 0,
    least_reduced_depth: 0,
    quiescence_moves: 2048,
    stand_pat_weight: 15,
    quiescence_see: -190,
    capture_history_in_order: 256,
    history_after_reduction: 250,
    history_penalty: 1900,
    history_first_try: 1500,
    history_penalty_fall: 200,
    history_kept: 512,
    correction_weight: 1750,
    ..Parameters::COMMON
};
