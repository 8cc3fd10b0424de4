//! Tells from a plugin's symbols whether it could differ from process to process. It touches nothing.

use memchr::memmem;
use object::Endianness;
use object::elf::{self, FileHeader64, Sym64};
use object::read::elf::{FileHeader, SectionHeader, Sym};

use super::inspect::read_declaration;

const ORDER: Endianness = Endianness::Little;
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

pub(super) fn is_possible(bytes: &[u8]) -> bool {
    let is_rust = read_declaration(bytes).is_ok_and(|declared| declared.language == "rust");
    // Every Rust plugin has `clock_gettime`, whether or not its author uses it.
    let mut functions = FUNCTIONS.into_iter().chain((!is_rust).then_some("clock_gettime"));
    let has = |kind, part: &str| {
        table(bytes, kind).and_then(|(_, names)| memmem::find(names, part.as_bytes())).is_some()
    };
    functions.any(|function| imports(bytes, function).unwrap_or(false))
        || MANGLED.iter().any(|part| has(elf::SHT_DYNSYM, part) || has(elf::SHT_SYMTAB, part))
}

fn imports(bytes: &[u8], function: &str) -> Option<bool> {
    let (symbols, names) = table(bytes, elf::SHT_DYNSYM)?;
    let whole = [function.as_bytes(), b"\0"].concat();
    let mut starts = symbols.iter().filter_map(|symbol| names.get(symbol.st_name(ORDER) as usize..));
    Some(starts.any(|rest| rest.starts_with(&whole)))
}

/// A table's symbols, and all their names.
fn table(bytes: &[u8], kind: u32) -> Option<(&[Sym64<Endianness>], &[u8])> {
    let sections = FileHeader64::<Endianness>::parse(bytes).ok()?.sections(ORDER, bytes).ok()?;
    let symbols = sections.symbols(ORDER, bytes, kind).ok()?;
    Some((symbols.symbols(), sections.section(symbols.string_section()).ok()?.data(ORDER, bytes).ok()?))
}
