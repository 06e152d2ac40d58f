import { basename, join } from 'node:path';
import type { ConfigEntry } from '../../../config/config.ts';
import { wordsOf } from '../../../config/front-matter.ts';
import { notLoaded } from '../../../config/resolver.ts';
import { readSkillFile, type SkillFile, shadow, skillEntry } from '../../../config/skill-file.ts';
import { textOf } from '../../../text/json-values.ts';
import { declaredPaths, type Plugin } from './plugins.ts';
import { type Project, placesInProject } from './project.ts';
import { markdownAt, nameFromPath } from './skill-sources.ts';

function toEntry({ count }: Project, agent: SkillFile, name: string, scope: string): ConfigEntry {
  const [allowed, denied] = [wordsOf(agent.data.tools), wordsOf(agent.data.disallowedTools)];
  const tools =
    allowed.filter((tool) => !denied.includes(tool)).join(', ') ||
    `All tools${denied.length ? ` except ${denied.join(', ')}` : ''}`;
  const line = `- ${name}: ${agent.description.replaceAll('\\n', '\n')} (Tools: ${tools})`;
  return {
    ...skillEntry(agent, { name, scope, line }, count),
    kind: 'agent',
    listing: undefined,
    bundledTokens: undefined,
  };
}

function whyIgnored({ data }: SkillFile): string | null {
  if (!textOf(data.name)) return 'no name';
  return /^-|:/.test(textOf(data.name))
    ? 'its name is not allowed'
    : textOf(data.description)
      ? null
      : 'no description';
}

function ownAgents(project: Project): ConfigEntry[] {
  const { files, managed, user } = project;
  const seen = new Set<string>();
  // Unlike with skills, the project beats the user.
  return [managed, ...placesInProject(project, 'agents'), user].flatMap(({ folder, scope }) =>
    files.markdownUnder(join(folder, 'agents')).flatMap((path) => {
      const agent = seen.has(files.realPath(path)) ? null : readSkillFile(files, path);
      seen.add(files.realPath(path));
      if (!agent) return [];
      const reason = whyIgnored(agent);
      if (!reason) return [toEntry(project, agent, agent.declaredName, scope)];
      // A file with no front matter at all is a note that lives among the agents.
      if (Object.keys(agent.data).length) files.flaw('agent-ignored', path, { detail: reason });
      return [
        notLoaded(
          toEntry(project, agent, basename(path, '.md'), scope),
          agent.isBroken ? 'its front matter does not parse' : reason,
        ),
      ];
    }),
  );
}

function pluginAgents(project: Project, plugin: Plugin): ConfigEntry[] {
  const declared = declaredPaths(plugin, 'agents');
  return (declared.length ? declared : [join(plugin.folder, 'agents')]).flatMap((root) =>
    markdownAt(project, root).flatMap((path) => {
      const agent = readSkillFile(project.files, path);
      const name = nameFromPath(root, path).replace(/[^:]*$/, (last) => agent?.declaredName || last);
      return agent ? [toEntry(project, agent, `${plugin.name}:${name}`, 'plugin')] : [];
    }),
  );
}

export function agentEntries(project: Project, plugins: readonly Plugin[]): ConfigEntry[] {
  const denied = new Set(project.settings.joined('permissions', 'deny'));
  const winners = new Map<string, string>();
  return [...ownAgents(project), ...plugins.flatMap((plugin) => pluginAgents(project, plugin))].map((entry) => {
    const winner = winners.get(entry.name);
    if (entry.loading === 'never') return entry;
    if (winner) return shadow(project.files, entry, winner);
    winners.set(entry.name, entry.path);
    return ['Agent', 'Task'].some((tool) => denied.has(tool) || denied.has(`${tool}(${entry.name})`))
      ? notLoaded(entry, 'denied in the permissions')
      : entry;
  });
}
