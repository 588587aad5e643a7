#include "emulator/debug/decoder.h"

#include <stdlib.h>

Decoder decoder_open(CpuMode mode, bool is_att) {
    Decoder decoder = {0};
    if (cs_open(CS_ARCH_X86, mode == MODE_64 ? CS_MODE_64 : CS_MODE_32, &decoder.handle))
        abort();
    cs_option(decoder.handle, CS_OPT_DETAIL, CS_OPT_ON);
    cs_option(decoder.handle, CS_OPT_SYNTAX, is_att ? CS_OPT_SYNTAX_ATT : CS_OPT_SYNTAX_INTEL);
    decoder.instruction = cs_malloc(decoder.handle);
    return decoder;
}

void decoder_close(Decoder *decoder) {
    cs_free(decoder->instruction, 1);
    cs_close(&decoder->handle);
}

bool decoder_read(Decoder *decoder, const uint8_t *bytes, size_t size, GuestAddress address) {
    return cs_disasm_iter(decoder->handle, &bytes, &size, &address, decoder->instruction);
}

bool decoder_is(const Decoder *decoder, x86_insn_group group) {
    return cs_insn_group(decoder->handle, decoder->instruction, group);
}

GuestAddress decoder_branch_target(const Decoder *decoder) {
    const cs_x86 *x86 = &decoder->instruction->detail->x86;
    bool branches = decoder_is(decoder, X86_GRP_JUMP) || decoder_is(decoder, X86_GRP_CALL);
    if (!branches || x86->op_count != 1 || x86->operands[0].type != X86_OP_IMM)
        return 0;
    return (GuestAddress)x86->operands[0].imm;
}
