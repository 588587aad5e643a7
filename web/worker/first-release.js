// The memwalk.js of 0.1.0 held the whole element, and starts whichever emulator the site has now.
// A browser that has it cached cannot drive this one, and an ordinary reload would not replace it.

/** Replaces the cached script, for any tab that does not hold it in memory. @returns {Promise<never>} */
export async function refuseFirstRelease() {
  await refreshScripts().catch(() => {});
  throw new Error(
    'This site has a new version of memwalk. Open this page in a new tab, or reload it with Shift held down.',
  );
}

/** A worker is not told where it came from, but the page has stored its pieces under their URLs. */
async function refreshScripts() {
  const stored = await (await caches.open('memwalk-1')).keys();
  const bases = stored.flatMap(({ url }) => /^.*\/(?=modules\/)/.exec(url) ?? []);
  await Promise.allSettled(
    [...new Set(bases)].map(async (base) => {
      /** @type {RequestInit} As a <script> asks, or the cache would keep the two apart. */
      const options = { cache: 'reload', mode: 'no-cors', credentials: 'include' };
      await (await fetch(`${base}memwalk.js`, options)).blob();
    }),
  );
}
