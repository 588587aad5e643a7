// The playground: each press adds a line to a C program, which is then run up to its end.
/** @import { Program } from '../types/program.js' */
/** @import { Snapshot } from '../types/snapshot.js' */
/** @import { Frame } from './executable.js' */
/** @import { Experiment } from './experiments.js' */
/** @import { Statement } from './statements.js' */

import { toText } from '../runtime/bytes.js';
import { button, enable, openDialog, select, setText } from '../ui/controls.js';
import { element } from '../ui/dom.js';
import { cluster, StatementButtons } from './buttons.js';
import { playgroundProgram } from './executable.js';
import { EXPERIMENTS } from './experiments.js';
import { leakSummary } from './leak-summary.js';
import { FILE_NAME, MOST_STATEMENTS, programText, statementText, stepAfter } from './statements.js';

/**
 * @typedef {object} Host
 * @property {(name: string) => Promise<Uint8Array>} download a file from beside the element's script
 * @property {(program: Program, step: number) => Promise<Snapshot | undefined>} run
 * @property {() => Promise<void>} checkLeaks at this step and, until the next run, at any other
 *
 * @typedef {{statements: Statement[], experiment?: Experiment}} Draft
 */

const WELCOME =
  'Choose a variable and press a button. Each press adds a line to the program, and runs it.';
const AFTER_DEATH = 'The program has been killed, so no more lines can run. Undo brings you back.';

/** @param {Snapshot} snapshot */
const abortMessages = ({ events }) =>
  events
    .flatMap((event) => (event.kind === 'allocator' ? event.call.decisions : []))
    .flatMap((decision) => (decision.kind === 'check-failed' ? [decision.message] : []));

