import { siteFiles } from '../../site/assemble.js';
import { publish } from '../../site/publish.js';
import { SiteFolder } from '../../site/site-folder.js';
import { reconstructRecord } from '../../site/unrecorded.js';
import { parseProgramOptions } from '../options.js';

export const summary = 'write the site into a folder, ready to upload';
export const usage = `memwalk site [--cflags "FLAGS"] [--max-instructions N] DIR [PROGRAM...]

Each PROGRAM is a source file, or a folder of sources, data and an optional notes.md. It is
compiled now, and becomes DIR/course/NAME.json, for <mem-walk src>, and the page DIR/course/NAME.html.
Only what this command wrote is ever replaced, and a program only from the same source.`;

/** @param {string[]} argv */
export default async function site(argv) {
  const options = parseProgramOptions(argv);
  const [path, ...programs] = options.paths;
  const folder = new SiteFolder(path);
  if (!folder.hasRecord) reconstructRecord(folder);
  const { buildCourse } = await import('../../site/course.js');
  const course = await buildCourse(folder, programs, options);
  const notes = publish(folder, new Map([...siteFiles(), ...course]));
  for (const note of notes) console.warn(`memwalk: ${note}`);
  console.log(`The site is in ${path}. Upload the whole folder to any static host.`);
  for (const name of course.keys()) if (folder.owns(name)) console.log(`  ${name}`);
  return 0;
}
