//! Refuses a target that the arena can't work on, before its code is compiled, and sets how the programs are linked.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |name, wanted| std::env::var(name).is_ok_and(|value| value == wanted);
    if !is("CARGO_CFG_TARGET_OS", "linux") || !is("CARGO_CFG_TARGET_ENV", "gnu") {
        println!(
            "cargo::error=the arena needs Linux with glibc, since it loads plugins that are built against glibc; \
             on musl (as in Alpine) or another system, build and run it in a Debian or Ubuntu container"
        );
        return;
    }
    // Each worker is a copy of the program. At a fixed address they all share its tables of pointers; at a
    // random one, each relocates half a MiB of its own. The libraries, the heap and the stack stay random.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // `src/linux/clock.rs` says why. A linker exports a symbol that takes the place of a shared library's.
    println!("cargo::rustc-link-arg-bins=-Wl,--defsym=time=arena_shifted_time");
}
