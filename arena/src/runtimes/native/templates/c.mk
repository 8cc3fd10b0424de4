# `arena test` builds the strategy itself. `make test` runs your unit tests.

test:
	@program=$$(mktemp) && trap 'rm -f "$$program"' EXIT && \
	$(CC) -g -Wall -I arena-api/include tests/test.c -lm -o "$$program" && "$$program"

.PHONY: test
