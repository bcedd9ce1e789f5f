//! Drives an engine over the XBoard protocol. Unless it ponders, it stays in force mode between its
//! own moves.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::error::{Forfeit, ForfeitReason};
use super::match_game::game_result;
use super::player::{
    Action, DeclaredOption, EngineInfo, MoveReply, MoveRequest, Player, Thinking, mate_plies,
    mate_score,
};
use super::process::Process;
use super::spec::{EngineLimits, EngineSpec, TimeLimit};
use crate::base::Colour;
use crate::record::GameResult;
use crate::variant::Rules;

/// HaChu crashes unless it is given some memory, as a power of two.
const DEFAULT_MEGABYTES: &str = "64";
/// The `time` sent to an engine with no time limit. HaChu needs one, and overflows a far larger
/// one.
const UNLIMITED_TIME: Duration = Duration::from_secs(10_000);
/// How long the protocol waits for more features from an engine that has sent no `done`.
const FEATURE_WAIT: Duration = Duration::from_secs(2);
/// The wait for the first feature, which includes loading the program on a busy machine.
const FIRST_FEATURE_WAIT: Duration = Duration::from_secs(5);
/// Thinking output gives a mate in `n` moves as this plus `n`.
const MATE_SCORE: u32 = 100_000;
/// The features that the runner accepts, whatever their value.
const ACCEPTED: &str = "ping setboard usermove memory smp nps myname variants option done debug \
                        colors sigint sigterm draw name analyze highlight";

pub struct XBoardPlayer<'a> {
    process: Process<'a>,
    info: EngineInfo,
    features: HashMap<String, String>,
    limit: EngineLimits,
    variant: &'static str,
    /// How many of the game's moves the engine has seen.
    moves_known: usize,
    ponders: bool,
    /// It is out of force mode, so it answers a move without `go`.
    is_playing: bool,
    /// The lines of result that it has printed since its last move.
    results: Vec<String>,
    pings: u64,
}

impl<'a> XBoardPlayer<'a> {
    pub fn start(
        mut process: Process<'a>,
        spec: &EngineSpec,
        rules: Rules,
    ) -> Result<Self, Forfeit> {
        let (features, declared) = negotiate(&mut process, spec.timeout)?;
        let name = features.get("myname").cloned();
        let mut player = Self {
            process,
            info: EngineInfo { name, ..EngineInfo::default() },
            features,
            limit: spec.limit,
            variant: rules.variant().game_name(),
            moves_known: 0,
            ponders: spec.ponder,
            is_playing: false,
            results: Vec::new(),
            pings: 0,
        };
        player.check_abilities().map_err(|cause| ForfeitReason::Refusal.because(cause))?;
        if player.has("memory") {
            let chosen = ["memory", "Hash", "USI_Hash"].iter().find_map(|name| spec.option(name));
            player.process.send(&format!("memory {}", chosen.unwrap_or(DEFAULT_MEGABYTES)));
        }
        for (rule, value) in rules.options() {
            let own =
                DeclaredOption::find(&declared, rule.xboard_name).filter(|own| own.offers(value));
            if let Some(own) = own.filter(|_| spec.option(rule.xboard_name).is_none()) {
                player.process.send(&option_command(own, value));
            }
        }
        for (name, value) in &spec.options {
            match (DeclaredOption::find(&declared, name), name.to_ascii_lowercase().as_str()) {
                (Some(own), _) => player.process.send(&option_command(own, value)),
                (_, "memory" | "hash" | "usi_hash") if player.has("memory") => {}
                (_, "cores" | "threads") if player.has("smp") => {
                    player.process.send(&format!("cores {value}"));
                }
                _ => player.info.unknown_options.push(name.clone()),
            }
        }
        player.synchronise(|line| line.starts_with("Error"))?;
        Ok(player)
    }

    fn has(&self, feature: &str) -> bool {
        self.features.get(feature).is_some_and(|value| value == "1")
    }

