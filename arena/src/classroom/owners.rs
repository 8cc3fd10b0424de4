//! Decides whose each file is. It touches nothing.
//!
//! A ledger's line settles it, and so does a student's own account. A file that someone else put there, be it the
//! teacher or an assistant, goes by its folder, its name and its declared author. If those disagree, it is nobody's.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::class_record::{ClassRecord, FileFacts, Whose};
use super::layout::{entry_name_in, is_for_practice};
use super::login::Login;
use super::roster::{Roster, Student};
use crate::entries::Origin;
use crate::text::{listed, listed_up_to, quoted};

/// Every file that a run has read, and whose it is.
pub(crate) struct Owners<'a> {
    /// By the file's name in the results. Only in results of release 1.0 do several files share one.
    files: HashMap<&'a str, Vec<(&'a Origin, Whose)>>,
}

type Facts = BTreeMap<String, FileFacts>;

impl<'a> Owners<'a> {
    pub fn decide(origins: &'a [Origin], facts: &Facts, roster: Option<&Roster>) -> Self {
        let files: Vec<File<'_>> = origins.iter().map(|origin| File::new(origin, facts)).collect();
        let whose = match roster {
            Some(roster) => by_roster(&files, roster),
            None => without_roster(&files),
        };
        Self::of(origins.iter().zip(whose))
    }

    /// As the run decided it, with the roster that it had.
    pub fn recorded(origins: &'a [Origin], class: &ClassRecord) -> Self {
        let recorded: Option<Vec<Whose>> =
            origins.iter().map(|origin| class.whose.get(&origin.file).cloned()).collect();
        match recorded {
            Some(whose) => Self::of(origins.iter().zip(whose)),
            None => Self::decide(origins, &class.files, None),
        }
    }

    fn of(decided: impl Iterator<Item = (&'a Origin, Whose)>) -> Self {
        let mut files: HashMap<&str, Vec<_>> = HashMap::new();
        decided.for_each(|(origin, whose)| files.entry(&origin.file).or_default().push((origin, whose)));
        Self { files }
    }

    /// The file with this name and, if one is known, this hash.
    pub fn find(&self, file: &str, hash: Option<&str>) -> Option<(&'a Origin, Whose)> {
        let found: Vec<_> =
            self.files.get(file)?.iter().filter(|(origin, _)| origin.is(file, hash)).collect();
        let &(origin, ref whose) = *found.first()?;
        if found.iter().all(|(_, other)| other == whose) {
            return Some((origin, whose.clone()));
        }
        let candidates: BTreeSet<Login> =
            found.iter().flat_map(|(_, whose)| whose.candidates()).cloned().collect();
        let why =
            "several files have this name, and these results don't say which it is; run the tournament again";
        Some((origin, Whose::Unsure { candidates: candidates.into_iter().collect(), why: why.into() }))
    }

    /// The student whose work a file is. Shipped strategies and sparring entries are nobody's work.
    pub fn student(&self, file: &str) -> Option<&Login> {
        match &self.files.get(file)?[..] {
            [(origin, Whose::Student(login))] if is_work(origin) => Some(login),
            _ => None,
        }
    }

    /// In no order.
    pub fn all(&self) -> impl Iterator<Item = &(&'a Origin, Whose)> {
        self.files.values().flatten()
    }

    /// Each file that is surely one student's, their sparring files too.
    pub fn with_students(&self) -> impl Iterator<Item = (&Origin, &Login)> {
        self.all().filter_map(|(origin, whose)| match whose {
            Whose::Student(login) => Some((*origin, login)),
            Whose::Unsure { .. } => None,
        })
    }

    pub fn to_record(&self) -> BTreeMap<String, Whose> {
        self.files.keys().filter_map(|&file| Some((file.to_owned(), self.find(file, None)?.1))).collect()
    }
}

pub(super) fn is_work(origin: &Origin) -> bool {
    !origin.shipped && !is_for_practice(&origin.file)
}

impl Whose {
    pub fn candidates(&self) -> &[Login] {
        match self {
            Self::Student(login) => std::slice::from_ref(login),
            Self::Unsure { candidates, .. } => candidates,
        }
    }
}

/// All the evidence on one file.
struct File<'a> {
    origin: &'a Origin,
    folder: &'a str,
    /// Its name, without folders or the extension of a plugin.
    stem: &'a str,
    uploader: Option<&'a Login>,
}

