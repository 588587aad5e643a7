# The pages, with the lessons compiled by this machine's gcc, and the whole site in build/site/.

build/figures.json: $(call find_files,programs tools/site web/site,*) $$(WEB) $(NODE_MODULES)
	node tools/site/build.js

build/site/index.html: build/figures.json $(SCHEMA)
	rm -rf $(@D)
	tools/memwalk site $(@D) >/dev/null

# `package` is all that the npm package holds. npm makes it before packing, and when installing from git.
.PHONY: package site
package: build/figures.json $(SCHEMA)
site: build/site/index.html

ALL += site
