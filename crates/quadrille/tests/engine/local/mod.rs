//! The local world and its widgets, worked as a player does, with no display.

mod binding;
mod languages;
mod laying_out;
mod rich_text;
mod screens;
#[cfg(feature = "story")]
mod sequences;
#[cfg(feature = "story")]
mod stories;
mod styles;
mod typing;
mod widgets;
mod world;

use quadrille::Platform;
use quadrille::files::SaveFolder;
use quadrille::local::*;
use quadrille::prelude::*;
use quadrille::text::{TextMeasure, Words};
use quadrille::ui::*;

use crate::Folder;

const VIEW: Vec2 = vec2(800.0, 600.0);
const JUMP: Action = Action::new("jump", &[Key::Space, Key::PadSouth]);

#[event]
struct Buy {
    item: String,
    count: u32,
}

/// The orders that the simulation has had, and its jumps.
#[resource]
#[derive(Default)]
struct Ledger(Vec<String>);

fn keep_ledger(orders: OrderReader<Buy>, input: Res<Input>, mut ledger: ResMut<Ledger>) {
    ledger.0.extend(
        orders
            .iter()
            .map(|(player, it)| format!("{player}: {} {}", it.count, it.item)),
    );
    ledger.0.extend(input.pressed(JUMP).then(|| "jump".into()));
}

/// What the local world's widgets have sent.
#[resource(transient)]
#[derive(Default)]
struct Heard(Vec<String>);

fn hear(
    (clicks, toggles, choices): (
        EventReader<Clicked>,
        EventReader<Toggled>,
        EventReader<Chosen>,
    ),
    (changes, edits, drops): (
        EventReader<Adjusted>,
        EventReader<Edited>,
        EventReader<DroppedOn>,
    ),
    (tree, mut heard): (Tree, ResMut<Heard>),
) {
    let (name, heard) = (|entity| tree.name(entity).unwrap_or("?"), &mut heard.0);
    heard.extend(
        clicks
            .iter()
            .map(|it| format!("{} by {}", name(it.button), it.player)),
    );
    heard.extend(
        toggles
            .iter()
            .map(|it| format!("{} {}", name(it.toggle), it.on)),
    );
    heard.extend(
        choices
            .iter()
            .map(|it| format!("{} {}", name(it.widget), it.index)),
    );
    heard.extend(
        changes
            .iter()
            .map(|it| format!("{} {}", name(it.slider), it.value)),
    );
    heard.extend(
        edits
            .iter()
            .filter(|it| it.is_submitted)
            .map(|it| format!("{} done", name(it.field))),
    );
    heard.extend(
        drops
            .iter()
            .map(|it| format!("{} on {}", name(it.dragged), name(it.target))),
    );
}

struct Machine(std::path::PathBuf);

impl Platform for Machine {
    fn game_folder(&self) -> std::path::PathBuf {
        self.0.clone()
    }

    fn save_folder(&self, _: &str) -> Result<SaveFolder> {
        Ok(SaveFolder::at(self.0.join("saves")))
    }
}

/// A game, and the folder of its files.
struct Player {
    game: Game,
    folder: Folder,
}

fn app_in(folder: &Folder) -> App {
    App::new("Local")
        .platform(Machine(folder.0.path().into()))
        .threads(1)
        .actions([JUMP])
        .resource(Ledger::default())
        .setup(|game| {
            game.local_world_mut().insert_resource(Heard::default());
            Ok(())
        })
        .systems(Tick, keep_ledger)
        .systems(LocalFrame, hear)
        .level("level.json")
}

fn folder_of(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[]);
    for (name, text) in files {
        std::fs::create_dir_all(folder.0.path().join(name).parent().unwrap()).unwrap();
        folder.write(name, text);
    }
    folder
}

/// A level that has the local world show this entity.
fn showing(ui: &str) -> String {
    format!(
        r#"{{ "prefabs": {{ "ui": {ui} }}, "entities": [{{ "name": "owner", "local": "ui" }}] }}"#
    )
}

impl Player {
    fn of(ui: &str) -> Self {
        Self::with(&[("level.json", &showing(ui))], |app| app)
    }

    fn with(files: &[(&str, &str)], change: impl FnOnce(App) -> App) -> Self {
        let folder = folder_of(files);
        let mut player = Self {
            game: change(app_in(&folder)).start().unwrap(),
            folder,
        };
        player.wait(2);
        player
    }

    fn wait(&mut self, ticks: u64) {
        self.game.run_ticks(ticks).unwrap();
    }

    fn find(&self, name: &str) -> Option<Entity> {
        self.game
            .local_world()
            .tree()
            .glob(&format!("/**/{name}"))
            .first()
            .copied()
    }

    #[track_caller]
    fn get<T: Component>(&self, name: &str) -> &T {
        self.game
            .local_world()
            .get(self.find(name).expect(name))
            .unwrap()
    }

