// Which of the program's values differ between two snapshots, named as C would name them.
/** @import { Snapshot, Value } from '../types/snapshot.js' */

/** @param {string} path @param {Value} child */
function childPath(path, { name, index }) {
  if (!name) return path;
  if (path.startsWith('*'))
    return index === undefined ? `${path.slice(1)}->${name}` : `${path.slice(1)}${name}`;
  return index === undefined ? `${path}.${name}` : `${path}${name}`;
}

/** Scalars and strings, by id. @param {Map<string, {name: string, value: Value}>} found @param {Value} value @param {string} name */
function collect(found, value, name) {
  if (value.kind === 'padding') return;
  if (!value.children?.length || value.text !== undefined) found.set(value.id, { name, value });
  for (const child of value.children ?? []) collect(found, child, childPath(name, child));
}

/** A heap block is named after the nearest pointer that leads to it. @param {Snapshot} snapshot */
function nameValues({ frames, globals, heap }) {
  /** @type {Map<string, {name: string, value: Value}>} */
  const found = new Map();
  frames.forEach((frame, depth) => {
    const owner = depth === 0 ? '' : `${frame.function}'s `;
    for (const variable of frame.variables) collect(found, variable, owner + variable.name);
  });
  for (const variable of globals) collect(found, variable, variable.name);
  const unnamed = new Map(
    heap.chunks.flatMap(({ data, contents }) => (contents ? [[data, contents]] : [])),
  );
  // A Map's iterator also visits what is added meanwhile, which makes this breadth first.
  for (const { name, value } of found.values()) {
    const contents = !value.unset && !value.target?.dangling && unnamed.get(value.value);
    if (!contents) continue;
    unnamed.delete(value.value);
    const pointer = name.replace(/^.*'s /, '');
    collect(found, contents, pointer.startsWith('*') ? `*(${pointer})` : `*${pointer}`);
  }
  for (const contents of unnamed.values()) collect(found, contents, 'block');
  return found;
}

/** @type {WeakMap<Snapshot, ReturnType<typeof nameValues>>} This step's are the next one's earlier values. */
const named = new WeakMap();

/** @param {Snapshot} snapshot */
export function namedValues(snapshot) {
  const values = named.get(snapshot) ?? nameValues(snapshot);
  named.set(snapshot, values);
  return values;
}

/** @param {Value} value */
const contentOf = ({ value, text, kind, unset }) => `${kind === 'array' ? text : value} ${unset}`;

/** @param {Snapshot} snapshot @param {Snapshot} previous */
export function findChanges(snapshot, previous) {
  const earlier = namedValues(previous);
  /** @type {{name: string, value: Value}[]} */
  const written = [];
  /** @type {string[]} */
  const dangling = [];
  const isCall = snapshot.events.some(({ kind }) => kind === 'call');
  for (const [id, { name, value }] of namedValues(snapshot)) {
    const before = earlier.get(id)?.value;
    if (value.unset) continue;
    const isNewLocal = !before && !isCall && snapshot.frames[0]?.variables.includes(value);
    if (isNewLocal || (before && contentOf(before) !== contentOf(value)))
      written.push({ name, value });
    else if (before && value.target?.dangling && !before.target?.dangling) dangling.push(name);
  }
  // One changed character is told as such, and several as their string.
  const strings = written.filter(({ value }) => value.kind === 'array');
  const dropped = strings.flatMap(({ value }) => {
    const characters = written.filter((each) => value.children?.includes(each.value));
    return characters.length === 1 ? [value] : characters.map((each) => each.value);
  });
  return { written: written.filter(({ value }) => !dropped.includes(value)), dangling };
}
