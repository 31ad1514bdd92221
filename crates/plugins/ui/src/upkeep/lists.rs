//! Gives each list an entity for each row in view, and uses those again as it scrolls.

use std::ops::Range;

use quadrille_draw::Hidden;
use quadrille_ecs::prelude::*;
use quadrille_ecs::value::{Value, to_value};
use quadrille_level::spawn_copy;

use super::binding::parsed;
use crate::fields::RowItem;
use crate::shared::report_widget_problem;
use crate::working::{LocalUi, arrange};
use quadrille_widgets::widgets::{Bind, Button, List, ListRow};

/// The lines that are ready beyond each edge, for the focus to move to.
const SPARE_LINES: usize = 2;
/// More than these in view would be too small to read.
const MOST_ROWS_IN_VIEW: usize = 4096;
/// Of all lists together.
const MOST_ROWS: usize = 8192;

/// The children of a list, of which the one for a row is at its number modulo their count, and the prefab that they are copies of.
#[component(name = "quadrille:row_pool", transient)]
#[derive(Default)]
struct RowPool {
    rows: Vec<Entity>,
    prefab: String,
}

pub(super) fn fill_lists(world: &mut World) -> Result {
    let lists = Vec::from_iter(world.query_filtered::<Entity, With<List>>());
    if lists.is_empty() {
        return Ok(());
    }
    arrange(world)?;
    for list in lists {
        let Some((first, room)) = rows_in_view(world, list) else {
            continue;
        };
        if let Err(error) = fill(world, list, first..first + room) {
            report_widget_problem(world, list, "list", error);
        }
    }
    Ok(())
}

/// The first row that needs an entity, and how many may.
fn rows_in_view(world: &World, list: Entity) -> Option<(usize, usize)> {
    let (placed, across) = (
        world.find_resource::<LocalUi>()?.arrangement.find(list)?,
        world.get::<List>(list)?.across(),
    );
    let first = ((placed.scrolled.y / placed.row_step) as usize).saturating_sub(SPARE_LINES);
    let lines = ((placed.rect.size.y / placed.zoom / placed.row_step) as usize)
        .min(MOST_ROWS_IN_VIEW)
        + 2
        + 2 * SPARE_LINES;
    Some((first * across, (lines * across).min(MOST_ROWS_IN_VIEW)))
}

fn fill(world: &mut World, list: Entity, wanted: Range<usize>) -> Result {
    let path = world
        .get::<Bind>(list)
        .and_then(|it| it.0.get("value"))
        .cloned();
    let bound = path
        .and_then(|it| parsed(world, list, &it))
        .map(|it| it.read_items(world, list, wanted.clone()));
    let Some(own) = world.get_mut::<List>(list) else {
        return Ok(());
    };
    own.count = bound.as_ref().map_or(own.count, |it| it.1);
    let (shown, prefab) = (
        wanted.start.min(own.rows())..wanted.end.min(own.rows()),
        own.row.clone(),
    );
    let (size, words) = (
        wanted.len().min(own.rows()),
        Vec::from_iter(shown.clone().map(|row| own.items.get(row).cloned())),
    );
    let mut pool = world.remove::<RowPool>(list).unwrap_or_default();
    let is_stale = std::mem::replace(&mut pool.prefab, prefab) != pool.prefab;
    pool.rows.retain(|&row| world.contains(row));
    for row in pool.rows.split_off(if is_stale {
        0
    } else {
        size.min(pool.rows.len())
    }) {
        world.despawn(row)?;
    }
    let grown = (pool.rows.len()..size)
        .try_for_each(|_| spawn_row(world, list, &pool.prefab).map(|row| pool.rows.push(row)));
    for (place, &entity) in pool.rows.iter().enumerate() {
        let offset = (place + pool.rows.len() - shown.start % pool.rows.len()) % pool.rows.len();
        let Some(words) = words.get(offset) else {
            world.insert(entity, Hidden)?;
            continue;
        };
        let item = bound.as_ref().and_then(|it| it.0.get(offset)).cloned();
        let item = item
            .or_else(|| to_value(words.as_ref()?).ok())
            .unwrap_or(Value::Unsigned((shown.start + offset) as u128));
        if let Some(words) = words.clone().filter(|_| pool.prefab.is_empty()) {
            world.insert(entity, Button::of(words))?;
            world.remove::<Bind>(entity);
        }
        if !world
            .get::<Bind>(entity)
            .is_some_and(|it| it.0.contains_key("shown") || it.0.contains_key("hidden"))
        {
            world.remove::<Hidden>(entity);
        }
        world.insert(entity, (ListRow(shown.start + offset), RowItem(item)))?;
    }
    world.insert(list, pool).and(grown)
}

fn spawn_row(world: &mut World, list: Entity, prefab: &str) -> Result<Entity> {
    if world
        .tree()
        .ancestors(list)
        .filter(|&it| world.has::<List>(it))
        .count()
        > 1
    {
        return Err("lists may be in one another's rows only 2 deep".into());
    }
    if world.query_ref::<&ListRow, ()>().count() >= MOST_ROWS {
        return Err(format!("all lists together may show {MOST_ROWS} rows").into());
    }
    let row = match prefab.is_empty() {
        true => world.spawn((Button::default(), Bind::default().with("value", "row"))),
        false => spawn_copy(world, prefab, false)?.0,
    };
    world.set_parent(row, list).map(|()| row)
}
