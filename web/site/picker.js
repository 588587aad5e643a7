// The front page's list of lessons. Only the first one's notes come with the page.

/**
 * The address names the lesson, so that it can be shared and survives a reload.
 * @param {HTMLSelectElement} picker
 * @param {() => void} onNotes other notes have taken the place of the last
 */
export function connectPicker(picker, onNotes) {
  const holder = /** @type {HTMLElement} */ (document.getElementById('notes'));
  const failure = /** @type {HTMLElement} */ (document.getElementById('no-notes'));
  const opening = picker.querySelector('option[selected]')?.getAttribute('value') ?? '';
  const known = new Map([[opening, [...holder.children]]]);

  /** @param {string} name */
  async function fetchNotes(name) {
    const url = `programs/${encodeURIComponent(name)}.notes.html`;
    const response = await fetch(url, { cache: 'no-cache' }).catch(() => undefined);
    const html = response?.ok && (await response.text().catch(() => ''));
    if (html) known.set(name, [...document.createRange().createContextualFragment(html).children]);
  }

  async function showLesson() {
    const name = picker.value;
    if (!known.has(name)) await fetchNotes(name);
    if (name !== picker.value) return;
    const notes = known.get(name);
    failure.hidden = notes !== undefined;
    if (!notes || notes[0].isConnected) return;
    holder.replaceChildren(...notes);
    onNotes();
  }

  function followAddress() {
    picker.value = new URLSearchParams(location.search).get('lesson') ?? opening;
    if (picker.selectedIndex < 0) picker.value = opening;
    showLesson();
  }

  picker.addEventListener('change', () => {
    // A lesson has one address, since the reader's drafts are kept by it.
    const query = picker.value === opening ? '' : `?lesson=${encodeURIComponent(picker.value)}`;
    history.pushState(null, '', location.pathname + query);
    showLesson();
  });
  addEventListener('popstate', followAddress);
  followAddress();
}
