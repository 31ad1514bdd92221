//! Spawns a level into a world. Everything is checked and deserialized first, so that an error
//! leaves the world unchanged.

use quadrille_ecs::reflect::{AnyComponent, AnyResource, ComponentType, Reserved, ResourceType};
use quadrille_ecs::{Entity, Result, World};
use quadrille_formats::json::{Fault, JsonNode};

use crate::catalog::Catalog;
use crate::plan::{Plan, PlanResolver};
use crate::prefabs::Prefabs;
use crate::read;
use crate::sections::Sections;
use crate::template::{Expansion, Templates};

/// Checks the level's prefabs and entities, and adds the entities to `plan`.
pub(crate) fn expand<'t>(
    level: &Sections<'t>,
    templates: &mut Templates<'t>,
    plan: &mut Plan<'t>,
) -> Result {
    for (name, _) in level.prefabs() {
        templates.prefab(name.text(), name)?;
    }
    if templates.has_prefabs() {
        let mut expansion = Expansion::default();
        for (position, node) in level.entities().enumerate() {
            expansion.add(templates.entity(node, position)?.expansion, node)?;
        }
    }
    for (position, node) in level.entities().enumerate() {
        plan.add(&templates.entity(node, position)?, position, node)?;
    }
    Ok(())
}

/// Spawns a level, and returns what `then` makes of its plan and its entities.
pub(crate) fn spawn<T>(
    level: &Sections,
    world: &mut World,
    then: impl FnOnce(&Plan, Vec<Entity>) -> T,
) -> Result<T> {
    let stored = Prefabs::of(world);
    let mut templates = Templates::new(Catalog::of(world), level, &stored);
    let mut plan = Plan::default();
    expand(level, &mut templates, &mut plan)?;
    let prefabs = stored.with(level.prefabs(), &templates.rewrites)?;
    let spawned = spawn_plan(&plan, &templates.catalog, level, world, None)?;
    if level.prefabs().next().is_some() {
        world.insert_resource(prefabs);
    }
    Ok(then(&plan, spawned))
}

/// `stored` with the level's prefabs, once those are checked.
pub(crate) fn add_prefabs(level: &Sections, world: &World, stored: &Prefabs) -> Result<Prefabs> {
    let mut templates = Templates::new(Catalog::of(world), level, stored);
    for (name, _) in level.prefabs() {
        templates.prefab(name.text(), name)?;
    }
    stored.with(level.prefabs(), &templates.rewrites)
}

/// Spawns the plan's entities, and inserts the resources of `level`. `top` is the id of a plan's one
/// top entity, if it has been given out already. It is not released after an error.
pub(crate) fn spawn_plan(
    plan: &Plan,
    catalog: &Catalog<ComponentType>,
    level: &Sections,
    world: &mut World,
    top: Option<Reserved>,
) -> Result<Vec<Entity>> {
    check_names_are_free(plan, world)?;
    register(plan, catalog, world)?;
    // A value may refer to any entity, so the ids come before the values.
    let mut kinds = Vec::new();
    let reserve = |index| {
        kinds.clear();
        kinds.extend(plan.components(index).map(|(kind, _)| catalog.get(kind)));
        world.reserve(&kinds)
    };
    let given = usize::from(top.is_some());
    let own = (given..plan.entities.len()).map(reserve);
    let reserved = Vec::from_iter(top.into_iter().chain(own));
    let assignments = assign_ids(plan, &reserved);
    let ids = Vec::from_iter(
        assignments
            .iter()
            .map(|&assigned| reserved[assigned].entity()),
    );

    let paths = PlanResolver {
        plan,
        ids: &ids,
        world,
        from: None,
    };
    let made = resources(level, &paths).and_then(|made| Ok((made, components(catalog, &paths)?)));
    let (resources, components) = match made {
        Ok(made) => made,
        Err(error) => {
            reserved
                .into_iter()
                .skip(given)
                .rev()
                .for_each(|reserved| world.release(reserved));
            return Err(error);
        }
    };

    let mut relations = Vec::new();
    let mut reserved = Vec::from_iter(reserved.into_iter().map(Some));
    let reserved = assignments
        .iter()
        .filter_map(|&assigned| reserved[assigned].take());
    for (reserved, mut components) in reserved.zip(components) {
        let links = components.extract_if(.., |value| value.component_type().is_relation());
        relations.extend(links.map(|links| (reserved.entity(), links)));
        world.spawn_reserved(reserved, components);
    }
    for (source, links) in relations {
        world.insert_any(source, links)?;
    }
    for (planned, &entity) in plan.entities.iter().zip(&ids) {
        if let Some(parent) = planned.parent {
            world.set_parent(entity, Some(ids[parent as usize]))?;
        }
        if let Some(name) = planned.name {
            world.set_name(entity, &name.text())?;
        }
    }
    resources
        .into_iter()
        .for_each(|resource| world.insert_any_resource(resource));
    Ok(ids)
}

