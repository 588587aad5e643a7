// Node 18.16's declarations are older than TypeScript's generic Uint8Array.
interface Buffer {
  readonly buffer: ArrayBuffer;
}

// Node 18.0 has these two of ES2023's array methods, and none of the others.
interface Array<T> {
  findLast(test: (item: T, index: number, all: T[]) => unknown): T | undefined;
  findLastIndex(test: (item: T, index: number, all: T[]) => unknown): number;
}
