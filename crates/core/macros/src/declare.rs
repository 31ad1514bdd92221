//! Expands `#[component]` and its kin: implements the type's trait, and registers it under its
//! name.

use crate::ecs_path::ecs_path;
use crate::options::{Options, RESERVED_NAMES, Role};
use crate::{derives, history, namespace, schema};
use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{DeriveInput, Error, Result, parse_quote};

pub fn expand(role: Role, options: &Options, mut item: DeriveInput) -> Result<TokenStream> {
    if let Some(lifetime) = item.generics.lifetimes().next() {
        let message = "a world owns its data, so this type cannot borrow";
        return Err(Error::new_spanned(lifetime, message));
    }
    let ecs = ecs_path();
    let schema = schema::implement(role, options, &mut item, &ecs)?;
    let checks = derives::field_checks(options, &item, &ecs);
    derives::add(role, options, &mut item, &ecs);
    let name = match &options.name {
        Some(name) => name.value(),
        None => item.ident.unraw().to_string().to_snake_case(),
    };
    let history = history::implement(role, options, &name, &mut item, &ecs)?;
    let impls = implement(role, options, &name, &item, &ecs)?;
    Ok(quote!(#item #checks #history #impls #schema))
}

fn implement(
    role: Role,
    options: &Options,
    name: &str,
    item: &DeriveInput,
    ecs: &TokenStream,
) -> Result<TokenStream> {
    let private = quote!(#ecs::__private);
    let ident = &item.ident;
    if role == Role::Component && !options.transient && RESERVED_NAMES.contains(&name) {
        let message = format!(
            "`{name}` is a key of the level format, so no component can have that name\n\
             help: give it another with `#[component(name = \"my_{name}\")]`"
        );
        return Err(Error::new_spanned(ident, message));
    }

    let is_generic = !item.generics.params.is_empty();
    let mut generics = item.generics.clone();
    if is_generic {
        generics
            .make_where_clause()
            .predicates
            .push(match options.transient {
                false => parse_quote!(Self: #ecs::Data),
                true if role == Role::Event => parse_quote!(Self: Clone + Send + Sync + 'static),
                true => parse_quote!(Self: Send + Sync + 'static),
            });
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let header = |name: TokenStream| quote!(impl #parameters #name for #ident #arguments #bounds);

    let name = namespace::qualified(name, &private);
    let name = match is_generic {
        true => quote!(|| #private::generic_name::<Self>(#name)),
        false => quote!(|| #name),
    };
    let declaration = match options.transient {
        true => quote!(#private::Declaration::transient(#name)),
        false => quote!(#private::Declaration::saved(#name)),
    };
    let history = (options.has_history())
        .then(|| quote!(.with_history(<Self as #private::HasTypeHistory>::HISTORY)));
    let schema = schema::for_declaration(options, &private);
    let declaration =
        quote!(const DECLARATION: #private::Declaration<Self> = #declaration #history #schema;);

    let (declared, constants, registration) = match role {
        Role::Data => return Ok(TokenStream::new()),
        Role::Component => (
            quote!(Readable),
            component(options, item, ecs),
            quote!(component),
        ),
        Role::Resource => (quote!(Resource), resource(options), quote!(resource)),
        Role::Event => (quote!(Event), event(options, ecs), quote!(event)),
        Role::Relation => (quote!(Relation), relation(options), quote!(relation)),
        Role::State => (quote!(State), quote!(), quote!(state)),
    };
    let description = match role {
        _ if is_generic => None,
        Role::Component => Some((quote!(Description), quote!(#private::Description::NEW))),
        Role::Resource | Role::Event => Some((
            quote!(Declaration),
            quote!(<#ident as #ecs::#declared>::DECLARATION),
        )),
        _ => None,
    };
    let description = description.map(|(ty, value)| {
        quote! {
            const DESCRIPTION: &'static #private::#ty<Self> = {
                static __DESCRIPTION: #private::#ty<#ident> = #value;
                &__DESCRIPTION
            };
        }
    });
    let main = header(quote!(#ecs::#declared));
    let markers = [
        (role == Role::Component).then(|| header(quote!(#ecs::Component))),
        options.index.then(|| header(quote!(#ecs::Indexed))),
    ];
    let markers = markers.iter().flatten();
    let registration = (!is_generic).then(|| {
        quote!(#private::inventory::submit! { #private::Registration::#registration::<#ident>() })
    });
    Ok(quote! {
        #main { #declaration #description #constants }
        #(#markers {})*
        #registration
    })
}

fn component(options: &Options, item: &DeriveInput, ecs: &TokenStream) -> TokenStream {
    let private = quote!(#ecs::__private);
    let storage = match &options.storage {
        None => quote!(SLOTS),
        Some(path) if path.is_ident("slots") => quote!(SLOTS),
        Some(path) if path.is_ident("packed") => quote!(PACKED),
        Some(path) if path.is_ident("map") => quote!(custom::<#private::MapStorage<_>>()),
        Some(path) => quote!(custom::<#path<_>>()),
    };
    let Options {
        requires,
        excludes,
        unique,
        ..
    } = options;
    let group = options.group.iter();
    let only_copy = derives::has_only_copy_fields(item, &private);
    quote! {
        const COPY_FIELDS: #private::CopyFields<Self> = {
            let __only = #only_copy;
            // SAFETY: `__only` is true only if `Probe` found the type of every field to be `Copy`.
            unsafe { #private::CopyFields::new(__only) }
        };
        const STORAGE: #private::StorageChoice<Self> = #private::StorageChoice::#storage;
        const CONSTRAINTS: #private::Constraints = #private::Constraints {
            requires: &[#(#private::Requirement::of::<#requires>()),*],
            excludes: &[#(#private::exclusion::<#excludes>),*],
            groups: &[#(#group),*],
            unique: #unique,
        };
    }
}

fn resource(options: &Options) -> TokenStream {
    match options.read_only {
        true => quote!(
            const IS_READ_ONLY: bool = true;
        ),
        false => quote!(),
    }
}

fn event(options: &Options, ecs: &TokenStream) -> TokenStream {
    let limit = options.limit.iter();
    let key = &options.key;
    let coalesce = options.merge.as_ref().map(|merge| {
        quote! {
            const COALESCE: Option<#ecs::__private::Coalesce<Self>> = Some(|events, merged| {
                let key = |event: &Self| (#(::core::clone::Clone::clone(&event.#key),)*);
                #ecs::__private::coalesce(events, merged, key, #merge)
            });
        }
    });
    let fields = &options.shown_by;
    let shown_by = (!fields.is_empty()).then(|| {
        quote! {
            const SHOWN_BY: Option<fn(&Self) -> u64> =
                Some(|event| #ecs::value::checksum(&(#(&event.#fields,)*)).unwrap_or_default());
        }
    });
    quote!(#(const LIMIT: usize = #limit;)* #coalesce #shown_by)
}

fn relation(options: &Options) -> TokenStream {
    let (many, despawn) = (options.many, options.despawn_with_target);
    quote! {
        const MANY: bool = #many;
        const DESPAWN_WITH_TARGET: bool = #despawn;
    }
}
