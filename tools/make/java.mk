# The JVM: its WASM module, its sanitized native program, and the pack of the class library.

PACKAGES += openjdk-17-jdk-headless
JVM_SOURCES := $(call find_files,emulator/jvm,*.c) $(SUPPORT_SOURCES)

build/native/memwalk-jvm build/sanitized/memwalk-jvm: build/%/memwalk-jvm: \
		$$(call objects,$$*,emulator/main.c $(JVM_SOURCES)) $(DEPS)/native/libraries.a
	@echo "link $@"
	@gcc $(filter %.o,$^) $(LINK_$*) -o $@

build/dist/jvm.js: $(call objects,wasm,emulator/wasm.c $(JVM_SOURCES)) $(DEPS)/wasm/libraries.a
	@mkdir -p $(@D)
	@echo "link $@"
	@emcc $(filter %.o,$^) $(LINK_wasm) -o $@

build/dist/packs/java.json: $(call find_files,emulator/jvm/library,*.java) tools/pack/java-startup.txt

.PHONY: jvm
jvm: build/dist/jvm.js build/dist/packs/java.json
ALL += jvm
TEST_NEEDS += build/sanitized/memwalk-jvm
