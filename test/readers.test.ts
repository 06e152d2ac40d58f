import { expect, test } from 'vitest';
import { reportOn } from './support/run.ts';
import { scratchFile } from './support/scratch.ts';
import { TOURS } from './support/tours.ts';

const itemLine = ({ tokens, estimated, category, label, dead }) =>
  `  ${`${estimated ? '~' : ''}${tokens}`.padStart(7)}  ${category.padEnd(13)}${label}${dead ? ` [${dead}]` : ''}`;

function windowLines({ context }) {
  return [
    `  ${context.measured ? '' : '~'}${context.tokens} of ${context.window}, and ${context.pendingTokens} pending`,
    ...context.items.map(itemLine),
  ];
}

/** The window at each request, and at the end. */
function dumpOf(log) {
  const path = scratchFile(log);
  const present = reportOn(log, { path });
  const { id, title, cwd, model } = present.session;
  const requests = present.requests.flatMap((request, index) => [
    '',
    `#${index + 1} ${request.time.slice(11, 19)} ${request.model}: read ${request.cacheReadTokens}, wrote ${request.cacheWriteTokens}, output ${request.outputTokens}`,
    ...(request.miss
      ? [`  miss: ${request.miss.cause}, ${request.miss.lostTokens} lost (${request.miss.detail})`]
      : []),
    ...windowLines(reportOn(log, { path, at: index + 1 })),
  ]);
  return [`${id} "${title}" in ${cwd}, on ${model}`, ...requests, '', 'Now', ...windowLines(present), ''].join('\n');
}

test.each(Object.entries(TOURS))('the model that the %s reader builds', (harness, tour) =>
  expect(dumpOf(tour())).toMatchFileSnapshot(`snapshots/readers/${harness}.txt`),
);
