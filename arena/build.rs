//! Each worker is a copy of the program. At a fixed address they all share its tables of pointers; at a
//! random one, each relocates half a MiB of its own. The libraries, the heap and the stack stay random.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|environment| environment == "gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
