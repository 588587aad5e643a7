// One constructed style sheet for all elements. Unlike a <style>, it needs no leave from a CSP.

import { FONT_FAMILY, PALETTES } from '../../stage/paint/palette.js';
import base from './base.css';
import code from './code.css';
import controls from './controls.css';
import layout from './layout.css';
import panels from './panels.css';

// The chrome takes its colours from the picture's palette.
const THEMES = Object.entries(PALETTES).map(
  ([theme, palette]) => `.workbench[data-theme='${theme}'] {
    color-scheme: ${theme}; --mw-mono: ${FONT_FAMILY};
    --mw-bg: ${palette.paper}; --mw-panel: ${palette.wash}; --mw-hover: ${palette.grey};
    --mw-text: ${palette.ink}; --mw-muted: ${palette.faint}; --mw-line: ${palette.rule};
    --mw-accent: ${palette.accent}; --mw-accent-text: ${palette.paper}; --mw-changed: ${palette.changed};
    --mw-danger: ${palette.danger}; --mw-danger-bg: ${palette.dangerWash};
    --mw-warning: ${palette.link}; --mw-warning-bg: ${palette.freeWash}; --mw-keyword: ${palette.chosen};
  }`,
);

/** @type {CSSStyleSheet | undefined} */
let sheet;

export function styleSheet() {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync([...THEMES, base, controls, panels, code, layout].join('\n'));
  }
  return sheet;
}
