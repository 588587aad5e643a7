// Steps a guest, checks every snapshot against the published schema, and finds things in them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import Ajv from 'ajv';
import { buildGuest, ROOT } from '../support/guests.js';
import { debugGuest, traceSteps } from '../support/sessions.js';

const schema = JSON.parse(readFileSync(join(ROOT, 'build/dist/snapshot.schema.json'), 'utf8'));
const validate = new Ajv({ allowUnionTypes: true }).compile(schema);

export function assertValid(snapshot) {
  assert.ok(validate(snapshot), JSON.stringify(validate.errors));
  return snapshot;
}

/** `at(text, n)` is the snapshot on the nth arrival at the line that holds `text`. */
export async function stepThrough(t, source, { flags, ...options } = {}) {
  const session = await debugGuest(t, buildGuest(source, flags), { findings: true, ...options });
  const steps = (await traceSteps(session)).map(assertValid);
  const at = (text, arrival = 1) => {
    const line = lineOf(source, text);
    const found = steps.filter((step) => step.location.line === line)[arrival - 1];
    assert.ok(found, `no arrival ${arrival} at "${text}"`);
    return found;
  };
  return { session, steps, at };
}

/** Runs to the end, with a snapshot at each arrival at the line that holds `text`. */
export async function snapshotsAt(session, source, text, view) {
  const lines = [{ file: basename(source), line: lineOf(source, text) }];
  await session.request('breakpoints', { lines });
  const snapshots = [];
  while ((await session.move({ action: 'continue' })).stop !== 'end') {
    const snapshot = await session.snapshot(view);
    if (snapshot.location.line === lines[0].line) snapshots.push(snapshot);
  }
  return snapshots;
}

export function lineOf(source, text) {
  const lines = readFileSync(resolve(ROOT, source), 'utf8').split('\n');
  const index = lines.findIndex((line) => line.includes(text) && !line.startsWith('//'));
  assert.notEqual(index, -1, `no line holds "${text}"`);
  return index + 1;
}

/** A variable of the innermost frame that has it, or a global, then its fields: "w.part.exp". */
export function find(snapshot, path) {
  const [name, ...rest] = path.split(/\.|(?=\[)/);
  const variables = [...snapshot.frames.flatMap((frame) => frame.variables), ...snapshot.globals];
  let value = variables.find((variable) => variable.name === name && !variable.shadowed);
  for (const part of rest) value = value?.children.find((child) => child.name === part);
  assert.ok(value, `no ${path} at line ${snapshot.location.line}`);
  return value;
}

function allValues(snapshot) {
  const frames = [...snapshot.frames, ...snapshot.deadFrames];
  const roots = [
    ...frames.flatMap((frame) => [...frame.variables, ...frame.slots.map((slot) => slot.contents)]),
    ...snapshot.globals,
    ...snapshot.data,
    ...snapshot.heap.chunks.map((chunk) => chunk.contents),
  ];
  const flatten = (value) => {
    const parts = [value.children, value.container?.elements, value.key];
    return [value, ...parts.flatMap((part) => part ?? []).flatMap(flatten)];
  };
  return roots.filter(Boolean).flatMap(flatten);
}

export function valueWithId(snapshot, id) {
  const value = allValues(snapshot).find((candidate) => candidate.id === id);
  assert.ok(value, `${id} is not in the snapshot`);
  return value;
}

/** The value on which a pointer's arrow ends. */
export function pointee(snapshot, pointer) {
  const { target } = typeof pointer === 'string' ? find(snapshot, pointer) : pointer;
  const value = allValues(snapshot).find(({ id }) => id === target.id);
  assert.ok(value, `${JSON.stringify(target)} is not in the snapshot`);
  return value;
}

/** The chunk that a pointer points into. */
export function chunkOf(snapshot, path) {
  const address = BigInt(find(snapshot, path).value);
  return snapshot.heap.chunks.findLast((chunk) => BigInt(chunk.data) <= address);
}

export const returnedValues = (steps) =>
  steps.flatMap((step) => step.events.filter((event) => event.kind === 'return' && event.value));

export const withoutRepeats = (values) => values.filter((value, i) => value !== values[i - 1]);
