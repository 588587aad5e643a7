// What the site's pages add to the element: the lesson picker, links to steps, and questions.

/** @typedef {import('../types/element.js').MemWalkElement} Widget */

/** @param {HTMLSelectElement} picker */
function showLesson(picker) {
  const widget = /** @type {Widget} */ (document.getElementById('widget'));
  const read = (/** @type {HTMLOptionElement} */ option) =>
    JSON.parse(option.dataset.attributes ?? '{}');
  const wanted = read(picker.selectedOptions[0]);
  const names = new Set([...picker.options].flatMap((option) => Object.keys(read(option))));
  for (const name of names) if (!(name in wanted)) widget.removeAttribute(name);
  for (const [name, value] of Object.entries(wanted)) {
    if (widget.getAttribute(name) !== value) widget.setAttribute(name, value);
  }
  for (const notes of document.querySelectorAll('article[data-lesson]')) {
    notes.toggleAttribute('hidden', notes.getAttribute('data-lesson') !== picker.value);
  }
}

/** The address names the lesson, so that it can be shared and survives a reload. @param {HTMLSelectElement} picker */
function connectPicker(picker) {
  const opening = picker.value;
  const followAddress = () => {
    picker.value = new URLSearchParams(location.search).get('lesson') ?? opening;
    if (picker.selectedIndex < 0) picker.value = opening;
    showLesson(picker);
  };
  picker.addEventListener('change', () => {
    // A lesson has one address, since the reader's drafts are kept by it.
    const query = picker.value === opening ? '' : `?lesson=${encodeURIComponent(picker.value)}`;
    history.pushState(null, '', location.pathname + query);
    showLesson(picker);
  });
  addEventListener('popstate', followAddress);
  followAddress();
}

/** @param {HTMLAnchorElement} link */
async function followStepLink(link) {
  const widget = /** @type {Widget} */ (
    document.getElementById(decodeURIComponent(link.hash.slice(1)))
  );
  widget.scrollIntoView({ block: 'nearest' });
  // The text describes the run as it goes without the reader's input and choices of thread.
  await widget.restart();
  await widget.seek(Number(link.dataset.step));
}

/** An address may be given by its last digits, as the picture shows it. @param {string} prediction @param {string} answer */
function isRight(prediction, answer) {
  const [given, wanted] = [prediction, answer].map((text) =>
    text.toLowerCase().replace(/[\s,…`]|\.{3}|bytes/g, ''),
  );
  const isAddressEnd = wanted.startsWith('0x') && given.length >= 3 && wanted.endsWith(given);
  return given === wanted || isAddressEnd || Number(given) === Number(wanted);
}

/** @param {HTMLFormElement} form */
function answerQuestion(form) {
  const prediction = String(new FormData(form).get('prediction')).trim();
  const right = isRight(prediction, form.dataset.answer ?? '');
  const verdict = /** @type {HTMLElement} */ (form.querySelector('.verdict'));
  verdict.textContent = prediction && (right ? 'Right.' : 'Not quite.');
  form.dataset.verdict = prediction && (right ? 'right' : 'wrong');
  form.querySelector('.reply > div')?.removeAttribute('hidden');
}

const picker = document.getElementById('lesson');
if (picker instanceof HTMLSelectElement) connectPicker(picker);

document.addEventListener('click', (event) => {
  const link = event.target instanceof Element && event.target.closest('a.step-link');
  if (!(link instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  // The widget shows its own errors.
  followStepLink(link).catch(() => {});
});

document.addEventListener('submit', (event) => {
  if (!(event.target instanceof HTMLFormElement) || !event.target.matches('.question')) return;
  event.preventDefault();
  answerQuestion(event.target);
});

for (const table of document.querySelectorAll('table')) {
  if (!table.matches('.plot')) continue;
  // Under this script's own version, so that the cache cannot give an older one.
  const { connectPlot } = await import(`./plot.js${new URL(import.meta.url).search}`);
  connectPlot(table);
}
