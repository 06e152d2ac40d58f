import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { resolveConfig } from '../../src/catalogue/session-config.ts';
import { auditConfig } from '../../src/config/audit.ts';
import { HARNESSES } from '../../src/harnesses/registry.ts';
import { invocationFor } from './run.ts';
import { plant, scratchFolder } from './scratch.ts';

export const skill = (description, more = '', body = 'Do it.\n') =>
  `---\ndescription: ${description}\n${more}---\n${body}`;

/** Plants files in a project, or with ~/ in its home, and resolves what a harness would load there. */
export function audit(
  files,
  { links = {}, harness = 'claude-code', model = 'claude-opus-5-6', from = '.', variables = {} } = {},
) {
  const home = scratchFolder();
  const root = join(home, 'shop');
  const place = (name) => (name.startsWith('~/') ? name.slice(2) : join('shop', name));
  const filled = (content) =>
    Buffer.isBuffer(content)
      ? content
      : (typeof content === 'string' ? content : JSON.stringify(content)).replaceAll('$HOME', home);
  for (const folder of ['.git', from]) mkdirSync(join(root, folder), { recursive: true });
  plant(home, Object.fromEntries(Object.entries(files).map(([name, content]) => [place(name), filled(content)])));
  for (const [name, target] of Object.entries(links)) {
    mkdirSync(dirname(join(home, place(name))), { recursive: true });
    symlinkSync(target.startsWith('/') ? target : join(home, place(target)), join(home, place(name)));
  }
  const environment = { home, cwd: join(root, from), variables };
  const own = HARNESSES.find(({ id }) => id === harness);
  const invocation = invocationFor(environment);
  const config = resolveConfig(own, { cwd: environment.cwd, model }, invocation);
  const { findings } = auditConfig(config, invocation.preferences);
  return {
    ...config,
    ...environment,
    findings,
    names: (kind, loading = 'always') =>
      config.entries.filter((entry) => entry.kind === kind && entry.loading === loading).map((entry) => entry.name),
    entry: (name) => config.entries.find((entry) => entry.name === name),
    finding: (id) => findings.find((finding) => finding.id === id)?.message,
  };
}
