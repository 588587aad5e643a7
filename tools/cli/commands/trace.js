import { reportEnd, withProgram } from '../launch.js';
import { OPTIONS_HELP, parseProgramOptions } from '../options.js';
import { outputRelay } from '../relay.js';
import { readStdin, write } from '../stdio.js';

export const summary = 'print a JSON snapshot of memory for each source step';
export const usage = `memwalk trace [options] FILE... [-- ARG...]\n\n${OPTIONS_HELP}
  --library-headers         also step into code from system headers, such as std::vector's`;

/** @param {string[]} argv */
export default function trace(argv) {
  const options = parseProgramOptions(argv, { 'library-headers': { type: 'boolean' } });
  const startOptions = {
    debug: true,
    findings: options.engine === 'core',
    libraryHeaders: options.values['library-headers'],
  };
  return withProgram(options, startOptions, async (session) => {
    const startTime = performance.now();
    const relay = outputRelay(session);
    const hooks = { readInput: readStdin, onProgress: relay };
    await session.move({ action: 'restart' }, hooks);
    for (let count = 1; ; count++) {
      const snapshot = await session.snapshot();
      await relay();
      const isRunning = snapshot.status.state === 'running';
      if (isRunning && count > options.maxSteps) return reportEnd(options, snapshot, startTime);
      write(1, `${JSON.stringify(snapshot)}\n`);
      if (!isRunning) return reportEnd(options, snapshot, startTime);
      await session.move({ action: 'step', unit: 'line' }, hooks);
    }
  });
}
