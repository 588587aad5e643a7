// Runs one element's program: loads it, makes moves one at a time, and keeps the state up to date.
/** @import { Move } from '../../types/debug-commands.js' */
/** @import { Program } from '../../types/program.js' */
/** @import { Session } from '../../runtime/session.js' */
/** @import { Line, State, ThreadChoice, Watch } from '../store/run.js' */
import { fromText } from '../../runtime/bytes.js';
import { languageOf } from '../../runtime/languages/index.js';
import { launch } from '../../runtime/launch.js';
import { unlessAborted } from '../../runtime/session.js';
import { ModuleCrash } from '../../runtime/wasm-connection.js';
import { freshRun, initialState } from '../store/run.js';
import { followEdits } from './follow-edits.js';
import { GccListing } from './gcc-listing.js';
import { lookAhead, moveTo, repeatChoices } from './moves.js';
import { observe } from './observe.js';
import { lookForWatched, sendBreakpoints, sendWatchpoints, stopOf } from './stops.js';
import { findWatched } from './watches.js';

// A move that ends sooner than this never shows as running, so the toolbar does not flicker.
const REDRAW_MILLISECONDS = 200;
// A worker that has not given up this long after Stop is ended by force.
const STOP_MILLISECONDS = 3000;
// The run waits while it is drawn, so after each drawing it goes on for this many times as long.
const RUN_TO_DRAWING = 30;
const LONGEST_PAUSE_MILLISECONDS = 2000;

/**
 * @typedef {object} LoadOptions
 * @property {number} [step] where to stop
 * @property {number} [past] instructions or bytecodes beyond that step
 * @property {ThreadChoice[]} [choices] from an earlier run
 * @property {State['view']} [view]
 * @property {(string | null)[]} [typed] answers to the program's reads, from an earlier run
 * @property {boolean} [isNextVersion] the last program with a line more or less, as the playground
 *   makes: the old picture stays until the new one is ready, and nothing is run ahead
 */

export class Runner {
  state = initialState();
  gccListing;
  #engine;
  #onChange;
  /** @type {Session | undefined} Set while a program is loaded. */
  #session;
  #queue = Promise.resolve();
  #pending = 0;
  #isDestroyed = false;
  /** Keeps changes off the screen until the task under way ends. */
  #isHeld = false;
  /** Stop aborts it, and so ends all that is under way or queued. */
  #stopper = new AbortController();
  /** @type {(string | null)[]} Typed, and not yet read. */
  #unread = [];
  #wakeReader = () => {};
  #startInstructions = '';

  /** @param {import('./engine.js').Engine} engine @param {() => void} onChange */
  constructor(engine, onChange) {
    this.#engine = engine;
    this.gccListing = new GccListing(engine.assets);
    this.#onChange = onChange;
  }

  get session() {
    return this.#session;
  }

  get isBusy() {
    return this.#pending > 0;
  }

  get isAtStart() {
    return this.state.snapshot?.instructions === this.#startInstructions;
  }

