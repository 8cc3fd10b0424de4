//! `arena.toml`.

use crate::support::*;

const RUN: &str = "--tournament class --seed 1";

#[test]
fn the_file_sets_defaults_and_flags_win() {
    let lab = Lab::with(&SHIPPED);
    let expected = lab.json(&format!("{RUN} --rule random --bullets 5 --games 2000 --exclude hero"));
    lab.write(
        "class/arena.toml",
        "rule = \"random\"\nbullets = [1, 2]\nprecision = 0.01\nexclude = [\"hero\"]\n",
    );
    let ran = lab.arena(&format!("{RUN} --bullets 5 --games 2000 --format json"));
    assert_eq!(ran.after("From class/arena.toml: "), "exclude = hero; rule = random.");
    assert_eq!(ran.json(), expected);
}

#[test]
fn it_reads_the_same_however_it_is_saved() {
    let lab = Lab::with(&SHIPPED[..4]);
    let run = |bytes: &[u8]| {
        lab.write("class/arena.toml", bytes);
        lab.json(RUN)
    };
    let clean = run(b"stand-off = 3\nprecision = 2.5\nrule = \"fixed\"\n");
    assert_eq!(clean["settings"]["options"]["stand-off"], "3");
    let messy = "\u{feff}# r\u{e8}gles\r\n\r\nSTAND_OFF = \"3\"\r\n Precision=2,5 \r\nrule = Fixed";
    assert_eq!(run(messy.as_bytes()), clean);
    assert_eq!(run(&messy.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), clean);
}

#[test]
fn a_mistake_names_its_line() {
    let lab = Lab::with(&["hero"]);
    for (line, text) in [
        ("bulets = 3", "class/arena.toml line 2: unknown key 'bulets'; did you mean bullets?"),
        ("games = 0", "class/arena.toml line 2: games: '0' won't do"),
        ("rule = \"fast\"", "class/arena.toml line 2: rule: 'fast' is no firing rule"),
        ("seed = 1", "can't set seed"),
        ("out = \"here\"", "can't set out"),
        ("in-process = true", "can't set in-process"),
        (&"#".repeat(70_000), "at most 64 KiB"),
    ] {
        lab.write("class/arena.toml", format!("# The lab\n{line}\n"));
        lab.arena(RUN).fails(1, text);
    }
}

#[test]
#[ignore = "needs root"]
fn a_students_file_does_not_count() {
    let lab = Lab::with_accounts(&SHIPPED[..3]);
    let command = format!("{RUN} --games 1 --format json");
    let expected = lab.arena(&command).out;
    for make in ["echo nonsense >", "mkfifo", "mkdir", "ln -s /dev/zero"] {
        lab.shell(&format!("rm -rf class/arena.toml; {make} class/arena.toml")).succeeds();
        lab.chown("class/arena.toml", 60_001);
        let ran = lab.arena(&command).succeeds();
        assert_has(&ran.err, "class/arena.toml is ignored");
        assert_eq!(ran.out, expected);
    }
}
