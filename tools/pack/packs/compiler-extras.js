// The rest of the headers and libraries. It is always mounted, but a piece is fetched only if used.
import { Contents } from '../contents.js';
import { GCC_FOLDER, isHeader } from '../programs.js';
import { compilerContents } from './compiler.js';

// The sanitizers' runtimes need more of Linux than the guest has.
const WANTED_FROM_GCC = /\/(crt\w+\.o|lib(gcc_eh|ssp_nonshared|atomic|gomp|quadmath)\.\w+)$/;
const SHARED_LIBRARIES = ['libmvec.so.1', 'libgomp.so.1', 'libatomic.so.1', 'libquadmath.so.0'];

export default function describe() {
  const packed = new Set(compilerContents().files.map(({ path }) => path));
  /** @param {(path: string) => boolean} wanted @returns {(path: string) => boolean} */
  const unpacked = (wanted) => (path) => !packed.has(path) && wanted(path);
  const contents = new Contents();
  contents.addPackage(
    'libc6-dev',
    unpacked((path) => isHeader(path) || /\.[ao]$/.test(path)),
  );
  contents.addPackage('linux-libc-dev', unpacked(isHeader));
  contents.addPackage(
    'libgcc-12-dev',
    unpacked((path) => isHeader(path) || WANTED_FROM_GCC.test(path)),
  );
  contents.add(`${GCC_FOLDER}/libgomp.spec`);
  for (const name of SHARED_LIBRARIES) contents.add(`/usr/lib/x86_64-linux-gnu/${name}`);
  return contents;
}
