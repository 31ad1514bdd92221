//! A game is played, saved and patched at random, release after release, beside a plain model of
//! what the player has earned and what the content says.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;

use super::releases::*;
use super::*;

/// What each counting system has counted, and the last number of its random stream.
#[resource(name = "tallies")]
#[derive(Default)]
struct Tallies(Map<usize, (u32, u64)>);

impl Tallies {
    fn count(&mut self, system: usize, runs: &mut u32, rng: &mut Rng) {
        *runs += 1;
        self.0.insert(system, (*runs, rng.u64()));
    }
}

macro_rules! counters {
    ($($module:ident $number:literal)*) => {$(
        mod $module {
            use super::*;

            pub fn update(mut runs: Local<u32>, mut rng: Rng, mut tallies: ResMut<Tallies>) {
                tallies.count($number, &mut runs, &mut rng);
            }
        }
    )*};
}
counters!(mining 0 fishing 1 farming 2);

const SYSTEMS: usize = 5;

fn with_counter(app: App, number: usize) -> App {
    match number {
        0 => app.systems(Tick, mining::update),
        1 => app.systems(Tick, fishing::update),
        2 => app.systems(Tick, farming::update),
        3 => app.systems(
            Tick,
            |mut runs: Local<u32>, mut rng: Rng, mut all: ResMut<Tallies>| {
                all.count(3, &mut runs, &mut rng);
            },
        ),
        _ => app.systems(
            Tick,
            |_: Res<Time>, mut all: ResMut<Tallies>, mut rng: Rng, mut runs: Local<u32>| {
                all.count(4, &mut runs, &mut rng);
            },
        ),
    }
}

/// The bank's takings in pence, which it keeps in a `Local`.
#[resource(name = "banked")]
#[derive(Default)]
struct Banked(u32);

fn with_bank(app: App, is_new: bool) -> App {
    if is_new {
        fn bank(mut takings: Local<new::Takings>, mut shown: ResMut<Banked>) {
            takings.pence += 100;
            shown.0 = takings.pence;
        }
        return app.systems(Tick, bank);
    }
    fn bank(mut takings: Local<old::Takings>, mut shown: ResMut<Banked>) {
        takings.pounds += 1;
        shown.0 = takings.pounds * 100;
    }
    app.systems(Tick, bank)
}

struct Coin {
    x: u32,
    name: Option<String>,
    is_taken: bool,
    is_in_level: bool,
    /// Where play has put it, and how much harm play has given it.
    moved_to: Option<u32>,
    own_harm: Option<u32>,
}

#[derive(Default)]
struct Model {
    has_new_types: bool,
    /// The counting systems in order, each with its runs.
    systems: Vec<(usize, u32)>,
    ticks: u32,
    /// Those that code has spawned are in no level.
    coins: Vec<Coin>,
    last_x: u32,
    harm: u32,
    first_pounds: u32,
    max_vigor: u32,
    /// What play has made of the hero's.
    pounds: Option<u32>,
    vigor: Option<u32>,
}

struct Trial {
    dice: Pcg32,
    model: Model,
    folder: Folder,
}

impl Coin {
    fn place(&self) -> u32 {
        self.moved_to.unwrap_or(self.x)
    }
}

impl Model {
    fn new_x(&mut self) -> u32 {
        self.last_x += 1;
        self.last_x
    }

    fn new_coin(&mut self, is_named: bool, is_in_level: bool) -> Coin {
        let x = self.new_x();
        Coin {
            name: is_named.then(|| format!("coin {x}")),
            is_taken: false,
            moved_to: None,
            own_harm: None,
            is_in_level,
            x,
        }
    }

