import { CATEGORIES, type Category } from '../session/categories.ts';
import { CATEGORY_NAMES } from './primitives/theme.ts';

export interface Term {
  name: string;
  meaning: string;
  /** How it shows on a screen. */
  pattern: RegExp;
}

const term = (name: string, meaning: string, pattern = new RegExp(`\\b${name}`)): Term => ({ name, meaning, pattern });

const CATEGORY_MEANINGS: Record<Category, string> = {
  systemTools: "The definitions of the agent's own tools.",
  systemPrompt: "The agent's own instructions to the model.",
  startup: 'What the first request held that the agent did not record: mostly its system prompt and tools.',
  mcp: 'The tools and instructions of your MCP servers.',
  memory: 'Instruction files, such as CLAUDE.md and AGENTS.md.',
  agents: 'The list of the subagents that the model can start.',
  skills: 'The list of your skills, and the text of those that were used.',
  hooks: 'Text that your hooks or extensions added.',
  reminders: 'Notes that the agent adds by itself, such as the date, to-do lists and changed files.',
  summary: 'What a compaction wrote in place of the earlier conversation.',
  prompts: 'What you typed or attached.',
  thinking: "The model's reasoning, where it is sent again.",
  replies: 'What the model wrote to you.',
  toolCalls: "The model's requests to tools, with the text of each file that it wrote.",
  toolResults: 'What tools gave back: files, search results and the output of commands.',
  unattributed: 'Growth that the provider measured, and that nothing on record explains.',
};

/** The help shows those that are on screen, and docs/glossary.md is written from them all. */
export const GLOSSARY: Record<string, readonly Term[]> = {
  'The window': [
    term('Window', 'The most tokens that one request can hold. A token is about three quarters of a word.'),
    term('Request', 'One call to the model. It sends the whole conversation again.', /\brequests?\b/i),
    term('Turn', 'One prompt of yours, with all the requests that follow until the agent stops.', /\bturns?\b/i),
    term(
      'Zones',
      'A model works best in the smart zone, starts to slip in the fading zone, and is often worse in the dumb zone. The limits are a rule of thumb, which you can set.',
      /\b(smart|fading|dumb)\b/i,
    ),
    term(
      'Compacting',
      'Replacing the conversation with a summary. Auto-compact is the size at which the agent does this by itself.',
      /compact/i,
    ),
    term('Pending', 'Added since the last request. The next request will send it.'),
    term('Reserve', 'The end of the window, which stays empty because auto-compact starts before it.', /Reserve|░/),
    term(
      '! cut',
      'That many skills are listed without their descriptions, so the model will seldom use them.',
      /! ?\d+ (cut|without)/,
    ),
    term(
      'Age, Cost',
      'How long an item has been in the window, and what sending it has cost so far.',
      /\bAge\b|Size. +Cost/,
    ),
    term(
      '×, (call)',
      'So many items together. A call is what the model wrote to a tool, not the result.',
      /×\d|\(call\)/,
    ),
    term('Lit cells', 'In a grid, ■ marks the selected row and ▪ all the rest.', /▪ ▪/),
    term('Last turn', 'How much a category grew or shrank in the latest turn.'),
    term(
      'Dead weight',
      'Tool output that is no longer needed: it was read again, rewritten or repeated, or the call failed.',
      /\bdead\b/i,
    ),
  ],
  'What fills it': CATEGORIES.map((category) => {
    const { name, short } = CATEGORY_NAMES[category];
    return term(
      name,
      CATEGORY_MEANINGS[category],
      new RegExp(`[■▸${CATEGORY_NAMES[category].letter}] (${name}|${short})|^ ?${name}`, 'm'),
    );
  }),
  'The cache': [
    term(
      'Warm, cold',
      'The provider keeps the start of your prompt for some minutes. While that cache is warm, it costs about a tenth of the usual price.',
      /[●○] (likely )?(warm|cold|expiring|\d)|miss risk/,
    ),
    term('Hits', 'The share of all prompt tokens that were read from the cache.', /\bhits\b/i),
    term('Miss', 'A request that paid again for tokens that the cache should have held.', /\bmiss(es|ed)?\b/i),
    term(
      'Cached parts',
      'The layers of the prompt, in the order in which they are sent. Project is your instruction files and listings.',
    ),
    term(
      'Cause',
      'Why a miss happened: the cache expired, or the model, the tools, the system prompt, an earlier message, a setting or the client changed.',
      /\bCause\b/,
    ),
    term('Resume cold', 'Continuing after the cache has expired, which sends everything at the full price.'),
    term('Broke at', 'The first part of the prompt that was not read from the cache.', /broke at/i),
    term(
      'Next, Each later',
      'What a choice costs up to the next request, and then for each request after that.',
      /Each later/,
    ),
    term('Pays off', 'After that many requests, compacting has cost less than continuing.', /pays? off/),
  ],
  'Config, subagents and costs': [
    term('Skill listing', "The space for the names and descriptions of all skills, the agent's own included."),
    term('Each request', 'Tokens that an entry adds to every request.'),
    term('% of smart', 'How much of the smart zone an entry takes before you have typed anything.', /% of smart/),
    term('When used', 'Tokens that it adds only once the model uses it.'),
    term('Its files', "Tokens in the other files of a skill's folder, which the model may read."),
    term(
      'Subagent',
      'A helper with a window of its own. Only its answer returns to the main window.',
      /\d subagent|Subagent {2}/,
    ),
    term('Peak, Cache', "A subagent's largest size, and how long its cache lasts.", /\bPeak\b/),
    term('Used, Returned', "What a subagent's work added to its own window, and the size of its answer.", /Returned/),
    term('Marks in a bar', 'The two lines show where the fading zone and the dumb zone begin.', /[■·]│/),
    term('Needs you', 'The agent is waiting for your answer or permission.', /needs? you/i),
    term('Plan', "How much of your subscription's limit is used, and when it resets.", /resets/),
    term('Side calls', 'Billed calls that are no part of the conversation, such as one that writes a summary.'),
    term('Heaviest', 'What cost most to send again and again, over all your sessions.'),
  ],
};

export const termsIn = (text: string): Term[] =>
  Object.values(GLOSSARY)
    .flat()
    .filter(({ pattern }) => pattern.test(text));
