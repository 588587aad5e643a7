# The core's translator adds functions to the table at run time.
LINK_wasm += -sALLOW_TABLE_GROWTH

TEST_NEEDS += build/wasm/tests/core/compare-tiers.cjs

build/wasm/tests/core/compare-tiers.cjs: $(call objects,wasm,tests/core/tiers/compare.c \
		$(addprefix tests/engine/,generator.c patterns.c values.c) $(SUPPORT_SOURCES) \
		$(filter-out emulator/engine/unicorn/%,$(filter emulator/engine/%,$(X86_SOURCES)))) \
		$(DEPS)/wasm/libraries.a
	@echo "link $@"
	@emcc $^ -O1 -sSINGLE_FILE -sWASM_ASYNC_COMPILATION=0 -sENVIRONMENT=node -sEXIT_RUNTIME \
		-sWASM_BIGINT -sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH -o $@
