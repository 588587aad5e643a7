// What Undo and Redo walk through. A sheet is one program, of which the first `done` lines count.
// Starting over begins another sheet, so Undo at a sheet's beginning returns to the one before.
/** @import { Statement } from './statements.js' */
import { readPresses, writePresses } from './presses.js';

/**
 * @typedef {{statements: Statement[], done: number, guide?: string}} Sheet
 * @typedef {{at: number, sheets: {presses: string, done: number, guide?: string}[]}} StoredHistory
 */

// All are stored at each press. Older ones are still among the drafts.
const MOST_SHEETS = 20;

export class History {
  /** @type {Sheet[]} */
  #sheets;
  #at = 0;

  /** @param {Statement[]} statements @param {string} [guide] an experiment's or a challenge's title */
  constructor(statements, guide) {
    this.#sheets = [{ statements, done: statements.length, guide }];
  }

  /** Returns nothing for what `toJSON` cannot have written. @param {StoredHistory} stored */
  static from(stored) {
    try {
      const history = new History([]);
      history.#sheets = stored.sheets.map(({ presses, done, guide }) => {
        const statements = readPresses(presses);
        return { statements, done: statements.slice(0, done).length, guide };
      });
      history.#at = stored.sheets.indexOf(stored.sheets[stored.at]);
      return history.#sheet && history;
    } catch {
      return undefined;
    }
  }

  /** @returns {StoredHistory} */
  toJSON() {
    const sheets = this.#sheets.map(({ statements, ...rest }) => ({
      presses: writePresses(statements),
      ...rest,
    }));
    return { at: this.#at, sheets };
  }

  get #sheet() {
    return this.#sheets[this.#at];
  }

  get statements() {
    return this.#sheet.statements.slice(0, this.#sheet.done);
  }

  get presses() {
    return writePresses(this.statements);
  }

  get guide() {
    return this.#sheet.guide;
  }

  get canUndo() {
    return this.#sheet.done > 0 || this.#at > 0;
  }

  get canRedo() {
    return this.#sheet.done < this.#sheet.statements.length || this.#at < this.#sheets.length - 1;
  }

  /** @param {Statement} statement */
  add(statement) {
    this.#sheet.statements = [...this.statements, statement];
    this.#sheet.done++;
    this.#sheets.length = this.#at + 1;
  }

  /** @param {Statement[]} statements @param {string} [guide] */
  begin(statements, guide) {
    this.#sheet.statements = this.statements;
    const earlier = this.#sheets.slice(0, this.#at + 1).slice(1 - MOST_SHEETS);
    this.#sheets = [...earlier, { statements, done: statements.length, guide }];
    this.#at = earlier.length;
  }

  leaveGuide() {
    this.#sheet.guide = undefined;
  }

  /** @param {number} [lines] */
  undo(lines = 1) {
    if (this.#sheet.done > 0) this.#sheet.done = Math.max(0, this.#sheet.done - lines);
    else if (this.#at > 0) this.#at--;
  }

  redo() {
    if (this.#sheet.done < this.#sheet.statements.length) this.#sheet.done++;
    else if (this.canRedo) this.#at++;
  }
}
