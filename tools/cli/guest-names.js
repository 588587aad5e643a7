// Gives each of the host's files a name of its own in the program's folder.
import hostPlatform from 'node:path';
import { statusOf } from './host-files.js';
import { isBelow, sharedFolder } from './host-paths.js';

/** @typedef {import('./host-paths.js').Platform} Platform */

export const CODE = /\.(c|cc|cpp|cxx|c\+\+|s|h|hh|hpp|hxx|h\+\+|tpp|tcc|ipp|inl|inc|def)$/i;

/**
 * Files below the working folder keep their relative names. Other code is named from the folder
 * that it shares, so that it still finds its parts. Other data has its last name, if that is free.
 * @param {object} host all paths are absolute
 * @param {string} host.here the working folder
 * @param {string[]} host.paths the files that need no flag to be found
 * @param {string[]} host.folders those that flags name
 * @param {Platform} platform
 * @returns {(path: string) => string}
 */
export function guestNamer({ here, paths, folders }, platform = hostPlatform) {
  const code = paths.filter((path) => CODE.test(path));
  const isAllHere = code.every((path) => isBelow(here, path, platform));
  const codeRoot = isAllHere ? here : sharedFolder(code, platform);
  const places = placeFolders(codeRoot, [...folders, ...code.map(platform.dirname)], platform);

  const placedName = (/** @type {string} */ path) => {
    const isData = paths.includes(path) && !code.includes(path);
    const roots = [...(isData ? [here] : []), ...places.keys(), here];
    const root = roots.find((each) => isBelow(each, path, platform));
    if (!root) return undefined;
    const name = platform.join(places.get(root) ?? '.', platform.relative(root, path));
    return name.replaceAll(platform.sep, '/');
  };

  /** @type {Map<string, string>} */
  const names = new Map();
  const isNear = (/** @type {string} */ path) => isBelow(here, path, platform);
  for (const path of new Set([...code, ...paths.filter(isNear), ...paths])) {
    const wanted = placedName(path) ?? platform.basename(path);
    names.set(path, freeName(wanted, [...names.values()]));
  }
  return (path) => names.get(path) ?? placedName(path) ?? platform.basename(path);
}

/** Whether a file of this name would be in another's way. @param {string} name @param {string[]} names */
export const isTaken = (name, names) =>
  names.some((other) => `${other}/`.startsWith(`${name}/`) || name.startsWith(`${other}/`));

/** @param {string} wanted @param {string[]} names */
function freeName(wanted, names) {
  let name = wanted;
  for (let count = 2; isTaken(name, names); count++) name = `${count}/${wanted}`;
  return name;
}

/**
 * Where each folder is in the guest. One that lies outside the code's root is put inside it, so
 * that naming it changes no source's name.
 * @param {string} root
 * @param {string[]} folders
 * @param {Platform} platform
 */
function placeFolders(root, folders, platform) {
  const places = new Map([[root, '.']]);
  for (const folder of [...folders].sort((a, b) => a.length - b.length)) {
    if ([...places.keys()].some((placed) => isBelow(placed, folder, platform))) continue;
    let name = platform.basename(folder);
    while (!name || [...places.values()].includes(name) || statusOf(platform.join(root, name)))
      name += '_';
    places.set(folder, name);
  }
  return places;
}
