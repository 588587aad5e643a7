// memwalk.js: defines <mem-walk>. All else loads on demand, from the folder that this script is in.
import { MemWalk } from './element.js';
import { Downloads } from './network/downloads.js';

// A module script has no currentScript.
const script = /** @type {HTMLScriptElement | null} */ (
  document.currentScript ?? document.querySelector('script[src*="memwalk.js"]')
);

if (!customElements.get('mem-walk')) {
  MemWalk.downloads = new Downloads(new URL('.', script?.src || document.baseURI).href);
  customElements.define('mem-walk', MemWalk);
}
