// Programs as they are stored: in precompiled files, drafts and share links.
import { fromBase64, fromText, startsWith, toBase64, toText } from './bytes.js';

/** @typedef {import('../types/program.js').Program} Program */
/** @typedef {import('../types/program.js').ProgramFile} ProgramFile */

/** The guest's working directory, where a program's files are. */
export const PROGRAM_FOLDER = '/home/student';

const ELF_MAGIC = [0x7f, 0x45, 0x4c, 0x46];
const CLASS_MAGIC = [0xca, 0xfe, 0xba, 0xbe];

/** @param {ProgramFile} file */
export const isBuilt = ({ name, bytes }) =>
  (startsWith(bytes, ELF_MAGIC) && !/\.(o|so)$/.test(name)) ||
  startsWith(bytes, CLASS_MAGIC) ||
  name.endsWith('.class');

/** @param {string} name */
export const isCppName = (name) => /\.(cc|cpp|cxx|c\+\+|C|CPP)$/.test(name);

/** C, C++ or assembly, as gcc tells them by name. @param {ProgramFile} file */
export const isGccSource = ({ name }) => isCppName(name) || /\.[csS]$/.test(name);

/** @param {ProgramFile} file */
export const isSource = (file) => isGccSource(file) || file.name.endsWith('.java');

/** @param {ProgramFile} file */
export const isText = ({ bytes }) => !bytes.includes(0);

/** Sorts loose files into what runs and the rest. @param {ProgramFile[]} files @returns {Program} */
export function programFromFiles(files) {
  const built = files.filter(isBuilt);
  return {
    files: files.filter((file) => !built.includes(file)),
    ...(built.length > 0 && { built }),
  };
}

/** Returns an object fit for JSON.stringify. @param {Program} program */
export function encodeProgram({ files, built, ...rest }) {
  return { version: 1, ...rest, files: files.map(encodeFile), built: built?.map(encodeFile) };
}

/** @param {ProgramFile} file */
function encodeFile({ name, bytes }) {
  const text = toText(bytes);
  const survivesAsText = !/[\0\ufffd]/.test(text) && fromText(text).length === bytes.length;
  return survivesAsText ? { name, text } : { name, base64: toBase64(bytes) };
}

/** Checks every field, since links come from anyone. @param {any} stored @returns {Program} */
export function decodeProgram(stored) {
  if (stored?.version > 1) throw new Error('This program was saved by a newer version of memwalk.');
  expect(stored?.version === 1, 'version');
  const { title, files, built, flags, arguments: words, input, options } = stored;
  expect(Array.isArray(files), 'files');
  expect(built === undefined || Array.isArray(built), 'built');
  expect(words === undefined || (Array.isArray(words) && words.every(isString)), 'arguments');
  expect(options === undefined || options?.constructor === Object, 'options');
  for (const [field, value] of Object.entries({ title, flags, input })) {
    expect(value === undefined || isString(value), field);
  }
  return {
    title,
    files: files.map(decodeFile),
    built: built?.map(decodeFile),
    flags,
    arguments: words,
    input,
    options,
  };
}

/** @param {any} file @returns {ProgramFile} */
function decodeFile(file) {
  expect(isString(file?.name), 'files');
  checkFileName(file.name);
  expect(isString(file.text) || isBase64(file.base64), 'files');
  return {
    name: file.name,
    bytes: isString(file.text) ? fromText(file.text) : fromBase64(file.base64),
  };
}

/** Throws unless the name stays within the program's folder. @param {string} name */
export function checkFileName(name) {
  if (name.split('/').some((part) => /^\.{0,2}$|\p{Cc}/u.test(part))) {
    throw new Error(`"${name}" cannot be a file's name.`);
  }
}

/** @param {unknown} value */
const isString = (value) => typeof value === 'string';

/** @param {boolean} condition @param {string} field */
function expect(condition, field) {
  if (!condition) throw new Error(`This is not a memwalk program: its "${field}" field is wrong.`);
}

/** @param {unknown} value */
const isBase64 = (value) =>
  isString(value) && value.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(value);
