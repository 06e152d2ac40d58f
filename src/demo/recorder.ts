import type { Fields } from '../text/json-values.ts';
import { estimate } from '../tokens/estimate.ts';

export const DEMO_FOLDER = '/demo/shop';
const MODEL = 'claude-opus-5-6';
const TTL_SECONDS = 3600;
const SUBAGENT_STARTUP_TOKENS = 11_400;

const tokensIn = (text: string) => estimate({ texts: [text] }).claude;

export interface ToolUse {
  name: string;
  input: Record<string, string>;
  result: string;
  hasFailed?: boolean;
}

/** Writes a made-up session in Claude Code's format, with the usage figures that an API would report for it. */
export class Recorder {
  /** Records in the bursts in which a client would write them. */
  readonly bursts: { time: number; records: Fields[] }[] = [];

  #time: number;
  #rows = 0;
  #requests = 0;
  #preambleTokens = 0;
  #tokens = 0;
  #cached = 0;
  #lastSentAt = 0;

  readonly #subagent: string;

  /** A subagent's rows are marked as such, and use the short cache tier. */
  constructor(startTime: number, subagent = '') {
    this.#subagent = subagent;
    this.#tokens = subagent ? SUBAGENT_STARTUP_TOKENS : 0;
    this.#time = startTime;
    this.wait(0);
  }

  wait(seconds: number): void {
    this.#time += seconds * 1000;
    this.bursts.push({ time: this.#time, records: [] });
  }

  record(fields: Fields): void {
    this.bursts.at(-1)?.records.push({ ...fields, sessionId: 'demo' });
  }

  preamble(system: string, tools: Fields[]): void {
    this.record({ type: 'api-request-shape', shape: { system: [{ type: 'text', text: system }], tools } });
    this.#preambleTokens = tokensIn(system + JSON.stringify(tools));
    this.#tokens += this.#preambleTokens;
  }

  attach(attachment: Fields, text: string): void {
    this.#row({ type: 'attachment', attachment, rendered: [{ content: text }] });
    this.#tokens += tokensIn(text);
  }

  prompt(text: string, fields?: Fields): void {
    this.#row({ type: 'user', message: { role: 'user', content: text }, ...fields });
    this.#tokens += tokensIn(text);
  }

  /** One request: thinking, then a reply or tool calls, then their results. */
  respond(thinkingTokens: number, text: string, calls: ToolUse[] = []): void {
    const id = `msg_demo_${this.#subagent}${++this.#requests}`;
    const read = this.#time - this.#lastSentAt < TTL_SECONDS * 1000 ? this.#cached : 0;
    const write = this.#tokens - read - 3;
    this.#lastSentAt = this.#time;
    const uses = calls.map(({ name, input }, index) => ({
      type: 'tool_use',
      id: `toolu_${this.#subagent}${this.#requests}_${index}`,
      name,
      input,
    }));
    const output = thinkingTokens + tokensIn(text + JSON.stringify(uses));
    const usage = {
      input_tokens: 3,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: write,
      cache_creation: { [this.#subagent ? 'ephemeral_5m_input_tokens' : 'ephemeral_1h_input_tokens']: write },
      output_tokens: output,
      output_tokens_details: { thinking_tokens: thinkingTokens },
    };
    const content = [
      ...(thinkingTokens ? [{ type: 'thinking', thinking: '', signature: 'demo' }] : []),
      ...(text ? [{ type: 'text', text }] : []),
      ...uses,
    ];
    this.wait(4 + Math.round(output / 70));
    this.#row({
      type: 'assistant',
      message: { id, model: MODEL, content, stop_reason: calls.length ? 'tool_use' : 'end_turn', usage },
    });
    this.#cached = read + write;
    this.#tokens += output;
    calls.forEach(({ result, hasFailed }, index) => {
      this.#row({
        type: 'user',
        message: {
          role: 'user',
          content: [{ type: 'tool_result', tool_use_id: uses[index]?.id, content: result, is_error: hasFailed }],
        },
      });
      this.#tokens += tokensIn(result) + 30;
    });
  }

  /** Records a subagent's whole run, inside this file as early clients did. */
  delegate(name: string, task: string, steps: ToolUse[], answer: string): void {
    const inner = new Recorder(this.#time, name);
    inner.prompt(task);
    for (const call of steps) inner.respond(200, '', [call]);
    inner.respond(0, answer);
    for (const record of inner.bursts.flatMap((burst) => burst.records)) this.record(record);
  }

  compact(summary: string): void {
    this.#row({
      type: 'system',
      subtype: 'compact_boundary',
      parentUuid: null,
      compactMetadata: { trigger: 'manual', preTokens: this.#tokens },
    });
    this.#tokens = this.#preambleTokens;
    this.#cached = this.#preambleTokens;
    this.prompt(summary, { isCompactSummary: true });
  }

  #row(fields: Fields): void {
    const parentUuid = this.#rows ? `demo-${this.#subagent}${this.#rows}` : null;
    const timestamp = new Date(this.#time).toISOString();
    const [isSidechain, agentId] = [this.#subagent !== '', this.#subagent || undefined];
    const uuid = `demo-${this.#subagent}${++this.#rows}`;
    this.record({ parentUuid, isSidechain, agentId, ...fields, uuid, timestamp, cwd: DEMO_FOLDER, version: '2.1.358' });
  }
}
