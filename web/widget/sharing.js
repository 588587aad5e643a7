// The three ways to pass on what an element shows: a link, an iframe, and the element itself.
/** @import { Program } from '../types/program.js' */
/** @import { Attributes } from './settings.js' */
import { element } from '../diagram/dom.js';
import { toText } from '../runtime/bytes.js';
import { encodeProgram, isText } from '../runtime/program.js';
import { joinWords } from '../runtime/words.js';
import { button, openDialog, saveFile } from './controls.js';
import { writeLink } from './links.js';
import { isCompilable } from './settings.js';

const SAVED_NAME = 'program.json';

/** @param {import('./workbench.js').Workbench} bench */
export async function openShareDialog(bench) {
  const { downloads, authoring, settings } = bench;
  const program = authoring.currentProgram();
  const { src } = bench.attributes;
  const url = src === undefined || authoring.hasEdits ? undefined : new URL(src, document.baseURI);
  // The linked page can be sure to read a program only from its own origin.
  const isHosted = url?.origin === new URL(downloads.resolve('.')).origin;
  const attributes = { ...currentAttributes(bench, program), src: isHosted ? url.href : undefined };
  const carried = isHosted || settings.isPlayground ? undefined : program;
  const fragment = await writeLink({
    attributes,
    typed: bench.isEditing ? [] : bench.runner.state.typed,
    // Sources are smaller than what they build, and the other end can compile them.
    program: carried && isCompilable(carried) ? { ...carried, built: undefined } : carried,
  });
  const link = `${downloads.resolve('app.html')}#${fragment}`;
  const iframe = element('iframe', {
    src: link,
    title: 'memwalk',
    width: '100%',
    height: '640',
    loading: 'lazy',
    allow: 'fullscreen',
  });
  const script = `<script src="${downloads.resolve('memwalk.js')}" defer></script>`;
  const save = () => saveFile(SAVED_NAME, new Blob([JSON.stringify(encodeProgram(program))]));
  openDialog(bench.element, 'Share or embed', [
    copyField(
      'Link',
      'Opens this program at this step. It works anywhere, Moodle included.',
      link,
      2,
    ),
    copyField('Iframe', 'For Canvas and other sites that strip scripts.', iframe.outerHTML, 2),
    copyField(
      'Element',
      'For your own pages, MkDocs, Sphinx or mdBook.',
      `${script}\n${markup(attributes, carried)}`,
      5,
    ),
    ...(program.built && !settings.isPlayground
      ? [
          element('p', { class: 'caption' }, [
            button(`Save ${SAVED_NAME}`, save),
            ` Upload it and use src="${SAVED_NAME}", and readers need no compiler.`,
          ]),
        ]
      : []),
  ]);
}

/** @param {import('./workbench.js').Workbench} bench @param {Program} program @returns {Attributes} */
function currentAttributes(bench, program) {
  const { snapshot, breakpoints } = bench.runner.state;
  const { panels, theme, mode, readonly, options, code, syntax } = bench.attributes;
  if (bench.settings.isPlayground) return { panels, theme, mode };
  /** @param {unknown} value */
  const unlessEmpty = (value) => (value ? String(value) : undefined);
  return {
    ...{ panels, theme, readonly, options, code, syntax },
    step: unlessEmpty(!bench.isEditing && snapshot?.step),
    breakpoints: unlessEmpty(
      breakpoints.map(({ file, line }) => (file ? `${file}:${line}` : line)).join(','),
    ),
    view: unlessEmpty(bench.diagram.mode !== 'memory' && bench.diagram.mode),
    unit: unlessEmpty(bench.unit !== 'line' && bench.unit),
    flags: program.flags,
    args: unlessEmpty(joinWords(program.arguments ?? [])),
    input: program.input,
    allocator: unlessEmpty(program.options?.allocator === 'glibc' && 'glibc'),
    aslr: unlessEmpty(program.options?.aslr),
  };
}

/** The DOM does the escaping, in a document where nothing runs. @param {Attributes} attributes @param {Program} [program] */
function markup(attributes, program) {
  const tag = document.implementation.createHTMLDocument().createElement('mem-walk');
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) tag.setAttribute(name, value);
  if (program && isCompilable(program) && program.files.every(isText)) {
    for (const { name, bytes } of program.files)
      tag.append('\n', element('pre', { 'data-name': name }, [`\n${toText(bytes)}`]));
    tag.append('\n');
  } else if (program) tag.setAttribute('src', SAVED_NAME);
  return tag.outerHTML;
}

/** @param {string} name @param {string} hint @param {string} text @param {number} rows */
function copyField(name, hint, text, rows) {
  const field = element('textarea', { readonly: '', rows: String(rows), 'aria-label': name }, [
    text,
  ]);
  const result = element('span', { role: 'status' });
  const copy = async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(text);
      result.textContent = 'Copied.';
    } catch {
      result.textContent = 'Press Ctrl+C to copy.';
    }
  };
  return element('div', { class: 'copy-field' }, [
    element('p', {}, [
      element('strong', {}, [name]),
      element('span', { class: 'caption' }, [hint]),
      result,
      button('Copy', copy, { 'aria-label': `Copy the ${name.toLowerCase()}` }),
    ]),
    field,
  ]);
}
