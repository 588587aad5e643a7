// Classes that the VM writes for itself, in place of the JDK's method handles.
#ifndef MEMWALK_JVM_GENERATE_H
#define MEMWALK_JVM_GENERATE_H

#include "emulator/jvm/linker/loader.h"

#define OBJECT_TYPE "Ljava/lang/Object;"
#define STRING_TYPE "Ljava/lang/String;"

// Emits the boxing, unboxing, widening or cast that takes the top operand from one type to another.
void generate_conversion(Vm *vm, Writer *writer, const char *from, const char *to);
// A static method (Object receiver, Object[] arguments) that calls `method`, for reflection.
Method *generate_bridge(Vm *vm, Method *method);

// Each writes the method "call" for one kind of invokedynamic, or returns false if it is malformed.
typedef struct {
    Vm *vm;
    Class *host;
    const Constant *site;
    const Bootstrap *bootstrap;
    Writer writer;
} CallSite;

bool generate_lambda(CallSite *call_site);
bool generate_concatenation(CallSite *call_site);
bool generate_record_method(CallSite *call_site);
// NULL unless the bootstrap has such an argument, with this tag.
const Constant *call_site_argument(const CallSite *call_site, uint32_t index, ConstantTag tag);
// The native method of a concatenation's class: joins its arguments as the class's recipe says.
uint64_t generate_join(struct NativeCall *call);

#endif
