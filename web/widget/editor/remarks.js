// The compiler's messages, written out under their lines. A tooltip alone is easy to miss.
import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, WidgetType } from '@codemirror/view';
import { element } from '../../diagram/dom.js';

/** @typedef {import('@codemirror/lint').Diagnostic} Mark */

/** @type {import('@codemirror/state').StateEffectType<Mark[]>} */
export const setRemarks = StateEffect.define();

class Remark extends WidgetType {
  /** @param {Mark} mark */
  constructor(mark) {
    super();
    this.mark = mark;
  }

  toDOM() {
    const { severity, message } = this.mark;
    return element('div', { class: `remark ${severity}` }, [`${severity}: ${message}`]);
  }
}

export const remarks = StateField.define({
  create: () => Decoration.none,
  update(shown, { effects, changes, startState, state }) {
    const marks = effects.find((effect) => effect.is(setRemarks))?.value;
    if (marks) return Decoration.set(placeRemarks(marks, state.doc), true);
    // A remark is out of date once its line is edited.
    const isUntouched = (/** @type {number} */ end) =>
      !changes.touchesRange(startState.doc.lineAt(end).from, end);
    return shown.update({ filter: isUntouched }).map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** @param {Mark[]} marks @param {import('@codemirror/state').Text} doc */
function placeRemarks(marks, doc) {
  return marks
    .filter(({ severity }) => severity !== 'info')
    .map((mark) =>
      Decoration.widget({ widget: new Remark(mark), block: true, side: 1 }).range(
        doc.lineAt(mark.from).to,
      ),
    );
}
