// A teacher's own programs, compiled by the emulated gcc, each with a page.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, extname, join, resolve } from 'node:path';
import { languageOf } from '../../web/runtime/languages/index.js';
import { launch } from '../../web/runtime/launch.js';
import { encodeProgram, programFromFiles } from '../../web/runtime/program.js';
import { readProgram } from '../cli/files.js';
import { statusOf } from '../cli/host-files.js';
import { compileJava } from '../cli/host-java.js';
import { openSession } from '../cli/sessions.js';
import { parseDocument, readLesson } from './documents.js';
import { attributes, escapeHtml, slug } from './html.js';
import { pageHtml } from './layout.js';
import { newPage, notesHtml, wrongFiguresIn } from './prose.js';
import { programOf, recordLesson } from './recording.js';

/** @typedef {import('../../web/types/program.js').Program} Program */
/** @typedef {import('./documents.js').Lesson} Lesson */

const COURSE_FOLDER = 'course';

/**
 * @param {string} path A file, or a folder laid out as a lesson.
 * @param {string | undefined} flags Unless its notes give some.
 * @returns {Promise<Lesson>}
 */
async function readOwnLesson(path, flags) {
  const withFlags = (/** @type {Lesson} */ lesson, /** @type {string | undefined} */ flags) =>
    flags === undefined ? lesson : { ...lesson, settings: { flags, ...lesson.settings } };
  if (statusOf(path)?.isDirectory()) return withFlags(readLesson(resolve(path)), flags);
  const { files, built = [], flags: inGuest } = await readProgram([path], flags);
  const document = parseDocument(basename(path, extname(path)), '');
  return withFlags({ ...document, files: [...files, ...built] }, inGuest);
}

/** Also starts it, so that its author and not its reader hears of a problem. @param {Program} loose @returns {Promise<Program>} */
async function compile(loose) {
  const program = { ...loose, ...programFromFiles(loose.files) };
  const java = program.files.filter(({ name }) => name.endsWith('.java'));
  if (java.length > 0) program.built = await compileJava(java);
  const session = await openSession({ module: languageOf(program).module });
  try {
    const {
      start,
      built,
      messages = '',
    } = await launch(session, program, {}).catch((error) => {
      throw new Error(`${program.title} does not start: ${error.message}`);
    });
    if (!start) throw new Error(`${program.title} did not compile\n${messages.trimEnd()}`);
    return { ...program, built };
  } finally {
    await session.close();
  }
}

/** @param {Lesson} lesson @param {Program} program */
async function lessonPage(lesson, program) {
  // Only notes that quote the run need one, and a program may never end.
  const needsRun = /\{\{|\]\(line:|^```(question|plot)/m.test(lesson.body);
  const recording = needsRun ? await recordLesson(lesson, program) : { program, moments: [] };
  const page = newPage(new Map());
  const notes = notesHtml(page, { ...lesson, ...recording, url: `${lesson.name}.json` });
  return {
    main: `<article class="prose"><h1>${escapeHtml(lesson.title)}</h1>\n${notes}</article>`,
    figures: page.figures,
  };
}

/** The titles of the programs that a site has already, by name. @param {string} site */
function earlierTitles(site) {
  const folder = join(site, COURSE_FOLDER);
  const titleOf = (/** @type {string} */ name) =>
    String(JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8')).title ?? name);
  return new Map(
    (statusOf(folder) ? readdirSync(folder).sort() : [])
      .map((file) => basename(file, '.html'))
      .filter((name) => statusOf(join(folder, `${name}.json`)))
      .map((name) => [name, titleOf(name)]),
  );
}

/** @param {Map<string, string>} titles */
function indexMain(titles) {
  const items = [...titles].map(
    ([name, title]) =>
      `<li><a${attributes({ href: `${name}.html` })}>${escapeHtml(title)}</a></li>`,
  );
  return `<article class="prose"><h1>This course’s programs</h1><ul>${items.join('')}</ul></article>`;
}

/**
 * Writes nothing, so that a program which fails leaves the site as it was.
 * @param {string} site
 * @param {string[]} paths
 * @param {string | undefined} flags For programs whose notes give none.
 */
export async function buildCourse(site, paths, flags) {
  /** @type {Map<string, string>} */
  const files = new Map();
  const titles = earlierTitles(site);
  const wrongFigures = [];
  const addPage = (
    /** @type {string} */ name,
    /** @type {string} */ title,
    /** @type {string} */ main,
  ) => {
    const file = `${COURSE_FOLDER}/${name}.html`;
    files.set(file, pageHtml({ file, title, main }));
  };
  for (const path of paths) {
    const read = await readOwnLesson(path, flags);
    const lesson = { ...read, name: slug(read.name) };
    if (['', 'index'].includes(lesson.name) || files.has(`${COURSE_FOLDER}/${lesson.name}.json`)) {
      throw new Error(`${path} would be called "${lesson.name}", which is taken: rename it`);
    }
    const program = await compile(programOf(lesson));
    const { main, figures } = await lessonPage(lesson, program);
    files.set(`${COURSE_FOLDER}/${lesson.name}.json`, JSON.stringify(encodeProgram(program)));
    addPage(lesson.name, lesson.title, main);
    titles.set(lesson.name, lesson.title);
    wrongFigures.push(...wrongFiguresIn(figures));
  }
  if (paths.length > 0) addPage('index', 'This course’s programs', indexMain(titles));
  return { files, wrongFigures };
}
