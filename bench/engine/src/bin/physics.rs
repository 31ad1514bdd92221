//! A tick of 5,000 bodies in the engine, beside a step of the same scene in bare rapier. After each
//! round every body must be in the same place in both, bit for bit.

use std::time::Duration;

use bench_engine::scenes::timed;
use bench_engine::{Round, Rounds};
use quadrille::prelude::*;
use rapier2d::prelude::{
    CoefficientCombineRule, ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
};

const BODIES: usize = 5_000;
const COLUMNS: usize = 125;
const SIDE: f32 = 12.0;
const TICKS_A_ROUND: u32 = 4;
/// The ticks over which the cost of a snapshot is averaged.
const TICKS_OF_STATE: u32 = 32;

struct Scene {
    name: &'static str,
    gravity: f32,
    spacing: f32,
    top_speed: f32,
    bounce: f32,
    /// How many more balls fly to and fro between the rows, and touch none of the others.
    runners: usize,
    /// Ticks before the first round.
    lead_in: u64,
}

const SCENES: [Scene; 4] = [
    // A heap that is still settling: many contacts.
    Scene {
        name: "physics_heap",
        gravity: -980.0,
        spacing: 16.0,
        top_speed: 40.0,
        bounce: 0.0,
        runners: 0,
        lead_in: 60,
    },
    // Bodies that fly and bounce: few contacts, which begin and end all the time.
    Scene {
        name: "physics_gas",
        gravity: 0.0,
        spacing: 40.0,
        top_speed: 150.0,
        bounce: 1.0,
        runners: 0,
        lead_in: 60,
    },
    // Nothing moves, so rapier does nothing, and what is left is the engine's look for changes.
    Scene {
        name: "physics_asleep",
        gravity: 0.0,
        spacing: 40.0,
        top_speed: 0.0,
        bounce: 0.0,
        runners: 0,
        lead_in: 60,
    },
    // Most of a level is at rest, and a few things move.
    Scene {
        name: "physics_few_awake",
        gravity: 0.0,
        spacing: 40.0,
        top_speed: 0.0,
        bounce: 1.0,
        runners: 50,
        lead_in: 60,
    },
];

impl Scene {
    /// The middle and the size of each side of the room.
    fn walls(&self) -> [(Vec2, Vec2); 4] {
        let room = vec2(COLUMNS as f32, (BODIES / COLUMNS) as f32) * self.spacing;
        let (level, upright) = (vec2(room.x - 1.0, 40.0), vec2(40.0, room.y - 1.0));
        [
            (vec2(room.x / 2.0, -20.0), level),
            (vec2(room.x / 2.0, room.y + 20.0), level),
            (vec2(-20.0, room.y / 2.0), upright),
            (vec2(room.x + 20.0, room.y / 2.0), upright),
        ]
    }

