import { join, resolve } from 'node:path';
import { type ConfigEntry, type ConfigKind, type Effect, serverKey } from '../../../config/config.ts';
import type { ConfigFiles } from '../../../config/config-files.ts';
import { isTrue } from '../../../config/front-matter.ts';
import { foldersToRoot } from '../../../config/instruction-files.ts';
import { listedAgents, listedSkills, type ScopedFolder, usualTags } from '../../../config/listed-skills.ts';
import { serverEntries } from '../../../config/mcp-servers.ts';
import { chooseModel, estimateFor, type Resolver } from '../../../config/resolver.ts';
import type { SkillFile } from '../../../config/skill-file.ts';
import { resolveModel } from '../../../models/resolve.ts';
import { fieldsOf, textOf, textsOf } from '../../../text/json-values.ts';
import { expandHome } from '../../../text/plain-text.ts';
import { guessedWindow } from '../../shared/catalogue-limits.ts';
import { modelIdOf, splitModelId } from '../../shared/provider-usage.ts';
import { latestVersion } from '../discovery.ts';
import { inlineSettings, isVersion2, mergedSettings, ownFolders, settingsLayers } from '../settings.ts';
import { opencodeMemory } from './memory.ts';

function settingsIn(files: ConfigFiles) {
  const layers = settingsLayers(files.environment, files.environment.cwd).map((layer) => ({
    ...layer,
    values: files.json(layer.path, { allowsComments: true }),
  }));
  return {
    layers,
    settings: mergedSettings(
      layers.map(({ values }) => values),
      files.environment,
    ),
  };
}

function effectOf(kind: ConfigKind | 'switch', isSecond: boolean): Effect {
  if (isSecond && (kind === 'memory' || kind === 'skill' || kind === 'mcp')) return { now: 'appended' };
  if (kind === 'memory') return { now: 'breaks', from: 'system' };
  return { now: 'waits', until: 'a restart', breaksOnResume: true, from: kind === 'skill' ? 'system' : 'tools' };
}

/** In a call of version 1, only the first word is sure to be the server's. */
function byFirstWord(servers: readonly ConfigEntry[]): ConfigEntry[] {
  const words = servers.map(({ name }) => serverKey(name).split('_')[0]);
  return servers.map((server, index) => ({
    ...server,
    calledAs: words.filter((word) => word === words[index]).length > 1 ? null : words[index],
  }));
}

export const opencodeConfig: Resolver = {
  resolve(files, choice) {
    const { environment } = files;
    const { cwd, home } = environment;
    const [{ layers, settings }, installed] = [settingsIn(files), latestVersion(environment)];
    const isSecond = isVersion2(installed);
    const [model, modelSource] = chooseModel(
      choice,
      modelIdOf(...splitModelId(textOf(settings.model))),
      'claude-sonnet-4-6',
    );
    const count = estimateFor(resolveModel(model).tokenizer);
    const inOwn = (...names: string[]) =>
      ownFolders(environment, cwd).flatMap(([scope, folder]) =>
        names.map((name): ScopedFolder => [scope, join(folder, name)]),
      );
    const shared = [...foldersToRoot(cwd).filter((folder) => folder !== home), home].flatMap((folder) =>
      ['.agents', '.claude'].map(
        (name): ScopedFolder => [folder === home ? 'user' : 'project', join(folder, name, 'skills')],
      ),
    );
    const chosen = textsOf(fieldsOf(settings.skills).paths).map(
      (path): ScopedFolder => ['user', resolve(cwd, expandHome(path, home))],
    );
    const tagsOf = isSecond
      ? ({ description }: SkillFile, name: string) => ({ id: name, name, description })
      : usualTags;
    const inline = { scope: 'user', path: 'OPENCODE_CONFIG_CONTENT', values: inlineSettings(environment) };
    const serverFiles = [inline, ...layers].map((layer) => ({
      ...layer,
      servers: fieldsOf(layer.values.mcp).servers ?? layer.values.mcp,
    }));
    const servers = serverEntries(files, serverFiles, {
      whyOff: (_name, { enabled, disabled }) => (enabled === false || disabled === true) && 'disabled',
      isDeferred: () => isSecond,
      fix: 'Set "enabled": false for a server that you do not use.',
    });
    return {
      model,
      modelSource,
      modelWindow: choice.windowFor?.(model) ?? guessedWindow(model) ?? 200_000,
      entries: [
        ...opencodeMemory(files, settings, count, isSecond),
        ...listedSkills(files, [...chosen, ...inOwn('skills', 'skill'), ...shared], {
          count,
          tagsOf,
          isDeep: true,
          needsName: !isSecond,
        }),
        ...listedAgents(files, inOwn('agents', 'agent'), count, ({ data }) =>
          isTrue(data.disable) ? 'disabled' : data.mode === 'primary' && 'sent only while it is the chosen agent',
        ),
        ...(isSecond ? servers : byFirstWord(servers)),
      ],
      budgets: [],
      switches: [],
      effectOf: (kind, _change, version) => effectOf(kind, isVersion2(version ?? installed)),
    };
  },
  unrecordedMemory: (files, model) =>
    opencodeMemory(files, settingsIn(files).settings, estimateFor(resolveModel(model).tokenizer), false),
};
