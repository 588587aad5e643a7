// The worker's whole job: to hold one module, and answer each list of messages with a list. The
// first brings the module's WebAssembly; the rest are commands. Replies travel as text, since the
// page parses JSON faster than it could copy the objects.
import { instantiate } from '../runtime/wasm-connection.js';
import { refuseFirstRelease } from './first-release.js';

/** Whether a `run` or `resume` stopped only because its budget was spent. @param {any} reply */
const isUnfinished = ({ stop, status, need }) =>
  stop ? stop === 'budget' : status?.state === 'running' && !need;

/**
 * Goes on with a run here for a while: a budget can take less time than a trip to the page and back.
 * @template {{json: string}} Answer
 * @param {() => Answer} ask
 */
function repeat(ask, milliseconds = 0) {
  const end = performance.now() + milliseconds;
  let answer = ask();
  while (performance.now() < end && isUnfinished(JSON.parse(answer.json))) answer = ask();
  return answer;
}

/** @param {import('../runtime/wasm-connection.js').Factory} factory */
export function serveModule(factory) {
  /** @type {Awaited<ReturnType<typeof instantiate>>} */
  let exchange;

  /** @param {{binary?: BufferSource, wasm?: unknown, request: {milliseconds?: number}, bytes?: Uint8Array}} message */
  async function answer({ binary, wasm, request, bytes }) {
    if (wasm) return refuseFirstRelease();
    if (!binary) return repeat(() => exchange(request, bytes), request.milliseconds);
    exchange = await instantiate(factory, await compile(binary));
    return {};
  }

  /** @param {Parameters<typeof answer>[0][]} messages */
  async function answerAll(messages) {
    const answers = [];
    try {
      for (const message of messages) answers.push(await answer(message));
      self.postMessage({ answers });
    } catch (error) {
      self.postMessage({ answers, crash: /** @type {Error} */ (error).message });
    }
  }

  // Commands may arrive while the module is still being compiled.
  let answered = Promise.resolve();
  self.onmessage = ({ data }) => {
    answered = answered.then(() => answerAll(data));
  };
}

/** The download has been verified, so only a policy makes it fail to compile. @param {BufferSource} binary */
async function compile(binary) {
  if (!('WebAssembly' in self))
    throw new Error(
      'WebAssembly is switched off in this browser, perhaps by Lockdown Mode. Allow it for this site.',
    );
  return WebAssembly.compile(binary).catch((error) => {
    if (!(error instanceof WebAssembly.CompileError)) throw error;
    throw new Error(
      "This page or browser does not allow WebAssembly. A Content Security Policy needs 'wasm-unsafe-eval'.",
    );
  });
}
