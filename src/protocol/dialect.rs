//! The protocols, and their defaults.

use super::input::Input;
use crate::engine::Options;
use crate::game::Notation;
use crate::variant::{IMPASSE, RULE_SET, Variant};

pub const ENGINE_NAME: &str = concat!("Shishi ", env!("CARGO_PKG_VERSION"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Usi,
    Uci,
    XBoard,
}

impl Dialect {
    pub fn opened_by(first: &Input) -> Self {
        match first {
            Input::Line(line, _) if line == "xboard" => Self::XBoard,
            Input::Line(line, _) if line == "uci" => Self::Uci,
            _ => Self::Usi,
        }
    }

    pub fn notation(self) -> Notation {
        if self == Self::Usi { Notation::Usi } else { Notation::XBoard }
    }

    pub fn default_options(self) -> Options {
        let usi = RULE_SET.with(Variant::USI_DEFAULT.into(), "lishogi");
        let rules = match self {
            Self::Usi => usi,
            Self::Uci => IMPASSE.with(usi, "none"),
            Self::XBoard => Variant::XBOARD_DEFAULT.into(),
        };
        Options { rules, ..Options::default() }
    }
}
