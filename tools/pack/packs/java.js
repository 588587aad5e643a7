// Debian's java.base and the JVM's own Java code, as the one file that emulator/jvm/runtime/archive.h
// describes. Classes that most runs load come first, so that they arrive together.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Contents } from '../contents.js';

const PACKAGE = 'openjdk-17-jre-headless';
const OWN_SOURCES = 'emulator/jvm/library';
const STARTUP_CLASSES = 'tools/pack/java-startup.txt';
const CURRENCIES = 'java/util/currency.data';
const LEFT_OUT =
  /^(module-info|com\/|javax\/|sun\/(net|launcher)\/|sun\/security\/(?!action|util\/(Debug|SecurityConstants))|java\/net\/|jdk\/internal\/(org|icu|jimage|jmod|jrtfs|platform)\/)/;
const HEADER_BYTES = 8;
const ENTRY_BYTES = 12;

/** @param {string} folder @param {string} ending */
const filesBelow = (folder, ending) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith(ending),
  );

/** @param {string} folder to work in @returns {Map<string, Buffer>} by class name */
function readClasses(folder) {
  const listing = execFileSync('dpkg-query', ['--listfiles', PACKAGE], { encoding: 'utf8' });
  const image = listing.split('\n').find((path) => path.endsWith('/lib/modules')) ?? '';
  const tool = (/** @type {string} */ name) => join(image, '../../bin', name);
  const base = join(folder, 'java.base');
  execFileSync(tool('jimage'), [
    'extract',
    '--dir',
    folder,
    '--include=regex:/java.base/.*',
    image,
  ]);
  execFileSync(tool('javac'), [
    ...['--patch-module', `java.base=${OWN_SOURCES}`, '-XDstringConcat=inline', '-d', base],
    ...filesBelow(OWN_SOURCES, '.java').map((name) => join(OWN_SOURCES, name)),
  ]);
  const names = [...filesBelow(base, '.class').filter((name) => !LEFT_OUT.test(name)), CURRENCIES];
  return new Map(
    names.map((name) => [name.replace(/\.class$/, ''), readFileSync(join(base, name))]),
  );
}

/** @param {Map<string, Buffer>} classes */
function archive(classes) {
  const names = [...classes.keys()].sort();
  const startup = readFileSync(STARTUP_CLASSES, 'utf8').split('\n');
  const stored = [...new Set([...startup.filter((name) => classes.has(name)), ...names])];
  const bytesOf = (/** @type {string} */ name) => classes.get(name) ?? Buffer.alloc(0);
  const table = Buffer.alloc(HEADER_BYTES + ENTRY_BYTES * names.length);
  const text = Buffer.from(names.map((name) => `${name}\0`).join(''));
  const offsets = new Map();
  let offset = table.length + text.length;
  table.writeUInt32LE(offset, 0);
  table.writeUInt32LE(names.length, 4);
  for (const name of stored) {
    offsets.set(name, offset);
    offset += bytesOf(name).length;
  }
  let nameOffset = table.length;
  names.forEach((name, index) => {
    [nameOffset, offsets.get(name), bytesOf(name).length].forEach((value, word) => {
      table.writeUInt32LE(value, HEADER_BYTES + ENTRY_BYTES * index + 4 * word);
    });
    nameOffset += name.length + 1;
  });
  return Buffer.concat([table, text, ...stored.map(bytesOf)]);
}

export default function describe() {
  const folder = mkdtempSync(join(tmpdir(), 'memwalk-'));
  try {
    const contents = new Contents();
    contents.addBytes('/jdk/java.base', archive(readClasses(folder)));
    contents.packages.push(PACKAGE);
    return contents;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
