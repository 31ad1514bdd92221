//! Serves a [`Site`] over HTTP, to this machine only.

use std::io::Cursor;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::thread;

use tiny_http::{Header, Request, Response};

use super::site::{Answer, Site};
use crate::error::Result;

/// It serves until it is dropped.
pub struct Server {
    pub address: SocketAddr,
    http: Arc<tiny_http::Server>,
}

impl Server {
    pub fn start(port: u16, site: Site) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
            format!("cannot listen on 127.0.0.1:{port}: {cause}\n  help: name another `--port`")
        })?;
        let address = listener.local_addr()?;
        let http = Arc::new(tiny_http::Server::from_listener(listener, None)?);
        let shared = http.clone();
        thread::spawn(move || {
            for request in shared.incoming_requests() {
                let site = site.clone();
                // A slow download must not hold up the others.
                thread::spawn(move || respond(request, &site));
            }
        });
        Ok(Self { address, http })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

fn respond(request: Request, site: &Site) {
    let plain = |text: &str| {
        (
            ("Content-Type", content_type("txt").into()),
            text.as_bytes().into(),
        )
    };
    let (status, (header, body)): (u16, ((_, String), Arc<[u8]>)) =
        match is_for_this_machine(&request).then(|| site.answer(request.url())) {
            Some(Answer::File(extension, bytes)) => (
                200,
                (("Content-Type", content_type(&extension).into()), bytes),
            ),
            Some(Answer::Redirect(address)) => (302, (("Location", address), Arc::default())),
            Some(Answer::NotFound) => (404, plain("There is no such file.")),
            None => (403, plain("Open this page as 127.0.0.1 or localhost.")),
        };
    let headers = [(header.0, &*header.1), ("Cache-Control", "no-store")];
    let headers =
        (headers.into_iter()).filter_map(|(name, text)| Header::from_bytes(name, text).ok());
    let size = Some(body.len());
    let response = Response::new(
        status.into(),
        headers.collect(),
        Cursor::new(body),
        size,
        None,
    );
    // The page may have been closed.
    _ = request.respond(response.with_chunked_threshold(usize::MAX));
}

/// Any site can point a name of its own at 127.0.0.1, and a browser would then let it read the game.
fn is_for_this_machine(request: &Request) -> bool {
    let host = request.headers().iter().find(|it| it.field.equiv("Host"));
    let name = host.and_then(|host| host.value.as_str().split(':').next());
    matches!(name, Some("127.0.0.1" | "localhost"))
}

fn content_type(extension: &str) -> &'static str {
    match extension {
        "css" => "text/css",
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript",
        "json" => "application/json",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "txt" => "text/plain; charset=utf-8",
        "wasm" => "application/wasm",
        _ => "application/octet-stream",
    }
}
