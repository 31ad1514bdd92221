//! Rebinding with several players at one keyboard.

use quadrille_ecs::prelude::*;
use quadrille_testing::prelude::*;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;
use tempfile::TempDir;

use crate::actions::Machine;

const JUMP: Action = Action::new("jump", &[Key::W, Key::Up]).for_player(1, &[Key::Up]);
const DUCK: Action = Action::new("duck", &[Key::S]).for_player(1, &[Key::Down]);
/// Player 1 has this only on their pad.
const FIRE: Action = Action::new("fire", &[Key::F, Key::PadSouth]);

fn game_of(players: usize) -> (Game, TempDir) {
    let (mut game, folder) = (
        quadrille_testing::game("rebinding"),
        TempDir::new().unwrap(),
    );
    game.set_platform(Machine(folder.path().into()));
    game.add_actions([JUMP, DUCK, FIRE]).unwrap();
    game.bindings().set_players(players);
    (game, folder)
}

/// Taps a key, and gives each player's actions that it presses.
fn tap(game: &mut Game, key: Key) -> Vec<(usize, &'static str)> {
    game.controls().press(key);
    game.controls().release(key);
    let input = game.take_input().unwrap();
    let all = (0..4).flat_map(|player| [JUMP, DUCK, FIRE].map(|action| (player, action.name())));
    Vec::from_iter(all.filter(|&(player, action)| input.player(player).pressed(action)))
}

fn listen(game: &mut Game, player: usize, action: Action, key: Key) -> Result {
    game.bindings().listen(player, action)?;
    assert_eq!(tap(game, key), []);
    Ok(())
}

fn bind(game: &mut Game, player: usize, action: Action, key: Key) -> Result {
    game.bindings().bind(player, action, &[key])
}

#[test]
fn another_players_key_is_swapped_whether_or_not_they_have_joined() -> Result {
    for rebind in [listen, bind] {
        for players in [1, 2] {
            for (player, key) in [(0, Key::Down), (1, Key::S)] {
                let (mut game, _folder) = game_of(players);
                rebind(&mut game, player, DUCK, key)?;
                game.bindings().set_players(2);
                assert_eq!(tap(&mut game, Key::Down), [(0, "duck")]);
                assert_eq!(tap(&mut game, Key::S), [(1, "duck")]);
            }
        }
    }
    Ok(())
}

#[test]
fn with_no_key_to_give_in_exchange_another_players_only_key_is_refused() -> Result {
    let (mut game, _folder) = game_of(2);
    let error = bind(&mut game, 1, FIRE, Key::S).unwrap_err().to_string();
    assert!(
        error.contains("leave `duck` of player 0 with no key"),
        "{error}"
    );
    listen(&mut game, 1, FIRE, Key::S)?;
    assert_eq!(game.bindings().listening(), Some((1, FIRE)));
    tap(&mut game, Key::Enter);
    assert_eq!(tap(&mut game, Key::Enter), [(1, "fire")]);
    assert_eq!(tap(&mut game, Key::S), [(0, "duck")]);
    Ok(())
}

#[test]
fn a_lone_player_keeps_the_keys_that_a_second_would_take() -> Result {
    let (mut game, _folder) = game_of(2);
    game.bindings().bind(0, DUCK, &[Key::X, Key::Down])?;
    listen(&mut game, 0, JUMP, Key::PadNorth)?;
    assert_eq!(tap(&mut game, Key::Down), [(1, "duck")]);
    game.bindings().set_players(1);
    assert_eq!(tap(&mut game, Key::Down), [(0, "duck")]);
    assert_eq!(tap(&mut game, Key::Up), [(0, "jump")]);
    Ok(())
}

#[test]
fn no_rebinding_takes_the_last_working_key_of_another_player() -> Result {
    let keys = [
        Key::W,
        Key::Up,
        Key::S,
        Key::Down,
        Key::F,
        Key::A,
        Key::B,
        Key::C,
    ];
    let working = |game: &mut Game| Vec::from_iter(keys.into_iter().flat_map(|key| tap(game, key)));
    let mut rng = Pcg32::new(1, 1);
    let mut pick = |count: usize| rng.next_u32() as usize % count;
    let mut outcomes = [0; 2];
    for _ in 0..20 {
        let (mut game, _folder) = game_of(4);
        for _ in 0..15 {
            let (player, action, key) = (pick(4), [JUMP, DUCK, FIRE][pick(3)], keys[pick(8)]);
            let before = working(&mut game);
            let outcome = [listen, bind][pick(2)](&mut game, player, action, key);
            let is_refused = outcome.is_err() || game.bindings().listening().is_some();
            tap(&mut game, Key::Escape);
            let after = working(&mut game);
            match is_refused {
                true => assert_eq!(after, before),
                false => assert!(tap(&mut game, key).contains(&(player, action.name()))),
            }
            let mut others = before.iter().filter(|control| control.0 != player);
            assert!(others.all(|it| after.contains(it)), "{before:?}, {after:?}");
            outcomes[usize::from(is_refused)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 30), "{outcomes:?}");
    Ok(())
}
