// Compiles the playground's frame, a main with spare room for statements, and writes it with the
// places that web/playground/executable.js has to change to the file named on the command line.
/** @import { Frame } from '../../web/playground/executable.js' */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FILE_NAME, MOST_STATEMENTS, programText } from '../../web/playground/statements.js';
import { PROGRAM_FOLDER } from '../../web/runtime/program.js';

const LONGEST_STATEMENT = 29;
const CALL_LENGTH = 5;
const FUNCTIONS = ['malloc', 'calloc', 'realloc', 'free'];

const cwd = mkdtempSync(join(tmpdir(), 'memwalk-frame-'));
process.on('exit', () => rmSync(cwd, { recursive: true }));

/** @param {string} tool @param {string[]} options */
const run = (tool, ...options) => execFileSync(tool, options, { cwd, encoding: 'utf8' });

/** The first calls make the linker provide each function; the last makes gcc move rsp. @param {number} room */
function compile(room) {
  const calls = FUNCTIONS.map((name) => `call ${name}@PLT;`).join('');
  writeFileSync(join(cwd, FILE_NAME), programText([`__asm__("${calls} .skip ${room}"); free(a);`]));
  const flags = ['-g', '-O0', '-Wl,--build-id=none', `-fdebug-prefix-map=${cwd}=${PROGRAM_FOLDER}`];
  run('gcc', ...flags, FILE_NAME, '-o', 'frame');
  return readFileSync(join(cwd, 'frame'));
}

/** Where each line starts, and then where main ends. */
function readLineStarts() {
  const rows = run('readelf', '--debug-dump=decodedline', 'frame').matchAll(/ (\d+|-) +(0x\w+)/g);
  const firstRows = [...rows].filter((row, index, all) => row[1] !== all[index - 1]?.[1]);
  return firstRows.map(([, , address]) => Number(address));
}

/** @param {string} name */
function findSection(name) {
  const listing = run('readelf', '--wide', '--file-header', '--sections', 'frame');
  const table = Number(/Start of section headers: +(\d+)/.exec(listing)?.[1]);
  const [, index, offset, size] =
    new RegExp(`\\[ *(\\d+)\\] \\${name} +\\w+ +\\w+ (\\w+) (\\w+)`).exec(listing) ?? [];
  const start = Number(`0x${offset}`);
  return { header: table + 64 * Number(index), start, end: start + Number(`0x${size}`) };
}

/**
 * The fields that hold main's length are those that hold that number in two builds of different
 * lengths. The unwind table also says how far it is from the end of the prologue to `ret`.
 * @param {Buffer[]} files @param {number[]} lengths @returns {Frame['lengthFields']}
 */
function findLengthFields(files, lengths) {
  const notBetween = 5;
  /** @type {Frame['lengthFields']} */
  const fields = [];
  for (const name of ['.eh_frame', '.debug_aranges', '.debug_info', '.symtab']) {
    const { start, end } = findSection(name);
    for (let offset = start; offset < end - 1; offset++) {
      const shortfalls = files.map((file, which) => lengths[which] - file.readUInt16LE(offset));
      const isLength = shortfalls[0] === 0 || shortfalls[0] === notBetween;
      if (isLength && shortfalls[0] === shortfalls[1]) fields.push(offset);
    }
  }
  return fields;
}

const room = MOST_STATEMENTS * LONGEST_STATEMENT;
const longer = compile(room + 4);
const file = compile(room);
const starts = readLineStarts();
const end = starts[starts.length - 1];
// The last rows are the spare room, `return 0;`, the closing brace and the end.
const lines = starts.slice(0, -3);
const calls = lines[lines.length - 1];
const entries = FUNCTIONS.map((name, index) => {
  const next = calls + (index + 1) * CALL_LENGTH;
  return [name, next + file.readInt32LE(next - 4)];
});

/** @type {Frame} */
const frame = {
  executable: file.toString('base64'),
  lines,
  end,
  entries: Object.fromEntries(entries),
  lengthFields: findLengthFields([file, longer], [end - lines[0], end - lines[0] + 4]),
  lineSection: findSection('.debug_line').header,
};
writeFileSync(process.argv[2], JSON.stringify(frame));
