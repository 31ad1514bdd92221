//! What keeps widgets up to date with no player's doing: bound fields, the rows of lists, and prompts.

mod binding;
mod lists;
mod prompts;

use quadrille_ecs::prelude::*;

pub(crate) use self::prompts::{follow_bindings, key_label, prepare_prompts};
use crate::shared::{UiShared, report_widget_problem};
use crate::working::{Closed, reopen_edited};
use quadrille_widgets::widgets::{Bind, List, TextField, has_modal};

type Kept = Or<(With<Bind>, With<Closed>)>;
type LocalOnly = Or<(With<List>, With<TextField>)>;

pub(crate) fn needs_upkeep(
    found: Query<Entity, Kept>,
    misplaced: Query<Entity, LocalOnly>,
) -> bool {
    !found.is_empty() || !misplaced.is_empty()
}

fn despawn_closed(world: &mut World) {
    for closed in Vec::from_iter(world.query_filtered::<Entity, With<Closed>>()) {
        // It may have gone already, along with another.
        _ = world.despawn(closed);
    }
}

pub(crate) fn keep_up_simulated(world: &mut World) {
    despawn_closed(world);
    binding::show_fields(world);
    // Which rows are in view, and where a caret goes, differ between machines.
    for widget in Vec::from_iter(world.query_filtered::<Entity, LocalOnly>()) {
        let name = if world.has::<List>(widget) {
            "list"
        } else {
            "text_field"
        };
        let cause = "it works only in the local world\n  help: put it in a prefab, and give an entity `\"local\": \"NAME\"`";
        report_widget_problem(world, widget, name, cause);
    }
}

pub(crate) fn keep_up_local(world: &mut World) -> Result {
    despawn_closed(world);
    reopen_edited(world);
    lists::fill_lists(world)?;
    binding::show_fields(world);
    world.resource_mut::<UiShared>()?.has_local_modal = has_modal(world);
    Ok(())
}
