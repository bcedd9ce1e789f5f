//! Drives an engine over USI.

use super::error::{Forfeit, ForfeitReason};
use super::player::{Action, EngineInfo, EngineOption, MoveReply, MoveRequest, Player};
use super::process::Process;
use super::spec::{EngineLimits, EngineSpec, TimeControl};
use crate::base::score::MATE;
use crate::base::{Colour, Score};
use crate::variant::{Rules, Variant};

pub struct UsiPlayer<'a> {
    process: Process<'a>,
    info: EngineInfo,
    limit: EngineLimits,
    /// The `position` command, up to the moves.
    position: String,
}

impl<'a> UsiPlayer<'a> {
    pub fn start(
        mut process: Process<'a>,
        spec: &EngineSpec,
        rules: Rules,
    ) -> Result<Self, Forfeit> {
        let (mut info, mut declared) = (EngineInfo::default(), Vec::new());
        process.ask("usi", |line| {
            if let Some(name) = line.strip_prefix("id name ") {
                info.name = Some(name.trim().to_owned());
            }
            declared.extend(parse_option(line));
            Ok((line == "usiok").then_some(()))
        })?;

        let set = |name: &str, value: &str| match EngineOption::find(&declared, name) {
            Some(own) if own.kind == "button" => {
                process.send(&format!("setoption name {}", own.name))
            }
            own => {
                let name = own.map_or(name, |own| &own.name);
                process.send(&format!("setoption name {name} value {value}"));
            }
        };
        let (name, usi_name) = (rules.variant().game_name(), rules.variant().usi_name());
        let variant_names = ["USI_Variant", "UCI_Variant"];
        if variant_names.iter().all(|name| spec.option(name).is_none()) {
            match variant_names.iter().find_map(|name| EngineOption::find(&declared, name)) {
                Some(option) if option.offers(usi_name) => set(&option.name, usi_name),
                None if rules.variant() == Variant::USI_DEFAULT => {}
                _ => {
                    let cause =
                        format!("does not play {name}: it offers no USI_Variant {usi_name}");
                    return Err(ForfeitReason::Refusal.because(cause));
                }
            }
        }
        for (rule, value) in rules.options() {
            let offered =
                EngineOption::find(&declared, rule.name).is_some_and(|own| own.offers(value));
            if offered && spec.option(rule.name).is_none() {
                set(rule.name, value);
            }
        }
        for (name, value) in &spec.options {
            // The protocol reserves `USI_` names, which an engine need not declare.
            if EngineOption::find(&declared, name).is_some() || name.starts_with("USI_") {
                set(name, value);
            } else {
                info.unknown_options.push(name.clone());
            }
        }
        let mut player = Self { process, info, limit: spec.limit, position: String::new() };
        player.await_ready()?;
        Ok(player)
    }

    fn await_ready(&mut self) -> Result<(), Forfeit> {
        self.process.ask("isready", |line| {
            check_for_error(line)?;
            Ok((line == "readyok").then_some(()))
        })
    }
}

impl Player for UsiPlayer<'_> {
    fn info(&self) -> &EngineInfo {
        &self.info
    }

    fn new_game(&mut self, setup: Option<&str>) -> Result<(), Forfeit> {
        self.position = position_command(setup);
        self.await_ready()?;
        self.process.send("usinewgame");
        // An engine may clear its tables now, which must not come off its first move's time.
        self.await_ready()
    }

    fn think(&mut self, request: &MoveRequest) -> Result<MoveReply, Forfeit> {
        let command =
            format!("{}\n{}", with_moves(&self.position, request.moves), go(self.limit, request));
        let (allowance, mut score) = (request.clock.map(|clock| clock.allowance()), None);
        let (action, spent) = self.process.ask_within(allowance, &command, "stop", |line| {
            check_for_error(line)?;
            score = parse_score(line).or(score);
            let mut words = line.split_whitespace();
            Ok((words.next() == Some("bestmove")).then(|| match words.next().unwrap_or_default() {
                "resign" => Action::Resign,
                "win" => Action::ClaimWin,
                text => Action::Move(text.to_owned()),
            }))
        })?;
        Ok(MoveReply { action, score, spent })
    }

    fn game_over(&mut self, side: Colour, winner: Option<Colour>, _: &str) {
        let result = winner.map_or("draw", |winner| if winner == side { "win" } else { "lose" });
        self.process.send(&format!("gameover {result}"));
    }
}

/// `setup` is an SFEN, or `None` for the usual start.
pub fn position_command(setup: Option<&str>) -> String {
    setup.map_or("position startpos".to_owned(), |sfen| format!("position sfen {sfen}"))
}

