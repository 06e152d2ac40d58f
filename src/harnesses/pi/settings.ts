import { join, resolve } from 'node:path';
import { mergeSettings } from '../../config/tuning.ts';
import type { Environment } from '../../platform/environment.ts';
import { ancestorsOf } from '../../platform/files.ts';
import type { Fields } from '../../text/json-values.ts';
import { expandHome } from '../../text/plain-text.ts';

export const agentFolder = ({ home, cwd, variables, dataFolder }: Environment): string =>
  dataFolder ?? resolve(cwd, expandHome(variables.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent'), home));

export interface PiSettings {
  /** The client reads the project's own `.pi` folder. Where it would ask, the answer is taken to be yes. */
  isTrusted: boolean;
  user: Fields;
  merged: Fields;
  paths: string[];
}

export function piSettings(read: (path: string) => Fields, folder: string, cwd: string | null): PiSettings {
  const [userPath, trustPath] = [join(folder, 'settings.json'), join(folder, 'trust.json')];
  const [user, trust] = [read(userPath), read(trustPath)];
  const decision = (cwd ? ancestorsOf(cwd) : []).map((above) => trust[above]).find((own) => typeof own === 'boolean');
  const isTrusted = decision ?? user.defaultProjectTrust !== 'never';
  const own = cwd && isTrusted ? [join(cwd, '.pi', 'settings.json')] : [];
  return { isTrusted, user, merged: own.map(read).reduce(mergeSettings, user), paths: [userPath, ...own] };
}
