// Compiling Java for tests, and running it on the real JVM.
import { spawnSync } from 'node:child_process';
import { compileJava } from '../../tools/cli/host-java.js';
import { temporaryFolder } from '../support/guests.js';

/**
 * Compiles `{Name: source}` with one run of javac. Gives each name's Program, which has the class of
 * that name and those nested in it.
 */
export async function buildJava(sources) {
  const files = Object.entries(sources).map(([name, text]) => ({
    name: `${name}.java`,
    bytes: Buffer.from(text),
  }));
  const classes = await compileJava(files);
  const programOf = (name, index) => ({
    files: [files[index]],
    built: classes.filter((file) => file.name.split(/[$.]/)[0] === name),
  });
  return Object.fromEntries(Object.keys(sources).map((name, i) => [name, programOf(name, i)]));
}

export function runOnHotSpot({ files, built, input = '' }, flags = []) {
  const cwd = temporaryFolder(
    Object.fromEntries([...files, ...built].map(({ name, bytes }) => [name, bytes])),
  );
  const settings = [
    '-Dfile.encoding=UTF-8',
    '-Duser.language=en',
    '-Duser.country=US',
    '-Duser.timezone=UTC',
  ];
  const main = files[0].name.replace('.java', '');
  const { stdout, stderr, status } = spawnSync(
    'java',
    ['-Xint', '-XX:+UseSerialGC', '-Xmx64m', ...settings, ...flags, '-cp', '.', main],
    { cwd, input, encoding: 'utf8', env: { PATH: process.env.PATH } },
  );
  return { stdout, stderr, status };
}

export const objectsOf = ({ java }) => [...java.spaces, java.library].flatMap((s) => s.objects);
