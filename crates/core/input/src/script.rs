//! Input scripts: text files with one timed input on each line, such as `TICK press KEY`.

use std::collections::VecDeque;

use glam::Vec2;
use quadrille_ecs::{Error, Result};
use quadrille_formats::spelling::{help, nearest_name, quoted};

use crate::action::{Action, MAX_LOCAL_PLAYERS};
use crate::controls::{Controls, Switch, Typed};
use crate::key::Key;
use crate::message::Message;
use crate::touch::Touch;

const FORM: &str = "a line is a tick and then `press KEY`, `release KEY`, `point X Y`, \
                    `touch FINGER X Y`, `lift FINGER`, `cancel FINGER`, `wheel X Y`, `type TEXT` or `send MESSAGE JSON`";
const VERBS: [&str; 9] = [
    "press", "release", "point", "touch", "lift", "cancel", "wheel", "type", "send",
];

/// Presses, releases, moves of the pointer, touches and messages, at set ticks.
#[derive(Clone, Debug, Default)]
pub struct InputScript {
    /// Sorted by tick, and within a tick in the order written.
    lines: VecDeque<Line>,
    is_for_several: bool,
}

#[derive(Clone, Debug)]
struct Line {
    tick: u64,
    player: usize,
    command: Command,
}

#[derive(Clone, Debug)]
enum Command {
    /// Presses or releases an input, to an amount from 0 to 1.
    Move(Switch, f32),
    Point(Vec2),
    /// Puts down or moves the finger of this number.
    Touch(u64, Vec2),
    Lift(u64),
    Cancel(u64),
    Wheel(Vec2),
    Type(String),
    Send(Message),
}

/// What some lines of a script had in them.
#[derive(Default)]
pub(crate) struct PlayedLines {
    /// How many players they need.
    pub players: usize,
    pub has_fingers: bool,
}

/// What is wrong with a line, and the byte at which it starts.
type ParseError = (usize, String);

impl InputScript {
    /// Reads a script that names no action. An error gives `name`, the line, the column and the cause.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        Self::parse_with(name, text, &[])
    }

    /// Reads a script that may press and release these actions as well as keys.
    pub fn parse_with(name: &str, text: &str, actions: &[Action]) -> Result<Self> {
        let mut lines = Vec::new();
        let rows = text.lines().flat_map(|row| row.split('\r'));
        for (index, row) in rows.enumerate() {
            lines.extend(LineWords::of(row).line(actions).map_err(|(byte, cause)| {
                let column = row[..byte].chars().count() + 1;
                Error::new(format!("{name}:{}:{column}: {cause}", index + 1))
            })?);
        }
        lines.sort_by_key(|line| line.tick);
        Ok(Self {
            is_for_several: lines.iter().any(|line| line.player > 0),
            lines: lines.into(),
        })
    }

    /// The last tick at which the script does something.
    pub fn last_tick(&self) -> Option<u64> {
        self.lines.back().map(|line| line.tick)
    }

    /// Whether any line, played or not, is another player's than the first.
    pub fn is_for_several(&self) -> bool {
        self.is_for_several
    }

    /// Passes over the lines before `tick`. They only say what is held, so that a world picked up in
    /// the middle of a script goes on as if it had never stopped.
    pub(crate) fn skip_to(
        &mut self,
        tick: u64,
        view: Vec2,
        controls: &mut Controls,
    ) -> PlayedLines {
        let count = self.lines.partition_point(|line| line.tick < tick);
        self.run(count, false, view, controls)
    }

    /// Plays the lines of `tick`, once those before it have been skipped.
    pub(crate) fn play(&mut self, tick: u64, view: Vec2, controls: &mut Controls) -> PlayedLines {
        let count = self.lines.partition_point(|line| line.tick <= tick);
        self.run(count, true, view, controls)
    }

    fn run(
        &mut self,
        count: usize,
        is_now: bool,
        view: Vec2,
        controls: &mut Controls,
    ) -> PlayedLines {
        let mut played = PlayedLines::default();
        for line in self.lines.drain(..count) {
            played.players = played.players.max(line.player + 1);
            played.has_fingers |= matches!(line.command, Command::Touch(..));
            match line.command {
                Command::Move(switch, amount) => {
                    match is_now {
                        true => controls.set(switch, amount >= 0.5),
                        false => controls.assume(switch, amount >= 0.5),
                    }
                    controls.set_level(switch, amount);
                }
                Command::Point(at) => controls.point_at_screen(at, view),
                Command::Touch(finger, at) => controls.touch_at_screen(finger, at, view),
                Command::Lift(finger) if is_now => controls.lift_touch(finger),
                Command::Lift(finger) | Command::Cancel(finger) => controls.cancel_touch(finger),
                Command::Send(message) if is_now => {
                    controls.messages.push_back((line.player, message))
                }
                Command::Wheel(lines) if is_now => controls.turn_wheel(lines),
                Command::Type(text) if is_now => controls.type_text(Typed::Text(text)),
                Command::Wheel(_) | Command::Type(_) | Command::Send(_) => {}
            }
        }
        played
    }
}

/// A tokeniser for one line of a script.
#[derive(Clone, Copy)]
struct LineWords<'a> {
    row: &'a str,
    /// Where a comment starts, or else the row ends.
    end: usize,
    at: usize,
}

/// The commas, semicolons and quotes that a spreadsheet writes count as spaces, and so does the
/// byte-order mark left where two files were joined.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | '"' | '\u{feff}')
}

impl<'a> LineWords<'a> {
    fn of(row: &'a str) -> Self {
        let comment = ["#", "//"].iter().filter_map(|mark| row.find(mark)).min();
        let end = comment.unwrap_or(row.len());
        Self { row, end, at: 0 }
    }

