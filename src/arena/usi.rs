//! Drives an engine over USI, or over UCI as cutechess-cli speaks it for shogi.

use super::clock::GameClock;
use super::error::{Forfeit, ForfeitReason};
use super::player::{Action, DeclaredOption, EngineInfo, MoveReply, MoveRequest, Player};
use super::player::{Thinking, mate_plies, mate_score};
use super::process::Process;
use super::spec::{EngineLimits, EngineSpec, Protocol, TimeLimit};
use crate::base::Colour;
use crate::variant::{Rules, Variant};

/// The words in which the two protocols differ.
struct Keywords {
    greeting: &'static str,
    greeted: &'static str,
    new_game: &'static str,
    /// Comes before a set-up position.
    setup: &'static str,
    variant_options: &'static [&'static str],
    ponder_option: &'static str,
}

const USI: Keywords = Keywords {
    greeting: "usi",
    greeted: "usiok",
    new_game: "usinewgame",
    setup: "sfen",
    variant_options: &["USI_Variant", "UCI_Variant"],
    ponder_option: "USI_Ponder",
};

const UCI: Keywords = Keywords {
    greeting: "uci",
    greeted: "uciok",
    new_game: "ucinewgame",
    setup: "fen",
    variant_options: &["UCI_Variant"],
    ponder_option: "Ponder",
};

pub struct UsiPlayer<'a> {
    process: Process<'a>,
    info: EngineInfo,
    protocol: Protocol,
    keywords: &'static Keywords,
    limit: EngineLimits,
    declared: Vec<DeclaredOption>,
    /// The `position` command, up to the moves.
    position: String,
    /// The opponent's move that `go ponder` supposed, until its `bestmove` has been read.
    pondering_on: Option<String>,
    /// Some USI engines refuse `movestogo`, and are then told only the time that is left.
    refuses_moves_to_go: bool,
}

impl<'a> UsiPlayer<'a> {
    pub fn start(
        mut process: Process<'a>,
        spec: &EngineSpec,
        rules: Rules,
    ) -> Result<Self, Forfeit> {
        let EngineSpec { protocol, limit, .. } = *spec;
        if let (Protocol::Uci, Some(TimeLimit::Byoyomi { .. })) = (protocol, limit.time) {
            return Err(ForfeitReason::Refusal.because("UCI has no byoyomi; give it tc= or st="));
        }
        let keywords = if protocol == Protocol::Uci { &UCI } else { &USI };
        let (mut info, mut declared) = (EngineInfo::default(), Vec::new());
        process.ask(keywords.greeting, |line| {
            if let Some(name) = line.strip_prefix("id name ") {
                info.name = Some(name.trim().to_owned());
            }
            declared.extend(parse_option(line));
            Ok((line == keywords.greeted).then_some(()))
        })?;
        let mut player = Self {
            process,
            info,
            protocol,
            keywords,
            limit,
            declared,
            position: String::new(),
            pondering_on: None,
            refuses_moves_to_go: false,
        };

        if keywords.variant_options.iter().all(|name| spec.option(name).is_none()) {
            player.choose(rules.variant())?;
        }
        for (rule, value) in rules.options() {
            let own = DeclaredOption::find(&player.declared, rule.name);
            if own.is_some_and(|own| own.offers(value)) && spec.option(rule.name).is_none() {
                player.set(rule.name, value);
            }
        }
        let ponder = spec.ponder.then_some((keywords.ponder_option, "true"));
        let chosen = spec.options.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        for (name, value) in ponder.into_iter().chain(chosen) {
            if player.takes(name) {
                player.set(name, value);
            } else {
                player.info.unknown_options.push(name.to_owned());
            }
        }
        player.await_ready()?;
        Ok(player)
    }

    /// USI reserves `USI_` names, which an engine need not declare.
    fn takes(&self, option: &str) -> bool {
        DeclaredOption::find(&self.declared, option).is_some()
            || self.protocol == Protocol::Usi && option.starts_with("USI_")
    }

    fn set(&self, name: &str, value: &str) {
        self.process.send(&match DeclaredOption::find(&self.declared, name) {
            Some(own) if own.kind == "button" => format!("setoption name {}", own.name),
            own => format!("setoption name {} value {value}", own.map_or(name, |own| &own.name)),
        });
    }

    fn choose(&self, variant: Variant) -> Result<(), Forfeit> {
        let (names, value) = (self.keywords.variant_options, variant.usi_name());
        match names.iter().find_map(|name| DeclaredOption::find(&self.declared, name)) {
            Some(option) if option.offers(value) => self.set(&option.name, value),
            // A UCI engine with no variants plays chess.
            None if self.protocol == Protocol::Usi && variant == Variant::USI_DEFAULT => {}
            _ => {
                let (game, option) = (variant.game_name(), names[0]);
                let cause = format!("does not play {game}: it offers no {option} {value}");
                return Err(ForfeitReason::Refusal.because(cause));
            }
        }
        Ok(())
    }

