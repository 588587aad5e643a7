// Says, in an element's place, why it cannot start. Its children stay, since they may be its program.

const CLASS = 'memwalk-apology';

/** @param {Element} host @param {string} text @param {() => void} [retry] */
export function apologise(host, text, retry) {
  withdrawApology(host);
  const note = document.createElement('p');
  note.className = CLASS;
  note.setAttribute('role', 'alert');
  note.style.cssText = 'padding: 1em; border: 1px solid; border-radius: 6px';
  note.textContent = text;
  if (retry) {
    const button = note.appendChild(document.createElement('button'));
    button.type = 'button';
    button.textContent = 'Try again';
    button.style.marginLeft = '1em';
    button.onclick = retry;
  }
  host.insertBefore(note, host.firstChild);
}

/** @param {Element} host */
export function withdrawApology(host) {
  const note = host.querySelector(`.${CLASS}`);
  note?.parentNode?.removeChild(note);
}
