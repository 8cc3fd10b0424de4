"""Shows that signatures.py sees each kind of change, and takes a moved or renamed type for the same type."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from signatures import Crate, changes

OLD = """
pub mod shop {
    pub struct Till<T> { pub cash: u32, pub note: Option<T> }
    pub struct Bag;
    pub enum Sale { Cash(u8), Card { pin: u16 } }
    pub const LIMIT: usize = 3;
    pub type Price = u32;
    pub trait Sell { fn sell<B: Clone>(&self, bag: &Bag, buyer: B) -> i8; }
    impl<T: Copy> Till<T> { pub fn open(&self, key: &str) -> Self { todo!() } }
    impl From<u8> for Bag { fn from(_: u8) -> Self { Bag } }
    pub fn pack(bag: Bag, price: Price) -> Till<Sale> { todo!() }
    pub fn stock() -> crate::back::Shelf { todo!() }
}
mod back { pub struct Shelf { pub width: f32 } }
"""

MOVED = """
pub mod shop { pub use crate::compat::*; }
mod compat {
    pub use crate::moved::{Basket as Bag, LIMIT, Price, Sale, Sell, pack, stock};
    pub type Till<T> = crate::moved::Register<T>;
}
"""


def crate(source: str, old: Crate | None = None) -> Crate:
    with tempfile.TemporaryDirectory() as folder:
        flags = "--edition 2021 --crate-name lib --cap-lints allow -Z unstable-options --output-format json"
        command = ["rustdoc", "-", *flags.split(), "--document-private-items", "--out-dir", folder]
        subprocess.run(command, input=source.encode(), env=os.environ | {"RUSTC_BOOTSTRAP": "1"}, check=True)
        return Crate(Path(folder, "lib.json"), old)


class Signatures(unittest.TestCase):
    old = crate(OLD)
    moved = MOVED + OLD.replace("pub mod shop", "mod moved").replace("Bag", "Basket").replace(
        "Till", "Register"
    )

    def changed(self, source: str) -> str:
        return "\n".join(changes(self.old, crate(source, self.old)))

    def test_moving_renaming_adding_and_asking_for_less_change_nothing(self) -> None:
        source = (
            self.moved.replace("Shelf", "Rack").replace("key:", "code:").replace("price: Price", "price: u32")
        )
        self.assertEqual(self.changed(source.replace("T: Copy", "T") + "pub fn more() {}"), "")

    def test_each_change_is_seen_behind_the_re_exports(self) -> None:
        for before, after, key in [
            ("cash: u32", "cash: u64", "Till.cash"),
            ("Cash(u8)", "Cash(i8)", "Sale.Cash.0"),
            ("pin: u16", "pin: u32", "Sale.Card.pin"),
            ("LIMIT: usize", "LIMIT: u8", "LIMIT"),
            ("Price = u32", "Price = u64", "pack"),
            ("bag: &Basket", "bag: &mut Basket", "Sell::sell"),
            ("B: Clone", "B", "Sell::sell"),
            ("T: Copy", "T: Copy + Send", "Till::open"),
            ("key: &str", "key: &'static str", "Till::open"),
            ("-> Self { todo", "-> Option<Self> { todo", "Till::open"),
            ("u8> for Basket { fn from(_: u8", "u16> for Basket { fn from(_: u16", "From<u8>"),
            ("Register<Sale>", "Register<Basket>", "pack"),
            ("pub struct Basket;", "pub struct Basket(*const u8);", "Send for lib::shop::Bag"),
            ("width: f32", "width: f64", "stock).width"),
            ("pack, ", "", "pack"),
        ]:
            with self.subTest(after):
                self.assertIn(before, self.moved)
                self.assertIn(key, self.changed(self.moved.replace(before, after)))


if __name__ == "__main__":
    unittest.main()
