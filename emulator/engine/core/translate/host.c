#include "emulator/engine/core/translate/host.h"

#ifdef __EMSCRIPTEN__

#include <emscripten.h>

// clang-format off
EM_JS(TranslatedCode *, install_module,
      (const uint8_t *bytes, size_t size, HostImport *const *imports, unsigned import_count), {
    const m = {m: wasmMemory};
    for (let i = 0; i < import_count; i++)
        m[i] = wasmTable.get(HEAPU32[(imports >>> 2) + i]);
    try {
        const module = new WebAssembly.Module(new Uint8Array(wasmMemory.buffer, bytes >>> 0, size));
        return addFunction(new WebAssembly.Instance(module, {m}).exports.f);
    } catch (refusal) {
        return 0;
    }
})

EM_JS(void, uninstall_module, (TranslatedCode *code), {
    removeFunction(code);
    setWasmTableEntry(code, null);
})
// clang-format on

TranslatedCode *host_install(const Wasm *module, HostImport *const *imports,
                             unsigned import_count) {
    return install_module(module->bytes.items, module->bytes.count, imports, import_count);
}

void host_uninstall(TranslatedCode *code) {
    uninstall_module(code);
}

#else

TranslatedCode *host_install(const Wasm *module, HostImport *const *imports,
                             unsigned import_count) {
    (void)module, (void)imports, (void)import_count;
    return NULL;
}

void host_uninstall(TranslatedCode *code) {
    (void)code;
}

#endif
