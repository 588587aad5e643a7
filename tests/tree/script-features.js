// Lists the features that scripts use, by their paths in MDN's compatibility data. TypeScript's
// checker says whose `at` or `keys` is meant. A call written `thing.method?.()` is left out.
import { join } from 'node:path';
import ts from 'typescript';
import { ROOT } from '../support/guests.js';
import { browsersWithout, featureAt, isKnown } from './compatibility.js';
import { styleFeatures } from './style-features.js';

const TAKES_SELECTOR = /^(querySelector|querySelectorAll|matches|closest)$/;
const LOOKS_LIKE_CSS = /\{\s*[\w-]+: [^{}]*;/;

/** Where the data keeps what TypeScript declares under this name. */
function ownersNamed(declared) {
  const name = declared
    .replace(/^Readonly|Constructor$/g, '')
    .replace(/^(Big)?(Int|Uint|Float)\d+(Clamped)?Array$/, 'TypedArray')
    .replace(/^\w*Iterator(Object)?$/, 'Iterator');
  const own = declared.replace(/Constructor$/, '');
  return ['api', 'javascript.builtins', 'javascript.builtins.Intl', 'webassembly.api']
    .flatMap((area) => [`${area}.${own}`, `${area}.${name}`])
    .concat(name === 'WebAssembly' ? ['webassembly.api'] : []);
}

const membersNamed = (owners, name) =>
  owners.flatMap((owner) => [`${owner}.${name}`, `${owner}.${name}_static`]).filter(isKnown);

const ALL_OWNERS = ['api', 'javascript.builtins'].flatMap((area) =>
  Object.keys(featureAt(area)).map((name) => `${area}.${name}`),
);

class Finder {
  constructor(program) {
    this.program = program;
    this.checker = program.getTypeChecker();
  }

  isBuiltIn(symbol) {
    return symbol?.declarations?.some((declaration) =>
      this.program.isSourceFileDefaultLibrary(declaration.getSourceFile()),
    );
  }

  /** A type, then what it extends. */
  ownersOf(type) {
    const apparent = this.checker.getApparentType(this.checker.getNonNullableType(type));
    if (apparent.isUnionOrIntersection()) return apparent.types.flatMap((t) => this.ownersOf(t));
    const { symbol } = apparent;
    // The type of `URL` itself has no name, but its declaration has.
    const name =
      symbol?.name === '__type' ? symbol.declarations?.[0].parent.name?.text : symbol?.name;
    const target = apparent.target ?? apparent;
    const bases = target.isClassOrInterface() ? this.checker.getBaseTypes(target) : [];
    const own = name && this.isBuiltIn(symbol) ? ownersNamed(name) : [];
    return [...own, ...bases.flatMap((base) => this.ownersOf(base))];
  }

  member(receiver, name) {
    const type = this.checker.getTypeAtLocation(receiver);
    const apparent = this.checker.getApparentType(this.checker.getNonNullableType(type));
    const property = apparent.getProperty(name);
    if (property && !this.isBuiltIn(property)) return [];
    const declarer = property?.declarations[0].parent.name?.text;
    const owners = [...this.ownersOf(type), ...(declarer ? ownersNamed(declarer) : [])];
    if (owners.includes('api.CSSStyleDeclaration'))
      owners.push(`css.properties.${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`);
    if (owners.includes('api.Window')) owners.push('api');
    const asStyle = owners.filter((owner) => owner.startsWith('css.'));
    return [...asStyle, ...membersNamed(owners, name).slice(0, 1)];
  }

  /** With no type to go by, a method counts if no supported feature has its name. */
  untypedMethod(name) {
    const candidates = membersNamed(ALL_OWNERS, name);
    const isDistinctive = /[A-Z]/.test(name);
    return isDistinctive && candidates.every((path) => browsersWithout(path).length > 0)
      ? candidates.slice(0, 1)
      : [];
  }

  reference(node) {
    if (ts.isPropertyAccessExpression(node)) {
      const isCalled = ts.isCallExpression(node.parent) && node.parent.expression === node;
      if (isCalled && node.parent.questionDotToken) return [];
      const isUntyped = this.checker.getTypeAtLocation(node.expression).flags & ts.TypeFlags.Any;
      if (isUntyped) return isCalled ? this.untypedMethod(node.name.text) : [];
      return this.member(node.expression, node.name.text);
    }
    if (!ts.isIdentifier(node) || node.parent.name === node || node.parent.propertyName === node)
      return [];
    if (!this.isBuiltIn(this.checker.getSymbolAtLocation(node))) return [];
    return membersNamed(['api', 'javascript.builtins', 'api.Window'], node.text).slice(0, 1);
  }

  /** Its options, its event or selector, and the attributes given to our `element`. */
  call({ expression: callee, arguments: given = [] }) {
    const name = (callee.name ?? callee).text;
    const text = given[0] && ts.isStringLiteralLike(given[0]) ? given[0].text : undefined;
    const keys = given
      .filter(ts.isObjectLiteralExpression)
      .flatMap(({ properties }) => properties.flatMap((property) => property.name?.text ?? []));
    if (text && name === 'element')
      return [
        `html.elements.${text}`,
        ...keys.flatMap((key) => [`html.elements.${text}.${key}`, `html.global_attributes.${key}`]),
      ];
    if (text && TAKES_SELECTOR.test(name))
      return styleFeatures(`${text} {}`).map(({ path }) => path);
    if (text && name === 'addEventListener')
      return callee.expression
        ? this.member(callee.expression, `${text}_event`)
        : [`api.Window.${text}_event`];
    return this.reference(callee)
      .flatMap((path) => [path, `${path}.${name}`])
      .flatMap((path) =>
        keys.flatMap((key) => [`${path}.options_${key}_parameter`, `${path}.${key}_option`]),
      );
  }

  featuresOf(node) {
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) return this.call(node);
    if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent))
      return this.member(node.parent, (node.propertyName ?? node.name).text ?? '');
    if (ts.isForOfStatement(node) && node.awaitModifier)
      return this.member(node.expression, '@@asyncIterator');
    if (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node)) {
      const parts = node.templateSpans && [node.head, ...node.templateSpans.map((s) => s.literal)];
      const text = parts?.map((part) => part.text).join('x') ?? node.text;
      return LOOKS_LIKE_CSS.test(text) ? styleFeatures(text).map(({ path }) => path) : [];
    }
    return this.reference(node);
  }
}

/** @param {string[]} files absolute */
export function scriptFeatures(files) {
  const program = ts.createProgram([...files, join(ROOT, 'web/types/styles.d.ts')], {
    allowJs: true,
    checkJs: true,
    strict: true,
    module: ts.ModuleKind.NodeNext,
    // The newest of everything, so that each name has a type.
    target: ts.ScriptTarget.ESNext,
    types: [],
  });
  const finder = new Finder(program);
  return files.flatMap((file) => {
    const source = program.getSourceFile(file);
    const found = [];
    (function visit(node) {
      for (const path of finder.featuresOf(node)) {
        const { line } = source.getLineAndCharacterOfPosition(node.getStart());
        found.push({ file, path, line: line + 1 });
      }
      ts.forEachChild(node, visit);
    })(source);
    return found;
  });
}
