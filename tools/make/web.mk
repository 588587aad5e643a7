# Packs of guest files, one for each module in tools/pack/packs/.
PACKER := $(wildcard tools/pack/*.js)
PACKS := $(patsubst tools/pack/packs/%.js,build/dist/packs/%.json,$(wildcard tools/pack/packs/*.js))

build/dist/packs/%.json: tools/pack/packs/%.js $(PACKER)
	node tools/pack/main.js build/dist $*

.PHONY: packs
packs: $(PACKS)

ALL += packs
TEST_NEEDS += packs
