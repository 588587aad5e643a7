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
