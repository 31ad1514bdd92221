//! Atomic writes.

use std::fs;

use quadrille_formats::atomic::write_atomically;

pub fn protect(file: &std::path::Path) {
    let mut permissions = fs::metadata(file).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(file, permissions).unwrap();
}

#[test]
fn a_write_replaces_the_file_and_leaves_nothing_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.json");
    write_atomically(&path, "a longer text").unwrap();
    write_atomically(&path, "short").unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "short");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_refused_write_names_the_file_and_keeps_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    let kept = folder.path().join("kept.json");
    fs::write(&kept, "old").unwrap();
    protect(&kept);
    for path in [&kept, &folder.path().join("no/such.json"), folder.path()] {
        let error = write_atomically(path, "new").unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("{}: cannot write: ", path.display())),
            "{error}"
        );
    }
    assert_eq!(fs::read_to_string(&kept).unwrap(), "old");
}

#[cfg(unix)]
#[test]
fn a_write_goes_through_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (link, real) = (folder.path().join("link"), folder.path().join("real"));
    symlink("real", &link).unwrap();
    write_atomically(&link, "first").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    write_atomically(&link, "second").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), "second");
    assert_eq!(
        fs::metadata(&real).unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_pipe_is_written_to_not_replaced() {
    use std::os::fd::AsRawFd;
    let (reader, writer) = std::io::pipe().unwrap();
    write_atomically(format!("/dev/fd/{}", writer.as_raw_fd()), "through").unwrap();
    drop(writer);
    assert_eq!(std::io::read_to_string(reader).unwrap(), "through");
}

#[test]
fn a_write_clears_what_killed_writes_left_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    let others = [
        ".other.json.x7Kq2B",
        ".out.json.backup",
        ".out.json.BACKUP",
        ".out.json.bak001",
        ".out.json.260131",
        ".out.json.x7Kq2",
        "out.json.x7Kq2B",
    ];
    let (left, in_use) = (file(".out.json.x7Kq2B"), file(".out.json.9zzQ0a"));
    for path in others.map(file).iter().chain([&left]) {
        fs::write(path, "half").unwrap();
    }
    fs::write(&in_use, "half").unwrap();
    let writer = fs::File::open(&in_use).unwrap();
    // On Windows a writer only keeps the file open.
    #[cfg(not(windows))]
    writer.lock().unwrap();
    write_atomically(file("out.json"), "whole").unwrap();
    assert!(!left.exists() && in_use.exists());
    // A process that another test is starting may share the open file for a moment.
    #[cfg(not(windows))]
    writer.unlock().unwrap();
    drop(writer);
    write_atomically(file("out.json"), "whole").unwrap();
    assert!(!in_use.exists() && others.map(file).iter().all(|path| path.exists()));
}

#[test]
fn writers_of_one_file_never_clear_each_others_temporary_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.json");
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..40).for_each(|_| write_atomically(&path, "whole").unwrap()));
        }
    });
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
