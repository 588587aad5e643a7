"""Runs inside gdb: steps a program from main, and writes what gdb sees at each step as JSON.

ORACLE in the environment is a JSON object: the paths `program`, `input` and `output`, and a `limit`.
"""
import json
import os

import gdb

OPTIONS = json.loads(os.environ["ORACLE"])
ELEMENTS = 4
HEAP_CHUNKS = 200


def describe(name, value):
    plain = value.type.strip_typedefs()
    result = {"name": name, "type": str(value.type)}
    if value.is_optimized_out:
        return {**result, "optimisedOut": True}
    if value.address is not None:
        result["address"] = hex(int(value.address))
    result["size"] = plain.sizeof
    if plain.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        fields = [field for field in plain.fields() if field.name and hasattr(field, "bitpos")]
        result["children"] = [describe_safely(f.name, lambda f=f: value[f]) for f in fields]
    elif plain.code == gdb.TYPE_CODE_ARRAY:
        indices = range(min(plain.range()[1] + 1, ELEMENTS))
        result["children"] = [describe_safely(f"[{i}]", lambda i=i: value[i]) for i in indices]
    elif plain.code == gdb.TYPE_CODE_PTR:
        result["value"] = hex(int(value))
    elif plain.code not in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        result["value"] = str(value)
    return result


def describe_safely(name, read):
    try:
        return describe(name, read())
    except gdb.error:
        return {"name": name, "unreadable": True}


def variables(frame):
    frame.select()  # A VLA's bounds are worked out in the selected frame.
    blocks = [frame.block()]
    while not blocks[0].function:
        blocks.insert(0, blocks[0].superblock)
    symbols = [s for block in blocks for s in block if s.is_argument or s.is_variable or s.is_constant]
    return [
        {**describe_safely(s.name, lambda s=s: s.value(frame)), "line": s.line}
        for s in symbols
        if s.addr_class != gdb.SYMBOL_LOC_STATIC and not s.name.startswith("__")
        and (not s.is_constant or s.type.code != gdb.TYPE_CODE_ENUM)
    ]


def is_own(frame):
    symtab = frame.find_sal().symtab
    return symtab is not None and not symtab.fullname().startswith("/usr/")


def frames():
    result = []
    frame = gdb.newest_frame()
    while frame:
        if is_own(frame) and frame.type() != gdb.TAILCALL_FRAME:
            result.append({
                "function": frame.name(),
                "line": frame.find_sal().line,
                "variables": variables(frame),
            })
        frame = frame.older()
    gdb.newest_frame().select()
    return result


def heap_chunks():
    process = gdb.selected_inferior()
    word = gdb.lookup_type("long").sizeof
    with open(f"/proc/{process.pid}/maps", encoding="utf-8") as maps:
        spans = [line.split()[0].split("-") for line in maps if "[heap]" in line]
    if not spans:
        return []
    address, end = int(spans[0][0], 16) + 16 - 2 * word, int(spans[-1][1], 16)
    chunks = []
    while address + 2 * word < end and len(chunks) < HEAP_CHUNKS:
        size = int.from_bytes(process.read_memory(address + word, word), "little") & ~7
        if size < 16 or address + size > end:
            break
        chunks.append({"address": hex(address), "size": size})
        address += size
    return chunks


def main():
    stops = []
    gdb.events.stop.connect(stops.append)
    for command in (
        "set debug-file-directory /nonexistent",
        "set max-value-size unlimited",
        "set print symbol off",
        "set exec-wrapper env -i",
        "skip -gfi /usr/include/c++/*/*",
        "skip -gfi /usr/include/c++/*/*/*",
        "handle SIGUSR1 SIGALRM nostop noprint pass",
        f"file {OPTIONS['program']}",
        f"start < {OPTIONS['input']} > /dev/null 2>&1",
    ):
        gdb.execute(command, to_string=True)
    steps = []
    while len(steps) < OPTIONS["limit"] and gdb.selected_inferior().pid:
        frame = gdb.newest_frame()
        if isinstance(stops[-1], gdb.SignalEvent) or not frames():
            break
        if not is_own(frame):
            gdb.execute("finish", to_string=True)
            continue
        steps.append({
            "pc": hex(frame.pc()),
            "sp": hex(int(frame.read_register("sp"))),
            "frames": frames(),
            "chunks": heap_chunks(),
        })
        gdb.execute("step", to_string=True)
    with open(OPTIONS["output"], "w", encoding="utf-8") as output:
        json.dump(steps, output)


main()
