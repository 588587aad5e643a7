// Finds out which Debian packages a pack's files came from.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from './pieces.js';

const FIELDS = ['Package', 'Version', 'source:Package', 'source:Version'];

/**
 * Also copies each package's copyright file into `dist`.
 * @param {string} dist
 * @param {string[]} hostPaths
 * @param {string[]} extraNames
 * @returns {import('../../web/types/packs.js').DebianPackage[]}
 */
export function creditPackages(dist, hostPaths, extraNames) {
  const names = [...new Set([...owners(hostPaths), ...extraNames])].sort();
  if (names.length === 0) return [];
  const format = `${FIELDS.map((field) => `\${${field}}`).join(' ')}\n`;
  const listing = execFileSync('dpkg-query', ['--show', '--showformat', format, ...names], {
    encoding: 'utf8',
  });
  return listing
    .trim()
    .split('\n')
    .map((line) => {
      const [name, version, source, sourceVersion] = line.split(' ');
      return { name, version, source, sourceVersion, licence: copyLicence(dist, name) };
    });
}

/** @param {string[]} hostPaths */
function owners(hostPaths) {
  if (hostPaths.length === 0) return [];
  // dpkg knows some files only by their names from before /lib moved into /usr.
  const names = hostPaths.flatMap((path) => [path, path.replace(/^\/usr/, '')]);
  const { stdout } = spawnSync('dpkg-query', ['--search', ...new Set(names)], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return [...stdout.matchAll(/^([a-z0-9][a-z0-9.+-]+)(?::\w+)?: \//gm)].map((match) => match[1]);
}

/** @param {string} dist @param {string} name */
function copyLicence(dist, name) {
  const copyright = `/usr/share/doc/${name}/copyright`;
  if (!existsSync(copyright)) return undefined;
  const url = `packs/licences/${name}.txt`;
  writeWhole(join(dist, url), readFileSync(copyright));
  return url;
}
