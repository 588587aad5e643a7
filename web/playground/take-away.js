// The program for the reader's own machine: the same lines, and a print after each that sets a pointer.
/** @import { Statement } from './statements.js' */
import { button, copyField, openDialog, saveFile } from '../ui/controls.js';
import { element } from '../ui/dom.js';
import { FILE_NAME, programText, statementText } from './statements.js';

// With their prints, this many of the longest lines still fit one page of code.
export const MOST_IN_ONE_PAGE = 70;

const HEAD = [
  '#include <stdio.h>',
  '#include <stdlib.h>',
  '',
  '// stderr has no buffer, so printing to it takes nothing from the heap.',
  'static void show(char name, void *pointer) {',
  '    fprintf(stderr, "%c = %p\\n", name, pointer);',
  '}',
  '',
  'int main(void) {',
];

/** @param {Statement} statement */
function withPrint(statement) {
  const { form, variable } = statement;
  const print = 'size' in statement || form === 'copy' ? ` show('${variable}', ${variable});` : '';
  return statementText(statement) + print;
}

/** @param {Statement[]} statements */
export const printingProgram = (statements) => programText(statements.map(withPrint), HEAD);

/** @param {Element} parent @param {Statement[]} statements */
export function offerProgram(parent, statements) {
  const text = printingProgram(statements);
  const save = button('Save', () => saveFile(FILE_NAME, new Blob([text], { type: 'text/x-c' })));
  const shift =
    statements.length > MOST_IN_ONE_PAGE
      ? ' The code of so long a program may take another page, which moves the whole heap up by 0x1000.'
      : '';
  openDialog(parent, 'Get the program', [
    copyField('Program', FILE_NAME, text, 12, [save]),
    element('p', {}, [element('code', {}, [`gcc -g ${FILE_NAME} && setarch -R ./a.out`])]),
    element('p', {}, [
      `On Debian 12 for x86-64, that prints the heap addresses that you see here.${shift} `,
      'A very big block gets a mapping of its own, whose address depends on the machine.',
    ]),
  ]);
}
