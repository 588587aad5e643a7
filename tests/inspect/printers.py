"""Run by gdb: prints what libstdc++'s pretty-printers make of some globals, at each visit to a line."""
import json
import os
import sys

import gdb

sys.path.insert(0, "/usr/share/gcc/python")
from libstdcxx.v6 import register_libstdcxx_printers

task = json.loads(os.environ["ORACLE"])


def text_of(printer):
    text = printer.to_string()
    if isinstance(text, str):
        return text
    return text.value().string(length=text.length) if text.length else ""


def printed(printer, name):
    hint = printer.display_hint() if hasattr(printer, "display_hint") else None
    if hint == "string":
        return text_of(printer)
    children = list(printer.children())
    if name.startswith("std::bitset"):
        return [int(label.strip("[]")) for label, _ in children]
    if "_ptr<" in name.split(",")[0][:16]:
        return [plain(pointer.dereference()) for _, pointer in children if pointer]
    values = [plain(value) for _, value in children]
    return [list(entry) for entry in zip(values[::2], values[1::2])] if hint == "map" else values


def plain(value):
    if not isinstance(value, gdb.Value):
        return int(value)
    kind = value.type.strip_typedefs().unqualified()
    printer = gdb.default_visualizer(value)
    if printer:
        # These two printers pass on the children of what they hold as their own.
        if kind.name.startswith(("std::optional", "std::variant")):
            held = printer.contained_value
            return [] if held is None else [plain(held)]
        return printed(printer, kind.name)
    if kind.code == gdb.TYPE_CODE_ARRAY:
        return [plain(value[i]) for i in range(kind.range()[1] + 1)]
    if kind.code != gdb.TYPE_CODE_STRUCT:
        return int(float(value)) if kind.code == gdb.TYPE_CODE_FLT else int(value)
    fields = [plain(value[field]) for field in kind.fields()]
    return fields[0] if kind.name.startswith("std::array") else fields


gdb.execute("set auto-load off")
gdb.execute("file " + task["program"])
register_libstdcxx_printers(None)
gdb.execute("break %d" % task["line"])
gdb.execute("run " + task["argument"])
visits = []
while gdb.selected_inferior().pid:
    visits.append({name: plain(gdb.lookup_global_symbol(name).value()) for name in task["names"]})
    gdb.execute("continue")
with open(task["output"], "w") as output:
    json.dump(visits, output)
