import { type Fields, fieldsOf, isFields } from '../text/json-values.ts';
import type { ConfigEntry } from './config.ts';
import type { ConfigFiles } from './config-files.ts';
import { mcpEntry, notLoaded } from './resolver.ts';

export interface ServerFile {
  scope: string;
  path: string;
  /** Definitions by name. */
  servers: unknown;
}

export interface ServerRules {
  whyOff(name: string, definition: Fields): string | false;
  isDeferred?(definition: Fields): boolean;
  /** For a server whose schemas go with every request. */
  fix: string;
}

/** The MCP servers of these files, of which the first wins. Its keys are laid over the others'. */
export function serverEntries(files: ConfigFiles, layers: readonly ServerFile[], rules: ServerRules): ConfigEntry[] {
  const servers = new Map<string, ServerFile & { definition: Fields }>();
  for (const layer of layers.toReversed())
    for (const [name, own] of Object.entries(fieldsOf(layer.servers)))
      if (isFields(own)) servers.set(name, { ...layer, definition: { ...servers.get(name)?.definition, ...own } });
  return [...servers].map(([name, { definition, path, scope }]) => {
    const isDeferred = rules.isDeferred?.(definition) ?? false;
    const [entry, reason] = [mcpEntry(name, definition, path, scope, isDeferred), rules.whyOff(name, definition)];
    if (reason) return notLoaded(entry, reason);
    if (!isDeferred) files.flaw('mcp-loaded-up-front', path, { subject: entry.name, fix: rules.fix });
    return entry;
  });
}
