# What the page is made of, in build/dist/: the packs, the WASM modules, and the element.

build/dist/modules/%.json: build/dist/%.js tools/pack/module.js web/worker/serve.js \
		web/runtime/wasm-connection.js $(NODE_MODULES)
	node tools/pack/module.js build/dist $*

WEB_SOURCES := $(call find_files,web,*.js) $(call find_files,web,*.css)
# Classic scripts, since a module from another origin would need a CORS header.
BUNDLE := node_modules/.bin/esbuild --bundle --minify --target=es2022 --loader:.css=text --log-level=warning

build/dist/memwalk.js: $(WEB_SOURCES) $(NODE_MODULES)
	$(BUNDLE) web/widget/index.js --outfile=$@

build/dist/editor.js: $(wildcard web/widget/editor/*.js) $(NODE_MODULES)
	$(BUNDLE) web/widget/editor/index.js --outfile=$@

build/dist/app.%: web/widget/app.%
	@mkdir -p $(@D)
	cp $< $@

build/dist/playground.json: tools/pack/playground-frame.js web/playground/statements.js | $(SETUP)
	@mkdir -p $(@D)
	node $< $@

WIDGET := $(addprefix build/dist/,memwalk.js editor.js app.html app.css playground.json)
WEB := $(WIDGET) $(PACKS) build/dist/modules/x86.json build/dist/modules/jvm.json

.PHONY: widget web
widget: $(WIDGET)
web: $(WEB)

ALL += web
