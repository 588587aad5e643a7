// Reads a name such as `main's list->next->value` in a raw snapshot. It shares no code with the
// model, so that it can judge what was made from the model.

const HOLDERS = new Set(
  `frames variables globals data heap chunks contents slots children container elements key
  java threads locals spaces library objects fields`.split(/\s+/),
);
const indexes = new WeakMap();

/** Every value and Java object of a snapshot, by id. */
export function valuesIn(snapshot) {
  if (indexes.has(snapshot)) return indexes.get(snapshot);
  const index = new Map();
  const visit = (node) => {
    if (!node || typeof node !== 'object') return;
    const isValue = node.id && ('value' in node || 'class' in node) && !node.forwardedTo;
    if (isValue && !index.has(node.id)) index.set(node.id, node);
    if (Array.isArray(node)) node.forEach(visit);
    else for (const key in node) if (HOLDERS.has(key)) visit(node[key]);
  };
  visit(snapshot);
  indexes.set(snapshot, index);
  return index;
}

/** The running thread's, innermost first. */
export const framesOf = (snapshot) =>
  snapshot.java?.threads.find(({ current }) => current)?.frames ?? snapshot.frames;

export const variablesIn = (frame) => frame?.locals ?? frame?.variables ?? [];

export const targetOf = (value) => value.container?.target ?? value.target;

function follow(snapshot, value) {
  const target = value && targetOf(value);
  return target && (valuesIn(snapshot).get(target.element) ?? valuesIn(snapshot).get(target.id));
}

/** What a C++ or Java reference stands for. */
export const referent = (snapshot, value) =>
  value && (value.reference || (snapshot.java && value.kind === 'pointer'))
    ? follow(snapshot, value)
    : value;

const partsOf = (value) => value?.container?.elements ?? value?.children ?? value?.fields ?? [];

export function fieldOf(record, name) {
  const parts = partsOf(record);
  const inBases = parts.filter(({ role }) => role === 'base').map((base) => fieldOf(base, name));
  return parts.find((part) => part.name === name) ?? inBases.find(Boolean);
}

/** The block or array that a pointer to its start means, or else its very target. */
export function objectAt(snapshot, pointer) {
  const address = targetOf(pointer)?.address;
  const chunk = snapshot.heap.chunks.find(({ data, object }) => data === address && !object);
  const data = snapshot.data.find((value) => value.address === address);
  return chunk?.contents ?? data ?? follow(snapshot, pointer);
}

/** Each way in which a plain value may be written. */
export function spellingsOf(snapshot, value) {
  const meant = value.reference ? (follow(snapshot, value) ?? value) : value;
  if (meant.unset) return [];
  const isPointer = meant.kind === 'pointer' || meant.container?.kind === 'pointer';
  if (isPointer && !targetOf(meant)) return ['NULL', 'nullptr', 'null'];
  const object = snapshot.java && follow(snapshot, meant);
  const held = meant.container?.kind === 'optional' ? meant.container.elements?.[0] : undefined;
  if (held) return spellingsOf(snapshot, held);
  const texts = [meant.container?.text, object?.container?.text, object?.text, meant.text];
  return [meant.character ?? meant.value, ...texts].filter(Boolean);
}

/** Whether a value is what a literal says. A long string may be cut short. */
export function holds(snapshot, value, literal) {
  const round = value.size === 4 && value.kind === 'float' ? Math.fround : Number;
  return spellingsOf(snapshot, value).some(
    (text) =>
      text === literal ||
      (literal.endsWith('…"') && text.startsWith(literal.slice(0, -2))) ||
      (/^-?\d/.test(literal) && round(Number(text)) === round(Number(literal))),
  );
}

function elementOf(snapshot, holder, subscript) {
  const meant = referent(snapshot, holder);
  const parts = partsOf(meant?.kind === 'pointer' ? objectAt(snapshot, meant) : meant);
  if (parts[0]?.key) return parts.find(({ key }) => holds(snapshot, key, subscript));
  const at = Number(subscript);
  return parts.find(({ index, repeats = 1 }) => index <= at && at < index + repeats);
}

function rootsOf(snapshot, owner) {
  const [running, ...outer] = framesOf(snapshot);
  if (!owner)
    return [...variablesIn(running), ...snapshot.globals].filter((each) => !each.shadowed);
  if (owner === 'the outer') return [...variablesIn(running), ...snapshot.globals];
  if (owner === "the caller's") return variablesIn(outer[0]);
  if (owner === "an outer call's") return outer.flatMap(variablesIn);
  const name = RegExp(`\\b${owner.slice(0, -2)}(<.*>)?$`);
  return outer.filter((frame) => name.test(frame.function)).flatMap(variablesIn);
}

export const OWNER = String.raw`[Tt]he outer|[Tt]he caller's|[Aa]n outer call's|\w+'s`;
const NAME = RegExp(`^(?:(${OWNER}) )?(\\**)([\\w:]+)(.*)$`);
const SELECTOR = /(\.|->)(\w+)|\[("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])+'|[^\]]+)\]/g;

/** The values that a name may mean: one, unless it does not say which call it is of. */
export function lookUp(snapshot, name) {
  const [, owner, stars, root, path] = NAME.exec(name);
  const whose = owner?.replace(/^(The|An) /, (word) => word.toLowerCase());
  return rootsOf(snapshot, whose).flatMap((variable) => {
    if (variable.name !== root) return [];
    let value = variable;
    for (const [, mark, field, subscript] of path.matchAll(SELECTOR)) {
      if (!value) return [];
      if (subscript) value = elementOf(snapshot, value, subscript);
      else
        value = fieldOf(
          mark === '.' ? referent(snapshot, value) : objectAt(snapshot, value),
          field,
        );
    }
    for (const _ of stars) value &&= objectAt(snapshot, value);
    return value ?? [];
  });
}
