//! Reading files within a limit, and writing them whole or not at all.

mod output;
mod stored;

pub(crate) use output::{Claims, Kind, Output};
pub(crate) use stored::{Stored, json_text};

use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use tempfile::NamedTempFile;

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// A file's bytes, or an error once there are more than `most`.
pub(crate) fn read_at_most(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most {
        return Err(io::Error::other(format!("it is larger than the limit of {most} bytes")));
    }
    Ok(bytes)
}

pub(crate) fn read_limited(path: &Path, most: u64) -> Result<Vec<u8>> {
    read_at_most(path, most).map_err(|cause| Error::new(format!("cannot read {}: {cause}", path.display())))
}

fn unwritable(path: &Path, cause: io::Error) -> Error {
    // The temporary file's name, which its errors carry, means nothing to the user.
    let cause = cause.to_string();
    Error::new(format!("cannot write {}: {}", path.display(), cause.split(" at path ").next().unwrap_or(&cause)))
}

/// A device or a pipe, which is written in place since it cannot be replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Where a file that is written to `path` would be, with every link followed. It need not exist yet.
fn destination(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    let end = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default();
    let in_folder = || Some(folder_of(&end).canonicalize().ok()?.join(end.file_name()?));
    end.canonicalize().ok().or_else(in_folder).unwrap_or(end)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that `path` leads to, and a new file beside it with the same permissions.
fn draft(path: &Path) -> io::Result<(PathBuf, NamedTempFile)> {
    let target = destination(path);
    let existing = fs::metadata(&target).ok();
    if existing.as_ref().is_some_and(|found| found.is_dir()) || target.file_name().is_none() {
        return Err(io::Error::other("it is a folder"));
    }
    if existing.as_ref().is_some_and(|found| found.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    if target.is_symlink() {
        return Err(io::Error::other("its links go in a circle"));
    }
    let file =
        tempfile::Builder::new().prefix(".gamelab").make_in(folder_of(&target), |path| File::create_new(path))?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok((target, file))
}

/// The way from a file's folder to an existing file, with `/` between its parts.
pub(crate) fn path_from(file: &Path, to: &Path) -> io::Result<String> {
    let folder = folder_of(file).canonicalize()?;
    let to = to.canonicalize()?;
    let shared = folder.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let parts = folder.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared));
    Ok(parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/"))
}

pub(crate) fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .map_err(|cause| Error::new(format!("cannot make the folder {}: {cause}", folder.display())))
}

/// Fails now if `write_atomic` would fail for want of a folder or a permission.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    if is_stream(path) { Ok(()) } else { draft(path).map(drop).map_err(|cause| unwritable(path, cause)) }
}

/// Writes a file that must not exist yet.
pub(crate) fn write_new(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let mut file = File::create_new(path)?;
        file.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
    };
    write().map_err(|cause| unwritable(path, cause))
}

/// Replaces a file in one step, so that a failure leaves the old one as it was.
///
/// It replaces whatever is there. A file that an option names is written through an [`Output`].
pub(crate) fn write_atomic(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let write = || {
        if is_stream(path) {
            return fs::write(path, bytes);
        }
        let (target, mut file) = draft(path)?;
        file.write_all(bytes.as_ref())?;
        file.as_file().sync_all()?;
        file.persist(target).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(|cause| unwritable(path, cause))
}
