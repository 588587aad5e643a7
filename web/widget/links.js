// Links. Their parameters are `v`, the format's version, and the element's attributes. Two of those
// hold what a page would not write by hand:
//   typed    what was typed for stdin, as a JSON array
//   program  a stored program, as gzip in base64url. It comes last, so that a cut shows.
/** @import { Program } from '../types/program.js' */
/** @import { Attributes } from './store/settings.js' */
import { gzipSync } from 'fflate';
import { fromBase64, fromText, toBase64, toText } from '../runtime/bytes.js';
import { decodeProgram, encodeProgram } from '../runtime/program.js';
import { inflate } from './network/gzip.js';
import { ATTRIBUTES } from './store/settings.js';

/** @typedef {{program?: Program, typed?: (string | null)[]}} Cargo */

// Firefox and Chromium open URLs of 1 and 2 MiB.
const LONGEST_LINK = 1_000_000;
const BIGGEST_PROGRAM = 32 * 1024 * 1024;
const CUT_OFF = 'This link is cut off or damaged. Ask for the whole of it.';

/** Not CompressionStream, which in Safari 16.4 cuts its output short (WebKit bug 254021). @param {Uint8Array} bytes */
const compress = (bytes) => gzipSync(bytes, { mtime: 0 });

/** @param {Cargo} cargo @returns {Promise<Attributes>} */
async function pack({ program, typed = [] }) {
  const gzip = program && (await compress(fromText(JSON.stringify(encodeProgram(program)))));
  return {
    typed: typed.length > 0 ? JSON.stringify(typed) : undefined,
    program: gzip && toBase64(gzip).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', ''),
  };
}

/** @param {Attributes} attributes @returns {Promise<Cargo>} */
export async function unpack({ program, typed: typedText = '[]' }) {
  let stored;
  let typed;
  try {
    typed = JSON.parse(typedText).map((/** @type {unknown} */ text) =>
      text === null ? null : String(text),
    );
    if (program === undefined) return { typed };
    const gzip = fromBase64(program.replaceAll('-', '+').replaceAll('_', '/'));
    stored = JSON.parse(toText(await inflate(gzip, BIGGEST_PROGRAM)));
  } catch (error) {
    throw new Error(error instanceof RangeError ? 'The program in this link is too big.' : CUT_OFF);
  }
  return { typed, program: decodeProgram(stored) };
}

/** Returns the fragment, without its "#". Throws a RangeError if it is too long. @param {Cargo & {attributes: Attributes}} link */
export async function writeLink({ attributes: { src, ...rest }, ...cargo }) {
  const parameters = new URLSearchParams({ v: '1' });
  const { typed, program } = await pack(cargo);
  for (const [name, value] of Object.entries({ ...rest, typed, src, program }))
    if (value !== undefined) parameters.set(name, value);
  const fragment = parameters.toString();
  if (fragment.length > LONGEST_LINK)
    throw new RangeError(
      'This program is too big for a link, which holds about 700 KB compressed.',
    );
  return fragment;
}

/** @param {{search: string, hash: string}} url @returns {Attributes} */
export function linkAttributes({ search, hash }) {
  const parameters = new URLSearchParams(`${search.slice(1)}&${hash.slice(1)}`);
  return Object.fromEntries([...parameters].filter(([name]) => ATTRIBUTES.includes(name)));
}

/** Only a link from Share has one. @param {{hash: string}} url */
export const versionOf = ({ hash }) => new URLSearchParams(hash.slice(1)).get('v') ?? undefined;

/** Whether a URL says anything to the element, unlike a plain anchor. @param {{search: string, hash: string}} url */
export const isLink = (url) =>
  versionOf(url) !== undefined || Object.keys(linkAttributes(url)).length > 0;

/** @param {{search: string, hash: string}} url */
export async function readLink(url) {
  const { program, typed, ...attributes } = linkAttributes(url);
  const { src, mode } = attributes;
  const version = versionOf(url);
  if (Number(version) > 1) throw new Error('This link was made by a newer version of memwalk.');
  if (version !== undefined && program === undefined && !src && !mode) throw new Error(CUT_OFF);
  return { attributes, ...(await unpack({ program, typed })) };
}
