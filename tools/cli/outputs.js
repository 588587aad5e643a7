// A slip after -o must not cost anyone a file.
import { fstatSync, readFileSync, realpathSync } from 'node:fs';
import { CODE } from './guest-names.js';
import { isSameFile, statusOf } from './host-files.js';

/** @param {string} output @param {string} reason */
const refusal = (output, reason) =>
  new Error(`${output} ${reason}, so it was not replaced: name another output`);

/** Nothing is lost by writing to a device, or to an empty or missing file. @param {string} path */
function holdsData(path) {
  const status = statusOf(path);
  return Boolean(status?.isFile() && status.size > 0);
}

/** @param {string} output @param {string[]} inputs */
function checkIsNoInput(output, inputs) {
  if (!statusOf(output)?.isFile()) return;
  const input = inputs.find((path) => isSameFile(path, output));
  if (input) throw refusal(output, `is the input ${input}`);
  if (isSameFile(output, fstatSync(0, { bigint: true })))
    throw refusal(output, 'is the standard input');
}

/** A picture replaces only a picture. @param {string} output @param {string[]} inputs */
export function checkPictureOutput(output, inputs) {
  checkIsNoInput(output, inputs);
  if (!holdsData(output) || /\.svg$/i.test(realpathSync(output))) return;
  if (!/^(<\?xml[^>]*>\s*)?<svg\b/.test(readFileSync(output, 'latin1')))
    throw refusal(output, 'is not an SVG picture');
}

/**
 * `cc -o main.c util.c` is a slip too. Only -E and -S are meant to write source.
 * @param {string} output
 * @param {string[]} inputs
 * @param {string[]} words gcc's arguments
 */
export function checkCompilerOutput(output, inputs, words) {
  checkIsNoInput(output, inputs);
  if (!holdsData(output) || words.includes('-E')) return;
  const name = realpathSync(output);
  const isAssembly = name.endsWith('.s') && words.some((word) => /^-(S$|-?save-temps)/.test(word));
  if (!isAssembly && (CODE.test(name) || name.endsWith('.java')))
    throw refusal(output, 'is a source file');
}
