// What must hold for every scene: nothing is drawn over text, and all of it is inside the picture.
import assert from 'node:assert/strict';
import { textWidth } from '../../web/diagram/scene/text.js';

function textBox({ text, x, y, size, align }) {
  const width = textWidth(text, size);
  const left = x - width * ({ right: 1, center: 0.5 }[align] ?? 0);
  return { text, size, left, right: left + width, top: y - size * 0.4, bottom: y + size * 0.4 };
}

const pieces = ({ points }) =>
  points.slice(1).map((to, i) => ({
    left: Math.min(points[i].x, to.x),
    right: Math.max(points[i].x, to.x),
    top: Math.min(points[i].y, to.y),
    bottom: Math.max(points[i].y, to.y),
  }));

const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

const inside = ({ key, x, y, width, height }) => ({
  key,
  left: x + 1,
  right: x + width - 1,
  top: y + 1,
  bottom: y + height - 1,
});

// How far addresses and register markers keep from the arrows that cross their margins. A marker
// is never left out, so it may have to squeeze between two.
const CLEARANCES = { '…': 4, '◂': 2 };

function withClearance(box) {
  const clearance = (box.size === 10 && CLEARANCES[box.text[0]]) || 0;
  return { ...box, top: box.top - clearance, bottom: box.bottom + clearance };
}

export const arrowsIn = (scene) => scene.shapes().filter((shape) => shape.joins);

export function assertTidy(scene, name) {
  const texts = scene
    .shapes()
    .filter(({ kind, text }) => kind === 'text' && text)
    .map(textBox);
  const rows = scene.items.map(inside);
  texts.forEach((box, i) => {
    assert.ok(box.left >= 0 && box.right <= scene.width, `${name}: "${box.text}" is cut off`);
    const other = texts.slice(0, i).find((each) => meet(box, each));
    assert.ok(!other, `${name}: "${box.text}" lies on "${other?.text}"`);
    assert.doesNotMatch(box.text, /undefined|NaN|\[object/, name);
  });
  const obstacles = [...texts.map(withClearance), ...rows];
  for (const arrow of arrowsIn(scene)) {
    for (const piece of pieces(arrow)) {
      const hit = obstacles.find((box) => meet(piece, box));
      assert.ok(!hit, `${name}: ${arrow.joins.join(' to ')} runs through ${hit?.text ?? hit?.key}`);
      const isWithin = piece.left >= 0 && piece.right <= scene.width && piece.top >= 0;
      assert.ok(isWithin && piece.bottom <= scene.height, `${name}: an arrow leaves the picture`);
    }
  }
  const keys = scene.items.map(({ key }) => key);
  assert.equal(
    keys.find((key, i) => keys.indexOf(key) !== i),
    undefined,
    `${name}: a key is used twice`,
  );
}
