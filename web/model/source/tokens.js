// Just enough reading of C, C++ and Java to see names, brackets and braces.

/** @typedef {{text: string, line: number, start: number}} Token */

const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|^[ \t]*#.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\p{L}_$][\p{L}\p{N}_$]*|\d[\w.]*|->|\+\+|--|>>>?|<<|&&|\|\||[-+*/%=!<>]=|\S|\n/gmu;

/** Without comments and preprocessor lines. @param {string} source @returns {Token[]} */
export function tokensOf(source) {
  const tokens = [];
  let line = 1;
  for (const { 0: text, index: start } of source.matchAll(TOKEN)) {
    if (/^(\n|\/[/*]|\s*#)/.test(text)) line += text.split('\n').length - 1;
    else tokens.push({ text, line, start });
  }
  return tokens;
}

/** @param {Pick<Token, 'text'> | undefined} token */
export const isName = (token) => /^[\p{L}_$]/u.test(token?.text ?? '');

/** @type {Record<string, string>} */
const PARTNERS = { '(': ')', '[': ']', '{': '}', ')': '(', ']': '[', '}': '{' };

/** The position of the bracket that matches the one at `at`, or -1. @param {Token[]} tokens @param {number} at */
export function partnerOf(tokens, at) {
  const { text } = tokens[at];
  const direction = '([{'.includes(text) ? 1 : -1;
  for (let i = at, depth = 0; i >= 0 && i < tokens.length; i += direction) {
    if (tokens[i].text === text) depth++;
    else if (tokens[i].text === PARTNERS[text] && --depth === 0) return i;
  }
  return -1;
}

/** Whether a brace opens a function, and not a class or a namespace. @param {Token[]} tokens @param {number} at */
function opensFunction(tokens, at) {
  for (let i = at - 1; i >= 0 && !/^[;{}]$/.test(tokens[i].text); i--)
    if (tokens[i].text === ')') return true;
  return false;
}

/** The bodies of the outermost functions. @param {Token[]} tokens @returns {Token[][]} */
export function functionBodies(tokens) {
  const bodies = [];
  for (let i = 0; i < tokens.length; i++) {
    if (tokens[i].text !== '{' || !opensFunction(tokens, i)) continue;
    const end = partnerOf(tokens, i);
    if (end < 0) break;
    bodies.push(tokens.slice(i, end + 1));
    i = end;
  }
  return bodies;
}
