#include "emulator/linux/memory/address_space.h"
#include "emulator/linux/memory/mirrors.h"
#include "emulator/linux/processes/lifecycle.h"

typedef struct {
    Process *process;
    EngineImage *engine;
} SavedProcess;

typedef struct {
    void *saved;
    void (*discard)(void *saved);
} SavedObserver;

struct MachineImage {
    KernelState state;
    FileTree files;
    VECTOR(SavedProcess) processes;
    unsigned current_thread;
    SavedObserver observers[MAX_OBSERVERS];
};

static KernelState copy_state(const KernelState *state) {
    KernelState copy = *state;
    copy.open_files = ordered_map_copy(&state->open_files);
    copy.ipc_objects = ordered_map_copy(&state->ipc_objects);
    copy.record_locks = ordered_map_copy(&state->record_locks);
    return copy;
}

static void clear_state(KernelState *state) {
    ordered_map_clear(&state->open_files);
    ordered_map_clear(&state->ipc_objects);
    ordered_map_clear(&state->record_locks);
}

MachineImage *machine_save(Machine *machine) {
    MachineImage *image = memory_zeroed(1, sizeof *image);
    image->state = copy_state(&machine->state);
    image->files = file_tree_copy(&machine->files->tree);
    image->current_thread = machine->current->number;
    for (size_t i = 0; i < machine->processes.count; i++) {
        const Process *process = machine->processes.items[i];
        VECTOR_PUSH(&image->processes,
                    (SavedProcess){lifecycle_copy(process), engine_save(process_engine(process))});
    }
    for (size_t i = 0; i < machine->observer_count; i++) {
        const MachineObserver *observer = &machine->observers[i];
        if (observer->save)
            image->observers[i] =
                (SavedObserver){observer->save(observer->context), observer->discard};
    }
    return image;
}

static bool uses_space(const MachineImage *image, const AddressSpace *space) {
    for (size_t i = 0; i < image->processes.count; i++)
        if (image->processes.items[i].process->space == space)
            return true;
    return false;
}

static void restore_processes(Machine *machine, const MachineImage *image) {
    while (machine->processes.count) {
        Process *process = machine->processes.items[--machine->processes.count];
        if (!uses_space(image, process->space))
            address_space_leave(process);
        lifecycle_free(process);
    }
    for (size_t i = 0; i < image->processes.count; i++) {
        Process *process = lifecycle_copy(image->processes.items[i].process);
        engine_restore(process_engine(process), image->processes.items[i].engine);
        VECTOR_PUSH(&machine->processes, process);
    }
    machine->current = machine_find_thread(machine, image->current_thread);
}

void machine_restore(Machine *machine, const MachineImage *image) {
    clear_state(&machine->state);
    machine->state = copy_state(&image->state);
    machine->paused = false;
    machine->hook_stops = machine->watch_stops = 0;
    file_system_restore(machine->files, &image->files);
    restore_processes(machine, image);
    if (machine->current->process->has_shared_mappings)
        mirrors_watch(machine->current->process);
    for (size_t i = 0; i < machine->observer_count; i++)
        if (machine->observers[i].restore)
            machine->observers[i].restore(machine->observers[i].context, image->observers[i].saved);
}

void machine_image_destroy(MachineImage *image) {
    if (!image)
        return;
    for (size_t i = 0; i < MAX_OBSERVERS; i++)
        if (image->observers[i].discard)
            image->observers[i].discard(image->observers[i].saved);
    for (size_t i = 0; i < image->processes.count; i++) {
        engine_image_destroy(image->processes.items[i].engine);
        lifecycle_free(image->processes.items[i].process);
    }
    VECTOR_FREE(&image->processes);
    file_tree_clear(&image->files);
    clear_state(&image->state);
    free(image);
}
