// Finds the program that an element should show, and starts it.
import { createPlayground } from '../playground/index.js';
import { toText } from '../runtime/bytes.js';
import { isLink, readLink } from './links.js';
import { downloadProgram, inlineFiles, mergeFiles, openFiles, starterProgram } from './programs.js';
import { withAttributes } from './settings.js';

/** @param {import('./workbench.js').Workbench} bench @param {HTMLElement} host */
export async function openProgram(bench, host) {
  const { attributes, settings, authoring, runner } = bench;
  if (settings.isPlayground) return openPlayground(bench);
  const hasLink = host.hasAttribute('page') && isLink(location);
  const link = hasLink ? await readLink(location) : undefined;
  const inline = hasLink ? [] : inlineFiles(host);
  let found = link?.program;
  if (!found && attributes.src) {
    found = await downloadProgram(bench.downloads, new URL(attributes.src, document.baseURI));
    if (inline.length > 0) found = { ...found, files: mergeFiles(found.files, inline) };
  } else if (inline.length > 0) found = openFiles(inline);

  const program = withAttributes(found ?? starterProgram(), attributes);
  const origin = hasLink
    ? location.href
    : [host.id, attributes.src, ...inline.map(({ bytes }) => toText(bytes))].join('\n');
  runner.update({ breakpoints: settings.breakpoints, activity: 'idle' });
  if (await authoring.begin(program, origin)) return;
  if (!found && bench.isEditable) await authoring.openEditor(program);
  else await bench.load(program, { step: settings.step, typed: link?.typed });
}

/** @param {import('./workbench.js').Workbench} bench */
function openPlayground({ runner, downloads, dock }) {
  const playground = createPlayground({
    download: (name) => downloads.file(name),
    async run(program, step) {
      await runner.load(program, { step, isNextVersion: true });
      return runner.state.snapshot;
    },
    async checkLeaks() {
      await runner.setView({ leaks: true });
      return runner.state.snapshot?.leaks;
    },
  });
  dock.append(playground.element);
  return playground.start();
}
