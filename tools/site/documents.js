// Reads lessons and chapters: Markdown with a title, after an optional header of settings.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { toText } from '../../web/runtime/bytes.js';
import { filesBelow } from '../cli/host-files.js';

/** @typedef {import('../../web/types/program.js').ProgramFile} ProgramFile */
/** @typedef {{name: string, title: string, settings: Record<string, string>, body: string}} Document */
/** @typedef {Document & {files: ProgramFile[]}} Lesson */

const NOTES = 'notes.md';

/** Lines of `key: value`. @param {string} text @returns {Record<string, string>} */
export const parseSettings = (text) =>
  Object.fromEntries(
    [...text.matchAll(/^([\w-]+):[ \t]*(.*?)\s*$/gm)].map(([, key, value]) => [key, value]),
  );

/** @param {string} name @param {string} text @returns {Document} */
export function parseDocument(name, text) {
  const [opening = '', header = '', title = name] =
    /^(?:---\r?\n([\s\S]*?)\n---\s*)?\s*(?:# +(.*))?/.exec(text) ?? [];
  return {
    name,
    title: title.trim(),
    settings: parseSettings(header),
    body: text.slice(opening.length),
  };
}

/** A folder's files, other than its notes and what is hidden. @param {string} folder @returns {Lesson} */
export function readLesson(folder) {
  const files = filesBelow(folder)
    .filter((name) => name !== NOTES)
    .map((name) => ({ name, bytes: readFileSync(join(folder, name)) }));
  const notes = join(folder, NOTES);
  return {
    ...parseDocument(basename(folder), existsSync(notes) ? toText(readFileSync(notes)) : ''),
    files,
  };
}

/** Each folder is a lesson, and each Markdown file a chapter. @param {string} root */
export function readBook(root) {
  const entries = readdirSync(root, { withFileTypes: true });
  const chapters = entries
    .filter(({ name }) => name.endsWith('.md'))
    .map(({ name }) => parseDocument(basename(name, '.md'), toText(readFileSync(join(root, name)))))
    .sort((a, b) => Number(a.settings.order ?? 99) - Number(b.settings.order ?? 99));
  const lessons = entries
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => readLesson(join(root, name)));
  return { chapters, lessons };
}
