// Java, from class files. Sources are only shown: javac runs on the author's machine.
import { PROGRAM_FOLDER } from '../program.js';
import { splitWords } from '../words.js';

export const NEEDS_JAVAC =
  'Java source is not compiled in the browser. Run "javac -g", and drop the .class files with it.';

/** @param {{name: string}} file */
const isClass = ({ name }) => name.endsWith('.class');
/** @param {{name: string}} file */
const isJava = ({ name }) => name.endsWith('.java');

/** @type {import('../../types/program.js').Language} */
export default {
  name: 'java',
  module: 'jvm',
  accepts: ({ files, built = [] }) => [...files, ...built].some(isClass) || files.some(isJava),

  async prepare(session, { files, built = [], flags = '', arguments: words = [] }) {
    const classes = [...built, ...files].filter(isClass);
    if (classes.length === 0) throw new Error(NEEDS_JAVAC);
    await session.mount('java');
    await session.request('remove-file', { path: PROGRAM_FOLDER });
    for (const { name, bytes } of [...files, ...built]) {
      if (!isJava({ name })) await session.writeFile(`${PROGRAM_FOLDER}/${name}`, bytes);
    }
    // The first file named decides, where several classes have a main method.
    const path = (files.find(isJava) ?? classes[0]).name;
    const start = { path, arguments: [path, ...words], directory: PROGRAM_FOLDER };
    return { start: { ...start, flags: splitWords(flags) }, built: classes };
  },
};
