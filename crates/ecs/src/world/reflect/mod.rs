//! Components and resources whose types are known only at run time: for loaders, editors and tools.
//!
//! ```
//! # use quadrille_ecs::prelude::*;
//! #[component]
//! struct Mana(u32);
//!
//! let mut world = World::new();
//! let types = world.component_types();
//! let mana = types.iter().find(|ty| ty.name() == "mana").unwrap();
//! let value = mana.deserialize(serde_json::json!(7))?;
//! let entity = world.spawn(());
//! world.insert_any(entity, value)?;
//! assert_eq!(world.get::<Mana>(entity).unwrap().0, 7);
//! # Ok::<(), Error>(())
//! ```

mod any;
pub(crate) mod codec;
pub(crate) mod names;
pub(crate) mod registry;
pub(crate) mod types;

pub use crate::entity::{ENTITY_TOKEN, SpawnNumbers};
pub use crate::world::{ColumnUsage, KnownTypes, Matches, Reserved};
pub use any::{AnyComponent, AnyResource, ValueRef};
pub use registry::{event_name, event_names, event_value};
pub use types::{ComponentType, ResourceType};

pub(crate) use codec::{AnyValue, Copier, DataType, Declaration};
pub(crate) use names::{computed_name, name_clash, short_type_name};
pub(crate) use registry::{
    Registration, declared_components, declared_events, declared_lineages, declared_resources,
    declared_types,
};
pub(crate) use types::{Description, is_annotation};
