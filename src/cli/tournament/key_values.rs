//! cutechess-cli's `key=value` arguments, which describe engines and the rules of a match.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use crate::arena::{DrawRule, EngineLimits, EngineSpec, Protocol, ResignRule, Sprt, TimeLimit};
use crate::base::Score;

/// Ten days.
const MAX_SECONDS: f64 = 864_000.0;
const MAX_MOVES: usize = 100_000;

/// The `key=value` words after one flag. Reading a key removes it, so any that remain are unknown.
pub struct KeyValues(Vec<(String, String)>);

impl KeyValues {
    /// Hands the words to `read`, and refuses any that it leaves.
    pub fn read<T>(
        flag: &str,
        words: &[String],
        read: impl FnOnce(&mut Self) -> Result<T, String>,
    ) -> Result<T, String> {
        let split = |word: &String| match word.trim_end_matches(['\r', '\n']).split_once('=') {
            Some((key, value))
                if !key.contains(char::is_control) && !value.contains(char::is_control) =>
            {
                Ok((key.trim().to_owned(), value.to_owned()))
            }
            Some(_) => Err(format!("{word:?} holds a control character")),
            None => Err(format!("'{word}' is not key=value")),
        };
        let result = words.iter().map(split).collect::<Result<_, _>>().and_then(|pairs| {
            let mut words = Self(pairs);
            let value = read(&mut words)?;
            words.0.first().map_or(Ok(value), |(key, _)| Err(format!("unknown key '{key}'")))
        });
        result.map_err(|cause| format!("{flag}: {cause}"))
    }

    fn take(&mut self, wanted: impl Fn(&str) -> bool) -> Vec<(String, String)> {
        self.0.extract_if(.., |(key, _)| wanted(key)).collect()
    }

    /// The last value of a key.
    pub fn text(&mut self, key: &str) -> Option<String> {
        self.take(|own| own == key).pop().map(|(_, value)| value)
    }

    pub fn choice<T: Copy, const N: usize>(
        &mut self,
        key: &str,
        choices: [(&str, T); N],
    ) -> Result<Option<T>, String> {
        let Some(text) = self.text(key) else { return Ok(None) };
        let found =
            choices.iter().find(|(name, _)| *name == text.trim()).map(|&(_, value)| Some(value));
        let names = choices.map(|(name, _)| name).join(" or ");
        found.ok_or_else(|| format!("{key}={text}: expected {names}"))
    }

    fn switch(&mut self, key: &str) -> Result<bool, String> {
        Ok(self.choice(key, [("true", true), ("false", false)])?.unwrap_or(false))
    }

    pub fn number<T>(&mut self, key: &str, range: RangeInclusive<T>) -> Result<Option<T>, String>
    where
        T: FromStr + PartialOrd + Display,
    {
        let Some(text) = self.text(key) else { return Ok(None) };
        let (low, high) = (range.start(), range.end());
        let value = text.trim().parse().ok().filter(|value| range.contains(value));
        value
            .map(Some)
            .ok_or_else(|| format!("{key}={text}: expected a number from {low} to {high}"))
    }

    fn required<T>(&mut self, key: &str, range: RangeInclusive<T>) -> Result<T, String>
    where
        T: FromStr + PartialOrd + Display,
    {
        self.number(key, range)?.ok_or_else(|| format!("{key}= is missing"))
    }

    /// A time that is given in seconds, in milliseconds.
    fn time(&mut self, key: &str) -> Result<Option<u32>, String> {
        Ok(self.number(key, 0.001..=MAX_SECONDS)?.map(millis))
    }
}

fn millis(seconds: f64) -> u32 {
    (seconds * 1000.0).round() as u32
}

