// A way to provoke each of the allocator's checks, and its faults and endless loops.
#include "scenes.h"

// ---- free

SCENE(free_inside_a_block) {
    free(guarded(64) + 16);
}

SCENE(free_unaligned_pointer) {
    char *block = guarded(64);
    FD(block) = 0x21;
    free(block + 8);
}

SCENE(free_with_tiny_size) {
    char *block = guarded(TINY);
    HEAD(block) = 0x11;
    free(block);
}

SCENE(free_twice_into_tcache) {
    free(freed(malloc(TINY)));
}

static void free_with_key_after_link_to(size_t offset) {
    char *block = guarded(TINY);
    char *cached = freed(guarded(TINY));
    set_safe_link(cached, (size_t)cached + offset);
    BK(block) = BK(cached);
    free(block);
}

SCENE(free_searches_tcache_cycle) {
    free_with_key_after_link_to(0);
}

SCENE(free_searches_unaligned_tcache) {
    free_with_key_after_link_to(1);
}

SCENE(free_twice_into_fastbin) {
    free(in_fastbin());
}

static void free_before_header(size_t size, size_t head) {
    fill_tcache(TINY);
    char *block = guarded(size);
    HEAD(NEXT(block)) = head;
    free(block);
}

SCENE(free_small_before_zero_size) {
    free_before_header(TINY, 0);
}

SCENE(free_large_before_huge_size) {
    free_before_header(LARGE, 0x4141414141);
}

SCENE(shrink_onto_damaged_fastbin) {
    char *block = guarded(TINY + 32);
    HEAD(in_fastbin()) = 0x41;
    realloc(block, TINY);
}

SCENE(free_twice_into_top) {
    free(freed(malloc(LARGE)));
}

SCENE(free_past_the_heap) {
    char *block = malloc(LARGE);
    HEAD(block) = 0x100001;
    free(block);
}

SCENE(free_twice_into_unsorted) {
    free(freed(guarded(LARGE)));
}

SCENE(free_after_resized_neighbour) {
    char *first = malloc(LARGE);
    char *second = guarded(LARGE);
    HEAD(freed(first)) += 16;
    free(second);
}

SCENE(free_onto_damaged_unsorted) {
    char *block = guarded(LARGE);
    BK(freed(guarded(LARGE))) = 0;
    free(block);
}

// Frees a block whose free neighbour has had one word set to the block's own chunk.
static void merge_with_damaged(int word) {
    char *first = calloc(1, LARGE);
    char *second = freed(guarded(LARGE));
    ((size_t *)second)[word] = CHUNK(first);
    free(first);
}

SCENE(merge_with_wrong_footer) {
    merge_with_damaged((LARGE + 20) / 8 - 2);
}

SCENE(merge_with_wrong_link) {
    merge_with_damaged(0);
}

SCENE(merge_with_wrong_size_link) {
    merge_with_damaged(2);
}

SCENE(free_false_mapping) {
    char *block = malloc(TINY);
    HEAD(block) |= 2;
    free(block);
}

// ---- realloc

SCENE(resize_false_mapping) {
    char *block = malloc(TINY);
    HEAD(block) |= 2;
    realloc(block, 100);
}

SCENE(resize_unaligned_pointer) {
    realloc(guarded(64) + 17, 100);
}

SCENE(resize_with_huge_size) {
    char *block = malloc(TINY);
    HEAD(block) = 0x4141411;
    realloc(block, 100);
}

SCENE(resize_before_zero_size) {
    char *block = guarded(TINY);
    HEAD(NEXT(block)) = 0;
    realloc(block, 100);
}

// The new chunk is forged to overlap the old one's header, which the copy then marks as mapped.
SCENE(resize_over_own_header) {
    fill_tcache(56);
    char *listed = freed(guarded(56));
    char *forged = calloc(1, TINY);
    char *block = guarded(TINY);
    BK(forged) = 0x41;
    set_safe_link(listed, (size_t)forged);
    set_safe_link(forged + 16, 0);
    calloc(1, 56);
    BK(block) = 0x502;
    realloc(block, 56);
}

// ---- malloc

