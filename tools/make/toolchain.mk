# What the packs of compilers are made from.
PACKAGES += gcc g++ gcc-multilib binutils

# Packing these runs a compile, which touches the same pages on any build of the emulator.
build/dist/packs/compiler.json build/dist/packs/cpp-compiler.json: tools/pack/hot-pages.js \
	$(wildcard tools/pack/guests/*) | build/dist/x86.js
build/dist/packs/compiler-extras.json build/dist/packs/cpp-compiler.json: tools/pack/packs/compiler.js
$(foreach name,commands compiler compiler-extras cpp-compiler i386-compiler, \
	build/dist/packs/$(name).json): tools/pack/programs.js
