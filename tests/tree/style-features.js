// Lists the features that CSS uses, by their paths in MDN's compatibility data.
import { parse, walk } from 'css-tree';
import { partsOf } from './compatibility.js';

const TYPES = partsOf('css.types');
const UNIT_FAMILIES = [
  [/^cq/, 'container_query_length_units'],
  [/^dv/, 'viewport_percentage_units_dynamic'],
  [/^lv/, 'viewport_percentage_units_large'],
  [/^sv/, 'viewport_percentage_units_small'],
];

/** Where a function has parts of its name, as `color` has, the shortest path is the function. */
const typeNamed = (name) =>
  TYPES.filter((path) => path.endsWith(`.${name}`))
    .sort((a, b) => a.length - b.length)
    .slice(0, 1);

const hasPrefixedTwin = ({ property }, block) =>
  block?.children.some((other) => other.property === `-webkit-${property}`);

function featuresOfNode(node, { declaration, atrule, rule }) {
  const inProperty = declaration ? [`css.properties.${declaration.property}.${node.name}`] : [];
  switch (node.type) {
    case 'Declaration':
      return [`css.properties.${node.property}`];
    case 'Identifier':
      return inProperty;
    case 'Function':
      return [...inProperty, ...typeNamed(node.name)];
    case 'Dimension': {
      const [, family] = UNIT_FAMILIES.find(([prefix]) => prefix.test(node.unit)) ?? [];
      return [`css.types.length.${family ?? node.unit}`];
    }
    case 'PseudoClassSelector':
    case 'PseudoElementSelector':
      return node.name.startsWith('-') ? [] : [`css.selectors.${node.name}`];
    case 'Feature':
      return [`css.at-rules.${atrule.name}.${node.name}`];
    case 'Atrule':
      return [`css.at-rules.${node.name}`, ...(rule ? ['css.selectors.nesting'] : [])];
    case 'Rule':
    case 'NestingSelector':
      return rule ? ['css.selectors.nesting'] : [];
    // The parser leaves a nested rule that has no "&" unparsed.
    case 'Raw':
      return rule && node.value.includes('{') ? ['css.selectors.nesting'] : [];
    default:
      return [];
  }
}

/** What is inside @supports, or is meant for one browser by a prefix, is left out. */
export function styleFeatures(css) {
  const found = [];
  walk(parse(css, { positions: true, parseCustomProperty: true }), function visit(node) {
    if (node.type === 'Atrule' && node.name === 'supports') return walk.skip;
    if (node.type === 'Declaration' && hasPrefixedTwin(node, this.block)) return walk.skip;
    for (const path of featuresOfNode(node, this)) found.push({ path, line: node.loc.start.line });
  });
  return found;
}
