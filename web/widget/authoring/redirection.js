// What a shell would make of `<`, `>` and `|` among a program's arguments.
/** @import { ProgramFile } from '../../types/program.js' */
import { QUOTED } from '../../runtime/words.js';

/** Throws if the line asks a shell for what the page cannot do. @param {string} line @param {ProgramFile[]} files */
export function checkRedirection(line, files) {
  const bare = line.replace(QUOTED, (quoted) => quoted.replace(/[<>|]/g, '_'));
  const [, name] = /(?:^|\s)<\s*(.*?)\s*$/.exec(bare) ?? [];
  const [sign] = /[>|]/.exec(bare) ?? [];
  if (sign)
    throw new Error(
      `There is no shell here, so ${sign} cannot send the output elsewhere. To pass it to the program, write '${sign}'.`,
    );
  if (
    name !== undefined &&
    !files.some((file) => file.name === name.replace(/^(['"])(.*)\1$/, '$2'))
  )
    throw new Error(
      `To read input from a file, end the arguments with < and its name. There is no file named "${name}": add it with New file, or drop it here.`,
    );
}
