//! Tells from a file's bytes whether it is a plugin for this machine, and reads what it declares.
//! It touches nothing, and runs none of the file's code. Each refusal gives the cause and how to fix it.

use object::Endianness;
use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, Sym};
use plugin_api::abi::custom::{DECLARATION_BYTES, VIEW_SYMBOL};
use plugin_api::abi::{REVISION, Record};

use crate::games::custom::{self, Claim, View};
use crate::runtimes::runtime::{CUT_SHORT, Declaration, EMPTY};
use crate::runtimes::tools::has_extension;
use crate::text::printable;

const EXECUTABLE: &str =
    "an executable program; build a shared library (.so) with -shared -fPIC, or as a cdylib";
const NOT_A_PLUGIN: &str = "not a plugin; submit a .so, .class, .jar or .py";
const THIS_MACHINE: u16 = if cfg!(target_arch = "aarch64") { elf::EM_AARCH64 } else { elf::EM_X86_64 };

/// Refuses a file that isn't an ELF library for this processor, and says what it is instead.
pub(super) fn check_head(head: &[u8], file_name: &str) -> Result<(), String> {
    let extension = file_name.rsplit_once('.').map_or(String::new(), |(_, last)| last.to_lowercase());
    let reason = match head {
        [] => EMPTY,
        [0x7f, b'E', b'L', b'F', ..] => return check_elf_header(head),
        _ if elf::ELFMAG.starts_with(head) => CUT_SHORT,
        [0xca, 0xfe, 0xba, 0xbe | 0xbf, ..]
        | [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..]
        | [0xfe, 0xed, 0xfa, ..] => "built for macOS; build it on Linux",
        [b'M', b'Z', ..] => "built for Windows; build it on Linux (WSL will do)",
        [0, b'a', b's', b'm', ..] => "built for WebAssembly; build it for Linux",
        _ if head.starts_with(b"!<arch>\n") && (extension == "rlib" || contains(head, b".rmeta")) => {
            "a Rust library (.rlib); set crate-type = [\"cdylib\"] under [lib] in Cargo.toml, and submit the .so"
        }
        _ if head.starts_with(b"!<arch>\n") => {
            "a static library (.a); build a shared one (.so) with -shared -fPIC, or as a cdylib"
        }
        _ if is_archive(head) => "an archive; unpack it, and submit the entry alone",
        _ if head.iter().all(|&byte| byte == 0) => CUT_SHORT,
        _ if !head.contains(&0)
            && has_extension(file_name, &["rs", "c", "cc", "cpp", "cxx", "h", "hpp", "java"]) =>
        {
            "source code; compile it, or let arena submit do that"
        }
        _ if !head.contains(&0) => {
            "a text file; submit what you compiled, or source whose name ends in .py, .java, .c or .rs"
        }
        _ => NOT_A_PLUGIN,
    };
    Err(reason.to_owned())
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

fn is_archive(head: &[u8]) -> bool {
    let magics: [&[u8]; 7] =
        [b"PK\x03\x04", b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!", b"\x28\xb5\x2f\xfd"];
    magics.iter().any(|magic| head.starts_with(magic)) || head.get(257..262) == Some(b"ustar")
}

fn check_elf_header(head: &[u8]) -> Result<(), String> {
    // The type and the machine stand at the same offsets in every class of ELF.
    let Some(&[class, order, .., type_0, type_1, machine_0, machine_1]) = head.get(4..20) else {
        return Err(CUT_SHORT.into());
    };
    let number = if order == elf::ELFDATA2MSB { u16::from_be_bytes } else { u16::from_le_bytes };
    let machine = number([machine_0, machine_1]);
    if machine != THIS_MACHINE || class != elf::ELFCLASS64 || order != elf::ELFDATA2LSB {
        let [theirs, ours] = [machine, THIS_MACHINE].map(processor_name);
        return Err(format!("built for another processor ({theirs}); build it on this machine ({ours})"));
    }
    match number([type_0, type_1]) {
        elf::ET_DYN => Ok(()),
        elf::ET_REL => Err("an object file (.o); link it with -shared, and submit the .so".into()),
        elf::ET_EXEC => Err(EXECUTABLE.into()),
        _ => Err(NOT_A_PLUGIN.into()),
    }
}

fn processor_name(machine: u16) -> &'static str {
    match machine {
        elf::EM_X86_64 => "x86-64",
        elf::EM_AARCH64 => "aarch64",
        elf::EM_386 => "32-bit x86",
        elf::EM_ARM => "32-bit ARM",
        elf::EM_RISCV => "RISC-V",
        _ => "unknown",
    }
}

/// Reads the record of a whole file that passed [`check_head`].
pub(super) fn read_declaration(bytes: &[u8]) -> Result<Declaration, String> {
    let record = exported(bytes, Record::SYMBOL)?.get(..size_of::<Record>()).ok_or(CUT_SHORT)?;
    let record: Record = bytemuck::pod_read_unaligned(record);
    if record.magic != Record::MAGIC || record.revision == 0 {
        return Err(CUT_SHORT.into());
    }
    if record.revision > REVISION {
        return Err(format!(
            "built against a newer plugin API (revision {}, and this arena knows {REVISION}); update the arena",
            record.revision
        ));
    }
    let text = |field: &[u8]| {
        let bytes = field.split(|&byte| byte == 0).next().unwrap_or_default();
        printable(String::from_utf8_lossy(bytes).trim(), 256)
    };
    let game = text(&record.game);
    Ok(Declaration {
        // The arena's own strategies fit any game, but a file could misread a view unless it says which it has.
        game: if game == custom::STRATEGY || Claim::parse(&game).is_some() {
            claim(bytes)?.to_string()
        } else {
            game
        },
        author: text(&record.author),
        // Only cargo gives a package its name.
        language: if record.crate_name[0] == 0 { "c" } else { "rust" },
        package: text(&record.crate_name),
        debug: record.flags & Record::DEBUG != 0,
    })
}

fn claim(bytes: &[u8]) -> Result<Claim, String> {
    let declared = exported(bytes, VIEW_SYMBOL).map_err(|_| "has no View; declare it as arena new does")?;
    let declared = declared[..declared.len().min(DECLARATION_BYTES)].split(|&byte| byte == 0).next();
    let declared = String::from_utf8_lossy(declared.unwrap_or_default());
    let (game, view) = declared.rsplit_once(':').ok_or(CUT_SHORT)?;
    let view = View::parse(view)
        .map_err(|problem| format!("has a changed View: {problem}; copy it from a new project"))?;
    Ok(Claim::new(game, Some(view)))
}

/// The bytes from an exported symbol to the end of its segment.
fn exported<'a>(bytes: &'a [u8], name: &str) -> Result<&'a [u8], String> {
    let damaged = |_: object::Error| CUT_SHORT.to_owned();
    let order = Endianness::Little;
    let header = FileHeader64::<Endianness>::parse(bytes).map_err(damaged)?;
    let segments = header.program_headers(order, bytes).map_err(damaged)?;
    if segments.iter().any(|segment| segment.data(order, bytes).is_err()) {
        return Err(CUT_SHORT.into());
    }
    let sections = header.sections(order, bytes).map_err(damaged)?;
    if sections.is_empty() {
        return Err("has lost its section table; build it again, and shrink it with plain strip".into());
    }
    let symbols = sections.symbols(order, bytes, elf::SHT_DYNSYM).map_err(damaged)?;
    // Comparing in place keeps the search linear, however long a file makes its names.
    let names = sections.section(symbols.string_section()).ok();
    let names = names.and_then(|names| names.data(order, bytes).ok()).unwrap_or_default();
    let wanted = format!("{name}\0");
    let symbol = symbols.iter().find(|symbol| {
        let name = names.get(symbol.st_name(order) as usize..).unwrap_or_default();
        !symbol.is_undefined(order) && name.starts_with(wanted.as_bytes())
    });
    let Some(symbol) = symbol else {
        return Err(if segments.iter().any(|segment| segment.p_type(order) == elf::PT_INTERP) {
            EXECUTABLE.into()
        } else if symbols.is_empty() {
            CUT_SHORT.into()
        } else {
            "a library that exports no strategy; end its source with the API's export macro".into()
        });
    };
    let mut loaded = segments.iter().filter(|segment| segment.p_type(order) == elf::PT_LOAD);
    let record = loaded.find_map(|segment| {
        let start = symbol.st_value(order).checked_sub(segment.p_vaddr(order))?;
        segment.data(order, bytes).ok()?.get(start as usize..).filter(|rest| !rest.is_empty())
    });
    record.ok_or_else(|| CUT_SHORT.into())
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use proptest::prelude::*;

    use super::*;

    static PLUGIN: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let output = tempfile::NamedTempFile::new().unwrap();
        let mut compiler = std::process::Command::new("cc");
        compiler.current_dir(env!("CARGO_MANIFEST_DIR")).args([
            "-shared",
            "-fPIC",
            "-s",
            "-I../plugin-api/include",
        ]);
        assert!(
            compiler.args(["tests/plugins/avenger.c", "-o"]).arg(output.path()).status().unwrap().success()
        );
        std::fs::read(output.path()).unwrap()
    });

    fn inspect(bytes: &[u8]) -> Result<Declaration, String> {
        check_head(&bytes[..bytes.len().min(1024)], "x.so").and_then(|()| read_declaration(bytes))
    }

    #[test]
    fn every_cut_is_refused() {
        assert_eq!(inspect(&PLUGIN).unwrap().author, "Your Name");
        for len in 1..PLUGIN.len() {
            assert_eq!(inspect(&PLUGIN[..len]), Err(CUT_SHORT.into()), "{len}");
        }
    }

    /// A place, a width and a value to write there. Most places are near the file's two ends, where the ELF tables are.
    fn damage() -> impl Strategy<Value = (isize, usize, u64)> {
        let place = prop_oneof![0..64isize, 0..1400isize, -2000..0isize, 0..16_000isize];
        let value = prop_oneof![0..70u64, 0..20_000u64, u64::MAX - 600.., Just(1 << 63), any::<u64>()];
        (place, prop::sample::select(&[1, 2, 4, 8][..]), value)
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn fuzz_a_damaged_plugin_gives_only_safe_text(damages in prop::collection::vec(damage(), 1..24)) {
            let mut bytes = PLUGIN.clone();
            for (place, width, value) in damages {
                let start = place.rem_euclid(bytes.len() as isize - 8) as usize / width * width;
                bytes[start..start + width].copy_from_slice(&value.to_le_bytes()[..width]);
            }
            let text = inspect(&bytes).map_or_else(|reason| reason, |found| found.game + &found.author + &found.package);
            prop_assert!(!text.contains(char::is_control));
        }
    }
}
