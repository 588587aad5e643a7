// The <mem-walk> element: its life on a page, and its public API (web/types/element.d.ts).
/** @import { MemWalkElement, ProgramInit } from '../types/element.js' */
/** @import { State } from './store/run.js' */
import { concatenate, fromText, toText } from '../runtime/bytes.js';
import { checkFileName } from '../runtime/program.js';
import { openFiles } from './authoring/programs.js';
import { COMMANDS } from './commands.js';
import { isLink, linkAttributes } from './links.js';
import { openProgram } from './opening.js';
import { Engine } from './run/engine.js';
import { moveTo } from './run/moves.js';
import { ATTRIBUTES, attributesOf, readSettings } from './store/settings.js';
import { styleSheet } from './styles/index.js';
import { watchTheme } from './theme.js';
import { Workbench } from './workbench.js';

// An element starts when it is within this distance of the screen.
const NEAR = '600px';

/** @implements {MemWalkElement} */
export class MemWalk extends HTMLElement {
  static observedAttributes = ATTRIBUTES;
  /** @type {import('./network/downloads.js').Downloads} */
  static downloads;

  #shadow = this.attachShadow({ mode: 'open' });
  #engine = new Engine(MemWalk.downloads);
  /** @type {AbortController | undefined} Set while the element is in a document. */
  #connection;
  /** @type {ReturnType<typeof watchTheme> | undefined} */
  #theme;
  /** @type {Workbench | undefined} */
  #bench;
  /** @type {Promise<Workbench> | undefined} The current bench, once its program has opened. */
  #opening;
  /** Whether anyone has scrolled near or called a method. */
  #isWanted = false;
  #onConnected = () => {};
  #connected = this.#nextConnection();

  connectedCallback() {
    if (this.#connection) return;
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    this.#theme = watchTheme((theme) => this.#paint(theme), signal);
    this.#shadow.adoptedStyleSheets = [styleSheet()];
    this.#shadow.replaceChildren(this.#theme.probe);
    this.#rebuild();
    this.#onConnected();
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && this.#start(),
      { rootMargin: NEAR },
    );
    observer.observe(this);
    signal.addEventListener('abort', () => observer.disconnect());
    if (this.hasAttribute('page')) this.#takeOverPage(signal);
  }

  disconnectedCallback() {
    // An element that is only being moved is back by then, and keeps its run.
    queueMicrotask(() => {
      if (this.isConnected || !this.#connection) return;
      this.#connection.abort();
      this.#bench?.destroy();
      this.#engine.close();
      this.#connection = this.#bench = this.#opening = undefined;
      this.#isWanted = false;
      this.#connected = this.#nextConnection();
    });
  }

  /** @param {string} name @param {string | null} before @param {string | null} after */
  attributeChangedCallback(name, before, after) {
    if (!this.#connection || before === after) return;
    if (name === 'theme') this.#theme?.choose(this.#attributes().theme);
    else if (name === 'step' && this.#opening)
      this.#opening.then(({ runner }) =>
        runner.move(moveTo(readSettings(attributesOf(this)).step)),
      );
    else this.#rebuild();
  }

  get ready() {
    return this.#act(() => {}).then(() => {});
  }

  get snapshot() {
    return this.#bench?.runner.state.snapshot;
  }

  get output() {
    const spans = this.#bench?.runner.state.output.spans ?? [];
    return toText(concatenate(spans.map(({ bytes }) => bytes)));
  }

  step() {
    return this.#act(COMMANDS.step.act);
  }

  back() {
    return this.#act(COMMANDS.back.act);
  }

  over() {
    return this.#act(COMMANDS.over.act);
  }

  out() {
    return this.#act(COMMANDS.out.act);
  }

  run() {
    return this.#act(COMMANDS.run.act);
  }

  finish() {
    return this.#act(COMMANDS.finish.act);
  }

  restart() {
    return this.#act(COMMANDS.restart.act);
  }

  /** @param {number} step */
  async seek(step) {
    if (!Number.isSafeInteger(step) || step < 0) throw new RangeError(`There is no step ${step}.`);
    return this.#act(({ runner }) => runner.move({ action: 'seek', step }));
  }

  stop() {
    this.#bench?.runner.stop();
  }

  /** @param {ProgramInit} init */
  async load({ files, flags, arguments: words, input }) {
    for (const { name } of files) checkFileName(name);
    const program = {
      ...openFiles(
        files.map(({ name, text = '', bytes }) => ({ name, bytes: bytes ?? fromText(text) })),
      ),
      flags,
      arguments: words,
      input,
    };
    await this.#connected;
    this.#rebuild(async (bench) => {
      bench.attributes = { ...bench.attributes, src: undefined };
      bench.authoring.begin(program);
      await bench.load(program);
    });
    return this.#act(() => {});
  }

