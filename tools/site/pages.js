// The content of the contents page and the chapters.
import { attributes, escapeHtml } from './html.js';
import { readerMain } from './layout.js';
import { newPage, proseHtml } from './prose.js';

/** @typedef {import('./prose.js').Run} Run */
/** @typedef {import('./documents.js').Document & {html: string, page: import('./prose.js').Page}} Chapter */

/** @param {import('./documents.js').Document} document @param {Map<string, Run>} runs @returns {Chapter} */
export function renderChapter(document, runs) {
  const page = newPage(runs);
  return { ...document, page, html: proseHtml(page, document.body) };
}

/** @param {Chapter} chapter @param {string} [file] Set when the list is on another page. */
function sectionList({ page }, file = '') {
  const items = page.contents.map(
    ({ id, title }) =>
      `<li><a${attributes({ href: `${file}#${id}` })}>${escapeHtml(title)}</a></li>`,
  );
  return `<ol class="sections">${items.join('')}</ol>`;
}

/** @param {Chapter | undefined} chapter @param {'prev' | 'next'} rel */
const turnLink = (chapter, rel) =>
  chapter
    ? `<a rel="${rel}" href="${chapter.name}.html"><small>${rel === 'prev' ? 'Previous' : 'Next'}</small>${escapeHtml(chapter.title)}</a>`
    : '';

/** @param {Chapter[]} chapters @param {number} index */
export function chapterMain(chapters, index) {
  const chapter = chapters[index];
  const { summary = '' } = chapter.settings;
  const list = `<details class="in-chapter"><summary>In this chapter</summary>${sectionList(chapter)}</details>`;
  const head = `<p class="kicker">Chapter ${index + 1}</p>
<h1>${escapeHtml(chapter.title)}</h1>
<p class="summary">${escapeHtml(summary)}</p>`;
  const text = `${chapter.page.contents.length > 5 ? list : ''}
${chapter.html}
<nav class="turn" aria-label="Chapters">${turnLink(chapters[index - 1], 'prev')}${turnLink(chapters[index + 1], 'next')}</nav>`;
  return readerMain({ page: chapter.page, head, text, kind: 'chapter' });
}

/** @param {Chapter[]} chapters */
export function contentsMain(chapters) {
  const entries = chapters.map(
    (chapter, index) => `<section class="entry">
<p class="kicker">Chapter ${index + 1}</p>
<h2><a href="${chapter.name}.html">${escapeHtml(chapter.title)}</a></h2>
<p>${escapeHtml(chapter.settings.summary ?? '')}</p>
${sectionList(chapter, `${chapter.name}.html`)}
</section>`,
  );
  return `<article class="prose"><h1>Chapters</h1>
<p class="summary">Where a program’s data lives, told through programs that you can step, rewind and change.</p>
${entries.join('\n')}</article>`;
}