  /** @param {Partial<State>} changes */
  update(changes) {
    this.state = { ...this.state, ...changes };
    if (!this.#isHeld) this.#onChange();
  }

  /** Compiles if need be, and runs to main. @param {Program} program @param {LoadOptions} [options] */
  load(program, options = {}) {
    this.stop();
    return this.#enqueue(async (signal) => {
      this.#isHeld = Boolean(options.isNextVersion && this.state.snapshot);
      await this.#load(program, options, signal);
    });
  }

  /** Ends the run, and turns to another program without starting it. @param {Pick<State, 'program' | 'breakpoints' | 'watched'>} next */
  unload(next) {
    this.stop();
    return this.#enqueue(async () => {
      this.#session = undefined;
      this.update({ ...initialState(), level: this.state.level, ...next });
    });
  }

  /** @param {import('../store/run.js').NamedRange} range */
  goToLastWrite({ name, address, size }) {
    return this.move({ action: 'last-write', address, size }, [{ name, address, size }]);
  }

  /** @param {Move} move @param {State['written']} [sought] the values whose write it ends at */
  move(move, sought = []) {
    // Going elsewhere is the one way out of a read that the reader does not want to answer.
    if (this.state.activity === 'waiting' && this.#unread.length === 0) this.stop();
    return this.#enqueue(async (signal) => {
      if (!this.#session) return;
      this.state = { ...this.state, failure: undefined };
      if (move.action === 'step') await this.#step(this.#session, move, signal);
      else await this.#move(this.#session, move, signal, sought);
    });
  }

  /** Picks who steps next; throws a refusal. @param {number} thread 0 leaves it to the scheduler */
  async chooseThread(thread) {
    if (this.state.activity !== 'idle') this.stop();
    await this.#queue;
    const { snapshot, timeline, choices } = this.state;
    if (!this.#session || !snapshot) return;
    await this.#session.request('select-thread', { thread });
    const choice = { step: snapshot.step, past: timeline.past, thread };
    const isLater = (/** @type {ThreadChoice} */ { step, past }) =>
      (step - choice.step || past - choice.past) > 0;
    this.state = { ...this.state, choices: [...choices.filter((each) => !isLater(each)), choice] };
    await this.#enqueue(() => this.refresh());
  }

  stop() {
    this.#stopper.abort();
    this.#stopper = new AbortController();
  }

  /** @param {string | null} text for stdin, or null for end-of-file */
  type(text) {
    this.#unread.push(text);
    this.#wakeReader();
  }

  /** Starts downloading what compiling this program will need. @param {Program} program */
  async prefetch(program) {
    if (this.#isDestroyed) return;
    const language = languageOf(program);
    // A failure here is met again, and reported, when the program is compiled.
    await this.#engine
      .sessionFor(language.module)
      .then((session) => language.prefetch?.(session, program))
      .catch(() => {});
  }

  /** @param {Line[]} lines */
  async setBreakpoints(lines) {
    this.update({ breakpoints: lines });
    await this.inspect((session) => this.#sendBreakpoints(session));
  }

  /** @param {Watch[]} watched */
  async setWatched(watched) {
    await this.inspect(async (session) => {
      await sendWatchpoints(session, watched);
      this.update({ watched });
    });
  }

  /** @param {State['view']} changes */
  async setView(changes) {
    const { view } = this.state;
    this.state = {
      ...this.state,
      view: { ...view, ...changes, open: { ...view.open, ...changes.open } },
    };
    await this.refresh();
  }

  async refresh() {
    await this.inspect((session) => this.#show(session, { markedChunks: [] }));
  }

  /**
   * Asks the loaded program something at once, even in the middle of a move.
   * @template T
   * @param {(session: Session) => Promise<T>} question
   * @returns {Promise<T | undefined>} nothing if there is no program, or if it failed
   */
  async inspect(question) {
    const session = this.#session;
    try {
      const answer = session && (await question(session));
      return session === this.#session ? answer : undefined;
    } catch (error) {
      if (session === this.#session) this.#fail(error);
      return undefined;
    }
  }

  /** Leaves the engine's worker to the next runner, unless it is in the middle of something. */
  destroy() {
    this.#isDestroyed = true;
    this.#session = undefined;
    this.#onChange = () => {};
    this.stop();
    this.gccListing.close();
    if (this.isBusy) this.#engine.close();
  }

  /** Never rejects: a failure goes into the state. @param {(signal: AbortSignal) => Promise<void>} task */
  #enqueue(task) {
    const { signal } = this.#stopper;
    this.#pending++;
    this.#queue = this.#queue.then(async () => {
      try {
        if (!signal.aborted && !this.#isDestroyed)
          await this.#endByForceIfStuck(task(signal), signal);
      } catch (error) {
        if (!signal.aborted || (error instanceof ModuleCrash && this.state.snapshot))
          this.#fail(error);
      }
      this.#pending--;
      this.#isHeld = false;
      if (this.state.activity !== 'idle') this.update({ activity: 'idle' });
    });
    return this.#queue;
  }

  /** @param {Promise<void>} work @param {AbortSignal} signal */
  async #endByForceIfStuck(work, signal) {
    await unlessAborted(work, signal).catch(async (error) => {
      if (!signal.aborted) throw error;
      const patience = AbortSignal.timeout(STOP_MILLISECONDS);
      await unlessAborted(work, patience).catch((lateError) => {
        if (!patience.aborted) throw lateError;
        this.#engine.close();
        this.#session = undefined;
        throw new ModuleCrash('The emulator did not answer, and was ended.');
      });
    });
  }

  /** @param {unknown} error */
  #fail(error) {
    if (error instanceof ModuleCrash) this.#session = undefined;
    this.update({ failure: /** @type {Error} */ (error) });
  }

  /** @param {Program} program @param {LoadOptions} options @param {AbortSignal} signal */
  async #load(program, { step = 0, past, choices, view, typed = [], isNextVersion }, signal) {
    this.#session = undefined;
    this.#unread = [...typed];
    this.update({
      ...freshRun(),
      ...followEdits(this.state, program),
      ...(view && { view }),
      program,
      activity: program.built ? 'loading' : 'compiling',
      ...(isNextVersion && { view: { leaks: false } }),
    });
    const session = await this.#start(program, signal);
    if (!session) return;
    await this.#travel(session, { action: 'restart' }, signal);
    const [{ files: sources }, { instructions }] = await Promise.all([
      session.request('sources'),
      session.snapshot(),
    ]);
    this.#startInstructions = instructions;
    this.update({ sources });
    if (!isNextVersion) await lookAhead(session, signal);
    await this.#sendBreakpoints(session);
    await sendWatchpoints(session, this.state.watched);
    const travel = (/** @type {Move} */ move) => this.#travel(session, move, signal);
    if (choices) this.update({ choices: await repeatChoices(session, choices, travel) });
    if (step || past || choices) await this.#move(session, moveTo(step, past), signal);
    else await this.#show(session, {});
  }

  /** Returns nothing if the program does not compile. @param {Program} program @param {AbortSignal} signal */
  async #start(program, signal) {
    const { module } = languageOf(program);
    const session = await unlessAborted(this.#engine.sessionFor(module), signal);
    const launched = await launch(session, program, startOptions(program), {
      signal,
      warnings: true,
    });
    signal.throwIfAborted();
    const { start, built, diagnostics = [], messages = '' } = launched;
    if (!program.built) this.update({ diagnostics, messages, program: { ...program, built } });
    this.#session = start && session;
    return this.#session;
  }

  /**
   * Most steps end within one budget, so the picture is asked for in the same trip to the worker.
   * @param {Session} session @param {Move} move @param {AbortSignal} signal
   */
  async #step(session, move, signal) {
    let hasPaused = false;
    const [progress, seen] = await Promise.all([
      this.#travel(session, move, signal, () => {
        hasPaused = true;
      }),
      this.#observe(session),
    ]);
    const stop = stopOf(progress, this.state.watched);
    await this.#show(session, { ...stop, markedChunks: [] }, hasPaused ? undefined : seen);
  }

  /** @param {Session} session @param {Move} move @param {AbortSignal} signal @param {State['written']} [sought] */
  async #move(session, move, signal, sought = []) {
    const travel = (/** @type {Move} */ part) => this.#travel(session, part, signal);
    if (move.action === 'continue')
      await this.#adoptWatched(session, await lookForWatched(session, this.state, travel));
    const progress = await travel(move);
    const stop = stopOf(progress, this.state.watched);
    if (sought.length > 0 && stop.stop === 'done' && !signal.aborted) stop.written = sought;
    await this.#show(session, { ...stop, markedChunks: [] });
  }

  /** Makes a move, drawing now and then on the way. @param {Session} session @param {Move} move @param {AbortSignal} signal */
  #travel(session, move, signal, onPause = () => {}) {
    let nextDrawing = performance.now() + REDRAW_MILLISECONDS;
    // A timer, so that Stop is offered even if the worker never answers.
    const offerStop = () => this.state.activity === 'idle' && this.update({ activity: 'running' });
    const timer = setTimeout(offerStop, REDRAW_MILLISECONDS);
    return session
      .move(move, {
        signal,
        onProgress: async () => {
          onPause();
          const start = performance.now();
          if (start < nextDrawing || !this.state.snapshot) return;
          await this.#show(session, { activity: 'running' });
          const end = performance.now();
          const pause = Math.min((end - start) * RUN_TO_DRAWING, LONGEST_PAUSE_MILLISECONDS);
          nextDrawing = end + Math.max(REDRAW_MILLISECONDS, pause);
        },
        readInput: () => this.#readInput(session, signal),
      })
      .finally(() => clearTimeout(timer));
  }

  /** @param {Session} session @param {AbortSignal} signal */
  async #readInput(session, signal) {
    if (this.#unread.length === 0) {
      const typing = new Promise((resolve) => {
        this.#wakeReader = () => resolve(undefined);
      });
      await this.#show(session, { activity: 'waiting' });
      await unlessAborted(typing, signal);
      this.update({ activity: 'running' });
    }
    const text = this.#unread.shift() ?? null;
    this.state = { ...this.state, typed: [...this.state.typed, text] };
    return text === null ? null : fromText(text);
  }

  /** @param {Session} session */
  #observe(session) {
    return observe(session, this.state, languageOf(this.state.program).module === 'x86');
  }

  /** @param {Session} session @param {Partial<State>} changes @param {Partial<State>} [seen] if it is at hand */
  async #show(session, changes, seen) {
    seen ??= await this.#observe(session);
    // The ranges that a move is watching cannot change under it.
    if (seen.snapshot && !changes.activity && this.state.activity !== 'waiting')
      await this.#adoptWatched(session, findWatched(seen.snapshot, this.state.watched));
    if (session === this.#session) this.update({ ...seen, ...changes });
  }

  /** @param {Session} session @param {Watch[]} watched */
  async #adoptWatched(session, watched) {
    if (watched === this.state.watched || session !== this.#session) return;
    this.state = { ...this.state, watched };
    await sendWatchpoints(session, watched);
  }

  /** @param {Session} session */
  async #sendBreakpoints(session) {
    this.update({
      breakpoints: await sendBreakpoints(session, this.state, this.state.breakpoints),
    });
  }
}

/** @param {Program} program @returns {import('../../runtime/launch.js').StartOptions} */
const startOptions = ({ options, input }) => ({
  debug: true,
  history: true,
  findings: options?.findings !== false,
  terminals: [input === undefined, true, true],
});
