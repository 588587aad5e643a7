// One or two plain sentences on what a step did, and why.
/** @import { Frame, Snapshot, StepEvent, Value } from '../types/snapshot.js' */
import { counted, shortAddress } from '../ui/wording.js';
import { explainCall } from './allocator.js';
import { findChanges } from './changes.js';
import { explainJavaStep } from './java.js';

const MOST_LISTED = 3;

/** "a, b and c", or "a, b, c and 4 more". @param {string[]} parts */
function listed(parts) {
  const extra = parts.length - MOST_LISTED;
  const shown = extra > 0 ? [...parts.slice(0, MOST_LISTED), `${extra} more`] : parts;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown[0];
}

/** @param {string} text */
const sentence = (text) => (/[.!?]$/.test(text) ? text : `${text}.`);

/** @param {Value} value */
function brief({ kind, value, text }) {
  if (kind !== 'pointer') return text ?? value;
  return Number(value) === 0 ? 'NULL' : shortAddress(value);
}

/** @param {Value} pointer */
function targetWords({ target, text, value }) {
  if (!target || target.region === 'unmapped') return `${value}, where nothing is mapped`;
  const address = shortAddress(target.address);
  if (target.dangling === 'freed') return `freed memory (${address}), so it dangles`;
  if (target.dangling) return `a frame that has returned (${address}), so it dangles`;
  if (target.region === 'code') return `the function ${target.name ?? address}`;
  if (target.region === 'read-only' && text) return `${text} in read-only data`;
  if (target.region === 'heap') return `${address} in the heap`;
  if (target.region === 'mapping') return `${target.address} in a mapping`;
  return target.name ?? address;
}

/** @param {{name: string, value: Value}} change */
function changeWords({ name, value }) {
  if (value.kind !== 'pointer' || Number(value.value) === 0)
    return `${name} is now ${brief(value)}`;
  return `${name} now points ${value.target?.pastEnd ? 'just past' : 'at'} ${targetWords(value)}`;
}

/** @param {Frame} frame */
function unsetWords({ variables }) {
  const names = variables.filter(({ unset }) => unset).map(({ name }) => name);
  if (names.length === 0) return '';
  const [verb, holds] = names.length > 1 ? ['are', 'they hold'] : ['is', 'it holds'];
  return `${listed(names)} ${verb} not set yet, so ${holds} whatever those bytes held before.`;
}

/** @param {Frame} frame @param {Snapshot | undefined} previous */
function callWords(frame, previous) {
  const parameters = frame.variables.filter(({ parameter }) => parameter);
  const call = `${frame.function}(${parameters.map(brief).join(', ')})`;
  const dead = previous?.deadFrames.find(({ base }) => base === frame.base);
  const place = dead
    ? `on the bytes that the last call to ${dead.function} left`
    : 'below its caller';
  return `${call} was called, and gets a frame of ${counted(frame.size, 'byte')} ${place}. ${unsetWords(frame)}`;
}

/** @param {Extract<StepEvent, {kind: 'return'}>} event */
function returnWords({ function: name, value }) {
  return `${name} returned${value ? ` ${brief(value)}` : ''}: its frame is dead, but nothing wipes it.`;
}

/** The program's own calls say more than libc's. @param {StepEvent[]} events */
function allocatorWords(events) {
  const calls = events.flatMap((event) => (event.kind === 'allocator' ? [event.call] : []));
  const call = calls.filter(({ libc }) => !libc).at(-1) ?? calls.at(-1);
  if (!call) return '';
  const omitted = events.reduce(
    (sum, event) => sum + (event.kind === 'omitted' ? event.count : 0),
    0,
  );
  const others = calls.length - 1 + omitted;
  return (
    explainCall(call) +
    (others > 0 ? ` The line made ${counted(others, 'other allocator call')}.` : '')
  );
}

/** @param {Snapshot} snapshot @param {Snapshot} previous */
function changesWords(snapshot, previous) {
  const { written, dangling } = findChanges(snapshot, previous);
  const writes = written.slice(0, MOST_LISTED).map(changeWords).join('; ');
  const more =
    written.length > MOST_LISTED
      ? `; ${counted(written.length - MOST_LISTED, 'other value')} changed`
      : '';
  const [holds, dangles] = dangling.length > 1 ? ['hold', 'they dangle'] : ['holds', 'it dangles'];
  return [
    writes && `${writes}${more}.`,
    dangling.length > 0 ? `${listed(dangling)} still ${holds} the old address, so ${dangles}.` : '',
  ];
}

