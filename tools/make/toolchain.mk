# What the packs of compilers are made from.
PACKAGES += gcc g++ gcc-multilib binutils

build/dist/packs/compiler-extras.json: tools/pack/packs/compiler.js
$(foreach name,compiler compiler-extras cpp-compiler cpp-runtime i386-compiler i386-runtime, \
	build/dist/packs/$(name).json): | $(SETUP)
