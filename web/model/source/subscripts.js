// Which variables a function uses to index which sequences.
/** @import { Token } from './tokens.js' */
import { functionBodies, isName, partnerOf, tokensOf } from './tokens.js';

/**
 * Names from a variable down through its fields. A nested path is a subscript on the way, as in
 * `grid[r][c]`; it is empty if that subscript is no plain variable.
 * @typedef {(string | string[])[]} Path
 */

/** @typedef {{sequence: Path, index: string[]}} Subscript `index` is empty if it is no plain variable */

const INDEXING_METHODS = new Set(['at', 'get', 'set', 'charAt', 'setCharAt']);
const isMemberMark = (/** @type {Token | undefined} */ token) =>
  /^(\.|->)$/.test(token?.text ?? '');

/** The one variable in `i`, `s->top++` or `j + 1`. @param {Token[]} tokens @returns {string[]} */
function variableIn(tokens) {
  const text = tokens.map((token) => token.text).join(' ');
  const found =
    /^(?:(?:\+\+|--) )?((?:[^\s\d]\S* (?:\.|->) )*[^\s\d]\S*)(?: (?:\+\+|--|[-+] \d+))?$/.exec(
      text,
    );
  const names = found?.[1].split(/ (?:\.|->) /) ?? [];
  return names.every((name) => isName({ text: name })) ? names : [];
}

/** Where the subscript that opens at `at` has its sequence's last token, or -1. @param {Token[]} tokens @param {number} at */
function sequenceEnd(tokens, at) {
  if (tokens[at].text === '[') return at - 1;
  const isCall = tokens[at].text === '(' && INDEXING_METHODS.has(tokens[at - 1]?.text);
  return isCall && isMemberMark(tokens[at - 2]) ? at - 3 : -1;
}

/** @param {Token[]} tokens @param {number} open */
function indexAt(tokens, open) {
  const inside = tokens.slice(open + 1, Math.max(open, partnerOf(tokens, open)));
  const comma = inside.findIndex(({ text }) => text === ',');
  return variableIn(comma < 0 ? inside : inside.slice(0, comma));
}

/** The path that ends at `end`. @param {Token[]} tokens @param {number} end @returns {Path | undefined} */
function pathTo(tokens, end) {
  const token = tokens[end];
  if (token?.text === ']' || token?.text === ')') {
    const open = partnerOf(tokens, end);
    const outer = open > 0 ? pathTo(tokens, sequenceEnd(tokens, open)) : undefined;
    return outer && [...outer, indexAt(tokens, open)];
  }
  if (!isName(token)) return undefined;
  if (!isMemberMark(tokens[end - 1])) return [token.text];
  const outer = pathTo(tokens, end - 2);
  return outer && [...outer, token.text];
}

/** `int a[n]` and `new int[n]` give a length. @param {Token[]} tokens @param {number} at @param {Path} path */
function isDeclaration(tokens, at, path) {
  if (typeof path[0] !== 'string' || path.slice(1).some((step) => typeof step === 'string'))
    return false;
  let start = at - 1;
  while (tokens[start].text === ']') start = partnerOf(tokens, start) - 1;
  const before = tokens[start - 1];
  return isName(before) && !/^(return|else|do|case|delete)$/.test(before.text);
}

/**
 * Pairs of variables that walk the same sequence: `lo` and `hi` in `mid = (lo + hi) / 2`, and
 * `best` in `best = i`.
 * @param {Token[]} tokens
 * @returns {[string, string][]} the second indexes whatever the first does
 */
function companions(tokens) {
  return tokens.flatMap((token, at) => {
    if (token.text !== '=' || !isName(tokens[at - 1]) || isMemberMark(tokens[at - 2])) return [];
    const end = tokens.findIndex(({ text }, i) => i > at && /^[;,]$/.test(text));
    const value = tokens.slice(at + 1, Math.max(at, end));
    const assigned = tokens[at - 1].text;
    const names = [...new Set(value.filter(isName).map(({ text }) => text))];
    const isHalved = /(\/ 2|>>>? 1)( \))?$/.test(value.map(({ text }) => text).join(' '));
    const isArithmetic = value.every(
      (each) => isName(each) || /^([-+/()]|>>>?|\d+)$/.test(each.text),
    );
    if (isHalved && isArithmetic && names.length === 2)
      return names.map((name) => /** @type {[string, string]} */ ([assigned, name]));
    return value.length === 1 && names.length === 1 ? [[names[0], assigned]] : [];
  });
}

/** @param {Token[]} body @returns {Subscript[]} */
function subscriptsIn(body) {
  const direct = body.flatMap((_, at) => {
    const sequence = pathTo(body, sequenceEnd(body, at));
    if (!sequence || (body[at].text === '[' && isDeclaration(body, at, sequence))) return [];
    return [{ sequence, index: indexAt(body, at) }];
  });
  const indirect = companions(body).flatMap(([known, other]) =>
    direct
      .filter(({ index }) => String(index) === known)
      .map(({ sequence }) => ({ sequence, index: [other] })),
  );
  return [
    ...new Map([...direct, ...indirect].map((each) => [JSON.stringify(each), each])).values(),
  ];
}

// Enough for the files of one program; an edit replaces them one by one.
const MOST_FILES = 32;
/** @type {Map<string, {from: number, to: number, body: Token[], subscripts?: Subscript[]}[]>} */
const functionsBySource = new Map();

/** The subscripts of the function around a line. @param {string} source @param {number} line */
export function subscriptsAround(source, line) {
  if (!functionsBySource.has(source)) {
    if (functionsBySource.size >= MOST_FILES) functionsBySource.clear();
    const bodies = functionBodies(tokensOf(source));
    const spans = bodies.map((body) => ({
      from: body[0].line,
      to: body[body.length - 1].line,
      body,
    }));
    functionsBySource.set(source, spans);
  }
  const found = functionsBySource.get(source)?.find(({ from, to }) => from <= line && line <= to);
  if (!found) return [];
  found.subscripts ??= subscriptsIn(found.body);
  return found.subscripts;
}
