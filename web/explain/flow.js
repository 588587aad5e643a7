// What a line decided, told from its tokens and from where the program went next.
// Where the two leave any doubt, nothing is said.
/** @import { Control } from '../model/source/statements.js' */
/** @import { Token } from '../model/source/tokens.js' */
/** @import { Step } from '../types/explain.js' */
import { currentCall } from '../model/entities.js';
import { spelled } from '../model/source/statements.js';
import { isName, partnerOf } from '../model/source/tokens.js';
import { functionWords } from './functions.js';

const LONGEST_TEST = 44;
const MAY_WRITE = /^([-+*/%]?=|\+\+|--|>>|\()$/;
const JUMP = /^(return|break|continue|goto|throw)$/;

/** @param {Token[]} tokens */
const withoutBraces = (tokens) => tokens.filter(({ text }) => !/^[{}]$/.test(text));

/** @param {Token[]} tokens @param {number} line */
const hasCodeOn = (tokens, line) => withoutBraces(tokens).some((token) => token.line === line);

/** The one test that the line holds, unless the line ran only to destroy a block's variables. @param {Step} step */
function controlOf({ actor, outline, earlier, diff, snapshot }) {
  const line = actor?.line ?? 0;
  const [control, another] = outline.controls.filter(
    ({ first, last }) => first <= line && line <= last,
  );
  if (!control || another) return undefined;
  const before = earlier?.snapshot.previous?.line ?? 0;
  const isTidying =
    diff.returned.some(({ name }) => name.includes('~')) ||
    (diff.returned.length === 0 &&
      before >= (control.closes ?? line) &&
      before < line &&
      before !== control.closes);
  const isJumpedTo = JUMP.test(outline.lines.get(before)?.[0].text ?? '') && !snapshot.java;
  const isLeaving =
    isJumpedTo &&
    diff.returned.length === 0 &&
    outline.lines.get(before)?.[0].text !== 'continue' &&
    control.body.some((token) => token.line === before);
  return isTidying || isLeaving ? undefined : control;
}

/** For a body on the test's own line, such as `if (n < 2) return n;`. @param {Step} step @param {Control} control @param {number} next */
function oneLineOutcome(step, { keyword, head, body, otherwise, after }, next) {
  if (keyword !== 'if') return false;
  const [first, second] = withoutBraces(body);
  if (otherwise.length > 0 || !after) return undefined;
  if (JUMP.test(first.text) && first.text !== 'goto' && first.text !== 'throw') {
    if (/^(\}|else|case|default)$/.test(after.text)) return undefined;
    if (next === after.line) return false;
    const isClosing = step.outline.lines.get(next)?.every(({ text }) => text === '}');
    return first.text === 'return' &&
      isClosing &&
      next > after.line &&
      !step.snapshot.java &&
      step.outline.lines.get(after.line)?.[0].text === 'return'
      ? true
      : undefined;
  }
  const variable = step.mentioned.find(({ name }) => name === first.text);
  const isStore = /^([-+*/%]?=|\+\+|--)$/.test(second?.text) && variable?.shape === 'scalar';
  const isPlain = isStore && !variable.library && !variable.pointer?.isReference;
  if (!isPlain || !step.snapshot.writesKnown) return undefined;
  if (!variable.isWritten) return false;
  const isAlone = step.tokens[0].text === 'if' && after.line > first.line;
  return isAlone && !head.some(({ text }) => MAY_WRITE.test(text)) ? true : undefined;
}

