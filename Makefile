# `make help` lists the targets.

CARGO ?= cargo
# PROFILE=dev builds faster, and plays slower.
PROFILE := release
TARGET := $(or $(CARGO_TARGET_DIR),target)/$(PROFILE:dev=debug)
# Each shipped plugin, as GAME/NAME.
SHIPPED := $(patsubst strategies/plugins/%/,%,$(wildcard strategies/plugins/*/*/))
TRUEL := $(filter truel/%,$(SHIPPED))
PROGRAMS := arena xserver xclients
PREFIX ?= $(HOME)/.local
DIST := arena-$(shell sed -n 's/^version = "\(.*\)"/\1/p' arena/Cargo.toml)-$(shell uname -m)-linux
# SPOILERS=no leaves out what would do a student's homework.
FEATURES := $(if $(filter no,$(SPOILERS)),--no-default-features)
FUZZ_CASES ?= 3000000

# Copies the plugins in $(1) from the build folder to plugins/. One that is unchanged keeps its time.
define copy_plugins
	@for plugin in $(1); do \
		game=$${plugin%/*}; name=$${plugin#*/}; \
		case $$game in truel) folder=plugins; built=$$name;; *) folder=plugins/$$game; built=$${game}_$$name;; esac; \
		mkdir -p $$folder; \
		cmp -s $(TARGET)/lib$$built.so $$folder/$$name.so || cp $(TARGET)/lib$$built.so $$folder/$$name.so || exit; \
	done
endef

.PHONY: build run test lint api oldest-rust bench fuzz editor install install-built dist clean help

build: ## Build the arena, and put the shipped strategies in plugins/
	$(CARGO) build --profile $(PROFILE) --locked --workspace $(FEATURES)
	$(call copy_plugins,$(SHIPPED))
	@cp strategies/connect_four/arena.toml plugins/connect_four/

run: ## Build the arena and the truel's strategies, and rank everything in plugins/; ARGS="…" adds flags
	$(CARGO) build --profile $(PROFILE) --locked -p arena --bin arena $(TRUEL:truel/%=-p truel-%) --lib $(FEATURES)
	$(call copy_plugins,$(TRUEL))
	$(TARGET)/arena --tournament plugins/ $(ARGS)

test: ## Run all the tests that this machine can, and count those that it skips
	@.ci/need c++:g++ gdb:gdb python3:python3 chromium:chromium javac:default-jdk-headless \
		/usr/share/java/junit-platform-console-standalone.jar:junit5 curl:curl /usr/sbin/nginx:nginx-light openssl:openssl
	@python3 -c 'import numpy, pytest' 2>/dev/null || \
		.ci/need /usr/lib/python3/dist-packages/numpy:python3-numpy /usr/lib/python3/dist-packages/pytest:python3-pytest
	@[ "$$(id -u)" != 0 ] || .ci/need slurmctld:slurmctld slurmd:slurmd sbatch:slurm-client munged:munge ip:iproute2
	@CARGO="$(CARGO)" .ci/test

lint: ## Check the formatting, the lints, the API docs and the layers of the modules
	python3 -B arena/tests/structure.py
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets --all-features -- -D warnings
	$(CARGO) clippy --locked --workspace --no-default-features -- -D warnings
	RUSTDOCFLAGS="-D warnings" $(CARGO) doc --locked --workspace --no-deps

api: ## Check that the libraries still have the public API of release 1.0
	@.ci/api

oldest-rust: build ## Check the arena and a student's project with the oldest Rust that each claims
	@.ci/oldest-rust $(TARGET)/arena

bench: build ## Measure the speed beside its baselines and release 1.0's; ONLY=word picks sections
	$(CARGO) bench --locked --workspace --bench speed -- $(ONLY)

fuzz: ## Feed damaged plugins and garbled shared memory to the host, for some minutes each
	PROPTEST_CASES=$(FUZZ_CASES) PROPTEST_RNG_SEED=$$(date +%s) $(CARGO) test --locked --workspace --lib fuzz

editor: ## Bundle the class page's editor again, after a change in arena/editor; only this needs npm
	cd arena/editor && npm ci --ignore-scripts --silent --no-audit --no-fund && node build.js

install: build ## Install under PREFIX, which is ~/.local unless you give it
	@$(MAKE) --no-print-directory install-built

install-built: SHARE = $(DESTDIR)$(PREFIX)/share
install-built:
	install -D -t "$(DESTDIR)$(PREFIX)/bin" $(PROGRAMS:%="$(TARGET)/%") slurm/arena-slurm
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/include" plugin-api/include/arena.h
	install -D -m 644 -t "$(SHARE)/doc/arena" README.md LICENSE arena/editor/EDITOR-LICENSES
	install -D -m 644 -t "$(SHARE)/doc/arena/docs" docs/*.*
	"$(TARGET)/arena" completions bash | install -D -m 644 /dev/stdin "$(SHARE)/bash-completion/completions/arena"
	"$(TARGET)/arena" completions zsh | install -D -m 644 /dev/stdin "$(SHARE)/zsh/site-functions/_arena"
	"$(TARGET)/arena" completions fish | install -D -m 644 /dev/stdin "$(SHARE)/fish/vendor_completions.d/arena.fish"

dist: build ## Pack the same files as an archive in dist/
	rm -rf dist/$(DIST)
	@$(MAKE) --no-print-directory install-built DESTDIR= PREFIX=dist/$(DIST)
	tar -C dist --owner=0 --group=0 -czf dist/$(DIST).tar.gz $(DIST)
	rm -rf dist/$(DIST)

clean: ## Remove what was built, and keep other files in plugins/
	$(CARGO) clean
	rm -f plugins/connect_four/arena.toml $(patsubst plugins/truel/%,plugins/%,$(SHIPPED:%=plugins/%.so))

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile
