# All that the npm package holds. npm runs this before packing, and when installing from git.
.PHONY: package
package: site $$(SCHEMA)
