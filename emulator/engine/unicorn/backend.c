#include <assert.h>

#include "emulator/engine/unicorn/unicorn.h"

enum { CR4_SSE = 0x600 }; // Without it, fxsave leaves out the xmm registers.

typedef struct {
    EngineImage base;
    Registers registers;
    uint64_t instruction_count;
    Space space;
} UnicornImage;

static UnicornEngine *self(Engine *engine) {
    return (UnicornEngine *)engine;
}

static void backend_destroy(EngineBackend *backend) {
    free(backend);
}

static void open_cpu(UnicornEngine *engine) {
    uc_mode mode = engine->base.mode == MODE_64 ? UC_MODE_64 : UC_MODE_32;
    uc_err error = uc_open(UC_ARCH_X86, mode, &engine->cpu);
    assert(error == UC_ERR_OK);
    (void)error;
    uc_ctl_exits_enable(engine->cpu); // With none listed, no address ends a run.
    uint64_t cr4 = 0;
    uc_reg_read(engine->cpu, UC_X86_REG_CR4, &cr4);
    cr4 |= CR4_SSE;
    uc_reg_write(engine->cpu, UC_X86_REG_CR4, &cr4);
    uc_context_alloc(engine->cpu, &engine->fresh_cpu);
    uc_context_save(engine->cpu, engine->fresh_cpu);
    unicorn_install_callbacks(engine);
}

static Engine *create(EngineBackend *backend, CpuMode mode) {
    UnicornEngine *engine = memory_zeroed(1, sizeof *engine);
    engine->base = (Engine){.registers = registers_initial(), .mode = mode, .backend = backend};
    engine->space = space_create(backend);
    engine->hooks.record_size = sizeof(unsigned);
    open_cpu(engine);
    return &engine->base;
}

static Engine *fork_engine(Engine *parent) {
    Engine *child = create(parent->backend, parent->mode);
    child->registers = parent->registers;
    child->instruction_count = parent->instruction_count;
    self(child)->space = space_copy(&self(parent)->space);
    self(child)->hooks = ordered_map_copy(&self(parent)->hooks);
    return child;
}

static void destroy(Engine *base) {
    UnicornEngine *engine = self(base);
    unicorn_hide(engine, 0, UINT64_MAX);
    uc_context_free(engine->fresh_cpu);
    uc_close(engine->cpu);
    space_clear(&engine->space);
    ordered_map_clear(&engine->hooks);
    VECTOR_FREE(&engine->views);
    VECTOR_FREE(&engine->watches);
    free(engine);
}

static bool map(Engine *engine, GuestAddress address, uint64_t size, unsigned protection,
                PageSource *source, uint64_t offset) {
    if (size == 0)
        return true;
    unicorn_hide(self(engine), address, size);
    space_map(&self(engine)->space, address, size, protection, source, offset);
    return true;
}

static void unmap(Engine *engine, GuestAddress address, uint64_t size) {
    unicorn_hide(self(engine), address, size);
    space_unmap(&self(engine)->space, address, size);
}

static void protect(Engine *engine, GuestAddress address, uint64_t size, unsigned protection) {
    unicorn_hide(self(engine), address, size);
    space_protect(&self(engine)->space, address, size, protection);
}

static void move(Engine *engine, GuestAddress from, GuestAddress to, uint64_t size) {
    unicorn_hide(self(engine), from, size);
    unicorn_hide(self(engine), to, size);
    space_move(&self(engine)->space, from, to, size);
}

static size_t within_page(GuestAddress address, size_t size) {
    size_t room = GUEST_PAGE_SIZE - address % GUEST_PAGE_SIZE;
    return size < room ? size : room;
}

static AccessResult read_bytes(Engine *engine, GuestAddress address, void *bytes, size_t size) {
    for (size_t done = 0, part; done < size; done += part) {
        SpacePage page = space_reach(&self(engine)->space, address + done, PROTECT_READ);
        if (page.result != ACCESS_OK)
            return page.result;
        part = within_page(address + done, size - done);
        memcpy((uint8_t *)bytes + done, page.bytes, part);
    }
    return ACCESS_OK;
}

// Writes all the bytes or none.
static AccessResult store(UnicornEngine *engine, GuestAddress address, const uint8_t *bytes,
                          size_t size, unsigned needed) {
    for (size_t done = 0; done < size; done += within_page(address + done, size - done)) {
        AccessResult result = space_reach(&engine->space, address + done, needed).result;
        if (result != ACCESS_OK)
            return result;
    }
    for (size_t done = 0, part; done < size; done += part) {
        SpacePage page = space_reach(&engine->space, address + done, needed);
        part = within_page(address + done, size - done);
        if (page.protection & PROTECT_EXECUTE)
            unicorn_hide(engine, address + done, part);
        memcpy(page.bytes, bytes + done, part);
    }
    return ACCESS_OK;
}

static AccessResult write_bytes(Engine *engine, GuestAddress address, const void *bytes,
                                size_t size) {
    AccessResult result = store(self(engine), address, bytes, size, PROTECT_WRITE);
    if (result == ACCESS_OK && size && unicorn_watched(self(engine), address, size))
        engine->handlers.watch(engine->handlers.context, address, size);
    return result;
}

static AccessResult patch(Engine *engine, GuestAddress address, const void *bytes, size_t size) {
    return store(self(engine), address, bytes, size, PROTECT_NONE);
}

static void add_hook(Engine *engine, GuestAddress address, unsigned tags) {
    *(unsigned *)ordered_map_put(&self(engine)->hooks, address) |= tags;
}

static void remove_hook(Engine *engine, GuestAddress address, unsigned tags) {
    unsigned *left = ordered_map_put(&self(engine)->hooks, address);
    *left &= ~tags;
    if (!*left)
        ordered_map_remove(&self(engine)->hooks, address);
}

static void add_watch(Engine *engine, GuestAddress address, uint64_t size) {
    VECTOR_PUSH(&self(engine)->watches, (UnicornRange){address, size});
}

static void clear_watches(Engine *engine) {
    self(engine)->watches.count = 0;
}

static EngineImage *save(Engine *engine) {
    UnicornImage *image = memory_zeroed(1, sizeof *image);
    *image = (UnicornImage){
        .base.backend = engine->backend,
        .registers = engine->registers,
        .instruction_count = engine->instruction_count,
        .space = space_copy(&self(engine)->space),
    };
    return &image->base;
}

static void restore(Engine *engine, const EngineImage *base) {
    const UnicornImage *image = (const UnicornImage *)base;
    unicorn_hide(self(engine), 0, UINT64_MAX);
    space_clear(&self(engine)->space);
    self(engine)->space = space_copy(&image->space);
    engine->registers = image->registers;
    engine->instruction_count = image->instruction_count;
}

static void image_destroy(EngineImage *image) {
    space_clear(&((UnicornImage *)image)->space);
    free(image);
}

static const EngineOperations operations = {
    .backend_destroy = backend_destroy,
    .create = create,
    .fork = fork_engine,
    .destroy = destroy,
    .map = map,
    .unmap = unmap,
    .protect = protect,
    .move = move,
    .read = read_bytes,
    .write = write_bytes,
    .patch = patch,
    .run = unicorn_run,
    .add_hook = add_hook,
    .remove_hook = remove_hook,
    .add_watch = add_watch,
    .clear_watches = clear_watches,
    .save = save,
    .restore = restore,
    .image_destroy = image_destroy,
};

EngineBackend *unicorn_backend_create(void) {
    EngineBackend *backend = memory_zeroed(1, sizeof *backend);
    backend->operations = &operations;
    return backend;
}
