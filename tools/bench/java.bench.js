// Our JVM in WebAssembly beside HotSpot's interpreter, start-up included.
import { buildJava, runOnHotSpot } from '../../tests/java/support.js';
import { runGuest } from '../../tests/support/sessions.js';
import { least, printTable, timed } from './measure.js';

const WORK = {
  Fib: 'static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } static int work() { return fib(32); }',
  Boxes: `static int work() {
    var map = new java.util.HashMap<Integer, String>();
    for (int i = 0; i < 500_000; i++) map.put(i % 50_000, "n" + i);
    return map.size();
  }`,
};
const main = 'public static void main(String[] args) { System.out.println(work()); }';
const programs = await buildJava(
  Object.fromEntries(
    Object.entries(WORK).map(([name, code]) => [name, `class ${name} { ${code} ${main} }`]),
  ),
);

const rows = [['Java', 'java -Xint', 'memwalk', 'ratio']];
for (const [name, program] of Object.entries(programs)) {
  const real = await least(() => timed(() => runOnHotSpot(program)));
  const ours = await least(() => timed(() => runGuest(program)));
  rows.push([name, `${real.toFixed(2)} s`, `${ours.toFixed(2)} s`, (ours / real).toFixed(1)]);
}
printTable(rows);
