// A damaged link gives a well-formed program or a message of our own, never a JavaScript error.
import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { encodeProgram } from '../../web/runtime/program.js';
import { readLink, writeLink } from '../../web/widget/links.js';
import { damageBytes, damageJson, fuzz } from './mutate.js';

const program = {
  files: [
    { name: 'main.c', bytes: Buffer.from('int main(void) { return 0; }\n') },
    { name: 'data.bin', bytes: Buffer.from([0, 255, 1]) },
  ],
  flags: '-O1',
  arguments: ['one', 'two words'],
  input: '3\n',
  options: { allocator: 'glibc' },
};
const sound = await writeLink({ attributes: { step: '4' }, program, typed: ['line\n', null] });

function damagedFragment(random) {
  if (random(2)) return damageBytes(Buffer.from(sound), random).toString();
  const stored = JSON.stringify(damageJson(encodeProgram(program), random));
  return `v=1&program=${gzipSync(stored).toString('base64url')}`;
}

await fuzz(async (random) => {
  const link = await readLink({ search: '', hash: `#${damagedFragment(random)}` }).catch(
    (error) => {
      if (error.constructor !== Error) throw error;
    },
  );
  if (!link?.program) return;
  const { files, flags = '', input = '', arguments: words = [] } = link.program;
  assert.ok(
    files.every(({ name, bytes }) => typeof name === 'string' && bytes instanceof Uint8Array),
  );
  assert.ok([flags, input, ...words].every((text) => typeof text === 'string'));
});
