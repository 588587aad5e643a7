// Usage: node tools/pack/main.js DIST NAME, to write the pack that packs/NAME.js describes.
import { writeManifest, writePack } from './write.js';

const [dist, name] = process.argv.slice(2);
const { default: describe } = await import(`./packs/${name}.js`);
writePack(dist, name, await describe());
writeManifest(dist);
