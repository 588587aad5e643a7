// Makes the playground's executable without a compiler. tools/pack/playground-frame.js has compiled
// a main with spare room in it. This writes the statements' code there, makes main end where that
// code does, and gives it a line table to match. To the emulator it is a program like any other.
/** @import { Program } from '../types/program.js' */
/** @import { Statement } from './statements.js' */
import { fromBase64, fromText } from '../runtime/bytes.js';
import { ENDING, littleEndian, statementCode } from './machine-code.js';
import { FILE_NAME, MAIN_LINE, programText, statementText } from './statements.js';

/**
 * Code lies at the same offset in the file as its address.
 * @typedef {object} Frame
 * @property {string} executable in base64
 * @property {number[]} lines where each line starts, from main's own up to the spare room
 * @property {number} end where main ends
 * @property {Record<string, number>} entries the PLT's entries, by name
 * @property {number[]} lengthFields the offsets of all that grows with main's length, 16 bits each
 * @property {number} lineSection the offset of .debug_line's section header
 */

const SECTION_OFFSET_FIELD = 24;
const LINE_HEADER_LENGTH_FIELD = 8;
const BREAKPOINT = 0xcc;

// Opcodes of a DWARF line program.
const COPY = 1;
const ADVANCE_LINE = 3;
const FIXED_ADVANCE_PC = 9;
const SET_ADDRESS = [0, 9, 2];
const END_SEQUENCE = [0, 1, 1];

/** @param {number[]} starts each line's address, and then the end of the last */
function lineProgram(starts) {
  const rows = starts.slice(1).flatMap((next, index) => {
    const length = littleEndian(next - starts[index], 2);
    return [ADVANCE_LINE, index === 0 ? MAIN_LINE - 1 : 1, COPY, FIXED_ADVANCE_PC, ...length];
  });
  return [...SET_ADDRESS, ...littleEndian(starts[0], 8), ...rows, ...END_SEQUENCE];
}

/** The new table goes at the end of the file. @param {Uint8Array} file @param {Frame} frame @param {number[]} starts */
function withLineTable(file, { lineSection }, starts) {
  const view = new DataView(file.buffer, file.byteOffset);
  const old = view.getUint32(lineSection + SECTION_OFFSET_FIELD, true);
  const headerLength = view.getUint32(old + LINE_HEADER_LENGTH_FIELD, true);
  const header = file.subarray(old + 4, old + LINE_HEADER_LENGTH_FIELD + 4 + headerLength);
  const unit = [...header, ...lineProgram(starts)];
  const table = [...littleEndian(unit.length, 4), ...unit];
  const whole = new Uint8Array(file.length + table.length);
  whole.set(file);
  whole.set(table, file.length);
  const extent = [...littleEndian(file.length, 8), ...littleEndian(table.length, 8)];
  whole.set(extent, lineSection + SECTION_OFFSET_FIELD);
  return whole;
}

/** @param {Uint8Array} file @param {Frame} frame @param {number} end */
function shortenMain(file, frame, end) {
  file.fill(BREAKPOINT, end, frame.end);
  const view = new DataView(file.buffer, file.byteOffset);
  for (const offset of frame.lengthFields)
    view.setUint16(offset, view.getUint16(offset, true) - (frame.end - end), true);
}

/** @param {Frame} frame @param {Statement[]} statements @returns {Program} */
export function playgroundProgram(frame, statements) {
  const file = fromBase64(frame.executable);
  const starts = [...frame.lines];
  let address = starts[starts.length - 1];
  /** @param {number[]} code */
  const addLine = (code) => {
    file.set(code, address);
    address += code.length;
    starts.push(address);
  };
  for (const statement of statements) addLine(statementCode(statement, address, frame.entries));
  ENDING.forEach(addLine);
  shortenMain(file, frame, address);
  return {
    files: [{ name: FILE_NAME, bytes: fromText(programText(statements.map(statementText))) }],
    built: [{ name: 'playground', bytes: withLineTable(file, frame, starts) }],
  };
}
