//! Gives each test a data folder of its own, so that `cargo test` leaves the developer's saves alone.
//!
//! `cfg(test)` is not set in a test's dependencies, so a test is recognised while it runs. Its folder is
//! `target/tmp/quadrille-saves/PROCESS/TEST`, which is deleted by the first test that uses one after
//! that process has ended.

use std::backtrace::Backtrace;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, SystemTime};
use std::{env, fs, process, thread};

/// Whether `/proc` says which processes live, and which thread started which.
const HAS_PROC: bool = cfg!(target_os = "linux");
/// Without `/proc`, a test's process is taken to have ended after this long.
const LONGEST_RUN: Duration = Duration::from_secs(6 * 60 * 60);

/// The process that runs the tests.
struct Harness {
    program: PathBuf,
    /// A name that no other run has.
    run: String,
    /// The test that started this process, if this process is not the harness itself.
    starter: Option<String>,
}

/// The data folder of the test that is running, if one is.
pub(crate) fn data_folder() -> Option<PathBuf> {
    static FOUND: OnceLock<(Harness, PathBuf)> = OnceLock::new();
    let (harness, root) = match FOUND.get() {
        Some(found) => found,
        None => {
            let harness = this_harness().or_else(starting_harness)?;
            FOUND.get_or_init(|| {
                let root = root_of(&harness.program);
                delete_ended_runs(&root, &harness.run);
                (harness, root)
            })
        }
    };
    let test = match &harness.starter {
        // nextest gives each test a process.
        _ if env::var_os("NEXTEST").is_some() => None,
        Some(starter) => Some(starter.clone()),
        None => is_on_named_thread().then(this_thread),
    };
    let test = test.unwrap_or_else(|| harness.run.clone());
    Some(root.join(&harness.run).join(test))
}

/// Rust's harness runs each test on a thread that is named after it.
fn is_on_named_thread() -> bool {
    thread::current().name().is_some_and(|name| name != "main")
}

fn this_harness() -> Option<Harness> {
    thread_local! {
        /// Finds a test that was not built by cargo. It is slow, so a thread asks only once.
        static IS_IN_TEST: bool = is_on_named_thread()
            && Backtrace::force_capture().to_string().contains(" test::run_test");
    }
    let program = env::current_exe().ok()?;
    (is_test_program(&program) || IS_IN_TEST.with(|it| *it)).then(|| Harness {
        program,
        run: task_name("self").unwrap_or_else(|| {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            format!("{}-{}", process::id(), now.as_millis())
        }),
        starter: None,
    })
}

/// Cargo runs a test as `deps/NAME-HASH`, and what `cargo run` runs has no hash. rustdoc builds each
/// doctest in a temporary folder.
fn is_test_program(program: &Path) -> bool {
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    let has_hash = name.rsplit_once('-').is_some_and(|(_, hash)| {
        hash.len() == 16 && hash.bytes().all(|digit| digit.is_ascii_hexdigit())
    });
    let is_in = |folder| program.parent().is_some_and(|it| it.ends_with(folder));
    let is_rustdocs = |part: &std::ffi::OsStr| part.as_encoded_bytes().starts_with(b"rustdoctest");
    has_hash && (is_in("deps") || is_in("examples") || is_under_cargo())
        || name == "rust_out" && program.iter().any(is_rustdocs)
}

fn is_under_cargo() -> bool {
    env::var_os("CARGO_MANIFEST_DIR").is_some()
}

/// The harness of a test that started this process, such as to play the game's own binary.
fn starting_harness() -> Option<Harness> {
    static IS_UNDER_CARGO: LazyLock<bool> = LazyLock::new(is_under_cargo);
    if !*IS_UNDER_CARGO {
        return None;
    }
    harness_among_ancestors().or_else(|| {
        // Cargo sets these for integration tests, and nextest for all.
        let is_for_tests = |name: &[u8]| name == b"NEXTEST" || name.starts_with(b"CARGO_BIN_EXE_");
        (env::vars_os().any(|(name, _)| is_for_tests(name.as_encoded_bytes()))).then_some(())?;
        #[cfg(unix)]
        let run = std::os::unix::process::parent_id().to_string();
        #[cfg(not(unix))]
        let run = process::id().to_string();
        let run = task_name(&run).unwrap_or(run);
        Some(Harness {
            program: env::current_exe().ok()?,
            starter: Some(run.clone()),
            run,
        })
    })
}

fn harness_among_ancestors() -> Option<Harness> {
    let mut child = process::id().to_string();
    loop {
        let parent = stat(&child)?.into_iter().nth(1)?;
        let program = fs::read_link(format!("/proc/{parent}/exe")).ok()?;
        if is_test_program(&program) {
            let run = task_name(&parent)?;
            let starter = thread_that_started(&parent, &child).unwrap_or_else(|| run.clone());
            return Some(Harness {
                program,
                run,
                starter: Some(starter),
            });
        }
        child = parent;
    }
}

fn thread_that_started(parent: &str, child: &str) -> Option<String> {
    let has_child = |thread: &fs::DirEntry| {
        let children = fs::read_to_string(thread.path().join("children"));
        children.is_ok_and(|ids| ids.split_whitespace().any(|id| id == child))
    };
    // A listing may skip a thread if another test's ends meanwhile.
    let mut threads = (0..3).flat_map(|_| fs::read_dir(format!("/proc/{parent}/task")));
    let thread = threads.find_map(|threads| threads.flatten().find(has_child))?;
    task_name(&format!("{parent}/task/{}", thread.file_name().display()))
}

fn this_thread() -> String {
    task_name("thread-self").unwrap_or_else(|| {
        let id = format!("{:?}", thread::current().id());
        id.chars().filter(char::is_ascii_digit).collect()
    })
}

/// The fields of `/proc/TASK/stat`: the task's id, its parent's, and its start time.
fn stat(task: &str) -> Option<[String; 3]> {
    let text = HAS_PROC.then(|| fs::read(format!("/proc/{task}/stat")).ok())??;
    let text = String::from_utf8_lossy(&text);
    // The second field is a name in brackets, which may hold anything.
    let (id, rest) = (text.split_once(' ')?.0, text.rsplit_once(") ")?.1);
    let field = |place| rest.split(' ').nth(place).map(str::to_owned);
    Some([id.to_owned(), field(1)?, field(19)?])
}

/// Names a live process or thread. Its id alone would be used again.
fn task_name(task: &str) -> Option<String> {
    stat(task).map(|[id, _, started]| format!("{id}-{started}"))
}

/// It is among the build's files, where no other user can write and `cargo clean` reaches.
fn root_of(program: &Path) -> PathBuf {
    let mut folders = program.ancestors().skip(1);
    let target = folders.find(|folder| folder.join("CACHEDIR.TAG").exists());
    target.map_or_else(
        || program.with_file_name("quadrille-saves"),
        |target| target.join("tmp/quadrille-saves"),
    )
}

fn delete_ended_runs(root: &Path, own: &str) {
    for run in root.read_dir().into_iter().flatten().flatten() {
        let name = run.file_name().to_string_lossy().into_owned();
        let has_ended = match HAS_PROC {
            true => name.split('-').next().and_then(task_name).as_ref() != Some(&name),
            false => (run.metadata().and_then(|info| info.modified()))
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LONGEST_RUN)),
        };
        if has_ended && name != own {
            // Another test may be deleting it too.
            _ = fs::remove_dir_all(run.path());
        }
    }
}
