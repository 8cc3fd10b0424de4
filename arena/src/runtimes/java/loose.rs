//! Sorts one author's loose class files into entries and the parts of those. It touches nothing.

use super::class_file::ClassFile;
use super::classes::{Classes, is_the_arenas};
use super::inspect::simple_name;
use super::jar;
use crate::runtimes::tools::has_extension;

pub(crate) fn is_class_file(file_name: &str) -> bool {
    has_extension(file_name, &[super::CLASS.extension])
}

/// What one file is among its author's others.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Entry,
    /// An entry needs it, or it is a copy of the arena's API.
    Part,
    /// It is refused, for the reason that it has by itself.
    Stray,
}

pub(crate) struct LooseClasses {
    classes: Classes,
    /// By class: the file that it came from.
    files: Vec<usize>,
    /// By file.
    pub roles: Vec<Role>,
}

impl LooseClasses {
    /// Of two files with one class's name, an entry gets the earlier.
    pub fn new<'a>(files: impl ExactSizeIterator<Item = &'a [u8]>) -> Self {
        let mut roles = vec![Role::Stray; files.len()];
        let (files, classes): (Vec<usize>, Vec<ClassFile>) =
            files.enumerate().filter_map(|(file, bytes)| Some((file, ClassFile::parse(bytes)?))).unzip();
        let classes = Classes::new(classes);
        let mut entries = classes.strategies();
        // A public strategy has a source file of its own, so it stays an entry although another makes use of it.
        entries.retain(|&(index, is_needed)| !is_needed || classes.all[index].is_public());
        let copies = (0..files.len()).filter(|&index| is_the_arenas(&classes.all[index].name));
        let needed = entries.iter().flat_map(|&(index, _)| classes.needed_by(index));
        copies.chain(needed).for_each(|index| roles[files[index]] = Role::Part);
        entries.iter().for_each(|&(index, _)| roles[files[index]] = Role::Entry);
        Self { classes, files, roles }
    }

    /// For a file whose role is that of an entry.
    pub fn pack(&self, file: usize) -> Packed {
        let index = self.files.binary_search(&file).expect("an entry is a class");
        let (main, needed) = (&self.classes.all[index], self.classes.needed_by(index));
        Packed {
            files: needed.iter().map(|&index| self.files[index]).collect(),
            jar: jar::write(
                needed.iter().map(|&index| &self.classes.all[index]).collect(),
                &main.name,
                false,
            ),
            file_name: format!("{}.{}", simple_name(main), super::JAR.extension),
        }
    }
}

pub(crate) struct Packed {
    /// The files that went into it, the entry's own among them.
    pub files: Vec<usize>,
    pub jar: Vec<u8>,
    /// With this name, the jar's entry is called as its class is.
    pub file_name: String,
}
