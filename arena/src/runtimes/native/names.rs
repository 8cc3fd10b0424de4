//! How shared libraries are named. It touches nothing.

/// The name without `.so`, `.SO` or `.so.1.2`, if it ends in one of them.
pub(super) fn stem(file_name: &str) -> Option<&str> {
    let mut rest = file_name;
    while let Some((stem, last)) = rest.rsplit_once('.') {
        if last.eq_ignore_ascii_case("so") {
            return Some(stem);
        }
        last.parse::<u32>().ok()?;
        rest = stem;
    }
    None
}

/// The file's name without `.so`, and without the `lib` that cargo puts before the crate's name.
pub(super) fn entry_name(file_name: &str, crate_name: &str) -> String {
    let stem = stem(file_name).filter(|stem| !stem.trim().is_empty()).unwrap_or(file_name);
    let is_from_cargo = |rest: &&str| {
        let after = rest.strip_prefix(crate_name).filter(|_| !crate_name.is_empty());
        after.is_some_and(|after| !after.starts_with(char::is_alphabetic))
    };
    stem.strip_prefix("lib").filter(is_from_cargo).unwrap_or(stem).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cargos_lib_is_dropped() {
        for (file, crate_name, name) in [
            ("libby.so", "by", "by"),
            ("libby.so", "b", "libby"),
            ("libby.so", "", "libby"),
            ("libmy_bot-v2.so", "my_bot", "my_bot-v2"),
            ("X.SO", "", "X"),
            ("x.so.1.2", "", "x"),
            ("v1.2.so", "", "v1.2"),
            (" .so", "", " .so"),
        ] {
            assert_eq!(entry_name(file, crate_name), name);
        }
    }
}