impl<'a> File<'a> {
    fn new(origin: &'a Origin, facts: &'a Facts) -> Self {
        let facts = facts.get(&origin.file);
        Self {
            origin,
            folder: facts.map_or("", |facts| &facts.folder),
            stem: entry_name_in(&origin.file),
            uploader: facts.and_then(|facts| Some(&facts.upload.as_ref()?.login)),
        }
    }

    /// Who handed it in themselves, unless it was the teacher.
    fn sender(&self) -> Option<Login> {
        self.uploader.cloned().or((!self.origin.collected).then(|| Login::new(&self.origin.owner)))
    }

    fn first_word(&self) -> &str {
        self.stem.split(['-', '.']).next().unwrap_or_default()
    }

    /// Its declared author. A file that has none has only its name to go by.
    fn signature(&self) -> Login {
        Login::new(self.origin.author.as_deref().unwrap_or(self.first_word()).trim_start_matches('@'))
    }

    /// Its author with any domain, which tells `ann@one.example` from `ann@two.example`.
    fn address(&self) -> Option<Login> {
        let author =
            self.origin.author.as_deref().filter(|author| author.trim_start_matches('@').contains('@'))?;
        Some(Login::new(&author.replace('@', ".")))
    }
}

fn by_roster(files: &[File<'_>], roster: &Roster) -> Vec<Whose> {
    let with_own_work: HashSet<Login> =
        files.iter().filter(|file| is_work(file.origin)).filter_map(File::sender).collect();
    let mut named_in_folder: HashMap<&str, HashSet<Login>> = HashMap::new();
    for file in files.iter().filter(|file| roster.has(&Login::new(file.folder))) {
        let named = by_its_names(file, roster);
        let others =
            named.candidates().iter().filter(|&login| roster.has(login) && *login != Login::new(file.folder));
        named_in_folder.entry(file.folder).or_default().extend(others.cloned());
    }
    let put_there = |file: &File<'_>| match named_in_folder.get(file.folder) {
        None => by_its_names(file, roster),
        Some(others) if others.len() < 3 => Whose::Student(Login::new(file.folder)),
        // A class folder may happen to be called as a student is.
        Some(_) => {
            let mut candidates =
                [by_its_names(file, roster).candidates(), &[Login::new(file.folder)]].concat();
            candidates.dedup();
            let why = "its folder has a student's login as its name, and holds several others' files; rename the folder";
            Whose::Unsure { candidates, why: why.into() }
        }
    };
    let decide = |file: &File<'_>| match file.sender() {
        Some(sender) if file.uploader.is_some() || roster.has(&sender) => Whose::Student(sender),
        // Any account can declare any author, so an outsider's file never joins a student's own.
        Some(outsider) => {
            let is_free = |login: &Login| roster.has(login) && !with_own_work.contains(login);
            let copied = Some(put_there(file)).filter(|whose| whose.candidates().iter().any(is_free));
            copied.unwrap_or(Whose::Student(outsider))
        }
        None => put_there(file),
    };
    files.iter().map(decide).collect()
}

/// For a file that someone else put there for a student, by its own name and its author.
fn by_its_names(file: &File<'_>, roster: &Roster) -> Whose {
    let logins =
        |students: Vec<&Student>| Vec::from_iter(students.into_iter().map(|student| student.login.clone()));
    let author = file.origin.author.as_deref().unwrap_or_default();
    let signed = logins(roster.called(author));
    let named = roster.named_in(file.stem);
    let leading = logins(named.iter().filter(|(at, _)| *at == 0).map(|&(_, student)| student).collect());
    let mut in_both = signed.clone();
    in_both.retain(|login| named.iter().any(|(_, student)| student.login == *login));
    match (&leading[..], &signed[..], &in_both[..]) {
        ([only], [], _) | ([], [only], _) | ([], _, [only]) => Whose::Student(only.clone()),
        ([only], ..) if signed.contains(only) => Whose::Student(only.clone()),
        ([], [], _) => Whose::Student(file.signature()),
        _ => {
            let candidates: BTreeSet<Login> = leading.into_iter().chain(signed).collect();
            let names: Vec<&str> = candidates.iter().map(Login::as_str).collect();
            let why = format!(
                "its name and its author, {}, could mean {}; put it in a folder that has its student's login as its \
                 name, and use arena collect",
                quoted(author),
                if names.len() > 5 { listed_up_to(&names, 5) } else { listed(&names, "or") }
            );
            Whose::Unsure { candidates: candidates.into_iter().collect(), why }
        }
    }
}

