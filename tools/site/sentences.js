// Wraps each sentence that holds a link to a step, so that the page can mark it.
/** @typedef {import('markdown-it/lib/token.mjs').default} Token */

const ENDING = /[.!?][”’")]*$/;
// A small letter after the stop means an abbreviation.
const BOUNDARY = /(?<=[.!?][”’")]*)(\s+)(?![\s\p{Ll}])/u;

/** @param {Token} token */
export const destinationOf = (token) => /^line:(.+)/i.exec(token.attrGet('href') ?? '')?.[1];

/** @param {Token[]} tokens @param {(type: string, content: string) => Token} make @returns {Token[][]} sentences, and the spaces between them */
function split(tokens, make) {
  /** @type {Token[][]} */
  const runs = [[]];
  const add = (/** @type {Token} */ token) => runs[runs.length - 1].push(token);
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    depth += token.nesting;
    if (depth === 0 && token.type === 'text') {
      for (const [at, part] of token.content.split(BOUNDARY).entries()) {
        if (at > 0) runs.push([]);
        add(make('text', part));
      }
    } else if (depth === 0 && token.type === 'softbreak' && endsSentence(tokens, index))
      runs.push([token], []);
    else add(token);
  }
  return runs;
}

/** @param {Token[]} tokens @param {number} index of a line break */
function endsSentence(tokens, index) {
  const [before, after] = [tokens[index - 1], tokens[index + 1]];
  const goesOn = after?.type === 'text' && /^\p{Ll}/u.test(after.content);
  return before?.type === 'text' && ENDING.test(before.content) && !goesOn;
}

/** A rule for markdown-it's core. @param {import('markdown-it/lib/rules_core/state_core.mjs').default} state */
export function wrapSentences({ tokens, Token }) {
  const make = (/** @type {string} */ type, /** @type {string} */ content) =>
    Object.assign(new Token(type, '', 0), { content });
  for (const block of tokens) {
    if (!block.children?.some(destinationOf)) continue;
    block.children = split(block.children, make).flatMap((run) =>
      run.some(destinationOf)
        ? [make('html_inline', '<span class="sentence">'), ...run, make('html_inline', '</span>')]
        : run,
    );
  }
}
