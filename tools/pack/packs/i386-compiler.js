// What gcc -m32 includes and links, on top of the C compiler.
import { Contents } from '../contents.js';
import { isHeader } from '../programs.js';

// gcc -m32 reaches the x86-64 headers through links. A file below each brings the link along.
const THROUGH_LINKS = ['asm/errno.h', 'bits/wordsize.h', 'gnu/stubs.h'];

export default function describe() {
  const contents = new Contents();
  for (const name of THROUGH_LINKS) contents.add(`/usr/include/${name}`);
  contents.addPackage(
    'libc6-dev-i386',
    (path) => isHeader(path) || /\.[ao]$|\/libc\.so$/.test(path),
  );
  contents.addPackage('lib32gcc-12-dev', (path) =>
    /\/(crt\w+\.o|libgcc\w*\.\w+|libatomic\.a)$/.test(path),
  );
  contents.links.push({ path: '/usr/lib32/libm.so', target: 'libm.so.6' });
  return contents;
}
