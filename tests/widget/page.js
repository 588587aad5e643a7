// What the tests of the element share.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { encodeProgram } from '../../web/runtime/program.js';
import { openPage, serve } from '../support/browser.js';
import { buildProgram, temporaryFolder } from '../support/guests.js';

export const stored = (program) => JSON.stringify(encodeProgram(program));

export const LIST = buildProgram('tests/widget/guests/list.c');

export const programOf = (text, name = 'main.c') =>
  buildProgram(join(temporaryFolder({ [name]: text }), name));

export const html = (body, script = 'memwalk.js') =>
  `<!doctype html><html lang="en"><title>Course</title><script src="${script}" defer></script><main><h1>Course</h1>${body}</main>`;

/** Serves a folder with any further pages and headers, and opens a path. Other options go to openPage. */
export async function openServed(t, path, { folder, pages, headers, ...options } = {}) {
  const server = await serve(t, folder, { pages, headers });
  return { page: await openPage(t, server.url + path, options), ...server };
}

/** The pages of a course whose one element has a precompiled program. */
export const coursePages = (program = LIST, attributes = '') => ({
  '/index.html': html(`<mem-walk src="program.json" ${attributes}></mem-walk>`),
  '/program.json': stored(program),
});

/** Opens such a course, and waits for its element to start. */
export async function openWidget(t, { program, attributes, pages, ...options } = {}) {
  const opened = await openServed(t, 'index.html', {
    pages: { ...coursePages(program, attributes), ...pages },
    ...options,
  });
  await call(opened.page, (widget) => widget.ready);
  return opened;
}

/** Runs a function on the first element of a page or frame. */
export const call = (page, action, argument) =>
  page.locator('mem-walk').first().evaluate(action, argument);

export const snapshotOf = (page) => call(page, (widget) => widget.snapshot);

export const buttonNamed = (page, name) => page.getByRole('button', { name, exact: true });

export const press = (page, name) => buttonNamed(page, name).click();

/** A panel that has nothing to say has no tab until it is asked for in the menu. */
export async function openTab(page, name) {
  const tab = page.getByRole('tab', { name });
  if (name.includes('(') || (await tab.count())) await tab.click();
  else await fromMenu(page, name);
}

export async function fromMenu(page, name) {
  await press(page, 'More');
  await press(page.getByRole('dialog', { name: 'More' }), name);
}

export const see = (page, selector, text) =>
  page.locator(selector).filter({ hasText: text }).first().waitFor();

export const atLine = (page, line) =>
  see(page, '.listing .current button', new RegExp(`^${line}$`));

export const atStep = (page, step) => see(page, '.step-count', `step ${step} of`);

/** Replaces the text of the file that the editor shows. */
export async function typeSource(page, text) {
  await page.locator('.cm-content').click();
  await page.keyboard.press('Control+a');
  await page.keyboard.insertText(text);
}

/** Drops files, given as paths or as {name, bytes}. */
export async function drop(page, files) {
  const contents = files
    .map((file) =>
      typeof file === 'string' ? { name: basename(file), bytes: readFileSync(file) } : file,
    )
    .map(({ name, bytes }) => [name, [...Buffer.from(bytes)]]);
  const dataTransfer = await page.evaluateHandle((list) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of list) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, contents);
  await page.locator('.workbench').dispatchEvent('drop', { dataTransfer });
}

/** The text of one of the Share dialog's fields. */
export async function shared(page, name) {
  await fromMenu(page, 'Share');
  const text = await page.getByRole('textbox', { name, exact: true }).inputValue();
  await press(page, 'Close');
  return text;
}
