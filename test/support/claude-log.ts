import { join } from 'node:path';
import { projectKey } from '../../src/harnesses/claude-code/paths.ts';
import { put } from './scratch.ts';

export const T0 = Date.UTC(2027, 0, 4, 9);
export const prose = (words) => 'oak elm fir yew ash '.repeat(Math.ceil(words / 5));

/** Writes a made-up Claude Code transcript. It keeps the prompt's size and the cache as an API would. */
export class ClaudeLog {
  records = [];
  parent = null;
  size = 20_000;
  cached = 0;
  count = 0;
  #taken = 0;

  constructor(options = {}) {
    Object.assign(
      this,
      { id: 'session-a', model: 'claude-opus-5', version: '2.1.230', tier: '1h', cwd: '/srv/shop', time: T0 },
      options,
    );
  }

  with(changes) {
    return Object.assign(this, changes);
  }

  wait(seconds) {
    return this.with({ time: this.time + seconds * 1000 });
  }

  note(record) {
    this.records.push({ sessionId: this.id, ...record });
    return this;
  }

  add({ type, message, attachment, ...rest }) {
    const uuid = `${this.id}-${this.records.length}`;
    const { cwd, version, parent: parentUuid } = this;
    const timestamp = new Date(this.time).toISOString();
    this.records.push({
      parentUuid,
      isSidechain: false,
      // In the order in which the client writes them, which a scan is quick with.
      ...(type === 'user' ? { type, message } : { message, attachment, type }),
      uuid,
      timestamp,
      ...rest,
      userType: 'external',
      cwd,
      sessionId: this.id,
      version,
      ...this.everyRow,
    });
    return this.with({ parent: uuid }).wait(1);
  }

  say(content = 'Go on.', row = {}) {
    this.size += 8;
    return this.add({ type: 'user', message: { role: 'user', content }, ...row });
  }

  attach(attachment, text) {
    return this.add({ type: 'attachment', attachment, rendered: text && [{ content: text }] });
  }

  command(name, output) {
    return this.say(`<command-name>/${name}</command-name>`).say(
      `<local-command-stdout>${output}</local-command-stdout>`,
    );
  }

  answer({
    size = this.size,
    read = Math.min(this.cached, size - 2),
    write = size - read - 2,
    output = 6,
    content = [{ type: 'text', text: 'All set.' }],
    usage = {},
    message = {},
    row = {},
  } = {}) {
    const figures = {
      input_tokens: size - read - write,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: write,
      cache_creation: { [`ephemeral_${this.tier}_input_tokens`]: write },
      output_tokens: output,
      ...usage,
    };
    const id = `msg-${this.id}-${++this.count}`;
    const stop_reason = content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn';
    for (const block of content) {
      this.add({
        type: 'assistant',
        message: { id, model: this.model, content: [block], stop_reason, usage: figures, ...message },
        ...row,
      });
    }
    return this.with({ size: size + output, cached: read + write });
  }

  /** A request that calls a tool, and a result that the next request measures at `tokens`. */
  tool(
    name,
    input,
    tokens,
    { id = `call-${this.count + 1}`, fails = false, text = `${id} ${prose(tokens / 1.25)}` } = {},
  ) {
    this.answer({ content: [{ type: 'tool_use', id, name, input }], output: 70 });
    this.add({
      type: 'user',
      message: { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: text, is_error: fails }] },
      toolUseResult: { stdout: text },
    });
    return this.with({ size: this.size + tokens });
  }

  read(file, tokens, options) {
    return this.tool('Read', { file_path: `${this.cwd}/${file}` }, tokens, options);
  }

  turn(prompt, options) {
    return this.say(prompt).answer(options);
  }

  /** One turn that reads files until its last request has `size` tokens. */
  fill(size, prompt = 'Find out why the totals are wrong.') {
    this.say(prompt);
    while (this.size + 100 < size) this.read(`part${this.count}.ts`, Math.min(10_000, size - this.size - 70));
    return this.answer({ size });
  }

  compact(metadata = {}) {
    this.add({
      type: 'system',
      subtype: 'compact_boundary',
      parentUuid: null,
      compactMetadata: { trigger: 'manual', ...metadata },
    });
    return this.say(prose(2400), { isCompactSummary: true }).with({ size: 23_000, cached: 15_000 });
  }

  mark() {
    const { parent, size, cached } = this;
    return { parent, size, cached };
  }

  /** The lines added since the last call. */
  fresh() {
    const records = this.records.slice(this.#taken);
    this.#taken = this.records.length;
    return records.map((record) => `${JSON.stringify(record)}\n`).join('');
  }

  toString() {
    this.#taken = 0;
    return this.fresh();
  }

  /** Writes it where the client would. */
  saveIn(home, config = join(home, '.claude')) {
    return put(join(config, 'projects', projectKey(this.cwd), `${this.id}.jsonl`), this);
  }
}
