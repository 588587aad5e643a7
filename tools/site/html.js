import MarkdownIt from 'markdown-it';

export const { escapeHtml } = new MarkdownIt().utils;

/** Those without a value are left out. @param {Record<string, string | number | undefined>} values */
export const attributes = (values) =>
  Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${escapeHtml(String(value))}"`)
    .join('');

/** @param {string} text */
export const slug = (text) =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');
