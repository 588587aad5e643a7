// What the reader can ask for. The toolbar, its menu, the keys and the help all come from this table.
/** @import { Workbench } from './workbench.js' */

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {string} help
 * @property {string[]} keys as KeyboardEvent.key spells them, after "Shift+" for a named key
 * @property {(bench: Workbench) => unknown} act
 * @property {(bench: Workbench) => unknown} isEnabled
 */

/** @param {Workbench} bench */
const hasPicture = ({ runner }) => runner.state.snapshot;
/** @param {Workbench} bench */
const canMove = ({ runner, isEditing }) =>
  !isEditing && runner.session && runner.state.snapshot && runner.state.activity !== 'running';
/** @param {Workbench} bench */
const canAdvance = (bench) =>
  canMove(bench) && bench.runner.state.snapshot?.status.state === 'running';
/** @param {Workbench} bench */
const canGoBack = (bench) => canMove(bench) && !bench.runner.isAtStart;
/** @param {Workbench} bench */
const isIdle = ({ runner }) => runner.state.activity === 'idle';
const always = () => true;

/** @type {Record<string, Command>} */
export const COMMANDS = {
  restart: {
    label: 'Restart',
    help: 'Start again',
    keys: ['Home'],
    act: (bench) => bench.restart(),
    isEnabled: (bench) => !bench.isEditing && hasPicture(bench),
  },
  back: {
    label: '‹ Back',
    help: 'Go back one step',
    keys: ['ArrowLeft'],
    act: ({ runner, unit }) => runner.move({ action: 'back', unit }),
    isEnabled: canGoBack,
  },
  step: {
    label: 'Step ›',
    help: 'Take one step, into any call',
    keys: ['ArrowRight'],
    act: ({ runner, unit }) => runner.move({ action: 'step', unit }),
    isEnabled: canAdvance,
  },
  over: {
    label: 'Over',
    help: 'Take one step, over any call',
    keys: ['n'],
    act: ({ runner, unit }) => runner.move({ action: 'over', unit }),
    isEnabled: canAdvance,
  },
  out: {
    label: 'Out',
    help: 'Run until this function returns',
    keys: ['o'],
    act: ({ runner }) => runner.move({ action: 'out' }),
    isEnabled: canAdvance,
  },
  run: {
    label: 'Run',
    help: 'Run to a breakpoint, an error or the end',
    keys: ['r', 'Shift+ArrowRight'],
    act: ({ runner }) => runner.move({ action: 'continue' }),
    isEnabled: canAdvance,
  },
  stop: {
    label: 'Stop',
    help: 'Stop running or compiling',
    keys: ['Escape'],
    act: ({ runner }) => runner.stop(),
    isEnabled: (bench) => !isIdle(bench),
  },
  runBack: {
    label: 'Run backwards',
    help: 'Run backwards to a breakpoint or the start',
    keys: ['Shift+ArrowLeft'],
    act: ({ runner }) => runner.move({ action: 'reverse-continue' }),
    isEnabled: canGoBack,
  },
  finish: {
    label: 'Go to the end',
    help: 'Run to the end, past any breakpoint',
    keys: ['End'],
    act: ({ runner }) => runner.move({ action: 'finish' }),
    isEnabled: canAdvance,
  },
  unit: {
    label: 'Change unit',
    help: 'Step by line, or by instruction',
    keys: ['i'],
    act: (bench) => bench.setUnit(bench.unit === 'line' ? 'instruction' : 'line'),
    isEnabled: canMove,
  },
  edit: {
    label: 'Edit',
    help: 'Edit the program',
    keys: ['e'],
    act: (bench) => bench.authoring.edit(),
    isEnabled: (bench) => bench.isEditable && !bench.isEditing,
  },
  compile: {
    label: 'Start stepping',
    help: 'Compile the edited program, and stop at its first line',
    keys: ['Ctrl+Enter'],
    act: (bench) => bench.authoring.compile(),
    isEnabled: (bench) => bench.isEditing && isIdle(bench),
  },
  compileAndRun: {
    label: 'Run',
    help: 'Compile the edited program, and run it',
    keys: [],
    act: (bench) => bench.authoring.compile({ action: 'continue' }),
    isEnabled: (bench) => bench.isEditing && isIdle(bench),
  },
  revert: {
    label: 'Discard my edits',
    help: 'Go back to the original program. Yours stays among the recent programs.',
    keys: [],
    act: (bench) => bench.authoring.revert(),
    isEnabled: (bench) => bench.authoring.hasEdits,
  },
  open: {
    label: 'Open files…',
    help: 'Open C sources, a Linux program or class files',
    keys: [],
    act: (bench) => bench.authoring.chooseFiles(),
    isEnabled: (bench) => bench.isEditable,
  },
  recent: {
    label: 'Recent programs…',
    help: 'Reopen something that you wrote earlier',
    keys: [],
    act: (bench) => bench.authoring.showRecent(),
    isEnabled: (bench) => bench.isEditable,
  },
  options: {
    label: 'Options',
    help: 'Show or hide the compiler and system options',
    keys: [],
    act: (bench) => bench.toggleOptions(),
    isEnabled: (bench) => !bench.settings.isPlayground,
  },
  share: {
    label: 'Share',
    help: 'Get a link to this step, or embed it',
    keys: [],
    act: (bench) => bench.share(),
    isEnabled: always,
  },
  embed: {
    label: 'Embed…',
    help: 'Put this program into your own page',
    keys: [],
    act: (bench) => bench.share(),
    isEnabled: always,
  },
  svg: {
    label: 'Save as SVG',
    help: 'Save the picture for slides',
    keys: [],
    act: (bench) => bench.savePicture('svg'),
    isEnabled: hasPicture,
  },
  png: {
    label: 'Save as PNG',
    help: 'Save the picture for slides',
    keys: [],
    act: (bench) => bench.savePicture('png'),
    isEnabled: hasPicture,
  },
  fullScreen: {
    label: 'Full screen',
    help: 'Fill the screen, or go back',
    keys: ['f'],
    act: (bench) => bench.toggleFullScreen(),
    isEnabled: () => document.fullscreenEnabled,
  },
  help: {
    label: 'Keys',
    help: 'List the keys',
    keys: ['?'],
    act: (bench) => bench.showKeys(),
    isEnabled: always,
  },
};

/** @param {string} key */
export const keyName = (key) =>
  key
    .replace('ArrowLeft', '←')
    .replace('ArrowRight', '→')
    .replace(/^[a-z]$/, (letter) => letter.toUpperCase());

/** @param {KeyboardEvent} event @returns {Command | undefined} */
export function commandFor(event) {
  const [target] = event.composedPath();
  if (
    event.defaultPrevented ||
    event.altKey ||
    !(target instanceof HTMLElement) ||
    target.closest('dialog')
  )
    return undefined;
  const isControl = event.ctrlKey || event.metaKey;
  const isNamed = event.key?.length > 1;
  const isTyping =
    target.isContentEditable || target.matches('input:not([type=range]), textarea, select');
  // A slider, and a box that scrolls sideways, have their own use for the arrows.
  const isScrolling =
    isNamed &&
    (target.matches('input') ||
      (target.matches('.scroller') && target.scrollWidth > target.clientWidth));
  if ((isTyping || isScrolling) && !isControl && event.key !== 'Escape') return undefined;
  const key = `${isControl ? 'Ctrl+' : ''}${isNamed && event.shiftKey ? 'Shift+' : ''}${isNamed ? event.key : event.key?.toLowerCase()}`;
  return Object.values(COMMANDS).find(({ keys }) => keys.includes(key));
}
