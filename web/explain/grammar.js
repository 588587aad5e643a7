// Joining words into sentences.
import { grouped } from '../ui/wording.js';

const MOST_LISTED = 3;

/** "a, b and c". @param {string[]} parts */
export const joined = (parts) =>
  parts.length > 1 ? `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}` : (parts[0] ?? '');

/** "a, b and c", or "a, b, c and 4 more". @param {string[]} parts */
export function listed(parts) {
  const extra = parts.length - MOST_LISTED;
  return joined(extra > 0 ? [...parts.slice(0, MOST_LISTED), `${grouped(extra)} more`] : parts);
}

// A variable called `a` or `line` is followed by its verb.
const COMMON_START =
  /^(the|an?|another|line|thread|element|in) (?!(is|was|were|and|of|changed|now|still|gained|lost|returned) )/;

/** A name keeps its case at the start of a sentence. @param {string} text */
export function sentence(text) {
  const begun = text.replace(COMMON_START, capitalised);
  return !begun || /[.!?]$/.test(begun) ? begun : `${begun}.`;
}

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "an 80-byte chunk", "an int", "a unique_ptr". @param {string} words */
export function withArticle(words) {
  const beginsWithVowel = /^(8|1[18](,\d{3})*(?![\d,])|[aeio]|u(?!ni[^n]|se|ti|int))/i.test(words);
  return `${beginsWithVowel ? 'an' : 'a'} ${words}`;
}

/** @param {string} text @param {number} longest */
export function clipped(text, longest) {
  if (text.length <= longest) return text;
  const kept = [...text].slice(0, longest - 1).join('');
  return text.startsWith('"') ? `${kept.replace(/\\+[0-7]*$/, '')}…"` : `${kept}…`;
}
