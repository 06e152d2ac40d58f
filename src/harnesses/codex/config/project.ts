import type { ConfigFiles } from '../../../config/config-files.ts';
import type { Count } from '../../../config/resolver.ts';
import { Failure } from '../../../platform/failure.ts';
import { codexHome } from '../paths.ts';
import { PROFILE_FILES_SINCE, readSettings, type Settings } from '../settings.ts';

export interface Project extends Settings {
  files: ConfigFiles;
  home: string;
  count: Count;
}

export function openProject(files: ConfigFiles, count: Count, profile?: string): Project {
  const home = codexHome(files.environment);
  const settings = readSettings(files, home, files.environment.cwd, profile);
  const named = settings.layers.find(({ scope }) => scope === 'profile');
  if (named && !files.exists(named.path)) throw new Failure(`there is no profile at ${named.path}`);
  if (settings.user.values.profile !== undefined)
    files.flaw('setting-refused', settings.user.path, {
      detail: `"profile", since Codex ${PROFILE_FILES_SINCE}`,
      fix: "Move the profile's settings to NAME.config.toml beside this file, and start Codex with --profile NAME.",
    });
  return { ...settings, files, home, count };
}
