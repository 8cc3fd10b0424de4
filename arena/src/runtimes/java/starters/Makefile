# `arena test` builds the strategy itself. `make test` runs your unit tests, with JUnit 5.

# This is where the package junit5 of Debian and Ubuntu puts it.
JUNIT ?= /usr/share/java/junit-platform-console-standalone.jar
# These programs end before Java's slower compiler would pay off.
QUICK = -XX:TieredStopAtLevel=1

# Newer versions of JUnit want the word `execute`, and older ones refuse it. Its help tells them apart.
test:
	@test -f "$(JUNIT)" || { \
	echo "JUnit 5 is not at $(JUNIT)."; \
	echo "On Debian or Ubuntu, install it with: sudo apt install junit5"; \
	echo "Elsewhere, download junit-platform-console-standalone from Maven Central, and run:"; \
	echo "    make test JUNIT=/path/to/junit-platform-console-standalone.jar"; \
	exit 1; } >&2
	@classes=$$(mktemp -d) && trap 'rm -rf "$$classes"' EXIT && \
	javac -J$(QUICK) -encoding UTF-8 -cp "$(JUNIT)" -sourcepath . -d "$$classes" *.java && \
	execute=$$(java $(QUICK) -jar "$(JUNIT)" --help | awk '$$1 == "execute" { print $$1; exit }') && \
	java -ea -jar "$(JUNIT)" $$execute --disable-banner -cp "$$classes" --scan-class-path "$$classes"

.PHONY: test
