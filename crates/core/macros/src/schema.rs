//! Implements `HasSchema` for a declared type, following serde's attributes.
//!
//! The expansion is one function that returns constant data. What cannot be described exactly is
//! opaque, and never a compile error.

use crate::derives::{cfg_attributes, last_segment, written_derives};
use crate::history::is_for_serde;
use crate::options::{Options, Role};
use crate::serde_bounds::{has, serde_options};
use crate::serde_names::{self, value, values};
use crate::{derives, hints};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{
    Attribute, Data, DataEnum, DeriveInput, Field, Fields, GenericArgument, Ident, Meta,
    PathArguments, Result, Type, parse_quote,
};

const SKIPS: [&str; 2] = ["skip", "skip_deserializing"];
const WITH: [&str; 2] = ["with", "deserialize_with"];

/// Also takes the hints out of `item`.
pub fn implement(
    role: Role,
    options: &Options,
    item: &mut DeriveInput,
    ecs: &TokenStream,
) -> Result<TokenStream> {
    let mut written = item.clone();
    // utoipa's derive has a `#[schema]` of its own.
    match written_derives(&item.attrs).contains(&"ToSchema".to_owned()) {
        true => hints::remove(&mut written),
        false => hints::remove(item),
    }
    if options.transient || options.manual_serde {
        return Ok(TokenStream::new());
    }
    let (schema, private) = (quote!(#ecs::schema), quote!(#ecs::__private));
    let describer = Describer {
        ecs,
        schema: &schema,
        private: &private,
        parameters: item.generics.type_params().map(|it| &it.ident).collect(),
    };
    let body = describer.item(&written)?;
    let (ident, is_generic) = (&item.ident, !item.generics.params.is_empty());
    let (name, doc) = (format!("::{ident}"), hints::doc(&item.attrs));
    let hints = hints::parse(&written.attrs, ecs)?.unwrap_or(quote!(#schema::Hints::NONE));
    let version = (options.version.as_ref()).map_or(quote!(1), ToTokens::to_token_stream);
    let accepts = (!is_generic && has(&serde_options(&item.attrs)?, &["try_from"]))
        .then(|| quote!(accepts: ::core::option::Option::Some(#private::accepts::<Self>),));
    let is_listed = !is_generic && matches!(role, Role::Data | Role::State | Role::Relation);
    let listing = is_listed.then(|| {
        quote!(#private::inventory::submit! {
            #private::ListedSchema(
                ::core::any::TypeId::of::<#ident>(),
                <#ident as #schema::HasSchema>::schema,
            )
        })
    });
    let mut generics = item.generics.clone();
    (generics.make_where_clause().predicates).push(parse_quote!(Self: 'static));
    let (parameters, arguments, bounds) = generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        #[allow(unused_imports, deprecated, clippy::all)]
        impl #parameters #schema::HasSchema for #ident #arguments #bounds {
            fn schema() -> #schema::Schema {
                use #private::NoSchema as _;
                #schema::Schema {
                    name: ::core::concat!(::core::module_path!(), #name),
                    version: #version,
                    #accepts
                    ..#body.described(#doc, #hints)
                }
            }
        }
        #listing
    })
}

/// The call that gives a declaration its type's schema, which with `manual_serde` it may lack.
pub fn for_declaration(options: &Options, private: &TokenStream) -> Option<TokenStream> {
    (!options.transient).then(|| {
        quote!(.with_schema({
            #[allow(unused_imports)]
            use #private::NoSchema as _;
            #private::schema_or(
                <#private::SchemaProbe<Self>>::SCHEMA,
                <#private::SchemaProbe<Self>>::OPAQUE,
            )
        }))
    })
}

/// Each method returns an expression of the type `Schema`, unless it says otherwise.
struct Describer<'a> {
    ecs: &'a TokenStream,
    schema: &'a TokenStream,
    private: &'a TokenStream,
    parameters: Vec<&'a Ident>,
}

impl Describer<'_> {
    fn form(&self, form: TokenStream) -> TokenStream {
        let schema = self.schema;
        quote!(#schema::Schema::new(#schema::Form::#form))
    }

    fn item(&self, item: &DeriveInput) -> Result<TokenStream> {
        let (options, opaque) = (serde_options(&item.attrs)?, self.form(quote!(Opaque)));
        let inner = derives::fields(item).into_iter().flat_map(|it| it.1);
        if item.attrs.iter().chain(inner).any(is_cfg_serde) || has(&options, &["remote"]) {
            return Ok(opaque);
        }
        if let Some(source) = [values(&options, "from"), values(&options, "try_from")]
            .concat()
            .first()
        {
            // Only serde's own impl has the lifetime `'de`.
            let source = source
                .parse()
                .ok()
                .filter(|_| !source.value().contains("'de"));
            let source = source.map(|source| self.ty(&source));
            return Ok(source.map_or(opaque, |source| quote!(const { #source }())));
        }
        match &item.data {
            Data::Struct(data) => self.fields(&data.fields, &options, None),
            Data::Enum(data) => self.variants(data, &options),
            Data::Union(_) => Ok(opaque),
        }
    }

    /// `outer` is the options of the struct or the variant, and `rule` an enum's
    /// `rename_all_fields`.
    fn fields(&self, fields: &Fields, outer: &[Meta], rule: Option<String>) -> Result<TokenStream> {
        let rule = value(outer, "rename_all").or(rule);
        let (mut read, mut has_other_keys) = (Vec::new(), has(outer, &["tag"]));
        for field in fields {
            let options = serde_options(&field.attrs)?;
            if !has(&options, &SKIPS) {
                read.push((field, self.field(field, &options, outer, rule.as_deref())?));
            } else if !has(&options, &["skip", "skip_serializing"]) {
                has_other_keys = true;
            }
        }
        let all = read.iter().map(|(field, tokens)| {
            let conditions = cfg_attributes(&field.attrs);
            quote!(#conditions #tokens)
        });
        let all = quote!(const { &[#(#all),*] });
        let is_conditional = fields
            .iter()
            .any(|it| !cfg_attributes(&it.attrs).is_empty());
        let is_transparent = has(outer, &["transparent"]);
        let is_unnamed = matches!(fields, Fields::Unnamed(_));
        Ok(match (fields, &read[..]) {
            (Fields::Unit, _) => self.form(quote!(Unit)),
            _ if is_conditional && (is_unnamed || is_transparent) => self.form(quote!(Opaque)),
            (_, [(_, only)]) if is_transparent || is_unnamed && fields.len() == 1 => {
                quote!(const { #only }.schema())
            }
            _ if is_transparent || is_unnamed && fields.len() == 1 => self.form(quote!(Opaque)),
            (Fields::Unnamed(_), _) => self.form(quote!(Tuple(#all))),
            (Fields::Named(_), _) => {
                let name = value(outer, "rename").unwrap_or_default();
                let main = optional(name.split_once('=').map(|(_, main)| main));
                self.form(quote! {
                    Struct { fields: #all, main: #main, has_other_keys: #has_other_keys }
                })
            }
        })
    }

    /// A constant expression of the type `Field`.
    fn field(
        &self,
        field: &Field,
        options: &[Meta],
        outer: &[Meta],
        rule: Option<&str>,
    ) -> Result<TokenStream> {
        let schema = self.schema;
        let name = field.ident.as_ref();
        let name = name.map_or_else(String::new, |it| serde_names::of_field(it, options, rule));
        // A field's own function may read anything, unless a range says that it takes a number.
        let ty = match has(options, &WITH) && !hints::has_range(&field.attrs) {
            true => self.opaque(&field.ty),
            false => self.ty(&field.ty),
        };
        let (aliases, doc) = (values(options, "alias"), hints::doc(&field.attrs));
        let hints = hints::parse(&field.attrs, self.ecs)?;
        let hints = hints.unwrap_or(quote!(#schema::Hints::NONE));
        let has_default = has(options, &["default"]) || has(outer, &["default"]);
        let is_flattened = has(options, &["flatten"]);
        Ok(quote!(#schema::Field {
            name: #name,
            aliases: &[#(#aliases),*],
            doc: #doc,
            ty: #ty,
            hints: #hints,
            has_default: #has_default && !#is_flattened,
            is_flattened: #is_flattened,
        }))
    }

    fn variants(&self, data: &DataEnum, outer: &[Meta]) -> Result<TokenStream> {
        let (schema, rule) = (self.schema, value(outer, "rename_all"));
        let mut variants = Vec::new();
        for variant in &data.variants {
            let options = serde_options(&variant.attrs)?;
            // With these the enum takes values that name none of its variants.
            if has(&options, &["untagged", "other"]) || variant.attrs.iter().any(is_cfg_serde) {
                return Ok(self.form(quote!(Opaque)));
            }
            if has(&options, &SKIPS) {
                continue;
            }
            let data = match &variant.fields {
                _ if has(&options, &WITH) => Some(self.form(quote!(Opaque))),
                Fields::Unit => None,
                fields => Some(self.fields(fields, &options, value(outer, "rename_all_fields"))?),
            };
            let data = optional(data.map(|data| quote!(|| #data)));
            let name = serde_names::of_variant(&variant.ident, &options, rule.as_deref());
            let (aliases, doc) = (values(&options, "alias"), hints::doc(&variant.attrs));
            let conditions = cfg_attributes(&variant.attrs);
            variants.push(quote! {
                #conditions
                #schema::Variant { name: #name, aliases: &[#(#aliases),*], doc: #doc, data: #data }
            });
        }
        let tagging = match (value(outer, "tag"), value(outer, "content")) {
            (Some(tag), Some(content)) => quote!(Adjacent(#tag, #content)),
            (Some(tag), None) => quote!(Internal(#tag)),
            _ if has(outer, &["untagged"]) => quote!(Untagged),
            _ => quote!(External),
        };
        Ok(self.form(quote!(Enum(const { &[#(#variants),*] }, #schema::Tagging::#tagging))))
    }

    /// A constant expression of the type `SchemaFn`: the type's own schema if it has one.
    fn ty(&self, ty: &Type) -> TokenStream {
        let private = self.private;
        let otherwise = self.by_spelling(ty).unwrap_or_else(|| self.opaque(ty));
        quote!(#private::schema_or(<#private::SchemaProbe<#ty>>::SCHEMA, #otherwise))
    }

    /// A constant expression of the type `SchemaFn` that knows only the type's default.
    fn opaque(&self, ty: &Type) -> TokenStream {
        let private = self.private;
        quote!(<#private::SchemaProbe<#ty>>::OPAQUE)
    }

    /// The arguments of a game's own `Map<WIDTH, HEIGHT>` parse as types too.
    fn may_be_constant(&self, ty: &Type) -> bool {
        let Type::Path(path) = ty else {
            return false;
        };
        path.path.get_ident().is_some_and(|name| {
            !self.parameters.contains(&name) && !name.to_string().contains(char::is_lowercase)
        })
    }

    /// A `SchemaFn` for a type parameter, or for a container of something that has no schema.
    fn by_spelling(&self, ty: &Type) -> Option<TokenStream> {
        let (schema, private) = (self.schema, self.private);
        let form = match ty {
            Type::Group(group) => return self.by_spelling(&group.elem),
            Type::Paren(paren) => return self.by_spelling(&paren.elem),
            Type::Slice(slice) => {
                let item = self.ty(&slice.elem);
                quote!(List(const { #item }))
            }
            Type::Array(array) => {
                let (item, length) = (self.ty(&array.elem), &array.len);
                quote!(Array(const { #item }, #length))
            }
            Type::Tuple(tuple) => {
                let items = tuple.elems.iter().map(|item| self.ty(item));
                quote!(Tuple(const { &[#(#schema::Field::new("", #items)),*] }))
            }
            Type::Path(path) if self.parameters.iter().any(|it| path.path.is_ident(*it)) => {
                return Some(quote!(#private::argument_schema::<#ty>));
            }
            Type::Path(path) => {
                let PathArguments::AngleBracketed(list) = &path.path.segments.last()?.arguments
                else {
                    return None;
                };
                let arguments = list.args.iter().map(|argument| match argument {
                    GenericArgument::Type(ty) if !self.may_be_constant(ty) => Some(self.ty(ty)),
                    _ => None,
                });
                let arguments: Vec<_> = arguments.collect::<Option<_>>()?;
                match (&*last_segment(&path.path), &arguments[..]) {
                    ("Box" | "Arc", [inner]) => return Some(inner.clone()),
                    ("Option", [inner]) => quote!(Option(const { #inner })),
                    ("Vec" | "VecDeque" | "Set" | "BTreeSet" | "HashSet", [item]) => {
                        quote!(List(const { #item }))
                    }
                    ("Map" | "BTreeMap" | "HashMap", [key, item]) => {
                        quote!(Map(const { #key }, const { #item }))
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        let schema = self.form(form);
        Some(quote!(|| #schema))
    }
}

/// Whether it is a `#[cfg_attr(…, serde(…))]`, of which a macro cannot know whether it applies.
fn is_cfg_serde(attribute: &Attribute) -> bool {
    is_for_serde(attribute) && !derives::is_serde(attribute)
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
