// Characters that slides, word processors and input methods put in place of the ones that code needs.

/** @typedef {{line: number, column: number, character: string}} Sighting */

const DOUBLE_QUOTE = /[\u201c-\u201f\u2033\u00ab\u00bb]/;
const SINGLE_QUOTE = /[\u2018-\u201b\u2032\u00b4]/;

/** What each kind is called, and what to type instead. @type {[RegExp, string, string][]} */
const KINDS = [
  [DOUBLE_QUOTE, 'a curly quote', '"'],
  [SINGLE_QUOTE, 'a curly quote', "'"],
  [/[\u2010-\u2015\u2212]/, 'a typeset dash', '-'],
  [/\u2026/, 'an ellipsis', '...'],
  [/[\u00d7\u2217]/, 'a multiplication sign', '*'],
  [/\u2264/, 'a typeset sign', '<='],
  [/\u2265/, 'a typeset sign', '>='],
  [/\u2260/, 'a typeset sign', '!='],
  [/\u2192/, 'an arrow', '->'],
  [/\u037e/, 'a Greek question mark', ';'],
];
const FULL_WIDTH = /[\uff01-\uff20\uff3b-\uff3e\uff5b-\uff5e]/;
const NO_BREAK_SPACE = /[\u00a0\u2007\u202f]/;
const OTHER_SPACE = /[\u2000-\u200a\u2028\u2029\u205f\u3000]/;
// Not the joiners, which some scripts need in names.
const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u2060\ufeff]/;

// Where any character may stand. Each also matches when left open, so that no text is read twice.
// Numbers are here for the sake of C++'s 1'000.
const FREE_TEXT = [
  /\/\/(?:\\\n|[^\n])*/,
  /\/\*.*?(?:\*\/|$)/,
  /#[ \t]*(?:(?:error|warning|pragma)\b[^\n]*|include[ \t]*<[^>\n]*)/,
  /\b(?:u8|[uUL])?R"(?<fence>[^\s()\\]{0,16})\(.*?(?:\)\k<fence>"|$)/,
  /\b\d\w*(?:'\w+)+/,
  /"(?:[^"\\\n]|\\.)*(?:"|(?<openString>))/,
  /'(?:[^'\\\n]|\\.)*(?:'|(?<openCharacter>))/,
];
const TEXT_BLOCK = /"""(?:[^\\]|\\.)*?(?:"""|\\?$)/;
const HASH_COMMENT = /#[^\n]*/;

/** What it is and how to mend it, if it is a look-alike. @param {string} character */
export function describeLookAlike(character) {
  const code = `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  if (INVISIBLE.test(character))
    return { name: `an invisible character (${code})`, remedy: 'delete it' };
  const remedy = 'type a plain space in its place';
  if (NO_BREAK_SPACE.test(character)) return { name: `a no-break space (${code})`, remedy };
  if (OTHER_SPACE.test(character)) return { name: `a typeset space (${code})`, remedy };
  const [, name, plain] = FULL_WIDTH.test(character)
    ? [FULL_WIDTH, 'a full-width character', character.normalize('NFKC')]
    : (KINDS.find(([pattern]) => pattern.test(character)) ?? []);
  return name
    ? { name: `${name} (${character})`, remedy: `type ${plain} in its place` }
    : undefined;
}

/**
 * In a literal left open, an odd look-alike quote stays: it was meant to close it.
 * @param {string} part
 * @param {Record<string, string | undefined>} groups
 */
function blanked(part, { openString, openCharacter }) {
  const blank = part.replace(/[^\n]/g, ' ');
  if (openString === undefined && openCharacter === undefined) return blank;
  const quote = openString === undefined ? SINGLE_QUOTE : DOUBLE_QUOTE;
  const quotes = [...part.matchAll(new RegExp(quote, 'g'))];
  if (quotes.length % 2 === 0) return blank;
  const { index } = quotes[quotes.length - 1];
  return blank.slice(0, index) + part[index] + blank.slice(index + 1);
}

/**
 * Every character beyond ASCII that is outside comments and literals.
 * @param {string} text
 * @param {string} name the file's, for its language
 * @returns {Sighting[]}
 */
export function foreignCharacters(text, name) {
  const patterns = [
    ...(name.endsWith('.java') ? [TEXT_BLOCK] : []),
    ...(/\.s$/i.test(name) ? [HASH_COMMENT] : []),
    ...FREE_TEXT,
  ];
  const free = new RegExp(patterns.map(({ source }) => source).join('|'), 'gs');
  const code = text
    .replace(/\r\n?/g, '\n')
    .replace(free, (part, ...rest) => blanked(part, rest.at(-1)));
  return code.split('\n').flatMap((line, index) =>
    Array.from(line.matchAll(/\P{ASCII}/gu), (match) => ({
      line: index + 1,
      column: match.index + 1,
      character: match[0],
    })),
  );
}
