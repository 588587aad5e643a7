// Compiler flags and arguments are typed on one line, and quoted as in a shell. Nothing is expanded.

const WORD = /(?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+|(\S)/gs;
export const QUOTED = /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/gs;

/** @param {string} line */
export function splitWords(line) {
  return Array.from(line.matchAll(WORD), ([word, stray]) => {
    if (stray)
      throw new Error(`A ${stray === '\\' ? 'backslash' : 'quote'} is left open in: ${line}`);
    return word.replace(
      QUOTED,
      (_, escaped, single, double) => escaped ?? single ?? double.replace(/\\(["\\])/g, '$1'),
    );
  });
}

/** The inverse of splitWords. @param {string[]} words */
export function joinWords(words) {
  return words
    .map((word) => (/^[^\s'"\\>|]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ');
}
