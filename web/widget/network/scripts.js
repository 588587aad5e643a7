// Loads classic scripts that hand over one value, through an event on their own <script> element.
// This is also part of memwalk.js, so what runs at its top level must suit the oldest browsers.

const EVENT = 'memwalk-provide';
// A Content Security Policy that let this script in by a nonce lets in the ones that it loads.
const NONCE = typeof document === 'undefined' ? undefined : document.currentScript?.nonce;

/** The data files of a site that are also there as scripts, with ".js" added to the name. */
export const HAS_SCRIPT_COPY = /\.(bin|json)$/;

/** For a script to call while it loads. @param {unknown} detail */
export function provide(detail) {
  document.currentScript?.dispatchEvent(new CustomEvent(EVENT, { detail }));
}

/** @param {string} text */
export function scriptThatProvides(text) {
  return `document.currentScript.dispatchEvent(new CustomEvent("${EVENT}",{detail:${JSON.stringify(text)}}));\n`;
}

/** @param {string} url @returns {Promise<any>} what the script provides */
export function loadScript(url) {
  const script = document.createElement('script');
  return new Promise((resolve, reject) => {
    script.addEventListener(EVENT, (event) => resolve(/** @type {CustomEvent} */ (event).detail));
    script.onerror = () => reject(new Error('it could not be reached'));
    script.onload = () => reject(new Error('it is damaged'));
    script.nonce = NONCE ?? '';
    script.src = url;
    document.head.append(script);
  }).finally(() => script.remove());
}

/** A tag cannot ask the cache to check with the server, so this asks for a new URL. @param {string} url */
export const loadFreshScript = (url) => loadScript(`${url}?${Date.now()}`);

/** @param {string} base @returns {Promise<string>} the script of the site's release, within `base` */
export const currentRelease = (base) => loadFreshScript(`${base}release.js`);
