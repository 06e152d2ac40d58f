import { findModelInText, isCloudId, resolveModel } from '../../models/resolve.ts';
import type { Emit, Setup } from '../../session/events.ts';
import { NO_SETUP } from '../../session/window-proof.ts';
import { toLabel } from '../../text/plain-text.ts';
import { LONG_WINDOW } from './limits.ts';
import { hasLongSuffix, withoutLongSuffix } from './model-names.ts';

const parseSize = (digits = '', unit = '') =>
  Math.round(Number(digits) * (unit.toLowerCase() === 'm' ? 1e6 : 1e3)) || null;

type WindowFacts = Pick<Setup, 'recordedModelWindow' | 'recordedWindow' | 'chosenWindow'>;

export interface SetupState {
  current: Setup;
  factsByModel: Map<string, Partial<WindowFacts>>;
  rawModel: string;
  rawVersion: string;
  rawRequested: string;
  effort: string;
}

/** Follows which model and client are in use, and gathers the scattered hints about their window. */
export class SetupTracker {
  readonly state: SetupState;
  readonly #emit: Emit;

  constructor(emit: Emit, saved?: SetupState) {
    this.#emit = emit;
    this.state = saved ?? {
      current: NO_SETUP,
      factsByModel: new Map(),
      rawModel: '',
      rawVersion: '',
      rawRequested: '',
      effort: '',
    };
  }

  sawVersion(version: string): void {
    if (!version || version === this.state.rawVersion) return;
    this.state.rawVersion = version;
    // Another client may divide by another window.
    for (const facts of this.state.factsByModel.values()) facts.recordedWindow = null;
    this.#publish(this.state.current.model, toLabel(version));
  }

  /** `requested` is the id that the client asked for, which keeps the `[1m]` that the response's id lacks. */
  sawModel(model: string, requested: string): void {
    if (!model || (model === this.state.rawModel && requested === this.state.rawRequested)) return;
    [this.state.rawModel, this.state.rawRequested] = [model, requested];
    const id = toLabel(withoutLongSuffix(model));
    if (requested) this.#noteLongWindow(id, hasLongSuffix(requested));
    this.#publish(id);
  }

  sawEffort(effort: string): void {
    if (!effort || effort === this.state.effort) return;
    this.state.effort = effort;
    this.#publish(this.state.current.model);
  }

  /** Reads what /model, /effort, /autocompact and /context printed. */
  sawCommandOutput(text: string): void {
    this.sawEffort(
      (/^Set effort level to `?(\w+)/.exec(text) ?? /^Set model to .* with `?(\w+)`? effort/.exec(text))?.[1] ?? '',
    );
    const choice = /^(?:Set model to|Kept model as) (.*)/.exec(text)?.[1];
    const chosenModel = choice && findModelInText(choice);
    if (choice && chosenModel) {
      this.#noteLongWindow(chosenModel.id, /1M context|\[1m\]/i.test(choice));
      const { model } = this.state.current;
      this.state.rawModel = '';
      this.#publish(model && resolveModel(model) === chosenModel ? model : chosenModel.id);
    }
    const cap = /^Auto-compact window (?:for (.*) )?set to (?:auto|([\d.]+)([km]))/i.exec(text);
    if (cap)
      this.#note(findModelInText(cap[1] ?? '')?.id ?? this.state.current.model, {
        chosenWindow: parseSize(cap[2], cap[3]),
        recordedWindow: null,
      });
    const shown = /^## Context Usage +\*\*Model:\*\* (\S+) +\*\*Tokens:\*\* \S+ \/ ([\d.]+)([km])/i.exec(text);
    if (shown?.[1]) {
      if (!this.state.current.model) this.sawModel(shown[1], shown[1]);
      this.#note(shown[1], { recordedWindow: parseSize(shown[2], shown[3]) });
    }
    if (cap || shown) this.#publish(this.state.current.model);
  }

  #noteLongWindow(model: string, isLong: boolean): void {
    const recordedModelWindow = isLong ? LONG_WINDOW : null;
    const earlier = this.state.factsByModel.get(resolveModel(model).id)?.recordedModelWindow;
    const hasChanged = earlier !== undefined && earlier !== recordedModelWindow;
    this.#note(model, hasChanged ? { recordedModelWindow, recordedWindow: null } : { recordedModelWindow });
  }

  #note(model: string | null, facts: Partial<WindowFacts>): void {
    const { id } = resolveModel(model ?? '');
    this.state.factsByModel.set(id, { ...this.state.factsByModel.get(id), ...facts });
  }

  #publish(model: string | null, clientVersion = this.state.current.clientVersion): void {
    const { id, cacheSurvivesEffort } = resolveModel(model ?? '');
    const effort =
      cacheSurvivesEffort && !isCloudId(this.state.rawRequested || this.state.rawModel)
        ? null
        : toLabel(this.state.effort) || null;
    const setup = { ...NO_SETUP, ...this.state.factsByModel.get(id), model, clientVersion, effort };
    if (JSON.stringify(setup) === JSON.stringify(this.state.current)) return;
    this.state.current = setup;
    this.#emit({ type: 'setup', setup });
  }
}
