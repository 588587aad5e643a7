// Loads classic scripts that hand over one value, through an event on their own <script> element.

const EVENT = 'memwalk-provide';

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
    script.src = url;
    document.head.append(script);
  }).finally(() => script.remove());
}
