# What the allocator needs from the installed libc, and the frame of the playground.

PACKAGES += libc6-dbg binutils

build/libc.json: tools/pack/libc-symbols.js $(wildcard /usr/lib/x86_64-linux-gnu/libc.so.6 \
		/usr/lib32/libc.so.6) | $(SETUP)
	@mkdir -p $(@D)
	node $< $@

build/dist/packs/runtime.json: build/libc.json

build/dist/playground.json: tools/pack/playground-frame.js web/playground/statements.js | $(SETUP)
	@mkdir -p $(@D)
	node $< $@

widget: build/dist/playground.json

# The allocator as a library that stands in front of the host's libc, to be compared with it.
PRELOAD_SOURCES := $(wildcard allocator/*.c) tests/allocator/native/preload.c
PRELOAD_FLAGS_fast := -O2
PRELOAD_FLAGS_covered := -O0 --coverage

build/allocator/%/preload.so: $(PRELOAD_SOURCES) $(wildcard allocator/*.h) | $(SETUP)
	@mkdir -p $(@D)
	@echo "link $@"
	@gcc $(C_FLAGS) -Werror $(PRELOAD_FLAGS_$*) -fno-builtin-malloc -fno-builtin-calloc -fPIC -shared \
		-Wl,-z,now,-Bsymbolic-functions $(PRELOAD_SOURCES) -o $@

TEST_NEEDS += build/allocator/fast/preload.so build/allocator/covered/preload.so

.PHONY: soak-allocator
soak-allocator: build/allocator/fast/preload.so build/libc.json
	node tests/allocator/soak.js
