//! JSON that people can read too: a line for each field, and for each item of a field's list. It touches nothing.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// Values nested deeper than this stay on one line.
const DEEPEST_BREAK: usize = 2;

/// `value` as a document that ends with a newline.
pub fn document(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut serializer = Serializer::with_formatter(&mut bytes, Lines::default());
    value.serialize(&mut serializer).expect("our types have only text as keys");
    bytes.push(b'\n');
    bytes
}

/// `value` on one line, for a file that only the arena reads.
pub fn compact(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("our types have only text as keys")
}

#[derive(Default)]
struct Lines {
    depth: usize,
    has_items: bool,
}

impl Lines {
    fn open(&mut self, out: &mut (impl Write + ?Sized), bracket: &str) -> io::Result<()> {
        self.depth += 1;
        self.has_items = false;
        write!(out, "{bracket}")
    }

    fn item(&mut self, out: &mut (impl Write + ?Sized), first: bool) -> io::Result<()> {
        self.has_items = true;
        match (self.depth <= DEEPEST_BREAK, first) {
            (true, _) => write!(out, "{}\n{}", if first { "" } else { "," }, "  ".repeat(self.depth)),
            (false, true) => Ok(()),
            (false, false) => write!(out, ", "),
        }
    }

    fn close(&mut self, out: &mut (impl Write + ?Sized), bracket: &str) -> io::Result<()> {
        if self.has_items && self.depth <= DEEPEST_BREAK {
            write!(out, "\n{}", "  ".repeat(self.depth - 1))?;
        }
        self.depth -= 1;
        self.has_items = true;
        write!(out, "{bracket}")
    }
}

impl Formatter for Lines {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, "[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, "]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, "{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        write!(out, ": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, "}")
    }
}
