import { rmdirSync, rmSync } from 'node:fs';
import { mergeSettings } from '../../config/tuning.ts';
import { Failure, isFailure, reasonOf } from '../../platform/failure.ts';
import { ancestorsOf, orElse, statIfAny } from '../../platform/files.ts';
import { readUserFile, writeUserFile } from '../../platform/user-files.ts';
import { parseCommentedJson } from '../../text/commented-json.ts';
import { jsonAt, withJsonAt, withoutJsonAt } from '../../text/json-edits.ts';
import { type Fields, isFields } from '../../text/json-values.ts';
import { parseRecord, type SetupRecord, type Step } from './record.ts';
import { withoutAdded } from './without-added.ts';

export type Place = Pick<Step, 'file' | 'keys'>;

/** A value or a file that is about to change. Null is nothing. */
export interface Difference extends Place {
  from: string | null;
  to: string | null;
}

const EMPTY = '{}\n';
const isAt = (place: Place) => (step: Place) =>
  step.file === place.file && step.keys.join('\n') === place.keys.join('\n');

/** The client may lay a file out anew, and the user may add to a status line, without making it another. */
function identityOf({ keys }: Place, text: string | null): string | null {
  if (text === null || !keys.length) return text;
  const value: unknown = JSON.parse(text);
  return JSON.stringify(isFields(value) && 'command' in value ? value.command : value);
}

/** Changes to the user's files, held in memory with the record of them until they are agreed to. */
export class Draft {
  readonly differences: Difference[] = [];
  readonly notes: string[] = [];

  readonly #recordPath: string;
  readonly #record: SetupRecord;
  /** These stay on record until their successors are on disk. */
  readonly #replaced: Step[] = [];
  readonly #files = new Map<string, { found: string | null; text: string | null }>();

  constructor(recordPath: string) {
    this.#recordPath = recordPath;
    this.#record = parseRecord(readUserFile(recordPath), recordPath);
  }

  /** A JSON file as it would then be. Fails if it does not parse. */
  fieldsOf(file: string): Fields {
    try {
      const text = (this.#open(file).text ?? '').replace(/^\ufeff/, '');
      const value = parseCommentedJson(text, { isStrict: true });
      if (isFields(value)) return value;
      throw new Error('it is not a JSON object');
    } catch (error) {
      throw isFailure(error) ? error : new Failure(`${file}: ${reasonOf(error)}; nothing was changed`);
    }
  }

  /** What an earlier run put there, if it is still there. */
  ownStep(place: Place): Step | undefined {
    const now = identityOf(place, this.read(place));
    return this.#record.steps.filter(isAt(place)).find(({ after }) => identityOf(place, after) === now);
  }

  read({ file, keys }: Place): string | null {
    const { text } = this.#open(file);
    if (!keys.length) return text;
    this.fieldsOf(file);
    return jsonAt(text ?? '', keys) ?? null;
  }

  set(change: string, place: Place, after: string): void {
    const now = this.read(place);
    if (identityOf(place, now) === identityOf(place, after)) return;
    const own = this.ownStep(place);
    if (own) this.#replaced.push(own);
    const others = this.#record.steps.filter((step) => !isAt(place)(step));
    this.#record.steps = [...others, { change, ...place, before: own ? own.before : now, after }];
    this.#record.made.push(
      ...ancestorsOf(place.file).filter((path) => !statIfAny(path) && !this.#record.made.includes(path)),
    );
    this.put(place, after);
  }

  /** Adds to the objects and lists that are there, so that the rest of them keeps its layout. */
  merge(change: string, file: string, added: Fields, keys: readonly string[] = []): void {
    for (const [key, value] of Object.entries(added)) {
      const place = { file, keys: [...keys, key] };
      const now: unknown = JSON.parse(this.read(place) ?? 'null');
      if (isFields(now) && isFields(value) && !this.ownStep(place)) this.merge(change, file, value, place.keys);
      else {
        const merged = JSON.stringify(mergeSettings({ [key]: now }, { [key]: value })[key], null, 2);
        this.set(change, place, merged.replaceAll('\n', `\n${'  '.repeat(place.keys.length)}`));
      }
    }
  }

  /** Takes back the chosen steps, the latest first. What the user has changed since stays. */
  undo(isChosen: (step: Step) => boolean): void {
    const chosen = this.#record.steps.filter(isChosen);
    const isPut = (step: Step) => this.differences.some(isAt(step));
    // A value that was set beside another, which the user has replaced, is theirs now too.
    const isTakenOver = ({ file, keys }: Step) =>
      chosen.some(
        (other) =>
          other.file === file &&
          other.keys[0] === 'statusLine' &&
          keys[0] === 'statusLine' &&
          keys.length > 1 &&
          other.before !== null &&
          !isPut(other) &&
          !this.ownStep(other),
      );
    for (const step of chosen.toReversed()) {
      if (isPut(step)) continue;
      const [own, now] = [this.ownStep(step), this.read(step)];
      const rest = step.keys.length && step.keys[0] !== 'statusLine' ? withoutAdded(now, step) : now;
      if (own && !isTakenOver(step)) this.put(own, own.before);
      else if (!own && rest !== now) this.put(step, rest);
      else if (!own && now !== null && now !== step.before)
        this.notes.push(
          `${[step.keys.join('.'), step.file].filter(Boolean).join(' in ')} has changed since, and stays as it is.`,
        );
    }
    this.#record.steps = this.#record.steps.filter((step) => !chosen.includes(step));
  }

  /** The record always covers what is on disk, so a run that fails half way can be undone. */
  write(isUndo: boolean): void {
    const changed = [...this.#files].filter(([, { found, text }]) => found !== text);
    for (const [file, { found }] of changed)
      if (readUserFile(file) !== found)
        throw new Failure(`${file} has just been changed by something else; run setup again`);
    if (!isUndo) this.#saveRecord(this.#replaced);
    for (const [file, { text }] of changed) {
      if (text === null) rmSync(file);
      else writeUserFile(file, text);
    }
    for (const path of isUndo ? this.#record.made.toSorted((a, b) => b.length - a.length) : [])
      orElse(() => rmdirSync(path), undefined);
    this.#record.made = this.#record.made.filter((path) => statIfAny(path));
    this.#saveRecord();
  }

  #saveRecord(earlier: readonly Step[] = []): void {
    const steps = [...earlier, ...this.#record.steps];
    if (steps.length) writeUserFile(this.#recordPath, `${JSON.stringify({ ...this.#record, steps }, null, 2)}\n`);
    else rmSync(this.#recordPath, { force: true });
  }

  #open(file: string): { found: string | null; text: string | null } {
    const found = this.#files.has(file) ? null : readUserFile(file);
    const opened = this.#files.get(file) ?? { found, text: found };
    this.#files.set(file, opened);
    return opened;
  }

  /** With no record, so it is for taking things back. */
  put(place: Place, to: string | null): void {
    const { file, keys } = place;
    const opened = this.#open(file);
    this.differences.push({ file, keys, from: this.read(place), to });
    const text = opened.text?.trim() ? opened.text : EMPTY;
    const edited = !keys.length ? to : to === null ? withoutJsonAt(text, keys) : withJsonAt(text, keys, to);
    opened.text = edited === EMPTY && this.#record.made.includes(file) ? null : edited;
  }
}
