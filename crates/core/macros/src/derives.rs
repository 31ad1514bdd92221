//! Adds the derives that a declaration stands for, and checks that its fields can be saved.

use crate::options::{Options, Role};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{
    Attribute, Data, DeriveInput, Expr, ExprLit, Field, GenericArgument, Lit, Path, PathArguments,
    Token, Type, parse_quote,
};

pub fn add(role: Role, options: &Options, item: &mut DeriveInput, ecs: &TokenStream) {
    let mut wanted: Vec<Path> = Vec::new();
    if !options.transient || role == Role::Event || options.index {
        wanted.push(parse_quote!(::core::clone::Clone));
    }
    if !options.transient {
        wanted.push(parse_quote!(::core::fmt::Debug));
    }
    if !options.transient && !options.manual_serde {
        wanted.push(parse_quote!(#ecs::__private::serde::Serialize));
        wanted.push(parse_quote!(#ecs::__private::serde::Deserialize));
    }
    if options.index || role == Role::State {
        wanted.push(parse_quote!(::core::cmp::PartialEq));
        wanted.push(parse_quote!(::core::cmp::Eq));
    }
    if options.index {
        wanted.push(parse_quote!(::core::hash::Hash));
    }
    let written = written_derives(&item.attrs);
    wanted.retain(|path| !written.contains(&last_segment(path)));

    let mut added: Vec<Attribute> = vec![parse_quote!(#[derive(#(#wanted),*)])];
    if wanted.iter().any(|path| last_segment(path) == "Serialize") {
        let serde = quote!(#ecs::__private::serde).to_string();
        added.push(parse_quote!(#[serde(crate = #serde)]));
    }
    // A derive must come before its helper attributes.
    let first_helper = item.attrs.iter().position(is_serde);
    let place = first_helper.unwrap_or(item.attrs.len());
    item.attrs.splice(place..place, added);
}

/// Asserts that each field with no serde attribute is `Data`, so that the compiler's error suggests
/// `transient`.
pub fn field_checks(options: &Options, item: &DeriveInput, ecs: &TokenStream) -> TokenStream {
    let custom = options.manual_serde || item.attrs.iter().any(is_serde);
    if options.transient || custom || !item.generics.params.is_empty() {
        return TokenStream::new();
    }
    let checks = fields(item)
        .into_iter()
        .filter(|(_, attributes)| !attributes.iter().any(|attribute| is_serde(attribute)))
        .map(|(Field { ty, .. }, attributes)| {
            let cfg_attributes = cfg_attributes(attributes);
            if let Some(advice) = unloadable(ty) {
                return quote_spanned!(ty.span()=> #cfg_attributes ::core::compile_error!(#advice););
            }
            quote_spanned!(ty.span()=> #cfg_attributes #ecs::__private::can_be_saved::<#ty>();)
        });
    let name = &item.ident;
    // Inside an impl, so that a field may say `Self`.
    quote! {
        const _: () = {
            trait Check { const FIELDS: (); }
            impl Check for #name { const FIELDS: () = { #(#checks)* }; }
            <#name as Check>::FIELDS
        };
    }
}

/// Each field, with its own attributes and then those of its variant.
pub fn fields(item: &DeriveInput) -> Vec<(&Field, Vec<&Attribute>)> {
    fn of<'a>(field: &'a Field, outer: &'a [Attribute]) -> (&'a Field, Vec<&'a Attribute>) {
        (field, field.attrs.iter().chain(outer).collect())
    }
    match &item.data {
        Data::Struct(data) => data.fields.iter().map(|field| of(field, &[])).collect(),
        Data::Enum(data) => (data.variants.iter())
            .flat_map(|variant| variant.fields.iter().map(|field| of(field, &variant.attrs)))
            .collect(),
        Data::Union(data) => (data.fields.named.iter())
            .map(|field| of(field, &[]))
            .collect(),
    }
}

/// The `#[cfg]`s among some attributes.
pub fn cfg_attributes<'a>(all: impl IntoIterator<Item = &'a Attribute>) -> TokenStream {
    let cfg_attributes = all.into_iter().filter(|it| it.path().is_ident("cfg"));
    quote!(#(#cfg_attributes)*)
}

/// A constant expression for whether every field is `Copy`.
pub fn has_only_copy_fields(item: &DeriveInput, private: &TokenStream) -> TokenStream {
    let probes = fields(item)
        .into_iter()
        .map(|(Field { ty, .. }, attributes)| {
            let cfg_attributes = cfg_attributes(attributes);
            quote!(#cfg_attributes let __all_copy = __all_copy && <#private::Probe<#ty>>::IS_COPY;)
        });
    quote! {{
        #[allow(unused_imports)]
        use #private::NotCopy as _;
        let __all_copy = true;
        #(#probes)*
        __all_copy
    }}
}

/// Advice on the common field types for which the compiler's own error shows no way out.
fn unloadable(ty: &Type) -> Option<&'static str> {
    match ty {
        Type::Reference(_) => Some(
            "a reference cannot be loaded from a save\n\
             help: own the value, as `String` or `Cow<'static, str>` do, or declare the type `transient`",
        ),
        Type::Array(array) => match &array.len {
            Expr::Lit(ExprLit {
                lit: Lit::Int(length),
                ..
            }) if length.base10_parse().is_ok_and(|length: u64| length > 32) => Some(
                "serde saves arrays of at most 32\n\
                     help: use a `Vec` or nested arrays, or declare the type `transient`",
            ),
            _ => unloadable(&array.elem),
        },
        Type::Tuple(tuple) => tuple.elems.iter().find_map(unloadable),
        // Any other generic type may not save its argument at all.
        Type::Path(path) => {
            let last = path.path.segments.last()?;
            let is_plain = ["Option", "Vec", "Box"]
                .iter()
                .any(|name| last.ident == name);
            match &last.arguments {
                PathArguments::AngleBracketed(list) if is_plain => match list.args.first()? {
                    GenericArgument::Type(inner) => unloadable(inner),
                    _ => None,
                },
                _ => None,
            }
        }
        _ => None,
    }
}

pub fn is_serde(attribute: &Attribute) -> bool {
    attribute.path().is_ident("serde")
}

pub fn written_derives(attributes: &[Attribute]) -> Vec<String> {
    attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("derive"))
        .flat_map(|derive| derive.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated))
        .flatten()
        .map(|path| last_segment(&path))
        .collect()
}

pub fn last_segment(path: &Path) -> String {
    let last = path.segments.last();
    last.map_or_else(String::new, |segment| segment.ident.to_string())
}
