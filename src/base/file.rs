//! Replaces a file whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Writes `bytes` to `path` in one step, so that a kill or a power cut leaves the old file or the
/// new one. A symbolic link is followed, and anything but a regular file is refused.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (mut new, path) = successor(path)?;
    new.as_file_mut().write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

/// Fails where [`replace`] would, short of a full disk, and changes nothing.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    successor(path).map(drop)
}

/// An empty file that can take the place of `path`, and where that really is.
fn successor(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let old = match fs::metadata(path) {
        Ok(old) if old.is_file() => Some(old),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        Err(_) if !path.is_symlink() => None,
        _ => return Err(io::Error::other("will not replace what is not a regular file")),
    };
    let path = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    // Created like any other file, since `tempfile` alone would let only its owner read it.
    let create = |name: &Path| fs::File::create_new(name);
    let new = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
    if let Some(old) = old {
        // Some file systems have no permissions to keep.
        let _ = new.as_file().set_permissions(old.permissions());
    }
    Ok((new, path))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    #[test]
    fn a_link_and_permissions_survive_and_no_neighbour_is_touched() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link, neighbour] = ["a", "link", "a.partial"].map(|it| folder.path().join(it));
        let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        fs::write(&neighbour, "mine").unwrap();
        replace(&file, b"old").unwrap();
        assert_eq!(mode(&file), mode(&neighbour));

        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink("a", &link).unwrap();
        replace(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!((fs::read(&file).unwrap(), mode(&file)), (b"new".into(), 0o640));
        assert_eq!(fs::read(&neighbour).unwrap(), b"mine");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    }

    #[test]
    fn only_a_regular_file_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let [fifo, link, dangling] = ["fifo", "link", "dangling"].map(|it| folder.path().join(it));
        assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
        symlink("fifo", &link).unwrap();
        symlink("nothing", &dangling).unwrap();
        for path in [&fifo, &link, &dangling, folder.path()] {
            assert!(replace(path, b"new").unwrap_err().to_string().contains("not a regular file"));
        }
        assert!(fifo.metadata().unwrap().file_type().is_fifo());
        assert!(link.is_symlink() && dangling.is_symlink());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    }
}
