import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { filesUnder } from '../../src/platform/files.ts';
import { put, scratchFolder } from '../../test/support/scratch.ts';
import { Terminal } from '../../test/support/terminal.ts';

const SESSION = '11111111-2222-4333-8444-555555555555';

/** A real client with a home of its own, a copy of ctxtop, and a mock of the API. */
export class Rig {
  readonly sessionId = SESSION;
  readonly folder = scratchFolder();
  readonly home = join(this.folder, 'home');
  readonly copy = join(this.folder, 'ctxtop');
  readonly #launcher: string;

  constructor(launcher: string) {
    this.#launcher = launcher;
    for (const name of ['bin', 'dist', 'package.json'])
      cpSync(join(import.meta.dirname, '../..', name), join(this.copy, name), { recursive: true });
    put(join(this.home, '.claude/settings.json'), '{\n  "permissions": { "allow": ["CronCreate"] }\n}\n');
    const cron = { cron: '* * * * *', prompt: 'A scheduled prompt', recurring: true };
    put(join(this.folder, 'plans.json'), { cron: [[{ type: 'tool_use', name: 'CronCreate', input: cron }]] });
  }

  /** The bodies of the requests of the latest run, other than those for a title. */
  get requests(): { tools: unknown; system: unknown; messages: unknown[] }[] {
    const folder = join(this.folder, 'requests');
    return (existsSync(folder) ? readdirSync(folder) : [])
      .flatMap((name) => JSON.parse(readFileSync(join(folder, name), 'utf8') || '{}').body ?? [])
      .filter(({ tools }) => tools?.length);
  }

  hasSent(text: string): boolean {
    return this.requests.some(({ messages }) => JSON.stringify(messages).includes(text));
  }

  async sends(text: string, seconds = 20): Promise<void> {
    for (let waited = 0; !this.hasSent(text); waited += 0.2) {
      if (waited > seconds) throw new Error(`no request had "${text}"`);
      await sleep(200);
    }
  }

  ctxtop(...args: string[]): string {
    const env = { HOME: this.home, PATH: process.env.PATH };
    return String(
      execFileSync(process.execPath, [join(this.copy, 'bin/ctxtop.js'), ...args], { env, cwd: this.folder }),
    );
  }

  /** The mock adds this many tokens to each prompt. */
  pad(tokens: number): void {
    put(join(this.folder, 'control.json'), { pad: tokens });
  }

  print(prompt: string, ...args: string[]): void {
    execFileSync('bash', this.#argumentsFor('-p', prompt, ...args), { stdio: ['ignore', 'pipe', 'pipe'] });
  }

  begin(prompt: string): void {
    this.print(prompt, '--session-id', SESSION);
  }

  goOn(prompt: string): void {
    this.print(prompt, '--resume', SESSION);
  }

  /** Moves the session two hours into the past. */
  age(): void {
    for (const path of filesUnder(join(this.home, '.claude/projects'), (name) => name === `${SESSION}.jsonl`)) {
      const earlier = (time: string) => new Date(Date.parse(time) - 7_200_000).toISOString();
      put(path, readFileSync(path, 'utf8').replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, earlier));
    }
  }

  async resume(use: (terminal: Terminal) => Promise<void>): Promise<void> {
    const [bin, ...args] = this.#argumentsFor('--resume', SESSION);
    const env = { CLAUDE_BIN: process.env.CLAUDE_BIN };
    const terminal = new Terminal(args, { home: this.home, program: 'bash', bin, env, columns: 120, rows: 40 });
    try {
      await terminal.shows('❯');
      await sleep(2000);
      await use(terminal);
    } catch (error) {
      console.error(terminal.text);
      throw error;
    } finally {
      process.kill(-terminal.process.pid, 'SIGTERM');
      await terminal.exited;
    }
  }

  #argumentsFor(...args: string[]): string[] {
    rmSync(join(this.folder, 'requests'), { recursive: true, force: true });
    return [this.#launcher, this.folder, ...args];
  }
}

export async function submit(terminal: Terminal, text: string): Promise<void> {
  terminal.type(text);
  await sleep(400);
  terminal.type('\r');
}
