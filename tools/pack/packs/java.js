// Debian's java.base, locales, charsets and time zones, and the JVM's own Java code, as the one file
// that emulator/jvm/runtime/archive.h describes. What a run loads together lies together.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { Contents } from '../contents.js';

const PACKAGE = 'openjdk-17-jre-headless';
const MODULES = ['java.base', 'jdk.localedata', 'jdk.charsets'];
const OWN_SOURCES = 'emulator/jvm/library';
const STARTUP_CLASSES = 'tools/pack/java-startup.txt';
const LEFT_OUT =
  /^(module-info|META-INF|com\/|javax\/|sun\/(net|launcher)\/|sun\/security\/(?!action|util\/(Debug|FilePermCompat|SecurityConstants))|java\/(net\/|lang\/uniName)|jdk\/internal\/(org|jimage|jmod|jrtfs|platform)\/)/;
// Few runs use these folders, so each has its own index.
const RARE_FOLDER = /\/(ext|icu\/.*)$/;
// Translated names of places and time zones are three quarters of all locale data. With only these
// languages', the site has 90 files fewer.
const NAMES = /\/cldr\/ext\/(Locale|TimeZone)Names_(([a-z]+).*)/;
const NAMED_LANGUAGES = 'ar de en es fr hi it ja ko nl pl pt ru sv tr zh'.split(' ');
const HEADER_BYTES = 8;
const ENTRY_BYTES = 12;

/** @param {string} folder */
const filesBelow = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );

/** A file as the archive holds it, or in its place the words for what is missing. @param {string} name @param {Buffer} bytes @returns {[string, Buffer]} */
function entryFor(name, bytes) {
  const [, kind, locale, language] = name.match(NAMES) ?? [];
  if (!kind || NAMED_LANGUAGES.includes(language)) return [name, bytes];
  const what = kind === 'Locale' ? 'languages and countries' : 'time zones';
  return [`${name}.left-out`, Buffer.from(`the names of ${what} in the locale ${locale}`)];
}

/** @param {string} folder to work in @returns {Map<string, Buffer>} classes have no ending */
function readLibrary(folder) {
  const listing = execFileSync('dpkg-query', ['--listfiles', PACKAGE], { encoding: 'utf8' });
  const image = listing.split('\n').find((path) => path.endsWith('/lib/modules')) ?? '';
  const tool = (/** @type {string} */ name) => join(image, '../../bin', name);
  const include = `--include=regex:/(${MODULES.join('|')})/.*`;
  execFileSync(tool('jimage'), ['extract', '--dir', folder, include, image]);
  execFileSync(tool('javac'), [
    ...['--patch-module', `java.base=${OWN_SOURCES}`, '-XDstringConcat=inline'],
    ...['-d', join(folder, 'java.base')],
    ...filesBelow(OWN_SOURCES).map((name) => join(OWN_SOURCES, name)),
  ]);
  const entries = MODULES.flatMap((module) =>
    filesBelow(join(folder, module))
      .filter((name) => !LEFT_OUT.test(name))
      .map((name) =>
        entryFor(name.replace(/\.class$/, ''), readFileSync(join(folder, module, name))),
      ),
  );
  return new Map([...entries, ['jdk/lib/tzdb.dat', readFileSync(join(image, '../tzdb.dat'))]]);
}

/** @typedef {{name: string, offset: number, size: number}} Entry */

/** @param {Entry[]} entries */
function writeIndex(entries) {
  const sorted = [...entries].sort((a, b) => (a.name < b.name ? -1 : 1));
  const table = Buffer.alloc(HEADER_BYTES + ENTRY_BYTES * sorted.length);
  let nameOffset = table.length;
  sorted.forEach(({ name, offset, size }, index) => {
    [nameOffset, offset, size].forEach((value, word) => {
      table.writeUInt32LE(value, HEADER_BYTES + ENTRY_BYTES * index + 4 * word);
    });
    nameOffset += name.length + 1;
  });
  table.writeUInt32LE(nameOffset, 0);
  table.writeUInt32LE(sorted.length, 4);
  return Buffer.concat([table, Buffer.from(sorted.map(({ name }) => `${name}\0`).join(''))]);
}

/** Start-up first, and rare files last, language by language. @param {string[]} names */
function inStoredOrder(names) {
  const startup = readFileSync(STARTUP_CLASSES, 'utf8').split('\n');
  /** @param {string} name */
  const key = (name) =>
    RARE_FOLDER.test(dirname(name)) ? `~${name.match(/_[a-z]+|$/)} ${name}` : name;
  const sorted = names.map((name) => [key(name), name]).sort(([a], [b]) => (a < b ? -1 : 1));
  return [
    ...new Set([
      ...startup.filter((name) => names.includes(name)),
      ...sorted.map(([, name]) => name),
    ]),
  ];
}

/** The main index, the files, and then the indexes of rare folders. @param {Map<string, Buffer>} library */
function archive(library) {
  const names = inStoredOrder([...library.keys()]);
  const isRare = (/** @type {string} */ name) => RARE_FOLDER.test(dirname(name));
  const folders = [...new Set(names.filter(isRare).map(dirname))];
  /** @param {number} offset where the files begin */
  const layOut = (offset) => {
    /** @type {Buffer[]} */
    const parts = [];
    const place = (/** @type {Buffer} */ bytes) => {
      parts.push(bytes);
      offset += bytes.length;
      return { offset: offset - bytes.length, size: bytes.length };
    };
    const files = names.map((name) => ({ name, ...place(library.get(name) ?? Buffer.alloc(0)) }));
    const indexes = folders.map((folder) => {
      const inside = files.filter(({ name }) => dirname(name) === folder);
      const index = writeIndex(inside.map((entry) => ({ ...entry, name: basename(entry.name) })));
      return { name: `${folder}/`, offset: place(index).offset, size: 0 };
    });
    return [writeIndex([...files.filter(({ name }) => !isRare(name)), ...indexes]), ...parts];
  };
  // The index's size does not depend on the offsets in it.
  const [index] = layOut(0);
  return Buffer.concat(layOut(index.length));
}

export default function describe() {
  const folder = mkdtempSync(join(tmpdir(), 'memwalk-'));
  try {
    const contents = new Contents();
    contents.addBytes('/jdk/java.base', archive(readLibrary(folder)));
    contents.packages.push(PACKAGE);
    return contents;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
