import { Command, CommanderError, Option } from 'commander';
import { description, version } from '../../package.json';
import { Failure } from '../platform/failure.ts';
import { withoutControls } from '../text/plain-text.ts';
import {
  budgetArgument,
  countArgument,
  pricesArgument,
  sinceArgument,
  sizeArgument,
  thresholdArgument,
  timeArgument,
} from './shared/arguments.ts';

const SESSION_HELP = "a transcript's path or the start of its id (default: this folder's session)";

const SINCE_HELP = 'such as today, yesterday, 30m, 12h, 7d, 4w or 2027-01-01';
const REDACT_HELP = 'leave out every prompt, title, path and command line';
const formatOption = () =>
  new Option('--format <format>', 'how to print it (default: text)').choices(['text', 'markdown', 'html']);

const isInteractive = ({ json }: { json?: boolean }) => process.stdout.isTTY && process.stdin.isTTY && !json;

function createProgram(): Command {
  const program = new Command('ctxtop')
    .description(`${description}.\nWith no command: the live view, or a report when the output is not a terminal.`)
    .version(version)
    .exitOverride()
    .helpCommand(true)

    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .option('--harness <name>', 'look only at this agent')
    .option('--window <tokens>', "the model's context window, such as 200k", sizeArgument)
    .option('--dumb-zone <from>', 'where the dumb zone starts, such as 40% or 150k', thresholdArgument)
    .option('--fading-zone <from>', 'where the fading zone starts', thresholdArgument)
    .option('--prices <in,out[,read]>', 'dollars per million tokens', pricesArgument)
    .option('--ascii', 'draw without symbols')
    .option('--no-bell', 'never ring the bell')
    .option('--no-notify', 'never send a terminal notification')
    .option('--no-title', "leave the terminal's title alone")
    .option('--no-mouse', 'leave the mouse to the terminal')
    .option('--json', 'print JSON')
    .argument('[session]', SESSION_HELP)
    .action(async (session, options) => {
      if (isInteractive(options)) await (await import('#live')).live(session, options);
      else await (await import('./report/run.ts')).report(session, options);
    });

  program
    .command('board')
    .description('the live view of every running session, in any project')
    .action(async (_options, command) => {
      const options = command.optsWithGlobals();
      if (isInteractive(options)) await (await import('#live')).board(options);
      else await (await import('./sessions/run.ts')).sessions({ ...options, running: true });
    });

  program
    .command('demo')
    .description('the live view on a generated session')
    .option('--at <n>', 'hold still after the nth request', countArgument)
    .action(async (_options, command) => (await import('#live')).demo(command.optsWithGlobals()));

  program
    .command('report')
    .description('print one session')
    .argument('[session]', SESSION_HELP)
    .option('--at <n>', 'as it stood when its nth request was answered', countArgument)
    .option('--now <time>', 'set the clock (ISO 8601)', timeArgument)
    .addOption(formatOption())
    .option('--redact', REDACT_HELP)
    .action(async (session, _options, command) =>
      (await import('./report/run.ts')).report(session, command.optsWithGlobals()),
    );

  program
    .command('sessions')
    .description('list sessions, newest first')
    .option('--here', 'only those of this project')
    .option('--running', 'only those that a client has open')
    .addOption(new Option('--sort <order>', 'which come first (default: active)').choices(['active', 'cost', 'size']))
    .option('--limit <n>', 'at most this many (default: 30 on a terminal)', countArgument)
    .action(async (_options, command) => (await import('./sessions/run.ts')).sessions(command.optsWithGlobals()));

  program
    .command('history')
    .description('totals and cache waste over all sessions')
    .option('--since <when>', SINCE_HELP, sinceArgument)
    .option('--here', 'only this project')
    .action(async (_options, command) => (await import('./history/run.ts')).history(command.optsWithGlobals()));

  program
    .command('insights')
    .description('where the money went, and what to change')
    .option('--since <when>', `${SINCE_HELP} (default: 30d)`, sinceArgument)
    .option('--here', 'only this project')
    .addOption(formatOption())
    .option('--redact', REDACT_HELP)
    .action(async (_options, command) => (await import('./insights/run.ts')).insights(command.optsWithGlobals()));

  program
    .command('config')
    .description('what a new session in this folder would load, and what is wrong with it')
    .argument('[session]', 'compare the config with what this session was sent and has used')
    .option('--model <id>', "count for this model (default: the client's)")
    .option('--profile <name>', 'count with this profile of Codex')
    .option('--max-tokens <tokens>', 'exit 1 if more than this loads on every request', budgetArgument)
    .option('--all', 'list every entry')
    .action(async (session, _options, command) =>
      (await import('./config/run.ts')).config(session, command.optsWithGlobals()),
    );

  program
    .command('statusline')
    .description("one line for Claude Code's statusLine setting, from the JSON on stdin")
    .action(async (_options, command) => (await import('./statusline/run.ts')).statusline(command.optsWithGlobals()));

  program
    .command('setup')
    .description('put ctxtop into Claude Code, after showing the change')
    .argument(
      '[change...]',
      'statusline, plugin, auto-compact, or a change that insights names (default: the first two)',
    )
    .option('--at <tokens>', 'for auto-compact: the size at which to compact', sizeArgument)
    .option('--since <when>', 'for a change that insights names: its period', sinceArgument)
    .option('--here', 'change only this project')
    .option('--dry-run', 'only show the change')
    .option('--yes', 'do not ask')
    .option('--undo', 'take back what setup did (default: all of it)')
    .action(async (names, _options, command) =>
      (await import('./setup/run.ts')).setup(names, command.optsWithGlobals()),
    );

  program
    .command('hook')
    .description("answer one of Claude Code's hook events, from the JSON on stdin")
    .action(async () => (await import('./hook/run.ts')).hook());

  return program;
}

export async function runProgram(args: string[]): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (!error.exitCode) return;
    const message = error.message.replace(/^error: /, '');
    // The client shows a status line only if its command succeeds.
    if (args[0] !== 'statusline') throw new Failure(message, 2);
    console.log(`ctxtop: ${withoutControls(message)}`);
  }
}
