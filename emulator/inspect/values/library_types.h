// libstdc++ buries the few words of a string, vector or smart pointer under layers of helper
// classes. These types show those words, at their real offsets and under plain names, instead.
#ifndef MEMWALK_INSPECT_VALUES_LIBRARY_TYPES_H
#define MEMWALK_INSPECT_VALUES_LIBRARY_TYPES_H

#include "emulator/debug/types.h"

typedef enum { LIBRARY_NONE, LIBRARY_STRING, LIBRARY_VECTOR, LIBRARY_OTHER } LibraryKind;

// The first members of a string are its data and size; of a vector, its begin, end and capacity.
LibraryKind library_type_kind(const Type *type);
// 0 for a type that shows its own members.
size_t library_type_member_count(const Type *type);
Member library_type_member(const Type *type, size_t index);
// Whether it is just the links that start each node of a list, map or hash table.
bool library_type_is_node_links(const Type *type);

#endif
