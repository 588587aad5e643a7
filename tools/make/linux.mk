# The guest that the C tests of the Linux layer run.
build/guests/busy: tests/linux/guests/replay/busy.c
	@mkdir -p $(@D)
	gcc -w -static $< -o $@

build/sanitized/tests/linux/replay_test build/sanitized/tests/linux/loader_test: | build/guests/busy
