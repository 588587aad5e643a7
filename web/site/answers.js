// Whether what a reader typed or chose says the same as the run's answer.

export const NUMBER_WORDS =
  'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');

/** @type {Record<string, number>} */
const UNITS = { kb: 2 ** 10, kib: 2 ** 10, mb: 2 ** 20, mib: 2 ** 20, bit: 1 / 8, bits: 1 / 8 };
const NUMBER = /(?<![\w.])(-?(?:0x[\da-f]+\b|\d+(?:,\d{3})*(?:\.\d+)?|\.\d+))\s*([a-z]*)/g;
const HEDGE = /\b(not|or|than)\b|n't|[<>]/;
const PREAMBLE = /^(it(?: is|'s) |it prints |in |on |to |into )?(the |an? (?=\w{2})(?!and\b))?/;
/** @type {Record<string, string>} */
const SHORT_FORMS = { y: 'yes', n: 'no' };
// An address has more digits than any size or count in a lesson, and the picture shows its last few.
const ADDRESS = /^0x[\da-f]{7,}$/;
const FEWEST_DIGITS = 3;

/** Without case, quotes or a full stop. @param {string} text */
const plain = (text) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[−–]/g, '-')
    .replace(/’/g, "'")
    .replace(/^[\s`"'“‘]+|[\s`"'”.!]+$/g, '');

/** The one number that a text holds, with its unit applied. @param {string} text */
function numberIn(text) {
  const inDigits = text.replace(/^none$|\b[a-z]+\b/g, (word) => {
    const index = NUMBER_WORDS.indexOf(word === 'none' ? 'zero' : word);
    return index < 0 ? word : String(index);
  });
  const found = [...inDigits.matchAll(NUMBER)];
  if (found.length !== 1 || HEDGE.test(text)) return undefined;
  const [, digits, unit] = found[0];
  const size = Number(digits.replace(/^-|,/g, '')) * (Object.hasOwn(UNITS, unit) ? UNITS[unit] : 1);
  return digits.startsWith('-') ? -size : size;
}

/** @param {string} given @param {string} wanted in hexadecimal */
function hasItsDigits(given, wanted) {
  const digits = given.replace(/^(at )?(0x)?(\.{2,})?|\s/g, '');
  if (ADDRESS.test(wanted)) return digits.length >= FEWEST_DIGITS && wanted.endsWith(digits);
  // Without a letter among them, they would be taken for decimal.
  return /[a-f]/.test(digits) && wanted === `0x${digits}`;
}

/** "read only" is "read-only", and "a and b" is "a,b". @param {string} text */
const wordsOf = (text) =>
  text
    .replace(PREAMBLE, '')
    .replace(/\s*(,\s*and\b|,|\band\b)\s*/g, ' ')
    .replace(/(?<=\p{L})[\s-]+(?=\p{L})/gu, '')
    .replace(/\s*([^\s\p{L}\p{N}])\s*/gu, '$1')
    .replace(/\s+/g, ' ');

/** @param {string} prediction @param {string} answer */
export function isRight(prediction, answer) {
  const [given, wanted] = [prediction, answer].map(plain);
  if (given === '' || wanted === '') return prediction.trim() === answer;
  if (/^-?(0x[\da-f]+|\d+(\.\d+)?)$/.test(wanted))
    return numberIn(given) === numberIn(wanted) || hasItsDigits(given, wanted);
  return wordsOf(given) === wordsOf(wanted) || SHORT_FORMS[given] === wanted;
}
