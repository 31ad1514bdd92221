//! One ship: how it flies, fires and takes damage.

use super::*;
use crate::damage::{Armor, Shield};
use crate::effects::Flame;
use crate::flight::{TOP_SPEED, TOP_SPIN};
use crate::score::Score;
use crate::waves::Rock;

const SHIP: &str = r#"{ "name": "ship", "pilot": 0, "position": [200, 300] }"#;

#[test]
fn a_level_of_one_bare_entity_drifts_recharges_and_can_be_flown() -> Result {
    let mut game = game_of(
        r#"{ "position": [400, 200], "velocity": [30, -600],
             "shield": {"cur": 90, "max": 100, "rate": 2}, "armor": {"cur": 20, "max": 50} }"#,
    )?;
    let ship = ship_of(&game, 0).unwrap();
    game.run_ticks(119)?;
    assert!(
        get::<Position>(&game, ship)
            .0
            .abs_diff_eq(vec2(460.0, -1000.0), 0.05)
    );
    assert!((get::<Shield>(&game, ship).cur - 94.0).abs() < 0.01);
    hold(&mut game, Key::S, 240)?;
    assert_eq!(get::<Velocity>(&game, ship).0, Vec2::ZERO);
    assert_eq!(
        (
            get::<Shield>(&game, ship).cur,
            get::<Armor>(&game, ship).cur
        ),
        (100.0, 20.0)
    );
    assert_eq!(
        game.world().query_ref::<Entity, Without<Parent>>().count(),
        1
    );
    Ok(())
}

#[test]
fn thrust_burns_and_roars_up_to_the_top_speed_and_the_ship_coasts_on() -> Result {
    let mut game = game_of(SHIP)?;
    let ship = named(&game, "ship");
    let flame = game.world().query_ref::<Entity, With<Flame>>().single()?;
    let is_burning = |game: &Game| {
        [
            !game.world().has::<Hidden>(flame),
            game.world().has::<Sound>(flame),
        ]
    };
    let mut frames = Set::new();
    game.controls().press(Key::W);
    for _ in 0..90 {
        game.tick()?;
        frames.insert(get::<Sprite>(&game, flame).region);
    }
    assert_eq!((is_burning(&game), frames.len()), ([true; 2], 4));
    game.controls().release(Key::W);
    game.run_ticks(60)?;
    assert_eq!(is_burning(&game), [false; 2]);
    assert!(
        get::<Velocity>(&game, ship)
            .0
            .abs_diff_eq(vec2(TOP_SPEED, 0.0), 0.01)
    );
    Ok(())
}

#[test]
fn a_turn_takes_time_to_build_and_to_die_down() -> Result {
    let mut game = game_of(SHIP)?;
    let spin = |game: &Game| get::<AngularVelocity>(game, named(game, "ship")).0;
    hold(&mut game, Key::D, 2)?;
    assert!(-TOP_SPIN < spin(&game) && spin(&game) < 0.0);
    hold(&mut game, Key::A, 30)?;
    assert_eq!(spin(&game), TOP_SPIN);
    game.run_ticks(2)?;
    assert!(0.0 < spin(&game) && spin(&game) < TOP_SPIN);
    game.run_ticks(20)?;
    assert_eq!(spin(&game), 0.0);
    Ok(())
}

#[test]
fn four_lasers_split_an_asteroid_in_two_and_score() -> Result {
    let mut game = game_of(&format!(
        r#"[{SHIP}, {{ "is": "asteroid", "position": [500, 300] }}]"#
    ))?;
    hold(&mut game, Key::Space, 32)?;
    assert_eq!(count::<Rock>(&game), 1);
    game.run_ticks(30)?;
    assert_eq!(
        (
            count::<Rock>(&game),
            game.world().resource::<Score>()?.points
        ),
        (2, 20)
    );
    Ok(())
}

#[test]
fn a_dart_hunts_the_ship_down_and_what_the_shield_cannot_take_stays_off_the_armour() -> Result {
    let mut game = game_of(
        r#"[{ "name": "ship", "pilot": 0, "shield": { "cur": 10, "max": 10 } },
            { "name": "dart", "is": "dart", "position": [200, 100] }]"#,
    )?;
    game.run_ticks(400)?;
    let ship = named(&game, "ship");
    assert_eq!(game.world().tree().lookup("/dart"), None);
    assert_eq!(
        (
            get::<Shield>(&game, ship).cur,
            get::<Armor>(&game, ship).cur
        ),
        (10.0, 68.0)
    );
    Ok(())
}

#[test]
fn a_planet_pulls_a_ship_in_and_stops_it() -> Result {
    let mut game = game_of(&format!(
        r#"[{SHIP}, {{ "is": "ocean_planet", "position": [340, 300] }}]"#
    ))?;
    let mut furthest = 0.0_f32;
    for _ in 0..120 {
        game.tick()?;
        furthest = math::max(furthest, get::<Position>(&game, named(&game, "ship")).0.x);
    }
    assert!((furthest - (340.0 - 80.0 - 17.0)).abs() < 2.0, "{furthest}");
    Ok(())
}
