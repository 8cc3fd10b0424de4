//! Rosters as platforms export them, and as people type them.

use proptest::prelude::*;

use super::*;

fn parse(text: &str) -> Result<Roster, String> {
    Roster::parse(text.as_bytes(), &RosterFile::default(), &TimeZone::UTC)
}

fn logins(text: &str) -> Vec<String> {
    parse(text).unwrap().students.iter().map(|student| student.login.to_string()).collect()
}

#[test]
fn a_title_is_not_the_header_and_a_mark_is_not_the_login() {
    for text in [
        "User:;Someone\n\nName;Username\nA;#S01",
        "Login\nName,Login,Due\nA,s01@example.edu,",
        "```csv\nname,login\nA,CAMPUS\\s01\n```\n",
        "| name | login |\n|---|:--|\n| A | s01 |\n",
        "name,login,section\nA,s01,1\nA,S01@example.edu,2",
    ] {
        assert_eq!(logins(text), ["s01"], "{text}");
    }
}

#[test]
fn every_platforms_list_is_a_roster() {
    for text in [
        "Student,ID,SIS User ID,SIS Login ID,Section,Truel (991)\n,,,,,Manual Posting\n    Points Possible,,,,,10\n\
         \"One, Student\",3101,9001,s01,A,\n\"Student, Test\",3199,,0fe3,A,",
        "Identifier,\"Full name\",\"Email address\",Status,Grade\n\"Participant 101\",Student One,s01@example.edu,,",
        "First Name,Last Name,SID,Email,Role\nStudent,One,9001,s01@example.edu,Student\nA,B,,t@example.edu,TA",
        "identifier,github_username,github_id,name\ns01,octo-one,77,",
        "OrgDefinedId,Username,End-of-Line Indicator\n#9001,#s01,#",
        "\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Student ID\"\n\"One\"\t\"Student\"\t\"s01\"\t\"9001\"",
    ] {
        assert_eq!(logins(text), ["s01"], "{text}");
    }
    assert_eq!(
        logins("ID,Student,SIS Login ID\n,Points Possible,\n1,A,s01\n2,\"Student, Test\",0fe3"),
        ["s01"]
    );
    assert_eq!(logins("name,login\nTest Student,s01"), ["s01"]);
    assert_eq!(logins("Identifier,Status\nParticipant 101,"), ["participant 101"]);
    assert_eq!(logins("Student,ID,SIS Login ID\nA,1,s01\nB,3102,"), ["s01", "3102"]);
}

#[test]
fn two_addresses_with_one_user_are_two_students() {
    assert_eq!(logins("email\nann@one.example\nann@two.example"), ["ann.one.example", "ann.two.example"]);
}

#[test]
fn a_mistake_is_named() {
    for (text, cause) in [
        ("name,grade\na,b", "--login-column"),
        ("user,netid\na,b", "'user' or 'netid'"),
        ("name,login\nX,a\n\nY,A", "line 2 and line 4, with different names"),
        ("login,due\na,2027-03-01\na,2027-03-02", "line 2 and line 3, with different deadlines"),
        ("login,due\na,03/04/2027", "line 2: '03/04/2027' is ambiguous"),
        ("l\0o\0g\0i\0n\0\n\0a\0", "save it as CSV in UTF-8"),
        ("\0l\0o\0g\0i\0n\0\n\0a", "save it as CSV in UTF-8"),
        ("login\n", "no students"),
        ("\n,,\n", "is empty"),
        ("name,login\nb, a,c", "more cells in line 2"),
    ] {
        assert!(parse(text).is_err_and(|error| error.contains(cause)), "{text}: {:?}", parse(text));
    }
}

#[test]
fn a_login_is_found_only_as_whole_words() {
    let roster = parse("login\nann\nlee\nann.lee\ns1").unwrap();
    let named = |name: &str| -> Vec<_> {
        roster.named_in(name).iter().map(|(at, student)| format!("{at} {}", student.login)).collect()
    };
    assert_eq!(named("Ann-Lee_mine"), ["0 ann.lee"]);
    assert_eq!(named("lab 2 lee vs ann"), ["2 lee", "4 ann"]);
    assert_eq!(named("s10-annual"), [""; 0]);
}

