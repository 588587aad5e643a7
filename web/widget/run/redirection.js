// Arguments that end in `< FILE` give that file as stdin, as in a shell.
/** @import { Program } from '../../types/program.js' */
import { toText } from '../../runtime/bytes.js';

/** @param {Program} program @returns {Program} */
export function withRedirection(program) {
  const words = program.arguments ?? [];
  const at = words.findLastIndex((word) => word.startsWith('<'));
  const name = words.slice(at).join('').slice(1);
  const file =
    at >= 0 && words.length - at <= 2 && program.files.find((each) => each.name === name);
  return file ? { ...program, arguments: words.slice(0, at), input: toText(file.bytes) } : program;
}
