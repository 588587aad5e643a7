// The folders that the command and the site both need. The npm package holds them once, in build/dist.
export const SHARED_FOLDERS = ['packs', 'modules'];
