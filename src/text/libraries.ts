import { createRequire } from 'node:module';

/** Libraries that cost milliseconds merely to load, and that most runs never need. Each is an entry of the build. */
interface Libraries {
  'jsonc-parser': typeof import('jsonc-parser');
  'js-tiktoken/lite': typeof import('js-tiktoken/lite');
  'js-tiktoken/ranks/o200k_base': typeof import('js-tiktoken/ranks/o200k_base');
  'smol-toml': typeof import('smol-toml');
  'gray-matter': typeof import('gray-matter');
  marked: typeof import('marked');
  picomatch: typeof import('picomatch');
  'string-width': typeof import('string-width');
  tinyclip: typeof import('tinyclip');
}

/** Names that open with # are those of `imports` in package.json. */
const requireBuilt = createRequire(import.meta.filename);
const loaded: Partial<Libraries> = {};

export function library<Name extends keyof Libraries>(name: Name): Libraries[Name] {
  loaded[name] ??= requireBuilt(`#libraries/${name}`) as Libraries[Name];
  return loaded[name] as Libraries[Name];
}

export const builtPath = (name: '#scan-worker' | '#guard'): string => requireBuilt.resolve(name);

/** A package that users install only if they need it. Undefined if it is not there. */
export function optionalPackage(name: '@photostructure/sqlite'): unknown {
  try {
    return requireBuilt(name);
  } catch {
    return undefined;
  }
}
