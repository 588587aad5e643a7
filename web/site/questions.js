// Questions. A wrong answer gets another try, and the run's is shown after that or when asked for.
import { isRight } from './answers.js';

/** @type {WeakMap<HTMLFormElement, string>} */
const firstMisses = new WeakMap();
/** @type {HTMLFormElement | undefined} The question that a click in the picture will answer. */
let picking;

/** @param {HTMLFormElement} form @param {string} words @param {'right' | 'wrong' | ''} verdict */
function reply(form, words, verdict) {
  const line = form.querySelector('.reply > .verdict') ?? document.createElement('p');
  line.className = 'verdict';
  line.textContent = words;
  form.querySelector('.reply')?.prepend(line);
  form.dataset.verdict = verdict;
}

/** @param {HTMLFormElement} form @param {string} prediction @returns {boolean} whether it is settled */
function judge(form, prediction) {
  const answer = /** @type {HTMLElement} */ (form.querySelector('.reply > :last-child'));
  const isCorrect = isRight(prediction, form.dataset.answer ?? '');
  const firstMiss = firstMisses.get(form) ?? prediction;
  const isSettled = isCorrect || firstMiss !== prediction || answer.hasAttribute('open');
  if (isCorrect) reply(form, 'Right.', 'right');
  else {
    firstMisses.set(form, firstMiss);
    reply(form, isSettled ? 'Not quite.' : 'Not quite. Try again.', 'wrong');
  }
  answer.toggleAttribute('open', isSettled);
  if (isSettled) answer.hidden = false;
  return isSettled;
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} [button] that was pressed */
export function answerQuestion(form, button) {
  const isChoice = button instanceof HTMLButtonElement && button.name === 'choice';
  const prediction = isChoice ? button.value : String(new FormData(form).get('prediction')).trim();
  if (prediction === '') return reply(form, 'Make a prediction first.', '');
  if (judge(form, prediction) && picking === form) startPicking(undefined);
  if (isChoice) button.dataset.verdict = form.dataset.verdict;
}

/** @param {HTMLFormElement | undefined} form */
export function startPicking(form) {
  picking?.querySelector('.pick')?.setAttribute('aria-pressed', 'false');
  form?.querySelector('.pick')?.setAttribute('aria-pressed', 'true');
  if (form) reply(form, 'Now click or tap it in the picture.', '');
  picking = form;
}

/**
 * The reader has clicked a thing in the picture.
 * @param {string} name
 * @param {(form: HTMLFormElement) => boolean} isShowing whether that is the question's picture
 * @returns {HTMLFormElement | undefined} the question that this answered
 */
export function pick(name, isShowing) {
  const form = picking;
  const field = form?.querySelector('input');
  if (!form || !field || !isShowing(form)) return undefined;
  field.value = name;
  answerQuestion(form);
  return form;
}
