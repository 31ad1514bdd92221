//! The content that the running program declares during set-up: its levels, and the resources that
//! count as content. Loading a save does not change it.

use quadrille_ecs::reflect::ResourceType;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Resource, World, resource};
use quadrille_level::{Level, Location, Prefabs, StoredType, location_of};

use crate::baseline::Baseline;
use crate::blueprint::{Blueprint, Values};
use crate::draft::Draft;
use crate::origins::Origin;
use crate::record::Record;
use crate::rules::MergeRules;

/// A world that has this keeps a record of the content that it spawns.
#[resource(name = "quadrille:release", transient)]
pub struct Release {
    /// How merges treat particular components.
    pub rules: MergeRules,
    /// The levels that every game is set up with, in order. One that has no file has its text here.
    pub(crate) setup: Vec<(Location, Option<Level>)>,
    /// The level that a new game starts from.
    pub(crate) first: Option<Location>,
    /// The set-up's files that were spawned while the world noted no [`Origins`](crate::Origins), until the start.
    pub(crate) unnoted: Vec<Origin>,
    /// What the levels between the set-up and the start took the place of, if the world notes origins.
    pub(crate) displaced: Vec<Displaced>,
    is_set_up: bool,
    pub(crate) has_started: bool,
    /// The resources whose values in the program count as content.
    content: Vec<ResourceType>,
    /// The resources that levels set before the start, each with the program's own value if it had one.
    replaced: Vec<(StoredType, Option<Value>)>,
}

/// The prefabs and the resources that a world had before the level of this record.
#[derive(Clone)]
pub(crate) struct Displaced {
    pub record: Option<u64>,
    pub prefabs: Option<Prefabs>,
    pub resources: Vec<(StoredType, Option<Value>)>,
}

impl Release {
    pub(crate) fn new() -> Self {
        Release {
            setup: Vec::new(),
            first: None,
            unnoted: Vec::new(),
            displaced: Vec::new(),
            is_set_up: false,
            has_started: false,
            content: Vec::new(),
            replaced: Vec::new(),
            rules: MergeRules::default(),
        }
    }

    /// Has the value that the program gives this resource count as content, as a level's does.
    /// Most do not, since a program may well give another at each run, such as a random seed.
    pub fn count_as_content<R: Resource>(&mut self) {
        self.content.push(ResourceType::of::<R>());
    }

    pub(crate) fn counts_as_content(&self, kind: ResourceType) -> bool {
        self.content.contains(&kind)
    }

    /// Names the level that a new game starts from, whether or not this run spawns it. No level that
    /// is spawned from now on is a part of the set-up.
    pub fn set_first_level(&mut self, first: Option<Location>) {
        (self.first, self.is_set_up) = (first.or(self.first.take()), true);
    }

    /// Notes in the record what the set-up has named. Call it once, before the start.
    pub fn end_setup(world: &mut World) {
        let Ok(release) = world.resource_mut::<Release>() else {
            return;
        };
        (release.is_set_up, release.has_started) = (true, true);
        release.unnoted.clear();
        let declared = release.declared().cloned().collect();
        let given =
            Release::content_values(world, &|kind| StoredType::Resource(kind).get(world, None));
        let given = Release::baseline(world, given);
        if let Ok(record) = world.resource_mut::<Record>() {
            (record.declared, record.given) = (declared, given);
        }
    }

    /// The levels that the program names, in the order in which a new game spawns them.
    pub(crate) fn declared(&self) -> impl Iterator<Item = &Location> {
        let setup = self.setup.iter().map(|(location, _)| location);
        setup.chain(&self.first)
    }

    /// The text of a level of the set-up that has no file.
    pub(crate) fn text_of(&self, location: &Location) -> Option<Level> {
        self.setup.iter().find(|it| it.0 == *location)?.1.clone()
    }

    /// The level's location, made unique, since a program may give many in-memory levels the same name.
    pub(crate) fn locate(world: &World, level: &Level) -> Location {
        let (Some(release), Location::Memory(name)) =
            (world.find_resource::<Release>(), location_of(level))
        else {
            return location_of(level).clone();
        };
        let numbered = (2..).map(|number| format!("{name} #{number}"));
        let mut locations = [name.clone()]
            .into_iter()
            .chain(numbered)
            .map(Location::Memory);
        let is_free = |it: &Location| release.setup.iter().all(|taken| taken.0 != *it);
        let free = locations.find(is_free).filter(|_| !release.is_set_up);
        free.unwrap_or_else(|| Location::Memory(format!("{name} (made in play)")))
    }

    /// Notes a level that is about to be spawned and to set these resources. Says whether it is a
    /// part of the set-up.
    pub(crate) fn note_level(
        world: &mut World,
        level: &Level,
        location: &Location,
        resources: &[StoredType],
    ) -> bool {
        let Some(release) = world
            .find_resource::<Release>()
            .filter(|it| !it.has_started)
        else {
            return false;
        };
        let is_unnoted =
            |stored_type: &&StoredType| release.replaced.iter().all(|it| it.0 != **stored_type);
        let replaced = resources.iter().filter(is_unnoted);
        let replaced = Vec::from_iter(
            replaced.map(|&stored_type| (stored_type, stored_type.get(world, None))),
        );
        let Ok(release) = world.resource_mut::<Release>() else {
            return false;
        };
        release.replaced.extend(replaced);
        if !release.is_set_up {
            let text = matches!(location, Location::Memory(_)).then(|| level.clone());
            release.setup.push((location.clone(), text));
        }
        !release.is_set_up
    }

    /// The value that the program itself gives a resource. `at_start` has those before the start,
    /// which levels may have set.
    pub(crate) fn given(
        &self,
        stored_type: StoredType,
        at_start: InitialResources,
    ) -> Option<Value> {
        match (
            self.replaced.iter().find(|it| it.0 == stored_type),
            stored_type,
        ) {
            (Some((_, value)), _) => value.clone(),
            (None, StoredType::Resource(kind)) => at_start(kind),
            (None, StoredType::Component(_)) => None,
        }
    }

    /// The program's values of the resources that count as content.
    pub(crate) fn content_values(world: &World, at_start: InitialResources) -> Values {
        let Some(release) = world.find_resource::<Release>() else {
            return Values::new();
        };
        let data = release
            .content
            .iter()
            .map(|&kind| StoredType::Resource(kind));
        Vec::from_iter(
            data.filter_map(|stored_type| {
                Some((stored_type, release.given(stored_type, at_start)?))
            }),
        )
    }

    /// A baseline of these resource values, or `None` if there are none.
    pub(crate) fn baseline(world: &World, resources: Values) -> Option<Baseline> {
        let (types, is_empty) = (world.known_types(), resources.is_empty());
        let blueprint = Blueprint::capture(world, &[], resources).ok()?;
        (!is_empty).then(|| Baseline::new(move || Draft::of_blueprint(&types, blueprint)))
    }
}

/// Gives a resource as it was just before the game's start, if the world had it then.
pub type InitialResources<'a> = &'a dyn Fn(ResourceType) -> Option<Value>;
