//! A system's saved `Local`, which gets its type back only when the system is bound.

use super::Versions;
use super::ignored::IgnoredFields;
use crate::error::Result;
use crate::value::migration::Scope;
use crate::value::{Value, to_value};
use crate::world::reflect::{AnyValue, DataType, declared_types};
use crate::world::snapshot::LocalState;
use crate::world::system_state::StateKey;
use std::sync::Arc;

pub struct SavedLocal {
    pub value: Value,
    /// Of the types inside it.
    pub(super) versions: Arc<Versions>,
}

/// The declaration of `ty`, if it has one with a version. A type with `manual_serde` is migrated only
/// through that.
fn declared(ty: &'static DataType) -> &'static DataType {
    let versioned = declared_types().find(|other| other.id == ty.id && other.version() != 1);
    versioned.unwrap_or(ty)
}

impl LocalState {
    /// The value as a `ty`, or `None` if the `Local` is now of a type that it does not fit. It is an
    /// error if a migration fails, or the save has a newer version of a type.
    pub fn adopt(&self, key: &StateKey, ty: &'static DataType) -> Result<Option<AnyValue>> {
        let holder = || format!("`{}` of system `{}`", key.part, key.system);
        if let LocalState::Typed(frozen) = self
            && frozen.ty.id == ty.id
        {
            return Ok(Some(frozen.thaw()));
        }
        match self.read_as(ty) {
            (Ok(value), scope) => {
                for note in &scope.notes {
                    let holder = format!("the {}", holder());
                    tracing::warn!("{}", note.describe(&holder, &ty.ident()));
                }
                Ok(Some(value))
            }
            (Err(error), scope) if scope.failure.is_some() => {
                Err(error.context(format_args!("cannot load its saved `{}`", key.part)))
            }
            (Err(error), _) => {
                let holder = holder();
                tracing::warn!(
                    "the saved {holder} no longer fits its type, and starts again: {error}"
                );
                Ok(None)
            }
        }
    }

    /// Whether the value is a `ty` as it stands, or could be one after a migration. None is run, as it
    /// may not expect a value of another type.
    pub fn may_fit(&self, ty: &'static DataType) -> bool {
        let LocalState::Loaded(saved) = self else {
            return true;
        };
        let (ty, mut scope) = (declared(ty), Scope::new(&saved.versions).probe());
        let read = scope.read(|| ty.deserialize(saved.value.deserializer()));
        read.is_ok() || scope.found_due
    }

    fn read_as(&self, ty: &'static DataType) -> (Result<AnyValue>, Scope) {
        let read = |value: &Value, versions| {
            let (ty, mut scope) = (declared(ty), Scope::new(versions));
            let typed = scope.read(|| ty.deserialize(value.deserializer()));
            if let Ok(typed) = &typed {
                IgnoredFields::default().find(ty, value, &**typed, &mut scope);
            }
            (typed, scope)
        };
        match self {
            LocalState::Loaded(saved) => read(&saved.value, &saved.versions),
            LocalState::Typed(frozen) => match to_value(&frozen.view()) {
                Ok(value) => read(&value, Versions::current()),
                Err(error) => (Err(error.into()), Scope::default()),
            },
        }
    }
}