SCENE(take_unaligned_from_tcache) {
    char *first = malloc(TINY);
    free(malloc(TINY));
    set_safe_link(freed(first), 0x4141);
    empty_tcache(TINY);
}

SCENE(take_unaligned_from_fastbin) {
    set_safe_link(in_fastbin(), 0x4141);
    calloc(1, TINY);
    calloc(1, TINY);
}

SCENE(refill_unaligned_from_fastbin) {
    set_safe_link(in_fastbin(), 0x4141);
    empty_tcache(TINY);
    malloc(TINY);
}

SCENE(take_unaligned_from_fastbin_with_threads) {
    in_thread(do_nothing);
    set_safe_link(in_fastbin(), 0x4141);
    calloc(1, TINY);
}

SCENE(take_wrong_size_from_fastbin) {
    HEAD(in_fastbin()) = 0x41;
    calloc(1, TINY);
}

SCENE(take_from_damaged_small_bin) {
    fill_tcache(SMALL);
    char *other = guarded(SMALL);
    char *block = freed(guarded(SMALL));
    sort_bins();
    BK(block) = CHUNK(other);
    calloc(1, SMALL);
}

static void sort_with_word(int word, size_t value) {
    ((size_t *)freed(guarded(LARGE)))[word] = value;
    sort_bins();
}

enum { FOOTER = (LARGE + 20) / 8 - 2 };

SCENE(sort_with_zero_size) {
    sort_with_word(-1, 0);
}

SCENE(sort_before_zero_size) {
    sort_with_word(FOOTER + 1, 0);
}

SCENE(sort_with_wrong_footer) {
    sort_with_word(FOOTER, 0);
}

SCENE(sort_with_wrong_link) {
    sort_with_word(0, 0);
}

SCENE(sort_chunk_marked_in_use) {
    sort_with_word(FOOTER + 1, 0x21);
}

// Three sizes of one large bin. The biggest and the smallest are in it already.
static char *big, *middling, *little;

static void fill_large_bin(void) {
    big = guarded(1128);
    middling = guarded(1112);
    little = guarded(1096);
    free(big);
    free(little);
    sort_bins();
}

static void sort_middling(void) {
    free(middling);
    sort_bins();
}

SCENE(sort_beside_wrong_size_link) {
    fill_large_bin();
    BK_NEXTSIZE(little) = CHUNK(little);
    sort_middling();
}

SCENE(sort_beside_wrong_back_link) {
    fill_large_bin();
    BK(little) = CHUNK(little);
    sort_middling();
}

SCENE(sort_before_foreign_last_chunk) {
    fill_large_bin();
    HEAD(little) |= 4;
    sort_middling();
}

SCENE(sort_after_foreign_first_chunk) {
    fill_large_bin();
    HEAD(big) |= 4;
    sort_middling();
}

SCENE(sort_in_endless_size_ring) {
    fill_large_bin();
    FD_NEXTSIZE(big) = CHUNK(big);
    sort_middling();
}

SCENE(search_endless_size_ring) {
    fill_large_bin();
    BK_NEXTSIZE(little) = CHUNK(little);
    malloc(1128);
}

SCENE(take_shrunken_from_larger_bin) {
    fill_large_bin();
    HEAD(little) = 0x21;
    malloc(SMALL);
}

// One call sorts at most 10,000 chunks, so damage can outlast the sorting.
static void split_into_damaged_unsorted(size_t request) {
    static char *blocks[10002];
    fill_tcache(SMALL);
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        blocks[i] = guarded(SMALL);
    free(guarded(1128));
    sort_bins();
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    BK(blocks[COUNT_OF(blocks) - 1]) = 0;
    malloc(request);
}

SCENE(split_best_fit_into_damaged_unsorted) {
    split_into_damaged_unsorted(1080);
}

SCENE(split_larger_into_damaged_unsorted) {
    split_into_damaged_unsorted(500);
}

static void allocate_with_top_size(size_t head) {
    char *block = malloc(TINY);
    HEAD(NEXT(block)) = head;
    sort_bins();
}

SCENE(top_too_big) {
    allocate_with_top_size(-1);
}

SCENE(top_ends_inside_a_page) {
    allocate_with_top_size(0x101);
}

