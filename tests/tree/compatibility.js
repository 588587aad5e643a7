// Reads MDN's compatibility data for the oldest browsers that we support.
import { createRequire } from 'node:module';
import { OLDEST } from '../../web/widget/loader/browsers.js';

const data = createRequire(import.meta.url)('@mdn/browser-compat-data');

const VERSIONS = { ...OLDEST, safari_ios: OLDEST.safari };

/** A version may also be "≤79", "preview" or false. */
const isAtMost = (version, limit) => Number(String(version).replace('≤', '')) <= Number(limit);

export const featureAt = (path) =>
  path
    .split('.')
    .reduce((node, key) => (node && Object.hasOwn(node, key) ? node[key] : undefined), data);

/** Whether that version has it under its own name, with no flag to set. */
export function hasFeature(path, browser, version) {
  const statements = [featureAt(path).__compat.support[browser] ?? []].flat();
  return statements.some(
    ({ version_added, version_removed, prefix, alternative_name, flags }) =>
      !(prefix || alternative_name || flags) &&
      isAtMost(version_added, version) &&
      !isAtMost(version_removed, version),
  );
}

export const isKnown = (path) => Boolean(featureAt(path)?.__compat);

/** The supported browsers that lack a feature, such as "api.Element.checkVisibility". */
export function browsersWithout(path) {
  if (!isKnown(path)) return [];
  return Object.keys(VERSIONS).filter((browser) => !hasFeature(path, browser, VERSIONS[browser]));
}

/** The paths of a feature's parts, at any depth. */
export function partsOf(path) {
  return Object.keys(featureAt(path) ?? {})
    .filter((key) => key !== '__compat')
    .flatMap((key) => [`${path}.${key}`, ...partsOf(`${path}.${key}`)]);
}
