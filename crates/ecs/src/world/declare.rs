//! The traits that `#[component]`, `#[resource]` and `#[data]` stand for.

use crate::schema::{HasSchema, Schema};
use crate::world::constraints::Constraints;
use crate::world::reflect::{Declaration, Description};
use crate::world::storage::{CopyFields, StorageChoice};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::ops::{Deref, DerefMut};

/// Plain data, which a world can copy, print, save and load.
///
/// Numbers, strings and the standard collections are `Data`; `#[data]` makes your own types so.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved",
    label = "everything in a world is saved, unless it is marked `transient`",
    note = "if `{Self}` is your own type, put `#[data]` on it",
    note = "if it is presentation or a cache, declare its holder `transient`, as in \
            `#[component(transient)]`, or wrap it in `Transient<_>`"
)]
pub trait Data: Clone + fmt::Debug + Serialize + DeserializeOwned + Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Clone + fmt::Debug + Serialize + DeserializeOwned + Send + Sync + 'static> Data for T {}

/// A type that queries can read and filter on: every [`Component`], and those that the world
/// alone writes, such as [`Parent`](crate::Parent).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    note = "put `#[component]` on its declaration"
)]
pub trait Readable: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const DECLARATION: Declaration<Self>;
    /// The attribute points it at a static, so that its functions are compiled once, in the crate
    /// that declares the type, and not wherever it is used.
    #[doc(hidden)]
    const DESCRIPTION: &'static Description<Self> = &Description::NEW;
    #[doc(hidden)]
    const STORAGE: StorageChoice<Self> = StorageChoice::SLOTS;
    #[doc(hidden)]
    const CONSTRAINTS: Constraints = Constraints::NONE;
    #[doc(hidden)]
    const COPY_FIELDS: CopyFields<Self> = CopyFields::UNKNOWN;
}

/// A type that entities hold. Declare one with [`#[component]`](macro@crate::component).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component that a game can insert or change",
    note = "put `#[component]` on the declaration of your own type",
    note = "names, parents and relations change through `set_name`, `set_parent` and `link`"
)]
pub trait Component: Readable {}

/// A type of which a world holds one value. Declare one with
/// [`#[resource]`](macro@crate::resource).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource",
    note = "put `#[resource]` on its declaration"
)]
pub trait Resource: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const DECLARATION: Declaration<Self>;
    #[doc(hidden)]
    const DESCRIPTION: &'static Declaration<Self> = &Self::DECLARATION;
    /// Whether it changes only through `&mut World`, so that any system may read it with no claim.
    #[doc(hidden)]
    const IS_READ_ONLY: bool = false;
}

/// The map for a game's state. It iterates in the order of its keys, where a `HashMap`'s order
/// differs from run to run and makes the game differ with it.
pub type Map<K, V> = std::collections::BTreeMap<K, V>;

/// The set for a game's state, which iterates in order as [`Map`] does.
pub type Set<T> = std::collections::BTreeSet<T>;

/// A field or a [`Local`](crate::Local) that is left out of saves: scratch space, or a cache.
///
/// A copy, and a loaded value, start again from `T::default()`.
#[derive(Default)]
pub struct Transient<T>(pub T);

impl<T> Deref for Transient<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Transient<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Default> Clone for Transient<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> fmt::Debug for Transient<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("transient")
    }
}

impl<T> HasSchema for Transient<T> {
    fn schema() -> Schema {
        Option::<()>::schema()
    }
}

impl<T> Serialize for Transient<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_none()
    }
}

impl<'de, T: Default> Deserialize<'de> for Transient<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // An option, so that a level can leave the field out.
        Option::<()>::deserialize(deserializer).map(|_| Self::default())
    }
}
