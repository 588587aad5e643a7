// What a program built with -m32 needs in order to run.
import { Contents } from '../contents.js';

export default function describe() {
  const contents = new Contents();
  contents.add('/lib/ld-linux.so.2', { eager: true });
  contents.add('/lib32/libc.so.6', { eager: true });
  for (const name of ['libm.so.6', 'libgcc_s.so.1', 'libpthread.so.0'])
    contents.add(`/lib32/${name}`);
  return contents;
}
