// C, C++ and ready-made Linux programs.
import { PROGRAM_FOLDER } from '../program.js';

/** @type {import('../../types/program.js').Language} */
export default {
  name: 'c',
  module: 'x86',
  accepts: () => true,

  async prepare(session, program) {
    const [executable] = program.built ?? [];
    if (!executable) throw new Error(`${program.files[0]?.name} is not an x86-64 Linux program.`);
    const runtime = await session.mount('runtime');
    for (const { name, bytes } of program.files)
      await session.writeFile(`${PROGRAM_FOLDER}/${name}`, bytes);
    const path = `./${executable.name}`;
    await session.writeFile(`${PROGRAM_FOLDER}/${executable.name}`, executable.bytes, true);
    const start = {
      path: `${PROGRAM_FOLDER}/${executable.name}`,
      arguments: [path, ...(program.arguments ?? [])],
      directory: PROGRAM_FOLDER,
      allocator: program.options?.allocator ?? 'model',
      libc: runtime?.libc,
    };
    return { start, built: [executable] };
  },
};
