// Keeps downloads between visits. Where storage is denied or full, they are just fetched again.

const CACHE_NAME = 'memwalk-1';

/** @param {string} url */
export async function readStored(url) {
  try {
    const response = await (await caches.open(CACHE_NAME)).match(url);
    return response && new Uint8Array(await response.arrayBuffer());
  } catch {
    return undefined;
  }
}

/** @param {string} url @param {Uint8Array} bytes */
export async function store(url, bytes) {
  try {
    await (await caches.open(CACHE_NAME)).put(
      url,
      new Response(/** @type {BufferSource} */ (bytes)),
    );
  } catch {
    // The copy in memory serves this visit.
  }
}

/** Drops what earlier releases left in a folder. @param {string} folder @param {Set<string>} current URLs */
export async function prune(folder, current) {
  try {
    const cache = await caches.open(CACHE_NAME);
    for (const { url } of await cache.keys())
      if (url.startsWith(folder) && !current.has(url)) await cache.delete(url);
  } catch {
    // Then nothing is stored either.
  }
}
