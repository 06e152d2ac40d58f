import { shortPath, toLabel } from '../../text/plain-text.ts';
import { estimateImage } from '../../tokens/images.ts';
import { listingOwners, ownedBy } from './owners.ts';
import type { Part } from './parts.ts';

export const promptLabel = (typed: string): string => toLabel(typed, 240);

export const promptPart = (typed: string, sent = typed): Part => ({
  category: 'prompts',
  label: promptLabel(typed) || 'Prompt',
  texts: [sent],
  opensTurn: true,
});

export const replyParts = (text: string): Part[] =>
  text ? [{ category: 'replies', label: toLabel(text, 80) || 'Reply', texts: [text] }] : [];

/** What is on record is often only a summary of it. Usage gives its size. */
export const thoughtPart = (text: string): Part => ({
  category: 'thinking',
  label: 'Thinking',
  texts: [text],
  isOpaque: true,
});

export const summaryPart = (text: string, label = 'Compaction summary'): Part => ({
  category: 'summary',
  label,
  texts: [text],
});

export const reminderPart = (text: string): Part => ({
  category: 'reminders',
  label: toLabel(text.slice(0, 200).replace(/^\s*<[\w-]+>/, ''), 60) || 'Reminder',
  texts: [text],
});

export const attachedImagePart = (base64: string): Part => ({
  category: 'prompts',
  label: 'Attached image',
  texts: [],
  unseen: estimateImage(base64),
  isOpaque: true,
});

export const instructionPart = (path: string, text: string, cwd: string): Part => ({
  category: 'memory',
  label: toLabel(shortPath(path, cwd)),
  owners: ownedBy('memory', path),
  texts: [text],
});

/** A skill's body, as it is sent once the skill is used. */
export const skillPart = (name: string, text: string): Part => ({
  category: 'skills',
  label: `Skill ${toLabel(name)}`,
  uses: `skill:${toLabel(name)}`,
  texts: [text],
});

/** The listing in XML that the Agent Skills standard suggests. */
export function skillListingPart(text: string): Part {
  const nameOf = (piece: string) => /^<skill>\s*<(?:id|name)>([^<]*)/.exec(piece)?.[1];
  const owners = listingOwners('skill', text.split(/(?=<skill>)|(?<=<\/skill>)/), nameOf);
  return { category: 'skills', label: 'Skill listing', texts: [text], owners };
}
