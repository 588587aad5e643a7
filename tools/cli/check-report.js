// Words the result of `memwalk check` as a compiler does, so that editors can jump to each line.

/** @typedef {import('../../web/types/snapshot.js').Finding} Finding */
/** @typedef {import('../../web/types/heap.js').LeakReport} LeakReport */
/** @typedef {{findings: Finding[], leaks: LeakReport, status: import('../../web/types/snapshot.js').Status}} Report */
/** @typedef {{file: string, line: number}} Place */
/** @typedef {(place: Place | undefined, severity: string, text: string) => string} Say */

const LOST = /** @type {const} */ (['definitely', 'indirectly', 'possibly']);

/** @param {Report} report */
export function hasProblems({ findings, leaks }) {
  return findings.length > 0 || LOST.some((kind) => leaks[kind].blocks > 0);
}

/** @param {Report} report @param {import('../../web/types/program.js').Program} program */
export function formatReport(report, program) {
  const say = speaker(program);
  const lost = report.leaks.records.filter(({ kind }) => kind !== 'reachable');
  return [
    ...report.findings.map((finding) => formatFinding(finding, say)),
    ...lost.map((record) => {
      const text = `${formatTotal(record)} allocated here ${record.bytes === 1 ? 'is' : 'are'}`;
      return say(record.allocated, 'error', `${text} ${record.kind} lost. [leak]`);
    }),
    formatSummary(report),
  ].join('');
}

/** @param {import('../../web/types/program.js').Program} program @returns {Say} */
function speaker({ files }) {
  const decoder = new TextDecoder();
  const sources = new Map(files.map(({ name, bytes }) => [name, bytes]));
  return (place, severity, text) => {
    if (!place?.line) return `memwalk: ${severity}: ${text}\n`;
    const heading = `${place.file}:${place.line}: ${severity}: ${text}\n`;
    const source = decoder.decode(sources.get(place.file)).split(/\r\n?|\n/)[place.line - 1];
    return source ? `${heading}${String(place.line).padStart(5)} | ${source}\n` : heading;
  };
}

/** @param {Finding} finding @param {Say} say */
function formatFinding(finding, say) {
  const { allocated, freed, kind, message } = finding;
  return [
    say(finding, 'error', `${message} [${kind}]`),
    allocated ? say(allocated, 'note', 'allocated here') : '',
    freed ? say(freed, 'note', 'freed here') : '',
  ].join('');
}

/** @param {number} number @param {string} noun */
const count = (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`;

/** @param {import('../../web/types/heap.js').LeakTotal} total */
const formatTotal = ({ bytes, blocks }) => `${count(bytes, 'byte')} in ${count(blocks, 'block')}`;

/** @param {Report} report */
function formatSummary({ findings, leaks, status }) {
  const lost = LOST.filter((kind) => leaks[kind].blocks > 0);
  const parts = [
    findings.length > 0 ? count(findings.length, 'memory error') : 'no memory errors',
    ...lost.map((kind) => `${kind} lost: ${formatTotal(leaks[kind])}`),
  ];
  if (lost.length === 0) parts.push('no leaks');
  if (leaks.reachable.blocks > 0) parts.push(`still reachable: ${formatTotal(leaks.reachable)}`);
  if (status.state === 'killed') parts.push(`killed by ${status.signal}`);
  return `memwalk: ${parts.join('; ')}\n`;
}
