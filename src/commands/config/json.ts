import type { ConfigAudit } from '../../config/audit.ts';
import { alwaysLoadedTokens } from '../../config/config.ts';
import { isoTime } from '../../text/format.ts';

/** The documented shape of `config --json`. */
export function configJson({
  config: { harness, model, modelWindow, budgets },
  entries,
  folders,
  findings,
}: ConfigAudit) {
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
      lastUsedAt: entry.lastUsedAt && isoTime(entry.lastUsedAt),
    })),
    folders,
    findings,
  };
}
