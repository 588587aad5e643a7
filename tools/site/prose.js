// Markdown to HTML, with what lessons add to it: widgets, links to steps, figures, questions and
// plots. docs/lessons.md describes the notation.
import MarkdownIt from 'markdown-it';
import { agrees, measure } from './figures.js';
import { attributes, escapeHtml, slug } from './html.js';
import { momentAt } from './recording.js';
import { ATTRIBUTE_SETTINGS, parseSettings, WIDGET_SETTINGS } from './settings.js';

/** @typedef {import('./documents.js').Lesson & import('./recording.js').Recording & {url: string}} Run */
/** @typedef {{lesson: string, quoted: string, probe: string, step: number, actual: string, agrees: boolean}} Figure */
/** @typedef {import('markdown-it/lib/token.mjs').default} Token */

/**
 * What one page's rendering reads and gathers.
 * @typedef {object} Page
 * @property {Map<string, Run>} runs
 * @property {Run} [run] The lesson that the prose is speaking of.
 * @property {string} [widget] The id of a widget that serves every lesson on the page.
 * @property {number} depth Added to the level of headings.
 * @property {Figure[]} figures
 * @property {{id: string, title: string, lesson?: string}[]} contents
 */

// TEXT may hold "=", so one with spaces around it comes first. Without them, only the "@" tells a
// figure from C's nested braces.
const FIGURES = [/^\{\{(.+?)\s=\s(.+?)\}\}/s, /^\{\{([^=}]+)=([^}]+@[^}]+)\}\}/];

const markdown = new MarkdownIt({ typographer: true });

/** @param {Map<string, Run>} runs @returns {Page} */
export const newPage = (runs) => ({ runs, depth: 0, figures: [], contents: [] });

/** @param {Page} page */
function currentRun({ run }) {
  if (!run) throw new Error('a figure, question or link to a step must follow a lesson');
  return run;
}

/** @param {Page} page */
const widgetId = (page) => page.widget ?? `${currentRun(page).name}-widget`;

/** @param {Page} page @param {number} step */
const stepLink = (page, step) => ({
  href: `#${widgetId(page)}`,
  class: 'step-link',
  'data-step': step,
});

/** The element's attributes for a lesson. @param {Record<string, string>} settings */
export const widgetSettings = (settings) => ({
  ...Object.fromEntries(Object.keys(ATTRIBUTE_SETTINGS).map((name) => [name, settings[name]])),
  // The element heeds only whether this attribute is there.
  options: settings.options === 'yes' ? '' : undefined,
});

/** @param {Page} page @param {string} content More settings. */
function widgetHtml(page, content) {
  if (page.widget) return '';
  const extra = parseSettings(content.split('\n'), WIDGET_SETTINGS, () => 'the widget fence');
  const run = extra.mode === 'playground' ? undefined : currentRun(page);
  const settings = { ...run?.settings, ...extra };
  const own = { id: `${run?.name ?? 'playground'}-widget`, class: settings.size, src: run?.url };
  return `<mem-walk${attributes({ ...own, ...widgetSettings(settings) })}></mem-walk>\n`;
}

/** The first paragraph asks, and the rest explains. @param {Page} page @param {string} content @param {string} probe */
function questionHtml(page, content, probe) {
  const { actual, text, step } = measure(currentRun(page).moments, probe);
  if (text === String(actual) && (actual === undefined || Number.isNaN(actual)))
    throw new Error(`the question "${probe}" has no answer`);
  const [question, ...explanation] = content.split(/\n\s*\n/);
  const answer = text.trim();
  return `<form class="question"${attributes({ 'data-answer': answer })}>
<label><span>${markdown.renderInline(question, page)}</span>
<input name="prediction" placeholder="Your prediction" autocomplete="off" autocapitalize="off" spellcheck="false"></label>
<button>Run</button>
<div class="reply" aria-live="polite"><div hidden>
<p><strong class="verdict"></strong> The run gives <code>${escapeHtml(answer)}</code>. <a${attributes(stepLink(page, step))}>See that step</a></p>
${markdown.render(explanation.join('\n\n'), page)}</div></div>
</form>\n`;
}

/** web/site/plot.js fills it in. @param {Page} page @param {string} caption */
function plotHtml(page, caption) {
  const { moments } = currentRun(page);
  const { output, snapshot } = momentAt(moments, 'end');
  const data = {
    'data-output': output,
    'data-base': snapshot.heap.start,
    'data-widget': widgetId(page),
  };
  return `<table class="plot"${attributes(data)}><caption>${escapeHtml(caption)}</caption><tbody></tbody></table>\n`;
}

