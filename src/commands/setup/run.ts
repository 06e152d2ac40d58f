import { dirname } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { userSettingsPath } from '../../harnesses/claude-code/settings.ts';
import { localSettingsPath } from '../../harnesses/claude-code/tuning.ts';
import { currentEnvironment } from '../../platform/environment.ts';
import { Failure } from '../../platform/failure.ts';
import { isInside } from '../../platform/files.ts';
import { colorDepthOf } from '../shared/color-depth.ts';
import { type CommonOptions, prepare } from '../shared/options.ts';
import { pageWidth, printLines } from '../shared/output.ts';
import { autoCompactChange } from './changes/auto-compact.ts';
import type { ChangeOptions } from './changes/change.ts';
import { pluginChange } from './changes/plugin.ts';
import { RECOMMENDED_CHANGES } from './changes/recommended.ts';
import { statusLineChange } from './changes/status-line.ts';
import { Draft } from './draft.ts';
import { recordPath } from './record.ts';
import { draftLines } from './text.ts';

export interface SetupOptions extends CommonOptions, ChangeOptions {
  dryRun?: boolean;
  yes?: boolean;
  undo?: boolean;
}

const CHANGES = [statusLineChange, pluginChange, autoCompactChange, ...RECOMMENDED_CHANGES];

async function isAgreed(): Promise<boolean> {
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await prompt.question('Make these changes? [y/N] ').catch(() => '');
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}

export async function setup(names: string[], options: SetupOptions): Promise<void> {
  const ids = CHANGES.map(({ id }) => id);
  const unknown = names.find((name) => !ids.includes(name));
  if (unknown !== undefined) throw new Failure(`${unknown} is not one of: ${ids.join(', ')}`, 2);
  const general = [statusLineChange.id, pluginChange.id];
  if (options.here && !options.undo && (!names.length || names.some((name) => general.includes(name))))
    throw new Failure(`${general.join(' and ')} are for all projects, and take no --here`, 2);
  const environment = currentEnvironment();
  const look = {
    colorDepth: colorDepthOf(environment.variables, process.stdout.isTTY === true),
    isAscii: options.ascii ?? false,
  };
  const draft = new Draft(recordPath(environment));
  const chosen = CHANGES.filter(({ id, isUsual }) => (names.length ? names.includes(id) : isUsual || options.undo));
  if (options.undo) {
    // It needs none of our own settings, so bad ones cannot stop it. Another account's or project's steps stay on record.
    for (const change of chosen) change.undoUnrecorded?.(draft, environment);
    draft.undo(
      ({ change, file }) =>
        chosen.some(({ id }) => id === change) &&
        (file === localSettingsPath(environment) ||
          (!options.here && isInside(dirname(userSettingsPath(environment)), file))),
    );
  } else {
    const invocation = await prepare(options);
    for (const change of chosen) await change.draft(draft, invocation, options);
  }
  const lines = draftLines(draft, environment.home, pageWidth());
  if (lines.length) printLines(lines, look);

  // Steps that the user has replaced leave the record, even with nothing else to do.
  if (options.undo && options.yes && !options.dryRun && !draft.differences.length) draft.write(true);
  const canAsk = process.stdin.isTTY && process.stdout.isTTY;
  if (!draft.differences.length)
    console.log(options.undo ? 'There is nothing to undo.' : 'There is nothing to change.');
  else if (options.dryRun || !(options.yes || canAsk))
    console.log(`Nothing was written. To make these changes, ${options.dryRun ? 'leave out --dry-run' : 'add --yes'}.`);
  else if (options.yes || (await isAgreed())) {
    draft.write(options.undo ?? false);
    console.log(
      options.undo ? 'Undone.' : 'Done. New sessions of Claude Code have it; ctxtop setup --undo takes it back.',
    );
  } else console.log('Nothing was written.');
}
