//! Puts a name in the namespace that the crate being compiled has chosen with `namespace!`.

use proc_macro2::TokenStream;
use quote::quote;

/// The longest namespace that `namespace!` accepts, and a `:`.
const ROOM: usize = 33;

/// A constant expression for `name` as levels and saves have it.
pub fn qualified(name: &str, private: &TokenStream) -> TokenStream {
    if name.rfind(':').is_some_and(|place| place > 0) {
        return quote!(#name);
    }
    let size = ROOM + name.len();
    // The inner import shadows the outer, empty one if the crate's root has the constant.
    quote! {{
        const __NAME: &::core::primitive::str = #private::QualifiedName::<#size>::new(
            { use #private::__QUADRILLE_NAMESPACE; { use crate::*; __QUADRILLE_NAMESPACE } },
            #name,
        ).as_str();
        __NAME
    }}
}
