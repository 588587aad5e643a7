// Light or dark: as the attribute says, or else as the surrounding page's `color-scheme` does.
import { element } from '../ui/dom.js';

/**
 * Calls back now, and whenever the theme changes. The returned element must be in the shadow root:
 * its system colour follows the inherited scheme, and a transition on it tells when that changes.
 * @param {(theme: import('../types/scene.js').Theme) => void} onTheme
 * @param {AbortSignal} signal
 */
export function watchTheme(onTheme, signal) {
  const probe = element('div', { class: 'theme-probe' });
  const check = () => {
    const [red] = getComputedStyle(probe).color.match(/\d+/) ?? ['0'];
    onTheme(Number(red) > 127 ? 'dark' : 'light');
  };
  probe.addEventListener('transitionend', check, { signal });
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', check, { signal });
  return {
    probe,
    /** @param {string | undefined} theme the attribute */
    choose(theme) {
      probe.dataset.theme = theme ?? '';
      check();
    },
  };
}