/// Reads an engine's `own` words after those that all the engines have. A limit of its own replaces
/// the whole of the `shared` limit.
pub fn engine(shared: &[String], own: &[String]) -> Result<EngineSpec, String> {
    let is_limit = |word: &String| {
        ["tc=", "st=", "byoyomi=", "nodes=", "depth="].iter().any(|key| word.starts_with(key))
    };
    let has_own_limit = own.iter().any(is_limit);
    let inherited = shared.iter().filter(|word| !(has_own_limit && is_limit(word)));
    let spelt_out = |word: &String| match word.trim() {
        "ponder" => "ponder=true".to_owned(),
        _ => word.clone(),
    };
    KeyValues::read("--engine", &inherited.chain(own).map(spelt_out).collect::<Vec<_>>(), |words| {
        let command = words.text("cmd").ok_or("cmd= is missing")?;
        let mut spec = EngineSpec::new(&command, limit(words)?);
        spec.name = words.text("name").filter(|name| !name.trim().is_empty());
        spec.dir = words.text("dir").map(PathBuf::from);
        // A path with spaces is one word if it names a file.
        if command.contains(' ') && !spec.dir.clone().unwrap_or_default().join(&command).is_file() {
            let literal = if cfg!(windows) { command.replace('\\', "/") } else { command.clone() };
            let parts =
                shlex::split(&literal).ok_or(format!("cmd={command}: a quote is left open"))?;
            let mut parts = parts.into_iter();
            (spec.program, spec.args) = (parts.next().unwrap_or_default().into(), parts.collect());
        }
        spec.args.extend(words.take(|key| key == "arg").into_iter().map(|(_, value)| value));
        let protocols =
            [("usi", Protocol::Usi), ("uci", Protocol::Uci), ("xboard", Protocol::XBoard)];
        spec.protocol = words.choice("proto", protocols)?.unwrap_or(spec.protocol);
        spec.ponder = words.switch("ponder")?;
        for (key, value) in words.take(|key| key.starts_with("option.")) {
            let name = &key["option.".len()..];
            spec.options.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
            spec.options.push((name.to_owned(), value));
        }
        let duration = |millis: u32| Duration::from_millis(millis.into());
        spec.margin = words.number("timemargin", 0..=u32::MAX)?.map_or(spec.margin, duration);
        spec.timeout = words.time("timeout")?.map_or(spec.timeout, duration);
        Ok(spec)
    })
}

fn limit(words: &mut KeyValues) -> Result<EngineLimits, String> {
    let clock = words.text("tc").filter(|text| text != "inf").map(|text| parse_clock(&text));
    let time = match (clock.transpose()?, words.time("byoyomi")?, words.time("st")?) {
        (None, None, per_move) => per_move.map(TimeLimit::PerMove),
        (
            Some(
                TimeLimit::Fischer { base: 0, increment: 0 } | TimeLimit::Repeating { base: 0, .. },
            ),
            None,
            None,
        ) => {
            return Err("tc= gives no time".to_owned());
        }
        (Some(clock), None, None) => Some(clock),
        (None, Some(period), None) => Some(TimeLimit::Byoyomi { base: 0, period }),
        (Some(TimeLimit::Fischer { base, increment: 0 }), Some(period), None) => {
            Some(TimeLimit::Byoyomi { base, period })
        }
        (_, Some(_), None) => {
            return Err("byoyomi= cannot go with an increment or a number of moves".to_owned());
        }
        (_, _, Some(_)) => return Err("st= cannot go with tc= or byoyomi=".to_owned()),
    };
    let (nodes, depth) = (words.number("nodes", 1..=u64::MAX)?, words.number("depth", 1..=1000)?);
    let limit =
        Some(EngineLimits { time, nodes, depth }).filter(|&limit| limit != EngineLimits::default());
    Ok(limit.ok_or("no limit: give --tc, or tc=, st=, byoyomi=, nodes= or depth=")?)
}

fn parse_clock(text: &str) -> Result<TimeLimit, String> {
    let malformed = || {
        format!("tc={text}: expected [MOVES/][MINUTES:]SECONDS[+INCREMENT], of ten days at most")
    };
    let (moves, time) = text.split_once('/').map_or((None, text), |it| (Some(it.0), it.1));
    let (base, increment) = time.split_once('+').unwrap_or((time, "0"));
    let (minutes, seconds) = base.split_once(':').unwrap_or(("0", base));
    let numbers =
        [minutes, seconds, increment].map(|it| it.trim().parse().ok().filter(|&it| it >= 0.0));
    let (base, increment) = match numbers {
        [Some(minutes), Some(seconds), Some(increment)]
            if 60.0 * minutes + seconds + increment <= MAX_SECONDS =>
        {
            (millis(60.0 * minutes + seconds), millis(increment))
        }
        _ => return Err(malformed()),
    };
    match moves.map_or(Ok(0), |moves| moves.trim().parse()).map_err(|_| malformed())? {
        0 => Ok(TimeLimit::Fischer { base, increment }),
        moves => Ok(TimeLimit::Repeating { moves, base, increment }),
    }
}

