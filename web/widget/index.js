// A release's script: the working element, for memwalk.js to put in the place of its shell.
import { MemWalk } from './element.js';
import { Downloads } from './network/downloads.js';
import { provide } from './network/scripts.js';

/** @param {import('../types/release.js').Parts} parts */
export function provideElement(parts) {
  const { src } = /** @type {HTMLScriptElement} */ (document.currentScript);
  /** @type {import('../types/release.js').Install} */
  const install = ({ Shell, base }) => {
    MemWalk.downloads = new Downloads(base, { url: src, ...parts });
    const unheard = MemWalk.observedAttributes.filter(
      (name) => !Shell.observedAttributes?.includes(name),
    );
    const upgrade = upgraderFrom(Shell);
    return (element) => observeAttributes(upgrade(element), unheard);
  };
  provide(install);
}

/**
 * A tag can be defined only once, so this does by hand what the browser does to upgrade an element:
 * it swaps the prototype, and runs the constructor with a `super()` that returns the element.
 * @param {CustomElementConstructor} Shell
 */
function upgraderFrom(Shell) {
  /** @type {HTMLElement} */
  let upgrading;
  Object.setPrototypeOf(MemWalk.prototype, Shell.prototype);
  Object.setPrototypeOf(MemWalk, function existingElement() {
    return upgrading;
  });
  return (/** @type {HTMLElement} */ element) => {
    upgrading = Object.setPrototypeOf(element, MemWalk.prototype);
    return new MemWalk();
  };
}

/** For attributes that are newer than the cached memwalk.js. @param {MemWalk} element @param {string[]} names */
function observeAttributes(element, names) {
  if (names.length === 0) return;
  new MutationObserver((records) => {
    for (const { attributeName, oldValue } of records) {
      const name = String(attributeName);
      element.attributeChangedCallback(name, oldValue, element.getAttribute(name));
    }
  }).observe(element, { attributeFilter: names, attributeOldValue: true });
}
