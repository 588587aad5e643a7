// How a program ended.
/** @import { Step } from '../types/explain.js' */
/** @import { Snapshot } from '../types/snapshot.js' */
import { counted } from '../ui/wording.js';
import { sentence } from './grammar.js';
import { allocatorWords } from './machine.js';

/** @param {Snapshot['leaks']} leaks */
function leakWords(leaks) {
  const lost = leaks ? [leaks.definitely, leaks.indirectly] : [];
  const blocks = lost.reduce((sum, total) => sum + total.blocks, 0);
  const bytes = lost.reduce((sum, total) => sum + total.bytes, 0);
  if (blocks === 0) return '';
  return `It leaked ${counted(bytes, 'byte')} in ${counted(blocks, 'block')}, which it never freed.`;
}

/** @param {Step} step @returns {string[]} */
export function endingWords(step) {
  const { status, findings, leaks, java } = step.snapshot;
  const ended = `The program ended with exit status ${status.exitStatus}.`;
  if (java) return [status.message ?? ended];
  if (status.state === 'exited') return [sentence(status.message ?? ''), ended, leakWords(leaks)];
  const causes = [
    findings[0]?.message ?? '',
    status.signal === 'SIGABRT' ? allocatorWords(step) : '',
  ];
  const why = causes.some(Boolean) ? causes : [status.message ?? ''];
  return [
    ...why.map(sentence),
    status.cause
      ? 'The program was stopped.'
      : `The program was killed by ${status.signal} (status ${status.exitStatus}).`,
  ];
}
