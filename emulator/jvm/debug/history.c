#include "emulator/jvm/debug/history.h"

#include "emulator/jvm/heap/collector.h"

enum {
    PAGE_BYTES = 4096,
    // A step back replays at most this, in about 5 ms. A big heap takes longer to compare than
    // that, so the interval grows with it.
    LEAST_INTERVAL = 200000,
    HEAP_BYTES_PER_INSTRUCTION = 16,
    MAX_CHECKPOINTS = 512,
    MAX_BYTES = 160 << 20,
};

typedef struct {
    uint32_t users, size;
    uint8_t bytes[];
} Page;

typedef struct Region {
    size_t size;
    Page **pages;
} Region;

// One pass over the Vm's regions, which either saves each or restores it.
typedef struct {
    History *history;
    Checkpoint *saving;
    const Checkpoint *other; // The source, or the neighbour to share with.
    size_t index;
} Pass;

static size_t page_count(size_t size) {
    return (size + PAGE_BYTES - 1) / PAGE_BYTES;
}

static Page *save_page(Pass *pass, Page *neighbour, const uint8_t *bytes, size_t size) {
    Page *page = neighbour;
    if (!page || page->size != size || memcmp(page->bytes, bytes, size) != 0) {
        page = memory_resize(NULL, sizeof *page + size, 1);
        *page = (Page){0, (uint32_t)size};
        memcpy(page->bytes, bytes, size);
        pass->history->bytes += size;
    }
    page->users++;
    return page;
}

static void transfer(Pass *pass, void *memory, size_t size) {
    const Region *other = pass->other && pass->index < pass->other->regions.count
                              ? &pass->other->regions.items[pass->index]
                              : &(Region){0};
    pass->index++;
    if (!pass->saving) {
        for (size_t i = 0; i < page_count(other->size); i++)
            memcpy((uint8_t *)memory + i * PAGE_BYTES, other->pages[i]->bytes,
                   other->pages[i]->size);
        return;
    }
    Region region = {size, memory_zeroed(page_count(size) + 1, sizeof(Page *))};
    for (size_t i = 0, at = 0; at < size; i++, at += PAGE_BYTES)
        region.pages[i] =
            save_page(pass, at < other->size ? other->pages[i] : NULL, (uint8_t *)memory + at,
                      size - at < PAGE_BYTES ? size - at : PAGE_BYTES);
    pass->history->bytes += page_count(size) * sizeof(Page *);
    VECTOR_PUSH(&pass->saving->regions, region);
}

// A vector never gives up room, so what it once held still fits.
#define TRANSFER_VECTOR(pass, vector)                                                              \
    do {                                                                                           \
        if (!(pass)->saving)                                                                       \
            (vector)->count =                                                                      \
                (pass)->other->regions.items[(pass)->index].size / sizeof *(vector)->items;        \
        transfer(pass, (vector)->items, (vector)->count * sizeof *(vector)->items);                \
    } while (0)

// These have an entry for everything ever loaded. What came after the checkpoint starts afresh.
static void transfer_table(Pass *pass, void *items, size_t size) {
    if (!pass->saving)
        memset(items, 0, size);
    transfer(pass, items, size);
}

static void transfer_thread(Pass *pass, Vm *vm, Thread *thread) {
    Ref scalars = heap_scalars_start(vm, thread);
    transfer(pass, &thread->state, sizeof thread->state);
    TRANSFER_VECTOR(pass, &thread->frames);
    thread->slots.count = thread->frames.count ? VECTOR_LAST(&thread->frames).top : 0;
    TRANSFER_VECTOR(pass, &thread->slots);
    transfer(pass, vm->memory + scalars, thread->state.scalar_top - scalars);
}

