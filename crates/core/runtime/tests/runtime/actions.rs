//! Actions, their bindings, input messages, and input on its way to another machine.

use std::path::{Path, PathBuf};

use glam::vec2;
use quadrille_ecs::prelude::*;
use quadrille_save::SaveFolder;
use quadrille_testing::prelude::*;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;
use tempfile::{TempDir, tempdir};

const JUMP: Action =
    Action::new("jump", &[Key::W, Key::Up, Key::PadSouth]).for_player(1, &[Key::Up]);
const LEFT: Action = Action::new("left", &[Key::A, Key::LeftStickLeft]);
const RIGHT: Action = Action::new("right", &[Key::D, Key::LeftStickRight]);

#[event]
#[derive(PartialEq)]
struct Buy {
    item: String,
    price: f32,
}

#[event]
struct Surrender;

/// Jumps, and money spent.
#[resource]
#[derive(Default, PartialEq)]
struct Log(u32, f32);

fn play(input: Res<Input>, mut log: ResMut<Log>, mut bindings: ResMut<Bindings>) -> Result {
    log.0 += u32::from(input.pressed(JUMP));
    log.1 += input.messages::<Buy>().map(|buy| buy.price).sum::<f32>();
    if input.pressed(Key::F1) {
        bindings.listen(0, JUMP)?;
    }
    if input.pressed(Key::F2) {
        bindings.bind(0, JUMP, &[Key::J])?;
    }
    Ok(())
}

pub struct Machine(pub PathBuf);

impl Platform for Machine {
    fn save_folder(&self, _: &str) -> Result<SaveFolder> {
        Ok(SaveFolder::at(&self.0))
    }
}

fn game_in(folder: &Path) -> Game {
    let mut game = quadrille_testing::game("actions");
    game.set_platform(Machine(folder.into()));
    game.add_actions([JUMP, LEFT, RIGHT]).unwrap();
    game.world_mut().insert_resource(Log::default());
    game.add_systems(Tick, play).unwrap();
    game
}

fn new_game() -> (Game, TempDir) {
    let folder = tempdir().unwrap();
    (game_in(folder.path()), folder)
}

fn tick(game: &mut Game) -> Input {
    game.tick().unwrap();
    game.world().resource::<Input>().unwrap().clone()
}

fn tap(game: &mut Game, key: Key) -> Input {
    game.controls().press(key);
    game.controls().release(key);
    tick(game)
}

fn buy(price: f32) -> Buy {
    let item = "axe #2".to_owned();
    Buy { item, price }
}

fn script(game: &mut Game, text: &str) -> Result {
    let script = InputScript::parse_with("keys.txt", text, game.bindings().actions())?;
    game.set_script(script);
    Ok(())
}

#[test]
fn an_action_goes_down_with_its_first_key_and_up_with_its_last() {
    let (mut game, _folder) = new_game();
    let seen = [
        (Key::W, 1.0),
        (Key::PadSouth, 1.0),
        (Key::W, 0.0),
        (Key::PadSouth, 0.0),
    ];
    let seen = seen.map(|(key, amount)| {
        game.controls().push(0, key, amount);
        let input = tick(&mut game);
        [
            input.pressed(JUMP),
            input.held("jump"),
            input.released(JUMP),
        ]
        .map(u8::from)
    });
    assert_eq!(seen, [[1, 1, 0], [0, 1, 0], [0, 1, 0], [0, 0, 1]]);
    let input = tap(&mut game, Key::Up);
    assert!(input.pressed(JUMP) && input.released(JUMP) && input.value(JUMP) == 1.0);
}

#[test]
fn a_stick_gives_an_axis_its_amount_and_does_not_chatter_about_half_way() {
    let (mut game, _folder) = new_game();
    let seen = [0.2, 0.6, 0.44, 0.6, 0.2, f32::NAN].map(|amount| {
        game.controls().push(0, Key::LeftStickLeft, amount);
        let input = tick(&mut game);
        (
            (input.axis(LEFT, RIGHT) * 100.0).round(),
            input.pressed(LEFT),
        )
    });
    assert_eq!(
        seen.map(|it| it.0),
        [-20.0, -60.0, -44.0, -60.0, -20.0, 0.0]
    );
    assert_eq!(seen.map(|it| u8::from(it.1)), [0, 1, 0, 0, 0, 0]);
}

