// Links. Their parameters are the element's attributes, and these three:
//   v        the format's version
//   typed    what was typed for stdin, as a JSON array
//   program  a stored program, as gzip in base64url. It comes last, so that a cut shows.
import { fromBase64, fromText, toBase64, toText } from '../runtime/bytes.js';
import { decodeProgram, encodeProgram } from '../runtime/program.js';
import { compress, inflate } from './network/gzip.js';
import { ATTRIBUTES } from './settings.js';

/**
 * @typedef {object} Link
 * @property {import('./settings.js').Attributes} attributes
 * @property {import('../types/program.js').Program} [program]
 * @property {(string | null)[]} [typed]
 */

// Firefox and Chromium open URLs of 1 and 2 MiB.
const LONGEST_LINK = 1_000_000;
const BIGGEST_PROGRAM = 32 * 1024 * 1024;
const CUT_OFF = 'This link is cut off or damaged. Ask for the whole of it.';

/** Returns the fragment, without its "#". @param {Link} link */
export async function writeLink({ attributes, program, typed = [] }) {
  const parameters = new URLSearchParams({ v: '1' });
  const { src, ...rest } = attributes;
  for (const [name, value] of Object.entries(rest))
    if (value !== undefined) parameters.set(name, value);
  if (typed.length > 0) parameters.set('typed', JSON.stringify(typed));
  if (src !== undefined) parameters.set('src', src);
  if (program) {
    const base64 = toBase64(await compress(fromText(JSON.stringify(encodeProgram(program)))));
    parameters.set('program', base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', ''));
  }
  const fragment = parameters.toString();
  if (fragment.length > LONGEST_LINK)
    throw new Error('This program is too big for a link, which holds about 700 KB compressed.');
  return fragment;
}

/** @param {{search: string, hash: string}} url */
const parametersOf = ({ search, hash }) =>
  new URLSearchParams(`${search.slice(1)}&${hash.slice(1)}`);

/** @param {{search: string, hash: string}} url @returns {import('./settings.js').Attributes} */
export function linkAttributes(url) {
  return Object.fromEntries([...parametersOf(url)].filter(([name]) => ATTRIBUTES.includes(name)));
}

/** Whether a URL says anything to the element, unlike a plain anchor. @param {{search: string, hash: string}} url */
export function isLink(url) {
  return (
    new URLSearchParams(url.hash.slice(1)).has('v') ||
    parametersOf(url).has('program') ||
    Object.keys(linkAttributes(url)).length > 0
  );
}

/** @param {{search: string, hash: string}} url @returns {Promise<Link>} */
export async function readLink(url) {
  const parameters = parametersOf(url);
  const attributes = linkAttributes(url);
  const version = new URLSearchParams(url.hash.slice(1)).get('v');
  const packed = parameters.get('program');
  if (Number(version) > 1) throw new Error('This link was made by a newer version of memwalk.');
  if (version !== null && packed === null && !attributes.src && !attributes.mode)
    throw new Error(CUT_OFF);
  let stored;
  let typed;
  try {
    typed = JSON.parse(parameters.get('typed') ?? '[]').map((/** @type {unknown} */ text) =>
      text === null ? null : String(text),
    );
    if (packed === null) return { attributes, typed };
    const gzip = fromBase64(packed.replaceAll('-', '+').replaceAll('_', '/'));
    stored = JSON.parse(toText(await inflate(gzip, BIGGEST_PROGRAM)));
  } catch (error) {
    throw new Error(error instanceof RangeError ? 'The program in this link is too big.' : CUT_OFF);
  }
  return { attributes, typed, program: decodeProgram(stored) };
}
