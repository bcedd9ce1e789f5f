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

/// The plain form of a full-width digit, letter or sign.
pub fn half_width(letter: char) -> char {
    const OFFSET: u32 = '！' as u32 - '!' as u32;
    if ('！'..='～').contains(&letter) {
        char::from((letter as u32 - OFFSET) as u8)
    } else {
        letter
    }
}

/// Reads a [`number`] from the front of `text`, and returns it with what follows.
pub fn split_number(text: &str) -> Option<(usize, &str)> {
    let (tens, rest) = text.strip_prefix('十').map_or((0, text), |rest| (10, rest));
    let digit = (1..10).find_map(|units| Some((tens + units, rest.strip_prefix(DIGITS[units])?)));
    digit.or((tens > 0).then_some((tens, rest)))
}

/// Likewise for digits that are all plain or all full-width, so that `1７六歩` starts with 1.
pub fn split_digits(text: &str) -> Option<(usize, &str)> {
    let zero = if text.starts_with(|it: char| it.is_ascii()) { '0' } else { '０' };
    let digit = |letter: char| (letter as usize).checked_sub(zero as usize).filter(|&it| it < 10);
    let (digits, rest) = text.split_at(text.find(|it| digit(it).is_none()).unwrap_or(text.len()));
    let mut digits = digits.chars().filter_map(digit);
    let first = digits.next()?;
    Some((digits.try_fold(first, |sum, digit| sum.checked_mul(10)?.checked_add(digit))?, rest))
}

/// Likewise for a [`square`], which on a small board may also be two digits.
pub fn split_square(text: &str, variant: Variant) -> Option<(Square, &str)> {
    let (number, rest) = split_digits(text)?;
    let (square, rest) = match split_number(rest) {
        Some((rank, rest)) => (Square::new(number, rank)?, rest),
        None if variant.size() < 10 => (Square::new(number / 10, number % 10)?, rest),
        None => return None,
    };
    square.cell(variant.size()).map(|_| (square, rest))
}
