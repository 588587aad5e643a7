// Bundles a script for the browsers that we support.
import { buildSync, formatMessagesSync, transformSync } from 'esbuild';
import { OLDEST } from '../../web/widget/loader/browsers.js';

/**
 * A classic script, since a module from another origin would need a CORS header.
 * @param {string} entry source, with imports from the repository's root
 */
export function bundle(entry) {
  const { outputFiles, warnings } = buildSync({
    stdin: { contents: entry, resolveDir: '.' },
    bundle: true,
    minify: true,
    write: false,
    // Errors are thrown.
    logLevel: 'silent',
    target: Object.entries(OLDEST).map((browser) => browser.join('')),
    loader: { '.css': 'text' },
    // It would otherwise become a call of RegExp that throws in those browsers.
    logOverride: { 'unsupported-regexp': 'error' },
    // All have \p{...}; esbuild asks for the latest Unicode as well.
    supported: { 'regexp-unicode-property-escapes': true },
  });
  for (const text of formatMessagesSync(warnings, { kind: 'warning' })) console.warn(text);
  return toAscii(outputFiles[0].text);
}

/** For browsers of any age. esbuild cannot write ES5, but refuses what is not. @param {string} entry */
export async function bundleAsEs5(entry) {
  const { default: ts } = await import('typescript');
  const { outputText } = ts.transpileModule(bundle(entry), {
    compilerOptions: { target: ts.ScriptTarget.ES5 },
  });
  return toAscii(transformSync(outputText, { target: 'es5', format: 'iife', minify: true }).code);
}

/**
 * A classic script is read in the encoding of its page, which may be GBK or Big5. esbuild escapes
 * everything but regular expressions.
 * @param {string} script
 */
function toAscii(script) {
  return script.replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