/// With no roster to say who exists, the teacher's files are told apart by their authors, and then by their paths.
fn without_roster(files: &[File<'_>]) -> Vec<Whose> {
    let collected = || files.iter().filter(|file| file.sender().is_none() && is_work(file.origin));
    let mut by_author: HashMap<Login, Vec<&File<'_>>> = HashMap::new();
    let mut authors_of_tag: HashMap<&str, HashSet<Login>> = HashMap::new();
    for file in collected().filter(|file| file.origin.author.is_some()) {
        by_author.entry(file.signature()).or_default().push(file);
        for tag in [file.folder, file.first_word()] {
            authors_of_tag.entry(tag).or_default().insert(file.signature());
        }
    }
    let is_one_persons =
        |tag: &str| !tag.is_empty() && authors_of_tag.get(tag).is_none_or(|all| all.len() == 1);
    let splits: HashMap<&Login, Split> =
        by_author.iter().map(|(author, same)| (author, Split::of(author, same, &is_one_persons))).collect();

    let decide = |file: &File<'_>| {
        let author = file.signature();
        let split = splits.get(&author).filter(|_| is_work(file.origin) && file.origin.author.is_some());
        match (file.sender(), split) {
            (Some(sender), _) => Whose::Student(sender),
            (None, Some(Split::ByFolder)) => Whose::Student(Login::new(file.folder)),
            (None, Some(Split::ByFirstWord)) => Whose::Student(Login::new(file.first_word())),
            (None, Some(Split::ByDomain)) => Whose::Student(file.address().unwrap_or(author)),
            (None, Some(Split::Unknown)) => {
                let why = format!(
                    "several files declare the author {}, who may be several people; give --roster, or begin each \
                     file's name with its student's login",
                    quoted(file.origin.author.as_deref().unwrap_or_default())
                );
                Whose::Unsure { candidates: vec![author], why }
            }
            // A file has its folder in its name only where it shares that name with another.
            (None, None)
                if file.origin.author.is_none()
                    && file.origin.file.contains('/')
                    && is_one_persons(file.folder) =>
            {
                Whose::Student(Login::new(file.folder))
            }
            (None, _) => Whose::Student(author),
        }
    };
    files.iter().map(decide).collect()
}

/// How the files that declare one author are shared out.
enum Split {
    OnePerson,
    ByFolder,
    ByFirstWord,
    ByDomain,
    Unknown,
}

impl Split {
    fn of(author: &Login, files: &[&File<'_>], is_one_persons: &dyn Fn(&str) -> bool) -> Self {
        let tells_apart = |tags: Vec<&str>| {
            tags.iter().any(|tag| *tag != tags[0]) && tags.iter().all(|tag| is_one_persons(tag))
        };
        let first_words: Vec<&str> = files.iter().map(|file| file.first_word()).collect();
        let start_with_logins = first_words.iter().all(|word| is_like_a_login(word));
        let addresses: HashSet<Login> = files.iter().filter_map(|file| file.address()).collect();
        if tells_apart(files.iter().map(|file| file.folder).collect()) {
            Self::ByFolder
        } else if addresses.len() > 1 {
            Self::ByDomain
        } else if files.len() == 1 || is_like_a_login(author.as_str()) {
            Self::OnePerson
        } else if start_with_logins && tells_apart(first_words.clone()) {
            Self::ByFirstWord
        } else if !author.as_str().contains(' ')
            || (start_with_logins && first_words.iter().all(|word| *word == first_words[0]))
        {
            // One word may well be a login, and two people can't have one login.
            Self::OnePerson
        } else {
            Self::Unknown
        }
    }
}

/// As `s01` and `4711` are, and `v2` and `sharp` aren't.
pub(super) fn is_like_a_login(word: &str) -> bool {
    !word.contains(' ') && word.matches(char::is_numeric).count() >= 2
}
