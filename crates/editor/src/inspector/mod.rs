//! Everything about the selected entity or resource, to read and to change.

mod adding;
mod collections;
mod entry;
mod leaves;
mod sheet;

use std::collections::HashMap;
use std::time::Duration;

use egui::collapsing_header::CollapsingState;
use egui::{Align, Frame, Id, Layout, RichText, ScrollArea, Ui};
use quadrille_app::{Blame, Culprit, Game};
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_inspect::{Edit, Target, value_text};

use crate::cached::{Cached, weight};
use crate::desk::{self, Desk, Selection};
use crate::probe::{Probe, components_of, type_name};
use crate::requests::Request;
use crate::{entities, theme};
use entry::Entries;
use sheet::Sheet;

/// How long "who changed this?" may hold up the editor.
const PATIENCE: Duration = Duration::from_secs(2);

/// The answer to "who changed this?".
struct Finding {
    probe: Probe,
    blame: Blame<Option<Value>>,
    /// What the change left.
    value: Option<Value>,
}

#[derive(Default)]
pub struct Inspector {
    shown: Selection,
    entries: Entries,
    values: HashMap<&'static str, Cached<Option<Value>>>,
    finding: Option<Finding>,
    /// What has been typed in the menu of components to add.
    wanted_type: String,
}

impl Inspector {
    pub fn blame(&mut self, game: &mut Game, probe: Probe) -> Result {
        if game.history().is_none() {
            return Err(Error::new("Turn on History to ask who changed a value"));
        }
        let blame = game.who_changed(|snapshot| probe.read_past(snapshot), PATIENCE)?;
        self.finding = Some(Finding {
            value: probe.read(game.world()),
            probe,
            blame,
        });
        Ok(())
    }

