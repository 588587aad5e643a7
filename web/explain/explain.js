// A few plain sentences on what a step did. They come from the diff that the picture marks.
/** @import { Deed, Listener, Step } from '../types/explain.js' */
/** @import { Change } from '../types/model.js' */
/** @import { Picture, Range } from '../types/scene.js' */
import { currentCall } from '../model/entities.js';
import { counted } from '../ui/wording.js';
import {
  begunCall,
  callWords,
  exceptionWords,
  returnWords,
  switchWords,
  throwWords,
  unsetWords,
} from './calls.js';
import { collectionWords } from './collector.js';
import { endingWords } from './endings.js';
import { statementWords, testWords } from './flow.js';
import { clipped, joined, sentence } from './grammar.js';
import { allocationWords, allocatorWords, registerWords } from './machine.js';
import { danglingWords, lostWords, objectDeeds } from './objects.js';
import { stepOf } from './step.js';
import { functionWords, valueWords } from './things.js';
import { changesToTell, targetsOf, writeDeeds } from './writes.js';

const MOST_DEEDS = 3;
const LONGEST_OUTPUT = 60;

/** @param {Step} step @param {Deed[]} deeds */
function deedsWords({ actor }, deeds) {
  if (deeds.length === 0) return '';
  const shown = deeds.slice(0, deeds.length > MOST_DEEDS ? MOST_DEEDS - 1 : MOST_DEEDS);
  const more = counted(deeds.length - shown.length, 'other change');
  const isAll = shown.length === deeds.length;
  if (!actor)
    return [
      ...shown.map(({ passive }) => sentence(passive)),
      isAll ? '' : `There were ${more}.`,
    ].join(' ');
  const parts = [...shown.map(({ active }) => active), ...(isAll ? [] : [`made ${more}`])];
  const last = parts.pop();
  return `Line ${actor.line} ${parts.length > 0 ? `${parts.join(', ')}, and ` : ''}${last}.`;
}

/** @param {Change} change @param {Range} range */
function liesIn({ entity: { value, repeats = 1 } }, { address, size }) {
  const [start, first] = [Number(value?.address), Number(address)];
  return start < first + size && first < start + (value?.size ?? 0) * repeats;
}

/** @param {Step} step @param {Change[]} changes those that lie in its focus */
function focusWords(step, changes) {
  const names = joined(step.focus.map(({ name }) => name));
  const unseen = { active: `wrote to ${names}`, passive: `the program wrote to ${names}` };
  const alone = { ...step, diff: { ...step.diff, removed: [] } };
  return deedsWords(step, changes.length > 0 ? writeDeeds(alone, changes) : [unseen]);
}

/** @param {Step} step */
function outputWords({ output }) {
  const text = output.replace(/\n$/, '');
  return text.trim() ? `Output: ${clipped(JSON.stringify(text), LONGEST_OUTPUT)}.` : '';
}

/** For a step of which there is nothing else to say. @param {Step} step */
function placeWords(step) {
  const { snapshot, model, isWithinLine, actor, level } = step;
  const { inLibrary, location } = snapshot;
  const call = currentCall(model);
  if (inLibrary)
    return level === 'memory' ? `Running library code, in ${inLibrary}.` : 'Running library code.';
  if (location.line === 0 || !call)
    return 'This code has no debug information, so it steps by instruction.';
  const operands = 'operands' in call.frame && level === 'memory' ? call.frame.operands : [];
  const held = operands.flatMap(({ id }) => model.entities.get(id) ?? []);
  if (held.length > 0)
    return `The operand stack holds ${held.map((each) => valueWords(step, each)).join(', ')}.`;
  if (snapshot.java && isWithinLine && level === 'memory') return 'The operand stack is empty.';
  if (isWithinLine) return `Line ${location.line} is under way.`;
  if (snapshot.step === 0)
    return `${functionWords(call.name)} is about to run line ${location.line}. ${unsetWords(step, call)}`;
  if (!actor) return `Next is line ${location.line}, in ${functionWords(call.name)}.`;
  return `Line ${actor.line} ran. Next is line ${location.line}.`;
}

/** @param {Step} step @returns {string[]} */
function runningWords(step) {
  const { diff, focus, actor, snapshot } = step;
  const all = changesToTell(step);
  const asked = all.filter((change) => focus.some((range) => liesIn(change, range)));
  // A new call's parameters and a new object's fields are told with the call and the object.
  const isOwn = (/** @type {Change} */ { entity: { top } }) =>
    !diff.born.includes(top) && !(top.call && diff.called.includes(top.call));
  const changes = all.filter((change) => isOwn(change) && !asked.includes(change));
  const allocator = allocatorWords(step);
  const [returned, thrown] = [returnWords(step), exceptionWords(step)];
  const threw = throwWords(step);
  const objects = allocator || threw || thrown ? [] : objectDeeds(step, targetsOf(diff.changes));
  const deeds = [...objects, ...writeDeeds(step, changes)];
  const test = thrown ? '' : testWords(step, deeds.length + focus.length > 0);
  const isQuiet =
    actor &&
    deeds.length + focus.length === 0 &&
    !test &&
    !returned &&
    !thrown &&
    !threw &&
    !begunCall(step);
  const statement =
    isQuiet && !(allocator && diff.born.length + diff.gone.length > 0) ? statementWords(step) : '';
  return [
    focus.length > 0 ? focusWords(step, asked) : '',
    sentence(snapshot.findings[0]?.message ?? ''),
    switchWords(step),
    registerWords(step),
    threw,
    returned,
    statement && `Line ${actor?.line} ${statement}.`,
    allocator,
    deedsWords(step, deeds),
    danglingWords(step),
    lostWords(step),
    test,
    thrown,
    callWords(step),
    allocationWords(step),
  ];
}

/** @param {Step} step */
function wordsOf(step) {
  const { status, java } = step.snapshot;
  if (status.state !== 'running') return endingWords(step);
  if (java?.collection) return [collectionWords(step, java, java.collection)];
  const told = runningWords(step);
  return [...(told.some(Boolean) ? told : [placeWords(step)]), outputWords(step)];
}

/**
 * @param {Picture} picture changes are told only if its `previous` is from just before
 * @param {Listener} [listener]
 * @returns {{text: string, actor: Step['actor']}} plain text, and the line that it says did the work
 */
export function explainStep(picture, listener = {}) {
  const step = stepOf(picture, listener);
  const parts = wordsOf(step).map((part) => part.trim());
  return { text: parts.filter(Boolean).join(' '), actor: step.actor };
}