#[test]
fn days_late_are_read_from_the_teacher_and_from_moodle() {
    let roster = parse(
        "Identifier,Status,Days late\nParticipant 1,Submitted for grading - 2 days 3 hours late -  - ,\"1,5\"\n\
         Participant 2,Submitted for grading - 5 mins late,0\nParticipant 3,No submission - overdue by: 2 days,yes",
    );
    let days =
        roster.unwrap().students.into_iter().map(|student| (student.reported_days_late, student.days_late));
    assert_eq!(days.collect::<Vec<_>>(), [(Some(3), Some(2)), (Some(1), Some(0)), (None, None)]);
}

#[test]
fn days_that_cannot_be_read_get_a_warning() {
    let roster = parse("login,days late\na,２\nb,two\nc,#REF!\nd,n/a").unwrap();
    assert_eq!(roster.students[0].days_late, Some(2));
    assert!(roster.warnings.len() == 1 && roster.warnings[0].contains("'two' under 'days late' in line 3"));
}

#[test]
fn the_column_of_marks_is_found_by_its_beginning() {
    let canvas = "Student,ID,Lab 1 (991),Lab 10 (992),Lab 1 Current Score\n    Points Possible,,10,20,(read only)\nA,1,,,";
    let column = |text: &str, wanted| {
        parse(text).unwrap().mark_column(wanted).map(|found| (found.name, found.index, found.maximum))
    };
    assert_eq!(column(canvas, Some("lab 1")), Ok(("Lab 1 (991)".into(), 2, Some(10.0))));
    assert_eq!(column(canvas, Some("Truel")), Ok(("Truel".into(), 5, None)));
    for (wanted, cause) in
        [(None, "isn't clear"), (Some("Lab"), "several"), (Some("stud"), "who the students")]
    {
        assert!(column(canvas, wanted).unwrap_err().contains(cause), "{wanted:?}");
    }
    let moodle = "Identifier;Grade;Maximum grade;Grade can be changed\nParticipant 1;;10,00;Yes";
    assert_eq!(column(moodle, Some("Grade")), Ok(("Grade".into(), 1, Some(10.0))));
    let brightspace = "Username,End-of-Line Indicator\n#s01,#";
    assert_eq!(column(brightspace, Some("Truel")), Ok(("Truel Points Grade".into(), 1, None)));
    let blackboard = "Username\tTruel [Total Pts: 12 Score] |77\ns01\t";
    assert_eq!(column(blackboard, None).map(|found| found.2), Ok(Some(12.0)));
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn any_text_gives_whole_rows_or_one_line(text in "(login|due|İ|[a@ ,;\t\"\n\u{1b}]){0,20}", wanted in "[aİi ]{0,3}") {
        match parse(&text) {
            Ok(roster) => {
                prop_assert!(roster.sheet.rows.iter().all(|row| row.cells.len() == roster.sheet.header.cells.len()));
                prop_assert!(!roster.mark_column(Some(&wanted)).err().unwrap_or_default().contains(char::is_control));
            }
            Err(error) => prop_assert!(!error.contains(char::is_control)),
        }
    }
}

#[test]
fn moodles_status_has_an_extension_in_english_or_german() {
    for text in [
        "Identifier,Status\nParticipant 1,\"Submitted - Extension granted until: Friday, 5 March 2027, 5:00 PM - Graded\"",
        "ID;Status\nTeilnehmer/in1;Zur Bewertung abgegeben - Verlängerung gewährt bis: Freitag, 5. März 2027, 17:00",
    ] {
        let student = parse(text).unwrap().students.remove(0);
        assert_eq!(student.deadline.unwrap().with_offset(), "2027-03-05 17:00:59 +00:00");
        assert_eq!(student.platform_id, Some(1));
    }
}
