// A wrong encoding or a look-alike character draws pages of errors that never name it. These
// functions say the cause in their place, and only where the compiler did object.
import { toText } from './bytes.js';
import { isUtf8, NOT_UTF8, wideEncodingFault } from './encodings.js';
import { describeLookAlike, foreignCharacters } from './look-alikes.js';

/** @typedef {import('../types/program.js').Diagnostic} Diagnostic */
/** @typedef {import('../types/program.js').ProgramFile} ProgramFile */
/** @typedef {{messages: string, diagnostics: Diagnostic[]}} Cause */
/** `kind` is the same for faults that one sentence can speak for. @typedef {Diagnostic & {kind: string}} Fault */

const MOST_LINES_LISTED = 5;

/**
 * @param {ProgramFile[]} files
 * @param {Diagnostic[]} diagnostics the compiler's
 * @returns {Cause | undefined} a sentence for each kind of fault in a file, and a mark for each line
 */
export function mistypedSources(files, diagnostics) {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length === 0) return undefined;
  const faults = files
    .filter(({ name }) => diagnostics.some(({ file }) => file === name))
    .map((file) => faultsIn(file, errors));
  if (faults.flat().length === 0) return undefined;
  return {
    messages: faults.flatMap(sentencesFor).join(''),
    diagnostics: faults.flat().map(({ kind: _, ...diagnostic }) => diagnostic),
  };
}

/** @param {ProgramFile} source @param {Diagnostic[]} errors @returns {Fault[]} */
function faultsIn({ name: file, bytes }, errors) {
  const severity = 'error';
  const wide = wideEncodingFault(bytes);
  if (wide) return [{ file, line: 1, column: 1, severity, message: wide, kind: wide }];
  const refused = new Set(errors.filter((error) => error.file === file).map(({ line }) => line));
  /** @type {Map<string, Fault>} */
  const faults = new Map();
  for (const { line, column, character } of suspectsIn(file, bytes)) {
    const { kind, message } = refused.has(line) ? (explain(character) ?? {}) : {};
    if (kind && message && !faults.has(`${line} ${kind}`))
      faults.set(`${line} ${kind}`, { file, line, column, severity, message, kind });
  }
  return [...faults.values()];
}

/** A byte that is not UTF-8 is given as U+FFFD. @param {string} name @param {Uint8Array} bytes */
function suspectsIn(name, bytes) {
  const text = toText(bytes);
  const inCode = foreignCharacters(text, name);
  if (isUtf8(bytes)) return inCode.filter(({ character }) => character !== '\ufffd');
  if (!name.endsWith('.java')) return inCode;
  // gcc passes such bytes in strings and comments through. javac refuses them anywhere.
  return text
    .split(/\r\n?|\n/)
    .map((line, index) => ({
      line: index + 1,
      column: line.indexOf('\ufffd') + 1,
      character: '\ufffd',
    }))
    .filter(({ column }) => column > 0);
}

/** @param {string} character */
function explain(character) {
  if (character === '\ufffd') return { kind: NOT_UTF8, message: NOT_UTF8 };
  const { name, remedy } = describeLookAlike(character) ?? {};
  if (!name) return undefined;
  return { kind: name.replace(/ \(.+\)$/s, ''), message: `this line has ${name}: ${remedy}` };
}

/** @param {Fault[]} faults of one file */
function sentencesFor(faults) {
  return [...new Set(faults.map(({ kind }) => kind))].map((kind) => {
    const [{ file, line, column, message }, ...rest] = faults.filter(
      (fault) => fault.kind === kind,
    );
    return `${file}:${line}:${column}: error: ${message}${likewise(rest)}\n`;
  });
}

/** @param {Fault[]} faults */
function likewise(faults) {
  if (faults.length === 0) return '';
  if (faults.length > MOST_LINES_LISTED) return ` (likewise on ${faults.length} more lines)`;
  const lines = faults.map(({ line }) => line);
  return ` (likewise on line${lines.length > 1 ? 's' : ''} ${lines.join(', ')})`;
}

/**
 * gcc takes a flag that begins with a typeset dash or quote for a missing file.
 * @param {string[]} flags
 * @param {string} messages gcc's
 * @returns {Cause | undefined}
 */
export function mistypedFlags(flags, messages) {
  for (const flag of flags) {
    const { name, remedy } = describeLookAlike(flag.charAt(0)) ?? {};
    if (!name || !messages.includes(flag)) continue;
    const message = `the flag ${flag} begins with ${name}: ${remedy}`;
    return {
      messages: `error: ${message}\n`,
      diagnostics: [{ file: '', line: 0, column: 0, severity: 'error', message }],
    };
  }
  return undefined;
}
