//! What a submission is, however it was handed in, and how its hash is defined. It touches nothing.

use std::path::PathBuf;
use std::time::SystemTime;

use crate::entries::digest;

/// One or more files that were handed in together. A submission is known by its path and its hash.
#[derive(Clone)]
pub(crate) struct Submission {
    pub path: PathBuf,
    /// Each file's name, and its SHA-256 in hexadecimal.
    pub files: Vec<(String, String)>,
    pub delivery: Delivery,
}

/// Who handed something in, and when.
#[derive(Clone)]
pub(crate) struct Delivery {
    pub login: String,
    pub arrived: SystemTime,
    /// Whether it came from the class folder's owner or from the user, and so not from some student.
    pub is_trusted: bool,
}

impl Submission {
    /// One file's hash is its own SHA-256. That of several is the SHA-256 of what `sha256sum --zero` prints
    /// for them, in the order of their names' bytes. Results store these hashes, so the definition is frozen.
    pub fn hash(&self) -> String {
        if let [(_, sha256)] = &self.files[..] {
            return sha256.clone();
        }
        let mut files = self.files.clone();
        files.sort();
        let listing: String = files.iter().map(|(name, sha256)| format!("{sha256}  {name}\0")).collect();
        digest(listing.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hash(files: &[(&str, &str)]) -> String {
        let files = files.iter().map(|(name, text)| (name.to_string(), digest(text.as_bytes()))).collect();
        let delivery = Delivery { login: String::new(), arrived: SystemTime::UNIX_EPOCH, is_trusted: false };
        Submission { path: PathBuf::new(), files, delivery }.hash()
    }

    #[test]
    fn a_hash_is_the_one_that_sha256sum_gives() {
        assert_eq!(hash(&[("any name", "one")]), digest(b"one"));
        // printf one > a; printf two > b; sha256sum --zero a b | sha256sum
        let both = "73b9ab66044c69556d6b9385023ebf784b3d1c62a87e8d0b7674acee4f285d3c";
        assert_eq!(hash(&[("a", "one"), ("b", "two")]), both);
        assert_eq!(hash(&[("b", "two"), ("a", "one")]), both);
        assert_ne!(hash(&[("b", "one"), ("a", "two")]), both);
    }
}
