#include "emulator/engine/unicorn/unicorn.h"

// Each change of mappings costs Unicorn time that grows with their number, and some thousands
// abort it. This many views cover 64 MiB.
enum { VIEW_LIMIT = 256 };

static UnicornView *view_at(const UnicornEngine *engine, GuestAddress address) {
    for (size_t i = 0; i < engine->views.count; i++) {
        UnicornView *view = &engine->views.items[i];
        if (address >= view->start && address < view->end)
            return view;
    }
    return NULL;
}

static bool can_join(UnicornEngine *engine, GuestAddress page, unsigned protection) {
    if (view_at(engine, page))
        return false;
    SpacePage reached = space_reach(&engine->space, page, protection);
    return reached.result == ACCESS_OK && reached.protection == protection;
}

AccessResult unicorn_show(UnicornEngine *engine, GuestAddress address, unsigned needed) {
    GuestAddress start = address - address % GUEST_PAGE_SIZE;
    SpacePage page = space_reach(&engine->space, start, needed);
    if (page.result != ACCESS_OK || view_at(engine, start))
        return page.result;
    UnicornView view = {start, start + GUEST_PAGE_SIZE, page.bytes, page.protection, false};
    while (view.end % SPACE_WINDOW_SIZE && can_join(engine, view.end, view.protection))
        view.end += GUEST_PAGE_SIZE;
    while (view.start % SPACE_WINDOW_SIZE &&
           can_join(engine, view.start - GUEST_PAGE_SIZE, view.protection)) {
        view.start -= GUEST_PAGE_SIZE;
        view.bytes -= GUEST_PAGE_SIZE;
    }
    if (uc_mem_map_ptr(engine->cpu, view.start, view.end - view.start, view.protection, view.bytes))
        return ACCESS_OUT_OF_MEMORY;
    VECTOR_PUSH(&engine->views, view);
    return ACCESS_OK;
}

void unicorn_hide(UnicornEngine *engine, GuestAddress address, uint64_t size) {
    engine->code_view = (UnicornView){0};
    for (size_t i = engine->views.count; i-- > 0;) {
        UnicornView view = engine->views.items[i];
        if (view.end <= address || view.start >= address + size)
            continue;
        // Translations outlive their mapping, and would be found again by the next one.
        if (view.protection & PROTECT_EXECUTE)
            uc_ctl(engine->cpu, UC_CTL_WRITE(UC_CTL_TB_REMOVE_CACHE, 2U), view.start, view.end);
        uc_mem_unmap(engine->cpu, view.start, view.end - view.start);
        VECTOR_REMOVE(&engine->views, i);
    }
}

bool unicorn_views_crowded(const UnicornEngine *engine) {
    return engine->views.count > VIEW_LIMIT;
}

bool unicorn_holds_code(const UnicornEngine *engine, GuestAddress address) {
    const UnicornView *view = engine->runs_writable_code ? view_at(engine, address) : NULL;
    return view && view->executed;
}

unsigned unicorn_fetch(UnicornEngine *engine, GuestAddress address, uint8_t *bytes, unsigned size) {
    UnicornView *view = &engine->code_view;
    for (unsigned i = 0; i < size; i++, address++) {
        if (address < view->start || address >= view->end) {
            UnicornView *found = view_at(engine, address);
            if (!found)
                return i;
            found->executed = true;
            engine->runs_writable_code |= (found->protection & PROTECT_WRITE) != 0;
            *view = *found;
        }
        bytes[i] = view->bytes[address - view->start];
    }
    return size;
}
