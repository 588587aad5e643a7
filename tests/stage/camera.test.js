import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  follow,
  holds,
  onScreen,
  panBy,
  START,
  sidesWithMore,
  toggleFit,
  zoomBy,
} from '../../web/stage/camera.js';
import { randomSource } from '../support/random.js';

const PANE = { width: 400, height: 300 };

const sceneOf = (width, height, items = [], more = {}) => ({
  ...{ width, height, items, nodes: [], smallestText: 11 },
  ...more,
});

const changed = (x, y, interest = 1) => ({ x, y, width: 40, height: 20, interest });

const heldOf = (camera, items) => items.filter((item) => holds(PANE, camera, item));

test('a scene shrinks to fit, but its text stays at 11 px, and it is never enlarged', () => {
  const scaleOf = (width, height) =>
    follow(sceneOf(width, height, [], { smallestText: 12 }), PANE).scale;
  assert.equal(scaleOf(100, 100), 1);
  assert.equal(scaleOf(420, 300), 400 / 420);
  assert.equal(scaleOf(400, 320), 300 / 320);
  assert.equal(scaleOf(400, 3000) * 12, 11);
});

test('the camera stays while it holds the change, and else moves only as far as it must', () => {
  const before = { x: 500, y: 500, scale: 1 };
  const after = (item) => follow(sceneOf(2000, 2000, [item]), PANE, before);
  assert.deepEqual(after(changed(860, 780)), before);
  // The margin is a row, so that the next line's change needs no further move.
  assert.deepEqual(after(changed(600, 900)), { ...before, y: 920 - 300 + 28 });
  assert.deepEqual(after(changed(100, 600)), { ...before, x: 100 - 28 });
  assert.deepEqual(after(changed(1960, 0)), { ...before, x: 1600, y: 0 });
});

test('of changes too far apart, it holds as many as any view could', () => {
  const random = randomSource(14);
  for (let trial = 0; trial < 300; trial++) {
    const items = Array.from({ length: 1 + random(12) }, () => changed(random(960), random(980)));
    const scene = sceneOf(1000, 1000, items);
    const camera = follow(scene, PANE, { x: random(600), y: random(700), scale: 1 });
    // Some best view has an item on its left edge, and one on its top edge.
    const views = items.flatMap(({ x }) => items.map(({ y }) => ({ x, y })));
    const isIn = (view, { x, y }) =>
      x >= view.x && x + 40 <= view.x + 400 && y >= view.y && y + 20 <= view.y + 300;
    const most = Math.max(...views.map((view) => items.filter((item) => isIn(view, item)).length));
    assert.ok(heldOf(camera, items).length >= most, `trial ${trial}`);
    assert.ok(camera.x >= 0 && camera.x <= 600 && camera.y >= 0 && camera.y <= 700);
  }
});

test('a memory error outweighs any number of changes', () => {
  const error = changed(0, 1500, 2);
  const items = [changed(0, 0), changed(0, 20), changed(0, 40), error];
  assert.deepEqual(heldOf(follow(sceneOf(400, 2000, items), PANE), items), [error]);
});

test('of a change bigger than the pane the start is shown, and with no change the running call', () => {
  const tall = { ...changed(0, 700), height: 900 };
  assert.equal(follow(sceneOf(400, 2000, [tall]), PANE).y, 700);
  const heading = { ...changed(0, 900, 0), isRunning: true };
  const frame = { ...heading, height: 200 };
  assert.ok(holds(PANE, follow(sceneOf(400, 2000, [heading], { nodes: [frame] }), PANE), frame));
});

test('zooming keeps the point under the pointer, has limits, and lasts through steps', () => {
  const scene = sceneOf(2000, 2000, [changed(1500, 1500)]);
  const before = { x: 500, y: 500, scale: 1 };
  const camera = zoomBy(scene, PANE, before, 2, { x: 100, y: 60 });
  assert.deepEqual(onScreen(camera, changed(600, 560)), { x: 100, y: 60, width: 80, height: 40 });
  assert.equal(zoomBy(scene, PANE, before, 1000, START).scale, 4);
  assert.equal(zoomBy(scene, PANE, before, 0.001, START).scale, 300 / 2000);
  const next = follow(scene, PANE, camera);
  assert.equal(next.scale, 2);
  assert.ok(holds(PANE, next, scene.items[0]));
});

test('panning stops at the edges, and the sides with more are known', () => {
  const scene = sceneOf(400, 1000);
  const pulled = (y) => panBy(scene, PANE, START, { x: -50, y });
  assert.deepEqual(sidesWithMore(scene, PANE, pulled(50)), ['bottom']);
  assert.deepEqual(pulled(-50), { ...START, y: 50 });
  assert.deepEqual(sidesWithMore(scene, PANE, pulled(-50)), ['top', 'bottom']);
  assert.deepEqual(pulled(-5000), { ...START, y: 700 });
  assert.deepEqual(sidesWithMore(sceneOf(400, 300), PANE, START), []);
});

test('Fit shows all of each later scene too, until it is pressed again', () => {
  const scene = sceneOf(400, 1200, [changed(0, 1000)]);
  const whole = toggleFit(scene, PANE, START);
  assert.equal(whole.scale, 1 / 4);
  assert.equal(follow(sceneOf(400, 1500), PANE, whole).scale, 1 / 5);
  const readable = toggleFit(scene, PANE, whole);
  assert.equal(readable.scale, 1);
  assert.ok(holds(PANE, readable, scene.items[0]));
  const small = sceneOf(100, 100);
  assert.equal(toggleFit(small, PANE, zoomBy(small, PANE, START, 3, START)).scale, 1);
});
