// A page on another origin, or in a sandbox, may fetch a file only if its host sends a CORS header,
// but may always load a script. So a site also holds each data file wrapped in one.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HAS_SCRIPT_COPY, scriptThatProvides } from '../../web/widget/network/scripts.js';

/** @param {string} folder the one that holds memwalk.js */
export function writeScriptCopies(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.name.startsWith('.')) continue;
    const path = join(folder, entry.name);
    if (entry.isDirectory()) writeScriptCopies(path);
    else if (HAS_SCRIPT_COPY.test(entry.name))
      writeFileSync(`${path}.js`, scriptThatProvides(readFileSync(path, 'base64')));
  }
}
