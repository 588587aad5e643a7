# What the page is made of, in build/dist/: packs of guest files, WASM modules, and the element.

PACKER := $(addprefix tools/pack/,contents.js debian.js main.js pieces.js write.js)
PACKS := $(patsubst tools/pack/packs/%.js,build/dist/packs/%.json,$(wildcard tools/pack/packs/*.js))

build/dist/packs/%.json: tools/pack/packs/%.js $(PACKER) | $(SETUP)
	node tools/pack/main.js build/dist $*

# Each language adds its module's name.
MODULES += x86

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

.PHONY: packs widget web
packs: $(PACKS)
widget: $(addprefix build/dist/,memwalk.js editor.js app.html app.css)
web: widget packs $$(addprefix build/dist/modules/,$$(addsuffix .json,$$(MODULES)))

ALL += web
