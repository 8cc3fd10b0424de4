//! Tells from a source file's text which types it has, and which of them are strategies. It touches nothing.

use std::collections::{BTreeSet, HashMap, HashSet};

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

struct Type {
    name: String,
    is_concrete: bool,
    is_nested: bool,
    /// The words between its name and its body.
    parents: Vec<String>,
}

pub(super) struct Outline {
    code: String,
    /// With a slash after each part.
    package: String,
    /// The first is the one that the file is for: its public one, or else the one with its name.
    types: Vec<Type>,
}

impl Outline {
    pub fn of(file: &SourceFile) -> Self {
        let code = code_of(&file.text);
        let package = code.trim_start().strip_prefix("package ").and_then(|rest| rest.split_once(';'));
        let package =
            package.into_iter().flat_map(|(name, _)| words(name)).map(|part| format!("{part}/")).collect();
        let mut depth = 0i32;
        let mut types = Vec::new();
        for part in code.split_inclusive(['{', '}']) {
            let header: Vec<&str> = words(part.rsplit(';').next().unwrap_or(part)).collect();
            let keyword =
                header.iter().position(|word| ["class", "interface", "enum", "record"].contains(word));
            if let Some((at, name)) = keyword.and_then(|at| Some((at, *header.get(at + 1)?))) {
                let is_nested = depth != 0;
                let order = (
                    is_nested,
                    !header[..at].contains(&"public"),
                    file.path.file_stem() != Some(name.as_ref()),
                );
                let is_concrete = header[at] != "interface" && !header[..at].contains(&"abstract");
                let parents = header[at + 2..].iter().map(|&word| word.to_owned()).collect();
                types.push((order, Type { name: name.to_owned(), is_concrete, is_nested, parents }));
            }
            depth += if part.ends_with('{') { 1 } else { -1 };
        }
        types.sort_by_key(|(order, _)| *order);
        Self { code, package, types: types.into_iter().map(|(_, found)| found).collect() }
    }

    /// The name of the type that the file is for, with slashes between its packages.
    pub fn main_type(&self) -> Option<String> {
        self.types
            .first()
            .filter(|found| !found.is_nested)
            .map(|found| format!("{}{}", self.package, found.name))
    }

    /// The package of a strategy whose interface is in none, and so can't be named from there.
    pub fn wrong_package(&self) -> Option<String> {
        let is_out_of_reach = |word: &String| INTERFACES.iter().any(|(_, name)| name == word);
        let is_wrong = self.types.iter().flat_map(|found| &found.parents).any(is_out_of_reach);
        Some(self.package.strip_suffix('/').filter(|_| is_wrong)?.replace('/', "."))
    }
}

/// For each file, whether it has a strategy. A nested class counts only if there is no other.
pub(super) fn find_mains(all: &[SourceFile]) -> Vec<bool> {
    let outlines: Vec<Outline> = all.iter().map(Outline::of).collect();
    let mut children: HashMap<&str, Vec<&str>> = HashMap::new();
    for found in outlines.iter().flat_map(|outline| &outline.types) {
        found.parents.iter().for_each(|parent| children.entry(parent).or_default().push(&found.name));
    }
    // A strategy may have its interface from a class of the author's.
    let mut unvisited = Vec::from(INTERFACES.map(|(_, name)| name.rsplit('/').next().unwrap_or(name)));
    let mut strategies = HashSet::new();
    while let Some(name) = unvisited.pop() {
        strategies.insert(name);
        unvisited.extend(children.remove(name).unwrap_or_default());
    }
    let mains = |is_nested: bool| -> Vec<bool> {
        let is_strategy = |found: &Type| {
            found.is_concrete
                && found.is_nested == is_nested
                && found.parents.iter().any(|parent| strategies.contains(&**parent))
        };
        let is_own = |outline: &Outline| !outline.main_type().is_some_and(|name| is_the_arenas(&name));
        outlines.iter().map(|outline| is_own(outline) && outline.types.iter().any(is_strategy)).collect()
    };
    Some(mains(false)).filter(|found| found.contains(&true)).unwrap_or_else(|| mains(true))
}

/// The first file, and those that it needs for a type that they aren't named after. `javac` finds the others by itself.
pub(super) fn to_be_named(files: &[SourceFile]) -> Vec<&SourceFile> {
    let outlines: Vec<Outline> = files.iter().map(Outline::of).collect();
    let mut declared: Vec<(usize, usize, &str)> = Vec::new();
    for (file, outline) in outlines.iter().enumerate() {
        let types = outline.types.iter().take_while(|found| !found.is_nested);
        declared.extend(types.enumerate().map(|(place, found)| (file, place, &*found.name)));
    }
    // Of two types with one name, the first file's counts, and else one that has a file of its own.
    declared.sort_by_key(|&(file, place, _)| std::cmp::Reverse((file != 0, place != 0, file)));
    let mut homes: HashMap<&str, (usize, usize)> =
        declared.into_iter().map(|(file, place, name)| (name, (file, place))).collect();
    let (mut unread, mut seen, mut named) = (vec![0], HashSet::from([0]), BTreeSet::from([0]));
    while let Some(file) = unread.pop() {
        for (home, place) in words(&outlines[file].code).filter_map(|word| homes.remove(word)) {
            // A file's own types are no reason to name it.
            named.extend((place != 0 && home != file).then_some(home));
            unread.extend(seen.insert(home).then_some(home));
        }
    }
    named.into_iter().map(|file| &files[file]).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn files(texts: &[&str]) -> Vec<SourceFile> {
        let file = |(index, &text): (usize, &&str)| SourceFile {
            path: format!("{index}").into(),
            text: text.into(),
        };
        texts.iter().enumerate().map(file).collect()
    }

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
            ("abstract class Base implements Trueller {} public class I extends Base {}", "I", true),
            ("class J implements Trueller {} public class Main {}", "Main", true),
            ("public class Main { public static class Inner implements Trueller {} }", "Main", true),
            ("class K extends L {} class L extends K {}", "K", false),
        ] {
            let all = files(&[text]);
            assert_eq!(
                (&*Outline::of(&all[0]).main_type().unwrap(), find_mains(&all)[0]),
                (name, is_strategy),
                "{text}"
            );
        }
    }

    #[test]
    fn a_nested_strategy_gives_way_to_any_other() {
        let all = files(&[
            "class Demo { static class Dummy implements Trueller {} }",
            "class Mine extends Middle {}",
            "abstract class Middle extends Base {} abstract class Base implements Trueller {}",
        ]);
        assert_eq!(find_mains(&all), [false, true, false]);
    }

    #[test]
    fn only_a_file_that_javac_would_not_find_is_named() {
        let all = files(&[
            "class Mine { Aim aim; Own own; } class Own {}",
            "class Aim { Util util; }",
            "class Other {} class Util {}",
            "class Draft {} class Own {} class Aim {}",
        ]);
        assert_eq!(Vec::from_iter(to_be_named(&all).into_iter().map(SourceFile::name)), ["0", "2"]);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn fuzz_any_source_names_a_file_inside_its_folder(text in "(package |class |A|Trueller|\\.\\.|[ ;{}/*\"'\\\\é\n]){0,24}") {
            let all = files(&[&text, &text]);
            let name = Outline::of(&all[0]).main_type().unwrap_or_default();
            prop_assert!(!name.starts_with('/') && !name.contains('.'));
            prop_assert_eq!((find_mains(&all).len(), to_be_named(&all).len()), (2, 1));
        }
    }
}
