// A call that has begun, and what it was given.
/** @import { Part, Step } from '../types/explain.js' */
/** @import { Call, Entity } from '../types/model.js' */
import { currentCall, currentStack } from '../model/entities.js';
import { grouped } from '../ui/wording.js';
import { functionWords } from './functions.js';
import { joined, listed, withArticle } from './grammar.js';
import { constantOf, hasValue, isTold, literalOf, targetWords, valueWords } from './things.js';

// With "Line 12 called merge_sort with", this makes two lines on a phone.
const LONGEST_ARGUMENTS = 76;

/** @param {Step} step @param {Entity} parameter */
function argumentWords(step, parameter) {
  const { name, pointer } = parameter;
  if (!pointer || literalOf(step, parameter) || constantOf(parameter))
    return `${name} = ${constantOf(parameter) ?? valueWords(step, parameter)}`;
  const refers = pointer.isReference || !step.model.language.hasBytes;
  return `${name} ${refers ? 'referring to' : 'pointing at'} ${targetWords(step, parameter)}`;
}

/** A pointer that is only handed on says the least, and a plain value the most. @param {Step} step @param {Entity} parameter */
function interestOf(step, parameter) {
  const to = parameter.pointer?.to;
  if (!to || literalOf(step, parameter) || constantOf(parameter)) return 2;
  const { variables = [] } = currentStack(step.model).calls.at(-2) ?? {};
  const namesake = variables.find(({ name }) => name === parameter.name);
  return namesake && (namesake === to.top || namesake.pointer?.to === to) ? 0 : 1;
}

/** As many as fit. @param {Step} step @param {Entity[]} parameters */
function argumentsList(step, parameters) {
  const words = new Map(parameters.map((each) => [each, argumentWords(step, each)]));
  const dullest = [...parameters]
    .reverse()
    .sort((a, b) => interestOf(step, a) - interestOf(step, b));
  for (const parameter of dullest.slice(0, -1)) {
    if ([...words.values()].join(', ').length <= LONGEST_ARGUMENTS) break;
    words.delete(parameter);
  }
  const others = parameters.length - words.size;
  const more = others > 1 ? `${others} other arguments` : 'another argument';
  return joined([...words.values(), ...(others > 0 ? [more] : [])]);
}

/** A Java method's first step has no variables but its parameters. @param {Step} step @param {Call} call */
const parametersOf = ({ snapshot }, { variables }) =>
  variables.filter(
    (each) =>
      (each.value?.parameter || snapshot.java) && each.name && isTold(each) && hasValue(each),
  );

/** @param {Step} step @param {Call} call */
function argumentsWords(step, call) {
  const given = parametersOf(step, call);
  const own = given.filter(({ name }) => name !== 'this');
  if (own.length > 0) return ` with ${argumentsList(step, own)}`;
  const object = given[0]?.pointer?.to;
  // One that a container is building is not among its elements yet.
  const isShown = object && isTold(object) && object.shape === 'record' && !object.library;
  return isShown && !given[0].pointer?.pastEnd ? ` on ${targetWords(step, given[0])}` : '';
}

/** @param {Step} step @param {Call} call @returns {Part} */
export function unsetWords({ level }, { variables }) {
  const names = variables.filter(
    (each) =>
      each.state === 'unset' && each.name && isTold(each) && !each.value?.value.startsWith('<'),
  );
  if (names.length === 0 || level === 'boxes') return '';
  const [verb, holds] = names.length > 1 ? ['are', 'they hold'] : ['is', 'it holds'];
  const subject = listed(names.map(({ name }) => name));
  return { aside: `${subject} ${verb} not set yet: ${holds} old bytes` };
}

/** @param {Step} step @param {Call} call @returns {Part[]} */
function frameWords(step, call) {
  const { frame } = call;
  if (step.level === 'boxes' || ('inlined' in frame && frame.inlined)) return [];
  if (step.snapshot.java) {
    const hasArguments = parametersOf(step, call).some(({ name }) => name !== 'this');
    return hasArguments ? [{ aside: 'Its new frame has copies of the arguments' }] : [];
  }
  const dead = step.earlier?.snapshot.deadFrames.find(({ base }) => base === frame.base);
  const whose = dead && functionWords({ name: dead.plainFunction ?? dead.function });
  const place = whose ? `over the dead frame of ${whose}` : "below its caller's";
  const size = withArticle(`${grouped(frame.size)}-byte frame`);
  return [{ aside: `It gets ${size}, ${place}` }, unsetWords(step, call)];
}

/** The running call, if this step began it. @param {Step} step */
export function begunCall({ model, diff, earlier, events, snapshot }) {
  const call = currentCall(model);
  if (!call || snapshot.step === 0) return undefined;
  const last = events.filter(({ kind }) => kind === 'call' || kind === 'return').at(-1);
  const isBegun = earlier ? diff.called.some(({ id }) => id === call.id) : last?.kind === 'call';
  return isBegun ? call : undefined;
}

/** @param {Step} step @returns {Part[]} */
export function callWords(step) {
  const call = begunCall(step);
  if (!call) return [];
  const { actor, tokens, model } = step;
  const caller = currentStack(model).calls.at(-2);
  const [name, given] = [functionWords(call), argumentsWords(step, call)];
  if (!caller?.line) return [`${name} was called${given}`];
  const word = call.name
    .replace(/\.<init>|<.*>|\(.*\)/g, '')
    .split(/::|\./)
    .at(-1);
  // A function that is only handed to the library, as to qsort, is named but not called.
  const isCalled = (/** @type {{text: string}} */ { text }, /** @type {number} */ at) =>
    name.endsWith('constructor')
      ? text === word || text === 'super'
      : text === word && /^[(<]$/.test(tokens[at + 1]?.text);
  const isByName = actor?.line === caller.line && tokens.some(isCalled);
  const called = isByName
    ? `Line ${caller.line} called ${name}`
    : `During line ${caller.line}, ${name} was called`;
  return [called + given, ...frameWords(step, call)];
}
