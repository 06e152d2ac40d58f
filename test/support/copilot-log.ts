import { join } from 'node:path';
import { prose } from './claude-log.ts';
import { put } from './scratch.ts';
import { ThreadLog } from './thread-log.ts';

/** Writes made-up Copilot CLI events. With `isOld` there is no usage for each request. */
export class CopilotLog extends ThreadLog {
  constructor(options = {}) {
    super({ id: '9c6bcabb-0000', model: 'claude-sonnet-4.6', window: 168_000, tools: 18, ...options });
    const [startTime, context] = [new Date(this.time).toISOString(), { cwd: this.cwd, branch: 'main' }];
    this.add('session.start', { sessionId: this.id, copilotVersion: '1.0.102', startTime, context });
  }

  add(type, data = {}) {
    const [id, parentId] = [`${this.id}-${this.records.length}`, this.records.at(-1)?.id ?? null];
    const timestamp = new Date(this.wait(1).time).toISOString();
    this.records.push({ type, data, agentId: this.agentId, id, timestamp, parentId });
    return this;
  }

  system(instructions = 'Use tabs.') {
    const skills = '<available_skills>\n<skill>\n  <name>deploy</name>\n</skill>\n</available_skills>';
    const content = `${prose(2000)}\n${skills}\n<custom_instruction>\n${instructions}\n</custom_instruction>`;
    return this.add('system.message', { role: 'system', content });
  }

  say(content = 'Go on.') {
    return this.with({ size: this.size + 3 }).add('user.message', { content, transformedContent: content });
  }

  answer({ content = 'All set.', toolRequests = [], ...figures } = {}) {
    const { size, read, write, output } = this.measure(figures);
    const usage = {
      ...{ model: this.model, inputTokens: size, outputTokens: output, cacheReadTokens: read, cacheWriteTokens: write },
      ...{ maxPromptTokens: this.window, toolTokenCount: this.tools * 350, availableToolCount: this.tools },
      ...{ numToolCalls: toolRequests.length, accounting: { sourceSessionId: this.id } },
    };
    this.add('assistant.turn_start');
    if (!this.isOld) this.add('session.usage_record', { usage });
    return this.add('assistant.message', {
      model: this.model,
      content,
      toolRequests,
      ...(this.isOld && { outputTokens: output }),
    });
  }

  call(name, input) {
    return this.answer({
      content: '',
      toolRequests: [{ toolCallId: `call${this.count + 1}`, name, arguments: input }],
    });
  }

  result(tokens, more = {}) {
    const data = { toolCallId: `call${this.count}`, success: true, result: { content: prose(tokens) }, ...more };
    return this.with({ size: this.size + tokens }).add('tool.execution_complete', data);
  }

  read(path, tokens) {
    return this.call('view', { path }).result(tokens);
  }

  compact(meanwhile = () => {}) {
    meanwhile(this.add('session.compaction_start'));
    const compactionTokensUsed = { inputTokens: this.size, outputTokens: 300, model: this.model };
    const data = { success: true, trigger: 'threshold', summaryContent: prose(300), compactionTokensUsed };
    return this.add('session.compaction_complete', data).with({ size: 9500, last: 0 });
  }

  saveIn(home) {
    return put(join(home, '.copilot/session-state', this.id, 'events.jsonl'), this);
  }
}
