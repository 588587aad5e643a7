// Node 18.16's declarations are older than TypeScript's generic Uint8Array.
interface Buffer {
  readonly buffer: ArrayBuffer;
}
