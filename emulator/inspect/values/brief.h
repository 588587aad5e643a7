// An object's value in one line.
#ifndef MEMWALK_INSPECT_VALUES_BRIEF_H
#define MEMWALK_INSPECT_VALUES_BRIEF_H

#include "emulator/inspect/inspection.h"

// Bytes of a string that are shown: gdb's limit too.
enum { STRING_MAX_SHOWN = 200 };

// A scalar as gdb prints it, a pointer as its bare address, an aggregate cut short.
void brief_add(Inspection *inspection, Text *text, const Object *object);
// The string in a char array or a std::string, or at a char pointer. False if there is none.
bool brief_add_string(Inspection *inspection, Text *text, const Object *object);
// A character as source code writes it. False for any other object.
bool brief_add_character(Text *text, const Object *object);

#endif
