//! Finds entities by name. Each frame searches a part of the world, and after the last part the
//! search starts again, so the results stay current.

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::{Entity, Name, World};

const NAMES_PER_FRAME: usize = 10_000;

#[derive(Default)]
pub struct Search {
    wanted: String,
    /// The index of the next name to read.
    next: usize,
    this_round: Vec<Entity>,
    last_round: Option<Vec<Entity>>,
}

impl Search {
    /// The entities whose name has `text` in it, in any letter case, or whose id it is. Also tells
    /// whether every name has been read.
    pub fn advance(&mut self, world: &World, text: &str) -> (&[Entity], bool) {
        let wanted = text.to_lowercase();
        if wanted != self.wanted {
            *self = Self {
                wanted,
                ..Self::default()
            };
        }
        if self.next == 0 {
            let by_id = text.trim_start_matches('#').parse().ok();
            self.this_round
                .extend(by_id.filter(|&entity| world.contains(entity)));
        }
        let (named, mut lowered) = (
            world.matching(&[ComponentType::of::<Name>()], &[]),
            String::new(),
        );
        for entity in named.iter_from(self.next).take(NAMES_PER_FRAME) {
            lowered.clear();
            lowered.extend(
                world
                    .tree()
                    .name(entity)
                    .unwrap_or_default()
                    .chars()
                    .flat_map(char::to_lowercase),
            );
            if lowered.contains(&self.wanted) && self.this_round.first() != Some(&entity) {
                self.this_round.push(entity);
            }
        }
        self.next += NAMES_PER_FRAME;
        if self.next >= named.len() {
            (self.next, self.last_round) = (0, Some(std::mem::take(&mut self.this_round)));
        }
        (
            self.last_round.as_ref().unwrap_or(&self.this_round),
            self.last_round.is_some(),
        )
    }
}
