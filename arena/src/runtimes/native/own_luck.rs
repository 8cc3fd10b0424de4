//! Tells from a plugin's symbols whether it could differ from process to process. It touches nothing.

use object::Endianness;
use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, SectionHeader, Sym};

use super::inspect::read_declaration;

/// The functions of the C library that give the time, or luck.
const FUNCTIONS: [&str; 10] = [
    "time",
    "gettimeofday",
    "timespec_get",
    "clock",
    "getpid",
    "getrandom",
    "getentropy",
    "arc4random",
    "arc4random_uniform",
    "dlsym",
];
/// Parts of the mangled names of those in C++ and Rust.
const MANGLED: [&str; 3] = ["random_device", "_clock3now", "SystemTime3now"];
/// No real name has its telling part later than this, and a file may make its names as long as it likes.
const LONGEST_NAME: usize = 100;

pub(super) fn is_possible(bytes: &[u8]) -> bool {
    let is_rust = read_declaration(bytes).is_ok_and(|declared| declared.language == "rust");
    has_symbol(bytes, |name| {
        FUNCTIONS.iter().any(|function| name == function.as_bytes())
            // Every Rust plugin has this one, whether or not its author uses it.
            || (name == b"clock_gettime" && !is_rust)
            || MANGLED.iter().any(|part| name.windows(part.len()).any(|window| window == part.as_bytes()))
    })
}

fn has_symbol(bytes: &[u8], is_wanted: impl Fn(&[u8]) -> bool) -> bool {
    let order = Endianness::Little;
    let search = |kind| {
        let sections = FileHeader64::<Endianness>::parse(bytes).ok()?.sections(order, bytes).ok()?;
        let symbols = sections.symbols(order, bytes, kind).ok()?;
        let names = sections.section(symbols.string_section()).ok()?.data(order, bytes).ok()?;
        let starts = symbols.iter().filter_map(|symbol| names.get(symbol.st_name(order) as usize..));
        let mut names =
            starts.filter_map(|rest| rest[..rest.len().min(LONGEST_NAME)].split(|&byte| byte == 0).next());
        Some(names.any(&is_wanted))
    };
    [elf::SHT_DYNSYM, elf::SHT_SYMTAB].into_iter().any(|kind| search(kind) == Some(true))
}
