// Where a link leads: `9#2?view=boxes&select=head->next` is a moment, and how to show it.
import { modelOf } from '../../web/model/model.js';
import { nameOf } from '../../web/model/names.js';
import { valueNamed } from './named-values.js';
import { momentAt } from './recording.js';
import { LINK_SETTINGS, parseSettings } from './settings.js';

const PLACES = 'stack heap globals bins output registers findings assembly'.split(' ');

/** @param {import('./recording.js').Moment} moment @param {string} name */
export function hasThing({ snapshot }, name) {
  const model = modelOf(snapshot);
  const isNamed = [...model.entities.values()].some((entity) => nameOf(model, entity) === name);
  return isNamed || valueNamed(snapshot, name) !== undefined;
}

/**
 * Throws unless the run has that moment, and the moment what is to be selected.
 * @param {import('./recording.js').Moment[]} moments
 * @param {string} destination
 * @returns {Record<string, string>} the element's attributes
 */
export function readDestination(moments, destination) {
  const [when, ...pairs] = destination.split(/[?&]/);
  const moment = momentAt(moments, when);
  const lines = pairs.map((pair) => pair.replace('=', ':'));
  const settings = parseSettings(lines, LINK_SETTINGS, () => `the link to ${destination}`);
  const { select } = settings;
  if (select !== undefined && !PLACES.includes(select) && !hasThing(moment, select)) {
    throw new Error(
      `there is no ${select} to select at ${when}: name a variable, a part of one, or ${PLACES.join(', ')}`,
    );
  }
  return { step: String(moment.snapshot.step), ...settings };
}
