//! Reads and writes jars, in memory.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::class_file::ClassFile;
use crate::runtimes::CUT_SHORT;
use crate::text::grouped;

pub(super) const MAGIC: &[u8] = b"PK\x03\x04";
/// The limits for one entry's classes, which also hold for one student's loose ones.
pub(crate) const MAX_CLASSES: usize = 1000;
pub(crate) const MAX_CLASS_BYTES: u64 = 16 << 20;
const MANIFEST: &str = "META-INF/MANIFEST.MF";
const MAIN_CLASS: &str = "Main-Class: ";
const FOR_DEBUGGER: &str = "Arena-Debug: true";

#[derive(Default)]
pub(super) struct Jar {
    pub classes: Vec<ClassFile>,
    /// With slashes between its packages.
    pub main_class: Option<String>,
    pub is_for_debugger: bool,
}

/// Only the classes and the manifest are read. An error is the reason for refusal.
pub(super) fn read(bytes: &[u8]) -> Result<Jar, String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| CUT_SHORT)?;
    let is_class = |name: &str| {
        name.ends_with(".class") && !name.starts_with("META-INF/") && !name.starts_with("__MACOSX/")
    };
    let names: Vec<String> =
        archive.file_names().filter(|&name| is_class(name) || name == MANIFEST).map(String::from).collect();
    let mut jar = Jar::default();
    let mut room = MAX_CLASS_BYTES;
    for name in names {
        let mut bytes = Vec::new();
        archive
            .by_name(&name)
            .map_err(|_| CUT_SHORT)?
            .take(room + 1)
            .read_to_end(&mut bytes)
            .map_err(|_| CUT_SHORT)?;
        if bytes.len() as u64 > room || jar.classes.len() == MAX_CLASSES {
            let limits = format!("{} classes or {} MiB", grouped(MAX_CLASSES as u64), MAX_CLASS_BYTES >> 20);
            return Err(format!("holds over {limits}; pack only your strategy's own classes"));
        }
        room -= bytes.len() as u64;
        if name == MANIFEST {
            // A long line goes on in the next, after a space.
            let text = String::from_utf8_lossy(&bytes).replace('\r', "").replace("\n ", "");
            jar.main_class =
                text.lines().find_map(|line| Some(line.strip_prefix(MAIN_CLASS)?.trim().replace('.', "/")));
            jar.is_for_debugger = text.lines().any(|line| line == FOR_DEBUGGER);
        } else {
            jar.classes.push(ClassFile::parse(&bytes).ok_or(CUT_SHORT)?);
        }
    }
    Ok(jar)
}

/// The same classes always give the same bytes, so that a jar can be known by its hash.
pub(super) fn write(mut classes: Vec<&ClassFile>, main_class: &str, is_for_debugger: bool) -> Vec<u8> {
    classes.sort_by_key(|class| &class.name);
    classes.dedup_by_key(|class| &class.name);
    let more = if is_for_debugger { format!("{FOR_DEBUGGER}\n") } else { String::new() };
    let manifest = format!("Manifest-Version: 1.0\n{MAIN_CLASS}{}\n{more}", main_class.replace('/', "."));
    // A name in a zip has a limit. The arena goes by the one inside the class anyway.
    let files = classes.iter().map(|class| (format!("{:.1000}.class", class.name), &class.bytes[..]));
    let options = SimpleFileOptions::default()
        .last_modified_time(zip::DateTime::default())
        .compression_method(CompressionMethod::Stored);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [(MANIFEST.to_owned(), manifest.as_bytes())].into_iter().chain(files) {
        // It refuses only a name that is there already, and a class that is left out then is missed as it plays.
        if zip.start_file(name, options).is_ok() {
            zip.write_all(bytes).expect("memory takes any bytes");
        }
    }
    zip.finish().expect("memory takes any bytes").into_inner()
}
