// Checks a step's sentences against its two snapshots. Each claim that is recognised in the text is
// looked up in the raw snapshots, without the model or the diff.
import assert from 'node:assert/strict';
import { explainStep } from '../../web/explain/explain.js';
import {
  fieldOf,
  framesOf,
  holds,
  lookUp,
  OWNER,
  objectAt,
  referent,
  spellingsOf,
  targetOf,
  valuesIn,
  variablesIn,
} from './lookup.js';

// Five lines on a phone; nearly all take three or fewer. Machine also tells the allocator's work.
const LONGEST = { boxes: 210, addresses: 210, memory: 480 };

// Quoted text is the program's own and may say anything, so it is put aside as §0, §1 and so on.
const QUOTED = /"(?:\\.|[^"\\])*"|(?<!\w)'(?:\\.[0-7]*|[^'\\])'/g;
const PATH = String.raw`\**[A-Za-z_][\w:]*(?:\.\w+|->\w+|\[[^\]{]+\])*`;
const NAME = `((?:(?:${OWNER}) )?${PATH})`;
const LITERAL = String.raw`(§\d+|-?\d+(?:\.\d+)?(?:e[-+]?\d+)?|true|false|NULL|nullptr|null)(?![\w…]|,\d)`;
const CLAUSE = '(?:^|[.,] |, and )';