  toSVG() {
    return this.#bench?.picture.stage.toSvg() ?? '';
  }

  /** @returns {Promise<void>} */
  #nextConnection() {
    return new Promise((resolve) => {
      this.#onConnected = resolve;
    });
  }

  #attributes() {
    const own = attributesOf(this);
    if (!this.hasAttribute('page') || !isLink(location)) return own;
    return { theme: own.theme, ...linkAttributes(location) };
  }

  /** @param {(bench: Workbench) => Promise<void>} [open] in place of the program that the markup names */
  #rebuild(open) {
    this.#bench?.destroy();
    const bench = new Workbench(
      this.#attributes(),
      MemWalk.downloads,
      this.#engine,
      (state, before) => this.#report(state, before),
    );
    this.#bench = bench;
    this.#opening = open && this.#open(bench, open);
    this.#shadow.append(bench.element);
    this.#theme?.choose(bench.attributes.theme);
    if (this.#isWanted) this.#start();
  }

  /** @returns {Promise<Workbench>} */
  #start() {
    this.#isWanted = true;
    const bench = /** @type {Workbench} */ (this.#bench);
    this.#opening ??= this.#open(bench, () => openProgram(bench, this));
    return this.#opening;
  }

  /** @param {Workbench} bench @param {(bench: Workbench) => Promise<void>} open */
  async #open(bench, open) {
    // Waiting lets the children be parsed, and several attributes be set together.
    await (document.readyState === 'loading' &&
      new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve)));
    if (bench !== this.#bench) return bench;
    bench.runner.update({ activity: 'loading' });
    await open(bench).catch((failure) => {
      bench.reopen = () => this.#rebuild();
      bench.runner.update({ activity: 'idle', failure });
    });
    return bench;
  }

  /** Acts once the program has started, and returns the snapshot after it. @param {(bench: Workbench) => unknown} action */
  async #act(action) {
    let bench;
    do {
      await this.#connected;
      bench = await this.#start();
    } while (bench !== this.#bench && this.isConnected);
    await action(bench);
    const { failure, snapshot, messages } = bench.runner.state;
    if (failure) throw failure;
    if (!snapshot && messages) throw new Error(messages);
    return snapshot;
  }

  /** @param {State} state @param {State} before */
  #report({ snapshot, failure, messages }, before) {
    /** @param {string} type @param {unknown} detail */
    const fire = (type, detail) =>
      this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
    if (snapshot && snapshot.instructions !== before.snapshot?.instructions)
      fire('memwalk-step', snapshot);
    if (failure && failure !== before.failure) fire('memwalk-error', { message: failure.message });
    const didNotCompile =
      before.activity === 'compiling' && this.#bench?.runner.state.activity === 'idle' && !snapshot;
    if (didNotCompile && messages && !failure) fire('memwalk-error', { message: messages });
  }

  /** @param {import('../types/scene.js').Theme} theme */
  #paint(theme) {
    if (!this.#bench) return;
    this.#bench.element.dataset.theme = theme;
    this.#bench.picture.change({ theme });
  }

  /** @param {AbortSignal} signal */
  #takeOverPage(signal) {
    /** @param {HashChangeEvent} event */
    const follow = ({ oldURL }) => (isLink(location) || isLink(new URL(oldURL))) && this.#rebuild();
    addEventListener('hashchange', follow, { signal });
    document.addEventListener(
      'keydown',
      (event) => event.target === document.body && this.#bench?.handleKey(event),
      { signal },
    );
  }
}
