// Calls, returns, exceptions, and changes of thread or process.
/** @import { Step } from '../types/explain.js' */
/** @import { Call, Entity } from '../types/model.js' */
/** @import { Value } from '../types/snapshot.js' */
import { Builder } from '../model/builder.js';
import { currentCall, currentStack } from '../model/entities.js';
import { nativeText } from '../model/scalars.js';
import { counted } from '../ui/wording.js';
import { listed, sentence, withArticle } from './grammar.js';
import { functionWords, hasValue, isTold, literalOf, targetWords, valueWords } from './things.js';

/** @param {{name: string}} call */
const nameOf = ({ name }) => functionWords(name);

/** @param {Step} step @param {Entity} parameter */
function argumentWords(step, parameter) {
  const { name, pointer } = parameter;
  if (!pointer || literalOf(step, parameter)) return `${name} = ${valueWords(step, parameter)}`;
  const refers = pointer.isReference || !step.model.language.hasBytes;
  return `${name} ${refers ? 'referring to' : 'pointing at'} ${targetWords(step, parameter)}`;
}

/** @param {Step} step @param {Call} call */
function argumentsWords(step, { variables }) {
  // A Java method's first step has no variables but its parameters.
  const given = variables.filter(
    (each) =>
      (each.value?.parameter || step.snapshot.java) && each.name && isTold(each) && hasValue(each),
  );
  const own = given.filter(({ name }) => name !== 'this');
  if (own.length > 0) return ` with ${listed(own.map((each) => argumentWords(step, each)))}`;
  return given[0]?.pointer?.to ? ` on ${targetWords(step, given[0])}` : '';
}

/** @param {Step} step @param {Call} call */
export function unsetWords({ level }, { variables }) {
  const names = variables.filter(
    (each) =>
      each.state === 'unset' && each.name && isTold(each) && !each.value?.value.startsWith('<'),
  );
  if (names.length === 0 || level === 'boxes') return '';
  const [verb, holds] = names.length > 1 ? ['are', 'they hold'] : ['is', 'it holds'];
  const subject = listed(names.map(({ name }) => name));
  return `${subject} ${verb} not set yet, so ${holds} whatever those bytes held before.`;
}

/** @param {Step} step @param {Call} call */
function frameWords(step, call) {
  const { frame } = call;
  if (step.level === 'boxes' || ('inlined' in frame && frame.inlined)) return '';
  if (step.snapshot.java) return 'Its new frame has copies of the arguments in its first slots.';
  const dead = step.earlier?.snapshot.deadFrames.find(({ base }) => base === frame.base);
  const place = dead
    ? `on the bytes that the last call to ${nameOf({ name: dead.plainFunction ?? dead.function })} left`
    : 'below its caller';
  return `It gets a frame of ${counted(frame.size, 'byte')} ${place}. ${unsetWords(step, call)}`;
}

/** The running call, if this step began it. @param {Step} step */
export function begunCall({ model, diff, earlier, events, snapshot }) {
  const call = currentCall(model);
  if (!call || snapshot.step === 0) return undefined;
  const last = events.filter(({ kind }) => kind === 'call' || kind === 'return').at(-1);
  return (earlier ? diff.called.includes(call) : last?.kind === 'call') ? call : undefined;
}

/** @param {Step} step */
export function callWords(step) {
  const call = begunCall(step);
  if (!call) return '';
  const { actor, tokens, model } = step;
  const caller = currentStack(model).calls.at(-2);
  const [name, given] = [nameOf(call), argumentsWords(step, call)];
  const word = call.name
    .replace(/<.*>|\(.*\)|\.<init>/g, '')
    .split(/::|\./)
    .at(-1);
  const isByName = actor && actor.line === caller?.line && tokens.some(({ text }) => text === word);
  if (isByName) return `Line ${actor.line} called ${name}${given}. ${frameWords(step, call)}`;
  const during = caller?.line ? `During line ${caller.line}, ` : '';
  return `${during}${name} was called${given}. ${caller ? frameWords(step, call) : ''}`;
}

