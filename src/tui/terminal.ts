import { setTimeout as sleep } from 'node:timers/promises';
import { MOUSE_OFF, MOUSE_ON } from '../platform/terminal-codes.ts';

/** The signal may reach another thread first. */
const STOP_LAG_MS = 50;

export interface TerminalHold {
  /** Stops the process until the shell continues it. `whileAway` gives the terminal back for the time of its work. */
  suspend(whileAway: (work: () => Promise<void>) => Promise<void>): Promise<void>;
  release(): void;
}

/** What the live view needs of the terminal beyond what Ink sets up. */
export function holdTerminal(hasMouse: boolean): TerminalHold {
  const setMouse = (code: string) => void (hasMouse && process.stdout.write(code));
  // Where the hang-up signal does not arrive, this is the only sign that the terminal has closed.
  const exit = () => process.exit();
  process.stdin.on('end', exit).on('error', exit);
  setMouse(MOUSE_ON);
  return {
    async suspend(whileAway) {
      setMouse(MOUSE_OFF);
      await whileAway(async () => {
        // The whole group, since the shell may be waiting for a parent such as npm.
        process.kill(0, 'SIGTSTP');
        await sleep(STOP_LAG_MS);
      });
      // Only now is it in the foreground. A stopped job does not hear of a resize.
      setMouse(MOUSE_ON);
      process.kill(process.pid, 'SIGWINCH');
    },
    release() {
      process.stdin.off('end', exit).off('error', exit);
      setMouse(MOUSE_OFF);
    },
  };
}
