import { digestOf } from '../text/digest.ts';
import { type Fields, fieldsOf, listOf, textOf } from '../text/json-values.ts';
import { toLabel } from '../text/plain-text.ts';
import type { ConfigEntry } from './config.ts';

export interface HookSource {
  scope: string;
  path: string;
  /** Groups of hooks, by event. */
  hooks: Fields;
}

export interface Hook {
  entry: ConfigEntry;
  event: string;
  /** Its command, which may hold secrets and must not be shown. */
  action: string;
  place: [group: number, handler: number];
}

/** The events whose hooks can add to the context: by printing, or only by asking to in their JSON output. */
export interface HookEvents {
  plain: readonly string[];
  asking: readonly string[];
}

export function hooksIn({ scope, path, hooks }: HookSource, { plain, asking }: HookEvents): Hook[] {
  return [...plain, ...asking].flatMap((event) =>
    listOf(hooks[event])
      .map(fieldsOf)
      .flatMap((group, groupAt) =>
        listOf(group.hooks)
          .map(fieldsOf)
          .map((hook, handlerAt): Hook => {
            const [action, matcher, isPlain] = [
              textOf(hook.command ?? hook.url ?? hook.prompt),
              textOf(group.matcher),
              plain.includes(event),
            ];
            const entry: ConfigEntry = {
              kind: 'hook',
              name: toLabel(matcher && matcher !== '*' ? `${event}:${matcher}` : event, 60),
              key: event,
              path,
              scope,
              loading: isPlain ? 'always' : 'on-demand',
              tokens: null,
              onDemandTokens: null,
              note: isPlain ? 'what it prints is sent' : 'sent if it adds context or blocks',
              digest: digestOf([matcher, action]),
            };
            return { entry, event, action, place: [groupAt, handlerAt] };
          }),
      ),
  );
}
