// A lesson with one damaged class file is refused, or runs safely under the sanitizers.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { launch } from '../../web/runtime/launch.js';
import { decodeProgram } from '../../web/runtime/program.js';
import { ROOT } from '../support/guests.js';
import { openSession } from '../support/sessions.js';
import { damageBytes, fuzz } from './mutate.js';

const FOLDER = join(ROOT, 'build/site/programs');
const lessons = readdirSync(FOLDER)
  .filter((name) => name.endsWith('.json'))
  .map((name) => decodeProgram(JSON.parse(readFileSync(join(FOLDER, name), 'utf8'))))
  .filter(({ built }) => built[0].name.endsWith('.class'));

const session = await openSession({ build: 'sanitized', module: 'jvm' });

await fuzz(async (random) => {
  const lesson = lessons[random(lessons.length)];
  const victim = random(lesson.built.length);
  const built = lesson.built.map(({ name, bytes }, index) => ({
    name,
    bytes: index === victim ? damageBytes(bytes, random) : bytes,
  }));
  const started = await launch(session, { ...lesson, built }, { debug: true }).catch(() => {});
  if (started) await session.move({ action: 'seek', step: 40 });
  // Either request throws if a sanitizer has ended the module.
  await (started ? session.snapshot() : session.writeFile('/tmp/alive', ''));
});
await session.close();
