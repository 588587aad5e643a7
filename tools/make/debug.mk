# The C++ runtime demangles symbols.
LINK_native += -l:libstdc++.so.6
LINK_sanitized += -l:libstdc++.so.6
LINK_wasm += -lc++abi-noexcept

# The programs whose debug information tests/debug/damaged_test.c reads and damages.

DEBUG_SAMPLES := $(addprefix build/tests/debug/,types.elf optimised.elf)
SAMPLE_FLAGS_types := -gdwarf-4
SAMPLE_FLAGS_optimised := -O2

build/tests/debug/%.elf: tests/debug/guests/%.c
	@mkdir -p $(@D)
	@gcc -g -w $(SAMPLE_FLAGS_$*) $< -o $@

build/sanitized/tests/debug/damaged_test: | $(DEBUG_SAMPLES)
