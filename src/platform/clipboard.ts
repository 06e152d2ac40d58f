import { library } from '../text/libraries.ts';
import { withoutControls } from '../text/plain-text.ts';
import type { Environment } from './environment.ts';
import { clipboardCode } from './terminal-codes.ts';

function askTerminal(text: string, variables: Environment['variables']): void {
  process.stdout.write(clipboardCode(text, variables));
  if (!variables.TMUX) return;
  // As it comes, tmux ignores both forms of the code, but sets the clipboard itself when asked this way.
  const { spawn } = process.getBuiltinModule('node:child_process');
  const tmux = spawn('tmux', ['load-buffer', '-w', '-'], { stdio: ['pipe', 'ignore', 'ignore'] }).on('error', () => {});
  tmux.stdin.on('error', () => {}).end(text);
}

/** Over SSH the system's clipboard is on the wrong machine. Returns whether the text is known to have arrived. */
export async function copyToClipboard(text: string, { variables }: Environment): Promise<boolean> {
  const safe = withoutControls(text);
  const isRemote = Boolean(variables.SSH_CONNECTION || variables.SSH_TTY);
  const isCopied =
    !isRemote &&
    (await library('tinyclip')
      .writeText(safe)
      .then(
        () => true,
        () => false,
      ));
  if (!isCopied) askTerminal(safe, variables);
  return isCopied;
}
