// Built to WebAssembly, where the translator works. Runs the trials of the file that is named
// first, with translation forced off and on, and writes how they ended to the second.
#include <stdio.h>
#include <string.h>

#include "tests/engine/trial.h"

int main(int count, char **arguments) {
    FILE *trials = count == 3 ? fopen(arguments[1], "rb") : NULL;
    FILE *results = trials ? fopen(arguments[2], "wb") : NULL;
    PortableTrial given;
    if (!results || fread(&given, sizeof given, 1, trials) != 1)
        return 1;
    Runner runners[FORCED_TIERS] = {runner_create("core-interpreter", given.mode),
                                    runner_create("core-translator", given.mode)};
    do {
        Trial trial = {.start = given.start};
        memcpy(trial.code, given.code, sizeof trial.code);
        for (unsigned tier = 0; tier < FORCED_TIERS; tier++) {
            TrialState result;
            runner_run(runners[tier], &trial, &result);
            if (fwrite(&result, sizeof result, 1, results) != 1)
                return 1;
        }
    } while (fread(&given, sizeof given, 1, trials) == 1);
    return fclose(results) != 0;
}
