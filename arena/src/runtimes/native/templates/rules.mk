# `make` builds rules.so, which is what --game takes and what a class folder holds.

CACHE = $$(cargo metadata --format-version 1 --no-deps | sed 's/.*"target_directory":"\([^"]*\)".*/\1/')

rules.so: Cargo.toml $(wildcard src/*.rs)
	cargo build --release
	cp "$(CACHE)/release/lib__CRATE__.so" $@
