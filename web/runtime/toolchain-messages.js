// Reads what gcc, as and ld print, and finds the places that they speak of.
import { toText } from './bytes.js';
import { PROGRAM_FOLDER } from './program.js';

/** @typedef {import('../types/program.js').Diagnostic} Diagnostic */

// Indented lines quote the source, which may hold anything.
const FROM_COMPILER =
  /^(?<file>\S.*?)(?::(?<line>\d+))?(?::(?<column>\d+))?: (?<severity>fatal error|error|warning|note|sorry, unimplemented): (?<message>.*)$/i;
const INSTANTIATED =
  /^(?<file>\S.*?):(?<line>\d+):(?<column>\d+): +(?<message>required from here)$/;
const LINKER_NAME = /^(\/usr\/bin\/ld: )+/;
const LINKER_PLACE =
  /^(?:\S+\.o:)?(?:(?<file>.+?):(?<line>\d+)(?: \(discriminator \d+\))?|.*?\([.\w]+\+0x[\da-f]+\)): (?<message>.*)$/;
const LINKER_CONTEXT = /: in function `.*':$/;
const LINKER_SUMMARY = /^collect2: error: ld returned/;

/**
 * @param {string} messages gcc's stderr, with columns in bytes
 * @param {import('../types/program.js').ProgramFile[]} files
 * @returns {Diagnostic[]} with columns in the UTF-16 units of the decoded line
 */
export function parseDiagnostics(messages, files) {
  const found = [];
  let inLinker = false;
  for (const text of messages.split('\n')) {
    inLinker ||= LINKER_NAME.test(text);
    if (LINKER_SUMMARY.test(text) || LINKER_CONTEXT.test(text)) continue;
    const fields = inLinker ? readLinkerLine(text) : readCompilerLine(text);
    if (fields?.message) found.push(toDiagnostic(fields, files));
  }
  return found;
}

/** @param {string} text @returns {Record<string, string> | undefined} */
function readCompilerLine(text) {
  const instantiated = INSTANTIATED.exec(text)?.groups;
  return instantiated ? { ...instantiated, severity: 'note' } : FROM_COMPILER.exec(text)?.groups;
}

/** @param {string} text @returns {Record<string, string>} */
function readLinkerLine(text) {
  const rest = text.replace(LINKER_NAME, '').replaceAll(`${PROGRAM_FOLDER}/`, '');
  const fields = LINKER_PLACE.exec(rest)?.groups ?? { message: rest };
  const [, severity = 'error', message] =
    /^(?:(warning|note): )?(.*)$/is.exec(fields.message) ?? [];
  return { ...fields, severity, message: message.replace(/\/tmp\/cc\w+\.o:/g, '') };
}

/**
 * @param {Record<string, string>} fields
 * @param {import('../types/program.js').ProgramFile[]} files
 * @returns {Diagnostic}
 */
function toDiagnostic(fields, files) {
  const line = Number(fields.line ?? 0);
  const file = line ? normalise(fields.file) : '';
  const bytes = files.find(({ name }) => name === file)?.bytes;
  const column = Number(fields.column ?? 0);
  const word = fields.severity.toLowerCase();
  return {
    file,
    line,
    column: bytes && column ? characterColumn(bytes, line, column) : column,
    severity: word === 'warning' || word === 'note' ? word : 'error',
    message: fields.message,
  };
}

/** gcc names a header by the way that led to it, such as "src/../list.h". @param {string} path */
function normalise(path) {
  const parts = [];
  for (const part of path.split('/')) {
    if (part === '..' && parts.length > 0) parts.pop();
    else if (part !== '.') parts.push(part);
  }
  return parts.join('/');
}

/** @param {Uint8Array} bytes @param {number} line @param {number} column in bytes */
function characterColumn(bytes, line, column) {
  const text = toText(bytes).split(/\r\n?|\n/, line)[line - 1] ?? '';
  return new TextEncoder().encodeInto(text, new Uint8Array(column - 1)).read + 1;
}