    fn ask<T: Send + 'static>(&mut self, question: impl Fn(&Ui) -> T + Send + Sync + 'static) -> T {
        self.game.draw_still().unwrap();
        let (sender, answer) = std::sync::mpsc::channel();
        self.game
            .local_world_mut()
            .run(move |ui: Ui| _ = sender.send(question(&ui)))
            .unwrap();
        answer.recv().unwrap()
    }

    /// The left, bottom, width and height.
    #[track_caller]
    fn bounds(&mut self, name: &str) -> [f32; 4] {
        let entity = self.find(name).expect(name);
        self.bounds_of(entity).expect(name)
    }

    fn bounds_of(&mut self, entity: Entity) -> Option<[f32; 4]> {
        self.ask(move |ui| ui.bounds(entity, VIEW))
            .map(|(corner, size)| [corner.x, corner.y, size.x, size.y])
    }

    #[track_caller]
    fn middle(&mut self, name: &str) -> Vec2 {
        let [x, y, width, height] = self.bounds(name);
        vec2(x + width / 2.0, y + height / 2.0)
    }

    fn focused(&mut self, player: usize) -> String {
        let entity = self.ask(move |ui| ui.focused(player));
        entity
            .and_then(|it| self.game.local_world().tree().name(it))
            .unwrap_or_default()
            .to_owned()
    }

    fn heard(&mut self) -> Vec<String> {
        std::mem::take(
            &mut self
                .game
                .local_world_mut()
                .resource_mut::<Heard>()
                .unwrap()
                .0,
        )
    }

    fn ledger(&self) -> &[String] {
        &self.game.world().resource::<Ledger>().unwrap().0
    }

    fn tap(&mut self, keys: &str) -> Vec<String> {
        for key in keys.split(' ').map(|name| name.parse::<Key>().unwrap()) {
            self.game.controls().press(key);
            self.game.controls().release(key);
            self.wait(2);
        }
        self.heard()
    }

    /// Goes down at the first point, and comes up at the last.
    fn stroke(&mut self, is_finger: bool, points: &[Vec2]) -> Vec<String> {
        for (place, &point) in points.iter().enumerate() {
            match is_finger {
                true => self.game.controls().touch_at_screen(0, point, VIEW),
                false => self.game.controls().point_at_screen(point, VIEW),
            }
            if place == 0 && !is_finger {
                self.game.controls().press(Key::MouseLeft);
            }
            self.wait(1);
        }
        match is_finger {
            true => self.game.controls().lift_touch(0),
            false => self.game.controls().release(Key::MouseLeft),
        }
        self.wait(2);
        self.heard()
    }

    #[track_caller]
    fn click(&mut self, name: &str) -> Vec<String> {
        let point = self.middle(name);
        self.stroke(false, &[point])
    }

    /// In the player's language, with no markup and no marks of direction.
    fn said(&mut self, words: Words) -> String {
        self.game.draw_still().unwrap();
        let said = self
            .game
            .world()
            .resource::<TextMeasure>()
            .unwrap()
            .said(&Text::of(words));
        said.string.replace(['\u{2068}', '\u{2069}'], "")
    }

    /// What the labels and buttons on the screen say, from the top.
    fn texts(&mut self) -> Vec<String> {
        let world = self.game.local_world();
        let words = |text: &String, key: &String, args: &_, rich| {
            let mut words = Words::from(text);
            (words.key, words.args, words.rich) = (key.clone(), Clone::clone(args), rich);
            words
        };
        let labels = world.query_ref::<(Entity, &Label), ()>();
        let mut all = Vec::from_iter(
            labels
                .iter()
                .map(|(entity, it)| (entity, words(&it.text, &it.key, &it.args, it.rich))),
        );
        all.extend(
            world
                .query_ref::<(Entity, &Button), ()>()
                .iter()
                .map(|(entity, it)| (entity, words(&it.text, &it.key, &it.args, it.rich))),
        );
        let mut shown = Vec::from_iter(
            all.into_iter()
                .filter_map(|(entity, words)| Some((self.bounds_of(entity)?, self.said(words)))),
        );
        shown.sort_by(|a, b| {
            (b.0[1] + b.0[3])
                .total_cmp(&(a.0[1] + a.0[3]))
                .then(a.0[0].total_cmp(&b.0[0]))
        });
        shown
            .into_iter()
            .map(|it| it.1)
            .filter(|it| !it.is_empty())
            .collect()
    }

    /// All that `--check` would say.
    fn problems(&mut self) -> String {
        self.game.check().unwrap();
        self.game.problems().join("\n")
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    assert!(
        parts.iter().all(|part| text.contains(part)),
        "{parts:?} are not all in: {text}"
    );
}
