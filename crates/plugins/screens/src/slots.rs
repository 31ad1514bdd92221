//! The save slots: their buttons in the local world, the order that those send, and what a tick does with it.

use quadrille_ecs::prelude::*;
use quadrille_input::{OrderReader, Orders};
use quadrille_level::spawn_copy;
use quadrille_local::{Owner, SimEvents, Simulation};
use quadrille_markup::Words;
use quadrille_runtime::{Game, SaveOutcome, Saves, SlotInfo, Time};
use quadrille_ui::{Button, Clicked, Dialog, Dock, Label, Menu, report_widget_problem};

/// The most buttons that one list has.
const MOST_SLOTS: usize = 100;

/// Gives a local widget a button for each save slot.
#[component(name = "quadrille:save_slots", requires(Dock))]
#[derive(PartialEq, Eq)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SaveSlots {
    /// Whether a click saves. If not it loads, and any slots that the game has named itself are listed too.
    pub saves: bool,
    /// The slots are named from `1` to this: 3 unless set.
    pub count: usize,
}

impl Default for SaveSlots {
    fn default() -> Self {
        Self {
            saves: false,
            count: 3,
        }
    }
}

/// On a local label: it says how the last [`SlotOrder`] went.
#[component(name = "quadrille:slot_notice")]
#[derive(Clone, Copy, Default)]
pub struct SlotNotice;

/// The order that saves or loads a slot. In a level it is `"sends": {"quadrille:slot": {"save": "1"}}`. In a match it fails.
#[event(name = "quadrille:slot")]
#[derive(Clone, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SlotOrder {
    /// Saves the game in this slot.
    Save(String),
    /// Loads it.
    Load(String),
}

/// The notes that a [`SlotOrder`] saves with the game. A slot's button shows `place`, and a translation can show any.
#[resource(name = "quadrille:slot_notes")]
#[derive(Default, PartialEq, Eq)]
#[serde(transparent)]
pub struct SlotNotes(pub Map<String, String>);

/// Is there from an order until the next tick. Reading outcomes waits for the disk, so no other tick does it.
#[resource(name = "quadrille:slot_asked")]
pub(crate) struct SlotAsked;

#[event(name = "quadrille:slot_outcome")]
pub(crate) struct SlotOutcome(SaveOutcome);

pub(crate) fn has_work(
    orders: OrderReader<SlotOrder>,
    asked: Option<Res<SlotAsked>>,
    saves: Option<Res<Saves>>,
) -> bool {
    saves.is_some() && (asked.is_some() || orders.iter().next().is_some())
}

pub(crate) fn serve(
    orders: OrderReader<SlotOrder>,
    (mut saves, notes): (ResMut<Saves>, Option<Res<SlotNotes>>),
    mut outcomes: EventWriter<SlotOutcome>,
    mut commands: Commands,
) {
    saves
        .outcomes()
        .iter()
        .for_each(|it| outcomes.send(SlotOutcome(it.clone())));
    commands.run(|world: &mut World| _ = world.remove_resource::<SlotAsked>());
    for (_, order) in orders.iter() {
        match order {
            SlotOrder::Save(slot) => {
                saves.save_with(slot, notes.iter().flat_map(|it| it.0.clone()))
            }
            SlotOrder::Load(slot) => saves.load(slot),
        }
        commands.insert_resource(SlotAsked);
    }
}

/// On a [`SaveSlots`]: what the disk has, and whether the buttons show that yet.
#[component(name = "quadrille:listed_slots", transient)]
pub(crate) struct ListedSlots(Result<Vec<SlotInfo>, String>, bool);

/// On a button: what it orders, and whether the player is asked first.
#[component(name = "quadrille:slot_choice", transient)]
pub(crate) struct SlotChoice(SlotOrder, bool);

/// Reads the disk for each list that is new, or that a save has outdated.
pub(crate) fn list(game: &mut Game) -> Result {
    for widget in Vec::from_iter(
        game.local_world()
            .query_ref::<Entity, (With<SaveSlots>, Without<ListedSlots>)>(),
    ) {
        let slots = game.slots().map_err(|it| it.to_string());
        game.local_world_mut()
            .insert(widget, ListedSlots(slots, false))?;
    }
    Ok(())
}

fn failure(cause: &str) -> Words {
    Words::key("quadrille-slot-failed").with_arg("cause", cause.lines().next().unwrap_or_default())
}

fn tell(label: &mut Label, words: &Words) {
    (label.key, label.args) = (words.key.clone(), words.args.clone());
}

type MenuOrDialog = Or<(With<Menu>, With<Dialog>)>;

pub(crate) fn hear(
    (outcomes, simulation): (SimEvents<SlotOutcome>, Res<Simulation>),
    (lists, modals): (Query<Entity, With<SaveSlots>>, Query<Entity, MenuOrDialog>),
    mut notices: Query<&mut Label, With<SlotNotice>>,
    (tree, mut commands): (Tree, Commands),
) {
    for SlotOutcome(outcome) in outcomes.iter() {
        match outcome {
            SaveOutcome::Saved(_) => {
                notices.for_each(|it| tell(it, &Words::key("quadrille-saved")));
                lists
                    .iter()
                    .for_each(|it| commands.remove::<ListedSlots>(it));
            }
            SaveOutcome::Failed {
                slot: Some(_),
                cause,
                ..
            } => notices.for_each(|it| tell(it, &failure(cause))),
            _ => {}
        }
    }
    if simulation.was_loaded() {
        let screens = lists
            .iter()
            .filter_map(|list| tree.ancestors(list).find(|&it| modals.contains(it)));
        Set::from_iter(screens)
            .into_iter()
            .for_each(|it| commands.despawn(it));
    }
}

