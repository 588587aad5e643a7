// A short name for a text. It tells versions apart, and is no defence against forgery.

/** @param {string} text */
export function shortHash(text) {
  let hash = 0;
  for (let index = 0; index < text.length; index++)
    hash = (Math.imul(hash, 31) + text.charCodeAt(index)) >>> 0;
  return `${text.length}-${hash.toString(36)}`;
}
