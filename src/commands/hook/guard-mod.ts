// A mod, which runs inside Claude Code with no Node. It only asks and acts: `ctxtop hook` decides.
import { GUARD_EVENT, type GuardAnswer } from './guard-protocol.ts';

/** The command that runs ctxtop. `setup` defines it above this code. */
declare const CTXTOP: readonly string[];

/** The part of the client's interface that is used, as of 2.1.358. */
interface Client {
  session: {
    id(): Promise<string>;
    usage(): Promise<{ promptCache?: { isWarm?: boolean } }>;
    compact(options: { instructions: string }): Promise<unknown>;
  };
  process: { run(argv: readonly string[], init: { stdin: string; timeoutMs: number }): Promise<{ stdout: string }> };
  ui: { ask(question: string, choices: string[]): Promise<string> };
  clock: { after(ms: number, work: () => Promise<void>): unknown };
  prompt: {
    fill(box: { text: string }): Promise<unknown>;
    submit(prompt: { text: string; asUser: boolean }): Promise<unknown>;
  };
}

interface Prompt {
  text: string;
  origin?: { kind: string };
  /** Set if it was typed during a turn. */
  turnId?: string;
  attachments?: readonly unknown[];
}

type Handler = ($: Client, prompt: Prompt, next: (prompt: Prompt) => unknown) => Promise<unknown>;

const PATIENCE_MS = 3000;
const CANCEL = 'Cancel, and keep my text';

export function register(on: (event: 'prompt.submit', handler: Handler) => void): void {
  let askedAbout = '';
  on('prompt.submit', async ($, prompt, next) => {
    if (prompt.origin?.kind !== 'composer' || prompt.turnId) return next(prompt);
    let answer: GuardAnswer;
    try {
      const { promptCache } = await $.session.usage();
      const event = {
        hook_event_name: GUARD_EVENT,
        session_id: await $.session.id(),
        is_cache_warm: promptCache?.isWarm,
      };
      const { stdout } = await $.process.run([...CTXTOP, 'hook'], {
        stdin: JSON.stringify(event),
        timeoutMs: PATIENCE_MS,
      });
      answer = JSON.parse(stdout);
      if (!answer.question || answer.key === askedAbout) throw new Error('nothing to ask');
    } catch {
      return next(prompt);
    }
    askedAbout = answer.key;
    // A prompt that is sent again loses its images, and its commands and @mentions are no longer expanded.
    const canResend = !prompt.attachments?.length && !/^\/|(^|\s)@/.test(prompt.text);
    const choices = [answer.send, ...(answer.compact && canResend ? [answer.compact] : []), CANCEL];
    const choice = await $.ui.ask(answer.question, choices).catch(() => CANCEL);
    if (choice === answer.send) return next(prompt);
    const { text } = prompt;
    if (choice !== answer.compact) return { drop: 'ctxtop: not sent. Enter sends it.' };
    $.clock.after(50, async () => {
      await $.prompt.fill({ text: '' });
      try {
        await $.session.compact({ instructions: answer.instructions });
        await $.prompt.submit({ text, asUser: true });
      } catch {
        await $.prompt.fill({ text });
      }
    });
    return { drop: 'ctxtop: compacting first' };
  });
}
