import { alwaysLoadedTokens, type ResolvedConfig } from '../../config/config.ts';
import type { Finding } from '../../config/findings.ts';
import type { JoinedEntry } from '../../config/join.ts';

/** The documented shape of `config --json`. */
export function configJson(
  { harness, model, modelWindow, budgets }: ResolvedConfig,
  entries: readonly JoinedEntry[],
  findings: readonly Finding[],
) {
  return {
    schemaVersion: 1,
    harness,
    model,
    modelWindow,
    alwaysLoadedTokens: alwaysLoadedTokens(entries),
    budgets,
    entries: entries.map((entry) => ({
      kind: entry.kind,
      name: entry.name,
      path: entry.path,
      scope: entry.scope,
      loading: entry.loading,
      tokens: entry.tokens,
      onDemandTokens: entry.onDemandTokens,
      bundledTokens: entry.bundledTokens,
      listing: entry.listing,
      importedBy: entry.importedBy,
      note: entry.note,
      recorded: entry.isRecorded,
      uses: entry.uses,
    })),
    findings,
  };
}
