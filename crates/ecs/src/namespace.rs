//! Namespaces, which keep the names of one crate's types apart from another's.
//!
//! [`namespace!`](crate::namespace!) defines a constant at the crate's root. Each attribute imports
//! an empty constant of the same name and, in an inner block, everything at the crate's root, so it
//! gets the crate's own if there is one. The name is then joined at compile time.

/// Puts the types that this crate declares in a namespace, so that their names cannot clash with
/// another crate's. Write it once, in `lib.rs` or `main.rs`.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// # use quadrille_ecs::reflect::ComponentType;
/// quadrille_ecs::namespace!("weather");
///
/// #[component]
/// struct Health(f32);
///
/// fn main() {
///     assert_eq!(ComponentType::of::<Health>().name(), "weather:health");
/// }
/// ```
///
/// A namespace has 1 to 32 lowercase ASCII letters, digits, `_` and `-`. It goes before each `name`
/// and `renamed_from` value too, unless that has a `:`. A leading `:` means no namespace, so
/// `renamed_from = ":health"` loads saves from before the crate had one.
#[macro_export]
#[allow(clippy::crate_in_macro_def, reason = "it checks the caller's root")]
macro_rules! namespace {
    ($namespace:literal) => {
        pub(crate) const __QUADRILLE_NAMESPACE: &str = $namespace;
        const _: () = {
            ::core::assert!(
                $crate::__private::is_namespace($namespace),
                "a namespace has 1 to 32 lowercase ASCII letters, digits, `_` and `-`"
            );
            ::core::assert!(
                $crate::__private::is_crate_root(::core::module_path!()),
                "write `namespace!` at the crate's root, in lib.rs or main.rs"
            );
            // The module's path does not show whether this is inside a function.
            let _ = crate::__QUADRILLE_NAMESPACE;
        };
    };
}

/// The namespace of a crate that has none.
pub const __QUADRILLE_NAMESPACE: &str = "";

/// The attributes leave room for this many bytes and a `:` before a name.
const LONGEST: usize = 32;

/// Whether the text is a well-formed namespace.
pub const fn is_namespace(text: &str) -> bool {
    let mut letters = text.as_bytes();
    while let [b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-', rest @ ..] = letters {
        letters = rest;
    }
    letters.is_empty() && matches!(text.len(), 1..=LONGEST)
}

/// Whether a `module_path!()` has only one part.
pub const fn is_crate_root(module: &str) -> bool {
    let mut letters = module.as_bytes();
    while let [first, rest @ ..] = letters
        && *first != b':'
    {
        letters = rest;
    }
    letters.is_empty()
}

/// A type's name, in a buffer of `N` bytes if it had to be joined to a namespace.
pub enum QualifiedName<const N: usize> {
    /// A name with no namespace.
    Plain(&'static str),
    /// The bytes, and how many of them are used.
    Joined([u8; N], usize),
}

impl<const N: usize> QualifiedName<N> {
    /// `name` has no `:`, unless it starts with one to stay out of the namespace.
    pub const fn new(namespace: &str, name: &'static str) -> Self {
        if namespace.is_empty() {
            return Self::Plain(name);
        }
        if let [b':', ..] = name.as_bytes() {
            return Self::Plain(name.split_at(1).1);
        }
        let mut bytes = [b':'; N];
        let (start, rest) = bytes.split_at_mut(namespace.len() + 1);
        (start.split_at_mut(namespace.len()).0).copy_from_slice(namespace.as_bytes());
        (rest.split_at_mut(name.len()).0).copy_from_slice(name.as_bytes());
        Self::Joined(bytes, namespace.len() + 1 + name.len())
    }

    /// The whole name.
    pub const fn as_str(&self) -> &str {
        match self {
            Self::Plain(name) => name,
            Self::Joined(bytes, len) => match str::from_utf8(bytes.split_at(*len).0) {
                Ok(name) => name,
                Err(_) => panic!("two strings and a `:` are UTF-8"),
            },
        }
    }
}
