// The front page: what memwalk is, the ways in, and a lesson to step at once.
import { fromText } from '../../web/runtime/bytes.js';
import { encodeProgram } from '../../web/runtime/program.js';
import { attributes, escapeHtml } from './html.js';
import { readerMain } from './layout.js';
import { lessonHtml, newPage } from './prose.js';
import { keyMoment } from './stills.js';

/** @typedef {import('./prose.js').Run} Run */
/** @typedef {import('./pages.js').Chapter} Chapter */

const CPP_STARTER_FILE = 'programs/starter.cpp.json';
const CPP_STARTER = `#include <iostream>
#include <vector>

int main() {
    std::vector<int> squares;
    for (int i = 0; i < 3; i++)
        squares.push_back(i * i);
    std::cout << squares[2] << "\\n";
    return 0;
}
`;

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

/** @param {ReturnType<typeof lessonGroups>} groups @param {Run} first */
function pickerHtml(groups, first) {
  const option = (/** @type {Run} */ run) =>
    `<option${attributes({ value: run.name, selected: run === first ? '' : undefined })}>${escapeHtml(run.title)}</option>`;
  const options = groups.map(
    ({ title, runs }) =>
      `<optgroup${attributes({ label: title })}>${runs.map(option).join('')}</optgroup>`,
  );
  return `<label class="picker">Example <select id="lesson">${options.join('')}</select></label>
<p id="no-notes" role="alert" hidden>That example could not be fetched. Check your connection, and reload the page.</p>`;
}

/** @param {Chapter[]} chapters */
function waysInHtml(chapters) {
  const cpp = new URLSearchParams({
    src: CPP_STARTER_FILE,
    view: 'boxes',
    viewpoint: JSON.stringify({ isEditing: true }),
  });
  return `<ul class="ways-in">
<li><a class="way" href="${chapters[0].name}.html"><strong>Start the chapters</strong> From one variable to the inside of malloc</a></li>
<li id="write"><div class="way"><strong>Write your own</strong> <span class="languages"><a href="app.html">C</a> <a${attributes({ href: `app.html#${cpp}` })}>C++</a> <a href="java.html#your-own-programs">Java <small>from class files</small></a></span></div></li>
<li><a class="way" href="playground.html"><strong>Playground</strong> Press malloc and free, and watch the heap</a></li>
</ul>`;
}

/**
 * The page opens on the key moment of the lesson marked `front: yes`.
 * @param {Chapter[]} chapters
 * @param {Map<string, Run>} runs
 * @returns `files` are those that the page fetches, by name
 */
export function buildFront(chapters, runs) {
  const groups = lessonGroups(chapters, runs);
  const first =
    [...runs.values()].find(({ settings }) => settings.front === 'yes') ?? groups[0].runs[0];
  const step = String(keyMoment(first)?.snapshot.step ?? 0);
  const opening = { ...first, settings: { step, ...first.settings, view: 'addresses' } };
  const starter = { files: [{ name: 'main.cpp', bytes: fromText(CPP_STARTER) }] };
  const files = new Map([[CPP_STARTER_FILE, JSON.stringify(encodeProgram(starter))]]);
  const [page, others] = [newPage(runs), newPage(runs)];
  let notes = '';
  for (const { title, file, runs: members } of groups) {
    for (const run of members) {
      const onward = `<p class="onward"><a href="${file}#${run.name}">Read on in “${escapeHtml(title)}”</a></p>`;
      const lesson = run === first ? lessonHtml(page, opening) : lessonHtml(others, run);
      if (run === first) notes = lesson + (file && onward);
      else files.set(`programs/${run.name}.notes.html`, lesson + (file && onward));
    }
  }
  const head = `<h1>See what your program does in memory</h1>
<p class="pitch">Real C, C++ and Java, a line at a time, with the stack, the heap and every pointer drawn.<span class="prompt"> Press <b>Step</b> to try it.</span></p>`;
  const text = `${waysInHtml(chapters)}\n${pickerHtml(groups, first)}\n<div id="notes">${notes}</div>`;
  const main = readerMain({ page, head, text, kind: 'front' });
  return { main, files, opening, figures: [...page.figures, ...others.figures] };
}
