// Plays a stored program as the page does, and prints how it ended. With `stop`, Stop is pressed at
// the first chance after that many slices. The job comes on stdin.
import { readFileSync } from 'node:fs';
import { decodeProgram } from '../../web/runtime/program.js';
import { observe } from '../../web/widget/run/observe.js';
import { startGuest } from '../support/sessions.js';

const { program, stop, ...options } = JSON.parse(readFileSync(0, 'utf8'));
const session = await startGuest(decodeProgram(program), {
  build: 'wasm',
  debug: true,
  history: true,
  findings: true,
  ...options,
});
await session.move({ action: 'restart' });

const stopper = new AbortController();
let slices = 0;
const onProgress = ({ need }) => !need && ++slices === stop && stopper.abort();
await session.move({ action: 'finish' }, { signal: stopper.signal, onProgress });
const { snapshot, output } = await observe(session, { view: {}, output: { length: 0 } }, false);
const text = Buffer.concat((output.spans ?? []).map(({ bytes }) => bytes)).toString();
const { step: earlier } = await session.move({ action: 'seek', step: 1 });
const { status, instructions } = snapshot;
console.log(JSON.stringify({ ...status, instructions: Number(instructions), text, earlier }));
