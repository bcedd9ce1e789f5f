//! The search's margins and limits. Scores are on the evaluation's scale, and depths in plies.

use crate::base::Score;

pub const ASPIRATION_MIN_DEPTH: i32 = 4;
pub const ASPIRATION_WINDOW: Score = 30;

pub const REVERSE_FUTILITY_MAX_DEPTH: i32 = 8;
pub const RAZORING_MAX_DEPTH: i32 = 3;
pub const NULL_MOVE_MIN_DEPTH: i32 = 3;
pub const INTERNAL_REDUCTION_MIN_DEPTH: i32 = 4;
pub const FUTILITY_MAX_DEPTH: i32 = 8;
pub const SINGULAR_MIN_DEPTH: i32 = 7;
/// How far below the singular bound all other moves must fall for a second ply of extension.
pub const DOUBLE_EXTENSION_MARGIN: Score = 40;

/// Quiescence search tries at most this many moves.
pub const QUIESCENCE_MOVES: usize = 4;
/// What a capture might win beyond its victim.
pub const DELTA_MARGIN: Score = 200;
pub const QUIESCENCE_EXCHANGE_FLOOR: Score = -30;

pub const HISTORY_LIMIT: i32 = 8192;

/// Reductions are counted in fractions of a ply, this many to one.
pub const PLY: i32 = 1024;
pub const SPARE_PV: i32 = 1024;
pub const REDUCE_AT_CUT_NODE: i32 = 1400;
pub const REDUCE_NOT_IMPROVING: i32 = 600;
pub const REDUCE_AFTER_NOISY_TABLE_MOVE: i32 = 700;
pub const SPARE_CHECK: i32 = 1024;
pub const SPARE_NOISY: i32 = 1200;
/// History points for each fraction of a ply spared.
pub const HISTORY_PER_REDUCTION: i32 = 7;

#[inline(always)]
pub fn reverse_futility_margin(depth: i32, improving: bool) -> Score {
    40 + 100 * (depth - i32::from(improving))
}

#[inline(always)]
pub fn razoring_margin(depth: i32) -> Score {
    300 + 300 * depth * depth
}

#[inline(always)]
pub fn null_move_reduction(depth: i32, surplus: Score) -> i32 {
    4 + depth / 4 + (surplus / 256).min(3)
}

/// How many quiet moves a node tries.
#[inline(always)]
pub fn late_move_limit(depth: i32, improving: bool) -> usize {
    (6 + 2 * depth * depth) as usize >> u8::from(!improving)
}

#[inline(always)]
pub fn futility_margin(depth: i32) -> Score {
    130 + 120 * depth
}

#[inline(always)]
pub fn quiet_exchange_floor(depth: i32) -> Score {
    -40 * depth * depth - 20
}

#[inline(always)]
pub fn noisy_exchange_floor(depth: i32) -> Score {
    -180 * depth
}

#[inline(always)]
pub fn singular_margin(depth: i32) -> Score {
    2 * depth
}

#[inline(always)]
pub fn history_bonus(depth: i32) -> i32 {
    (170 * depth - 80).min(1500)
}

/// The base reduction of the `number`th move, in fractions of a [`PLY`].
#[inline(always)]
pub fn reduction(depth: i32, number: usize) -> i32 {
    /// Sixteen times the base-2 logarithm. Integers keep the search the same on every CPU.
    static LOGARITHMS: [u8; 256] = {
        let (mut logarithms, mut n) = ([0; 256], 1);
        while n < 256 {
            logarithms[n] = (n as u128).pow(16).ilog2() as u8;
            n += 1;
        }
        logarithms
    };
    let logarithm = |n: usize| i32::from(LOGARITHMS[n.min(255)]);
    logarithm(depth as usize) * logarithm(number) * 3 / 4
}
