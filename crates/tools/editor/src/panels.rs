//! The panels that plug-ins add to the editor.

use std::sync::Arc;

use egui::{ScrollArea, Ui};
use quadrille_ecs::{Result, World, resource};
use quadrille_edit::EditContext;
use quadrille_runtime::Game;

use quadrille_editor_kit::state::EditorState;

type Show = Arc<dyn Fn(&mut Ui, &mut EditContext) -> Result + Send + Sync>;

#[resource(name = "quadrille:editor_panels", transient)]
#[derive(Default)]
struct AddedPanels(Vec<(&'static str, Show)>);

/// Lets a plug-in add to a [`Game`]'s editor.
pub trait GameEditor {
    /// Adds a tab beside the console. `show` lays it out in each frame while it is open, and an error
    /// goes to the status bar. The edits of one click or drag are one undo step.
    fn add_panel(
        &mut self,
        title: &'static str,
        show: impl Fn(&mut Ui, &mut EditContext) -> Result + Send + Sync + 'static,
    );
}

impl GameEditor for Game {
    fn add_panel(
        &mut self,
        title: &'static str,
        show: impl Fn(&mut Ui, &mut EditContext) -> Result + Send + Sync + 'static,
    ) {
        let panels = self.transients_mut().resource_or_default::<AddedPanels>();
        panels.0.push((title, Arc::new(show)));
    }
}

fn added(world: &World) -> &[(&'static str, Show)] {
    (world.find_resource::<AddedPanels>()).map_or(&[], |panels| &panels.0)
}

pub(crate) fn titles(world: &World) -> impl Iterator<Item = &'static str> {
    added(world).iter().map(|panel| panel.0)
}

/// Shows the panel at this place among the [`titles`].
pub(crate) fn show(place: usize, ui: &mut Ui, game: &mut Game, state: &mut EditorState) {
    let Some((_, show)) = added(game.world()).get(place).cloned() else {
        return;
    };
    let selected = state.selected_entity();
    let mut context = EditContext::new(game, &mut state.editing, selected);
    let area = ScrollArea::vertical().id_salt(place).auto_shrink(false);
    let outcome = area.show(ui, |ui| show(ui, &mut context)).inner;
    state.revision += u64::from(context.has_edited());
    state.report(outcome);
}