pub fn sprt(words: &mut KeyValues) -> Result<Sprt, String> {
    let elo0 = words.required("elo0", -1000.0..=1000.0)?;
    let elo1 = words.required("elo1", -1000.0..=1000.0)?;
    let alpha = words.number("alpha", 0.0001..=0.49)?.unwrap_or(0.05);
    let beta = words.number("beta", 0.0001..=0.49)?.unwrap_or(0.05);
    (elo0 < elo1)
        .then_some(Sprt { elo0, elo1, alpha, beta })
        .ok_or("elo0 must be below elo1".into())
}

pub fn resign(words: &mut KeyValues) -> Result<ResignRule, String> {
    Ok(ResignRule {
        moves: words.required("movecount", 1..=MAX_MOVES)?,
        score: words.required("score", 1..=Score::MAX)?,
        two_sided: words.switch("twosided")?,
    })
}

pub fn draw(words: &mut KeyValues) -> Result<DrawRule, String> {
    Ok(DrawRule {
        from_move: words.required("movenumber", 0..=MAX_MOVES)?,
        moves: words.required("movecount", 1..=MAX_MOVES)?,
        score: words.required("score", 0..=Score::MAX)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(shared: &str, own: &str) -> Result<EngineSpec, String> {
        engine(&shlex::split(shared).unwrap(), &shlex::split(own).unwrap())
    }

    #[test]
    fn an_engines_own_words_outrank_the_shared_ones() {
        let shared = "tc=1:30+0.05 option.Hash=1 proto=xboard";
        let first = read(shared, "'cmd=engine -x \"a b\"' arg=c=d option.hash=2").unwrap();
        assert_eq!(first.limit.time, Some(TimeLimit::Fischer { base: 90_000, increment: 50 }));
        assert_eq!((first.program.to_str(), first.protocol), (Some("engine"), Protocol::XBoard));
        assert_eq!(first.args, ["-x", "a b", "c=d"]);
        assert_eq!(first.options, [("hash".to_owned(), "2".to_owned())]);
        let second = read(shared, "cmd=engine nodes=500").unwrap();
        assert_eq!(second.limit, EngineLimits { nodes: Some(500), ..EngineLimits::default() });
    }

    #[test]
    fn a_clock_may_repeat_and_ponder_needs_no_value() {
        let spec = read("ponder", "cmd=e tc=40/1:30+1").unwrap();
        let clock = TimeLimit::Repeating { moves: 40, base: 90_000, increment: 1000 };
        assert_eq!((spec.limit.time, spec.ponder), (Some(clock), true));
        assert!(!read("ponder", "cmd=e st=1 ponder=false").unwrap().ponder);
    }

    #[test]
    fn bad_words_are_named() {
        for (words, cause) in [
            ("st=1", "cmd= is missing"),
            ("cmd=e", "no limit"),
            ("cmd=e st=1 node=5", "unknown key 'node'"),
            ("cmd=e st=1 fast", "'fast' is not key=value"),
            ("cmd=e st=nan", "st=nan"),
            ("cmd=e tc=-4/60", "tc=-4/60"),
            ("cmd=e tc=40/0", "no time"),
            ("cmd=e tc=40/60 byoyomi=1", "number of moves"),
            ("cmd=e tc=0+0", "no time"),
            ("cmd=e tc=1e30", "ten days"),
            ("cmd=e tc=1+1 byoyomi=1", "increment"),
            ("cmd=e st=1 proto=csa", "expected usi or uci or xboard"),
            ("cmd=e st=1 'option.A=1\nquit'", "control character"),
        ] {
            let error = read("", words).unwrap_err();
            assert!(error.contains(cause), "{words}: {error}");
        }
    }
}
