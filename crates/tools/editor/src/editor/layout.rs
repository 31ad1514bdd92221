//! Arranges the editor's panels in the window.

use egui::{CentralPanel, Frame, Label, Panel, RichText, ScrollArea, Ui};
use quadrille_runtime::Game;

use super::Editor;
use crate::{panels, time, toolbar};
use quadrille_editor_kit::theme::{self, BAR, PANEL};

/// The tab that the bottom panel shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    Assets,
    Tiles,
    Problems,
    #[default]
    Console,
    Table,
    Events,
    Relations,
    Local,
    Plots,
    Systems,
    Memory,
    /// One of the plug-ins' panels.
    Added(usize),
}

impl Editor {
    pub(super) fn lay_out(&mut self, ui: &mut Ui, game: &mut Game) {
        let room = ui.available_size();
        let bar = |panel: Panel| panel.resizable(false).frame(theme::panel(BAR));
        let pane = |panel: Panel, size: f32, most: f32| {
            let most = most.max(120.0);
            let panel = panel.resizable(true).frame(theme::panel(PANEL));
            panel.size_range(120.0..=most).default_size(size.min(most))
        };
        bar(Panel::top("toolbar")).show(ui, |ui| {
            toolbar::show(
                ui,
                game,
                &mut self.state,
                &mut self.playback,
                &self.recent.others,
            );
        });
        bar(Panel::bottom("status")).show(ui, |ui| toolbar::status(ui, game, &self.state));
        pane(Panel::right("inspector"), 330.0, room.x * 0.4).show(ui, |ui| {
            self.inspector.show(ui, game, &mut self.state);
        });
        pane(Panel::bottom("tools"), 270.0, room.y * 0.7).show(ui, |ui| self.tools(ui, game));
        if !game.is_held() {
            bar(Panel::bottom("timeline")).show(ui, |ui| {
                time::timeline(ui, game, &mut self.state, &mut self.playback)
            });
        }
        pane(Panel::left("entities"), 235.0, room.x * 0.3).show(ui, |ui| {
            self.entities.show(ui, game, &mut self.state);
        });
        self.banner(ui, game);
        // With no frame it paints nothing, and the game's picture shows through.
        CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, game, &mut self.state));
    }

    fn tools(&mut self, ui: &mut Ui, game: &mut Game) {
        ui.take_available_space();
        let problems = match self.state.problems.len() {
            0 => "Problems".to_owned(),
            count => format!("Problems ({count})"),
        };
        ui.horizontal_wrapped(|ui| {
            for (tool, name) in [
                (Tool::Assets, "Assets"),
                (Tool::Tiles, "Tiles"),
                (Tool::Problems, &problems),
                (Tool::Console, "Console"),
                (Tool::Table, "Table"),
                (Tool::Events, "Events"),
                (Tool::Relations, "Relations"),
                (Tool::Local, "Local"),
                (Tool::Plots, "Plots"),
                (Tool::Systems, "Systems"),
                (Tool::Memory, "Memory"),
            ] {
                if theme::tab(ui, &mut self.tool, tool, name).clicked() && tool == Tool::Console {
                    self.console.focus();
                }
            }
            for (place, title) in panels::titles(game.world()).enumerate() {
                theme::tab(ui, &mut self.tool, Tool::Added(place), title);
            }
        });
        game.set_profiled(self.tool == Tool::Systems);
        match self.tool {
            Tool::Console => self.console.show(ui, game, &mut self.state),
            Tool::Table => self.table.show(ui, game.world(), &mut self.state),
            Tool::Assets => self.assets.show(ui, &mut self.state),
            Tool::Tiles => self.viewport.tiles.show(ui, game, &mut self.state),
            Tool::Problems => self.problems.show(ui, game, &mut self.state),
            Tool::Events => self.events.show(ui, game, &mut self.state),
            Tool::Relations => self.relations.show(ui, game.world(), &mut self.state),
            Tool::Local => self.local.show(ui, game, &mut self.state.library),
            Tool::Plots => self.plots.show(ui, game, &mut self.state),
            Tool::Systems => self.systems.show(ui, game, self.ui_time),
            Tool::Memory => self.memory.show(ui, game),
            Tool::Added(place) => panels::show(place, ui, game, &mut self.state),
        }
    }

    /// A banner with the error that stopped the game, those of broken files and builds, and the level's first problem.
    fn banner(&mut self, ui: &mut Ui, game: &Game) {
        let mut problems = Vec::from_iter(self.playback.failure_text());
        problems.extend(game.assets().reload_log().status().problems);
        problems.extend(game.problems());
        let first = self
            .state
            .problems
            .first()
            .filter(|_| self.tool != Tool::Problems);
        if problems.is_empty() && first.is_none() {
            return;
        }
        let frame: Frame = theme::panel(egui::Color32::from_rgb(0x3d, 0x1d, 0x20));
        Panel::top("troubles")
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| {
                if let Some(first) = first {
                    ui.horizontal(|ui| {
                        if ui.button("List the problems").clicked() {
                            self.tool = Tool::Problems;
                        }
                        ui.add(
                            Label::new(
                                RichText::new(theme::truncated(&first.message)).color(theme::RED),
                            )
                            .truncate(),
                        );
                    });
                }
                if problems.is_empty() {
                    return;
                }
                let list = ScrollArea::vertical()
                    .max_height(140.0)
                    .auto_shrink([false, true]);
                list.min_scrolled_height(140.0).show(ui, |ui| {
                    for problem in problems.iter().take(50) {
                        let text = RichText::new(problem.trim_end())
                            .monospace()
                            .color(theme::RED);
                        ui.add(Label::new(text).wrap().selectable(true));
                    }
                });
            });
    }
}
