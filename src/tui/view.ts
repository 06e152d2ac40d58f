import type { Feed, SessionAddress, State, Store, ViewId } from '../live/store.ts';
import type { Invocation } from '../reading/invocation.ts';
import type { Line, Size } from '../render/primitives/line.ts';

/** What keys can do beyond changing the store. */
export interface Commands {
  quit(): undefined;
  toggleDemo(): undefined;
  followNext(): undefined;
  open(address: SessionAddress): undefined;
  /** Back to the session from which the present one was opened. */
  goBack(): undefined;
  copy(text: string): undefined;
}

export interface KeyPress {
  key: string;
  commands: Commands;
  /** The room that the view has. */
  size: Size;
}

export interface Binding {
  keys: string[];
  /** How the keys are written in the footer and the help. */
  label: string;
  help: string;
  /** The word in the footer; a binding without one is listed only in the help. */
  hint?: string;
  when?: (state: State) => boolean;
  run(state: State, press: KeyPress): Partial<State> | undefined;
}

export interface View {
  id: ViewId;
  title: string;
  /** For a narrow row of tabs, where the title is too long. */
  shortTitle?: string;
  /** What the wheel presses, if not the arrows up and down. */
  wheelKeys?: [back: string, forward: string];
  /** Drawn even while there is no session to show. */
  standsAlone?: boolean;
  draw(state: State, size: Size, invocation: Invocation): Line[];
  bindings: readonly Binding[];
  /** Data that is gathered only while the view is open. */
  feed?(store: Store, invocation: Invocation): Feed;
}
