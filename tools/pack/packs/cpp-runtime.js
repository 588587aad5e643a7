// What a compiled C++ program needs beyond the runtime pack.
import { Contents } from '../contents.js';

export default function describe() {
  const contents = new Contents();
  contents.add('/usr/lib/x86_64-linux-gnu/libstdc++.so.6', { eager: true });
  return contents;
}
