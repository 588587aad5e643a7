// Where a link leads: `9#2?view=boxes&select=head->next` is a moment, and how to show it.
import { modelOf } from '../../web/model/model.js';
import { nameOf } from '../../web/model/names.js';
import { momentAt } from './recording.js';
import { LINK_SETTINGS, parseSettings } from './settings.js';
import { sceneAt } from './stills.js';

const PANELS = ['output', 'registers', 'findings', 'assembly'];

/** Whether a click in the picture can give this name. @param {import('./recording.js').Moment} moment @param {string} name */
export function hasThing({ snapshot }, name) {
  const model = modelOf(snapshot);
  return [...model.entities.values()].some((entity) => nameOf(model, entity) === name);
}

/**
 * Throws unless the run has that moment, and its picture what is to be selected.
 * @param {import('./prose.js').Run} run with the settings that hold where the link is
 * @param {string} destination
 * @returns {Record<string, string>} the element's attributes
 */
export function readDestination(run, destination) {
  const [when, ...pairs] = destination.split(/[?&]/);
  const moment = momentAt(run.moments, when);
  const lines = pairs.map((pair) => pair.replace('=', ':'));
  const settings = parseSettings(lines, LINK_SETTINGS, () => `the link to ${destination}`);
  const { select, view = run.settings.view ?? 'memory' } = settings;
  if (select !== undefined && !PANELS.includes(select)) {
    const { nodes } = sceneAt(run, moment, view, select);
    if (!nodes.some(({ id }) => id.startsWith('pointed:')))
      throw new Error(`there is no ${select} to select at ${when}, in the view "${view}"`);
  }
  return { step: String(moment.snapshot.step), ...settings };
}
