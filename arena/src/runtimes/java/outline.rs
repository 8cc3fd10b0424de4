//! Tells from a source file's text which type it is for, and whether that is a strategy. It touches nothing.

use super::classes::{INTERFACES, is_the_arenas};
use crate::runtimes::compiler::SourceFile;
use crate::runtimes::tools::{has_extension, words};

pub(super) fn is_java(name: &str) -> bool {
    has_extension(name, &["java"])
}

/// A file's code, without its comments and what is in quotes.
fn code_of(text: &str) -> String {
    let mut code = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(['/', '"', '\'']) {
        code += &rest[..start];
        rest = &rest[start..];
        let kinds = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'"), ("/", "")];
        let (open, close) =
            kinds.into_iter().find(|(open, _)| rest.starts_with(open)).expect("one of them was found");
        let mut inside = rest[open.len()..].chars();
        while !inside.as_str().is_empty() && !inside.as_str().starts_with(close) {
            if inside.next() == Some('\\') && !open.starts_with('/') {
                inside.next();
            }
        }
        rest = inside.as_str().strip_prefix(close).unwrap_or_default();
        code.push(' ');
    }
    code + rest
}

/// The type that a file is for: its public one, or else the one with its name, or else its first.
pub(super) struct MainType {
    /// With slashes between its packages.
    pub name: String,
    is_concrete: bool,
    /// The words between its name and its body.
    parents: Vec<String>,
}

impl MainType {
    pub fn of(file: &SourceFile) -> Option<Self> {
        let code = code_of(&file.text);
        let package = code.trim_start().strip_prefix("package ").and_then(|rest| rest.split_once(';'));
        let package: String =
            package.into_iter().flat_map(|(name, _)| words(name)).map(|part| format!("{part}/")).collect();
        let mut depth = 0i32;
        let mut types = Vec::new();
        for part in code.split_inclusive(['{', '}']) {
            let header: Vec<&str> = words(part.rsplit(';').next().unwrap_or(part)).collect();
            let keyword =
                header.iter().position(|word| ["class", "interface", "enum", "record"].contains(word));
            if let Some((at, name)) =
                keyword.and_then(|at| Some((at, *header.get(at + 1)?))).filter(|_| depth == 0)
            {
                let order = (!header[..at].contains(&"public"), file.path.file_stem() != Some(name.as_ref()));
                let is_concrete = header[at] != "interface" && !header[..at].contains(&"abstract");
                let parents = header[at + 2..].iter().map(|&word| word.to_owned()).collect();
                types.push((order, Self { name: format!("{package}{name}"), is_concrete, parents }));
            }
            depth += if part.ends_with('{') { 1 } else { -1 };
        }
        types.into_iter().min_by_key(|(order, _)| *order).map(|(_, found)| found)
    }
}

fn simple_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

pub(super) fn is_main(file: &SourceFile, all: &[SourceFile]) -> bool {
    let Some(own) = MainType::of(file).filter(|own| own.is_concrete && !is_the_arenas(&own.name)) else {
        return false;
    };
    let is_interface = |word: &String| INTERFACES.iter().any(|(_, name)| simple_name(name) == word);
    let mut parents = own.parents;
    // A strategy may have its interface from a class of the author's, or from one above that.
    for _ in 0..3 {
        if parents.is_empty() || parents.iter().any(is_interface) {
            break;
        }
        let named = all.iter().filter(|other| {
            is_java(other.name()) && parents.iter().any(|parent| other.name().starts_with(parent))
        });
        parents = named.filter_map(MainType::of).flat_map(|parent| parent.parents).collect();
    }
    parents.iter().any(is_interface)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_named_for_its_type_whatever_its_comments_say() {
        for (text, name, is_strategy) in [
            ("public class A implements Trueller {}", "A", true),
            ("/** A class that's mine. */ class B implements Trueler { class C {} } // class D {", "B", true),
            (
                "class H { String s = \"\\\" public class X {\"; char c = '{'; } public final class E implements Trueller {}",
                "E",
                true,
            ),
            (
                "package my.own; import arena.duel.*;\npublic class F\n  implements Duellist {}",
                "my/own/F",
                true,
            ),
            ("public abstract class G implements Trueller {}", "G", false),
            ("public class Main { class Inner implements Trueller {} }", "Main", false),
        ] {
            let file = SourceFile { path: "s01_7_8_renamed-1.java".into(), text: text.into() };
            assert_eq!(
                (&*MainType::of(&file).unwrap().name, is_main(&file, &[])),
                (name, is_strategy),
                "{text}"
            );
        }
    }
}
