// The content of the front page, the contents and the chapters.
import { attributes, escapeHtml } from './html.js';
import { newPage, notesHtml, proseHtml, widgetSettings } from './prose.js';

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
  const list = `<nav aria-label="In this chapter">${sectionList(chapter)}</nav>`;
  return `<article class="prose">
<p class="kicker">Chapter ${index + 1}</p>
<h1>${escapeHtml(chapter.title)}</h1>
<p class="summary">${escapeHtml(summary)}</p>
${chapter.page.contents.length > 5 ? list : ''}
${chapter.html}
<nav class="turn" aria-label="Chapters">${turnLink(chapters[index - 1], 'prev')}${turnLink(chapters[index + 1], 'next')}</nav>
</article>`;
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

/** Lessons by chapter, and then those that no chapter includes. @param {Chapter[]} chapters @param {Map<string, Run>} runs */
function lessonGroups(chapters, runs) {
  const left = new Map(runs);
  const take = (/** @type {string} */ name) => {
    const run = left.get(name);
    left.delete(name);
    return run ?? [];
  };
  const groups = chapters.map(({ name, title, page }) => ({
    title,
    file: `${name}.html`,
    runs: page.contents.flatMap(({ lesson }) => take(lesson ?? '')),
  }));
  return [...groups, { title: 'More programs', file: '', runs: [...left.values()] }].filter(
    (group) => group.runs.length > 0,
  );
}

/** The page opens on the lesson marked `front: yes`. @param {Chapter[]} chapters @param {Map<string, Run>} runs */
export function frontMain(chapters, runs) {
  const groups = lessonGroups(chapters, runs);
  const first =
    [...runs.values()].find(({ settings }) => settings.front === 'yes') ?? groups[0].runs[0];
  const page = { ...newPage(runs), widget: 'widget', depth: 1 };
  const attributesOf = (/** @type {Run} */ run) => ({
    ...widgetSettings(run.settings),
    src: run.url,
  });
  const option = (/** @type {Run} */ run) => {
    const settings = JSON.stringify(attributesOf(run));
    const own = {
      value: run.name,
      'data-attributes': settings,
      selected: run === first ? '' : undefined,
    };
    return `<option${attributes(own)}>${escapeHtml(run.title)}</option>`;
  };
  const options = groups.map(
    (group) =>
      `<optgroup${attributes({ label: group.title })}>${group.runs.map(option).join('')}</optgroup>`,
  );
  const notes = groups.flatMap((group) =>
    group.runs.map((run) => {
      const onward = `<p class="onward"><a href="${group.file}#${run.name}">Read on in “${escapeHtml(group.title)}”</a></p>`;
      return `<article class="prose"${attributes({ 'data-lesson': run.name, hidden: run === first ? undefined : '' })}>
<h2>${escapeHtml(run.title)}</h2>\n${notesHtml(page, run)}${group.file && onward}</article>`;
    }),
  );
  const main = `<div class="opening">
<h1>See where your program’s data lives</h1>
<label>Lesson <select id="lesson">${options.join('')}</select></label>
</div>
<div class="stage"><mem-walk id="widget" page${attributes(attributesOf(first))}></mem-walk></div>
<noscript><p class="prose">Stepping a program needs JavaScript. The chapters can be read without it.</p></noscript>
${notes.join('\n')}`;
  return { main, figures: page.figures };
}
