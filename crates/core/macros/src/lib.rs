//! The attributes that declare components, resources, events and the like, and the macros behind
//! `embed!`. Use them through `quadrille` or `quadrille-ecs`, where they are documented.
//!
//! ```
//! let files: &[(&str, &[u8])] = quadrille_macros::tracked_files!("Cargo.toml");
//! assert!(files[0].1.starts_with(b"[package]"));
//! ```

mod declare;
mod derives;
mod ecs_path;
mod embed;
mod hints;
mod history;
mod namespace;
mod options;
mod param_group;
mod schema;
mod serde_bounds;
mod serde_names;

use options::Role;
use proc_macro::TokenStream;

/// Declares a component.
#[proc_macro_attribute]
pub fn component(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(Role::Component, options, item)
}

/// Declares a resource.
#[proc_macro_attribute]
pub fn resource(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(Role::Resource, options, item)
}

/// Declares an event.
#[proc_macro_attribute]
pub fn event(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(Role::Event, options, item)
}

/// Declares a relation.
#[proc_macro_attribute]
pub fn relation(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(Role::Relation, options, item)
}

/// Declares the type of a state machine.
#[proc_macro_attribute]
pub fn state(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(Role::State, options, item)
}

/// Declares a type that sits inside other declared types.
#[proc_macro_attribute]
pub fn data(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(Role::Data, options, item)
}

/// Groups system parameters in a struct.
#[proc_macro_derive(SystemParam)]
pub fn system_param(item: TokenStream) -> TokenStream {
    syn::parse(item)
        .and_then(param_group::expand)
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Lists a package's files with their bytes, for `quadrille::embed!`.
#[proc_macro]
pub fn tracked_files(path: TokenStream) -> TokenStream {
    files(path, true)
}

/// Like `tracked_files!`, but an edit to a file does not make cargo build the package again.
#[proc_macro]
pub fn untracked_files(path: TokenStream) -> TokenStream {
    files(path, false)
}

fn files(path: TokenStream, is_tracked: bool) -> TokenStream {
    syn::parse(path)
        .and_then(|path| embed::expand(path, is_tracked))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

fn expand(role: Role, options: TokenStream, item: TokenStream) -> TokenStream {
    let expansion = options::Options::parse(role, options.into())
        .and_then(|options| declare::expand(role, &options, syn::parse(item.clone())?));
    match expansion {
        Ok(tokens) => tokens.into(),
        // Keeping the item spares the user an error at each use of the type.
        Err(error) => TokenStream::from_iter([error.into_compile_error().into(), item]),
    }
}