#[test]
fn a_second_player_takes_their_keys_and_their_pad_from_the_first() {
    let (mut game, _folder) = new_game();
    let mut jumpers = |players, pad, key| {
        game.bindings().set_players(players);
        game.controls().push(pad, key, 1.0);
        game.controls().push(pad, key, 0.0);
        let input = tick(&mut game);
        Vec::from_iter(input.players().iter().map(|it| it.pressed(JUMP)))
    };
    assert_eq!(jumpers(1, 0, Key::Up), [true]);
    assert_eq!(jumpers(1, 1, Key::PadSouth), [true]);
    assert_eq!(jumpers(2, 0, Key::Up), [false, true]);
    assert_eq!(jumpers(2, 0, Key::W), [true, false]);
    assert_eq!(jumpers(2, 0, Key::PadSouth), [true, false]);
    assert_eq!(jumpers(2, 1, Key::PadSouth), [false, true]);
}

#[test]
fn a_key_pressed_to_be_bound_reaches_no_tick_and_is_swapped_with_its_old_action() {
    let (mut game, folder) = new_game();
    tap(&mut game, Key::F1);
    game.controls().press(Key::D);
    assert_eq!(*tick(&mut game), PlayerInput::default());
    game.controls().release(Key::D);
    assert_eq!(*tick(&mut game), PlayerInput::default());
    assert!(tap(&mut game, Key::D).pressed(JUMP));

    let mut later = game_in(folder.path());
    assert!(tap(&mut later, Key::W).pressed(RIGHT));
    assert_eq!(later.bindings().keys(0, JUMP), [Key::D, Key::PadSouth]);
    later.bindings().reset();
    later.tick().unwrap();
    assert!(tap(&mut game_in(folder.path()), Key::W).pressed(JUMP));
}

#[test]
fn escape_calls_off_the_wait_for_a_key_and_is_not_seen() {
    let (mut game, _folder) = new_game();
    tap(&mut game, Key::F1);
    assert_eq!(game.bindings().listening(), Some((0, JUMP)));
    assert!(!tap(&mut game, Key::Escape).pressed(Key::Escape));
    assert!(tap(&mut game, Key::W).pressed(JUMP));
}

#[test]
fn bindings_that_the_profile_garbles_give_way_to_the_defaults() -> Result {
    let (mut game, folder) = new_game();
    (SaveFolder::at(folder.path()).profile()?).set("quadrille:bindings", &[1, 2])?;
    assert!(tap(&mut game, Key::W).pressed(JUMP));
    Ok(())
}

#[test]
fn a_replay_needs_no_bindings_and_leaves_the_viewers_alone() -> Result {
    let (mut game, _folder) = new_game();
    game.record()?;
    tap(&mut game, Key::F2);
    game.controls().send(buy(2.5))?;
    tap(&mut game, Key::J);
    let replay = Replay::from_bytes("replay", &game.recording()?.to_bytes()?)?;

    let (mut viewer, _folder) = new_game();
    viewer.bindings().bind(0, "jump", &[Key::K])?;
    viewer.play(replay)?;
    assert_eq!(viewer.check_determinism(10)?, 2);
    assert_eq!(*viewer.world().resource::<Log>()?, Log(1, 2.5));
    assert_eq!(viewer.bindings().keys(0, JUMP), [Key::K]);
    Ok(())
}

#[test]
fn messages_from_frame_arrive_once_in_order_however_many_there_are() -> Result {
    let (mut game, _folder) = new_game();
    let shop =
        |mut controls: ResMut<Controls>| (0..40u8).try_for_each(|it| controls.send(buy(it.into())));
    game.add_systems(Frame, shop)?;
    game.frame()?;
    let inputs = Vec::from_iter((0..40).map(|_| tick(&mut game)));
    let prices = inputs.iter().flat_map(|input| input.messages::<Buy>());
    assert!(prices.map(|buy| buy.price).eq((0..40u8).map(f32::from)));
    assert!(inputs.iter().all(|input| input.to_bytes().len() < 300));

    let (item, price) = ("x".repeat(300), 0.0);
    let error = game.controls().send(Buy { item, price }).unwrap_err();
    assert!(error.to_string().contains("the limit is 256"), "{error}");
    Ok(())
}

