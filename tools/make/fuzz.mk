# `make fuzz` runs each tests/fuzz/NAME_fuzz.c under libFuzzer and the sanitizers, and each
# NAME.fuzz.js, for FUZZ_SECONDS. `make fuzz-NAME` runs one. Inputs that fail land in build/fuzz/.

PACKAGES += $(call for_goals,fuzz%,clang libclang-rt-14-dev gcc-multilib)
FUZZ_SECONDS ?= 60

COMPILER_fuzz := $(CCACHE) clang
FLAGS_fuzz := -O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link
$(eval $(call compile_rule,fuzz))
-include $(call find_files,build/fuzz,*.d)

C_FUZZERS := $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
JS_FUZZERS := $(patsubst tests/fuzz/%.fuzz.js,%,$(wildcard tests/fuzz/*.fuzz.js))

.PHONY: fuzz $(addprefix fuzz-,$(C_FUZZERS) $(JS_FUZZERS))
fuzz: $(addprefix fuzz-,$(C_FUZZERS) $(JS_FUZZERS))

build/fuzz/%_fuzz: build/fuzz/tests/fuzz/%_fuzz.o \
		$$(call objects,fuzz,$$(or $$(FUZZED_$$*),$(X86_SOURCES))) $(DEPS)/native/libraries.a
	@echo "link $@"
	@clang -fsanitize=fuzzer $(filter %.o,$^) $(LINK_sanitized) -o $@

$(addprefix fuzz-,$(C_FUZZERS)): fuzz-%: build/fuzz/%_fuzz $$(SEEDS_$$*)
	@mkdir -p build/fuzz/corpus/$*
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
		-artifact_prefix=build/fuzz/$*- $(FUZZ_OPTIONS_$*) build/fuzz/corpus/$*

$(addprefix fuzz-,$(JS_FUZZERS)): fuzz-%: site sanitized build/sanitized/memwalk-jvm
	node tests/fuzz/$*.fuzz.js $(FUZZ_SECONDS)

FUZZ_OPTIONS_decoder := -max_len=256
FUZZ_OPTIONS_heap := -max_len=1024 -len_control=0

SEEDS_heap := build/fuzz/heap-script
build/fuzz/heap-script: tests/fuzz/guests/heap-script.c | $(SETUP)
	@mkdir -p $(@D)
	gcc -g -static $< -o $@

SEEDS_program := $(addprefix build/fuzz/corpus/program/seed,-O0 -O2 -m32 -gdwarf-4)
build/fuzz/corpus/program/seed%: tests/fuzz/guests/freestanding.c | $(SETUP)
	@mkdir -p $(@D)
	gcc -g $* -static -nostdlib -Wl,-z,noseparate-code $< -o $@
