//! Measures `collect` and `marks` for a large course, and for one with ten times the rows. Release 1.0 has neither,
//! so the baseline for both is `cp` and `sha256sum` over the same plugins.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use zip::write::SimpleFileOptions;

use crate::builds::program;
use crate::measure::{class, timed};

const ROUNDS: usize = 3;
/// A run takes no more plugins than this, so the further rows are of students who handed in nothing to it.
const MOST_IN_A_RUN: usize = 2000;
const RUBRIC: &str = "plays = 4\nno-faults = 1\nbeats = { crazy = 1, hero = 2 }\nrank = 2\n";

pub fn courses() {
    let [small, large] = [300, 3000].map(course);
    for (index, what) in
        ["collect, from a Canvas zip", "marks, with the sheet and the pages", "cp and sha256sum"]
            .iter()
            .enumerate()
    {
        let [small, large] = [small[index], large[index]];
        println!(
            "  {what:<40}{small:>6.2} s for 300 students, {large:>6.2} s for 3,000: {:.1} times",
            large / small
        );
    }
}

/// The seconds that `collect`, `marks` and the baseline take.
fn course(students: usize) -> [f64; 3] {
    let plugins = class(&["hero", "bully", "crazy", "gardner", "retaliator"], students);
    let work = tempfile::tempdir().unwrap();
    write_download(plugins.path(), work.path());
    fs::write(work.path().join("rubric.toml"), RUBRIC).unwrap();
    let run = |script: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).env("arena", program("arena")).env("plugins", plugins.path());
        timed(shell.current_dir(&work).env("XDG_STATE_HOME", work.path())).0
    };
    let median = |made: &str, script: &str| {
        let mut seconds = [(); ROUNDS].map(|()| {
            run(&format!("rm -rf {made}; sync"));
            run(script)
        });
        seconds.sort_by(f64::total_cmp);
        seconds[ROUNDS / 2]
    };
    let baseline = median("copy", "cp -r $plugins copy && sha256sum copy/*");
    let collect = median("class", "$arena collect submissions.zip class --roster grades.csv");
    run(&format!("rm -r copy; ls -d class/*.so | tail -n +{} | xargs -r rm", MOST_IN_A_RUN + 1));
    run(&format!(
        "$arena --tournament class --games {} --seed 1 --roster grades.csv --out lab",
        10_000 * students.min(MOST_IN_A_RUN)
    ));
    let marks = median(
        "pages",
        "$arena marks lab --roster grades.csv --rubric rubric.toml --out import.csv --feedback pages",
    );
    [collect, marks, baseline]
}

fn write_download(plugins: &Path, folder: &Path) {
    let mut zip = zip::ZipWriter::new(File::create(folder.join("submissions.zip")).unwrap());
    let mut roster = "Student,ID,SIS Login ID,Truel (991)\n    Points Possible,,,10\n".to_owned();
    for file in fs::read_dir(plugins).unwrap().flatten() {
        let name = file.file_name().into_string().unwrap();
        let login = &name[..5];
        let id = &login[1..];
        roster += &format!("\"Number {id}, Student\",1{id},{login},\n");
        let options = SimpleFileOptions::default().compression_level(Some(1));
        zip.start_file(format!("numberstudent_1{id}_2{id}_mine.so"), options).unwrap();
        zip.write_all(&fs::read(file.path()).unwrap()).unwrap();
    }
    zip.finish().unwrap();
    fs::write(folder.join("grades.csv"), roster).unwrap();
}
