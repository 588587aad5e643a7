// Runs JavaScript that may be a stranger's, in QuickJS compiled to WebAssembly. It has no files,
// network, clock or Node: only text goes in and comes out.
import { runInNewContext } from 'node:vm';
import { newQuickJSWASMModuleFromVariant, newVariant } from 'quickjs-emscripten-core';

// The site's own expressions take some milliseconds, and about a megabyte.
const SECONDS = 5;
const MEBIBYTES = 256;
// Well within Node's own stack, which QuickJS's calls also use.
const STACK_BYTES = 64 * 1024;
const PAGES_IN_MEBIBYTE = 16;

export async function openSandbox() {
  const { default: variant } = await import('@jitl/quickjs-wasmfile-release-sync');
  // QuickJS cannot measure its own allocations under Emscripten, so the memory itself is bounded.
  const wasmMemory = new WebAssembly.Memory({
    initial: 16 * PAGES_IN_MEBIBYTE,
    maximum: MEBIBYTES * PAGES_IN_MEBIBYTE,
  });
  const quickjs = await newQuickJSWASMModuleFromVariant(
    newVariant(/** @type {any} */ (variant), { wasmMemory }),
  );

  /** @param {string} script @param {(question: string) => string} answer */
  function evaluate(script, answer) {
    const context = quickjs.newContext();
    context.runtime.setMaxStackSize(STACK_BYTES);
    context
      .newFunction('ask', (question) => context.newString(answer(context.getString(question))))
      .consume((ask) => context.setProp(context.global, 'ask', ask));
    const result = context.evalCode(`delete globalThis.Date; delete Math.random; ${script}`);
    if (result.error) throw new Error(describe(context.dump(result.error)));
    const text = result.value.consume(context.getString);
    context.dispose();
    return text;
  }

  /**
   * Gives the script's value, as a string. Each script has a world of its own, in which `ask` calls
   * `answer`. After this has thrown, the sandbox may be spoilt.
   * @param {string} script
   * @param {(question: string) => string} answer
   * @returns {string}
   */
  return (script, answer, seconds = SECONDS) => {
    try {
      // Node's timer also ends a long built-in function, which QuickJS's own would wait for.
      const run = () => evaluate(script, answer);
      return runInNewContext('run()', { run }, { timeout: seconds * 1000 });
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT')
        throw error;
      throw new Error(`it ran for more than ${seconds} seconds`);
    }
  };
}

/** With no memory left, QuickJS may not manage to make its error. @param {any} thrown */
function describe(thrown) {
  const message = String(thrown?.message ?? (thrown || 'out of memory'));
  return message === 'out of memory' ? `it needs more than ${MEBIBYTES} MiB of memory` : message;
}
