//! Finds the path of the ECS crate, as the crate being compiled knows it.

use proc_macro2::TokenStream;
use quote::quote;

#[cfg(not(feature = "engine"))]
pub fn ecs_path() -> TokenStream {
    quote!(::quadrille_ecs)
}

#[cfg(feature = "engine")]
pub fn ecs_path() -> TokenStream {
    use proc_macro_crate::{FoundCrate, crate_name};
    use quote::format_ident;

    let name = |found, own: &str| match found {
        FoundCrate::Itself => format_ident!("{own}"),
        FoundCrate::Name(name) => format_ident!("{name}"),
    };
    let find = |package: &str| Some(name(crate_name(package).ok()?, &package.replace('-', "_")));
    if let Some(ecs) = find("quadrille-ecs") {
        return quote!(::#ecs);
    }
    match find("quadrille").or_else(|| find("quadrille-engine")) {
        Some(engine) => quote!(::#engine::ecs),
        None => quote!(::quadrille_ecs),
    }
}