    fn level(&self) -> String {
        let coins = self.coins.iter().filter(|it| it.is_in_level).map(|coin| {
            let name =
                (coin.name.as_ref()).map_or(String::new(), |it| format!(r#""name": "{it}","#));
            format!(
                r#", {{ {name} "is": "coin", "position": [{}, 0] }}"#,
                coin.x
            )
        });
        let money = match (self.has_new_types, self.first_pounds) {
            (true, pounds) => format!(r#""purse<u32>": {{ "pence": {} }}"#, pounds * 100),
            (false, pounds) => format!(r#""wallet<u32>": {{ "pounds": {pounds}, "lint": 1 }}"#),
        };
        let (harm, max, coins) = (self.harm, self.max_vigor, String::from_iter(coins));
        format!(
            r#"{{ "prefabs": {{ "coin": {{ "harm": {harm}, "position": [0, 0], "children": [{{ "name": "glint" }}] }} }}, "entities": [
                {{ "name": "hero", {money}, "vigor": {{ "now": {max}, "max": {max} }} }} {coins} ] }}"#
        )
    }
}

impl Trial {
    fn below(&mut self, count: usize) -> usize {
        self.dice.next_u32() as usize % count
    }

    fn pick_coin(&mut self, may_be: impl Fn(&Coin) -> bool) -> Option<usize> {
        let coins = &self.model.coins;
        let places = Vec::from_iter((0..coins.len()).filter(|&it| may_be(&coins[it])));
        places.get(self.below(places.len().max(1))).copied()
    }

    fn release(&self) -> Result<Game> {
        self.folder.write("level.json", self.model.level());
        let is_new = self.model.has_new_types;
        let app = with_bank(with_types(self.folder.app(), is_new), is_new);
        let app = (self.model.systems.iter()).fold(app, |app, it| with_counter(app, it.0));
        let app = app.resource(Tallies::default()).resource(Banked(0));
        app.level("level.json").start()
    }

    fn tick(&mut self, game: &mut Game) -> Result {
        self.model.ticks += 1;
        self.model.systems.iter_mut().for_each(|it| it.1 += 1);
        game.tick()
    }

    fn play(&mut self, game: &mut Game) -> Result {
        let (choice, coin) = (self.below(7), self.pick_coin(|it| !it.is_taken));
        let (hero, fresh) = (at(game, "/hero"), self.model.new_x());
        let (model, world) = (&mut self.model, game.world_mut());
        let coin = coin.map(|place| {
            let all = world.query_ref::<(Entity, &Position), With<Harm>>();
            let x = model.coins[place].place() as f32;
            (place, all.iter().find(|it| it.1.0.x == x).unwrap().0)
        });
        match (choice, coin) {
            (0, Some((place, entity))) => {
                model.coins[place].is_taken = true;
                world.despawn(entity)?;
            }
            (1, Some((place, entity))) => {
                model.coins[place].moved_to = Some(fresh);
                world.insert(entity, Position::new(fresh as f32, 0.0))?;
            }
            (2, Some((place, entity))) => {
                model.coins[place].own_harm = Some(1000 + fresh);
                world.insert(entity, Harm(1000 + fresh))?;
            }
            (3, _) => {
                let coin = model.new_coin(false, false);
                world.spawn_prefab("coin", Position::new(coin.x as f32, 0.0))?;
                model.coins.push(coin);
            }
            (4, _) => {
                let pounds = *model.pounds.insert(1000 + fresh);
                match world.get_mut::<old::Wallet<u32>>(hero) {
                    Some(wallet) => wallet.pounds = pounds,
                    None => world.get_mut::<new::Purse<u32>>(hero).unwrap().pence = pounds * 100,
                }
            }
            (5, _) => world.get_mut::<Vigor>(hero).unwrap().now = *model.vigor.insert(1000 + fresh),
            _ => {}
        }
        self.tick(game)
    }

    fn patch_content(&mut self) {
        let (fresh, harm) = (self.model.new_x(), self.model.harm);
        for value in 0..3 {
            if self.below(2) == 0 {
                let model = &mut self.model;
                *[
                    &mut model.harm,
                    &mut model.first_pounds,
                    &mut model.max_vigor,
                ][value] = fresh;
            }
        }
        // One change at a time, as a coin with no name that goes while another comes has moved.
        match (self.below(4), self.pick_coin(|it| it.is_in_level)) {
            (0, Some(place)) => self.model.coins[place].x = fresh,
            (1, Some(place)) => {
                let coin = &mut self.model.coins[place];
                coin.is_in_level = false;
                coin.is_taken |= coin.moved_to.is_none() && coin.own_harm.is_none();
                // Out of the level, nothing ties it to the prefab.
                coin.own_harm.get_or_insert(harm);
            }
            (2, _) => self.add_coin(),
            _ => {}
        }
    }

