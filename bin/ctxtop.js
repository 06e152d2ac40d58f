#!/usr/bin/env node
// CommonJS, because starting Node's ES module loader takes as long as a whole status line.
const [command, ...flags] = process.argv.slice(2);
const json = flags.join() === '--json';

// The status line runs on every message, so its usual forms go round the argument parser and the other commands.
if (command === 'statusline' && (json || !flags.length)) require('../dist/statusline.cjs').statusline({ json });
// The parser must never see a hook's arguments: it exits 2 on one that it does not know, which blocks the client.
else if (command === 'hook') require('../dist/hook.cjs').hook();
else require('../dist/cli.cjs');
