# What the page is made of, in build/dist/: the packs, the WASM modules, and the element.

BUNDLER := tools/pack/bundle.js tools/pack/pieces.js web/widget/loader/browsers.js $(NODE_MODULES)

build/dist/modules/%.json: build/dist/%.js tools/pack/module.js tools/pack/wasm-data.js \
		$(wildcard web/worker/*.js) web/runtime/wasm-connection.js web/runtime/bytes.js $(BUNDLER)
	node tools/pack/module.js build/dist $*

build/dist/playground.json: tools/pack/playground-frame.js web/playground/statements.js | $(SETUP)
	@mkdir -p $(@D)
	node $< $@

PARTS := $(PACKS) $(addprefix build/dist/,modules/x86.json modules/jvm.json playground.json)
WEB_SOURCES := $(call find_files,web,*.js) $(call find_files,web,*.css) web/widget/app.html

# Also writes release.js, scripts/ and app.html.
build/dist/memwalk.js: tools/pack/release.js $(PARTS) $(WEB_SOURCES) $(BUNDLER)
	@echo "bundle $@"
	@node $< build/dist $(PARTS)

WEB := build/dist/memwalk.js

.PHONY: widget web
widget web: $(WEB)

ALL += web
