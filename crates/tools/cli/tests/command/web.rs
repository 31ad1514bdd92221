//! `ship --target web` and `dev --web`.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::time::Duration;

use serde_json::{Value, json};

use crate::project::{MAIN, MANIFEST, Project};

/// A running `dev --web`, which ends with the test.
struct Session {
    child: Child,
    address: String,
}

impl Drop for Session {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[track_caller]
fn wait_for<T>(project: &Project, mut ask: impl FnMut() -> Option<T>) -> T {
    for _ in 0..6000 {
        match ask() {
            Some(found) => return found,
            None => std::thread::sleep(Duration::from_millis(50)),
        }
    }
    panic!("{}", project.read(".log"))
}

impl Session {
    fn start(project: &Project) -> Self {
        let mut command = project.command("dev --port 0 --web");
        command.stderr(File::create(project.path(".log")).unwrap());
        let mut session = Self {
            child: command.spawn().unwrap(),
            address: String::new(),
        };
        session.address = wait_for(project, || {
            let log = project.read(".log");
            assert!(session.child.try_wait().unwrap().is_none(), "{log}");
            Some(log.split_once("http://")?.1.split_once('/')?.0.to_owned())
        });
        session
    }

    /// The whole response, with its headers.
    fn get_as(&self, host: &str, path: &str) -> String {
        let (mut stream, mut bytes) = (TcpStream::connect(&self.address).unwrap(), Vec::new());
        let request = format!("GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_end(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes).into()
    }

    fn get(&self, path: &str) -> String {
        self.get_as(&self.address, path)
    }

    /// Waits for a build of `cave` that `is_it` accepts, and returns its status.
    #[track_caller]
    fn wait_for_build(&self, project: &Project, is_it: impl Fn(&Value) -> bool) -> Value {
        wait_for(project, || {
            let response = self.get("/cave/status");
            let status: Value = serde_json::from_str(response.split_once("\r\n\r\n")?.1).ok()?;
            (status["building"] == false && is_it(&status)).then_some(status)
        })
    }
}

fn has_error(words: &str) -> impl Fn(&Value) -> bool {
    move |status| status["errors"].as_str().unwrap().contains(words)
}

#[cfg(unix)]
#[test]
fn gallery_is_for_this_machine_and_builds_an_open_game_again_after_each_edit() {
    let project = Project::new();
    project.build_for_this_machine();
    project.write("src/bin/unopened.rs", "fn main() {}");
    project.write("src/main.rs", format!("{MAIN} compile_error!(\"first\");"));
    let session = Session::start(&project);
    assert!(session.address.starts_with("127.0.0.1:"));
    let gallery = session.get("/");
    assert!(gallery.contains("<a href=\"/cave/\"><h2>cave</h2><p>Explore &lt;b&gt;caves"));
    assert!(gallery.contains("/unopened/"));
    assert!(
        session
            .get("/cave?seed=7")
            .contains("Location: /cave/?seed=7")
    );
    assert!(session.get("/cave/").contains("/reload.js"));
    assert!(session.get("/reload.js").contains("text/javascript"));
    assert!(
        session
            .get_as("game.invalid", "/")
            .starts_with("HTTP/1.1 403")
    );
    for path in [
        "/Cargo.toml",
        "/cave/../Cargo.toml",
        "/cave/%2e%2e/src/main.rs",
    ] {
        assert!(session.get(path).starts_with("HTTP/1.1 404"));
    }

    session.wait_for_build(&project, has_error("error: first"));
    project.write("src/main.rs", format!("{MAIN} compile_error!(\"second\");"));
    session.wait_for_build(&project, has_error("error: second"));
    assert!(!project.path("target/debug/unopened").exists());
    let port = session.address.split_once(':').unwrap().1;
    project.fails(&format!("dev --web --port {port}"), "name another `--port`");
}

#[test]
#[ignore = "needs Rust's target for the web, and builds wasm-bindgen"]
fn web_build_is_served_after_each_edit_and_ships_with_its_page_at_the_root() {
    let project = Project::new();
    let bindgen =
        "[target.'cfg(target_family = \"wasm\")'.dependencies]\nwasm-bindgen = '=0.2.130'";
    project.add_crate("web", "quadrille-web", bindgen);
    let code = "#![cfg(target_family = \"wasm\")]\npub use wasm_bindgen::JsValue;";
    project.write("crates/web/src/lib.rs", code);
    project.write(
        "crates/web/page/index.html",
        "<title>{{title}}</title>{{build}}",
    );
    project.write("crates/web/page/main.js", "");
    project.write("crates/web/page/types.d.ts", "");
    project.write(
        "Cargo.toml",
        format!("{MANIFEST}quadrille-web.path = 'crates/web'"),
    );
    let simd = "#[cfg(target_family = \"wasm\")]\n\
        const _: quadrille_web::JsValue = { assert!(cfg!(target_feature = \"simd128\")); quadrille_web::JsValue::NULL };";
    project.write("src/main.rs", format!("{MAIN}{simd}"));

    let session = Session::start(&project);
    let first = session.wait_for_build(&project, |_| true);
    assert_eq!(first["errors"], "");
    assert!(session.get("/?seed=7").contains("Location: /cave/?seed=7"));
    assert!(
        session
            .get("/cave/")
            .contains(first["build"].as_str().unwrap())
    );
    assert!(
        session
            .get("/cave/game_bg.wasm")
            .contains("application/wasm")
    );
    project.write("levels/first.json", "[333]");
    let second = session.wait_for_build(&project, |it| it["build"] != first["build"]);
    project.write("src/main.rs", "broken");
    let third = session.wait_for_build(&project, has_error("broken"));
    assert_eq!(third["build"], second["build"]);
    assert!(session.get("/cave/game.data").ends_with("\r\n22[333]"));
    drop(session);

    project.write("src/main.rs", format!("{MAIN}{simd}"));
    project.succeeds("ship --target web --config profile.web.package.'*'.opt-level=0");
    let files = project.zipped("dist/cave-v1.2-beta-web.zip", "dist/web");
    let expected = "game.data game.js game.json game_bg.wasm icon.png index.html main.js \
                    third-party-licences.txt version.txt";
    assert_eq!(files.join(" "), expected);
    let manifest: Value = serde_json::from_str(&project.read("dist/web/game.json")).unwrap();
    let sizes = json!([["assets/unnamed.txt", 2], ["levels/first.json", 5]]);
    let code = fs::read(project.path("dist/web/game_bg.wasm")).unwrap();
    assert_eq!(
        (&manifest["files"], &manifest["code"]),
        (&sizes, &code.len().into())
    );
    assert!(!code.windows(10).any(|it| it == b"\x09producers"));
    let title = "<title>&lt;Cave&gt; &amp; {{build}}/&quot;Co&quot;</title>";
    let build = manifest["build"].as_str().unwrap();
    assert_eq!(
        project.read("dist/web/index.html"),
        format!("{title}{build}")
    );
}
