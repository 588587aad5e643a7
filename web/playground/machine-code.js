// The instructions that gcc 12 makes at -O0 for each form of statement.
/** @import { Statement } from './statements.js' */
import { VARIABLES, WRITTEN } from './statements.js';

const POINTER = 8;
const CALL_LENGTH = 5;
// Registers, by their number in an instruction.
const [RAX, RDX, RSI, RDI] = [0, 2, 6, 7];
const WIDE = 0x48;

/** @param {number | bigint} value @param {number} length */
export const littleEndian = (value, length) =>
  Array.from({ length }, (_, index) => Number((BigInt(value) >> BigInt(8 * index)) & 0xffn));

/** The operand bytes for `offset(%rbp)`, with rax or no register as the other. @param {number} offset */
const inFrame = (offset) => [0x45, offset & 0xff];
/** @param {string} variable */
const slot = (variable) => inFrame(-POINTER * (VARIABLES.indexOf(variable) + 1));
const VALUE_SLOT = inFrame(-POINTER * VARIABLES.length - 1);

/** @param {string} variable */
const load = (variable) => [WIDE, 0x8b, ...slot(variable)];
/** @param {string} variable */
const store = (variable) => [WIDE, 0x89, ...slot(variable)];
/** @param {string} variable */
const storeNull = (variable) => [WIDE, 0xc7, ...slot(variable), 0, 0, 0, 0];
/** @param {number} to @param {number} from */
const move = (to, from) => [WIDE, 0x89, 0xc0 | (from << 3) | to];

/** @param {number} register @param {bigint} value @param {number} scratch */
function loadConstant(register, value, scratch) {
  if (value < 2n ** 31n) return [0xb8 + register, ...littleEndian(value, 4)];
  if (value < 2n ** 32n)
    return [0xb8 + scratch, ...littleEndian(value, 4), ...move(register, scratch)];
  if (BigInt.asUintN(64, BigInt.asIntN(32, value)) === value)
    return [WIDE, 0xc7, 0xc0 + register, ...littleEndian(value, 4)];
  return [WIDE, 0xb8 + scratch, ...littleEndian(value, 8), ...move(register, scratch)];
}

/** Adds to rax. gcc subtracts -128 rather than add 128, which takes more bytes. @param {number} index */
function advance(index) {
  if (index === 0) return [];
  const subtracts = index === 128 || (index < 0 && index !== -128);
  const operand = subtracts ? -index : index;
  return operand >= -128 && operand < 128
    ? [WIDE, 0x83, subtracts ? 0xe8 : 0xc0, operand & 0xff]
    : [WIDE, subtracts ? 0x2d : 0x05, ...littleEndian(operand, 4)];
}

/** What comes before the call, for a statement that makes one. @param {Statement} statement */
function passArguments(statement) {
  const pointer = load(statement.variable);
  if (!('size' in statement)) return [...pointer, ...move(RDI, RAX)];
  const { value } = statement.size;
  if (statement.form === 'realloc')
    return [...pointer, ...loadConstant(RSI, value, RDX), ...move(RDI, RAX)];
  const elementSize = statement.form === 'calloc' ? loadConstant(RSI, 1n, RDX) : [];
  return [...elementSize, ...loadConstant(RDI, value, RAX)];
}

/**
 * @param {Statement} statement
 * @param {number} address where the code will be
 * @param {Record<string, number>} entries the address to call for each of libc's functions
 */
export function statementCode(statement, address, entries) {
  const { variable } = statement;
  switch (statement.form) {
    case 'null':
      return storeNull(variable);
    case 'copy':
      return [...load(statement.from), ...store(variable)];
    case 'read':
      return [...load(variable), ...readByte(statement.index), 0x88, ...VALUE_SLOT];
    case 'write':
      return [...load(variable), ...advance(statement.index), 0xc6, 0x00, WRITTEN.charCodeAt(0)];
    default: {
      const before = passArguments(statement);
      const distance = entries[statement.form] - (address + before.length + CALL_LENGTH);
      const after = statement.form === 'free' ? [] : store(variable);
      return [...before, 0xe8, ...littleEndian(distance, 4), ...after];
    }
  }
}

/** `movzbl index(%rax), %eax` @param {number} index */
function readByte(index) {
  if (index === 0) return [0x0f, 0xb6, 0x00];
  return index >= -128 && index < 128
    ? [0x0f, 0xb6, 0x40, index & 0xff]
    : [0x0f, 0xb6, 0x80, ...littleEndian(index, 4)];
}

// `return 0;` and the closing brace.
export const ENDING = [
  [0xb8, 0, 0, 0, 0],
  [0xc9, 0xc3],
];
