// Joins a WASM module's data segments into one.
//
// wasm-opt cuts the data at every run of zeros, which makes thousands of segments of Capstone's
// tables. The file is shorter for it, but gzip packs zeros far better than segments' addresses.
const DATA_SECTION = 11;
const DATA_COUNT_SECTION = 12;
const HEADER_BYTES = 8;
// An active segment of memory 0 begins `0 i32.const ADDRESS end`.
const ACTIVE = 0;
const I32_CONST = 0x41;
const END = 0x0b;

class Reader {
  at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  /** @param {number} count */
  take(count) {
    this.at += count;
    return this.bytes.subarray(this.at - count, this.at);
  }

  /** LEB128, not negative. @returns {number} */
  number() {
    const [byte] = this.take(1);
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * this.number();
  }

  /** @param {number} byte */
  expect(byte) {
    if (this.take(1)[0] !== byte) throw new Error('a data segment has no fixed address');
  }
}

/** LEB128 that reads the same signed and unsigned. @param {number} value @returns {number[]} */
const encoded = (value) =>
  value < 0x40 ? [value] : [(value & 0x7f) | 0x80, ...encoded(value >> 7)];

/** @param {Uint8Array} section */
function joined(section) {
  const reader = new Reader(section);
  const segments = Array.from({ length: reader.number() }, () => {
    reader.expect(ACTIVE);
    reader.expect(I32_CONST);
    const address = reader.number();
    reader.expect(END);
    return { address, bytes: reader.take(reader.number()) };
  });
  const start = segments.reduce((least, { address }) => Math.min(least, address), Infinity);
  const end = segments.reduce((most, each) => Math.max(most, each.address + each.bytes.length), 0);
  const data = new Uint8Array(end - start);
  for (const { address, bytes } of segments) data.set(bytes, address - start);
  const head = [1, ACTIVE, I32_CONST, ...encoded(start), END, ...encoded(data.length)];
  return Buffer.concat([Uint8Array.from(head), data]);
}

/** @param {Uint8Array} module */
export function withOneDataSegment(module) {
  const reader = new Reader(module);
  const parts = [reader.take(HEADER_BYTES)];
  while (reader.at < module.length) {
    const [id] = reader.take(1);
    let contents = reader.take(reader.number());
    if (id === DATA_SECTION) contents = joined(contents);
    if (id === DATA_COUNT_SECTION) contents = Uint8Array.of(1);
    parts.push(Uint8Array.of(id, ...encoded(contents.length)), contents);
  }
  return Buffer.concat(parts);
}