/** g++ destroys a loop's own objects on the last line of its body, when the loop is over. @param {Step} step @param {Control} control @param {number} next */
function mayBeTidying({ mentioned }, { keyword, head, body }, next) {
  const isObject = (/** @type {Step['mentioned'][0]} */ { name, shape, library }) =>
    (library ? library.kind !== 'iterator' : shape === 'record') &&
    head.some(
      ({ text }, at) =>
        text === name &&
        /^[=({]$/.test(head[at + 1]?.text) &&
        /^(\w+|>+)$/.test(head[at - 1]?.text ?? ''),
    );
  return keyword === 'for' && body.at(-1)?.line === next && mentioned.some(isObject);
}

/** The loop that a step left from the last line of its body, with no jump to do so. @param {Step} step @param {number} next */
function tidiedLoop({ actor, outline, tokens, snapshot }, next) {
  const line = actor?.line ?? 0;
  if (snapshot.java || next <= line || tokens.some(({ text }) => JUMP.test(text))) return undefined;
  const isPlain = outline.lines.get(next)?.every(({ text }) => text !== 'catch');
  return outline.controls.find(
    ({ keyword, last, body }) =>
      isPlain && keyword === 'for' && last < line && body.at(-1)?.line === line,
  );
}

/** Whether the body runs. @param {Step} step @param {Control} control @param {number} next */
function outcomeOf(step, control, next) {
  const { first, last, body, otherwise, after } = control;
  const code = withoutBraces(body);
  if ((first <= next && next <= last) || code.length === 0) return undefined;
  if (mayBeTidying(step, control, next)) return undefined;
  if (hasCodeOn(body, next)) return hasCodeOn(otherwise, next) ? undefined : true;
  if (hasCodeOn(otherwise, next)) return code[0].line > last ? false : undefined;
  const there = step.outline.lines.get(next) ?? [];
  const isCaught = there.some(({ text }) => text === 'catch');
  if (isCaught || body.some(({ line }) => line === next)) return undefined;
  if (code.some(({ line }) => first <= line && line <= last))
    return oneLineOutcome(step, control, next);
  // An exception from the test also leads to a closing brace.
  const isBrace = withoutBraces(there).length === 0;
  return isBrace && !/^(\}|else)$/.test(after?.text ?? '') ? undefined : false;
}

/** @param {Control} control @param {boolean} runs */
function consequence({ keyword, otherwise, body, last }, runs) {
  if (keyword === 'do') return runs ? 'the loop goes round again' : 'the loop ends';
  if (keyword !== 'if') return runs ? "the loop's body runs" : 'the loop ends';
  if (runs) return 'its branch is taken';
  if (otherwise.length > 0) return 'the else branch is taken';
  const lines = new Set(withoutBraces(body).map(({ line }) => line));
  return lines.size === 1 && !lines.has(last)
    ? `line ${[...lines][0]} is skipped`
    : 'its branch is skipped';
}

/** A test's outcome, as a sentence. @param {Step} step @param {boolean} followsDeeds the line has been named */
export function testWords(step, followsDeeds) {
  const { actor, model, diff } = step;
  const call = currentCall(model);
  const control = controlOf(step);
  if (!actor || !call || call.file !== actor.file || diff.called.length > 0 || step.actorScope)
    return '';
  if (!control) {
    const loop = !followsDeeds && diff.returned.length === 0 && tidiedLoop(step, call.line);
    return loop ? `The loop on line ${loop.first} has ended.` : '';
  }
  const { keyword, body, last } = control;
  if (keyword === 'switch') {
    const isInside = call.line > last && hasCodeOn(body, call.line) && !hasCodeOn(body, last);
    return isInside ? `The switch on line ${actor.line} jumped to line ${call.line}.` : '';
  }
  const runs = outcomeOf(step, control, call.line);
  if (runs === undefined) return '';
  const test = spelled(control.test);
  // A body on the same line may have left by a break.
  const mayBreak =
    keyword !== 'if' &&
    body.some(({ text, line }) => line <= last && line >= control.first && JUMP.test(text));
  if (!test || mayBreak || /^(1|true)$/.test(test))
    return runs ? '' : `The loop on line ${actor.line} has ended.`;
  const [truth, so] = [runs ? 'true' : 'false', consequence(control, runs)];
  if (test.length > LONGEST_TEST)
    return `${followsDeeds ? 'Its test' : `The test on line ${actor.line}`} is ${truth}, so ${so}.`;
  return `${followsDeeds ? 'The test' : `On line ${actor.line}, the test`} ${test} is ${truth}, so ${so}.`;
}

/** The function of a line that is one call and no more, such as `dup2(a, b);` or `v.reserve(8);`. @param {Token[]} tokens */
function calleeOf(tokens) {
  const open = tokens.findIndex(({ text }) => text === '(');
  const callee = tokens.slice(0, Math.max(open, 0));
  const isPath = callee.every((token, at) =>
    isName(token) ? !isName(callee[at - 1]) : /^(\.|->|:)$/.test(token.text),
  );
  if (!isName(callee[0]) || !isName(callee.at(-1)) || !isPath) return '';
  const close = partnerOf(tokens, open);
  const isWhole = close < 0 || (close === tokens.length - 2 && tokens[close + 1].text === ';');
  const name = spelled(callee);
  return isWhole &&
    !/^(if|while|for|switch|return|sizeof|catch|throw|delete|synchronized|try)$/.test(name)
    ? name
    : '';
}

/** @param {Step['outline']} outline @param {Token} jump a break */
function leftWords({ controls }, jump) {
  const [left] = controls
    .filter(({ keyword, body }) => keyword !== 'if' && body.includes(jump))
    .sort((a, b) => a.body.length - b.body.length);
  return left ? ` of the ${left.keyword === 'switch' ? 'switch' : 'loop'}` : '';
}

/** What a line that changed nothing did, to follow "Line 5". @param {Step} step */
export function statementWords({ tokens, model, earlier, outline, actor }) {
  const words = tokens.map(({ text }) => text);
  const call = currentCall(model);
  const isAlone = words.indexOf(';') === words.length - 1;
  if (words[0] === 'break' && isAlone) return `broke out${leftWords(outline, tokens[0])}`;
  if (words[0] === 'continue' && isAlone) return "skipped the rest of the loop's body";
  if (words[0] === 'goto' && isAlone) return `jumped to ${words[1]}`;
  if (words[0] === 'return' && isAlone && call && earlier)
    return `is a return, so ${functionWords(call)} is about to end`;
  if (words.join('') === '{') return 'opened a block';
  const around = outline.controls.filter(({ body }) => body.at(-1) === tokens[0]).at(-1);
  if (words.join('') === '}')
    return /^(for|while)$/.test(around?.keyword ?? '') ? "ended the loop's body" : 'ended a block';
  const isInTest = (/** @type {Control} */ { first, last }) =>
    first < last && [actor?.line, call?.line].every((line = 0) => first <= line && line <= last);
  if (outline.controls.some((each) => each.keyword !== 'for' && isInTest(each)))
    return 'worked out part of the test';
  const frame = earlier && currentCall(earlier)?.frame;
  if (
    frame &&
    'pc' in frame &&
    frame.pc === 0 &&
    words.at(-1) === '{' &&
    call?.name.endsWith('<init>')
  )
    return `began ${functionWords(call)}`;
  const stream = /^(?:std::)?(cout|cerr)<</.exec(words.join(''))?.[1];
  if (stream) return `wrote to ${stream}`;
  const callee = calleeOf(tokens);
  return callee && `called ${callee}`;
}
