//! The update that every history table uses.

/// No entry passes this, in either direction.
pub const HISTORY_LIMIT: i32 = 8192;

/// History gravity: an entry moves toward the limit by less the nearer it is, so old results fade.
#[inline(always)]
pub fn update_history(entry: &mut i16, bonus: i32) {
    let value = i32::from(*entry);
    *entry = (value + bonus - value * bonus.abs() / HISTORY_LIMIT) as i16;
}