/** @param {Snapshot} snapshot @param {Snapshot} previous */
const isOneInstruction = (snapshot, previous) =>
  Number(snapshot.instructions) - Number(previous.instructions) === 1 &&
  snapshot.step === previous.step;

/** @param {Snapshot} snapshot @param {Snapshot} previous */
function registerWords({ registers }, previous) {
  const changes = Object.entries(registers)
    .filter(([name, value]) => !/^[er](ip|flags)$/.test(name) && value !== previous.registers[name])
    .map(([name, value]) => `${name} to ${value}`);
  return changes.length > 0 ? `The instruction set ${listed(changes)}.` : '';
}

/** @param {Snapshot['leaks']} leaks */
function leakWords(leaks) {
  const lost = leaks ? [leaks.definitely, leaks.indirectly] : [];
  const blocks = lost.reduce((sum, total) => sum + total.blocks, 0);
  const bytes = lost.reduce((sum, total) => sum + total.bytes, 0);
  if (blocks === 0) return '';
  return ` It leaked ${counted(bytes, 'byte')} in ${counted(blocks, 'block')}, which it never freed.`;
}

/** @param {Snapshot} snapshot */
function endWords({ status, events, findings, leaks }) {
  if (status.state === 'exited')
    return `The program ended with exit status ${status.exitStatus}.${leakWords(leaks)}`;
  const causes = [findings[0]?.message, status.signal === 'SIGABRT' && allocatorWords(events)];
  const why = causes.filter(Boolean).join(' ');
  const death = `The program was killed by ${status.signal} (status ${status.exitStatus}).`;
  return `${sentence(why || status.message || '')} ${death}`.replace(/^\. /, '');
}

/** @param {Snapshot} snapshot @param {Snapshot | undefined} previous */
function quietWords({ inLibrary, location, previous: ran, step, frames, outputLength }, previous) {
  if (inLibrary) return `Running library code, in ${inLibrary}.`;
  if (location.line === 0) return 'This code has no debug information, so it steps by instruction.';
  if (step === 0 && frames[0]) {
    return `${location.function} has its frame, and is about to run line ${location.line}. ${unsetWords(frames[0])}`;
  }
  if (!previous || !ran || previous.step === step)
    return `Next is line ${location.line}, in ${location.function}.`;
  const effect = outputLength > previous.outputLength ? 'wrote output' : 'changed no variable';
  return `Line ${ran.line} ${effect}. Next is line ${location.line}.`;
}

/**
 * @param {Snapshot} snapshot
 * @param {Snapshot} [shownBefore] Changes are told only if this is from just before.
 * @returns {string} Plain text.
 */
export function explainStep(snapshot, shownBefore) {
  const { status, findings, frames } = snapshot;
  if (status.state !== 'running' && !snapshot.java) return endWords(snapshot);
  const isJustBefore =
    shownBefore &&
    snapshot.step - shownBefore.step <= 1 &&
    Number(shownBefore.instructions) < Number(snapshot.instructions);
  const previous = isJustBefore ? shownBefore : undefined;
  if (snapshot.java) return explainJavaStep(snapshot, previous);
  // Between two instructions of one step, its events have been told already.
  const events = snapshot.events.slice(
    previous?.step === snapshot.step ? previous.events.length : 0,
  );
  const last = events.filter(({ kind }) => kind === 'call' || kind === 'return').at(-1);
  const parts = [
    previous && isOneInstruction(snapshot, previous) && registerWords(snapshot, previous),
    findings[0] && sentence(findings[0].message),
    allocatorWords(events),
    last?.kind === 'return' && returnWords(last),
    ...(previous ? changesWords(snapshot, previous) : []),
    last?.kind === 'call' && snapshot.step > 0 && frames[0] && callWords(frames[0], previous),
  ].filter(Boolean);
  return (parts.join(' ') || quietWords(snapshot, previous)).trim();
}
