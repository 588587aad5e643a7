// A site is the pages, laid over what the element needs.
import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BUILD, built, DIST } from '../cli/sessions.js';

export const PAGES = join(BUILD, 'pages');

// The page loads its modules from modules/; these loose copies are for Node.
const FOR_NODE = /^(x86|jvm)\.(js|wasm)$/;

/** The folders of a site's files, the uppermost first. */
export const siteLayers = () => [PAGES, DIST].map(built);

/** @param {string} folder */
export function copySite(folder) {
  for (const layer of siteLayers().reverse())
    cpSync(layer, folder, { recursive: true, filter: (path) => !FOR_NODE.test(basename(path)) });
}