    fn await_ready(&mut self) -> Result<(), Forfeit> {
        self.process.ask("isready", |line| {
            check_for_error(line)?;
            Ok((line == "readyok").then_some(()))
        })
    }

    /// `verb` is `go` or `go ponder`.
    fn search_command(&self, verb: &str, request: &MoveRequest) -> String {
        let mut limits = go_limits(self.protocol, self.limit, request);
        let moves_to_go = request.clock.and_then(|clock| clock.moves_to_go());
        if let Some(moves) = moves_to_go.filter(|_| !self.refuses_moves_to_go) {
            limits += &format!(" movestogo {moves}");
        }
        let word = if request.moves.is_empty() { "" } else { " moves " };
        format!("{}{word}{}\n{verb}{limits}", self.position, request.moves.join(" "))
    }

    /// Ends any pondering, and discards the move that it owes.
    fn stop_pondering(&mut self) -> Result<(), Forfeit> {
        match self.pondering_on.take() {
            Some(_) => self.process.ask("stop", |line| Ok(parse_best_move(line).map(drop))),
            None => Ok(()),
        }
    }
}

impl Player for UsiPlayer<'_> {
    fn info(&self) -> &EngineInfo {
        &self.info
    }

    fn new_game(&mut self, setup: Option<&str>, _: Option<&str>) -> Result<(), Forfeit> {
        self.position = match setup {
            Some(text) => format!("position {} {text}", self.keywords.setup),
            None => "position startpos".to_owned(),
        };
        self.await_ready()?;
        self.process.send(self.keywords.new_game);
        // An engine may clear its tables now, which must not come off its first move's time.
        self.await_ready()
    }

    fn think(&mut self, request: &MoveRequest) -> Result<MoveReply, Forfeit> {
        let is_hit = self.pondering_on.take_if(|it| request.moves.last() == Some(it)).is_some();
        self.stop_pondering()?;
        let command = if is_hit { "ponderhit".into() } else { self.search_command("go", request) };
        let allowance = request.clock.map(|clock| clock.allowance());
        let (protocol, mut thinking) = (self.protocol, Thinking::default());
        let answer = self.process.ask_within(allowance, &command, "stop", |line| {
            check_for_error(line)?;
            thinking = parse_thinking(line, protocol).unwrap_or(thinking);
            Ok(parse_best_move(line))
        });
        if let Err(Forfeit { reason: ForfeitReason::Refusal, detail }) = &answer
            && detail.contains("movestogo")
            && !std::mem::replace(&mut self.refuses_moves_to_go, true)
        {
            return self.think(request);
        }
        let ((action, expected), spent) = answer?;
        Ok(MoveReply { action, thinking, expected, spent })
    }

    fn ponder(&mut self, next: Option<&MoveRequest>) -> Result<(), Forfeit> {
        if let Some(request) = next.filter(|_| self.takes(self.keywords.ponder_option)) {
            self.process.send(&self.search_command("go ponder", request));
            self.pondering_on = request.moves.last().cloned();
        }
        Ok(())
    }

    fn game_over(&mut self, side: Colour, winner: Option<Colour>, _: &str) -> Result<(), Forfeit> {
        self.stop_pondering()?;
        if self.protocol == Protocol::Usi {
            let result = winner.map_or("draw", |it| if it == side { "win" } else { "lose" });
            self.process.send(&format!("gameover {result}"));
        }
        Ok(())
    }
}

