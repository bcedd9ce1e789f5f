//! Numbers and squares in Japanese.

use crate::game::Square;
use crate::variant::Variant;

const DIGITS: [&str; 10] = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"];

/// From 1 to 19, which covers every rank and every count in a hand.
pub fn number(value: usize) -> String {
    format!("{}{}", if value >= 10 { "十" } else { "" }, DIGITS[value % 10])
}

/// Two columns wide: a full-width digit, or two plain ones.
pub fn file(value: usize) -> String {
    let digit = char::from_u32(u32::from('０') + value as u32).filter(|_| value < 10);
    digit.map_or_else(|| value.to_string(), String::from)
}

/// Chu's files are all in plain digits.
pub fn square(square: Square, variant: Variant) -> String {
    let file = if variant.size() < 10 { file(square.file()) } else { square.file().to_string() };
    file + &number(square.rank())
}
