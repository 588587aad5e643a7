import { FONT_FAMILY, PALETTES } from './paint/palette.js';

const themes = Object.entries(PALETTES).map(([theme, palette]) => {
  const colours = Object.entries(palette).map(([name, colour]) => `--${name}: ${colour};`);
  return `[data-theme='${theme}'] { color-scheme: ${theme}; ${colours.join(' ')} }`;
});

export const STYLES = `
${themes.join('\n')}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
.diagram {
  position: relative; display: flex; flex-direction: column; height: 100%; overflow: hidden;
  background: var(--paper); color: var(--ink); font: 13px/1.4 system-ui, sans-serif;
}
button { font: inherit; color: inherit; background: none; border: 0; cursor: pointer; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
.stage { position: relative; flex: 1; min-height: 0; }
.stage > canvas { position: absolute; }
.scroller, .tables { position: absolute; inset: 0; overflow: auto; scrollbar-width: thin; }
.scroller { scrollbar-gutter: stable; }
.tables { padding: 4px 12px 12px; }
.unseen { position: absolute; width: 1px; height: 1px; padding: 0; overflow: hidden; clip-path: inset(50%); }
table { width: 100%; margin-bottom: 14px; border-collapse: collapse; font: 12px/1.5 ${FONT_FAMILY}; }
caption { padding: 6px 0; text-align: left; font: 600 13px system-ui, sans-serif; }
th, td { padding: 2px 0.5em; border: 1px solid var(--rule); text-align: left; font-weight: normal; }
thead, .small { color: var(--faint); }
.heading { background: var(--grey); }
.heading th { font-weight: bold; }
.changed { background: var(--changed); }
.card {
  position: absolute; z-index: 1; width: max-content; max-width: min(340px, 100% - 16px);
  max-height: calc(100% - 8px); overflow: auto; padding: 8px 10px; border: 1px solid var(--rule);
  border-radius: 8px; background: var(--paper); box-shadow: 0 6px 20px rgb(0 0 0 / 0.2);
  font-size: 12px; overflow-wrap: anywhere;
}
.card.passing { pointer-events: none; }
.card p { margin: 0; color: var(--faint); }
.card p:first-child { margin-bottom: 2px; color: var(--ink); font: 600 12px/1.5 ${FONT_FAMILY}; }
.choices { display: flex; flex-wrap: wrap; gap: 6px; margin-top: 8px; }
.choices button { padding: 4px 8px; border: 1px solid var(--rule); border-radius: 6px; color: var(--accent); }
.choices button:hover { background: var(--changed); }
`;
