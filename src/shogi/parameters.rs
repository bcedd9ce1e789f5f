//! Shogi's search parameters.

use crate::game::Parameters;

pub const PARAMETERS: Parameters = Parameters {
    reduce_late: 1100,
    quiescence_see: -190,
    capture_history_in_order: 256,
    correction_weight: 1450,
    ..Parameters::COMMON
};
