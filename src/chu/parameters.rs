//! Chu's search parameters.

use crate::game::Parameters;

/// Most of chu's many quiet moves change little, so its margins are narrow and its reductions great.
pub const PARAMETERS: Parameters = Parameters {
    aspiration_window: 56,
    reverse_futility: 17,
    reverse_futility_growth: 44,
    reverse_futility_improving: 44,
    reverse_futility_uncertainty: 300,
    null_move_margin: 280,
    late_moves: 5400,
    order_pruning: 7000,
    futility: 120,
    futility_growth: 120,
    capture_futility: 850,
    capture_futility_growth: 380,
    reduce_late: 1080,
    reduce_not_improving: 425,
    reduce_searched: 1800,
    reduce_at_cut_node: 3700,
    spare_per_move: 38,
    spare_tt_pv: 1370,
    spare_pv: 970,
    spare_uncertainty: 2,
    spare_noisy: 640,
    delta_margin: 1030,
    quiescence_see: -6,
    check_bonus: 2800,
    continuation_in_order: 384,
    move_features_in_order: 512,
    history_bonus: 195,
    history_bonus_growth: 305,
    correction_rate: 1970,
    ..Parameters::COMMON
};