    fn add_coin(&mut self) {
        let (is_named, place) = (self.below(2) == 0, self.below(self.model.coins.len() + 1));
        let coin = self.model.new_coin(is_named, true);
        self.model.coins.insert(place, coin);
    }

    /// A system that comes while its like goes counts as that one, so each patch does one or the other.
    fn patch_systems(&mut self) {
        let (is_adding, count) = (self.below(3) > 0, self.below(3));
        for _ in 0..count {
            let number = self.below(SYSTEMS);
            let place = self.below(self.model.systems.len() + 1);
            let systems = &mut self.model.systems;
            match (is_adding, systems.iter().position(|it| it.0 == number)) {
                (true, None) => systems.insert(place, (number, 0)),
                (false, Some(place)) => _ = systems.remove(place),
                (_, Some(from)) => systems.swap(from, place.saturating_sub(1)),
                (false, None) => {}
            }
        }
    }

    fn check(&self, game: &mut Game) -> Result {
        let model = &self.model;
        let coins = model.coins.iter().filter(|it| !it.is_taken);
        let mut coins =
            Vec::from_iter(coins.map(|it| (it.place(), it.own_harm.unwrap_or(model.harm))));
        coins.sort_unstable();
        assert_eq!(dangers(game), coins);
        assert_eq!(game.world().tree().glob("/*/glint").len(), coins.len());

        let (hero, world) = (at(game, "/hero"), game.world());
        let pence = match model.has_new_types {
            true => world.get::<new::Purse<u32>>(hero).unwrap().pence,
            false => world.get::<old::Wallet<u32>>(hero).unwrap().pounds * 100,
        };
        assert_eq!(pence, model.pounds.unwrap_or(model.first_pounds) * 100);
        let (now, max) = (model.vigor.unwrap_or(model.max_vigor), model.max_vigor);
        assert_eq!(world.get(hero), Some(&Vigor { now, max }));
        assert_eq!(world.resource::<Banked>()?.0, model.ticks * 100);
        for (number, runs) in &model.systems {
            assert_eq!(
                world.resource::<Tallies>()?.0[number].0,
                *runs,
                "system {number}"
            );
        }
        Ok(())
    }

    fn next_release(&mut self, mut game: Game) -> Result<Game> {
        let mut save = self.folder.save_of(&mut game);
        if !self.model.has_new_types {
            save = of_old_release(&save)?;
        }
        let earlier = Vec::from_iter(self.model.systems.iter().map(|it| it.0));
        self.model.has_new_types |= self.below(3) == 0;
        self.patch_systems();
        self.patch_content();
        let mut later = self.release()?;
        later.load(&save)?;
        self.tick(&mut later)?;
        self.check(&mut later)?;

        // A system goes on with its random stream, and a new one has a stream that none had.
        game.tick()?;
        let [before, after] =
            [&game, &later].map(|it| &it.world().resource::<Tallies>().unwrap().0);
        for (number, _) in &self.model.systems {
            let source = earlier.iter().find(|old| before[old].1 == after[number].1);
            assert_eq!(source, earlier.iter().find(|old| *old == number));
        }
        Ok(later)
    }
}

#[test]
fn nothing_that_the_player_earned_is_lost_over_many_releases() -> Result {
    let seeds = std::env::var("QUADRILLE_MUTATIONS").map_or(30, |it| it.parse().unwrap());
    for seed in 0..seeds {
        println!("seed {seed}");
        let mut trial = Trial {
            dice: Pcg32::new(seed, 1),
            model: Model::default(),
            folder: Folder::with(&[]),
        };
        (0..trial.below(8)).for_each(|_| trial.add_coin());
        (0..3).for_each(|_| trial.patch_systems());
        let mut game = trial.release()?;
        for _ in 0..5 {
            for _ in 0..=trial.below(6) {
                trial.play(&mut game)?;
            }
            game = trial.next_release(game)?;
        }
    }
    Ok(())
}