const NEVER =
  /undefined|NaN\b(?<! to NaN)|\[object|<optimi[sz]ed out>|\b_M_|\b_[A-Z][a-z]|__\w|control block|\$\d|changed no variable|\ba (8|1[18]\b)|\ban [2-79]| {2}| [.,](?!\.)/;
const NEVER_AT_VALUES = /0x[0-9a-f]|…[0-9a-f]{3}|\b(tcache|fastbin|TLAB|eden)\b|(top|-byte) chunk/;

/** The values that a name may mean, each with what it was. A call that has returned names things its own way. */
function pairsOf({ snapshot, previous }, name) {
  const now = lookUp(snapshot, name).map((value) => [value, valuesIn(previous).get(value.id)]);
  const then = framesOf(previous).length > framesOf(snapshot).length ? lookUp(previous, name) : [];
  const pairs = [...now, ...then.map((value) => [valuesIn(snapshot).get(value.id), value])];
  return pairs.filter(([value]) => value);
}

function isChange(step, name, from, to) {
  const { snapshot, previous } = step;
  const earlier = [...pairsOf(step, name).map(([, was]) => was), ...lookUp(previous, name)];
  // An element that was one of a folded run has no id of its own.
  const isKnown = earlier.some(Boolean);
  const was = !isKnown || earlier.some((value) => value && holds(previous, value, from));
  return was && pairsOf(step, name).some(([value]) => holds(snapshot, value, to));
}

const isNow = (step, name, literal) =>
  pairsOf(step, name).some(([value]) => holds(step.snapshot, value, literal));

function pointsAtNode(step, name, field, literal) {
  return pairsOf(step, name).some(([pointer]) => {
    const label = fieldOf(objectAt(step.snapshot, pointer), field);
    return label && holds(step.snapshot, label, literal);
  });
}

function pointsAtNamed(step, name, other) {
  const { snapshot } = step;
  const sizeOf = (value) => value.size * (value.repeats ?? 1);
  return pairsOf(step, name).some(([pointer]) =>
    lookUp(snapshot, other).some((value) => {
      const { address, element, id } = targetOf(pointer) ?? {};
      const offset = Number(address) - Number(value.address);
      return [element, id].includes(value.id) || (offset >= 0 && offset < sizeOf(value));
    }),
  );
}

function isResized(step, name, verb) {
  const sizeIn = (snapshot, value) => referent(snapshot, value)?.container?.size;
  return pairsOf(step, name).some(([value, was]) => {
    const growth = sizeIn(step.snapshot, value) - sizeIn(step.previous, was);
    // A row that was one of several empty ones has no id of its own.
    return verb === 'gained' ? growth > 0 || !was : growth < 0;
  });
}

const COMPARISONS = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

/** An operand of a test, with variables for subscripts; NaN if it cannot be told. */
function numberOf(snapshot, operand) {
  if (/^(NULL|nullptr|null)$/.test(operand)) return 0;
  if (!/^[A-Za-z_]/.test(operand)) return Number(operand);
  const name = operand.replace(/\[(\w+)\]/g, (_, index) => `[${numberOf(snapshot, index)}]`);
  const [value] = lookUp(snapshot, name);
  const isPlain = value && !value.unset && !value.reference && !value.container;
  // A pointer into the middle of a block is not indexed from the block's start.
  if (!isPlain || (name.includes('[') && lookUp(snapshot, /\w+/.exec(name)[0])[0]?.target))
    return Number.NaN;
  if (value.kind === 'pointer') return Number(value.target?.address ?? 0);
  return Number.parseFloat(value.value);
}

/** Works the test out again, where the step wrote nothing after it. */
function hasOutcome({ snapshot, text, ran }, left, operator, right, outcome) {
  const [a, b] = [left, right].map((operand) => numberOf(snapshot, operand));
  const isUnknown = Number.isNaN(a + b) || (/its branch is taken/.test(text) && /^Line/.test(text));
  // A loop's variable that has gone may have hidden another.
  const hasGone = /the loop ends/.test(text) && /^for\b/.test(ran);
  return isUnknown || hasGone ? undefined : String(COMPARISONS[operator](a, b)) === outcome;
}

const idsOf = (snapshot) => framesOf(snapshot).map(({ id }) => id);

function isCall({ snapshot, previous }, name) {
  const [frame] = framesOf(snapshot);
  // A library's function leaves no trace.
  if (idsOf(previous).includes(frame.id)) return undefined;
  return (frame.plainFunction ?? frame.function).replace(/<[^()]*>(?=::|$)/g, '').includes(name);
}

function hasReturned({ snapshot, previous }, literal) {
  if (snapshot.java) return !idsOf(snapshot).includes(idsOf(previous)[0]);
  const event = snapshot.events.findLast(({ kind }) => kind === 'return');
  return Boolean(event) && !event.abandoned && (!literal || holds(snapshot, event.value, literal));
}

const usedIn = ({ heap }) => heap.chunks.filter(({ state }) => /used|mmap/.test(state));
const hasFreed = ({ snapshot, previous }) =>
  usedIn(previous).some(({ id }) => !usedIn(snapshot).some((chunk) => chunk.id === id));

const isRunningLine = ({ snapshot, previous }, line) =>
  [...framesOf(previous), ...framesOf(snapshot), ...snapshot.findings].some(
    (place) => place.line === Number(line),
  );

/** A pattern, and whether what it says is so. Undefined means that it cannot be told. */
const CLAIMS = [
  [String.raw`(?:Line|On line|During line) (\d+)`, isRunningLine],
  [`(?:changed |, | and )${NAME} from ${LITERAL} to ${LITERAL}`, isChange],
  [`${CLAUSE}${NAME} changed from ${LITERAL} to ${LITERAL}`, isChange],
  [
    `wrote ${LITERAL} over ${LITERAL} in ${NAME}(?=[.,])`,
    (step, to, from, name) => from === to && isChange(step, name, from, to),
  ],
  [`(?:set |, | and )(?!wrote )${NAME} to ${LITERAL}`, isNow],
  [`${CLAUSE}${NAME} is now ${LITERAL}`, isNow],
  [String.raw`(?:with |, | and )(\w+) = ${LITERAL}`, isNow],
  [
    String.raw`made ${NAME} (?:point at|refer to) (?:the|an?|a new) \S+ with (\w+) ${LITERAL}`,
    pointsAtNode,
  ],
  [
    String.raw`made ${NAME} (?:point at|refer to) (?!it\b|[A-Z_]+\b)${NAME}(?=[.,]( |$)| \()`,
    pointsAtNamed,
  ],
  [`${CLAUSE}${NAME} (gained|lost) `, isResized],
  [
    `${CLAUSE}${NAME} now dangles`,
    (step, name) => pairsOf(step, name).some(([value]) => targetOf(value)?.dangling),
  ],
  [String.raw`test ([\w.[\]>-]+) ([=!<>]=|[<>]) ([\w.[\]>-]+) is (true|false)`, hasOutcome],
  [String.raw`Line \d+ called ([\w:.]+\w)`, isCall],
  [`(?<!\\)) returned(?: ${LITERAL})?`, hasReturned],
  [String.raw`Line \d+ freed `, hasFreed],
].map(([pattern, isSo]) => [RegExp(pattern, 'g'), isSo]);

/** A plain variable of the running call that has a new value must not go untold. */
function assertNothingUntold({ snapshot, previous, text }) {
  const [frame] = framesOf(snapshot);
  if (!frame || !idsOf(previous).includes(frame.id) || /other changes/.test(text)) return;
  for (const value of variablesIn(frame)) {
    const was = valuesIn(previous).get(value.id);
    const isPlain = /integer|float/.test(value.kind) && value.name && was?.name === value.name;
    if (isPlain && spellingsOf(snapshot, value).length > 0 && was.value !== value.value)
      assert.match(text, RegExp(`\\b${value.name}\\b`), `${value.name} changed untold: ${text}`);
  }
}

function assertClaims(step, quoted) {
  const restored = (part) => part?.replace(/§(\d+)/g, (_, at) => quoted[at]);
  let count = 0;
  for (const [pattern, isSo] of CLAIMS) {
    for (const [claim, ...parts] of step.text.matchAll(pattern)) {
      // These are of an object, or an element of one, that has no name.
      if (parts.some((part) => /^(element|the|of)$/.test(part))) continue;
      const verdict = isSo(step, ...parts.map(restored));
      assert.notEqual(verdict, false, `"${restored(claim)}" is false, in ${step.place}`);
      if (verdict) count++;
    }
  }
  return count;
}

/**
 * Asserts that a step's sentences are well formed, fit their level and are true, at every level.
 * `picture` is one of picturesOf's. Returns how many claims were found to be true.
 */
export function assertTrueWords(picture, explain = explainStep) {
  const { snapshot, previous, sourceOf } = picture;
  let count = 0;
  for (const level of ['boxes', 'addresses', 'memory']) {
    const said = explain(picture, { level }).text;
    const place = `step ${snapshot.step} of ${snapshot.location.file} at ${level}: ${said}`;
    const quoted = [];
    const text = said.replace(QUOTED, (literal) => `§${quoted.push(literal) - 1}`);
    assert.match(text, /[^ ]\.$/, place);
    assert.doesNotMatch(text, NEVER, place);
    if (level === 'boxes') assert.doesNotMatch(text, NEVER_AT_VALUES, place);
    if (snapshot.findings.length === 0) assert.ok(said.length <= LONGEST[level], `long ${place}`);
    const isRunning = snapshot.status.state === 'running' && !snapshot.java?.collection;
    if (!previous || !isRunning) continue;
    if (previous.thread !== snapshot.thread || previous.process !== snapshot.process) {
      assert.match(text, /Now (thread|process) /, place);
      assert.doesNotMatch(text, /(Line|On line) \d+ (?!called)/, place);
      continue;
    }
    const { file, line } = previous.location;
    const ran = sourceOf(file).split('\n')[line - 1]?.trim() ?? '';
    const step = { snapshot, previous, text, place, ran };
    assertNothingUntold(step);
    count += assertClaims(step, quoted);
  }
  return count;
}
