import { join } from 'node:path';
import { prose } from './claude-log.ts';
import { put } from './scratch.ts';
import { ThreadLog } from './thread-log.ts';

/** Writes a made-up pi session. Set `parent` to an earlier entry's id to start a branch. */
export class PiLog extends ThreadLog {
  parent = null;

  constructor({ parentSession, ...options } = {}) {
    super({ id: '01a2e0c9-0000', ...options });
    const timestamp = new Date(this.time).toISOString();
    this.records.push({ type: 'session', version: 3, id: this.id, timestamp, cwd: this.cwd, parentSession });
  }

  add(type, fields) {
    const [id, timestamp] = [`${this.id.slice(-4)}${this.records.length}`, new Date(this.wait(1).time).toISOString()];
    this.records.push({ type, id, parentId: this.parent, timestamp, ...fields });
    return this.with({ parent: id });
  }

  message(role, fields) {
    return this.add('message', { message: { role, ...fields, timestamp: this.time } });
  }

  system(sections, toolsAdded = undefined) {
    return this.message('system', { content: '', sections, toolsAdded });
  }

  say(text = 'Go on.') {
    return this.with({ size: this.size + 3 }).message('user', { content: [{ type: 'text', text }] });
  }

  answer({ content = [{ type: 'text', text: 'All set.' }], stopReason = 'stop', usd = 0, ...figures } = {}) {
    const { input, read, write, output } = this.measure(figures);
    const usage = { input, output, cacheRead: read, cacheWrite: write, cost: { total: usd } };
    return this.message('assistant', { content, provider: this.provider, model: this.model, usage, stopReason });
  }

  tool(name, input, tokens, { ending = '', isError = false } = {}) {
    const id = `call${this.count}`;
    this.answer({ content: [{ type: 'toolCall', id, name, arguments: input }], stopReason: 'toolUse' });
    const content = [{ type: 'text', text: prose(tokens) + ending }];
    return this.with({ size: this.size + tokens }).message('toolResult', {
      toolCallId: id,
      toolName: name,
      content,
      isError,
    });
  }

  read(path, tokens) {
    return this.tool('read', { path }, tokens);
  }

  compact(firstKeptEntryId = this.parent) {
    const usage = { input: 4000, output: 300, cacheRead: 0, cacheWrite: 0 };
    return this.add('compaction', { summary: prose(300), firstKeptEntryId, usage }).with({ size: 9500, last: 0 });
  }

  renew() {
    const usage = { input: 0, output: 1, cacheRead: this.last, cacheWrite: 0 };
    return this.add('usage', { kind: 'cache_warm', provider: this.provider, model: this.model, usage });
  }

  saveIn(home) {
    const folder = `--${this.cwd.replace(/^[/\\]/, '').replace(/[/\\:]/g, '-')}--`;
    return put(join(home, '.pi/agent/sessions', folder, `2027-01-04T09-00-00-000Z_${this.id}.jsonl`), this);
  }
}