SCENE(break_moved_into_the_heap) {
    malloc(100000);
    sbrk(-4096);
    malloc(100000);
}

SCENE(unaligned_break_after_fallback) {
    void *obstacle = block_break(0);
    malloc(TINY);
    munmap(obstacle, 4096);
    sbrk(1);
    for (int i = 0; i < 20; i++)
        malloc(100000);
}

// ---- Merging the fastbins, and the rest of the family.

SCENE(consolidate_unaligned) {
    set_safe_link(in_fastbin(), 0x4141);
    sort_bins();
}

SCENE(consolidate_wrong_size) {
    HEAD(in_fastbin()) = 0x41;
    sort_bins();
}

SCENE(consolidate_after_false_free_neighbour) {
    char *block = in_fastbin();
    HEAD(block) = 0x20;
    PREVIOUS_SIZE(block) = 0x40;
    sort_bins();
}

SCENE(measure_unaligned_fastbin) {
    set_safe_link(in_fastbin(), 0x4141);
    mallinfo2();
}

SCENE(measure_endless_fastbin) {
    char *block = in_fastbin();
    set_safe_link(block, CHUNK(block));
    mallinfo2();
}

SCENE(trim_chunk_that_wraps) {
    HEAD(freed(guarded(LARGE))) = -4096;
    malloc_trim(0);
}

// The chunk claims another arena, and the start of its subheap says otherwise.
static void mark_foreign_in_fastbin(void) {
    char *block = in_fastbin();
    mmap((void *)((size_t)block & -(size_t)SPAN), 4096, PROT_READ,
         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    empty_tcache(TINY);
    HEAD(block) |= 4;
}

SCENE(malloc_gives_foreign_chunk) {
    mark_foreign_in_fastbin();
    malloc(TINY);
}

SCENE(calloc_gives_foreign_chunk) {
    mark_foreign_in_fastbin();
    calloc(1, TINY);
}

SCENE(calloc_clears_too_little) {
    fill_tcache(SMALL);
    char *block = freed(guarded(SMALL));
    sort_bins();
    HEAD(block) = 0x11;
    calloc(1, SMALL);
}

SCENE(resize_into_shrunken_neighbour) {
    fill_tcache(SMALL);
    char *block = calloc(1, TINY);
    char *next = freed(guarded(SMALL));
    sort_bins();
    HEAD(next) = 0x21;
    HEAD(NEXT(next)) = 1;
    HEAD(next + 32 + 32) = 1;
    realloc(block, SMALL);
}

SCENE(align_in_shrunken_chunk) {
    fill_tcache(SMALL);
    char *block = freed(guarded(SMALL));
    sort_bins();
    HEAD(block) = 0x71;
    memalign(64, 88);
}

static void leave_unaligned_tcache(void) {
    set_safe_link(freed(malloc(TINY)), 0x4141);
}

SCENE(thread_ends_with_unaligned_tcache) {
    in_thread(leave_unaligned_tcache);
}

SCENE(describe_unaligned_fastbin) {
    FILE *sink = fopen("/dev/null", "w");
    setbuf(sink, NULL);
    set_safe_link(in_fastbin(), 0x4141);
    malloc_info(0, sink);
}

// ---- Faults.

SCENE(free_wild_pointer) {
    free((void *)0x10000000);
}

SCENE(take_wild_chunk_from_tcache) {
    char *first = malloc(TINY);
    free(malloc(TINY));
    set_safe_link(freed(first), 0x4140);
    empty_tcache(TINY);
}

SCENE(free_read_only_chunk) {
    static const size_t chunk[8] __attribute__((aligned(16))) = {0, 0x21};
    free((void *)&chunk[2]);
}

SCENE(copy_from_unreadable_block) {
    char *block = guarded(20000);
    mprotect((void *)((size_t)block + 8192 & -4096), 4096, PROT_NONE);
    realloc(block, 30000);
}

SCENE(clear_read_only_block) {
    char *block = freed(guarded(20000));
    mprotect((void *)((size_t)block + 8192 & -4096), 4096, PROT_READ);
    calloc(1, 20000);
}
