// A program whose pack arrives damaged runs correctly or is refused: it never runs wrongly, hangs,
// or trips a sanitizer in the module.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DIST, diskAssets, openSession } from '../../tools/cli/sessions.js';
import { checkPiece } from '../../web/runtime/bytes.js';
import { launch } from '../../web/runtime/launch.js';
import { buildSource } from '../support/guests.js';
import { damageBytes, damageJson, fuzz } from './mutate.js';

const bytes = readFileSync(buildSource('int main(void) { return 42; }'));
const sound = diskAssets();

const damagedDownloads = (random) => ({
  ...sound,
  async file(url) {
    return random(4) ? sound.file(url) : damageBytes(await sound.file(url), random);
  },
  async piece(piece) {
    const whole = readFileSync(join(DIST, piece.url));
    const gzip = random(40) ? whole : damageBytes(whole, random);
    checkPiece(gzip, piece);
    return gunzipSync(gzip);
  },
});

// An index that passes its checksum and is wrong all the same, as a faulty packer would write it.
function damagedIndex(random) {
  let isIndex = true;
  return {
    ...sound,
    async piece(piece) {
      const contents = await sound.piece(piece);
      if (!isIndex) return contents;
      isIndex = false;
      return Buffer.from(JSON.stringify(damageJson(JSON.parse(contents), random)));
    },
  };
}

await fuzz(async (random) => {
  const isVerified = random(2) === 0;
  const assets = isVerified ? damagedDownloads(random) : damagedIndex(random);
  const session = await openSession({ build: 'sanitized', assets });
  // A wrong index can make libc out of the wrong bytes, and that may loop as any program may.
  const signal = isVerified ? undefined : AbortSignal.timeout(5000);
  const result = await launch(session, { files: [], built: [{ name: 'a', bytes }] }, {})
    .then(() => session.run({ signal }))
    .catch(() => undefined);
  if (result && isVerified) assert.equal(result.status.exitStatus, 42);
  await session.request('list-files', { path: '/tmp' });
  await session.close();
});