class Playground {
  #host;
  /** @type {Frame | undefined} */
  #frame;
  /** @type {Draft} */
  #draft = { statements: [] };
  /** @type {Draft[]} */
  #earlier = [];
  #isDead = false;
  #hasChecked = false;
  /** Presses run in turn, since one may kill the program that the next would add to. */
  #queue = Promise.resolve();
  /** @type {HTMLElement | undefined} */
  #suggested;
  #buttons = new StatementButtons(
    (statement) => this.#inTurn(() => this.#append(statement)),
    (mistake) => this.#say(mistake, true),
  );
  #leakCheck = button('Leak Check', () => this.#inTurn(() => this.#checkLeaks()));
  #undo = button('Undo', () => this.#inTurn(() => this.#show(this.#earlier.pop())));
  #reset = button('Reset', () => this.#inTurn(() => this.#change({ statements: [] })));
  #guides = select(
    'Guided experiments',
    [
      ['', 'Try this…'],
      ...EXPERIMENTS.map(({ title }) => /** @type {[string, string]} */ ([title, title])),
    ],
    (title) => this.#inTurn(() => this.#begin(title)),
  );
  #message = element('p');
  #printed = element('ul', { class: 'printed code-text' });

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    const copyOut = button('Get the program', () => this.#offerProgram(), { class: 'link' });
    this.element = element(
      'div',
      { class: 'playground', role: 'group', 'aria-label': 'Playground' },
      [
        element('div', { class: 'row' }, [
          ...this.#buttons.main,
          this.#leakCheck,
          cluster([this.#undo, this.#reset]),
        ]),
        element('div', { class: 'row' }, [...this.#buttons.more, cluster([this.#guides, copyOut])]),
        element('div', { class: 'guide', role: 'status' }, [this.#message, this.#printed]),
      ],
    );
    this.#draw();
  }

  async start() {
    this.#frame = JSON.parse(toText(await this.#host.download('playground.json')));
    await this.#inTurn(() => this.#show(this.#draft));
  }

  /** Shows what glibc or Valgrind would print at the step on screen. @param {{snapshot?: Snapshot, view: import('../types/inspect-commands.js').View}} state */
  draw({ snapshot, view }) {
    const report = view.leaks && snapshot?.leaks;
    const lines = report ? leakSummary(report) : snapshot ? abortMessages(snapshot) : [];
    if (lines.join('') === this.#printed.textContent) return;
    this.#printed.replaceChildren(...lines.map((line) => element('li', {}, [line])));
  }

  /** @param {() => Promise<void>} task */
  #inTurn(task) {
    this.#queue = this.#queue.then(task).catch((error) => this.#say(error.message, true));
    return this.#queue;
  }

  /** @param {Statement} statement */
  async #append(statement) {
    const { statements, experiment } = this.#draft;
    if (this.#isDead) return;
    if (statements.length === MOST_STATEMENTS) {
      this.#say(
        `The playground holds ${MOST_STATEMENTS} lines. Get the program to take it further, or reset.`,
        true,
      );
      return;
    }
    const expected = experiment?.steps[statements.length]?.statement;
    const follows = expected && statementText(expected) === statementText(statement);
    await this.#change({
      statements: [...statements, statement],
      experiment: follows ? experiment : undefined,
    });
  }

  /** @param {string} title */
  #begin(title) {
    const experiment = EXPERIMENTS.find((each) => each.title === title);
    return this.#change({ statements: experiment ? [] : this.#draft.statements, experiment });
  }

  /** @param {Draft} draft */
  #change(draft) {
    this.#earlier.push(this.#draft);
    return this.#show(draft);
  }

  /** @param {Draft | undefined} draft */
  async #show(draft) {
    if (!draft || !this.#frame) return;
    this.#draft = draft;
    const program = playgroundProgram(this.#frame, draft.statements);
    const snapshot = await this.#host.run(program, stepAfter(draft.statements));
    this.#isDead = snapshot?.status.state === 'killed';
    this.#hasChecked = false;
    this.#draw();
  }

  async #checkLeaks() {
    await this.#host.checkLeaks();
    this.#hasChecked = true;
    this.#draw();
  }

  #draw() {
    const { statements, experiment } = this.#draft;
    this.#buttons.isEnabled = Boolean(this.#frame) && !this.#isDead;
    enable(this.#undo, this.#earlier.length > 0);
    enable(this.#reset, statements.length > 0);
    this.#guides.value = experiment?.title ?? '';
    this.#suggested?.classList.remove('suggested');
    if (experiment) this.#guide(experiment);
    else if (this.#hasChecked) this.#say('');
    else this.#say(this.#isDead ? AFTER_DEATH : WELCOME);
  }

  /** @param {Experiment} experiment */
  #guide({ steps, moral }) {
    const done = this.#draft.statements.length;
    const { statement, hint } = steps[done] ?? {};
    if (!hint || (!statement && this.#hasChecked)) {
      this.#say(moral);
      return;
    }
    this.#suggested = statement ? this.#buttons.prepare(statement) : this.#leakCheck;
    this.#suggested.classList.add('suggested');
    const line = statement ? ` to add ${statementText(statement)}` : '.';
    this.#say(
      `${done + 1} of ${steps.length}. ${hint} Press ${this.#suggested.textContent}${line}`,
    );
  }

  /** @param {string} text */
  #say(text, isError = false) {
    setText(this.#message, text);
    this.#message.classList.toggle('error', isError);
  }

  #offerProgram() {
    const text = programText(this.#draft.statements.map(statementText));
    const listing = element('textarea', { readonly: '', rows: '14', 'aria-label': FILE_NAME }, [
      text,
    ]);
    openDialog(this.element, 'The program', [
      element('p', {}, [
        `Save this as ${FILE_NAME}. On Debian 12 it gets the same heap addresses, under gdb or like this: `,
        element('code', {}, [`gcc -g ${FILE_NAME} && setarch -R ./a.out`]),
      ]),
      element('div', { class: 'copy-field' }, [listing]),
    ]);
    listing.focus();
    listing.select();
  }
}

/** @param {Host} host */
export const createPlayground = (host) => new Playground(host);
