//! The names of types, and whose they are.

/// A type's name without the `quadrille:` of a built-in.
pub fn short_name(name: &str) -> &str {
    name.strip_prefix("quadrille:").unwrap_or(name)
}

/// Whose a type is, by the namespace of its name. A short name finds them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TypeOwner {
    /// It has no namespace, as `health`.
    Game,
    /// As `quadrille:position`.
    Engine,
    /// It has any other namespace, as `weather:wind`.
    Plugin,
}

impl TypeOwner {
    /// The owner of the type with this full name.
    pub fn of(name: &str) -> Self {
        match split_namespace(name) {
            None => TypeOwner::Game,
            Some(("quadrille", _)) => TypeOwner::Engine,
            Some(_) => TypeOwner::Plugin,
        }
    }
}

/// A name's namespace, and the rest. A colon among a generic type's arguments does not count.
pub fn split_namespace(name: &str) -> Option<(&str, &str)> {
    name.split_once(':').filter(|it| !it.0.contains('<'))
}
