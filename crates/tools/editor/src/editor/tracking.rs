//! Keeps hold of the selected, locked and hidden entities when the world is made anew, and ids change.

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::{Entity, Name, Parent, World};
use quadrille_editor_kit::state::EditorState;
use quadrille_space::Position;

/// No more of the selection is kept, and no more siblings are searched.
const MOST_TRACKED: usize = 256;
const MOST_SEARCHED: usize = 20_000;

/// One step down the tree.
enum TreeStep {
    Named(String),
    /// Its place among its siblings that have no name, and its position.
    Unnamed(usize, Option<Position>),
}

type Address = Vec<TreeStep>;

#[derive(Default)]
pub struct TrackedEntities {
    stage: u64,
    /// The entities that the addresses are of, and the editor's revision then.
    known: ([Vec<Entity>; 3], u64),
    addresses: [Vec<Address>; 3],
}

impl TrackedEntities {
    /// Returns whether a new stage has begun.
    pub fn follow(&mut self, world: &World, state: &mut EditorState) -> bool {
        let is_new =
            std::mem::replace(&mut self.stage, state.editing.stage()) != state.editing.stage();
        if is_new {
            let [selected, locked, hidden] = self
                .addresses
                .each_ref()
                .map(|all| all.iter().filter_map(|it| find(world, it)));
            if state.selected_entity().is_some() {
                state.select_entities(selected);
            }
            (state.locked, state.hidden) = (locked.collect(), hidden.collect());
        }
        let selected = state.all_selected().take(MOST_TRACKED).collect();
        let now = (
            [
                selected,
                Vec::from_iter(state.locked.clone()),
                Vec::from_iter(state.hidden.clone()),
            ],
            state.revision,
        );
        if now != self.known && !state.editing.is_in_step() {
            self.addresses = now
                .0
                .each_ref()
                .map(|all| all.iter().filter_map(|&it| address_of(world, it)).collect());
            self.known = now;
        }
        is_new
    }
}

fn unnamed_under(world: &World, parent: Option<Entity>) -> Vec<Entity> {
    match parent {
        Some(parent) => world
            .tree()
            .children(parent)
            .filter(|&it| !world.has::<Name>(it))
            .take(MOST_SEARCHED)
            .collect(),
        None => world
            .matching(
                &[],
                &[ComponentType::of::<Name>(), ComponentType::of::<Parent>()],
            )
            .iter_from(0)
            .take(MOST_SEARCHED)
            .collect(),
    }
}

fn address_of(world: &World, entity: Entity) -> Option<Address> {
    let tree = world.tree();
    let step = |it: Entity| match tree.name(it) {
        Some(name) => Some(TreeStep::Named(name.to_owned())),
        None => Some(TreeStep::Unnamed(
            unnamed_under(world, tree.parent(it))
                .iter()
                .position(|&other| other == it)?,
            world.get(it).copied(),
        )),
    };
    [entity]
        .into_iter()
        .chain(tree.ancestors(entity))
        .map(step)
        .collect()
}

fn find(world: &World, address: &Address) -> Option<Entity> {
    let down = |parent: Option<Entity>, step: &TreeStep| match (step, parent) {
        (TreeStep::Named(name), Some(parent)) => world.tree().lookup_from(parent, name),
        (TreeStep::Named(name), None) => world.tree().lookup(&format!("/{name}")),
        (TreeStep::Unnamed(place, position), _) => {
            let siblings = unnamed_under(world, parent);
            siblings
                .get(*place)
                .into_iter()
                .chain(&siblings)
                .copied()
                .find(|&it| world.get(it) == position.as_ref())
        }
    };
    address
        .iter()
        .rev()
        .try_fold(None, |parent, step| down(parent, step).map(Some))?
}
