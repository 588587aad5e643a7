// Which of several files runs, when they are named and when they are dropped.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { launch } from '../../web/runtime/launch.js';
import { programFromFiles } from '../../web/runtime/program.js';
import { buildSource, memwalk, runCommand, temporaryFolder } from '../support/guests.js';
import { openSession } from '../support/sessions.js';

const SHELL = `#include <sys/wait.h>
#include <unistd.h>
int main(int argc, char **argv) {
    int total = 100, status;
    for (int i = 1; i < argc; i++) {
        if (!fork()) return execv(argv[i], (char *[]){argv[i], 0});
        wait(&status);
        total += WEXITSTATUS(status);
    }
    return total;
}`;
const cwd = temporaryFolder({ 'shell.c': SHELL, 'bin/kept': '', script: '#!/bin/sh\nexit 4\n' });
for (const [name, built] of Object.entries({
  shell: buildSource(SHELL.replace('100', '50'), [], 'shell.c'),
  helper: buildSource('int main(void) { return 1; }'),
  'bin/helper': buildSource('int main() { return *new int(2); }', [], 'two.cpp'),
}))
  copyFileSync(built, join(cwd, name));
const statusOf = (...words) => memwalk(['run', ...words], { cwd }).status;
const file = (name) => ({ name, bytes: readFileSync(join(cwd, name)) });

test('the first source or program runs, and can exec the others', () => {
  const others = ['helper', 'bin/helper', 'script'];
  assert.equal(runCommand('./shell', others.slice(0, 2), { cwd }).status, 53);
  assert.equal(statusOf('shell', ...others, '--', ...others), 57);
  assert.equal(statusOf('shell.c', ...others, 'shell', '--', ...others, 'shell'), 157);
  assert.equal(statusOf('bin/helper', 'helper', 'shell.c'), 2);
});

test('data from elsewhere takes no other file’s place', () => {
  const far = join(temporaryFolder({ script: 'not this' }), 'script');
  assert.equal(statusOf('shell', 'script', far, '--', 'script'), 54);
});

test('dropped in any order, a source runs unless its own executable is with it', async (t) => {
  const session = await openSession();
  t.after(() => session.close());
  for (const [names, expected] of [
    [['helper', 'shell.c'], 101],
    [['helper', 'shell.c', 'shell'], 51],
  ]) {
    await launch(session, { ...programFromFiles(names.map(file)), arguments: ['helper'] }, {});
    assert.equal((await session.run()).status.exitStatus, expected);
  }
  const namesake = { name: 'main.c', bytes: Buffer.from('int main() { execl("./helper", 0); }') };
  assert.equal(programFromFiles([file('helper'), namesake]).built, undefined);
});

test('two dropped files of one name are refused', () => {
  const other = { ...file('script'), name: 'shell.c' };
  assert.throws(() => programFromFiles([file('shell.c'), other]), /both shell\.c/);
  assert.equal(programFromFiles([file('shell.c'), file('shell.c')]).files.length, 1);
});