/// Which of the `reserved` ids each entity gets: its own, except that those at the top of the
/// level take theirs in rising order. Queries then visit them as they are written, which
/// slots that depend on their components would not give.
fn assign_ids(plan: &Plan, reserved: &[Reserved]) -> Vec<usize> {
    let mut assignments = Vec::from_iter(0..reserved.len());
    let top = (0..reserved.len()).filter(|&index| plan.entities[index].parent.is_none());
    let mut rising = Vec::from_iter(top.clone());
    rising.sort_by_key(|&index| reserved[index].entity());
    for (index, assigned) in top.zip(rising) {
        assignments[index] = assigned;
    }
    assignments
}

fn check_names_are_free<'t>(plan: &Plan<'t>, world: &World) -> Result<(), Fault<'t>> {
    let top = plan
        .entities
        .iter()
        .filter(|entity| entity.parent.is_none());
    let mut names = top.filter_map(|entity| entity.name);
    match names.find(|name| world.tree().lookup(&format!("/{}", name.text())).is_some()) {
        Some(name) => Err(name.fault(format!("the world already has `/{}`", name.shown()))),
        None => Ok(()),
    }
}

/// Finds the types that the world would refuse: two of one name, or constraints that cannot be kept.
fn register<'t>(
    plan: &Plan<'t>,
    catalog: &Catalog<ComponentType>,
    world: &mut World,
) -> Result<(), Fault<'t>> {
    for index in 0..plan.entities.len() {
        for (kind, layers) in plan.components(index) {
            let registered = world.register_any(catalog.get(kind));
            registered.map_err(|why| layers[0].fault(why.to_string()))?;
        }
    }
    Ok(())
}

/// A component may refer to a dead entity, but a relation may not link to one.
fn check_targets<'t>(kind: ComponentType, layers: &[JsonNode<'t>]) -> Result<(), Fault<'t>> {
    let links = layers.last().filter(|_| kind.is_relation());
    let mut targets = links
        .into_iter()
        .flat_map(|links| links.items())
        .filter_map(|link| link.get("to"));
    let dead = targets.find(|target| read::dead_reference(&target.text()).is_some());
    dead.map_or(Ok(()), |target| {
        Err(target.expected("a living entity to link to"))
    })
}

fn resources(level: &Sections, paths: &PlanResolver) -> Result<Vec<AnyResource>> {
    let mut made = Vec::new();
    if level.resources.is_none() {
        return Ok(made);
    }
    let mut catalog = Catalog::<ResourceType>::of(paths.world);
    let mut seen = Vec::new();
    for (key, value) in level.resources() {
        let index = catalog.find(key, false)?;
        if seen.contains(&index) {
            return Err(key.repeated("resource").into());
        }
        seen.push(index);
        let kind = catalog.get(index);
        let resource =
            read::check_keys(kind, value).and_then(|()| read::value(kind, &[value], paths));
        made.push(resource.map_err(|fault| fault.within("among the resources"))?);
    }
    Ok(made)
}

fn components(
    catalog: &Catalog<ComponentType>,
    paths: &PlanResolver,
) -> Result<Vec<Vec<AnyComponent>>> {
    let plan = paths.plan;
    let mut made = Vec::with_capacity(plan.entities.len());
    for index in 0..plan.entities.len() {
        let paths = PlanResolver {
            from: Some(index as u32),
            ..*paths
        };
        let mut components = Vec::with_capacity(plan.components(index).count());
        for (kind, layers) in plan.components(index) {
            let kind = catalog.get(kind);
            let component =
                check_targets(kind, layers).and_then(|()| read::value(kind, layers, &paths));
            let on_entity = || format!("on `{}`", plan.path(paths.from));
            components.push(component.map_err(|fault| fault.within(&on_entity()))?);
        }
        made.push(components);
    }
    Ok(made)
}
