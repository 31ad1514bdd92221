//! A type's version, migration and old names, as its declaration gives them.

use super::Value;
use crate::error::Result;

/// A type's names and version. All the instances of a generic type share one.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct TypeVersion {
    /// The name in saves, without generic arguments.
    pub name: &'static str,
    /// The name in Rust, with its modules.
    pub path: &'static str,
    pub version: u32,
    pub renamed_from: &'static [&'static str],
    /// Whether it is declared with `#[data]`, and so is only ever saved inside something else.
    pub is_data: bool,
}

impl TypeVersion {
    /// The name in Rust, without its modules.
    pub(crate) fn ident(&self) -> &'static str {
        self.path.rsplit("::").next().unwrap_or_default()
    }
}

/// A [`TypeVersion`], with the function that brings an old value up to date.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct TypeHistory {
    pub lineage: TypeVersion,
    /// Rewrites a value of the given version as one of this version.
    pub migrate: fn(u32, &mut Value) -> Result,
    /// Whether the type's `Deserialize` calls `migrate`. One that a game wrote by hand does not.
    pub migrates_itself: bool,
    /// Goes before each old name, for a type that is named after another.
    pub prefix: &'static str,
}

/// Implemented by the attributes, for a type that has a version or an old name.
#[doc(hidden)]
pub trait HasTypeHistory {
    const HISTORY: TypeHistory;
}

impl TypeHistory {
    pub const NONE: TypeHistory = TypeHistory {
        lineage: TypeVersion {
            name: "",
            path: "",
            version: 1,
            renamed_from: &[],
            is_data: false,
        },
        migrate: |_, _| Ok(()),
        migrates_itself: false,
        prefix: "",
    };
}
