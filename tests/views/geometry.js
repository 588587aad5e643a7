// What must hold for every scene: nothing is drawn over text, and all of it is inside the picture.
import assert from 'node:assert/strict';
import { crosses, shapesOf } from '../../web/views/geometry.js';
import { textWidth } from '../../web/views/text.js';

function textBox({ text, x, y, size, align }) {
  const width = textWidth(text, size);
  const left = x - width * ({ right: 1, center: 0.5 }[align] ?? 0);
  return { text, size, left, right: left + width, top: y - size * 0.4, bottom: y + size * 0.4 };
}

const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

const inside = ({ key, x, y, width, height }) => ({
  key,
  left: x + 1,
  right: x + width - 1,
  top: y + 1,
  bottom: y + height - 1,
});

const asBox = ({ left, right, top, bottom }) => ({
  x: left,
  y: top,
  width: right - left,
  height: bottom - top,
});

const holds = ({ left, right, top, bottom }, { x, y }) =>
  left <= x && x <= right && top <= y && y <= bottom;

// How far register markers keep from the arrows that cross their margins. A marker
// is never left out, so it may have to squeeze between two.
const MARKER_CLEARANCE = 2;

function withClearance(box) {
  const clearance = box.text[0] === '◂' ? MARKER_CLEARANCE : 0;
  return { ...box, top: box.top - clearance, bottom: box.bottom + clearance };
}

export const arrowsIn = (scene) => scene.edges.filter(({ head }) => head);

export function assertTidy(scene, name) {
  const texts = shapesOf(scene)
    .filter(({ kind, text }) => kind === 'text' && text)
    .map(textBox);
  const rows = scene.items.map(inside);
  texts.forEach((box, i) => {
    const isWithin = box.left >= 0 && box.right <= scene.width && box.bottom <= scene.height;
    assert.ok(isWithin && box.top >= 0, `${name}: "${box.text}" is cut off`);
    const other = texts.find((each, j) => j < i && meet(box, each));
    assert.ok(!other, `${name}: "${box.text}" lies on "${other?.text}"`);
    assert.doesNotMatch(box.text, /undefined|NaN|\[object/, name);
  });
  const obstacles = [...texts.map(withClearance), ...rows];
  for (const { points, joins } of arrowsIn(scene)) {
    points.slice(1).forEach((to, i) => {
      // An arrow begins at a dot inside its own cell.
      const isOwn = (box) => i === 0 && box.key && holds(box, points[0]);
      const hit = obstacles.find((box) => crosses(points[i], to, asBox(box)) && !isOwn(box));
      assert.ok(!hit, `${name}: ${joins.join(' to ')} runs through ${hit?.text ?? hit?.key}`);
    });
    const whole = { left: 0, right: scene.width, top: 0, bottom: scene.height };
    assert.ok(
      points.every((point) => holds(whole, point)),
      `${name}: an arrow leaves the picture`,
    );
  }
  const keys = scene.items.map(({ key }) => key);
  assert.equal(
    keys.find((key, i) => keys.indexOf(key) !== i),
    undefined,
    `${name}: a key is used twice`,
  );
}
