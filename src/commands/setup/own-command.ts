import { Failure } from '../../platform/failure.ts';
import { realPath } from '../../platform/files.ts';
import { shellWord } from '../../text/plain-text.ts';

/** Where npx, pnpm dlx, yarn dlx and bunx unpack a package for the moment. */
const PASSING_COPY = /[\\/](?:_npx|dlx(?:-\w+)?|xfs-\w+|bunx-[^\\/]+)[\\/]/;

/** How a client can start this ctxtop, whatever its PATH. */
export function ownCommand(): string[] {
  const program = realPath(process.argv[1] ?? '');
  if (PASSING_COPY.test(program))
    throw new Failure(
      `this copy of ctxtop is temporary (${program}); install it with npm install -g, then run setup again`,
    );
  return [process.execPath, program];
}

export const ownShellCommand = (command: string): string => [...ownCommand(), command].map(shellWord).join(' ');
