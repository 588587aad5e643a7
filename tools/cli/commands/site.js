import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { copySite } from '../../site/assemble.js';
import { writeScriptCopies } from '../../site/script-copies.js';
import { parseProgramOptions } from '../options.js';

export const summary = 'write the site into a folder, ready to upload';
export const usage = `memwalk site [--cflags "FLAGS"] DIR [PROGRAM...]

Each PROGRAM is a source file, or a folder of sources, data and an optional notes.md. It is
compiled now, and becomes DIR/course/NAME.json, for <mem-walk src>, and the page DIR/course/NAME.html.`;

/** Other people's files are never written over. @param {string} folder */
function checkDestination(folder) {
  if (!existsSync(folder) || existsSync(join(folder, 'memwalk.js'))) return;
  if (readdirSync(folder).some((name) => !name.startsWith('.'))) {
    throw new Error(
      `${folder} holds files that are not a memwalk site: name a new or empty folder`,
    );
  }
}

/** @param {string[]} argv */
export default async function site(argv) {
  const { paths, flags } = parseProgramOptions(argv);
  const [folder, ...programs] = paths;
  checkDestination(folder);
  const { buildCourse } = await import('../../site/course.js');
  const { files, wrongFigures } = await buildCourse(folder, programs, flags);
  copySite(folder);
  for (const [name, contents] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  writeScriptCopies(folder);
  for (const warning of wrongFigures) console.warn(`memwalk: ${warning}`);
  console.log(`The site is in ${folder}. Upload the whole folder to any static host.`);
  for (const name of files.keys()) console.log(`  ${name}`);
  return 0;
}
