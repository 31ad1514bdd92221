//! Each power-up: the component that it moves, what follows from that, and its end.

use super::*;
use crate::damage::{Armor, Shield};
use crate::enemies::Hunter;
use crate::flight::PlayerSteering;
use crate::power_ups::{MORTAL_ARMOR, PowerUp, SECONDS};

const TICKS: u64 = SECONDS as u64 * 60;

/// A ship at the origin, facing right, with one other thing.
fn with(other: &str) -> Result<(Game, Entity, Entity)> {
    let game = game_of(&format!(
        r#"[{{ "name": "ship", "pilot": 0 }}, {{ "name": "other", {other} }}]"#
    ))?;
    let (ship, other) = (named(&game, "ship"), named(&game, "other"));
    Ok((game, ship, other))
}

fn pick_up(game: &mut Game, prefab: &str) -> Result {
    let place = *get::<Position>(game, named(game, "ship"));
    let power_up = game.world_mut().spawn_prefab(prefab, place)?;
    game.run_ticks(2)?;
    assert!(!game.world().has::<PowerUp>(power_up));
    Ok(())
}

#[test]
fn an_invisible_ship_has_no_sprite_and_is_not_hunted_until_it_reappears() -> Result {
    let (mut game, ship, gunner) = with(r#""is": "gunner", "position": [300, 0]"#)?;
    let sprite = *get::<Sprite>(&game, ship);
    assert_eq!(get::<Hunter>(&game, gunner).prey, Some(ship));
    pick_up(&mut game, "invisibility")?;
    for _ in 0..TICKS - 5 {
        assert!(!game.world().has::<Sprite>(ship) && count::<crate::weapons::Shot>(&game) == 0);
        game.tick()?;
    }
    assert_eq!(get::<Hunter>(&game, gunner).prey, None);
    game.run_ticks(10)?;
    assert_eq!(
        (
            *get::<Sprite>(&game, ship),
            get::<Hunter>(&game, gunner).prey
        ),
        (sprite, Some(ship))
    );
    Ok(())
}

#[test]
fn a_ghost_has_no_collider_and_a_rock_passes_through_until_it_is_solid_again() -> Result {
    let (mut game, ship, rock) =
        with(r#""is": "stone", "position": [100, 0], "velocity": [-150, 0]"#)?;
    let is_untouched = |game: &Game| get::<Shield>(game, ship).cur == get::<Shield>(game, ship).max;
    pick_up(&mut game, "ghost")?;
    game.run_ticks(60)?;
    assert!(!game.world().has::<Collider>(ship) && is_untouched(&game));
    assert!(get::<Position>(&game, rock).0.x < -40.0);
    game.run_ticks(TICKS)?;
    game.world_mut().insert(rock, Position::new(100.0, 0.0))?;
    game.run_ticks(60)?;
    assert!(game.world().has::<Collider>(ship) && !is_untouched(&game));
    Ok(())
}

#[test]
fn a_warden_shrugs_off_lasers_until_mortality_gives_it_armour() -> Result {
    let pinned = r#""is": "warden", "position": [200, 0], "hunter": { "speed": 0 }, "gun": null"#;
    let (mut game, _, warden) = with(pinned)?;
    hold(&mut game, Key::Space, 420)?;
    assert!(game.world().has::<Hunter>(warden) && !game.world().has::<Armor>(warden));
    assert_eq!(count::<PowerUp>(&game), 1, "its cure is on offer");
    game.run_ticks(30)?;
    pick_up(&mut game, "mortality")?;
    assert_eq!(get::<Armor>(&game, warden).cur, MORTAL_ARMOR);
    hold(&mut game, Key::Space, 420)?;
    assert_eq!(count::<Hunter>(&game), 0);
    Ok(())
}

#[test]
fn mind_control_swaps_the_ais_steering_for_the_players_and_back() -> Result {
    let (mut game, _, enemy) = with(r#""is": "gunner", "position": [0, 400]"#)?;
    let steering = |game: &Game| {
        let world = game.world();
        [
            world.has::<Steering>(enemy),
            world.has::<Arrive>(enemy),
            world.has::<PlayerSteering>(enemy),
        ]
    };
    assert_eq!(steering(&game), [true, true, false]);
    pick_up(&mut game, "mind_control")?;
    assert_eq!(steering(&game), [false, false, true]);
    let before = get::<Rotation>(&game, enemy).direction();
    hold(&mut game, Key::A, 20)?;
    let heading = get::<Rotation>(&game, enemy).direction();
    assert!(before.angle_to(heading) > 1.0);
    hold(&mut game, Key::Space, 12)?;
    let shots = game
        .world()
        .query_ref::<(&crate::weapons::Shot, &Position), ()>();
    assert!(
        shots
            .iter()
            .any(|(shot, at)| shot.is_by_player && at.0.y > 300.0)
    );
    game.run_ticks(TICKS)?;
    assert_eq!(steering(&game), [true, true, false]);
    Ok(())
}

#[test]
fn a_hint_takes_the_place_of_the_one_before() -> Result {
    let (mut game, ..) = with(r#""position": [300, 0]"#)?;
    pick_up(&mut game, "invisibility")?;
    pick_up(&mut game, "ghost")?;
    assert_eq!(labels(&game), ["Ghost: nothing can touch you"]);
    Ok(())
}