#[test]
fn a_script_works_actions_the_pointer_and_messages_for_any_player() -> Result {
    let (mut game, _folder) = new_game();
    let text = "0 press left 0.2\n0 press Left\n0 point 10 20.5\n0 Player 1 press jump\n\
                0 player 1 send buy {\"item\": \"axe #2\", \"price\": 3}\n0 send surrender # now";
    script(&mut game, text)?;
    let input = tick(&mut game);
    assert!(input.value(LEFT) == 0.2 && input.held(Key::Left) && !input.held(JUMP));
    assert_eq!(input.screen_pointer(), Some(vec2(10.0, 20.5)));
    assert_eq!(input.view(), Some(vec2(800.0, 600.0)));
    assert_eq!(input.messages::<Surrender>().count(), 1);
    assert!(input.player(1).pressed(JUMP));
    assert!(input.player(1).messages::<Buy>().eq([buy(3.0)]));
    Ok(())
}

#[test]
fn a_bad_action_player_amount_or_message_is_named_with_its_place() {
    for (text, expected) in [
        (
            "1 press jmup",
            "1:9: unknown key or action `jmup`\n  help: did you mean `jump`?",
        ),
        (
            "1 player 4 press jump",
            "1:10: expected a player from 0 to 3, found `4`",
        ),
        (
            "1 press jump 1.5",
            "1:14: expected an amount from 0 to 1, found `1.5`",
        ),
        (
            "1 point 3 NaN",
            "1:11: expected a number for y, found `NaN`",
        ),
        (
            "1 send by {}",
            "1:8: unknown message `by`\n  help: did you mean `buy`?",
        ),
        (
            "1 send buy {}",
            "1:8: bad value for `buy`: missing field `item`",
        ),
    ] {
        let error = script(&mut new_game().0, text).unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("keys.txt:{expected}")),
            "{error}"
        );
    }
}

#[test]
fn actions_that_clash_or_could_not_be_scripted_are_refused() {
    for (name, cause) in [
        ("jump", "has that name"),
        ("", "1 to 64"),
        ("a b", "letters"),
    ] {
        let error = new_game().0.add_actions([Action::new(name, &[])]);
        assert!(error.unwrap_err().to_string().contains(cause), "{name}");
    }
}

fn busy_input() -> PlayerInput {
    let (mut game, _folder) = new_game();
    game.controls().press(Key::A);
    game.controls().push(0, Key::LeftStickRight, 0.2);
    (game.controls()).point_at_screen(vec2(1.0, 2.0), vec2(640.0, 480.0));
    game.controls().turn_wheel(vec2(0.0, 1.0));
    game.controls().send(buy(0.1)).unwrap();
    tap(&mut game, Key::W).player(0).clone()
}

#[test]
fn a_prediction_is_what_the_next_tick_brings_if_nothing_is_touched() {
    let (mut game, _folder) = new_game();
    game.controls().press(Key::A);
    game.controls().push(0, Key::LeftStickRight, 0.2);
    (game.controls()).point_at_screen(vec2(1.0, 2.0), vec2(640.0, 480.0));
    tick(&mut game);
    assert_eq!(busy_input().predict_next(), *tick(&mut game));
}

#[test]
fn input_survives_its_bytes_and_damaged_bytes_are_refused_or_read_as_themselves() {
    let (input, mut rng) = (busy_input(), Pcg32::new(1, 1));
    let bytes = input.to_bytes();
    assert_eq!(PlayerInput::from_bytes(&bytes).unwrap(), input);
    assert_eq!(PlayerInput::default().to_bytes().len(), 3);
    assert!((0..bytes.len()).all(|cut| PlayerInput::from_bytes(&bytes[..cut]).is_err()));
    for _ in 0..2000 {
        let mut damaged = bytes.clone();
        damaged[rng.next_u32() as usize % bytes.len()] = rng.next_u32() as u8;
        if let Ok(read) = PlayerInput::from_bytes(&damaged) {
            assert_eq!(read, PlayerInput::from_bytes(&read.to_bytes()).unwrap());
        }
    }
}

#[test]
fn the_controls_press_an_action_whatever_it_is_bound_to() -> Result {
    let (mut game, _folder) = new_game();
    game.bindings().bind(0, JUMP, &[])?;
    game.controls().press(JUMP);
    let input = tick(&mut game);
    assert!(input.pressed(JUMP) && !input.held(Key::W));
    assert_eq!(tick(&mut game).value(JUMP), 1.0);
    game.controls().release(JUMP);
    let input = tick(&mut game);
    assert!(input.released(JUMP) && !input.held(JUMP));
    Ok(())
}
