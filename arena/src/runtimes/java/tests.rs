//! Reads and changes real class files, which `javac` makes, and damaged copies of them.

use std::sync::LazyLock;

use proptest::prelude::*;

use super::class_file::ClassFile;
use super::{inspect, jdk, redirect};
use crate::runtimes::CUT_SHORT;

static CRAZY: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let mut javac = jdk::find().unwrap().javac();
    javac.current_dir(env!("CARGO_MANIFEST_DIR")).args(["-sourcepath", "src/runtimes/java/api", "-d"]);
    assert!(javac.arg(folder.path()).arg("tests/plugins/java/Crazy.java").status().unwrap().success());
    std::fs::read(folder.path().join("Crazy.class")).unwrap()
});

#[test]
fn every_cut_is_refused() {
    assert_eq!(inspect::read_declaration(&CRAZY).unwrap().package, "Crazy");
    for len in 4..CRAZY.len() {
        assert_eq!(inspect::read_declaration(&CRAZY[..len]), Err(CUT_SHORT.into()), "{len}");
    }
}

#[test]
fn a_class_in_a_jar_declares_the_same_and_always_has_the_same_bytes() {
    let jar = super::to_hand_in(CRAZY.clone());
    assert!(jar.starts_with(b"PK") && super::Program::read(&jar).unwrap().packed() == jar);
    assert_eq!(inspect::read_declaration(&jar), inspect::read_declaration(&CRAZY));
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn fuzz_a_damaged_class_gives_only_safe_text(
        damages in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![0..20u8, 0xa9..0xc5u8, any::<u8>()]), 1..6),
    ) {
        let mut bytes = CRAZY.clone();
        damages.into_iter().for_each(|(place, value)| *place.get_mut(&mut bytes) = value);
        let text = inspect::read_declaration(&bytes).map_or_else(|reason| reason, |found| found.author + &found.package);
        prop_assert!(!text.contains(char::is_control));
        if let Some(class) = ClassFile::parse(&bytes) {
            prop_assert!(ClassFile::parse(&redirect::to_seat(&class)).is_some());
        }
    }
}