/** A lesson's notes, with the widget after the first paragraph unless they place it. @param {Page} page @param {Run} run */
export function notesHtml(page, run) {
  const hasWidget = /^ {0,3}(`{3,}|~{3,})[ \t]*widget/im.test(run.body);
  const body = hasWidget
    ? run.body
    : `${run.body.trim()}\n\n`.replace(/\n\s*\n/, '\n\n```widget\n```\n\n');
  page.run = run;
  try {
    return markdown.render(body, { ...page, contents: [] });
  } catch (error) {
    throw new Error(`in the notes of "${run.name}": ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {Page} page @param {string} content */
function lessonHtml(page, content) {
  const run = page.runs.get(content.trim());
  if (!run) throw new Error(`there is no lesson "${content.trim()}"`);
  page.run = run;
  page.contents.push({ id: run.name, title: run.title, lesson: run.name });
  const heading = `<h2${attributes({ id: run.name })}>${escapeHtml(run.title)}</h2>\n`;
  return heading + notesHtml({ ...page, depth: 1 }, run);
}

/** @type {Record<string, (page: Page, content: string, argument: string) => string>} */
const BLOCKS = {
  lesson: lessonHtml,
  widget: widgetHtml,
  question: questionHtml,
  plot: plotHtml,
};

/** @param {Page} page @param {string} quoted @param {string} probe */
function noteFigure(page, quoted, probe) {
  const { name: lesson, moments } = currentRun(page);
  const { actual, text, step } = measure(moments, probe);
  page.figures.push({ lesson, quoted, probe, step, actual: text, agrees: agrees(quoted, actual) });
}

markdown.inline.ruler.before('text', 'figure', (state, silent) => {
  if (state.src[state.pos] !== '{') return false;
  const rest = state.src.slice(state.pos, state.posMax);
  const [match] = FIGURES.flatMap((pattern) => {
    const found = pattern.exec(rest);
    return found && !found[1].includes('}}') ? [found] : [];
  });
  if (!match) return false;
  if (!silent)
    state.push('figure', '', 0).meta = {
      quoted: match[1].replace(/\s+/g, ' ').trim(),
      probe: match[2],
    };
  state.pos += match[0].length;
  return true;
});

/** @typedef {typeof markdown.renderer} Renderer */
/** @type {Record<string, (tokens: Token[], index: number, options: any, page: any, renderer: Renderer) => string>} */
const rules = /** @type {any} */ (markdown.renderer.rules);

rules.figure = (tokens, index, _options, page) => {
  const { quoted, probe } = tokens[index].meta;
  noteFigure(page, quoted, probe);
  const text = /^(0x|…)/.test(quoted) ? `\`${quoted}\`` : quoted.replace(/ (?=[KM]iB)/, '\u00a0');
  return `<span class="figure">${markdown.renderInline(text)}</span>`;
};

rules.fence = (tokens, index, _options, page) => {
  const { info, content } = tokens[index];
  const [, word, argument] = /^\s*(\S*)\s*(.*)/.exec(info) ?? [];
  const name = word.toLowerCase();
  if (Object.hasOwn(BLOCKS, name)) return BLOCKS[name](page, content, argument);
  return `<pre tabindex="0"><code>${escapeHtml(content)}</code></pre>\n`;
};

rules.link_open = (tokens, index, options, page, renderer) => {
  const [, when] = /^line:(.+)/i.exec(tokens[index].attrGet('href') ?? '') ?? [];
  if (!when) return renderer.renderToken(tokens, index, options);
  return `<a${attributes(stepLink(page, momentAt(currentRun(page).moments, when).snapshot.step))}>`;
};

/** @param {Token} token @param {Page} page */
const headingTag = (token, page) => `h${Number(token.tag[1]) + page.depth}`;

rules.heading_open = (tokens, index, _options, page) => {
  const tag = headingTag(tokens[index], page);
  if (tag !== 'h2') return `<${tag}>`;
  const title = tokens[index + 1].content.replaceAll('`', '');
  page.contents.push({ id: slug(title), title });
  return `<h2 id="${slug(title)}">`;
};

rules.heading_close = (tokens, index, _options, page) => `</${headingTag(tokens[index], page)}>\n`;
rules.table_open = () => '<div class="table" tabindex="0"><table>\n';
rules.table_close = () => '</table></div>\n';

/** @param {Page} page @param {string} text */
export const proseHtml = (page, text) => markdown.render(text, page);

/** Throws, naming each figure that the run does not bear out. @param {Figure[]} figures */
export function checkFigures(figures) {
  const wrong = figures
    .filter((figure) => !figure.agrees)
    .map(
      ({ lesson, quoted, actual }) =>
        `${lesson} quotes ${quoted}, but the run gives ${JSON.stringify(actual)}`,
    );
  if (wrong.length > 0) throw new Error([...new Set(wrong)].join('\n'));
}
