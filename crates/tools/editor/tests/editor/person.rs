//! Someone at the editor, who finds things by their names on the screen.

use std::fs;
use std::path::PathBuf;

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use glam::vec2;
use quadrille_ecs::{Component, Entity};
use quadrille_editor::Editor;
use quadrille_runtime::Game;
use tempfile::TempDir;

use crate::game::{Clock, LEVEL, new_game};

pub struct Session {
    pub game: Game,
    pub editor: Editor,
}

pub struct Person {
    pub screen: Harness<'static, Session>,
    pub folder: TempDir,
    clock: Clock,
}

impl Person {
    /// At the open editor, with the game paused at the start of the level.
    pub fn new() -> Self {
        Self::with(Some(LEVEL), |_| {})
    }

    pub fn with(level: Option<&str>, prepare: impl FnOnce(&mut Game)) -> Self {
        let (clock, folder) = (Clock::default(), tempfile::tempdir().unwrap());
        let (mut game, mut editor) = (new_game(&clock).unwrap(), Editor::default());
        if let Some(level) = level {
            fs::write(folder.path().join("cave.json"), level).unwrap();
            game.spawn_level_file(&folder.path().join("cave.json"))
                .unwrap();
        }
        prepare(&mut game);
        editor.open(&mut game).unwrap();
        Self::at(game, editor, clock, folder)
    }

    pub fn at(game: Game, editor: Editor, clock: Clock, folder: TempDir) -> Self {
        let own_clock = clock.clone();
        let frame = move |ui: &mut egui::Ui, Session { game, editor }: &mut Session| {
            if ui.current_pass_index() == 0 {
                clock.pass();
                editor.frame(game).unwrap();
            }
            editor.ui(ui, game);
        };
        let screen = Harness::builder()
            .with_size([1360.0, 900.0])
            .with_os(egui::os::OperatingSystem::Nix);
        let mut person = Self {
            screen: screen.build_ui_state(frame, Session { game, editor }),
            folder,
            clock: own_clock,
        };
        person.wait(2);
        person
    }

    pub fn wait(&mut self, frames: usize) {
        self.screen.run_steps(frames);
        self.screen.check_accessibility();
    }

    /// Waits, with the game paused, until hot reload has scanned the files twice.
    pub fn wait_for_reload(&mut self) {
        for _ in 0..3 {
            (0..50).for_each(|_| self.clock.pass());
            self.wait(1);
        }
    }

    pub fn game(&mut self) -> &mut Game {
        &mut self.screen.state_mut().game
    }

    pub fn editor(&self) -> &Editor {
        &self.screen.state().editor
    }

    pub fn checksum(&mut self) -> u64 {
        self.game().checksum().unwrap()
    }

    pub fn find(&self, path: &str) -> Option<Entity> {
        self.screen.state().game.world().tree().lookup(path)
    }

    #[track_caller]
    pub fn get<T: Component>(&self, path: &str) -> &T {
        self.screen
            .state()
            .game
            .world()
            .get(self.find(path).unwrap())
            .unwrap()
    }

    pub fn level_file(&self) -> PathBuf {
        self.folder.path().join("cave.json")
    }

    pub fn level_text(&self) -> String {
        fs::read_to_string(self.level_file()).unwrap()
    }

    pub fn sees(&self, name: &str) -> bool {
        self.screen.query_all_by_label(name).next().is_some()
    }

    /// Fails unless some text on the screen has these words.
    #[track_caller]
    pub fn reads(&self, words: &str) {
        let texts = self.screen.root().children_recursive();
        let texts =
            Vec::from_iter(texts.filter_map(|node| node.accesskit_node().label().or(node.value())));
        assert!(
            texts.iter().any(|text| text.contains(words)),
            "no {words:?} among {texts:?}"
        );
    }

    #[track_caller]
    pub fn place_of(&self, name: &str) -> egui::Rect {
        self.reads(name);
        self.screen.get_all_by_label(name).next().unwrap().rect()
    }

    /// Where a point of the world is on the screen.
    pub fn in_scene(&self, x: f32, y: f32) -> Pos2 {
        self.editor()
            .picture()
            .unwrap()
            .to_window(vec2(x, y))
            .unwrap()
    }

    /// Does something with these keys held.
    pub fn holding(&mut self, modifiers: Modifiers, act: impl FnOnce(&mut Self)) {
        self.screen.event(Event::ModifiersChanged(modifiers));
        self.wait(1);
        act(self);
        self.screen.event(Event::ModifiersChanged(Modifiers::NONE));
        self.wait(1);
    }

    fn button(&self, pos: Pos2, button: PointerButton, pressed: bool) {
        let modifiers = self.screen.ctx.input(|input| input.modifiers);
        self.screen.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers,
        });
    }

    pub fn click_at(&mut self, place: Pos2, button: PointerButton) {
        self.screen.hover_at(place);
        self.button(place, button, true);
        self.button(place, button, false);
        self.wait(3);
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.click_at(self.place_of(name).center(), PointerButton::Primary);
    }

    /// Rests the pointer on something until its tooltip is there.
    #[track_caller]
    pub fn hover(&mut self, name: &str) {
        self.screen.hover_at(self.place_of(name).center());
        self.wait(8);
    }

    /// Picks an item from the menu of the right button.
    #[track_caller]
    pub fn choose(&mut self, name: &str, item: &str) {
        self.click_at(self.place_of(name).center(), PointerButton::Secondary);
        self.click(item);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_by(PointerButton::Primary, from, to);
    }

    pub fn drag_by(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.screen.hover_at(from);
        self.button(from, button, true);
        (1..=4).for_each(|step| self.screen.hover_at(from.lerp(to, step as f32 / 4.0)));
        self.button(to, button, false);
        self.wait(3);
    }

    pub fn write(&mut self, text: &str) {
        self.screen.event(Event::Text(text.into()));
        self.wait(2);
    }

    pub fn press(&mut self, key: Key) {
        self.screen.key_press(key);
        self.wait(2);
    }

    pub fn command(&mut self, key: Key) {
        self.screen.key_press_modifiers(Modifiers::COMMAND, key);
        self.wait(2);
    }

    /// Clicks a field, types over it, and presses Enter.
    #[track_caller]
    pub fn enter(&mut self, name: &str, text: &str) {
        self.click(name);
        self.command(Key::A);
        self.write(text);
        self.press(Key::Enter);
    }

    /// Plays until the game has run this many ticks in all, and pauses there.
    pub fn play_to(&mut self, tick: u64) {
        self.screen.key_press(Key::Space);
        for _ in 0..2 * tick + 2 {
            if self.game().tick_count() + 1 < tick {
                self.screen.step();
            }
        }
        self.press(Key::Space);
        assert_eq!(self.game().tick_count(), tick);
    }
}
