# What comes from outside: Debian's packages, npm's, and the C libraries built from Debian's source.
# A rule that runs one of Debian's tools lists $(SETUP) after a `|`; one that needs npm's, $(NODE_MODULES).

# The packages $2, if one of the goals matches a pattern in $1.
for_goals = $(if $(filter $1,$(MAKECMDGOALS)),$2)

PACKAGES += ca-certificates ccache gcc libc6-dev dpkg-dev xz-utils emscripten libunicorn-dev
PACKAGES += $(if $(shell command -v node),,nodejs) $(if $(shell command -v npm),,npm)

SETUP := debian-packages
NODE_MODULES := node_modules/.package-lock.json
DEPS := build/deps
EMCC_FLAGS := $(DEPS)/emcc-flags

# MEMWALK_DEPS borrows another checkout's libraries. A link keeps the paths, so that ccache hits.
$(if $(MEMWALK_DEPS),$(shell [ -e $(DEPS) ] || { mkdir -p build && ln -s '$(MEMWALK_DEPS)' $(DEPS); }))

.PHONY: $(SETUP)
$(SETUP):
	@tools/make/install-packages.sh $(sort $(PACKAGES))

$(NODE_MODULES): package-lock.json | $(SETUP)
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

$(DEPS)/source/stamp: | $(SETUP)
	tools/make/fetch-sources.sh $(@D) cjson capstone dwarfutils
	@touch $@

$(EMCC_FLAGS): | $(SETUP)
	@mkdir -p $(@D)
	emcc --cflags >$@

$(DEPS)/%/libraries.a: $(DEPS)/source/stamp | $(EMCC_FLAGS)
	@echo "build $@"
	@+$(MAKE) -s -f tools/make/libraries.make SOURCE=$(DEPS)/source OUT=$(@D) \
		CC='$(COMPILER_$*)' AR=$(if $(filter wasm,$*),emar,ar)
