// Finds the program that an element should show, and starts it.
/** @import { Workbench } from './workbench.js' */
import { createPlayground } from '../playground/index.js';
import { toText } from '../runtime/bytes.js';
import { Place } from './authoring/place.js';
import {
  downloadProgram,
  inlineFiles,
  mergeFiles,
  openFiles,
  starterProgram,
} from './authoring/programs.js';
import { isLink, readLink, unpack, versionOf } from './links.js';
import { withAttributes } from './store/settings.js';

/** @param {Workbench} bench @param {HTMLElement} host */
export async function openProgram(bench, host) {
  const { attributes, settings, authoring, runner } = bench;
  const { viewpoint } = settings;
  if (settings.isPlayground) return openPlayground(bench);
  const hasLink = host.hasAttribute('page') && isLink(location);
  const cargo = await (hasLink ? readLink(location) : unpack(attributes));
  const inline = hasLink ? [] : inlineFiles(host);
  let found = cargo.program;
  if (!found && attributes.src) {
    found = await downloadProgram(bench.downloads, new URL(attributes.src, document.baseURI));
    if (inline.length > 0) found = { ...found, files: mergeFiles(found.files, inline) };
  } else if (inline.length > 0) found = openFiles(inline);
  // Without a program, the element is for the reader's own code.
  if (!found && !attributes.view) bench.picture.suggest('boxes');

  const program = withAttributes(found ?? starterProgram(), attributes);
  if (viewpoint.options) program.options = viewpoint.options;
  const texts = inline.map(({ bytes }) => toText(bytes));
  const origin = [host.id, attributes.src ?? attributes.program, ...texts].join('\n');
  const place = new Place(host, hasLink ? location.href : origin);
  const kept = authoring.begin(program, place, hasLink && versionOf(location) !== undefined);
  const start = kept ?? program;
  if (authoring.hasEdits || (bench.isEditable && (!found || viewpoint.isEditing)))
    return authoring.openEditor(start, viewpoint.file);
  // Under the reader's own switches, the run is another, which the viewpoint does not describe.
  await bench.load(start, { step: settings.step, typed: cargo.typed, ...(!kept && viewpoint) });
  bench.takeViewpoint(viewpoint);
  if (kept) return;
  // A thread that has been chosen, and has yet to step, is shown in place of the one that did.
  const { thread, isWaiting } = viewpoint;
  if (thread && thread !== runner.state.snapshot?.thread) await runner.chooseThread(thread);
  if (isWaiting) runner.move({ action: 'step', unit: 'line' });
}

/** @param {Workbench} bench */
function openPlayground({ runner, downloads, dock, followers }) {
  const playground = createPlayground({
    download: (name) => downloads.file(name),
    async run(program, step) {
      await runner.load(program, { step, isNextVersion: true });
      return runner.state.snapshot;
    },
    checkLeaks: () => runner.setView({ leaks: true }),
  });
  followers.push(playground);
  dock.append(playground.element);
  return playground.start();
}
