# Builds cJSON, Capstone (x86 only) and libdwarf's reader into OUT/libraries.a. It runs as a make of
# its own because the list of files is known only once SOURCE has been unpacked.

CAPSTONE := $(wildcard $(SOURCE)/capstone/*.c $(SOURCE)/capstone/arch/X86/*.c)
LIBDWARF := $(filter-out %_test.c %/dwarf_test_errmsg_list.c, \
	$(wildcard $(addprefix $(SOURCE)/dwarfutils/libdwarf/,dwarf*.c crc32.c pro_encode_nm.c)))
OBJECTS := $(patsubst $(SOURCE)/%.c,$(OUT)/%.o,$(SOURCE)/cjson/cJSON.c $(CAPSTONE) $(LIBDWARF))

$(OUT)/cjson/%.o: FLAGS := -O2
$(OUT)/capstone/%.o: FLAGS := -Os -I$(SOURCE)/capstone/include -DCAPSTONE_HAS_X86 \
	-DCAPSTONE_USE_SYS_DYN_MEM
$(OUT)/dwarfutils/%.o: FLAGS := -Os -I$(OUT) -DPACKAGE_VERSION=\"20210528\"

$(OUT)/libraries.a: $(OBJECTS)
$(OUT)/libdwarf.a: $(filter $(OUT)/dwarfutils/%,$(OBJECTS))
$(OUT)/libraries.a $(OUT)/libdwarf.a:
	rm -f $@
	$(AR) rcs $@ $^

$(OUT)/%.o: $(SOURCE)/%.c $(OUT)/config.h
	mkdir -p $(@D)
	$(CC) -w $(FLAGS) -c $< -o $@

# All that libdwarf's configure would find out, without libelf or zlib.
$(OUT)/config.h:
	mkdir -p $(@D)
	printf '#define HAVE_%s 1\n' INTTYPES_H STDDEF_H STDINT_H STDLIB_H STRING_H SYS_STAT_H \
		SYS_TYPES_H UNISTD_H UNUSED_ATTRIBUTE >$@
