import type { Emit } from '../../session/events.ts';
import { type Fields, textOf } from '../../text/json-values.ts';
import { toLabel, withoutControls } from '../../text/plain-text.ts';
import type { Row } from './row.ts';

/** Records that name a session, the least trusted first. */
const TITLE_KEYS = new Map([
  ['summary', 'summary'],
  ['ai-title', 'aiTitle'],
  ['custom-title', 'customTitle'],
]);
const TITLE_ORDER = ['command', 'prompt', ...TITLE_KEYS.keys()];

export interface IdentityState {
  id: string;
  hasFolder: boolean;
  branch: string;
  titleRank: number;
}

/** Works out a session's id, folder and title from its records. */
export class IdentityTracker {
  readonly state: IdentityState;
  readonly #emit: Emit;
  #title = '';

  constructor(emit: Emit, saved?: IdentityState) {
    this.#emit = emit;
    this.state = saved ?? { id: '', hasFolder: false, branch: '', titleRank: -1 };
  }

  sawRow(row: Row): void {
    // Rows copied from another session come first and can carry its id, so the last id counts.
    const id = row.isSidechain && row.agentId ? `agent-${textOf(row.agentId)}` : textOf(row.sessionId);
    if (id && id !== this.state.id) {
      this.state.id = id;
      const parentId = row.isSidechain ? toLabel(textOf(row.sessionId)) : undefined;
      this.#emit({ type: 'identity', id: toLabel(id), parentId });
    }
    // Only a reply's own fields are all read by a scan.
    const branch = row.type === 'assistant' && textOf(row.gitBranch);
    if (branch && branch !== this.state.branch) {
      this.state.branch = branch;
      this.#emit({ type: 'identity', branch: branch === 'HEAD' ? '' : toLabel(branch) });
    }
    // Later rows follow the shell's `cd`.
    if (!this.state.hasFolder && textOf(row.cwd)) {
      this.state.hasFolder = true;
      this.#emit({ type: 'identity', cwd: withoutControls(textOf(row.cwd)) });
    }
  }

  sawPrompt(label: string, position: number): void {
    if (this.state.titleRank < TITLE_ORDER.indexOf('prompt')) this.#setTitle('prompt', label, position);
  }

  /** Some sessions are driven by a command alone. */
  sawCommand(label: string, position: number): void {
    if (this.state.titleRank < 0 && label.split(' ').length > 3) this.#setTitle('command', label, position);
  }

  sawRecord(type: string, record: Fields, position: number): void {
    if (type === 'relocated' && textOf(record.relocatedCwd))
      this.#emit({ type: 'identity', movedTo: withoutControls(textOf(record.relocatedCwd)) });
    const key = TITLE_KEYS.get(type);
    if (key) this.#setTitle(type, textOf(record[key]), position);
  }

  #setTitle(source: string, title: string, position: number): void {
    const rank = TITLE_ORDER.indexOf(source);
    if (!title || rank < this.state.titleRank) return;
    this.state.titleRank = rank;
    // Clients write the same title again with each turn.
    if (title !== this.#title) this.#emit({ type: 'title', title: toLabel(title), place: { position } });
    this.#title = title;
  }
}
