import { errorCode, isFailure, reasonOf } from '../platform/failure.ts';
import { withoutControls } from '../text/plain-text.ts';
import { runProgram } from './program.ts';

function fail(error: unknown): void {
  const isExpected = isFailure(error);
  process.stderr.write(`ctxtop: ${isExpected ? '' : 'unexpected error: '}${withoutControls(reasonOf(error))}\n`);
  if (!isExpected && process.env.CTXTOP_DEBUG) console.error(error);
  process.exitCode = isExpected ? error.exitCode : 1;
}

// A reader that has seen enough, such as `head`, closes the pipe. That is no fault.
process.stdout.on('error', (error) => {
  if (errorCode(error) !== 'EPIPE') fail(error);
  process.exit();
});

runProgram(process.argv.slice(2)).catch(fail);
