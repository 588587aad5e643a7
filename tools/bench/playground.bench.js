// From a press in the playground to its snapshot, as the page does it, less the drawing.
import { readFileSync } from 'node:fs';
import { openSession } from '../../tests/support/sessions.js';
import { playgroundProgram } from '../../web/playground/executable.js';
import {
  MOST_STATEMENTS,
  parseSize,
  stepAfter,
  VARIABLES,
} from '../../web/playground/statements.js';
import { launch } from '../../web/runtime/launch.js';
import { least, printTable, timed } from './measure.js';

const frame = JSON.parse(
  readFileSync(new URL('../../build/dist/playground.json', import.meta.url), 'utf8'),
);
const session = await openSession({ build: 'wasm' });

async function press(lines) {
  const statements = Array.from({ length: lines }, (_, index) => ({
    form: 'malloc',
    variable: VARIABLES[index % VARIABLES.length],
    size: parseSize('16'),
  }));
  const options = { debug: true, history: true, findings: true };
  await launch(session, playgroundProgram(frame, statements), options);
  await session.move({ action: 'seek', step: stepAfter(statements) });
  await session.snapshot({ leaks: true });
}

const rows = [['Playground press', 'ms']];
for (const lines of [1, 16, MOST_STATEMENTS]) {
  const seconds = await least(() => timed(() => press(lines)), 5);
  rows.push([`line ${lines}`, (seconds * 1000).toFixed(1)]);
}
await session.close();
printTable(rows);
