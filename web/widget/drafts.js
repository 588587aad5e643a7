// The reader's edits, kept in localStorage under the page and the program that they started from.
import { decodeProgram, encodeProgram } from '../runtime/program.js';

// What browsers give an origin. Encoding more at each key press would only slow the typing.
const MOST_BYTES = 5 * 1024 * 1024;

export class Draft {
  #key;

  /** @param {string} origin tells this element's program from the page's others */
  constructor(origin) {
    this.#key = `memwalk:draft:${location.pathname}:${shortHash(origin)}`;
  }

  read() {
    try {
      return decodeProgram(JSON.parse(localStorage.getItem(this.#key) ?? ''));
    } catch {
      return undefined;
    }
  }

  /** Returns false where storage is denied or full. @param {import('../types/program.js').Program} program */
  write(program) {
    if (program.files.reduce((size, { bytes }) => size + bytes.length, 0) > MOST_BYTES)
      return false;
    try {
      localStorage.setItem(this.#key, JSON.stringify(encodeProgram(program)));
      return true;
    } catch {
      return false;
    }
  }

  discard() {
    try {
      localStorage.removeItem(this.#key);
    } catch {
      // Storage is denied, so nothing was kept.
    }
  }
}

/** @param {string} text */
function shortHash(text) {
  let hash = 0;
  for (let index = 0; index < text.length; index++)
    hash = (Math.imul(hash, 31) + text.charCodeAt(index)) >>> 0;
  return `${text.length}-${hash.toString(36)}`;
}
