//! The coach's conditions as a student would write them, in each language. It is pure.

use heck::ToLowerCamelCase;

/// For the language of this name. Any that isn't known gets Rust.
pub(super) struct Code<'a>(pub &'a str);

impl Code<'_> {
    /// The strategy's own seat, as the starter keeps it.
    pub fn me(&self) -> &'static str {
        if self.0 == "python" { "self.me" } else { "me" }
    }

    /// A call of the status's method that has this name in Rust.
    pub fn ask(&self, method: &str, arguments: &str) -> String {
        match self.0 {
            "c" if arguments.is_empty() => format!("truel_{method}(game)"),
            "c" => format!("truel_{method}(game, {arguments})"),
            "java" => format!("game.{}({arguments})", method.to_lower_camel_case()),
            _ => format!("game.{method}({arguments})"),
        }
    }

    pub fn has_one_bullet(&self, is_so: bool) -> String {
        let one = if ["c", "java", "python"].contains(&self.0) { "1" } else { "Some(1)" };
        format!("{} {} {one}", self.ask("bullets_left", self.me()), if is_so { "==" } else { "!=" })
    }

    pub fn has_unlimited_bullets(&self, is_so: bool) -> String {
        let tests = match self.0 {
            "c" | "java" => [" >= 0", " < 0"],
            "python" => [" is not None", " is None"],
            _ => [".is_some()", ".is_none()"],
        };
        self.ask("bullets_left", self.me()) + tests[usize::from(is_so)]
    }

    pub fn was_shot_at(&self, is_so: bool) -> String {
        let test = self.ask("has_shot_at", &format!("other, {}", self.me()));
        let opponents = self.ask("opponents", self.me());
        match self.0 {
            "c" | "java" => format!("{} {} 0", self.count(&test), if is_so { ">" } else { "==" }),
            "python" => {
                format!("{}any({test} for other in {opponents})", if is_so { "" } else { "not " })
            }
            _ => format!("{}{opponents}.any(|other| {test})", if is_so { "" } else { "!" }),
        }
    }

    /// The number of living opponents.
    pub fn opponents(&self) -> String {
        let opponents = self.ask("opponents", self.me());
        match self.0 {
            "c" | "java" => self.count(""),
            "python" => format!("len({opponents})"),
            _ => format!("{opponents}.len()"),
        }
    }

    pub fn better_opponents(&self) -> String {
        self.count(&format!(
            "{} > {}",
            self.ask("marksmanship", "other"),
            self.ask("marksmanship", self.me())
        ))
    }

    /// The number of living opponents that pass a test of `other`.
    fn count(&self, test: &str) -> String {
        // C has no iterators, and nor has a course's own copy of Java's interfaces. So there it is a sum of two terms.
        let sum = |to_number: &str| {
            let and = if test.is_empty() { "" } else { " && " };
            let term = format!("({}{and}{test}{to_number})", self.ask("is_alive", "other"));
            [1, 2].map(|step| term.replace("other", &format!("(me + {step}) % 3"))).join(" + ")
        };
        let opponents = self.ask("opponents", self.me());
        match self.0 {
            "c" => sum(""),
            "java" => sum(" ? 1 : 0"),
            "python" => format!("sum({test} for other in {opponents})"),
            _ => format!("{opponents}.filter(|&other| {test}).count()"),
        }
    }
}