static void transfer_all(Pass *pass, Vm *vm) {
    transfer(pass, &vm->state, sizeof vm->state);
    for (size_t i = 0; i < SPACE_COUNT; i++) {
        const Space *space = &vm->state.heap.spaces[i];
        transfer(pass, vm->memory + space->start, space->top - space->start);
    }
    transfer_table(pass, vm->class_states.items, vm->class_states.count * sizeof(ClassState));
    transfer_table(pass, vm->literals.items, vm->literals.count * sizeof(Ref));
    TRANSFER_VECTOR(pass, &vm->remembered);
    TRANSFER_VECTOR(pass, &vm->unfinalized);
    TRANSFER_VECTOR(pass, &vm->monitors);
    TRANSFER_VECTOR(pass, &vm->interned);
    for (size_t i = 0; i < MAX_FILES; i++)
        TRANSFER_VECTOR(pass, &vm->file_contents[i]);
    for (uint32_t i = 0; i < vm->state.thread_count; i++)
        transfer_thread(pass, vm, &vm->threads[i]);
}

static void drop(History *history, size_t index) {
    Checkpoint *checkpoint = &history->checkpoints.items[index];
    for (size_t i = 0; i < checkpoint->regions.count; i++) {
        const Region *region = &checkpoint->regions.items[i];
        for (size_t j = 0; j < page_count(region->size); j++)
            if (!--region->pages[j]->users) {
                history->bytes -= region->pages[j]->size;
                free(region->pages[j]);
            }
        history->bytes -= page_count(region->size) * sizeof(Page *);
        free(region->pages);
    }
    VECTOR_FREE(&checkpoint->regions);
    VECTOR_REMOVE(&history->checkpoints, index);
}

// Drops the one whose loss leaves the smallest gap, for its distance from the present.
static void thin(History *history, uint64_t now) {
    const Checkpoint *all = history->checkpoints.items;
    size_t count = history->checkpoints.count, cheapest = 1;
    double lowest = 0;
    for (size_t i = 1; i < count; i++) {
        uint64_t at = all[i].instructions, next = i + 1 < count ? all[i + 1].instructions : 2 * at;
        double distance = (double)(at > now ? at - now : now - at);
        double cost = (double)(next - all[i - 1].instructions) / __builtin_sqrt(distance + 1);
        if (i == 1 || cost < lowest) {
            lowest = cost;
            cheapest = i;
        }
    }
    drop(history, cheapest);
}

uint64_t history_keep(History *history, Vm *vm) {
    const VmState *state = &vm->state;
    uint64_t interval = LEAST_INTERVAL + heap_used(vm) / HEAP_BYTES_PER_INSTRUCTION;
    size_t index = history->checkpoints.count;
    while (index && history->checkpoints.items[index - 1].instructions > state->instructions)
        index--;
    const Checkpoint *before = index ? &history->checkpoints.items[index - 1] : NULL;
    if (before && state->instructions < before->instructions + interval)
        return before->instructions + interval;
    Checkpoint checkpoint = {state->instructions, state->points, state->steps, {0}};
    transfer_all(&(Pass){history, &checkpoint, before, 0}, vm);
    VECTOR_PUSH(&history->checkpoints, checkpoint);
    Checkpoint *place = history->checkpoints.items + index;
    memmove(place + 1, place, (history->checkpoints.count - 1 - index) * sizeof *place);
    *place = checkpoint;
    while (history->checkpoints.count > 2 &&
           (history->checkpoints.count > MAX_CHECKPOINTS || history->bytes > MAX_BYTES))
        thin(history, state->instructions);
    return state->instructions + interval;
}

void history_restore(const Checkpoint *checkpoint, Vm *vm) {
    transfer_all(&(Pass){.other = checkpoint}, vm);
    vm->collector->phase = PHASE_IDLE;
    vm->trap.kind = TRAP_NONE;
}

void history_forget_from(History *history, uint64_t points) {
    while (history->checkpoints.count > 1 && VECTOR_LAST(&history->checkpoints).points >= points)
        drop(history, history->checkpoints.count - 1);
}

void history_free(History *history) {
    while (history->checkpoints.count)
        drop(history, history->checkpoints.count - 1);
    VECTOR_FREE(&history->checkpoints);
}
