//! Finds the references that entities have to one another, apart from parents and children.

use std::collections::HashSet;

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::schema::{Form, SchemaFn};
use quadrille_ecs::{Children, Entity, Parent, World};
use quadrille_edit::EditTarget;

use crate::field_ref::is_internal;

/// No more holders than this are read for one list.
const MOST_HOLDERS: usize = 20_000;

/// A reference in a component, such as a relation or a camera's target.
#[derive(Clone, Copy)]
pub struct EntityLink {
    /// The holder of the component.
    pub from: Entity,
    /// The component.
    pub kind: ComponentType,
    /// The entity that it names, which may be dead.
    pub to: Entity,
}

/// The links of the world, by component, and how many holders were read for them.
pub fn links(world: &World) -> (Vec<EntityLink>, usize) {
    let tree = [
        ComponentType::of::<Parent>(),
        ComponentType::of::<Children>(),
    ];
    let (mut links, mut read) = (Vec::new(), 0);
    for kind in world.component_types() {
        let holders = world.matching(&[kind], &[]);
        if holders.is_empty()
            || tree.contains(&kind)
            || is_internal(kind.name())
            || !can_link(kind.schema_fn(), &mut HashSet::new())
        {
            continue;
        }
        for from in holders.iter_from(0).take(MOST_HOLDERS - read) {
            read += 1;
            if let Some(mut value) = EditTarget::Component(from, kind).value(world) {
                value.for_each_entity(&mut |&mut to| links.push(EntityLink { from, kind, to }));
            }
        }
    }
    (links, read)
}

/// Whether a type has room for an entity. `seen` ends the walk of one that holds itself.
fn can_link(schema: SchemaFn, seen: &mut HashSet<usize>) -> bool {
    let is_new = seen.insert(schema as usize);
    let inner = match schema().form {
        Form::Entity => return true,
        Form::Option(it) | Form::List(it) | Form::Array(it, _) => vec![it],
        Form::Map(key, value) => vec![key, value],
        Form::Tuple(fields) | Form::Struct { fields, .. } => {
            fields.iter().map(|it| it.ty).collect()
        }
        Form::Enum(variants, _) => variants.iter().filter_map(|it| it.data).collect(),
        Form::OneOf(all) => all.to_vec(),
        _ => Vec::new(),
    };
    is_new && inner.into_iter().any(|it| can_link(it, seen))
}