/// The words that follow `go`, each after a space.
fn go_limits(protocol: Protocol, limit: EngineLimits, request: &MoveRequest) -> String {
    let mut command = String::new();
    if let Some(own) = request.clock {
        // `go` has one kind of clock for both sides, so an opponent with another kind gets ours.
        let alike =
            |other: &_| std::mem::discriminant(&own.control) == std::mem::discriminant(other);
        let mut clocks = [own; 2];
        clocks[!request.side] =
            request.opponent_clock.filter(|opponent| alike(&opponent.control)).unwrap_or(own);
        let mut time: fn(&GameClock) -> _ = GameClock::main_time;
        if protocol == Protocol::Uci {
            // Sente is White.
            clocks.reverse();
            time = GameClock::uci_time;
        }
        let [btime, wtime] = clocks.map(|clock| time(&clock).as_millis());
        let [binc, winc] = clocks.map(|clock| clock.increment().as_millis());
        command += &match own.control {
            TimeLimit::Fischer { .. } | TimeLimit::Repeating { .. } => {
                format!(" btime {btime} wtime {wtime} binc {binc} winc {winc}")
            }
            TimeLimit::Byoyomi { period, .. } => {
                format!(" btime {btime} wtime {wtime} byoyomi {period}")
            }
            TimeLimit::PerMove(time) => format!(" movetime {time}"),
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

fn parse_option(line: &str) -> Option<DeclaredOption> {
    let (name, rest) = line.strip_prefix("option name ")?.split_once(" type ")?;
    let words: Vec<&str> = rest.split_whitespace().collect();
    let values = words.windows(2).filter(|pair| matches!(pair[0], "default" | "var"));
    Some(DeclaredOption {
        name: name.trim().to_owned(),
        kind: (*words.first()?).to_owned(),
        values: values.map(|pair| pair[1].to_owned()).collect(),
    })
}

/// The engine's action, and the reply that it expects.
fn parse_best_move(line: &str) -> Option<(Action, Option<String>)> {
    let mut words = line.split_whitespace();
    words.next().filter(|&word| word == "bestmove")?;
    let action = match words.next().unwrap_or_default() {
        "resign" => Action::Resign,
        "win" => Action::ClaimWin,
        text => Action::Move(text.to_owned()),
    };
    Some((action, words.skip_while(|&word| word != "ponder").nth(1).map(String::from)))
}

/// The score of the best line, with its depth.
fn parse_thinking(line: &str, protocol: Protocol) -> Option<Thinking> {
    let words = line.strip_prefix("info ")?.split_whitespace();
    let words = words.take_while(|&word| word != "string" && word != "pv");
    let after = |key: &'static str| words.clone().skip_while(move |&word| word != key).skip(1);
    if after("multipv").next().is_some_and(|rank| rank != "1") {
        return None;
    }
    let mut score = after("score");
    let score = match (score.next()?, score.next()?) {
        ("cp", value) => value.parse().ok()?,
        ("mate", value) => {
            let wins = !value.starts_with(['-', '0']);
            // USI allows a bare sign, for a mate of unknown length.
            let length = value.parse().map_or(0, i32::unsigned_abs);
            let in_moves = protocol == Protocol::Uci;
            mate_score(wins, if in_moves { mate_plies(wins, length) } else { length })
        }
        _ => return None,
    };
    let depth = after("depth").next().and_then(|depth| depth.parse().ok());
    Some(Thinking { score: Some(score), depth })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::score::MATE;

    #[test]
    fn scores_come_from_the_best_line_only() {
        for (protocol, line, thinking) in [
            (Protocol::Usi, "info depth 3 multipv 1 score cp -45 pv 7g7f", Some((-45, Some(3)))),
            (Protocol::Usi, "info score mate +", Some((MATE, None))),
            (Protocol::Usi, "info score mate -4", Some((4 - MATE, None))),
            (Protocol::Uci, "info score mate -2", Some((4 - MATE, None))),
            (Protocol::Uci, "info score mate 2 seldepth 9 depth 5", Some((MATE - 3, Some(5)))),
            (Protocol::Usi, "info multipv 2 score cp 10", None),
            (Protocol::Usi, "info string score cp 10", None),
            (Protocol::Usi, "info score", None),
        ] {
            let thinking = thinking.map(|(score, depth)| Thinking { score: Some(score), depth });
            assert_eq!(parse_thinking(line, protocol), thinking, "{line}");
        }
    }

    #[test]
    fn go_gives_each_clock_to_its_colour() {
        let limit = |time| EngineLimits { time: Some(time), ..EngineLimits::default() };
        let as_gote = |protocol, own: EngineLimits, opponent: EngineLimits| {
            let [clock, opponent_clock] =
                [own, opponent].map(|it| GameClock::new(&EngineSpec::new("", it), 4));
            let request = MoveRequest { moves: &[], side: Colour::Gote, clock, opponent_clock };
            "go".to_owned() + &go_limits(protocol, own, &request)
        };
        let fast = limit(TimeLimit::Fischer { base: 1000, increment: 10 });
        let slow = limit(TimeLimit::Fischer { base: 5000, increment: 50 });
        let byoyomi = limit(TimeLimit::Byoyomi { base: 0, period: 300 });
        let capped =
            EngineLimits { nodes: Some(9), depth: Some(2), ..limit(TimeLimit::PerMove(20)) };
        let repeating = limit(TimeLimit::Repeating { moves: 40, base: 900, increment: 0 });
        for (protocol, own, command) in [
            (Protocol::Usi, fast, "go btime 5000 wtime 1000 binc 50 winc 10"),
            (Protocol::Uci, fast, "go btime 1010 wtime 5050 binc 10 winc 50"),
            (Protocol::Usi, byoyomi, "go btime 0 wtime 0 byoyomi 300"),
            (Protocol::Usi, capped, "go movetime 20 nodes 9 depth 2"),
            (Protocol::Uci, repeating, "go btime 900 wtime 900 binc 0 winc 0"),
        ] {
            assert_eq!(as_gote(protocol, own, slow), command);
        }
    }
}
