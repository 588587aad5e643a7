// Plots the addresses that a program prints, one to a line after a label, as they rise and fall.

/** Each stage's label, its share of the greatest in percent, and its size. @param {string} output @param {number} base */
export function stagesIn(output, base) {
  const lines = [...output.matchAll(/^(.+?):? +(0x[0-9a-f]+)\s*$/gm)];
  const sizes = lines.map(([, , address]) => Number(address) - base);
  const most = Math.max(1, ...sizes);
  return sizes.map((bytes, index) => ({
    label: lines[index][1],
    share: (100 * bytes) / most,
    size: `${(bytes / 1024).toLocaleString('en')} KiB`,
  }));
}

/** @param {ReturnType<typeof stagesIn>[number]} stage */
function stageRow({ label, share, size }) {
  const row = document.createElement('tr');
  row.append(Object.assign(document.createElement('th'), { scope: 'row', textContent: label }));
  row.insertCell().appendChild(document.createElement('div')).style.width = `${share}%`;
  row.insertCell().textContent = size;
  return row;
}

/**
 * It shows the lesson's own run, until the reader's run has printed something.
 * @param {HTMLTableElement} table
 * @param {import('../types/element.js').MemWalkElement} [widget] if that shows the table's lesson
 */
export function drawPlot(table, widget) {
  const { output = '', base } = table.dataset;
  const own = stagesIn(widget?.output ?? '', Number(widget?.snapshot?.heap.start ?? base));
  const stages = own.length > 0 ? own : stagesIn(output, Number(base));
  table.tBodies[0].replaceChildren(...stages.map(stageRow));
}
