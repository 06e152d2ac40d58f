import { AGENT_NAMES, MEMORY_SIZES, SKILLS } from './config.ts';
import { Filler } from './filler.ts';
import { DEMO_FOLDER, Recorder, type ToolUse } from './recorder.ts';

const TOOL_SIZES = {
  Agent: 2100,
  Bash: 2900,
  Edit: 620,
  Glob: 410,
  Grep: 1150,
  Read: 940,
  Skill: 760,
  WebFetch: 880,
  Write: 430,
};

/** A morning's work on a shop: growth, a lunch break that costs the cache, the dumb zone, and a compaction. */
export function demoBursts(startTime: number): Recorder['bursts'] {
  const session = new Recorder(startTime);
  const filler = new Filler();
  const path = (name: string) => `${DEMO_FOLDER}/${name}`;
  const read = (name: string, tokens: number): ToolUse => ({
    name: 'Read',
    input: { file_path: path(name) },
    result: filler.code(tokens),
  });
  const edit = (name: string, tokens: number): ToolUse => ({
    name: 'Edit',
    input: { file_path: path(name), old_string: filler.code(tokens / 3), new_string: filler.code(tokens) },
    result: `Updated ${name}.`,
  });
  const run = (command: string, tokens: number, hasFailed = false): ToolUse => ({
    name: 'Bash',
    input: { command },
    result: filler.testLog(tokens),
    hasFailed,
  });
  const grep = (pattern: string, tokens: number): ToolUse => ({
    name: 'Grep',
    input: { pattern },
    result: filler.code(tokens),
  });
  const query = (text: string, tokens: number): ToolUse => ({
    name: 'mcp__orders__query',
    input: { query: text },
    result: filler.testLog(tokens),
  });

  const sendConfig = () => {
    const files = Object.entries(MEMORY_SIZES).map(([name, tokens]) => ({
      path: path(name),
      content: filler.prose(tokens),
    }));
    session.attach(
      { type: 'instructions', files },
      files.map((file) => `Contents of ${file.path}\n${file.content}`).join('\n'),
    );
    const content = SKILLS.map(({ name, isBare, tokens }) =>
      isBare ? `- ${name}` : `- ${name}: ${filler.prose(tokens)}`,
    ).join('\n');
    session.attach({ type: 'skill_listing', content, isInitial: true }, content);
    const addedLines = AGENT_NAMES.map((name) => `- ${name}: ${filler.prose(400)}`);
    session.attach({ type: 'agent_listing_delta', addedLines }, addedLines.join('\n'));
    const addedBlocks = [`## orders\n${filler.prose(700)}`, `## tracker\n${filler.prose(1900)}`];
    session.attach({ type: 'mcp_instructions_delta', addedBlocks }, addedBlocks.join('\n'));
  };
  const turn = (prompt: string, pauseSeconds: number, ...steps: (ToolUse | ToolUse[])[]) => {
    session.wait(pauseSeconds);
    session.prompt(prompt);
    for (const calls of steps)
      session.respond(filler.between(60, 1500), filler.between(0, 2) ? '' : filler.prose(70), [calls].flat());
    session.respond(filler.between(0, 400), filler.prose(filler.between(350, 900)));
  };

  session.record({ type: 'ai-title', aiTitle: 'Fix the checkout bug' });
  session.preamble(
    filler.prose(3300),
    Object.entries(TOOL_SIZES).map(([name, tokens]) => ({ name, description: filler.prose(tokens) })),
  );
  sendConfig();
  turn(
    'Checkout charges a cent too much when a coupon is applied. Find out why.',
    0,
    grep('applyCoupon', 1400),
    [read('src/checkout.ts', 7200), read('src/coupons.ts', 3300)],
    read('src/money.ts', 2100),
  );
  session.delegate(
    'a',
    'Find every place that rounds money',
    [
      grep('round', 5200),
      read('src/tax.ts', 4100),
      read('src/invoices/pdf.ts', 4800),
      read('src/payments/gateway.ts', 8400),
      grep('toFixed', 2200),
    ],
    filler.prose(640),
  );
  turn(
    'Write a failing test first.',
    95,
    read('test/checkout.test.ts', 5200),
    edit('test/checkout.test.ts', 1100),
    run('npm test', 4300, true),
  );
  turn(
    'Round once, on the order total.',
    140,
    edit('src/money.ts', 700),
    edit('src/checkout.ts', 1500),
    run('npm test', 4300, true),
    read('src/tax.ts', 4100),
    edit('src/tax.ts', 900),
  );
  turn(
    'How many real orders were overcharged?',
    260,
    query('orders with coupons since March', 9800),
    query('refunds by order', 3900),
  );
  turn(
    'Does the invoice export have the same fault?',
    180,
    grep('toFixed', 2200),
    [read('src/invoices/export.ts', 6100), read('src/invoices/pdf.ts', 4800)],
    edit('src/invoices/export.ts', 1200),
  );
  session.delegate(
    'b',
    'Review the rounding change',
    [run('git diff', 6800), read('src/checkout.ts', 7300), read('test/checkout.test.ts', 6100), run('npm test', 4300)],
    filler.prose(910),
  );
  session.delegate(
    'c',
    "Read the gateway's refund rules",
    Array.from({ length: 9 }, (_, page) => read(`vendor/gateway/refunds-${page + 1}.md`, 7900)),
    filler.prose(1300),
  );
  turn(
    'Run everything and check the types.',
    120,
    run('npm test', 4300),
    run('npx tsc --noEmit', 1300, true),
    read('src/checkout.ts', 7300),
    edit('src/checkout.ts', 800),
  );
  turn(
    'Now write the refund script for those orders.',
    4700,
    read('src/payments/gateway.ts', 8400),
    read('docs/refunds.md', 2900),
    edit('scripts/refund.ts', 2600),
    run('node scripts/refund.ts --dry-run', 6900),
  );
  turn(
    'Some refunds are off by one currency unit.',
    210,
    query('orders in JPY and KRW', 5200),
    read('src/currencies.ts', 3600),
    edit('src/money.ts', 1000),
    run('npm test', 4400, true),
  );
  turn(
    'Fix the zero-decimal currencies in checkout too.',
    150,
    read('src/checkout.ts', 7400),
    edit('src/checkout.ts', 1300),
    run('git diff', 6800),
    run('npm test -- checkout', 2100, true),
  );
  session.wait(3300);
  session.wait(90);
  session.compact(filler.prose(5200));
  sendConfig();
  turn(
    'Carry on with the zero-decimal currencies.',
    45,
    read('src/checkout.ts', 7500),
    edit('src/checkout.ts', 900),
    run('npm test', 4400),
  );
  turn(
    'Add a changelog entry and open the pull request.',
    110,
    edit('CHANGELOG.md', 300),
    run('git diff --stat', 500),
    run('gh pr create --fill', 120),
  );
  return session.bursts;
}
