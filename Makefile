# make          builds everything; tools/memwalk then runs
# make serve    builds the site and serves it
# make test     make lint     make format     make bench     make clean
#
# Each installs what it lacks. The rules are in tools/make/, one file per part of the product.

MAKEFLAGS += --no-builtin-rules --no-print-directory -j$(shell nproc)
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.SECONDARY:
.DEFAULT_GOAL := all

# Every file below the folders $1 whose name matches the pattern $2.
find_files = $(sort $(shell find $1 -type f -name '$2' 2>/dev/null))

# The parts add to ALL and TEST_NEEDS, and to PACKAGES for what they need from Debian.
FOUNDATION := tools/make/setup.mk tools/make/c.mk
include $(FOUNDATION) $(filter-out $(FOUNDATION),$(sort $(wildcard tools/make/*.mk)))

.PHONY: all serve clean
all: $(ALL)

serve: package
	tools/memwalk serve $(if $(PORT),--port $(PORT))

clean:
	rm -rf build
