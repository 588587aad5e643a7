// For programs that set TZ. Without its rules, glibc would silently take any zone for UTC.
import { Contents } from '../contents.js';

// The host's own zone, the lists for people, and two more copies of every zone.
const LEFT_OUT = /\/(localtime|leap.*|.*\.(tab|zi)|(posix|right)\/.*)$/;

export default function describe() {
  const contents = new Contents();
  contents.addTree('/usr/share/zoneinfo', (path) => !LEFT_OUT.test(path));
  return contents;
}