    /// Each body's position and velocity, and whether it is a ball or a box.
    fn bodies(&self) -> impl Iterator<Item = (Vec2, Vec2, bool)> {
        (0..BODIES).flat_map(|index| {
            let cell = vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32);
            let velocity = Rotation(index as f32 * 2.4).direction() * self.top_speed;
            let body = ((cell + 0.5) * self.spacing, velocity, index % 2 == 0);
            // The runners are spread among the rest in memory too.
            let lane = vec2(cell.x + 0.5, cell.y.max(1.0)) * self.spacing;
            let runner = (lane, vec2(150.0, 0.0), true);
            let has_runner = index * self.runners % BODIES < self.runners;
            [body].into_iter().chain(has_runner.then_some(runner))
        })
    }

    fn in_engine(&self) -> Result<(Game, Vec<Entity>)> {
        let app = App::new(self.name).resource(Gravity::new(0.0, self.gravity));
        let mut game = app.start()?;
        game.set_threads(1);
        let world = game.world_mut();
        for (middle, size) in self.walls() {
            world.spawn((Position(middle), Body::Fixed, Collider::Box(size)));
        }
        let bodies = self.bodies().map(|(position, velocity, is_ball)| {
            let collider = match is_ball {
                true => Collider::Circle(SIDE / 2.0),
                false => Collider::Box(Vec2::splat(SIDE)),
            };
            let motion = (Position(position), Velocity(velocity));
            world.spawn((motion, Body::Dynamic, collider, Bounce(self.bounce)))
        });
        let bodies = bodies.collect();
        game.run_ticks(self.lead_in)?;
        Ok((game, bodies))
    }

    /// With the engine's settings, but with no contact events.
    fn in_rapier(&self) -> (PhysicsWorld, Vec<RigidBodyHandle>) {
        const METRE: f32 = 50.0;
        let mut world = PhysicsWorld::new();
        world.gravity = vec2(0.0, self.gravity);
        world.integration_parameters.length_unit = METRE;
        world.integration_parameters.normalized_max_linear_velocity = 100_000.0 / METRE;
        let mut add = |body: RigidBodyBuilder, collider: ColliderBuilder| {
            let mut body = body.allow_fast_rotation(true).build();
            let still = (self.gravity.abs() * 0.02).clamp(0.001, 2.0);
            body.activation_mut().normalized_linear_threshold = still / 2.0 / METRE;
            let collider = collider
                .friction_combine_rule(CoefficientCombineRule::GeometricMean)
                .restitution_combine_rule(CoefficientCombineRule::Max);
            world.insert(body, collider).0
        };
        for (middle, size) in self.walls() {
            let collider = ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0);
            add(RigidBodyBuilder::fixed().translation(middle), collider);
        }
        let bodies = self.bodies().map(|(position, velocity, is_ball)| {
            let collider = match is_ball {
                true => ColliderBuilder::ball(SIDE / 2.0),
                false => ColliderBuilder::cuboid(SIDE / 2.0, SIDE / 2.0),
            };
            let body = RigidBodyBuilder::dynamic().translation(position);
            add(body.linvel(velocity), collider.restitution(self.bounce))
        });
        let bodies = bodies.collect();
        // The engine takes new bodies in with a step of no time.
        world.integration_parameters.dt = 0.0;
        world.step();
        world.integration_parameters.dt = 1.0 / 60.0;
        (0..self.lead_in).for_each(|_| world.step());
        (world, bodies)
    }

    fn compare(&self) -> Result {
        let ((mut game, entities), (mut bare, handles)) = (self.in_engine()?, self.in_rapier());
        let engine = || {
            let mut time = Duration::ZERO;
            timed(&mut time, || game.run_ticks(TICKS_A_ROUND.into()))?;
            let positions = entities
                .iter()
                .filter_map(|&it| game.world().get::<Position>(it));
            Ok(round(time, positions.map(|position| position.0)))
        };
        let rapier = || {
            let mut time = Duration::ZERO;
            timed(&mut time, || (0..TICKS_A_ROUND).for_each(|_| bare.step()));
            Ok(round(
                time,
                handles.iter().map(|&it| bare.bodies[it].translation()),
            ))
        };
        let rounds = Rounds::default().entry("rapier", rapier);
        rounds.entry("Quadrille", engine).print(self.name)?;
        self.print_costs_of_state(&mut game)
    }

    /// Physics puts off some of the work of a snapshot or a restore until a later tick. So each
    /// cost is what it adds to a run of ticks, and not the time of the call.
    fn print_costs_of_state(&self, game: &mut Game) -> Result {
        let ways: [fn(&mut Game) -> Result; 4] = [
            |game| game.tick(),
            |game| {
                let _kept = game.snapshot()?;
                game.tick()
            },
            |game| {
                std::hint::black_box(game.checksum()?);
                game.tick()
            },
            |game| {
                let snapshot = game.snapshot()?;
                game.tick()?;
                game.restore(&snapshot)?;
                game.tick()
            },
        ];
        let (start, mut times) = (game.snapshot()?, [const { Vec::new() }; 4]);
        for _ in 0..3 {
            for (way, times) in ways.iter().zip(&mut times) {
                game.restore(&start)?;
                way(game)?;
                let mut time = Duration::ZERO;
                timed(&mut time, || {
                    (0..TICKS_OF_STATE).try_for_each(|_| way(game))
                })?;
                times.push((time / TICKS_OF_STATE).as_secs_f64() * 1e6);
            }
        }
        let [tick, copied, hashed, rolled_back] = times.map(|mut list| {
            list.sort_by(f64::total_cmp);
            list[list.len() / 2]
        });
        let (snapshot, checksum) = (copied - tick, hashed - copied);
        let (restore, size) = (
            rolled_back - copied - tick,
            game.save()?.to_bytes().len() / 1000,
        );
        println!(
            "| `{}` state | snapshot {snapshot:.0} µs | checksum {checksum:.0} µs; restore {restore:.0} µs; save {size} kB; ends at {:016x} |",
            self.name,
            game.checksum()?
        );
        Ok(())
    }
}

fn round(time: Duration, positions: impl Iterator<Item = Vec2>) -> Round {
    let numbers = positions.flat_map(|position| position.to_array());
    Round {
        time: time / TICKS_A_ROUND,
        check: numbers.fold(0, |sum, it| sum.wrapping_mul(31) ^ u64::from(it.to_bits())),
    }
}

/// Runs the scenes whose names hold the argument, or all.
fn main() -> Result {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    let mut scenes = SCENES.iter().filter(|scene| scene.name.contains(&wanted));
    scenes.try_for_each(Scene::compare)
}
