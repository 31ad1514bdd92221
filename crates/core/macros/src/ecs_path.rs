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
    match (crate_name("quadrille-ecs"), crate_name("quadrille")) {
        (Ok(found), _) => {
            let ecs = name(found, "quadrille_ecs");
            quote!(::#ecs)
        }
        (_, Ok(found)) => {
            let engine = name(found, "quadrille");
            quote!(::#engine::ecs)
        }
        _ => quote!(::quadrille_ecs),
    }
}
