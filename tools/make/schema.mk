# The snapshot format's JSON Schema, made from the declarations that the page is checked against.
# It allows further fields, because later releases may add them.

SCHEMA := build/dist/snapshot.schema.json
ALL += $(SCHEMA)

$(SCHEMA): $(wildcard web/types/*.d.ts) $(NODE_MODULES)
	@mkdir -p $(@D)
	node_modules/.bin/ts-json-schema-generator --path web/types/snapshot.d.ts --type Snapshot \
		--no-type-check --additional-properties --out $@
