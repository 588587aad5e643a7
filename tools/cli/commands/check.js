import { formatReport, hasProblems } from '../check-report.js';
import { reportEnd, withProgram } from '../launch.js';
import { runToEnd } from '../limited-run.js';
import { OPTIONS_HELP, parseProgramOptions, UsageError } from '../options.js';
import { write } from '../stdio.js';

export const summary = 'run a program and report its memory errors and leaks';
export const usage = `memwalk check [options] FILE... [-- ARG...]

The report goes to stdout, and what the program prints goes to stderr.
The status is 1 if there are errors or lost blocks.

  --json                    report as one JSON object
${OPTIONS_HELP}`;

/** @param {string[]} argv */
export default function check(argv) {
  const options = parseProgramOptions(argv, { json: { type: 'boolean' } });
  if (options.engine !== 'core') throw new UsageError('check needs --engine core');
  if (options.paths.some((path) => /\.(java|class)$/.test(path)))
    throw new UsageError('check is for C and C++: Java has none of these errors');
  return withProgram(options, { debug: true, findings: true }, async (session, program) => {
    const startTime = performance.now();
    const end = await runToEnd(session, options);
    const { findings } = await session.request('findings');
    const report = { findings, leaks: await session.request('leaks'), status: end.status };
    write(1, options.values.json ? `${JSON.stringify(report)}\n` : formatReport(report, program));
    const status = reportEnd(options, end, startTime);
    if (hasProblems(report)) return 1;
    return end.status.state === 'running' ? status : 0;
  });
}