pub fn with_moves(position: &str, moves: &[String]) -> String {
    let word = if moves.is_empty() { "" } else { " moves " };
    format!("{position}{word}{}", moves.join(" "))
}

fn go(limit: EngineLimits, request: &MoveRequest) -> String {
    let mut command = "go".to_owned();
    if let Some(own) = request.clock {
        // `go` has one kind of clock for both sides, so an opponent with another kind gets ours.
        let alike =
            |other: &_| std::mem::discriminant(&own.control) == std::mem::discriminant(other);
        let mut clocks = [own; 2];
        clocks[!request.side] =
            request.opponent_clock.filter(|opponent| alike(&opponent.control)).unwrap_or(own);
        let [btime, wtime] = clocks.map(|clock| clock.main_time().as_millis());
        let [binc, winc] = clocks.map(|clock| clock.increment().as_millis());
        command += &match own.control {
            TimeControl::Fischer { .. } => {
                format!(" btime {btime} wtime {wtime} binc {binc} winc {winc}")
            }
            TimeControl::Byoyomi { period, .. } => {
                format!(" btime {btime} wtime {wtime} byoyomi {period}")
            }
            TimeControl::PerMove(time) => format!(" movetime {time}"),
        };
    }
    command.extend(limit.nodes.map(|nodes| format!(" nodes {nodes}")));
    command.extend(limit.depth.map(|depth| format!(" depth {depth}")));
    command
}

/// Shishi and minase refuse a command with such a line. Shishi then resigns, which would hide the
/// refusal.
fn check_for_error(line: &str) -> Result<(), Forfeit> {
    match line.strip_prefix("info string error:") {
        Some(cause) => Err(ForfeitReason::Refusal.because(cause.trim())),
        None => Ok(()),
    }
}

fn parse_option(line: &str) -> Option<EngineOption> {
    let (name, rest) = line.strip_prefix("option name ")?.split_once(" type ")?;
    let words: Vec<&str> = rest.split_whitespace().collect();
    let values = words.windows(2).filter(|pair| matches!(pair[0], "default" | "var"));
    Some(EngineOption {
        name: name.trim().to_owned(),
        kind: (*words.first()?).to_owned(),
        values: values.map(|pair| pair[1].to_owned()).collect(),
    })
}

/// The score of the best line.
fn parse_score(line: &str) -> Option<Score> {
    let words = line.strip_prefix("info ")?.split_whitespace();
    let words = words.take_while(|&word| word != "string" && word != "pv");
    let after = |key: &'static str| words.clone().skip_while(move |&word| word != key).skip(1);
    if after("multipv").next().is_some_and(|rank| rank != "1") {
        return None;
    }
    let mut score = after("score");
    match (score.next()?, score.next()?) {
        ("cp", value) => value.parse().ok(),
        ("mate", plies) => Some(if plies.starts_with(['-', '0']) { -MATE } else { MATE }),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::clock::GameClock;

    #[test]
    fn scores_come_from_the_best_line_only() {
        for (line, score) in [
            ("info depth 3 multipv 1 score cp -45 upperbound pv 7g7f", Some(-45)),
            ("info score mate +", Some(MATE)),
            ("info score mate -4", Some(-MATE)),
            ("info multipv 2 score cp 10", None),
            ("info string score cp 10", None),
            ("info score", None),
        ] {
            assert_eq!(parse_score(line), score, "{line}");
        }
    }

    #[test]
    fn go_gives_each_clock_to_its_colour() {
        let limit = |time| EngineLimits { time: Some(time), ..EngineLimits::default() };
        let as_gote = |own: EngineLimits, opponent: EngineLimits| {
            let [clock, opponent_clock] =
                [own, opponent].map(|it| GameClock::new(&EngineSpec::new("", it)));
            go(own, &MoveRequest { moves: &[], side: Colour::Gote, clock, opponent_clock })
        };
        let fast = limit(TimeControl::Fischer { base: 1000, increment: 10 });
        let slow = limit(TimeControl::Fischer { base: 5000, increment: 50 });
        let byoyomi = limit(TimeControl::Byoyomi { base: 0, period: 300 });
        let capped =
            EngineLimits { nodes: Some(9), depth: Some(2), ..limit(TimeControl::PerMove(20)) };
        assert_eq!(as_gote(fast, slow), "go btime 5000 wtime 1000 binc 50 winc 10");
        assert_eq!(as_gote(byoyomi, slow), "go btime 0 wtime 0 byoyomi 300");
        assert_eq!(as_gote(capped, slow), "go movetime 20 nodes 9 depth 2");
    }
}