    pub fn show(&mut self, ui: &mut Ui, game: &mut Game, desk: &mut Desk) {
        if self.shown != desk.selection {
            *self = Self {
                shown: desk.selection,
                ..Self::default()
            };
        }
        ui.take_available_space();
        self.entries.is_locked = desk::lock(game).is_some();
        ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| match self.shown {
                Selection::Nothing => _ = ui.weak("Select an entity, in the list or in the scene."),
                Selection::Entity(entity) if !game.world().contains(entity) => {
                    ui.weak(format!("Entity {entity} is not alive at this tick."));
                }
                Selection::Entity(entity) => self.entity(ui, game, desk, entity),
                Selection::Resource(ty)
                    if game.world().resource_values().iter().any(|it| it.0 == ty) =>
                {
                    self.section(ui, game, desk, Target::Resource(ty));
                }
                Selection::Resource(ty) => {
                    let target = Target::Resource(ty);
                    ui.weak(format!(
                        "The world has no resource `{}`.",
                        type_name(target)
                    ));
                    if ui.button("Add resource").clicked() {
                        desk.ask(Request::Edit(Edit::Add(target)));
                    }
                }
            });
    }

    fn entity(&mut self, ui: &mut Ui, game: &mut Game, desk: &mut Desk, entity: Entity) {
        ui.horizontal(|ui| {
            ui.weak(format!("Entity {entity}"));
            if desk.editing.level_path(game).is_some() && !desk.editing.is_in_level(game, entity) {
                let why = "The game spawned it, so edits to it are not saved";
                ui.colored_label(theme::AMBER, "not in the level")
                    .on_hover_text(why);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let menu = theme::symbol_button(ui, "⋯", "Entity actions");
                egui::Popup::menu(&menu).show(|ui| entities::menu(ui, entity, desk));
            });
        });
        self.name_and_parent(ui, game, desk, entity);
        ui.add_space(4.0);
        let mut types = components_of(game.world(), entity);
        types.sort_by_key(|ty| adding::rank(ty.name()));
        for ty in types {
            self.section(ui, game, desk, Target::Component(entity, ty));
        }
        ui.add_space(4.0);
        ui.add_enabled_ui(!self.entries.is_locked, |ui| {
            let chosen = adding::menu(ui, game.world(), entity, &mut self.wanted_type);
            let place = Id::unique("add");
            if let Some(ty) = chosen {
                self.entries.settle(
                    place,
                    desk.apply(game, vec![Edit::Add(Target::Component(entity, ty))]),
                );
            }
            self.entries.show_refusal(ui, place);
        });
    }

    fn name_and_parent(&mut self, ui: &mut Ui, game: &mut Game, desk: &mut Desk, entity: Entity) {
        let tree = game.world().tree();
        let name = tree.name(entity).unwrap_or_default().to_owned();
        let parent = tree
            .parent(entity)
            .map_or("/".into(), |parent| tree.path(parent));
        let mut line =
            |ui: &mut Ui, label: &str, text: &str, edit: &mut dyn FnMut(&str) -> Result| {
                let typed = ui.horizontal(|ui| {
                    sheet::label(ui, label, 0);
                    self.entries
                        .text(ui, label, text, ui.available_width())
                        .typed
                });
                if let Some(typed) = typed.inner {
                    self.entries.settle(Id::unique(label), edit(typed.trim()));
                }
                self.entries.show_refusal(ui, Id::unique(label));
            };
        line(ui, "name", &name, &mut |name| {
            let name = (!name.is_empty()).then(|| name.to_owned());
            desk.apply(game, vec![Edit::Rename(entity, name)]).map(drop)
        });
        line(ui, "parent", &parent, &mut |path| {
            let parent =
                (!matches!(path, "" | "/")).then(|| leaves::find(game.world(), None, path));
            desk.reparent(game, entity, parent.transpose()?)
        });
    }

    /// One component or resource: a heading that folds, and its fields.
    fn section(&mut self, ui: &mut Ui, game: &mut Game, desk: &mut Desk, target: Target) {
        let (name, key) = match target {
            Target::Component(_, ty) => (type_name(target), ty.name()),
            Target::Resource(ty) => (type_name(target), ty.name()),
        };
        let mut fold = CollapsingState::load_with_default_open(ui, Id::unique(("fold", key)), true);
        let (shape, place) = (target.shape(), Id::unique(("section", key)));
        let cached = self.values.entry(key).or_default();
        // A large value is shown late, and a change must not start from an old one.
        if ui.input(|input| input.pointer.any_released() || input.key_pressed(egui::Key::Enter)) {
            cached.forget();
        }
        let value = cached.get(desk.revision, || {
            let value = target.value(game.world());
            let weight = value.as_ref().map_or(0, weight);
            (value, weight)
        });
        let mut edit = None;
        let frame = Frame::new()
            .fill(theme::BAR)
            .corner_radius(4)
            .inner_margin(egui::Margin::symmetric(6, 3));
        frame.show(ui, |ui| {
            ui.push_id(key, |ui| {
                let mut sheet =
                    Sheet::new(game.world(), target, &mut self.entries, &mut desk.requests);
                let Some(value) = value else {
                    ui.weak(format!("{name} cannot be shown"));
                    return;
                };
                let (changed, is_removed) = sheet.whole(ui, &mut fold, &shape, value);
                edit = sheet.outcome(changed);
                if let (true, Target::Component(entity, ty)) = (is_removed, target) {
                    edit = Some((Edit::Remove(entity, ty), place));
                }
            });
            self.entries.show_refusal(ui, place);
            let finding = self
                .finding
                .as_ref()
                .filter(|finding| finding.probe.target == target);
            if finding.is_some_and(|finding| !finding.show(ui, game.world(), desk)) {
                self.finding = None;
            }
        });
        fold.store(ui);
        if let Some((edit, place)) = edit {
            let outcome = match ui.input(|input| input.pointer.any_down()) {
                true => desk.apply_in_drag(game, vec![edit]),
                false => desk.apply(game, vec![edit]),
            };
            self.entries.settle(place, outcome);
        }
    }
}

impl Finding {
    /// Tells whether it is still wanted.
    fn show(&self, ui: &mut Ui, world: &World, desk: &mut Desk) -> bool {
        let (name, tick) = (self.probe.name(world), self.blame.tick);
        let text = |value: &Option<Value>| {
            value.as_ref().map_or("nothing".into(), |it| {
                theme::clipped(&value_text(world, it))
            })
        };
        let verdict = match &self.blame.change {
            None => format!("Nothing has changed {name} since tick {tick}."),
            Some((culprit, before)) => {
                let who = match culprit {
                    Culprit::System(system) => format!("{system} in"),
                    Culprit::Engine => "the engine, outside the systems of".into(),
                    Culprit::Outside => "an edit before".into(),
                };
                format!(
                    "{name} was changed by {who} tick {tick}: {} → {}",
                    text(before),
                    text(&self.value)
                )
            }
        };
        ui.label(RichText::new(verdict).color(theme::GREEN));
        let links = ui.horizontal(|ui| {
            if self.blame.change.is_some() && ui.link(format!("Go to tick {tick}")).clicked() {
                desk.ask(Request::Seek(tick));
            }
            !ui.link("Dismiss").clicked()
        });
        links.inner
    }
}
