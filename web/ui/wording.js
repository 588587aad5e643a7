// Numbers and addresses as the picture and its explanations write them.

/** @param {number} value */
export const hex = (value) => `0x${value.toString(16)}`;

/** @param {number} value */
export const grouped = (value) =>
  value < 1000 && value > -1000 ? String(value) : String(value).replace(/\B(?=(\d{3})+$)/g, ',');

/** Such as "1 byte" or "2,000 bytes". @param {number} count @param {string} noun */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;

/** The last digits of an address. @param {string} address @param {number} [digits] */
export const shortAddress = (address, digits = 4) =>
  address.length <= digits + 2 ? address : `…${address.slice(-digits)}`;
