import { T0 } from './claude-log.ts';

/** What the made-up logs of the harnesses that talk to many providers have in common. */
export class ThreadLog {
  records = [];
  size = 9000;
  last = 0;
  count = 0;

  constructor(options) {
    Object.assign(this, { cwd: '/srv/shop', time: T0, provider: 'anthropic', model: 'claude-opus-5' }, options);
  }

  with(changes) {
    return Object.assign(this, changes);
  }

  wait(seconds) {
    return this.with({ time: this.time + seconds * 1000 });
  }

  turn(text = undefined, figures = {}) {
    return this.say(text).answer(figures);
  }

  /** The next request's figures. Only Claude's writes to the cache are reported. */
  measure({ size = this.size, read = Math.min(size, this.last), output = 20, ...rest } = {}) {
    const { write = this.model.includes('claude') ? size - read : 0 } = rest;
    Object.assign(this, { last: size, size: size + output, count: this.count + 1 });
    return { size, read, write, output, input: size - read - write };
  }

  toString() {
    return this.records.map((record) => `${JSON.stringify(record)}\n`).join('');
  }
}
