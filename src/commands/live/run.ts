import { Failure } from '../../platform/failure.ts';
import { Transcript } from '../../reading/transcript.ts';
import type { SettingsFile } from '../../settings/schema.ts';
import { runLiveView, type Switches } from '../../tui/run.ts';
import { findNamedSession } from '../shared/find-session.ts';
import { type CommonOptions, prepare } from '../shared/options.ts';

function switchesFrom(flags: CommonOptions, file: SettingsFile): Switches {
  const isOn = (name: keyof Switches) => flags[name] !== false && file[name] !== false;
  return { bell: isOn('bell'), notify: isOn('notify'), title: isOn('title'), mouse: isOn('mouse') };
}

export async function live(name: string | undefined, options: CommonOptions): Promise<void> {
  const invocation = await prepare(options);
  const pinned =
    name === undefined ? undefined : new Transcript(findNamedSession(name, invocation), invocation.harnesses);
  pinned?.reading.recognise();

  await runLiveView(invocation, invocation.look, switchesFrom(options, invocation.file), { pinned });
}

export async function board(options: CommonOptions): Promise<void> {
  const invocation = await prepare(options);
  await runLiveView(invocation, invocation.look, switchesFrom(options, invocation.file), { view: 'sessions' });
}

export async function demo(options: CommonOptions & { at?: number }): Promise<void> {
  if (options.json) throw new Failure('the demo has no --json', 2);
  if (!process.stdout.isTTY || !process.stdin.isTTY) throw new Failure('the demo needs a terminal');
  const invocation = await prepare(options);

  await runLiveView(invocation, invocation.look, switchesFrom(options, invocation.file), {
    demo: { stopAt: options.at },
  });
}
