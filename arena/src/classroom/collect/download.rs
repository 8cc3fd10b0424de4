//! Lists and opens the files of a download, which is a zip or a folder. It reads the disk, and unpacks nothing there,
//! so no path in an archive is ever used as a path.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::classroom::submission::open_without_blocking;
use crate::runtimes;
use crate::text::{grouped, io_reason, printable, shown};

const MAX_FILES: usize = 500_000;
const MAX_DEPTH: usize = 32;
/// The limit for a zip that is all that the download holds, and so is the real download.
const MAX_WRAPPED_BYTES: u64 = 4 << 30;

pub(super) trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

pub(super) struct Download {
    /// Sorted by path, without what systems and compilers leave behind.
    pub files: Vec<Listed>,
    archive: Option<ZipArchive<Box<dyn Seekable>>>,
}

#[derive(Clone)]
pub(super) struct Listed {
    /// Its folders and its name, safe to show.
    pub path: Vec<String>,
    /// An archive may lie about this.
    pub size: u64,
    place: Place,
}

#[derive(Clone)]
enum Place {
    InArchive(usize),
    OnDisk(PathBuf),
    /// It could lead to any of the teacher's files, so it is never followed.
    Link,
}

impl Listed {
    pub fn name(&self) -> &str {
        self.path.last().expect("a listed file has a name")
    }

    pub fn is_zip(&self) -> bool {
        self.name().to_lowercase().ends_with(".zip")
    }

    pub fn is_debug_build(&self) -> bool {
        self.path.iter().any(|part| part == "target")
            && self.path.iter().rev().nth(1).is_some_and(|part| part == "debug")
    }

    pub fn is_link(&self) -> bool {
        matches!(self.place, Place::Link)
    }
}

impl Download {
    /// `class` is passed over if it lies inside. An error is a clause that follows the download's name.
    pub fn open(path: &Path, class: &Path) -> Result<Self, String> {
        let unreadable = |error| format!("can't be read ({}); check the path", io_reason(&error));
        let mut download = if path.is_dir() {
            Self::of_folder(path, class)?
        } else {
            let file = open_without_blocking(path, true).map_err(unreadable)?;
            Self::of_zip(Box::new(BufReader::new(file)))?
        };
        // Some browsers and mail programs put a zip into another.
        let wrapped =
            download.files.first().filter(|only| download.files.len() == 1 && only.is_zip()).cloned();
        if let Some(wrapped) = wrapped.filter(|only| only.size <= MAX_WRAPPED_BYTES) {
            let mut copy = tempfile::tempfile().map_err(no_room)?;
            io::copy(&mut download.read(&wrapped).map_err(damaged)?.take(wrapped.size), &mut copy)
                .map_err(damaged)?;
            // If it can't be opened, it may be one student's damaged upload.
            if let Ok(mut inner) = Self::of_zip(Box::new(BufReader::new(copy))) {
                inner.files.iter_mut().for_each(|file| drop(file.path.splice(0..0, wrapped.path.clone())));
                return Ok(inner);
            }
        }
        Ok(download)
    }

    pub fn of_folder(folder: &Path, class: &Path) -> Result<Self, String> {
        let unreadable =
            |error: io::Error| format!("can't be read ({}); check its permissions", io_reason(&error));
        let folder = folder.canonicalize().map_err(unreadable)?;
        let class = class.canonicalize().unwrap_or_default();
        let parts =
            |path: &Path| -> Vec<String> { path.iter().skip(folder.iter().count()).map(shown).collect() };
        let walk = WalkDir::new(&folder).min_depth(1).max_depth(MAX_DEPTH).into_iter();
        let mut files = Vec::new();
        for found in walk.filter_entry(|found| found.path() != class && !is_left_behind(&parts(found.path())))
        {
            let found = found.map_err(|error| {
                let place = shown(error.path().unwrap_or(&folder));
                format!(
                    "has {place}, which {}",
                    unreadable(error.into_io_error().unwrap_or(io::ErrorKind::Other.into()))
                )
            })?;
            if !found.file_type().is_dir() {
                let is_file = found.file_type().is_file();
                let place = if is_file { Place::OnDisk(found.path().to_owned()) } else { Place::Link };
                let size = found.metadata().map_or(0, |found| found.len());
                files.push(Listed { path: parts(found.path()), size, place });
            }
            check_count(files.len())?;
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Self { files, archive: None })
    }

    pub fn of_zip(zip: Box<dyn Seekable>) -> Result<Self, String> {
        let mut archive = ZipArchive::new(zip).map_err(|error| damaged(error.into()))?;
        check_count(archive.len())?;
        let mut files = Vec::new();
        for index in 0..archive.len() {
            let file = archive.by_index_raw(index).map_err(|error| damaged(error.into()))?;
            // macOS writes UTF-8 without setting the flag that says so.
            let name = std::str::from_utf8(file.name_raw()).unwrap_or(file.name());
            let parts = name.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part));
            let path: Vec<String> = parts.take(MAX_DEPTH + 1).map(|part| printable(part, 300)).collect();
            if !file.is_dir() && (1..=MAX_DEPTH).contains(&path.len()) && !is_left_behind(&path) {
                let place = if file.is_symlink() { Place::Link } else { Place::InArchive(index) };
                files.push(Listed { path, size: file.size(), place });
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Self { files, archive: Some(archive) })
    }

    pub fn read(&mut self, file: &Listed) -> io::Result<Box<dyn Read + '_>> {
        match (&file.place, &mut self.archive) {
            (Place::InArchive(index), Some(archive)) => Ok(Box::new(archive.by_index(*index)?)),
            (Place::OnDisk(path), _) => Ok(Box::<File>::new(open_without_blocking(path, false)?)),
            _ => Ok(Box::new(io::empty())),
        }
    }

    pub fn is_zip(&self) -> bool {
        self.archive.is_some()
    }
}

fn check_count(files: usize) -> Result<(), String> {
    if files <= MAX_FILES {
        return Ok(());
    }
    Err(format!("has over {} files; give one assignment's download", grouped(MAX_FILES as u64)))
}

/// Whether a path is something that nobody meant to hand in. Of what cargo builds, only the products count.
fn is_left_behind(path: &[String]) -> bool {
    let is_junk = |part: &String| {
        part.starts_with('.')
            || ["__macosx", "thumbs.db", "desktop.ini", "__pycache__", "site-packages"]
                .contains(&&*part.to_lowercase())
            || part == runtimes::API_FOLDER
    };
    let built = path.iter().position(|part| part == "target").map(|at| &path[at + 1..]);
    // A build for another processor has that one's name before the profile's.
    let is_profile = |part: &String| part == "release" || part == "debug";
    let is_intermediate = built.is_some_and(|rest| match rest {
        [] | [_] => false,
        [first, second] => !is_profile(first) && !is_profile(second),
        [first, second, _] => is_profile(first) || !is_profile(second),
        _ => true,
    });
    path.iter().any(is_junk) || is_intermediate
}

/// What a failure to read an archive means.
pub(super) fn damaged(error: io::Error) -> String {
    match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(ZipError::UnsupportedArchive(_)) => {
            "has a password, or an unusual compression; unpack it, and give the folder".to_owned()
        }
        _ => format!(
            "is damaged, or is no zip ({}); download it again, or unpack it and give the folder",
            printable(&io_reason(&error), 100)
        ),
    }
}

pub(super) fn no_room(error: io::Error) -> String {
    format!("can't be unpacked ({}); free some space, or name another folder in TMPDIR", io_reason(&error))
}
