//! Finds the one strategy in a class file or a jar, and reads what it declares. It writes nothing, and runs none of the
//! file's code. Each refusal gives the cause and how to fix it.

use std::fs::File;

use memchr::memmem;

use super::class_file::{self, ClassFile};
use super::classes::{Classes, INTERFACES};
use super::jar::{self, Jar};
use crate::games::custom::{self, Claim, View};
use crate::linux::memory;
use crate::runtimes::{CUT_SHORT, Declaration, NO_STRATEGY};
use crate::text::{listed_up_to, printable};

/// No Java is near this version, so a file that asks for a later one is damaged, and needn't stop a run.
const LAST_CREDIBLE_JAVA: u16 = 60;
/// Parts of the names of what gives the time, or luck that isn't redirected.
const OWN_LUCK: [&str; 8] = [
    "currentTimeMillis",
    "nanoTime",
    "java/time/",
    "java/util/Date",
    "java/util/Calendar",
    "randomUUID",
    "SplittableRandom",
    "java/util/random/",
];

/// An entry's classes.
pub(super) struct Program {
    pub classes: Classes,
    /// The index of the strategy among them.
    main: usize,
    game: &'static str,
    pub is_for_debugger: bool,
}

impl Program {
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        if bytes.starts_with(&class_file::MAGIC) {
            Self::of(Jar { classes: vec![ClassFile::parse(bytes).ok_or(CUT_SHORT)?], ..Jar::default() })
        } else {
            Self::of(jar::read(bytes)?)
        }
    }

    pub fn in_snapshot(snapshot: &File) -> Result<Self, String> {
        Self::read(&memory::contents(snapshot).map_err(|error| error.to_string())?)
    }

    pub fn of(Jar { classes, main_class, is_for_debugger }: Jar) -> Result<Self, String> {
        let classes = Classes::new(classes);
        let named = main_class
            .and_then(|name| classes.index_of(&name))
            .filter(|&main| classes.game_of(main).is_some());
        let main = named.map_or_else(|| only_strategy(&classes), Ok)?;
        let game = classes.game_of(main).expect("it is a strategy");
        let program = Self { classes, main, game, is_for_debugger };
        if program.classes.all.iter().any(ClassFile::uses_preview_features) {
            return Err("uses preview features, which only one version of Java can run; compile it without --enable-preview".into());
        }
        if program.java_version() > LAST_CREDIBLE_JAVA {
            return Err(CUT_SHORT.into());
        }
        if !program.main().has_plain_constructor {
            let name = simple_name(program.main());
            return Err(format!(
                "can't be made with new {name}(); give it a constructor without parameters that isn't private"
            ));
        }
        Ok(program)
    }

    pub fn main(&self) -> &ClassFile {
        &self.classes.all[self.main]
    }

    /// A view that can't be read here is checked when the entry is loaded.
    fn claim(&self) -> Claim {
        let declaration = |(name, descriptor): &(String, String)| {
            let kinds = [("I", "int"), ("D", "double"), ("Z", "bool")];
            let item = descriptor.strip_prefix('[');
            let (_, kind) = kinds.into_iter().find(|(code, _)| *code == item.unwrap_or(descriptor))?;
            Some(format!("{kind}[{}] {name};", item.map_or("", |_| "0")))
        };
        let needed = self.classes.needed_by(self.main).into_iter();
        let views: Vec<_> = needed.filter_map(|index| self.classes.all[index].view_fields.as_ref()).collect();
        let declared = views.first().filter(|_| views.len() == 1);
        let declared = declared.and_then(|fields| fields.iter().map(declaration).collect::<Option<String>>());
        Claim::new(&self.main().game, declared.and_then(|text| View::parse(&text).ok()))
    }

    /// The oldest Java that can run it.
    pub fn java_version(&self) -> u16 {
        self.classes.all.iter().map(ClassFile::java_version).max().unwrap_or_default()
    }

    /// A jar of the strategy and the classes that it needs.
    pub fn packed(&self) -> Vec<u8> {
        let needed = self.classes.needed_by(self.main).into_iter().map(|index| &self.classes.all[index]);
        jar::write(needed.collect(), &self.main().name, self.is_for_debugger)
    }
}

pub(super) fn simple_name(class: &ClassFile) -> String {
    printable(class.name.rsplit('/').next().unwrap_or_default(), 100)
}

fn only_strategy(classes: &Classes) -> Result<usize, String> {
    let strategies = classes.strategies();
    let outermost: Vec<usize> =
        strategies.iter().filter(|(_, is_needed)| !is_needed).map(|(index, _)| *index).collect();
    if let [only] = outermost[..] {
        return Ok(only);
    }
    if !strategies.is_empty() {
        let names: Vec<String> =
            strategies.iter().map(|&(index, _)| simple_name(&classes.all[index])).collect();
        let fix = "a jar holds one, so leave the others out, or name yours as its Main-Class";
        return Err(format!("has several strategies, {}; {fix}", listed_up_to(&names, 4)));
    }
    let is_in_package =
        |parent: &String| INTERFACES.iter().any(|(_, name)| parent.ends_with(&format!("/{name}")));
    if classes.all.iter().flat_map(|class| &class.parents).any(is_in_package) {
        return Err("implements a copy of the game's interface that is in a package; remove the package line from your files, and compile them again".into());
    }
    Err(format!(
        "{NO_STRATEGY}; its class must say implements Trueller, or its game's interface, and come with any class that it extends"
    ))
}

pub(super) fn read_declaration(bytes: &[u8]) -> Result<Declaration, String> {
    let program = Program::read(bytes)?;
    Ok(Declaration {
        game: if program.game == custom::STRATEGY {
            program.claim().to_string()
        } else {
            program.game.to_owned()
        },
        author: printable(program.main().author.trim(), 256),
        package: simple_name(program.main()),
        language: "java",
        debug: program.is_for_debugger,
    })
}

pub(super) fn may_have_own_luck(bytes: &[u8]) -> bool {
    let mentions =
        |class: &ClassFile| OWN_LUCK.iter().any(|part| memmem::find(&class.bytes, part.as_bytes()).is_some());
    Program::read(bytes).is_ok_and(|program| program.classes.all.iter().any(mentions))
}
