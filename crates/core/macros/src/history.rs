//! Expands the options `version`, `migrate` and `renamed_from`. It registers them, and makes a
//! versioned type migrate as it is deserialized, so that it does so inside any other type too.
//!
//! serde's derives leave no room for that step. So they are moved to a private copy of the type,
//! with `#[serde(remote)]`, and the type's own impls call the copy's.

use crate::derives::{is_serde, last_segment};
use crate::namespace::qualified;
use crate::options::{Options, Role};
use crate::serde_bounds::{bounded, has, serde_options, written_bounds};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Data, DeriveInput, Field, LitStr, Meta, Path, Result, Token, Type, Variant,
    parse_quote,
};

pub fn implement(
    role: Role,
    options: &Options,
    name: &str,
    item: &mut DeriveInput,
    ecs: &TokenStream,
) -> Result<TokenStream> {
    if options.transient || !options.has_history() && options.name.is_none() {
        return Ok(TokenStream::new());
    }
    let private = quote!(#ecs::__private);
    let (written, is_data) = (item.ident.unraw().to_string(), role == Role::Data);
    let (version, name) = (options.version.iter(), qualified(name, &private));
    let renamed_from = (options.renamed_from.iter()).map(|old| qualified(&old.value(), &private));
    let lineage = quote! {
        #private::TypeVersion {
            name: #name,
            path: ::core::concat!(::core::module_path!(), "::", #written),
            #(version: #version,)*
            renamed_from: &[#(#renamed_from),*],
            is_data: #is_data,
            ..#private::TypeHistory::NONE.lineage
        }
    };
    let registration = quote! {
        #[allow(clippy::needless_update)]
        const _: () = { #private::inventory::submit! { #private::Registration::TypeVersion(#lineage) } };
    };
    if !options.has_history() {
        return Ok(registration);
    }
    let migrates_itself = options.version.is_some() && !options.manual_serde;
    let serde = (migrates_itself.then(|| migrating_serde(item, &private))).transpose()?;
    let (ident, migrate) = (&item.ident, options.migrate.iter());
    let (parameters, arguments, bounds) = item.generics.split_for_impl();
    Ok(quote! {
        #[allow(clippy::needless_update)]
        impl #parameters #private::HasTypeHistory for #ident #arguments #bounds {
            const HISTORY: #private::TypeHistory = #private::TypeHistory {
                lineage: #lineage,
                #(migrate: #migrate,)*
                migrates_itself: #migrates_itself,
                ..#private::TypeHistory::NONE
            };
        }
        #registration
        #serde
    })
}

fn migrating_serde(item: &mut DeriveInput, private: &TokenStream) -> Result<TokenStream> {
    let serde = quote!(#private::serde);
    let derives = take_serde_derives(&mut item.attrs)?;
    let mut copy = remote_copy(item, &serde)?;
    let writing = bounded(item, "serialize", quote!(#serde::Serialize))?;
    let mut reading = bounded(item, "deserialize", quote!(#serde::Deserialize<'de>))?;
    // serde would ask the copy, and not the type, for the `Default` of `#[serde(default)]`.
    if written_bounds(&serde_options(&copy.attrs)?, "deserialize")?.is_none() {
        let bounds = &reading.make_where_clause().predicates;
        let bounds = bounds.to_token_stream().to_string();
        (copy.attrs).push(parse_quote!(#[serde(bound(deserialize = #bounds))]));
    }
    reading.params.insert(0, parse_quote!('de));
    KeepAttributes(|attribute: &Attribute| !is_for_serde(attribute)).visit_derive_input_mut(item);

    let (ident, arguments) = (&item.ident, item.generics.split_for_impl().1);
    let (copy_ident, turbofish) = (&copy.ident, arguments.as_turbofish());
    let (plain, history) = (
        quote!(#copy_ident #turbofish),
        quote!(&<Self as #private::HasTypeHistory>::HISTORY),
    );
    let (write_parameters, _, write_bounds) = writing.split_for_impl();
    let (read_parameters, _, read_bounds) = reading.split_for_impl();
    Ok(quote! {
        const _: () = {
            #[derive(#(#derives),*)]
            #[allow(warnings, clippy::all)]
            #copy

            impl #write_parameters #serde::Serialize for #ident #arguments #write_bounds {
                #[inline]
                fn serialize<__S: #serde::Serializer>(
                    &self,
                    output: __S,
                ) -> ::core::result::Result<__S::Ok, __S::Error> {
                    match #private::needs_mark(#history) {
                        true => #private::marked(#history, &self, output),
                        false => #plain::serialize(self, output),
                    }
                }
            }

            impl #read_parameters #serde::Deserialize<'de> for #ident #arguments #read_bounds {
                #[inline]
                fn deserialize<__D: #serde::Deserializer<'de>>(
                    input: __D,
                ) -> ::core::result::Result<Self, __D::Error> {
                    match #private::is_due(#history) {
                        true => #private::migrated(#history, input, |old| #plain::deserialize(old)),
                        false => #plain::deserialize(input),
                    }
                }
            }
        };
    })
}

/// Takes `Serialize` and `Deserialize` out of the derives, as they were written.
fn take_serde_derives(attributes: &mut [Attribute]) -> Result<Vec<Path>> {
    let mut taken = Vec::new();
    let derives = attributes.iter_mut();
    for derive in derives.filter(|attribute| attribute.path().is_ident("derive")) {
        let paths = derive.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)?;
        let (serde, others): (Vec<_>, Vec<_>) = (paths.into_iter())
            .partition(|path| ["Serialize", "Deserialize"].contains(&&*last_segment(path)));
        taken.extend(serde);
        *derive = parse_quote!(#[derive(#(#others),*)]);
    }
    Ok(taken)
}

fn remote_copy(item: &DeriveInput, serde: &TokenStream) -> Result<DeriveInput> {
    let (mut copy, ident) = (item.clone(), &item.ident);
    (copy.ident, copy.vis) = (format_ident!("__Plain"), syn::Visibility::Inherited);
    KeepAttributes(|attribute: &Attribute| {
        is_for_serde(attribute) || attribute.path().is_ident("cfg")
    })
    .visit_derive_input_mut(&mut copy);
    let arguments = item.generics.split_for_impl().1;
    ReplaceSelf(parse_quote!(#ident #arguments)).visit_derive_input_mut(&mut copy);
    if let Data::Enum(data) = &mut copy.data {
        (data.variants.iter_mut()).for_each(|variant| variant.discriminant = None);
    }
    let written = serde_options(&copy.attrs)?;
    for (option, value) in [
        (quote!(remote), ident.to_string()),
        (quote!(rename), ident.unraw().to_string()),
        (quote!(crate), serde.to_string()),
    ] {
        if !has(&written, &[&option.to_string()]) {
            copy.attrs.push(parse_quote!(#[serde(#option = #value)]));
        }
    }
    Ok(copy)
}

pub fn is_for_serde(attribute: &Attribute) -> bool {
    let Meta::List(list) = &attribute.meta else {
        return false;
    };
    let tokens = Vec::from_iter(list.tokens.clone());
    let applies_serde = tokens.windows(2).any(
        |pair| matches!(pair, [TokenTree::Ident(name), TokenTree::Group(_)] if name == "serde"),
    );
    is_serde(attribute) || list.path.is_ident("cfg_attr") && applies_serde
}

/// Filters the attributes of a type, of its variants and of its fields.
struct KeepAttributes<F>(F);

impl<F: Fn(&Attribute) -> bool> VisitMut for KeepAttributes<F> {
    fn visit_derive_input_mut(&mut self, item: &mut DeriveInput) {
        item.attrs.retain(&self.0);
        visit_mut::visit_derive_input_mut(self, item);
    }

    fn visit_variant_mut(&mut self, variant: &mut Variant) {
        variant.attrs.retain(&self.0);
        visit_mut::visit_variant_mut(self, variant);
    }

    fn visit_field_mut(&mut self, field: &mut Field) {
        field.attrs.retain(&self.0);
    }
}

struct ReplaceSelf(Type);

impl VisitMut for ReplaceSelf {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::Path(path) if path.path.is_ident("Self") => *ty = self.0.clone(),
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }

    /// As in `#[serde(skip_serializing_if = "Self::is_idle")]`.
    fn visit_meta_list_mut(&mut self, list: &mut syn::MetaList) {
        let ty = self.0.to_token_stream();
        let replace = |token: TokenTree| {
            let text = syn::parse2::<LitStr>(token.clone().into()).map(|text| text.value());
            match text.as_deref().map(|text| text.strip_prefix("Self::")) {
                Ok(Some(rest)) => proc_macro2::Literal::string(&format!("<{ty}>::{rest}")).into(),
                _ => token,
            }
        };
        list.tokens = list.tokens.clone().into_iter().map(replace).collect();
    }

    fn visit_expr_path_mut(&mut self, expr: &mut syn::ExprPath) {
        let (ty, mut segments) = (&self.0, expr.path.segments.iter());
        if segments.next().is_some_and(|first| first.ident == "Self") {
            *expr = parse_quote!(<#ty> #(::#segments)*);
        }
    }
}
