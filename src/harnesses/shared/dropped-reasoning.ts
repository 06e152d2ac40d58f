import { resolveModel } from '../../models/resolve.ts';

export interface TurnReasoning {
  /** A prompt has come since the last request. */
  opensTurn: boolean;
  /** The prompt size of this turn's first request that reasoned. */
  beforeReasoning?: number;
}

/**
 * Some models lose earlier reasoning at each prompt, so the cache can match only up to where it began. This gives that
 * point, if the request has one, and moves `turn` on past the request.
 */
export function intactBeforeReasoning(turn: TurnReasoning, model: string, tokens: number, hasReasoned: boolean) {
  const intactTokens = turn.opensTurn && resolveModel(model).dropsThinking ? turn.beforeReasoning : undefined;
  if (turn.opensTurn) turn.beforeReasoning = undefined;
  if (hasReasoned) turn.beforeReasoning ??= tokens;
  turn.opensTurn = false;
  return intactTokens;
}
