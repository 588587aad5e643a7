// The page's end of a connection to a module in a worker.
import { toText } from '../runtime/bytes.js';
import { ModuleCrash, parseAnswer } from '../runtime/wasm-connection.js';

/** @typedef {import('../types/packs.js').ModuleCover} ModuleCover */

export class WorkerConnection {
  /** @type {{resolve: (answer: any) => void, reject: (error: Error) => void}[]} */
  #waiting = [];
  /** @type {object[]} Requests made together travel together: a trip takes longer than most do. */
  #outbox = [];
  /** @type {Error | undefined} */
  #death;
  #worker;
  #url;

  /** @param {import('../types/packs.js').Assets} assets @param {string} module */
  static async open(assets, module) {
    /** @type {ModuleCover} */
    const cover = JSON.parse(toText(await assets.file(`modules/${module}.json`)));
    const [script, wasm] = await Promise.all([
      assets.piece(cover.script),
      assets.piece(cover.wasm),
    ]);
    assets.keepOnly?.([cover.script, cover.wasm]);
    const connection = new WorkerConnection(toText(script));
    // Downloads go on while the worker starts. If it cannot, the requests behind this one say why.
    connection.#post({ binary: wasm }).catch(() => {});
    return connection;
  }

  /** @param {string} script */
  constructor(script) {
    // A worker from a blob may start on any origin, and in a sandbox; one from a URL may not.
    this.#url = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
    this.#worker = new Worker(this.#url);
    this.#worker.onmessage = ({ data: { answers, crash } }) => {
      for (const answer of answers) this.#waiting.shift()?.resolve(answer);
      if (crash) this.#die(crash);
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#die(`The emulator stopped: ${event.message || 'this page does not allow its worker'}`);
    };
  }

  get isAlive() {
    return !this.#death;
  }

  /** @param {object} request @param {Uint8Array} [bytes] */
  async exchange(request, bytes) {
    return parseAnswer(await this.#post({ request, bytes }));
  }

  async close() {
    this.#die('The emulator was stopped.');
  }

  /** @param {object} message */
  #post(message) {
    return new Promise((resolve, reject) => {
      if (this.#death) throw this.#death;
      if (this.#outbox.push(message) === 1)
        queueMicrotask(() => this.#worker.postMessage(this.#outbox.splice(0)));
      this.#waiting.push({ resolve, reject });
    });
  }

  /** @param {string} message */
  #die(message) {
    this.#death ??= new ModuleCrash(message);
    this.#worker.terminate();
    URL.revokeObjectURL(this.#url);
    for (const { reject } of this.#waiting.splice(0)) reject(this.#death);
  }
}
