//! Components for the libraries in which any type is one.

/// Declares the type and nothing more.
macro_rules! component {
    ($class:ident $generics:tt $type:ty; $item:item) => {
        $item
    };
}
pub(crate) use component;

bench_suite::components!();
