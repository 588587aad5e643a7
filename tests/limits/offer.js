// Offers the oversized input that its argument names, and prints the refusal.
import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { readFiles } from '../../web/widget/authoring/programs.js';
import { readLink, writeLink } from '../../web/widget/links.js';
import { buildSource } from '../support/guests.js';
import { startGuest } from '../support/sessions.js';

const OFFERS = {
  'long link'() {
    const bytes = createHash('shake128', { outputLength: 800_000 }).update('').digest();
    return writeLink({ attributes: {}, program: { files: [{ name: 'noise', bytes }] } });
  },
  'link that unpacks to gigabytes'() {
    const member = gzipSync(Buffer.alloc(40 * 2 ** 20));
    const packed = Buffer.concat(Array(100).fill(member)).toString('base64url');
    return readLink({ search: '', hash: `#v=1&program=${packed}` });
  },
  'dropped file': async () => readFiles([{ name: 'data.bin', size: 2 ** 40 }]),
  stdin: () =>
    startGuest(buildSource('int main(void) {}'), {
      build: 'wasm',
      input: new Uint8Array(2 ** 28 + 1),
    }),
};

await OFFERS[process.argv[2]]().catch((error) => console.log(error.message));
