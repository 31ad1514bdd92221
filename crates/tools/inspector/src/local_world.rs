//! The panel that lists the local world's entities, and shows and changes the components of one.

use egui::collapsing_header::CollapsingState;
use egui::{Id, ScrollArea, Ui};
use quadrille_ecs::{Entity, Result, World};
use quadrille_edit::{Edit, EditTarget};
use quadrille_editor_kit::library::Library;
use quadrille_runtime::Game;

use crate::text_input::TextInputs;
use crate::value_editor::ValueEditor;
use quadrille_editor_kit::field_ref::{components_of, type_name};
use quadrille_editor_kit::rows::{self, VirtualList};
use quadrille_editor_kit::theme;

const INDENT: f32 = 14.0;

/// The panel of the local world.
#[derive(Default)]
pub struct LocalPanel {
    list: VirtualList,
    selected: Option<Entity>,
    inputs: TextInputs,
}

impl LocalPanel {
    /// Lays it out in the whole of `ui`.
    pub fn show(&mut self, ui: &mut Ui, game: &mut Game, library: &mut Library) {
        if game.local_world().is_empty() {
            ui.weak("The local world, of this machine's own menus and HUD, is empty.");
            return;
        }
        ui.columns_const(|[left, right]| {
            self.entities(left, game.local_world());
            ScrollArea::vertical()
                .id_salt("local")
                .auto_shrink(false)
                .show(right, |ui| {
                    ui.weak(
                        "A change here is not saved or undone. To keep one, make it in the prefab.",
                    );
                    if let Some(entity) =
                        self.selected.filter(|&it| game.local_world().contains(it))
                    {
                        self.components(ui, game.local_world_mut(), entity, library);
                    }
                });
        });
    }

    fn entities(&mut self, ui: &mut Ui, world: &World) {
        let tree = world.tree();
        let roots = world.roots_in_spawn_order().into_iter();
        let all =
            Vec::from_iter(roots.flat_map(|root| [root].into_iter().chain(tree.descendants(root))));
        let visible = self.list.show(ui, all.len());
        for row in visible.rows.clone() {
            let (entity, rect) = (all[row], visible.rect_of(row));
            let types = components_of(world, entity)
                .into_iter()
                .map(|ty| type_name(EditTarget::Component(entity, ty)));
            let kinds = Vec::from_iter(types.filter(|&it| it != "dock")).join(", ");
            let name = tree.name(entity).map_or(kinds.clone(), str::to_owned);
            if rows::selectable(
                &visible.ui,
                rect,
                Id::unique(("local", entity)),
                &name,
                self.selected == Some(entity),
            )
            .clicked()
            {
                (self.selected, self.inputs) = (Some(entity), TextInputs::default());
            }
            let cell = rect
                .with_min_x(rect.left() + INDENT * (0.5 + tree.ancestors(entity).count() as f32));
            let end = rows::paint_text(
                &visible.ui,
                cell,
                tree.name(entity).unwrap_or_default(),
                egui::Color32::WHITE,
            );
            rows::paint_text(&visible.ui, cell.with_min_x(end + 6.0), &kinds, theme::WEAK);
        }
    }

    fn components(
        &mut self,
        ui: &mut Ui,
        world: &mut World,
        entity: Entity,
        library: &mut Library,
    ) {
        for ty in components_of(world, entity) {
            let (target, line) = (
                EditTarget::Component(entity, ty),
                Id::unique(("local", ty.name())),
            );
            let Some(value) = target.value(world) else {
                continue;
            };
            let mut fold = CollapsingState::load_with_default_open(ui, line, true);
            // Plots and the search for who changed a value are of the simulation alone.
            let mut requests = Vec::new();
            let edit = ui.push_id(line, |ui| {
                let mut editor =
                    ValueEditor::new(world, target, &mut self.inputs, &mut requests, library);
                let (changed, is_removed) = editor.root(ui, &mut fold, &target.schema(), &value);
                if is_removed {
                    Some((Edit::Remove(entity, ty), line))
                } else {
                    editor.outcome(changed)
                }
            });
            fold.store(ui);
            let is_unentered = self.inputs.take_unentered();
            if let Some((edit, line)) = edit.inner.filter(|_| !is_unentered) {
                self.inputs.set_error(line, apply(world, edit));
            }
            self.inputs.show_error(ui, line);
        }
    }
}

fn apply(world: &mut World, edit: Edit) -> Result {
    match edit {
        Edit::Set(EditTarget::Component(entity, ty), value) => {
            world.insert_any(entity, ty.deserialize(value.deserializer())?)
        }
        Edit::Remove(entity, ty) => world.remove_any(entity, &[ty]),
        _ => Err("this value can be changed only in its prefab".into()),
    }
}
