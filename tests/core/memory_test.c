// The core's memory against a plain model, under seeded random calls.
#include "tests/core/rig.h"

// The window straddles a boundary at every level of the page tree.
enum { PAGES = 24, SIZE = PAGES * PAGE, IMAGES = 4, UNMAPPED = -1 };
static const GuestAddress BASE = (1ULL << 42) - 9 * PAGE;

typedef struct {
    int protection[PAGES];
    uint8_t bytes[SIZE];
} Model;

typedef struct {
    PageSource source;
    uint8_t bytes[SIZE];
    bool destroyed;
} File;

typedef struct {
    Rig rig;
    Model model, saved[IMAGES];
    EngineImage *images[IMAGES];
    File file;
    unsigned seed;
} World;

static const uint8_t *file_page(PageSource *source, uint64_t offset) {
    return ((File *)source)->bytes + offset;
}

static void file_destroy(PageSource *source) {
    ((File *)source)->destroyed = true;
}

static unsigned below(World *world, unsigned limit) {
    return rand_r(&world->seed) % limit;
}

static int random_protection(World *world) {
    return (int[]){PROTECT_NONE, PROTECT_READ, READ_WRITE, READ_WRITE, READ_WRITE}[below(world, 5)];
}

static void set_protection(Model *model, unsigned first, unsigned count, int protection) {
    for (unsigned i = first; i < first + count; i++)
        model->protection[i] = protection;
}

static void map(World *world, unsigned first, unsigned count) {
    int protection = random_protection(world);
    unsigned offset = below(world, PAGES - count + 1) * PAGE;
    bool from_file = below(world, 2);
    engine_map(world->rig.engine, BASE + first * PAGE, count * PAGE, protection,
               from_file ? &world->file.source : NULL, offset);
    set_protection(&world->model, first, count, protection);
    for (unsigned i = 0; i < count * PAGE; i++)
        world->model.bytes[first * PAGE + i] = from_file ? world->file.bytes[offset + i] : 0;
}

static void protect(World *world, unsigned first, unsigned count) {
    int protection = random_protection(world);
    engine_protect(world->rig.engine, BASE + first * PAGE, count * PAGE, protection);
    for (unsigned i = first; i < first + count; i++)
        if (world->model.protection[i] != UNMAPPED)
            world->model.protection[i] = protection;
}

static void move(World *world, unsigned first, unsigned count) {
    Model *model = &world->model;
    unsigned to = below(world, PAGES - count + 1);
    if (to < first + count && first < to + count)
        return;
    engine_move(world->rig.engine, BASE + first * PAGE, BASE + to * PAGE, count * PAGE);
    memcpy(model->bytes + to * PAGE, model->bytes + first * PAGE, count * PAGE);
    memcpy(model->protection + to, model->protection + first, count * sizeof(int));
    set_protection(model, first, count, UNMAPPED);
}

static AccessResult expected(const Model *model, unsigned offset, unsigned size, int needed) {
    for (unsigned page = offset / PAGE; page <= (offset + size - 1) / PAGE; page++) {
        if (model->protection[page] == UNMAPPED)
            return ACCESS_UNMAPPED;
        if ((model->protection[page] & needed) != needed)
            return ACCESS_PROTECTED;
    }
    return ACCESS_OK;
}

static void access_memory(World *world) {
    uint8_t bytes[2 * PAGE];
    unsigned size = 1 + below(world, below(world, 2) ? 8 : sizeof bytes);
    unsigned offset = below(world, SIZE - size);
    int needed = (int[]){PROTECT_READ, PROTECT_READ, PROTECT_WRITE, PROTECT_NONE}[below(world, 4)];
    AccessResult wanted = expected(&world->model, offset, size, needed);
    if (needed == PROTECT_READ) {
        assert_int_equal(engine_read(world->rig.engine, BASE + offset, bytes, size), wanted);
        assert_true(wanted != ACCESS_OK || memcmp(bytes, world->model.bytes + offset, size) == 0);
        return;
    }
    memset(bytes, below(world, 256), size);
    assert_int_equal(
        (needed ? engine_write : engine_patch)(world->rig.engine, BASE + offset, bytes, size),
        wanted);
    if (wanted == ACCESS_OK)
        memcpy(world->model.bytes + offset, bytes, size);
}

static void travel(World *world) {
    unsigned index = below(world, IMAGES);
    if (world->images[index] && below(world, 2)) {
        engine_restore(world->rig.engine, world->images[index]);
        world->model = world->saved[index];
    } else {
        engine_image_destroy(world->images[index]);
        world->images[index] = engine_save(world->rig.engine);
        world->saved[index] = world->model;
    }
}

static void take_random_step(World *world) {
    unsigned count = 1 + below(world, 8), first = below(world, PAGES - count + 1);
    switch (below(world, 40)) {
    case 0 ... 3: map(world, first, count); break;
    case 4: protect(world, first, count); break;
    case 5: move(world, first, count); break;
    case 6 ... 7: travel(world); break;
    case 8:
        engine_unmap(world->rig.engine, BASE + first * PAGE, count * PAGE);
        set_protection(&world->model, first, count, UNMAPPED);
        break;
    default: access_memory(world);
    }
}

static void memory_follows_the_model(void **state) {
    (void)state;
    World *world = calloc(1, sizeof *world);
    world->rig = rig_create();
    world->file.source = (PageSource){file_page, file_destroy, 1};
    for (unsigned i = 0; i < SIZE; i++)
        world->file.bytes[i] = below(world, 256);
    set_protection(&world->model, 0, PAGES, UNMAPPED);
    for (unsigned i = 0; i < 40000; i++)
        take_random_step(world);
    for (unsigned i = 0; i < IMAGES; i++)
        engine_image_destroy(world->images[i]);
    rig_destroy(&world->rig);
    assert_int_equal(world->file.source.references, 1);
    assert_false(world->file.destroyed);
    free(world);
}

static void an_image_costs_only_what_changes(void **state) {
    (void)state;
    Rig rig = rig_create();
    engine_map(rig.engine, BASE, 1000 * PAGE, READ_WRITE, NULL, 0);
    for (unsigned i = 0; i < 1000; i++)
        engine_write(rig.engine, BASE + i * PAGE, "x", 1);
    uint64_t before = engine_backend_memory_used(rig.backend);
    EngineImage *image = engine_save(rig.engine);
    assert_int_equal(engine_backend_memory_used(rig.backend), before);
    engine_write(rig.engine, BASE, "y", 1);
    assert_in_range(engine_backend_memory_used(rig.backend) - before, PAGE, 2 * PAGE);
    engine_image_destroy(image);
    assert_int_equal(engine_backend_memory_used(rig.backend), before);
    rig_destroy(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_follows_the_model),
        cmocka_unit_test(an_image_costs_only_what_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
