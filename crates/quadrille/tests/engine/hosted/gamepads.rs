//! Which player a pad belongs to, its dead zone, and its rumble.

use quadrille::plugin::Rollback;

use super::*;

const RIGHT: Action = Action::new("right", &[Key::LeftStickRight]);
const UP: Action = Action::new("up", &[Key::LeftStickUp]);
const FIRE: Action = Action::new("fire", &[Key::PadSouth]);
const PRESS: PadEvent = PadEvent::Button(Key::PadSouth, 1.0);

fn for_players(players: usize, app: App, folder: &Folder) -> Result<Hosted> {
    let mut hosted = Hosted::new(app.actions([RIGHT, UP, FIRE]), folder)?;
    hosted.game.bindings().set_players(players);
    hosted.game.bindings().set_dead_zone(0.2);
    hosted.frame(0)?;
    Ok(hosted)
}

/// The input after these events, each with its pad's id.
fn after(hosted: &mut Hosted, events: &[(usize, PadEvent)]) -> Input {
    for &(id, event) in events {
        hosted.driver.report_pad(&mut hosted.game, id, event);
    }
    hosted.game.take_input().unwrap()
}

fn tilt(x: f32, y: f32) -> [(usize, PadEvent); 2] {
    [(0, x), (1, y)].map(|(axis, to)| (7, PadEvent::Stick { stick: 0, axis, to }))
}

fn rumble(hosted: &mut Hosted, rumble: Rumble) -> Result<Vec<Call>> {
    hosted.game.transients_mut().send(rumble);
    hosted.frame(0)
}

#[test]
fn a_stick_rests_in_a_round_dead_zone_and_has_its_whole_range_outside_it() -> Result {
    let folder = Folder::with(&[]);
    let mut hosted = for_players(2, app(), &folder)?;
    for (x, y, expected) in [
        (0.13, 0.13, [0.0, 0.0]),
        (0.6, 0.0, [0.5, 0.0]),
        (0.1, 0.995, [0.1, 1.0]),
        (1.0, 1.0, [0.71, 0.71]),
        (f32::NAN, 0.0, [0.0, 0.0]),
    ] {
        let input = after(&mut hosted, &tilt(x, y));
        let found = Vec2::new(input.value(RIGHT), input.value(UP));
        assert!(
            found.abs_diff_eq(expected.into(), 0.01),
            "{x}, {y}: {found}"
        );
    }
    Ok(())
}

#[test]
fn an_unplugged_pad_lets_go_and_the_next_one_takes_its_player() -> Result {
    let firing = |input: Input| [0, 1].map(|player| input.player(player).held(FIRE));
    let folder = Folder::with(&[]);
    let hosted = &mut for_players(2, app(), &folder)?;
    after(hosted, &tilt(1.0, 0.0));
    assert_eq!(firing(after(hosted, &[(7, PRESS), (3, PRESS)])), [true; 2]);
    let input = after(hosted, &[(7, PadEvent::Unplugged)]);
    assert!(input.released(FIRE) && input.released(RIGHT) && input.value(RIGHT) == 0.0);
    assert_eq!(firing(input), [false, true]);
    let again = after(hosted, &[(9, PadEvent::Plugged), (9, PRESS)]);
    assert_eq!(firing(again), [true; 2]);
    Ok(())
}

#[test]
fn a_rumble_goes_to_the_pad_that_its_player_used_last() -> Result {
    let folder = Folder::with(&[]);
    let hosted = &mut for_players(2, app(), &folder)?;
    after(hosted, &[7, 8, 9].map(|id| (id, PadEvent::Plugged)));
    let to = |player| Rumble::new(player, 0.5, 1.0);
    let felt_by = |pad| [Call::Vibrate(pad, [0.5; 2], 1000)];
    assert_eq!(rumble(hosted, to(0))?, felt_by(7));
    assert_eq!(rumble(hosted, to(1))?, felt_by(8));
    after(hosted, &[(9, PRESS)]);
    assert_eq!(rumble(hosted, to(0))?, felt_by(9));
    assert_eq!(rumble(hosted, to(2))?, []);
    assert_eq!(rumble(hosted, to(usize::MAX))?, []);
    Ok(())
}

#[test]
fn each_motor_follows_the_strongest_rumble_within_the_limits() -> Result {
    let folder = Folder::with(&[]);
    let hosted = &mut for_players(1, app(), &folder)?;
    after(hosted, &[(7, PadEvent::Plugged)]);
    assert_eq!(rumble(hosted, Rumble::new(0, 1.0, f32::NAN))?, []);
    let hum = Rumble::new(0, 0.0, f32::INFINITY).with_motors(f32::NAN, 0.25);
    assert_eq!(rumble(hosted, hum)?, [Call::Vibrate(7, [0.0, 0.25], 5000)]);
    let thud = Rumble::new(0, 0.0, 0.5).with_motors(9.0, -1.0);
    assert_eq!(rumble(hosted, thud)?, [Call::Vibrate(7, [1.0, 0.25], 5000)]);
    assert_eq!(hosted.frame(500)?, [Call::Vibrate(7, [0.0, 0.25], 4500)]);
    assert_eq!(hosted.frame(5000)?, []);
    Ok(())
}

#[test]
fn in_a_match_only_the_local_players_rumble_is_felt_and_only_once() -> Result {
    let crash = |mut rumbles: EventWriter<Rumble>| {
        rumbles.send(Rumble::new(0, 1.0, 1.0));
        rumbles.send(Rumble::new(1, 0.5, 1.0));
    };
    let folder = Folder::with(&[]);
    let hosted = &mut for_players(1, app().systems(Tick, crash), &folder)?;
    after(hosted, &[(7, PadEvent::Plugged)]);
    hosted.game.begin_predicting()?;
    hosted.game.set_local_player(1);
    hosted.game.predict(Input::default())?;
    assert_eq!(hosted.frame(0)?, [Call::Vibrate(7, [0.5; 2], 1000)]);
    hosted.game.roll_back(0)?;
    hosted.game.predict(Input::default())?;
    assert_eq!(hosted.frame(0)?, []);
    Ok(())
}
