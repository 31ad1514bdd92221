//! The macros behind `quadrille::embed!`, which builds a package's files into the executable. The
//! `include_dir` crate is similar, but resolves a relative path from the compiler's working
//! directory, which in a workspace is not the game's folder.

use std::io;
use std::path::{Path, PathBuf};

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::LitStr;

/// A slice of each file's path from the package, with its bytes. If `is_tracked`, cargo builds the
/// package again when one of the files changes.
pub fn expand(name: LitStr, is_tracked: bool) -> syn::Result<TokenStream> {
    let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let refuse = |cause| syn::Error::new(name.span(), cause);
    let mut paths = Vec::new();
    list(&package, name.value().replace('\\', "/"), &mut paths).map_err(refuse)?;
    paths.sort();
    let mut entries = Vec::new();
    for path in paths {
        let file = package.join(&path).display().to_string();
        entries.push(if is_tracked {
            quote!((#path, ::core::include_bytes!(#file) as &[u8]))
        } else {
            let bytes = std::fs::read(&file)
                .map_err(|cause| refuse(format!("cannot embed {file}: {cause}")))?;
            let bytes = Literal::byte_string(&bytes);
            quote!((#path, #bytes as &[u8]))
        });
    }
    Ok(quote!(&[#(#entries),*]))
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
