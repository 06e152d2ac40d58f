import { resolve } from 'node:path';
import { IndexFolder } from '../../catalogue/index/index-folder.ts';
import { listSessions, storeFaults } from '../../catalogue/listing.ts';
import type { FoundSession, SessionRef } from '../../harnesses/harness.ts';
import { cacheFolder } from '../../platform/environment.ts';
import { Failure } from '../../platform/failure.ts';
import { FileCensus } from '../../platform/file-census.ts';
import { statIfAny } from '../../platform/files.ts';
import { bestWritten, candidatesIn } from '../../reading/choose-session.ts';
import { hasConversation } from '../../reading/conversation-test.ts';
import type { Invocation } from '../../reading/invocation.ts';
import { jsonFile } from '../../sources/json-file.ts';
import type { Source } from '../../sources/source.ts';

const MATCHES_LISTED = 10;

/** A file that was renamed is listed by the id in its records, which the index has. */
function listedUnder(idStart: string, invocation: Invocation): (FoundSession & SessionRef)[] {
  const folder = new IndexFolder(cacheFolder(invocation.environment));
  return listSessions(invocation).sessions.flatMap((session) => {
    const id = folder.loadEntry(session)?.identity.id;
    return id?.startsWith(idStart) ? { ...session, id, modifiedAt: session.stamp.modifiedAt } : [];
  });
}

/** The transcript that a SESSION argument names: a path, or the start of an id. */
export function findNamedSession(name: string, invocation: Invocation): Source {
  const { environment, harnesses } = invocation;
  const path = resolve(environment.cwd, name);
  if (!/^[\w-]+$/.test(name) || statIfAny(path)?.isFile())
    return harnesses.find((harness) => harness.claims?.(path))?.sourceOf(path) ?? jsonFile(path);
  const byName = harnesses.flatMap((harness) =>
    harness.findById(environment, name).map((found) => ({ ...found, harness })),
  );
  const matches = (byName.length ? byName : listedUnder(name, invocation)).sort((a, b) => b.modifiedAt - a.modifiedAt);
  const exact = matches.filter((match) => match.id === name);
  const [first, ...others] = exact.length ? exact : matches;
  if (!first) throw new Failure([`no file or session named ${name}`, ...storeFaults(invocation)].join('; '));
  if (others.every((other) => other.id === first.id)) {
    const { harness, key } = (others.length && [first, ...others].find(hasConversation)) || first;
    return harness.sourceOf(key);
  }
  const listed = matches.slice(0, MATCHES_LISTED).map((match) => match.id);
  throw new Failure(
    `${name} matches ${matches.length} sessions: ${listed.join(', ')}${matches.length > listed.length ? ', …' : ''}`,
  );
}

/** The working folder's session among those that have written something, and where it was looked for. */
export function surveyFolder({ environment, harnesses }: Invocation): { best?: SessionRef; places: string[] } {
  const surveys = harnesses.map((harness) => ({ harness, ...harness.survey(environment, new FileCensus()) }));
  return {
    best: bestWritten(surveys.flatMap((survey) => candidatesIn(survey.harness, survey))),
    places: surveys.flatMap((survey) => survey.folders.slice(0, 1)),
  };
}

export function findFolderSession(invocation: Invocation): Source {
  const { best, places } = surveyFolder(invocation);
  if (best) return best.harness.sourceOf(best.key);
  throw new Failure(
    [
      `no session for ${invocation.environment.cwd} (looked in ${places.join(', ')})`,
      ...storeFaults(invocation),
      'name one, or try "ctxtop demo" in a terminal',
    ].join('; '),
  );
}