    /// The next word, with the byte at which it starts.
    fn next(&mut self) -> Option<(usize, &'a str)> {
        let rest = self.row[self.at..self.end].trim_start_matches(is_space);
        let (start, word) = (self.end - rest.len(), rest.split(is_space).next()?);
        self.at = start + word.len();
        (!word.is_empty()).then_some((start, word))
    }

    fn expect(&mut self, what: &str) -> Result<(usize, &'a str), ParseError> {
        let end = self.row[..self.end].trim_end().len();
        (self.next()).ok_or_else(|| (end, format!("the line ends before {what}\n  help: {FORM}")))
    }

    fn number(&mut self, what: &str, fits: impl Fn(f32) -> bool) -> Result<f32, ParseError> {
        let (at, word) = self.expect(what)?;
        (word.parse().ok().filter(|&number| fits(number)))
            .ok_or_else(|| (at, format!("expected {what}, found {}", quoted(word))))
    }

    fn line(mut self, actions: &[Action]) -> Result<Option<Line>, ParseError> {
        let Some((at, tick)) = self.next() else {
            return Ok(None);
        };
        let tick = tick.parse().map_err(|_| {
            let cause = format!(
                "expected a tick, a whole number from 0, found {}",
                quoted(tick)
            );
            (at, format!("{cause}\n  help: {FORM}"))
        })?;
        let player = self.player()?;
        let (at, verb) = self.expect("`press` or `release`")?;
        let (command, last) = match verb.to_ascii_lowercase().as_str() {
            "press" => (
                Command::Move(self.switch(player, actions)?, self.amount()?),
                "key",
            ),
            "release" => (Command::Move(self.switch(player, actions)?, 0.0), "key"),
            "point" | "wheel" if player > 0 => {
                return Err((at, "only player 0 has a pointer".into()));
            }
            "point" => (Command::Point(self.point()?), "place"),
            "touch" | "lift" | "cancel" if player > 0 => {
                return Err((at, "only player 0 has a touch screen".into()));
            }
            "touch" => (Command::Touch(self.finger()?, self.point()?), "place"),
            "lift" => (Command::Lift(self.finger()?), "finger"),
            "cancel" => (Command::Cancel(self.finger()?), "finger"),
            "wheel" => (Command::Wheel(self.point()?), "turn"),
            "type" => (Command::Type(self.text()?), "text"),
            "send" => (Command::Send(self.message()?), "message"),
            _ => {
                let (found, help) = (quoted(verb), help(verb, VERBS, FORM));
                return Err((
                    at,
                    format!("expected `press` or `release`, found {found}{help}"),
                ));
            }
        };
        match self.next() {
            Some((at, extra)) => {
                let extra = quoted(extra);
                Err((at, format!("{extra} follows the {last}\n  help: {FORM}")))
            }
            None => Ok(Some(Line {
                tick,
                player,
                command,
            })),
        }
    }

    fn player(&mut self) -> Result<usize, ParseError> {
        let mut ahead = *self;
        if !(ahead.next()).is_some_and(|(_, word)| word.eq_ignore_ascii_case("player")) {
            return Ok(0);
        }
        *self = ahead;
        let is_player = |number: f32| (0..MAX_LOCAL_PLAYERS).any(|it| it as f32 == number);
        Ok(self.number("a player from 0 to 3", is_player)? as usize)
    }

    fn point(&mut self) -> Result<Vec2, ParseError> {
        let x = self.number("a number for x", f32::is_finite)?;
        Ok(Vec2::new(x, self.number("a number for y", f32::is_finite)?))
    }

    fn finger(&mut self) -> Result<u64, ParseError> {
        let is_finger = |number: f32| (0..Touch::LIMIT).any(|it| it as f32 == number);
        Ok(self.number("a finger from 0 to 9", is_finger)? as u64)
    }

    fn amount(&mut self) -> Result<f32, ParseError> {
        let mut ahead = *self;
        match ahead.next().is_some_and(|it| it.1.parse::<f32>().is_ok()) {
            true => self.number("an amount from 0 to 1", |it| (0.0..=1.0).contains(&it)),
            false => Ok(1.0),
        }
    }

    /// An action's exact name wins, so `left` can be an action while `Left` is the key.
    fn switch(&mut self, player: usize, actions: &[Action]) -> Result<Switch, ParseError> {
        let (at, word) = self.expect("the key")?;
        let names = || actions.iter().map(Action::name);
        if let Some(name) = names().find(|&name| name == word) {
            return Ok(Switch::Action(player, name));
        }
        match (word.parse::<Key>(), nearest_name(word, names())) {
            (Ok(key), _) => Ok(Switch::Key(player, key)),
            (Err(error), None) => Err((at, error.to_string())),
            (Err(_), Some(_)) => {
                let (found, help) = (quoted(word), help(word, names(), ""));
                Err((at, format!("unknown key or action {found}{help}")))
            }
        }
    }

    /// The rest of the row, which may be in quotes.
    fn text(&mut self) -> Result<String, ParseError> {
        let text = self.row[self.at..].trim();
        if text.is_empty() {
            self.expect("the text")?;
        }
        self.at = self.end;
        let inside = text.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        Ok(inside.unwrap_or(text).to_owned())
    }

    /// The JSON takes the rest of the row, as it may hold anything that starts a comment.
    fn message(&mut self) -> Result<Message, ParseError> {
        let (at, name) = self.expect("the message's name")?;
        let json = match self.row[self.at..self.end].trim() {
            "" => "",
            _ => self.row[self.at..].trim(),
        };
        self.at = self.end;
        Message::parse(name, json).map_err(|error| (at, error.to_string()))
    }
}