    fn check_abilities(&self) -> Result<(), String> {
        // By the protocol, an engine that lists no variants may be asked for any.
        let variants = self.features.get("variants").map_or(self.variant, String::as_str);
        if !variants.split(',').any(|name| name.trim() == self.variant) {
            return Err(format!("does not play {0}: its variants lack '{0}'", self.variant));
        }
        let cause = match self.limit {
            EngineLimits { time: Some(TimeLimit::Byoyomi { .. }), .. } => "XBoard has no byoyomi",
            EngineLimits { nodes: Some(_), time: Some(_), .. } => {
                "XBoard cannot limit both nodes and time"
            }
            EngineLimits { nodes: Some(_), .. } if !self.has("nps") => {
                "takes no node limit (feature nps)"
            }
            _ => return Ok(()),
        };
        Err(format!("{cause}; give it tc=, st= or depth="))
    }

    /// Waits until the engine has dealt with all that it was sent, and keeps the lines of result
    /// that it printed meanwhile. Without `ping`, only the lines that have come already are read.
    fn synchronise(&mut self, is_fatal: fn(&str) -> bool) -> Result<(), Forfeit> {
        self.pings += 1;
        let (has_ping, number, results) =
            (self.has("ping"), self.pings.to_string(), &mut self.results);
        let parse = |line: &str| {
            if is_fatal(line) || line.starts_with("tellusererror") {
                return Err(ForfeitReason::Refusal.because(line));
            }
            results.extend(parse_result(line, Colour::Sente).map(|_| line.to_owned()));
            Ok(line.split_whitespace().eq(["pong", &number]).then_some(()))
        };
        if has_ping {
            self.process.ask(&format!("ping {number}"), parse)?;
        } else {
            self.process.wait_for(Duration::ZERO, parse)?;
        }
        Ok(())
    }

    fn force(&mut self) {
        self.process.send("force");
        self.is_playing = false;
    }

    /// The commands that set the engine's limits for a game.
    fn limit_commands(&self) -> String {
        let clock = |moves: u32, base: u32, increment: u32| {
            let (seconds, increment) = (base.div_ceil(1000), f64::from(increment) / 1000.0);
            format!("level {moves} {}:{:02} {increment}", seconds / 60, seconds % 60)
        };
        let mut level = match (self.limit.time, self.limit.nodes) {
            (Some(TimeLimit::Fischer { base, increment }), _) => clock(0, base, increment),
            (Some(TimeLimit::Repeating { moves, base, increment }), _) => {
                clock(moves, base, increment)
            }
            (Some(_), _) => "level 0 1 0".to_owned(),
            (None, Some(nodes)) => format!("st 1\nnps {nodes}"),
            (None, None) => format!("st {}", UNLIMITED_TIME.as_secs()),
        };
        level.extend(self.limit.depth.map(|depth| format!("\nsd {depth}")));
        level
    }
}

