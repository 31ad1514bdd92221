//! Reads what a type or a field says of itself for tools: `#[schema(…)]` and its doc comment.

use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::VisitMut;
use syn::{Attribute, DeriveInput, Expr, ExprLit, ExprRange, Lit, LitStr, RangeLimits, Result};

fn is_hint(attribute: &Attribute) -> bool {
    attribute.path().is_ident("schema")
}

/// Whether `range` is among the hints.
pub fn has_range(attributes: &[Attribute]) -> bool {
    let lists = attributes.iter().filter(|it| is_hint(it));
    let lists = lists.filter_map(|it| it.meta.require_list().ok());
    let mut words = lists.flat_map(|list| list.tokens.clone());
    words.any(|word| word.to_string() == "range")
}

/// An expression of the type `Hints`, if there are any.
pub fn parse(attributes: &[Attribute], ecs: &TokenStream) -> Result<Option<TokenStream>> {
    let (mut hints, some) = (Vec::new(), quote!(::core::option::Option::Some));
    for attribute in attributes.iter().filter(|it| is_hint(it)) {
        attribute.parse_nested_meta(|meta| {
            hints.push(match &*meta.path.require_ident()?.to_string() {
                "angle" => quote!(is_angle: true),
                "asset" => {
                    let kind: LitStr = meta.value()?.parse()?;
                    quote!(asset: #some(#kind))
                }
                "items" => {
                    let names: syn::ExprArray = meta.value()?.parse()?;
                    quote!(items: &#names)
                }
                "layers" => {
                    let set: LitStr = meta.value()?.parse()?;
                    quote!(layers: #some(#set))
                }
                "initial" => {
                    let value: Expr = meta.value()?.parse()?;
                    quote!(initial: #some(|| #ecs::value::to_value(&(#value)).ok()))
                }
                "range" => {
                    let range: ExprRange = meta.value()?.parse()?;
                    if range.end.is_some() && matches!(range.limits, RangeLimits::HalfOpen(_)) {
                        return Err(meta.error("a range includes its end: write `..=`"));
                    }
                    let end = |end: Option<Box<Expr>>, open| {
                        end.map_or(open, |end| quote!((#end) as f64))
                    };
                    let least = end(range.start, quote!(f64::NEG_INFINITY));
                    let most = end(range.end, quote!(f64::INFINITY));
                    quote!(range: #some((#least, #most)))
                }
                other => {
                    let known = "`range`, `angle`, `asset`, `items`, `layers`, `initial`";
                    return Err(meta.error(format!("unknown hint `{other}`; known: {known}")));
                }
            });
            Ok(())
        })?;
    }
    let ty = quote!(#ecs::schema::Hints);
    Ok((!hints.is_empty()).then(|| quote!(#ty { #(#hints,)* ..#ty::NONE })))
}

/// Takes the hints off a type and its fields, since the compiler does not know them.
pub fn remove(item: &mut DeriveInput) {
    struct Remover;
    impl VisitMut for Remover {
        fn visit_field_mut(&mut self, field: &mut syn::Field) {
            field.attrs.retain(|it| !is_hint(it));
        }
    }
    item.attrs.retain(|it| !is_hint(it));
    Remover.visit_derive_input_mut(item);
}

/// The first paragraph of a doc comment on one line, with links reduced to their text.
pub fn doc(attributes: &[Attribute]) -> String {
    let text = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) if attribute.path().is_ident("doc") => Some(text.value()),
        _ => None,
    };
    let whole = Vec::from_iter(attributes.iter().filter_map(text)).join("\n");
    let lines = whole.trim().lines().map(str::trim);
    let paragraph = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join(" ");
    let (mut plain, mut rest) = (String::new(), &*paragraph);
    while let Some((before, link)) = rest.split_once("[`")
        && let Some((name, after)) = link.split_once("`]")
    {
        plain += &format!("{before}`{name}`");
        let target = after.strip_prefix('(').and_then(|it| it.split_once(')'));
        rest = target.map_or(after, |(_, after)| after);
    }
    plain + rest
}
