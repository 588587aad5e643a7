// What every page has around its content.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILD, built, DIST } from '../cli/sessions.js';
import { attributes, escapeHtml } from './html.js';

const LINKS = [
  ['index.html', 'Try it'],
  ['contents.html', 'Chapters'],
  ['playground.html', 'Playground'],
];

/** With this in its URLs, a new page gets no script or style of an older release from a cache. */
function version() {
  const own = ['site.css', 'site.js', 'plot.js'].map((name) => join(BUILD, '../web/site', name));
  const hash = createHash('sha256');
  for (const path of [...own, join(built(DIST), 'memwalk.js')]) hash.update(readFileSync(path));
  return hash.digest('hex').slice(0, 12);
}

/**
 * @param {object} page
 * @param {string} page.file Its path in the site.
 * @param {string} page.title
 * @param {string} page.main Markup.
 * @param {string} [page.description]
 */
export function pageHtml({ file, title, main, description }) {
  const root = '../'.repeat(file.split('/').length - 1);
  const query = `?${version()}`;
  const links = LINKS.map(([href, label]) => {
    const current = href === file ? 'page' : undefined;
    return `<a${attributes({ href: root + href, 'aria-current': current })}>${label}</a>`;
  });
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)} · memwalk</title>
${description ? `<meta${attributes({ name: 'description', content: description })}>` : ''}
<link rel="icon" href="${root}icon.svg">
<link rel="stylesheet" href="${root}site.css${query}">
<script src="${root}memwalk.js${query}" defer></script>
<script src="${root}site.js${query}" type="module"></script>
</head>
<body>
<a class="skip" href="#main">Skip to the content</a>
<header class="masthead">
<a class="brand" href="${root}index.html"><img src="${root}icon.svg" alt="" width="24" height="24">memwalk</a>
<nav aria-label="Site">${links.join('')}</nav>
</header>
<main id="main">
${main}
</main>
<footer>Every program here runs in your browser, and nothing is sent anywhere. <a href="${root}licences.html">Licences</a></footer>
</body>
</html>
`;
}
