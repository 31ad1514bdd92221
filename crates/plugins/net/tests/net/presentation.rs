use glam::vec2;
use quadrille_draw_list::{Color, DrawList};
use quadrille_ecs::prelude::*;
use quadrille_input::Input;
use quadrille_particles::Emitter;
use quadrille_runtime::{Frame, Tick, Time};
use quadrille_space::{Position, Size, Velocity};

use crate::duel::{Expired, FIRE, Say, duel, duel_by};
use crate::rig::Rig;

/// The tick, and something that a wrong guess gets wrong.
#[event(shown_by = 0)]
struct Chime(u64, bool);

#[resource(transient)]
#[derive(Default)]
struct Heard(Vec<u64>, usize);

#[test]
fn presentation_gets_each_event_once_however_often_its_tick_is_run() {
    fn chime(time: Res<Time>, input: Res<Input>, mut chimes: EventWriter<Chime>) {
        chimes.send(Chime(
            time.tick(),
            input.players().iter().all(|it| it.held(FIRE)),
        ));
    }
    fn listen(chimes: EventReader<Chime>, expired: EventReader<Expired>, mut heard: ResMut<Heard>) {
        heard.0.extend(chimes.iter().map(|chime| chime.0));
        heard.1 += expired.iter().count();
    }
    let mut rig = Rig::new(100, 5);
    for _ in 0..2 {
        let mut game = duel(&rig, 2, 120);
        game.world_mut().insert_resource(Heard::default());
        game.add_systems(Tick, chime).unwrap();
        game.add_systems(Frame, listen).unwrap();
        rig.add(game, rig.player_of(2));
    }
    rig.finish();
    let shots = crate::duel::script(2, 115).matches("press").count();
    for machine in &rig.machines {
        let heard = machine.game.world().resource::<Heard>().unwrap();
        assert!(machine.network().rolled_back_ticks() > 20);
        assert_eq!(heard.0, Vec::from_iter(0..120));
        assert!(heard.1.abs_diff(shots) <= 1, "{} of {shots}", heard.1);
    }
}

fn quads(rig: &mut Rig) -> DrawList {
    let mut list = DrawList::default();
    rig.machines[0]
        .game
        .draw(vec2(800.0, 600.0), &mut list)
        .unwrap();
    list
}

#[test]
fn burst_of_a_spawned_emitter_is_shown_once() {
    fn explode(time: Res<Time>, input: Res<Input>, mut commands: Commands) {
        // A dud that only the true input spawns, and that takes the id of the explosion.
        if time.tick() == 29 && input.player(1).messages::<Say>().count() > 0 {
            commands.spawn((Position::default(), Emitter::burst(0)));
        }
        if time.tick() == 30 {
            let mut emitter = Emitter::default();
            (emitter.burst, emitter.rate, emitter.life, emitter.speed) =
                (10, 0.0, [9.0; 2], [1.0; 2]);
            commands.spawn((Position::new(400.0, 300.0), emitter));
        }
    }
    // The other player's words are guessed wrong in ticks on either side of the explosion.
    let script =
        String::from_iter((20..40).map(|tick| format!("{tick} player 1 send say \"a\"\n")));
    let mut rig = Rig::new(100, 0);
    for _ in 0..2 {
        let mut game = duel_by(&rig, &script, 70);
        game.add_systems(Tick, explode).unwrap();
        rig.add(game, rig.player_of(2).with_notices(false));
    }
    rig.finish();
    assert_eq!(quads(&mut rig).quads().len(), 10);
}

#[test]
fn steady_mover_is_never_drawn_going_back_through_rollbacks_and_stalls() {
    let mut rig = Rig::new(130, 10);
    for _ in 0..2 {
        let mut game = duel(&rig, 2, 200);
        game.world_mut()
            .resource_mut::<Time>()
            .unwrap()
            .set_rate(47.0)
            .unwrap();
        let mover = (
            Position::default(),
            Velocity::new(47.0, 0.0),
            Size::new(9.0, 9.0),
            Color::RED,
        );
        game.world_mut().spawn(mover);
        rig.add(
            game,
            rig.player_of(2).with_prediction(5).with_notices(false),
        );
    }
    let places = Vec::from_iter((0..330).map(|_| {
        rig.run(1.0 / 60.0);
        quads(&mut rig).quads()[0].corner[0]
    }));
    assert!(places.is_sorted(), "{places:?}");
    assert!(
        places
            .iter()
            .filter(|x| (0.1..0.9).contains(&x.fract()))
            .count()
            > 60
    );
}
