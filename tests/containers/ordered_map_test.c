#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "emulator/support/ordered_map.h"

enum { KEYS = 200, COPIES = 4, ROUNDS = 20000 };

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

static void copies_change_apart_and_give_back_all_their_memory(void **state) {
    (void)state;
    uint64_t bytes = 0;
    unsigned seed = 1;
    Pair pairs[COPIES];
    for (int i = 0; i < COPIES; i++)
        pairs[i] = (Pair){.map = {.record_size = sizeof(uint32_t), .bytes_used = &bytes}};
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        Pair *pair = &pairs[rand_r(&seed) % COPIES];
        Pair *other = &pairs[rand_r(&seed) % COPIES];
        int key = rand_r(&seed) % KEYS;
        int choice = rand_r(&seed) % 100;
        if (choice < 2 && pair != other) {
            ordered_map_clear(&pair->map);
            *pair = *other;
            pair->map = ordered_map_copy(&other->map);
        } else if (choice < 50) {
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_change_apart_and_give_back_all_their_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
