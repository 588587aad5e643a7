// The package that a Java source or class file says that it is in.
import { toText } from './bytes.js';

/** @typedef {import('../types/program.js').ProgramFile} ProgramFile */

const CONSTANT_COUNT_OFFSET = 8;
const [UTF8, LONG, DOUBLE] = [1, 5, 6];
// The bytes that follow each tag of the constant pool (JVMS 4.4). Utf8 has its text after them.
const CONSTANT_SIZES = [0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2];

/** `this_class`, such as "a/Node". Throws if the file is damaged. @param {Uint8Array} bytes */
function declaredName(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const count = view.getUint16(CONSTANT_COUNT_OFFSET);
  const offsets = [];
  let at = CONSTANT_COUNT_OFFSET + 2;
  for (let index = 1; index < count; index++) {
    const tag = view.getUint8(at++);
    offsets[index] = at;
    at += CONSTANT_SIZES[tag] + (tag === UTF8 ? view.getUint16(at) : 0);
    if (tag === LONG || tag === DOUBLE) index++;
  }
  const name = offsets[view.getUint16(offsets[view.getUint16(at + 2)])];
  return toText(bytes.subarray(name + 2, name + 2 + view.getUint16(name)));
}

/** @param {ProgramFile} file @returns {string[]} its folders; none if it cannot be told */
export function packageOf({ name, bytes }) {
  if (name.endsWith('.java'))
    return /^\s*package\s+([\p{L}\p{N}_$.]+)/mu.exec(toText(bytes))?.[1].match(/[^.]+/g) ?? [];
  try {
    const folders = declaredName(bytes).split('/').slice(0, -1);
    return folders.every((folder) => /^[\p{L}\p{N}_$]+$/u.test(folder)) ? folders : [];
  } catch {
    return []; // The JVM will say what is wrong with it.
  }
}

/** The file, in its package's folder. @param {ProgramFile} file @returns {ProgramFile} */
export function inPackage(file) {
  return { ...file, name: [...packageOf(file), file.name.split('/').at(-1)].join('/') };
}
