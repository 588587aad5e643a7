// What sentences call a function.
import { clipped } from './grammar.js';

const LONGEST = 40;

/** @param {string} name @returns {string} */
function withoutTemplates(name) {
  const shorter = name.replace(/(?<=\w)(?<!operator)<[^<>]*>/g, '');
  return shorter === name ? name : withoutTemplates(shorter);
}

/**
 * Such as "push", "Node's constructor" or "the lambda". A Java file's own class goes without saying.
 * @param {{name: string, file?: string}} call
 * @returns {string}
 */
export function functionWords({ name, file = '' }) {
  if (/(^|[.:])lambda($|\$| in )/.test(name)) return 'the lambda';
  const plain = withoutTemplates(name);
  const [, owner, member] = /^(?:.*(?:::|\.))?([^.:]+)(?:::|\.)([^.:]+)$/.exec(plain) ?? [];
  if (!owner) return clipped(plain, LONGEST);
  const isAnonymous = /\$\d+$/.test(owner);
  const whose = isAnonymous ? "an anonymous class's" : `${owner}'s`;
  if (member === '<init>' || (member === owner && plain.includes('::')))
    return `${whose} constructor`;
  if (member === '<clinit>') return `${whose} static initialiser`;
  if (member.startsWith('~')) return `${whose} destructor`;
  const isObvious = isAnonymous || `/${file}`.endsWith(`/${owner}.java`);
  return clipped(isObvious ? member : plain, LONGEST);
}
