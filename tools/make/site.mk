# The site: build/dist, the lessons compiled by this machine's gcc, and the chapters.
PACKAGES += g++ gcc-multilib

SITE_SOURCES := $(call find_files,programs tools/site web/site,*)
SITE_DIST = $(PACKS) $(MODULES:%=build/dist/modules/%.json) \
	$(addprefix build/dist/,memwalk.js editor.js app.html app.css playground.json)

build/figures.json: $(SITE_SOURCES) $$(SITE_DIST) $(NODE_MODULES) | web
	node tools/site/build.js

.PHONY: site
site: build/figures.json

ALL += site
