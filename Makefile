# `make help` lists the targets.

CARGO ?= cargo
TARGET := $(or $(CARGO_TARGET_DIR),target)/release
# Each shipped plugin, as GAME/NAME.
SHIPPED := $(patsubst strategies/plugins/%/,%,$(wildcard strategies/plugins/*/*/))
FUZZ_CASES ?= 3000000

.PHONY: build run test lint bench fuzz clean help

build: ## Build the arena, and put the shipped strategies in plugins/
	$(CARGO) build --release --locked --workspace
	@for plugin in $(SHIPPED); do \
		game=$${plugin%/*}; name=$${plugin#*/}; \
		case $$game in truel) folder=plugins; built=$$name;; *) folder=plugins/$$game; built=$${game}_$$name;; esac; \
		mkdir -p $$folder; \
		cmp -s $(TARGET)/lib$$built.so $$folder/$$name.so || cp $(TARGET)/lib$$built.so $$folder/$$name.so || exit; \
	done

run: build ## Build, and rank everything in plugins/; ARGS="…" adds flags
	$(TARGET)/arena --tournament plugins/ $(ARGS)

test: ## Run all the tests
	$(CARGO) test --locked --workspace

lint: ## Check the formatting, the lints and the API docs
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets --all-features -- -D warnings
	RUSTDOCFLAGS="-D warnings" $(CARGO) doc --locked --workspace --no-deps

bench: build ## Measure the speed beside its baselines; ONLY=word picks sections
	$(CARGO) bench --locked --workspace --bench speed -- $(ONLY)

fuzz: ## Feed damaged plugins and garbled shared memory to the host, for some minutes each
	PROPTEST_CASES=$(FUZZ_CASES) PROPTEST_RNG_SEED=$$(date +%s) $(CARGO) test --locked --workspace --lib fuzz

clean: ## Remove what was built, and keep other files in plugins/
	$(CARGO) clean
	rm -f $(patsubst plugins/truel/%,plugins/%,$(SHIPPED:%=plugins/%.so))

help: ## List these targets
	@sed -n 's/^\([a-z]*\):.*## /\1\t/p' Makefile
