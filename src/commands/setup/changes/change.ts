import type { Environment } from '../../../platform/environment.ts';
import type { PeriodOptions } from '../../insights/run.ts';
import type { Prepared } from '../../shared/options.ts';
import type { Draft } from '../draft.ts';

export interface ChangeOptions extends PeriodOptions {
  at?: number;
}

/** One thing that `setup` can do. */
export interface SetupChange {
  id: string;
  isUsual: boolean;
  draft(draft: Draft, invocation: Prepared, options: ChangeOptions): void | Promise<void>;
  /** Takes back what is plainly its own, though the record does not have it so. */
  undoUnrecorded?(draft: Draft, environment: Environment): void;
}