impl Player for XBoardPlayer<'_> {
    fn info(&self) -> &EngineInfo {
        &self.info
    }

    fn new_game(&mut self, setup: Option<&str>, opponent: Option<&str>) -> Result<(), Forfeit> {
        self.moves_known = 0;
        // Whatever the engine still says of the last game does not count in this one.
        self.synchronise(|_| false)?;
        self.process.send(&format!("new\nvariant {}\nforce", self.variant));
        if let Some(fen) = setup {
            if !self.has("setboard") {
                return Err(ForfeitReason::Refusal.because("it lacks the feature setboard"));
            }
            self.process.send(&format!("setboard {fen}"));
        }
        let pondering = if self.ponders { "hard" } else { "easy" };
        self.process.send(&format!("{}\npost\n{pondering}", self.limit_commands()));
        if let Some(opponent) = opponent.filter(|_| self.has("name")) {
            self.process.send(&format!("name {opponent}"));
        }
        self.synchronise(is_refusal)?;
        self.results.clear();
        Ok(())
    }

    fn think(&mut self, request: &MoveRequest) -> Result<MoveReply, Forfeit> {
        let prefix = if self.has("usermove") { "usermove " } else { "" };
        let unheard = request.moves[self.moves_known..].iter();
        let unheard: Vec<_> = unheard.map(|text| format!("{prefix}{text}")).collect();
        self.moves_known = request.moves.len() + 1;
        if self.is_playing && !self.has("ping") {
            self.synchronise(is_refusal)?;
        }
        // An engine that has announced a result may have stopped playing, and then needs `go`.
        if self.is_playing && !self.results.is_empty() {
            self.force();
        }
        // An engine in play answers the opponent's move at once, so that is sent with the clocks.
        let trigger = if self.is_playing {
            unheard.join("\n")
        } else {
            unheard.iter().for_each(|command| self.process.send(command));
            self.synchronise(is_refusal)?;
            "go".to_owned()
        };
        let mut thinking = Thinking::default();
        // The referee knows that these moves did not end the game, so it ignores any other claim.
        if self.results.drain(..).any(|it| parse_result(&it, request.side) == Some(Action::Resign))
        {
            let spent = Duration::ZERO;
            return Ok(MoveReply { action: Action::Resign, thinking, expected: None, spent });
        }

        let unclocked =
            if self.limit.nodes.is_some() { Duration::from_secs(1) } else { UNLIMITED_TIME };
        let own = request.clock.map_or(unclocked, |clock| clock.xboard_time());
        let opponent = request.opponent_clock.map_or(own, |clock| clock.xboard_time());
        let [own, opponent] = [own, opponent].map(|time| time.as_millis() / 10);
        let command = format!("time {own}\notim {opponent}\n{trigger}");
        let allowance = request.clock.map(|clock| clock.allowance());
        let mut legs = String::new();
        let (action, spent) = self.process.ask_within(allowance, &command, "?", |line| {
            if is_refusal(line) {
                return Err(ForfeitReason::Refusal.because(line));
            }
            thinking = parse_thinking(line).unwrap_or(thinking);
            let Some(leg) = line.strip_prefix("move ") else {
                return Ok(parse_result(line, request.side));
            };
            legs += leg.trim();
            Ok((!legs.ends_with(',')).then(|| Action::Move(legs.clone())))
        })?;
        self.is_playing = true;
        if !self.ponders {
            self.force();
        }
        Ok(MoveReply { action, thinking, expected: None, spent })
    }

    /// The engine ponders by itself. A `ping` can restart that, so it is sent now and not later.
    fn ponder(&mut self, _: Option<&MoveRequest>) -> Result<(), Forfeit> {
        self.synchronise(is_refusal)
    }

    fn game_over(&mut self, _: Colour, winner: Option<Colour>, why: &str) -> Result<(), Forfeit> {
        self.process.send(&format!("result {} {{{why}}}", game_result(winner)));
        self.force();
        Ok(())
    }
}

/// Reads and answers the engine's features. Returns them, and the options among them.
fn negotiate(
    process: &mut Process,
    timeout: Duration,
) -> Result<(HashMap<String, String>, Vec<DeclaredOption>), Forfeit> {
    let (mut features, mut declared) = (HashMap::<String, String>::new(), Vec::new());
    let deadline = Instant::now() + timeout;
    process.send("xboard\nprotover 2");
    loop {
        let left = deadline.saturating_duration_since(Instant::now());
        let wait = match features.get("done").map(String::as_str) {
            Some("0") if left.is_zero() => {
                return Err(ForfeitReason::Hang.because(format!("no 'done=1' within {timeout:?}")));
            }
            Some("0") => left,
            None if left.is_zero() => break,
            None if features.is_empty() => FIRST_FEATURE_WAIT.min(left),
            None => FEATURE_WAIT.min(left),
            Some(_) => break,
        };
        let parse = |line: &str| Ok(line.starts_with("feature ").then(|| line.to_owned()));
        let line = process.wait_for(wait, parse)?;
        if line.is_none() && !features.contains_key("done") {
            break;
        }
        for (key, value) in parse_features(&line.unwrap_or_default()) {
            let accepted = ACCEPTED.split(' ').any(|own| own == key)
                || matches!((key, value), ("san", "0") | ("time" | "reuse", "1"));
            process.send(&format!("{} {key}", if accepted { "accepted" } else { "rejected" }));
            declared.extend(parse_option(value).filter(|_| key == "option"));
            features.insert(key.to_owned(), value.to_owned());
        }
    }
    Ok((features, declared))
}

