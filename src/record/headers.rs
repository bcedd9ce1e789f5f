//! What a record says about a game apart from its moves, and each format's keys for it.

use crate::base::Colour;

/// Keys and values, in order. A key that several formats have gets one English name, such as
/// [`EVENT`](Self::EVENT). Any other stays as it was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Headers(Vec<(String, String)>);

/// The formats that have keys of their own, as columns of [`KEYS`].
#[derive(Clone, Copy)]
pub(super) enum Keys {
    Kif = 1,
    Csa,
    Pgn,
}

/// Our key, and then KIF's, CSA's and PGN's. A writer takes the first row that has our key.
#[rustfmt::skip]
const KEYS: [[&str; 4]; 20] = [
    [Headers::SENTE,        "先手",     "N+",         "White"],
    [Headers::GOTE,         "後手",     "N-",         "Black"],
    [Headers::SENTE,        "下手",     "N+",         "Sente"],
    [Headers::GOTE,         "上手",     "N-",         "Gote"],
    [Headers::EVENT,        "棋戦",     "EVENT",      "Event"],
    [Headers::SITE,         "場所",     "SITE",       "Site"],
    [Headers::DATE,         "開始日時", "START_TIME", "Date"],
    [Headers::END_DATE,     "終了日時", "END_TIME",   "EndDate"],
    [Headers::TIME_CONTROL, "持ち時間", "TIME_LIMIT", "TimeControl"],
    [Headers::ROUND,        "回戦",     "ROUND",      "Round"],
    [Headers::RULES,        "ルール",   "RULES",      "Rules"],
    [Headers::LION_CAPTURE, "獅子取り", "LION_CAPTURE", "LionCapture"],
    ["Opening",             "戦型",     "OPENING",    "Opening"],
    ["Note",                "備考",     "NOTE",       "Note"],
    ["Title",               "表題",     "TITLE",      "Title"],
    ["Author",              "作者",     "AUTHOR",     "Author"],
    ["Source",              "出典",     "SOURCE",     "Source"],
    ["Publication",         "掲載",     "POSTED_ON",  "Publication"],
    ["TimeSpent",           "消費時間", "TIME_SPENT", "TimeSpent"],
    ["Byoyomi",             "秒読み",   "BYOYOMI",    "Byoyomi"],
];

impl Headers {
    /// The first player, who receives any handicap.
    pub const SENTE: &str = "Sente";
    /// The second player.
    pub const GOTE: &str = "Gote";
    /// The tournament or match.
    pub const EVENT: &str = "Event";
    /// The place, or the game's address on a server.
    pub const SITE: &str = "Site";
    /// When play began: free text, but usually `2024/01/31` or `2024/01/31 09:00:00`.
    pub const DATE: &str = "Date";
    /// When play ended.
    pub const END_DATE: &str = "EndDate";
    /// The game's number in its event.
    pub const ROUND: &str = "Round";
    /// Free text.
    pub const TIME_CONTROL: &str = "TimeControl";
    /// Written from the record's rules, and read into them.
    pub(super) const RULES: &str = "Rules";
    /// The same for the last field of a chu start's SFEN, which no diagram or FEN can hold.
    pub(super) const LION_CAPTURE: &str = "LionCapture";

    /// The first value with this key.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.iter().find(|&(own, _)| own == key).map(|(_, value)| value)
    }

    /// A player's name.
    pub fn player(&self, colour: Colour) -> Option<&str> {
        self.get([Self::SENTE, Self::GOTE][colour])
    }

    /// Replaces any values with this key. An empty value only removes them.
    pub fn set(&mut self, key: &str, value: impl AsRef<str>) {
        self.0.retain(|(own, _)| own != key);
        self.push(key, value.as_ref());
    }

    /// Each key with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// Adds a header by a format's key for it.
    pub(super) fn read(&mut self, keys: Keys, key: &str, value: &str) {
        let row = KEYS.iter().find(|row| row[keys as usize] == key.trim());
        self.push(row.map_or(key, |row| row[0]), value);
    }

    /// Each header by a format's key for it.
    pub(super) fn written(&self, keys: Keys) -> impl Iterator<Item = (&str, &str)> {
        self.iter().map(move |(key, value)| {
            (KEYS.iter().find(|row| row[0] == key).map_or(key, |row| row[keys as usize]), value)
        })
    }

    /// No format can hold a line break in a header, nor a colon in its key.
    fn push(&mut self, key: &str, value: &str) {
        let key = key.replace(|letter: char| letter.is_control() || ":：".contains(letter), " ");
        let value = value.replace(char::is_control, " ");
        if !key.trim().is_empty() && !value.trim().is_empty() {
            self.0.push((key.trim().to_owned(), value.trim().to_owned()));
        }
    }
}
