import assert from 'node:assert/strict';
import { test } from 'node:test';
import { between, transition } from '../../web/stage/between.js';
import { fillPath, strokePath } from '../../web/stage/paint/paths.js';
import { buildScene, EMPTY_SCENE } from '../../web/views/scene.js';
import { GALLERY, picturesOf } from '../gallery/runs.js';

const node = (id, x, y, text = id, formerId = undefined) => ({
  ...{ id, formerId, x, y, width: 20, height: 20 },
  draw: () => [{ kind: 'text', text, x: x + 5, y: y + 10 }],
});

const edge = (id, ...points) => ({ id, kind: 'line', points: points.map(([x, y]) => ({ x, y })) });

const sceneOf = (nodes, edges = []) => ({ ...EMPTY_SCENE, nodes, edges });

test('a node glides with its later value, and one that stays is left alone', () => {
  const a = sceneOf([node('moves', 0, 0, 'old'), node('stays', 0, 50), node('goes', 0, 90)]);
  const b = sceneOf([node('moves', 100, 40, 'new'), node('stays', 0, 50)]);
  const { nodes } = between(a, b, 0.25);
  assert.deepEqual(nodes[0].draw(), [{ kind: 'text', text: 'new', x: 30, y: 20, opacity: 1 }]);
  assert.deepEqual(nodes.slice(1), [b.nodes[1]]);
  assert.equal(between(a, b, 1), b);
  assert.equal(transition(b, sceneOf([node('stays', 0, 50, 'other')])), undefined);
});

test('a reallocated block comes from where it was, and a new one fades in', () => {
  const b = sceneOf([node('grown', 0, 100, '', 'small'), node('new', 70, 70)]);
  const [grown, born] = between(sceneOf([node('small', 0, 0)]), b, 0.5).nodes;
  assert.deepEqual([grown.y, grown.opacity], [50, 1]);
  assert.deepEqual([born.x, born.y, born.draw()[0].opacity], [70, 70, 0.5]);
});

test('an arrow starts on its old way, whatever its corners, and a new one goes with its nodes', () => {
  const a = sceneOf([node('n', 0, 0)], [edge('old', [0, 0], [100, 0])]);
  const later = [edge('old', [0, 0], [0, 50], [50, 50]), edge('new', [300, 110], [20, 110])];
  const b = sceneOf([node('n', 0, 100)], later);
  assert.deepEqual(between(a, b, 0).edges[0].points, edge('', [0, 0], [50, 0], [100, 0]).points);
  assert.deepEqual(between(a, b, 0.5).edges[1].points, edge('', [300, 110], [20, 60]).points);
});

test('a glide that is interrupted goes on from where it had come to', () => {
  const [a, b, c] = [0, 100, 0].map((x) => sceneOf([node('n', x, 0)]));
  assert.equal(between(between(a, b, 0.6), c, 0.5).nodes[0].x, 30);
});

test("an AVL tree's nodes glide through its rotations, and every arrow can be drawn on the way", async () => {
  const pictures = await picturesOf(GALLERY.find((path) => path.endsWith('/avl-tree.c')));
  const scenes = pictures.map((picture) => buildScene(picture, { mode: 'boxes', width: 860 }));
  let rises = 0;
  scenes.slice(1).forEach((b, step) => {
    const a = scenes[step];
    const { nodes, edges } = between(a, b, 0.5);
    for (const line of edges) assert.doesNotMatch(strokePath(line) + fillPath(line), /NaN|Inf/);
    b.nodes.forEach(({ id, y }, i) => {
      const origin = a.nodes.find((each) => each.id === id);
      if (!origin || origin.y <= y || b.nodes.findIndex((each) => each.id === id) < i) return;
      assert.ok(Math.abs(nodes[i].y - (origin.y + y) / 2) < 0.25, `${id} at step ${step}`);
      rises++;
    });
  });
  assert.ok(rises > 0);
});
