import { parseArgs } from 'node:util';
import { siteLayers } from '../../site/assemble.js';
import { UsageError, wholeNumber } from '../options.js';
import { listen, sendFile } from '../static-server.js';

const DEFAULT_PORT = 8000;
const LAST_PORT = 65535;

export const summary = 'serve the site on this computer';
export const usage = `memwalk serve [--port N]

  --port N   the port on 127.0.0.1 (default: ${DEFAULT_PORT}, or any free one if that is taken)`;

/** @param {string[]} args */
export default async function serve(args) {
  const { port } = parseArgs({ args, options: { port: { type: 'string' } } }).values;
  if (Number(port) > LAST_PORT) throw new UsageError(`--port takes a number up to ${LAST_PORT}`);
  const folders = siteLayers();
  /** @type {import('node:http').RequestListener} */
  const listener = (request, response) => {
    // Lets a course that is being written on another port embed the element from here.
    response.setHeader('Access-Control-Allow-Origin', '*');
    sendFile(folders, request, response);
  };
  const { url } = await (port === undefined
    ? listen(listener, DEFAULT_PORT).catch(() => listen(listener, 0))
    : listen(listener, wholeNumber('port', port)));
  console.log(`memwalk is at ${url} (Ctrl+C stops it)`);
  return 0;
}
