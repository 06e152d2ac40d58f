import { withoutControls } from '../text/plain-text.ts';
import type { Environment } from './environment.ts';
import { clipboardCode } from './terminal-codes.ts';

export function copyToClipboard(text: string, { variables }: Environment): void {
  process.stdout.write(clipboardCode(text, variables));
  if (!variables.TMUX) return;
  // As it comes, tmux ignores both forms of the code, but sets the clipboard itself when asked this way.
  const { spawn } = process.getBuiltinModule('node:child_process');
  const tmux = spawn('tmux', ['load-buffer', '-w', '-'], { stdio: ['pipe', 'ignore', 'ignore'] }).on('error', () => {});
  tmux.stdin.on('error', () => {}).end(withoutControls(text));
}