fn is_refusal(line: &str) -> bool {
    line.starts_with("Illegal")
}

/// The names and values in a `feature` line.
fn parse_features(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = line.strip_prefix("feature ").unwrap_or_default();
    std::iter::from_fn(move || {
        let (key, after) = rest.split_once('=')?;
        let (text, end) = after.strip_prefix('"').map_or((after, ' '), |quoted| (quoted, '"'));
        let value;
        (value, rest) = text.split_once(end).unwrap_or((text, ""));
        Some((key.split_whitespace().last()?, value))
    })
}

fn parse_option(text: &str) -> Option<DeclaredOption> {
    let (name, rest) = text.split_once(" -")?;
    let (kind, values) = rest.split_once(' ').unwrap_or((rest, ""));
    let values = values.split("///").map(|value| value.trim().trim_start_matches('*').to_owned());
    Some(DeclaredOption { name: name.to_owned(), kind: kind.to_owned(), values: values.collect() })
}

fn option_command(option: &DeclaredOption, value: &str) -> String {
    let name = &option.name;
    match (option.kind.as_str(), value) {
        ("button" | "save" | "reset", _) => format!("option {name}"),
        ("check", "true") => format!("option {name}=1"),
        ("check", "false") => format!("option {name}=0"),
        _ => format!("option {name}={value}"),
    }
}

/// What a line of result means from the engine that plays `side`.
fn parse_result(line: &str, side: Colour) -> Option<Action> {
    let word = line.split([' ', '{']).next()?;
    match GameResult::parse(word) {
        Some(GameResult::Win(winner)) if winner == side => Some(Action::ClaimWin),
        Some(GameResult::Win(_)) => Some(Action::Resign),
        Some(GameResult::Draw) => Some(Action::ClaimDraw),
        _ => (word == "resign").then_some(Action::Resign),
    }
}

/// Thinking output starts with the depth, the score, the time and the nodes.
fn parse_thinking(line: &str) -> Option<Thinking> {
    let mut numbers = line.split_whitespace().map(|word| word.parse::<i64>().ok());
    let [depth, score, _, _] =
        [numbers.next()??, numbers.next()??, numbers.next()??, numbers.next()??];
    let score = i32::try_from(score).ok()?;
    let mate = score.unsigned_abs().checked_sub(MATE_SCORE);
    let score = mate.map_or(score, |moves| mate_score(score > 0, mate_plies(score > 0, moves)));
    Some(Thinking { score: Some(score), depth: depth.try_into().ok() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_may_be_quoted() {
        let line = r#"feature ping=1  myname="A = B" option="Rules -combo *old /// new" done=1"#;
        let features: Vec<_> = parse_features(line).collect();
        let option = "Rules -combo *old /// new";
        assert_eq!(
            features,
            [("ping", "1"), ("myname", "A = B"), ("option", option), ("done", "1")]
        );
        let option = parse_option(option).unwrap();
        assert!(option.offers("old") && option.offers("new") && !option.offers("classic"));
    }

    #[test]
    fn a_result_is_read_from_the_engines_side() {
        for (line, action) in [
            ("1-0 {resign}", Some(Action::Resign)),
            ("resign", Some(Action::Resign)),
            ("0-1{mate}", Some(Action::ClaimWin)),
            ("1/2-1/2", Some(Action::ClaimDraw)),
            ("# 1-0", None),
        ] {
            assert_eq!(parse_result(line, Colour::Gote), action, "{line}");
        }
    }

    #[test]
    fn only_thinking_output_has_a_score() {
        let thinking = |score, depth| Some(Thinking { score: Some(score), depth: Some(depth) });
        assert_eq!(parse_thinking("3 -108 1 2138 g10g8 h4h5"), thinking(-108, 3));
        assert_eq!(parse_thinking("5 100002 1 99 G@e8"), thinking(31_997, 5));
        assert_eq!(parse_thinking("# limits 4 24 104"), None);
        assert_eq!(parse_thinking("8 7 pieces"), None);
    }
}
