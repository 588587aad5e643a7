import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EditorState } from '@codemirror/state';
import { mapLine } from '../../web/widget/editor/lines.js';

// In each text, [ and ] enclose what is replaced.
for (const [edit, marked, insert, expected] of [
  ['typing', 'a\nb[]\nc', 'x', [1, 2, 3]],
  ['Enter at the end of a line', 'a[]\nb\nc', '\n', [1, 3, 4]],
  ['Enter before a line', 'a\n[]b\nc', '\n', [1, 3, 4]],
  ['Enter in the indentation', 'a\n  []  b\nc', '\n', [1, 3, 4]],
  ['Enter within a line', 'a\nb[]b\nc', '\n', [1, 2, 4]],
  ['Enter on a blank line', 'a\n[]\nc', '\n', [1, 2, 4]],
  ['joining two lines', 'a[\n]b\nc', '', [1, 1, 2]],
  ['retyping a line', 'a\n[bb]\nc', 'x', [1, 2, 3]],
  ['deleting a line', 'a\n[b\n]c', '', [1, undefined, 2]],
  ['deleting a line with the break before it', 'a[\nb]\nc', '', [1, undefined, 2]],
  ['deleting a line from its indentation', 'a\n  [b\n  ]c', '', [1, undefined, 2]],
  ['deleting a blank line', 'a\n[\n]c', '', [1, undefined, 2]],
  ['deleting the last line', 'a\nb[\nc]', '', [1, 2, undefined]],
  ['replacing everything', '[a\nb\nc]', 'x\ny', [undefined, undefined, undefined]],
]) {
  test(`lines are followed through ${edit}`, () => {
    const state = EditorState.create({ doc: marked.replace(/[[\]]/g, '') });
    const { changes, newDoc } = state.update({
      changes: { from: marked.indexOf('['), to: marked.indexOf(']') - 1, insert },
    });
    assert.deepEqual(
      [1, 2, 3, 4].map((line) => mapLine(line, changes, state.doc, newDoc)),
      [...expected, undefined],
    );
  });
}
