//! `#[derive(SystemParam)]`: describes a struct of parameters as a nested tuple of them.

use crate::ecs_path::ecs_path;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::visit_mut::VisitMut;
use syn::{Data, DeriveInput, Error, GenericParam, Lifetime, Result, parse_quote};

pub fn expand(item: DeriveInput) -> Result<TokenStream> {
    let Data::Struct(data) = &item.data else {
        let message = "only a struct can group system parameters";
        return Err(Error::new_spanned(&item.ident, message));
    };
    let lifetimes = Vec::from_iter(item.generics.lifetimes());
    let [world] = lifetimes.as_slice() else {
        let message = "a group of parameters has one lifetime: `struct Group<'w> { … }`";
        return Err(Error::new_spanned(&item.ident, message));
    };

    // Pairs nest without a limit on the number of fields.
    let (mut types, mut pattern, mut assignments) = (quote!(()), quote!(()), Vec::new());
    let fields = Vec::from_iter(data.fields.iter().zip(data.fields.members()));
    for (place, (field, member)) in fields.into_iter().enumerate().rev() {
        let mut ty = field.ty.clone();
        let mut rewrite = MakeStatic {
            world: &world.lifetime,
            misuse: None,
        };
        rewrite.visit_type_mut(&mut ty);
        rewrite.misuse.map_or(Ok(()), Err)?;
        let binding = format_ident!("field_{place}");
        types = quote!((#ty, #types));
        pattern = quote!((#binding, #pattern));
        assignments.push(quote!(#member: #binding));
    }

    let others = item.generics.params.iter().filter_map(|param| match param {
        GenericParam::Type(param) => Some(&param.ident),
        GenericParam::Const(param) => Some(&param.ident),
        GenericParam::Lifetime(_) => None,
    });
    let (ecs, ident) = (ecs_path(), &item.ident);
    let (parameters, arguments, bounds) = item.generics.split_for_impl();
    Ok(quote! {
        impl #parameters #ecs::ParamGroup for #ident #arguments #bounds {
            type Fields = #types;
            type Group<'group> = #ident<'group, #(#others),*>;

            fn group<'group>(
                #pattern: <Self::Fields as #ecs::SystemParam>::Item<'group>,
            ) -> Self::Group<'group> {
                #ident { #(#assignments),* }
            }
        }
    })
}

struct MakeStatic<'a> {
    world: &'a Lifetime,
    misuse: Option<Error>,
}

impl VisitMut for MakeStatic<'_> {
    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        if reference.lifetime.as_ref() == Some(self.world) {
            let message =
                "in a group, a query's references are written `&'static`: `Query<'w, &'static T>`";
            self.misuse = Some(Error::new_spanned(reference, message));
        }
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime == self.world {
            *lifetime = parse_quote!('static);
        }
    }
}
