#include "emulator/inspect/registers_json.h"

#include <inttypes.h>
#include <stdio.h>

#include "emulator/debug/frame.h"

// The ABI passes floating-point values in these.
enum { XMM_SHOWN = 8 };

static void add_xmm(cJSON *json, unsigned index, const Xmm *xmm) {
    char name[8];
    char value[36];
    snprintf(name, sizeof name, "xmm%u", index);
    if (xmm->u64[1])
        snprintf(value, sizeof value, "0x%" PRIx64 "%016" PRIx64, xmm->u64[1], xmm->u64[0]);
    else
        snprintf(value, sizeof value, "0x%" PRIx64, xmm->u64[0]);
    cJSON_AddStringToObject(json, name, value);
}

cJSON *registers_json(CpuMode mode, const Registers *registers) {
    static const GeneralRegister order[] = {RSP, RBP, RAX, RBX, RCX, RDX, RSI, RDI,
                                            R8,  R9,  R10, R11, R12, R13, R14, R15};
    cJSON *json = cJSON_CreateObject();
    json_add_address(json, mode == MODE_64 ? "rip" : "eip", registers->rip);
    for (unsigned i = 0; i < (mode == MODE_64 ? GENERAL_REGISTER_COUNT : R8); i++)
        json_add_address(json, frame_register_name(mode, order[i]), registers->general[order[i]]);
    json_add_address(json, "eflags", registers->rflags);
    for (unsigned i = 0; i < XMM_SHOWN && mode == MODE_64; i++)
        add_xmm(json, i, &registers->xmm[i]);
    return json;
}
