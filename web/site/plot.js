// Plots the addresses that a program prints, one to a line after a label, as they rise and fall.

/** @param {string} output */
function stagesIn(output) {
  const lines = output.matchAll(/^(.+?):? +(0x[0-9a-f]+)\s*$/gm);
  return [...lines].map(([, label, address]) => ({ label, address: Number(address) }));
}

/** @param {string} label @param {number} bytes @param {number} most */
function stageRow(label, bytes, most) {
  const row = document.createElement('tr');
  const name = Object.assign(document.createElement('th'), { scope: 'row', textContent: label });
  row.append(name);
  const bar = row.insertCell().appendChild(document.createElement('div'));
  bar.style.width = `${(100 * bytes) / most}%`;
  row.insertCell().textContent = `${(bytes / 1024).toLocaleString('en')} KiB`;
  return row;
}

/** @param {HTMLTableElement} table @param {string} output @param {number} base */
function draw(table, output, base) {
  const stages = stagesIn(output);
  const most = Math.max(1, ...stages.map(({ address }) => address - base));
  table.tBodies[0].replaceChildren(
    ...stages.map(({ label, address }) => stageRow(label, address - base, most)),
  );
}

/** It shows the lesson's own run, until the reader's run has printed something. @param {HTMLTableElement} table */
export function connectPlot(table) {
  const { output = '', base, widget: id = '' } = table.dataset;
  const widget = /** @type {import('../types/element.js').MemWalkElement} */ (
    document.getElementById(id)
  );
  draw(table, output, Number(base));
  widget.addEventListener('memwalk-step', () => {
    const start = widget.snapshot?.heap.start ?? base;
    if (stagesIn(widget.output).length > 0) draw(table, widget.output, Number(start));
  });
}