pub(crate) fn choose(
    clicks: EventReader<Clicked>,
    choices: Query<&SlotChoice>,
    mut orders: Orders,
    mut commands: Commands,
) -> Result {
    for click in &clicks {
        match choices.get(click.button) {
            Some(SlotChoice(order, false)) => orders.send_as(click.player, order.clone())?,
            Some(SlotChoice(order, true)) => {
                let (order, button) = (order.clone(), click.button);
                commands.run(move |world: &mut World| {
                    ask(world, button, order).unwrap_or_else(|cause| {
                        report_widget_problem(world, button, "save_slots", cause)
                    });
                });
            }
            None => {}
        }
    }
    Ok(())
}

fn ask(world: &mut World, button: Entity, order: SlotOrder) -> Result {
    let dialog = spawn_copy(world, "overwrite_dialog", false)?.0;
    let tree = world.tree();
    let owner = tree
        .ancestors(button)
        .find_map(|it| world.get::<Owner>(it))
        .copied();
    let layer = tree
        .ancestors(button)
        .find_map(|it| world.get::<quadrille_draw::Layer>(it))
        .copied();
    let replace = tree
        .descendants(dialog)
        .find(|&it| tree.name(it) == Some("replace"));
    owner.map_or(Ok(()), |it| world.insert(dialog, it))?;
    layer.map_or(Ok(()), |it| world.insert(dialog, it))?;
    world.insert(
        replace.ok_or("`overwrite_dialog` has no button named `replace`")?,
        SlotChoice(order, false),
    )
}

fn describe(name: &str, slot: Option<&SlotInfo>, rate: f64) -> Words {
    let key = slot.map_or("quadrille-slot-empty", |it| {
        if it.damage.is_some() {
            "quadrille-slot-damaged"
        } else {
            "quadrille-slot"
        }
    });
    let mut words = Words::key(key).with_arg("place", "");
    for (note, value) in slot.iter().flat_map(|it| &it.metadata) {
        words.args.set(note, value.as_str());
    }
    let ticks = slot.and_then(|it| it.metadata.get("tick")?.parse::<f64>().ok());
    let seconds = (ticks.unwrap_or(0.0) / rate) as u64;
    words.with_arg("name", name).with_arg(
        "time",
        format!(
            "{}:{:02}:{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        ),
    )
}

pub(crate) fn fill(world: &mut World) {
    let lists = world.query_ref::<(Entity, &ListedSlots), ()>();
    for list in Vec::from_iter(lists.iter().filter(|it| !it.1.1).map(|it| it.0)) {
        fill_one(world, list)
            .unwrap_or_else(|cause| report_widget_problem(world, list, "save_slots", cause));
    }
}

/// The buttons that are there are used again, so that the focus stays on its slot.
fn fill_one(world: &mut World, list: Entity) -> Result {
    let SaveSlots { saves, count } = world.get(list).cloned().unwrap_or_default();
    let rate = world.resource::<Simulation>()?.resource::<Time>()?.rate();
    let listed = world
        .get_mut::<ListedSlots>(list)
        .ok_or("it has not been listed")?;
    listed.1 = true;
    let (slots, is_unknown) = match listed.0.clone() {
        Ok(slots) => (slots, false),
        Err(cause) => {
            world
                .query_filtered::<&mut Label, With<SlotNotice>>()
                .for_each(|it| tell(it, &failure(&cause)));
            (Vec::new(), true)
        }
    };
    let mut names = Vec::from_iter((1..=count.min(MOST_SLOTS)).map(|it| it.to_string()));
    let others = Vec::from_iter(
        slots
            .iter()
            .map(|it| it.name.clone())
            .filter(|it| !saves && !names.contains(it)),
    );
    names.extend(others);
    let mut old = Vec::from_iter(
        world
            .tree()
            .children(list)
            .filter(|&it| world.has::<SlotChoice>(it)),
    )
    .into_iter();
    for name in names.into_iter().take(MOST_SLOTS) {
        let slot = slots.iter().find(|it| it.name == name);
        let mut button = Button::of(describe(&name, slot, rate));
        button.disabled = !saves && slot.is_none();
        let choice = match saves {
            true => SlotChoice(SlotOrder::Save(name), slot.is_some() || is_unknown),
            false => SlotChoice(SlotOrder::Load(name), false),
        };
        let row = match old.next() {
            Some(row) => row,
            None => spawn_copy(world, "slot_button", false)
                .and_then(|it| world.set_parent(it.0, list).map(|()| it.0))?,
        };
        world.insert(row, (button, choice))?;
    }
    old.try_for_each(|row| world.despawn(row))
}
