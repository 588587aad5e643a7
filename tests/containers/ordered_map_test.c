#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "emulator/support/ordered_map.h"

enum { KEYS = 2000, COPIES = 4, ROUNDS = 60000, TIDE = 10000 };

// A plain array says what the map should hold; 0 stands for no record.
typedef struct {
    OrderedMap map;
    uint32_t expected[KEYS];
} Pair;

static void expect_nearest(const Pair *pair, int key, int direction) {
    int nearest = key;
    while (nearest >= 0 && nearest < KEYS && !pair->expected[nearest])
        nearest += direction;
    uint64_t found = 0;
    const uint32_t *record = direction > 0 ? ordered_map_at_or_above(&pair->map, key, &found)
                                           : ordered_map_at_or_below(&pair->map, key, &found);
    if (nearest < 0 || nearest == KEYS) {
        assert_null(record);
        return;
    }
    assert_int_equal(found, nearest);
    assert_int_equal(*record, pair->expected[nearest]);
}

typedef struct {
    const Pair *pair;
    uint64_t next_key;
    size_t count;
} Tour;

static void expect_in_order(void *context, uint64_t key, const void *record) {
    Tour *tour = context;
    assert_true(key >= tour->next_key);
    assert_int_equal(*(const uint32_t *)record, tour->pair->expected[key]);
    tour->next_key = key + 1;
    tour->count++;
}

static void expect_whole(const Pair *pair) {
    Tour tour = {.pair = pair};
    size_t count = 0;
    ordered_map_visit(&pair->map, expect_in_order, &tour);
    for (int key = 0; key < KEYS; key++)
        count += pair->expected[key] != 0;
    assert_int_equal(tour.count, count);
    assert_int_equal(pair->map.count, count);
}

static void change_copies(size_t record_size) {
    uint64_t bytes = 0;
    unsigned seed = 1;
    Pair pairs[COPIES];
    for (int i = 0; i < COPIES; i++)
        pairs[i] = (Pair){.map = {.record_size = record_size, .bytes_used = &bytes}};
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        Pair *pair = &pairs[rand_r(&seed) % COPIES];
        Pair *other = &pairs[rand_r(&seed) % COPIES];
        // The maps fill and drain in turn, at random and in both orders.
        unsigned tide = round / TIDE;
        int key = (int)(tide % 3 == 0   ? (unsigned)rand_r(&seed)
                        : tide % 3 == 1 ? round / 4
                                        : ~round / 4) %
                  KEYS;
        int choice = rand_r(&seed) % 100;
        if (choice < 2 && pair != other) {
            ordered_map_clear(&pair->map);
            *pair = *other;
            pair->map = ordered_map_copy(&other->map);
            expect_whole(pair);
        } else if (choice < (tide % 2 ? 10 : 90)) {
            assert_int_equal(*(uint32_t *)ordered_map_put(&pair->map, key), pair->expected[key]);
            *(uint32_t *)ordered_map_put(&pair->map, key) = pair->expected[key] = round;
        } else {
            ordered_map_remove(&pair->map, key);
            pair->expected[key] = 0;
        }
        assert_int_equal(ordered_map_get(&other->map, key) != NULL, other->expected[key] != 0);
        expect_nearest(other, key, 1);
        expect_nearest(other, key, -1);
    }
    assert_true(bytes > 0);
    for (int i = 0; i < COPIES; i++)
        ordered_map_clear(&pairs[i].map);
    assert_int_equal(bytes, 0);
}

// Big records make small leaves, and so deep trees.
static void copies_change_apart_and_give_back_all_their_memory(void **state) {
    (void)state;
    const size_t sizes[] = {4, 100, 2000};
    for (size_t i = 0; i < 3; i++)
        change_copies(sizes[i]);
}

static void a_map_that_keeps_few_of_its_records_stays_small(void **state) {
    (void)state;
    uint64_t bytes = 0;
    OrderedMap map = {.record_size = 96, .bytes_used = &bytes};
    for (uint64_t key = 0; key < 100000; key++) {
        ordered_map_put(&map, key);
        if (key >= 100 && key % 10)
            ordered_map_remove(&map, key - 100);
    }
    assert_true(bytes < 3 * map.count * map.record_size);
    ordered_map_clear(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_change_apart_and_give_back_all_their_memory),
        cmocka_unit_test(a_map_that_keeps_few_of_its_records_stays_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