/** The model has no entity for a value that lies in a register. @param {Step} step @param {Value} value */
function returnedWords(step, value) {
  const builder = new Builder(nativeText, new Set());
  const entity = builder.add(value, { home: 'frame' });
  for (const [id, known] of step.model.entities) builder.entities.set(id, known);
  builder.finish();
  if (!hasValue(entity)) return '';
  const isAimed = entity.pointer && !literalOf(step, entity);
  if (isAimed)
    return ` a ${value.reference ? 'reference' : 'pointer'} to ${targetWords(step, entity)}`;
  const words = valueWords(step, entity);
  return /^[{?, …}]*$/.test(words) ? '' : ` ${words}`;
}

/** @param {Step} step */
export function returnWords(step) {
  const { diff, events, level, snapshot, earlier } = step;
  if (snapshot.step === 0) return '';
  const returns = events.filter((each) => each.kind === 'return');
  const event = returns.at(-1);
  const own = diff.returned.filter((call) => earlier && currentStack(earlier).calls.includes(call));
  if (snapshot.java) {
    const isPlain =
      own.length > 0 && !exceptionWords(step) && earlier?.snapshot.thread === snapshot.thread;
    return isPlain
      ? `${nameOf(own[own.length - 1])} returned${level === 'boxes' ? '' : ', and its frame is gone'}.`
      : '';
  }
  if (!event) return '';
  const called = (/** @type {typeof event} */ each) =>
    functionWords(each.plainFunction ?? each.function);
  const abandoned = returns.filter((each) => each.abandoned).map(called);
  if (event.abandoned) return `${listed([...new Set(abandoned)])} ended without returning.`;
  const name = called(event);
  const value = event.value ? returnedWords(step, event.value) : '';
  return `${name} returned${value}${level === 'boxes' || begunCall(step) ? '' : ': its frame is dead, but nothing wipes it'}.`;
}

/** In C++, where a throw is no event. @param {Step} step */
export function throwWords(step) {
  const { ran, earlier, snapshot, isWithinLine } = step;
  const call = earlier && currentCall(earlier);
  if (!call || snapshot.java || isWithinLine || ran[0]?.text !== 'throw' || begunCall(step))
    return '';
  // The rest of the statement, on the lines below, is worked out first.
  return ran.at(-1)?.text === ';' && currentCall(step.model)?.line !== call.line
    ? `Line ${call.line} threw an exception.`
    : '';
}

/** In Java. @param {Step} step */
export function exceptionWords({ snapshot: { java }, earlier, isWithinLine }) {
  if (!java) return '';
  const events = java.events.slice(isWithinLine ? earlier?.snapshot.java?.events.length : 0);
  const event = events.filter(({ kind }) => /^(throw|catch|unwind)$/.test(kind)).at(-1);
  const flying = java.threads.find(({ current }) => current)?.thrown[0]?.target?.name;
  if (!event || java.eventCount > java.events.length)
    return flying ? sentence(`${withArticle(flying.replace(/ ?[#@]\d+$/, ''))} is thrown`) : '';
  if (event.kind === 'catch')
    return `${functionWords(`${event.function}`)} catches the ${event.class}.`;
  if (event.kind === 'unwind')
    return `${functionWords(`${event.function}`)} does not catch the ${event.class}, so its frame is dropped.`;
  return sentence(`${withArticle(`${event.class}`)} is thrown`);
}

/** @param {Step} step */
export function switchWords({ snapshot, earlier, model }) {
  if (!earlier) return '';
  if (earlier.snapshot.process !== snapshot.process)
    return `Now process ${snapshot.process} runs. Its variables are its own.`;
  if (earlier.snapshot.thread === snapshot.thread) return '';
  const left = model.stacks.find(({ thread }) => thread === earlier.snapshot.thread);
  const named = (/** @type {{name: string}} */ { name }) =>
    snapshot.java ? `thread "${name}"` : name;
  const why = left?.waitsFor ? sentence(`${named(left)} waits for ${left.waitsFor}`) : '';
  return `${why} Now ${named(currentStack(model))} runs.`;
}
