//! Works out the bounds that serde's derives put on a generic type's impls, for impls that call them.

use crate::derives::{fields, is_serde, last_segment};
use crate::serde_names::side_values;
use proc_macro2::TokenStream;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, DeriveInput, Generics, Ident, LitStr, Meta, Result, Token, TypePath, WherePredicate,
    parse_quote,
};

pub fn serde_options<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> Result<Vec<Meta>> {
    let mut options = Vec::new();
    for attribute in attributes.into_iter().filter(|it| is_serde(it)) {
        options.extend(attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)?);
    }
    Ok(options)
}

pub fn has(options: &[Meta], names: &[&str]) -> bool {
    (options.iter()).any(|option| names.iter().any(|name| option.path().is_ident(name)))
}

/// What `bound = "…"` or `bound(side = "…")` says, if either is there.
pub fn written_bounds(options: &[Meta], side: &str) -> Result<Option<Vec<WherePredicate>>> {
    let parse = |text: &LitStr| text.parse_with(Punctuated::<_, Token![,]>::parse_terminated);
    let bounds = side_values(options, "bound", side).first().map(parse);
    Ok(bounds.transpose()?.map(Vec::from_iter))
}

/// The generics with the bounds that serde's derive for `side` gives them. `needed` is its trait.
pub fn bounded(item: &DeriveInput, side: &str, needed: TokenStream) -> Result<Generics> {
    let mut generics = item.generics.clone();
    let outer = serde_options(&item.attrs)?;
    let written = written_bounds(&outer, side)?;
    let (infers, is_reading) = (written.is_none(), side == "deserialize");
    let mut bounds = written.unwrap_or_default();
    let is_default = |option: &Meta| matches!(option, Meta::Path(path) if path.is_ident("default"));
    if infers && is_reading && outer.iter().any(is_default) {
        let (ident, arguments) = (&item.ident, item.generics.split_for_impl().1);
        bounds.push(parse_quote!(#ident #arguments: ::core::default::Default));
    }
    let (skip_side, side_with) = (
        format!("skip_{}ing", &side[..side.len() - 1]),
        format!("{side}_with"),
    );
    for (field, attributes) in fields(item) {
        let own = serde_options(&field.attrs)?;
        let all = serde_options(attributes)?;
        let written = written_bounds(&all, side)?;
        let mut used = Parameters {
            declared: item.generics.type_params().map(|it| &it.ident).collect(),
            found: Vec::new(),
        };
        used.visit_type_mut(&mut field.ty.clone());
        let is_plain = written.is_none() && !has(&all, &["skip", &skip_side, "with", &side_with]);
        let is_skipped = has(&own, &["skip", &skip_side]) && !has(&outer, &["default"]);
        let takes_default = own.iter().any(is_default) || is_skipped && !has(&own, &["default"]);
        bounds.extend(written.into_iter().flatten());
        for ty in used.found.iter().filter(|_| infers) {
            bounds.extend(is_plain.then(|| parse_quote!(#ty: #needed)));
            let default = || parse_quote!(#ty: ::core::default::Default);
            bounds.extend((is_reading && takes_default).then(default));
        }
    }
    generics.make_where_clause().predicates.extend(bounds);
    Ok(generics)
}

/// Finds the type parameters, and their associated types, that a field holds values of.
struct Parameters<'a> {
    declared: Vec<&'a Ident>,
    found: Vec<TypePath>,
}

impl VisitMut for Parameters<'_> {
    fn visit_type_path_mut(&mut self, ty: &mut TypePath) {
        let first = ty.path.segments.first();
        if first.is_some_and(|first| self.declared.contains(&&first.ident)) {
            self.found.push(ty.clone());
        } else if last_segment(&ty.path) != "PhantomData" {
            visit_mut::visit_type_path_mut(self, ty);
        }
    }
}
