//! The macro behind `quadrille::embed!`, which builds a package's files into the executable. The
//! `include_dir` crate is similar, but resolves a relative path from the compiler's working
//! directory, which in a workspace is not the game's folder.

use std::io;
use std::path::{Path, PathBuf};

use proc_macro::TokenStream;
use quote::quote;
use syn::{LitStr, parse_macro_input};

/// Expands to a slice of each file's path from the package, with its bytes.
#[proc_macro]
pub fn files(input: TokenStream) -> TokenStream {
    let name = parse_macro_input!(input as LitStr);
    let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let mut paths = Vec::new();
    if let Err(cause) = list(&package, name.value().replace('\\', "/"), &mut paths) {
        return syn::Error::new(name.span(), cause)
            .to_compile_error()
            .into();
    }
    paths.sort();
    let entries = paths.iter().map(|path| {
        let file = package.join(path).display().to_string();
        quote!((#path, ::core::include_bytes!(#file) as &[u8]))
    });
    quote!(&[#(#entries),*]).into()
}

/// Adds `path` to `paths`, or every file below it if it is a folder. Names that start with a dot
/// belong to editors and version control, and are left out.
fn list(package: &Path, path: String, paths: &mut Vec<String>) -> Result<(), String> {
    let place = package.join(&path);
    let describe_error = |cause: io::Error| format!("cannot embed {}: {cause}", place.display());
    if !place.metadata().map_err(describe_error)?.is_dir() {
        paths.push(path);
        return Ok(());
    }
    for entry in place.read_dir().map_err(describe_error)? {
        let name = entry.map_err(describe_error)?.file_name();
        if !name.as_encoded_bytes().starts_with(b".") {
            list(package, format!("{path}/{}", name.display()), paths)?;
        }
    }
    Ok(())
}
