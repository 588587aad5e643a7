// The memwalk command. Each file in commands/ is a subcommand, which exports `summary`, `usage`
// and a default function from its arguments to its exit status.
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { UsageError } from './options.js';

const FAILURE_STATUS = 2;
const BROKEN_PIPE_STATUS = 141;

const names = readdirSync(new URL('commands', import.meta.url)).map((file) =>
  basename(file, '.js'),
);

/** @param {string} name */
const load = (name) => import(`./commands/${name}.js`);

async function overview() {
  const lines = await Promise.all(
    names.map(async (name) => `  ${name.padEnd(8)}${(await load(name)).summary}`),
  );
  return `Usage: memwalk COMMAND ...\n\n${lines.join('\n')}\n\n"memwalk COMMAND --help" says more.`;
}

function version() {
  return JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')).version;
}

/** @param {string} text */
function answer(text) {
  console.log(text);
  return 0;
}

/** @param {string[]} argv */
async function main([name, ...rest]) {
  if (name === '--version') return answer(`memwalk ${version()}`);
  if (['--help', '-h', 'help'].includes(name)) return answer(await overview());
  if (!names.includes(name)) {
    console.error(`${name ? `memwalk: there is no command "${name}"\n\n` : ''}${await overview()}`);
    return FAILURE_STATUS;
  }
  const command = await load(name);
  const own = rest.includes('--') ? rest.slice(0, rest.indexOf('--')) : rest;
  if (own.includes('--help') || own.includes('-h')) return answer(`Usage: ${command.usage}`);
  try {
    return await command.default(rest);
  } catch (caught) {
    const error = /** @type {NodeJS.ErrnoException} */ (caught);
    if (error.code === 'EPIPE') return BROKEN_PIPE_STATUS;
    console.error(`memwalk: ${error.message}`);
    if (error instanceof UsageError || error.code?.startsWith('ERR_PARSE_ARGS')) {
      console.error(`Usage: ${command.usage.split('\n')[0]}`);
    }
    return FAILURE_STATUS;
  }
}

process.exitCode = await main(process.argv.slice(2));
