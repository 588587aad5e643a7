# `make bench` runs each tools/bench/NAME.bench.js; `make bench BENCH="run compile"` runs just those.
PACKAGES += $(call for_goals,bench,valgrind)

.PHONY: bench
bench: all
	@node tools/bench/main.js $(BENCH)
