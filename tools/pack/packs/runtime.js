// What a compiled C program needs in order to run.
import { readFileSync } from 'node:fs';
import { Contents } from '../contents.js';

const LIBRARIES = [
  'libm.so.6',
  'libgcc_s.so.1',
  'libpthread.so.0',
  'libdl.so.2',
  'librt.so.1',
  'libutil.so.1',
];
const LIBC_LAYOUT = 'build/libc.json';

export function runtimeContents() {
  const contents = new Contents();
  // Every program touches most of these two, and the debugger reads their symbols.
  contents.add('/lib64/ld-linux-x86-64.so.2', { eager: true });
  contents.add('/lib/x86_64-linux-gnu/libc.so.6', { eager: true });
  for (const name of LIBRARIES) contents.add(`/lib/x86_64-linux-gnu/${name}`);
  contents.addTree('/usr/lib/locale/C.utf8');
  return contents;
}

export default function describe() {
  const contents = runtimeContents();
  contents.data = { libc: JSON.parse(readFileSync(LIBC_LAYOUT, 'utf8')) };
  return contents;
}
