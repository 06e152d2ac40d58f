import { join, resolve } from 'node:path';
import {
  firstInstructions,
  foldersToRoot,
  type InstructionFormat,
  instructionEntries,
} from '../../config/instruction-files.ts';
import { listedSkills, type ScopedFolder, usualTags } from '../../config/listed-skills.ts';
import { serverEntries } from '../../config/mcp-servers.ts';
import { chooseModel, estimateFor, type Resolver } from '../../config/resolver.ts';
import { resolveModel } from '../../models/resolve.ts';
import { ancestorsOf, realPath } from '../../platform/files.ts';
import { textOf, textsOf } from '../../text/json-values.ts';
import { expandHome } from '../../text/plain-text.ts';
import { guessedWindow } from '../shared/catalogue-limits.ts';
import { modelIdOf } from '../shared/provider-usage.ts';
import { agentFolder, piSettings } from './settings.ts';

const INSTRUCTION_NAMES = ['AGENTS.override.md', 'AGENTS.md', 'AGENTS.MD', 'CLAUDE.md', 'CLAUDE.MD'];

export const piConfig: Resolver = {
  resolve(files, choice) {
    const { cwd, home } = files.environment;
    const folder = realPath(agentFolder(files.environment));
    const { merged, isTrusted } = piSettings((path) => files.json(path), folder, cwd);
    const configured = modelIdOf(textOf(merged.defaultProvider), textOf(merged.defaultModel));
    const [model, modelSource] = chooseModel(choice, configured, 'claude-opus-5-5');
    const count = estimateFor(resolveModel(model).tokenizer);
    const own: ScopedFolder[] = [...(isTrusted ? [['project', join(cwd, '.pi')] as const] : []), ['user', folder]];
    const format: InstructionFormat = {
      count,
      wrap: (path, text) => `<project_instructions path="${path}">\n${text}\n</project_instructions>\n\n`,
    };
    const places = [
      folder,
      ...ancestorsOf(cwd)
        .filter((above) => above !== folder)
        .reverse(),
    ];
    const skillFolders: ScopedFolder[] = [
      ...own.slice(0, -1).map(([scope, root]): ScopedFolder => [scope, join(root, 'skills')]),
      ...foldersToRoot(cwd)
        .filter((above) => isTrusted && above !== home)
        .map((above): ScopedFolder => ['project', join(above, '.agents', 'skills')]),
      ...textsOf(merged.skills)
        .filter((path) => !/^[!+-]|\*|\.md$/.test(path))
        .map((path): ScopedFolder => ['user', resolve(folder, expandHome(path, home))]),
      ['user', join(folder, 'skills')],
      ['user', join(home, '.agents', 'skills')],
    ];
    const serverFiles = own.map(([scope, root]) => {
      const path = join(root, 'mcp.json');
      return { scope, path, servers: files.json(path).mcpServers };
    });
    return {
      model,
      modelSource,
      modelWindow: choice.windowFor?.(model) ?? guessedWindow(model) ?? 128_000,
      entries: [
        ...['SYSTEM.md', 'APPEND_SYSTEM.md'].flatMap((name) => {
          const [scope = '', root] = own.find(([, root]) => files.exists(join(root, name))) ?? [];
          return root
            ? instructionEntries(files, [scope, join(root, name)], { count, wrap: (_path, text) => text })
            : [];
        }),
        ...places.flatMap((place) => {
          const paths = INSTRUCTION_NAMES.map((name) => join(place, name));
          return firstInstructions(files, place === folder ? 'user' : 'project', paths, format);
        }),
        ...listedSkills(files, skillFolders, { count, tagsOf: usualTags, isDeep: true, hidesManual: true }),
        ...serverEntries(files, serverFiles, {
          whyOff: (_name, { enabled }) => enabled === false && 'disabled',
          isDeferred: ({ exposure }) => exposure !== 'direct',
          fix: 'Remove "exposure": "direct" from a server that you seldom use, and pi sends none of its schemas.',
        }),
      ],
      budgets: [],
      switches: [],
      effectOf: (kind) => ({
        now: 'waits',
        until: '/reload or a restart',
        breaksOnResume: true,
        from: kind === 'mcp' ? 'tools' : 'system',
      }),
    };
  },
};
