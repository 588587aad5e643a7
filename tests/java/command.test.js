// The memwalk command, on Java source.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memwalk, temporaryFolder } from '../support/guests.js';

const cwd = temporaryFolder({
  'Main.java': [
    '\uFEFFpackage school.lab;',
    'public class Main {',
    '\tpublic static void main(String[] args) throws Exception {',
    '\t\tString word = new java.util.Scanner(new java.io.File(args[0])).next();',
    '\t\tSystem.out.println("é " + word + new java.util.Scanner(System.in).nextInt());',
    '\t\tSystem.exit(4);',
    '\t}',
    '}',
  ].join('\r\n'),
  'my data.txt': 'ünï',
});
const words = ['Main.java', 'my data.txt', '--', 'my data.txt'];

test('run takes source as people save it, with data, arguments and input', async () => {
  const { stdout, stderr, status } = await memwalk(['run', ...words], { cwd, input: '7\n' });
  assert.deepEqual([stdout, stderr, status], ['é ünï7\n', '', 4]);
});

test('trace gives a snapshot for each line', async () => {
  const { stdout } = await memwalk(['trace', ...words], { cwd, input: '7\n' });
  const steps = stdout.trim().split('\n').map(JSON.parse);
  assert.deepEqual(
    steps.map(({ location }) => location.line),
    [4, 5, 6, 6],
  );
  assert.equal(steps[1].frames[0].variables[1].text, '"ünï"');
});
