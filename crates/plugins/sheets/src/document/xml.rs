//! Parses XML, within limits that the parser does not have.

use std::rc::Rc;

use quadrille_ecs::{Error, Result};
use roxmltree::{Document, ParsingOptions};

use super::{DocPlace, MAX_DEPTH, Source};

const MAX_NODES: u32 = 20_000_000;

pub(super) fn parse(source: &Rc<Source>) -> Result<Document<'_>> {
    if let Some((offset, cause)) = find_limit_violation(&source.text) {
        return Err(DocPlace(Rc::clone(source), offset).error(cause));
    }
    let options = ParsingOptions {
        // Early versions of Tiled wrote a doctype.
        allow_dtd: true,
        nodes_limit: MAX_NODES,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(&source.text, options).map_err(|error| {
        use roxmltree::Error::*;
        let end = DocPlace(Rc::clone(source), source.text.len());
        let (name, at) = (&source.name, error.pos());
        let cause = error.to_string().replace(&format!(" at {at}"), "");
        match error {
            UnclosedRootNode | UnexpectedEndOfStream => end.error("the file is cut short"),
            NodesLimitReached => end.error(format!("more than {MAX_NODES} pieces of XML")),
            _ => Error::new(format!("{name}:{at}: bad XML: {cause}")),
        }
    })
}

/// Finds where the text nests too deep for the parser's recursion, or has a doctype whose entities
/// could expand without limit.
fn find_limit_violation(text: &str) -> Option<(usize, String)> {
    let (mut at, mut depth) = (0, 0usize);
    loop {
        at += text[at..].find('<')?;
        let rest = &text[at..];
        let closers = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
        if let Some((open, close)) = closers.iter().find(|(open, _)| rest.starts_with(open)) {
            at += open.len() + rest[open.len()..].find(close)?;
            continue;
        }
        let mut quote = None;
        let end = 1 + rest.bytes().skip(1).position(|byte| {
            match quote {
                None if byte == b'"' || byte == b'\'' => quote = Some(byte),
                None => return byte == b'>' || byte == b'[',
                Some(open) if open == byte => quote = None,
                Some(_) => {}
            }
            false
        })?;
        if rest.starts_with("<!") {
            if rest.as_bytes()[end] == b'[' {
                return Some((at, "a doctype with declarations is not supported".into()));
            }
        } else if rest.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !rest[..end].ends_with('/') {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return Some((at, format!("elements nest more than {MAX_DEPTH} deep")));
        }
        at += end;
    }
}
