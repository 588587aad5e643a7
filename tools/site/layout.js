// What every page has around its content.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { built, DIST } from '../cli/sessions.js';
import { PAGES } from './assemble.js';
import { attributes, escapeHtml } from './html.js';
import { widgetSettings } from './prose.js';

const LINKS = [
  ['contents.html', 'Chapters'],
  ['playground.html', 'Playground'],
  ['app.html', 'Write your own'],
];

/** With this in its URLs, a new page gets no script or style of an older release from a cache. */
function version() {
  const own = ['site.css', 'paper.css', 'site.js'].map((name) => join(built(PAGES), name));
  const hash = createHash('sha256');
  for (const path of [...own, join(built(DIST), 'memwalk.js')]) hash.update(readFileSync(path));
  return hash.digest('hex').slice(0, 12);
}

/** Spares the first picture the two round trips in which memwalk.js finds this script's name. */
function elementPreload() {
  const [href] = /scripts\/[\w-]+\.js/.exec(readFileSync(join(DIST, 'release.js'), 'utf8')) ?? [];
  return `<link${attributes({ rel: 'preload', as: 'script', href })}>\n`;
}

/**
 * Text with the page's one widget, which stays beside it, or on a narrow screen between its parts.
 * @param {object} parts
 * @param {import('./prose.js').Page} parts.page once its text has been rendered
 * @param {string} parts.head Markup.
 * @param {string} parts.text Markup.
 * @param {'front' | 'chapter' | 'lesson'} parts.kind
 */
export function readerMain({ page, head, text, kind }) {
  const [first] = page.stops;
  if (!first) return `<article class="prose">${head}\n${text}</article>`;
  // A chapter's widget keeps one size, so that the text does not jump.
  const size = kind === 'lesson' && first.size;
  const own = { id: page.widget, page: kind === 'front' ? '' : undefined };
  // After a playground, the widget waits for the first lesson.
  const lead = text.slice(0, text.indexOf('<section'));
  const before = lead.includes('<mem-walk') ? lead : '';
  return `<article${attributes({ class: ['reader', kind, size].filter(Boolean).join(' ') })}>
<div class="prose head">${head}${before}</div>
<div class="dock"><mem-walk${attributes({ ...own, ...widgetSettings(first) })}></mem-walk></div>
<div class="prose text">
<noscript><p class="no-script">Stepping a program needs JavaScript. Each lesson is shown with its source and a picture.</p></noscript>
${text.slice(before.length)}</div>
</article>`;
}

/**
 * @param {object} page
 * @param {string} page.file Its path in the site.
 * @param {string} page.title
 * @param {string} page.main Markup.
 * @param {string} [page.description]
 * @param {boolean} [page.isChapter]
 */
export function pageHtml({ file, title, main, description, isChapter }) {
  const root = '../'.repeat(file.split('/').length - 1);
  const query = `?${version()}`;
  const links = LINKS.map(([href, label]) => {
    const current = href === file ? 'page' : undefined;
    return `<a${attributes({ href: root + href, 'aria-current': current })}>${label}</a>`;
  });
  const crumbs = `<p class="crumbs">${escapeHtml(title)}<span class="lesson-title"></span></p>\n`;
  const paper = `<link rel="stylesheet" href="${root}paper.css${query}"`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)} · memwalk</title>
${description ? `<meta${attributes({ name: 'description', content: description })}>` : ''}
<link rel="icon" href="${root}icon.svg">
<link rel="stylesheet" href="${root}site.css${query}">
${paper} media="print">
<noscript>${paper}></noscript>
${file === 'index.html' ? elementPreload() : ''}<script src="${root}memwalk.js${query}" defer></script>
<script src="${root}site.js${query}" type="module"></script>
</head>
<body>
<a class="skip" href="#main">Skip to the content</a>
<header class="masthead">
<a class="brand" href="${root}index.html"><img src="${root}icon.svg" alt="" width="24" height="24">memwalk</a>
${isChapter ? crumbs : ''}<nav aria-label="Site">${links.join('')}</nav>
</header>
<main id="main">
${main}
</main>
<footer>Every program here runs in your browser, and nothing is sent anywhere. <a href="${root}licences.html">Licences</a></footer>
</body>
</html>
`;
}
